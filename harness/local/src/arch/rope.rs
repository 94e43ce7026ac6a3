//! Rotary position embeddings.

use std::f32::consts::TAU;
use std::ops::Range;

use serde::Deserialize;

/// `rope_scaling` or `rope_parameters` in `config.json`.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    rope_type: Option<String>,
    /// The older name of `rope_type`.
    r#type: Option<String>,
    rope_theta: Option<f32>,
    #[serde(flatten)]
    llama3: Option<Llama3>,
}

/// Slows the long waves by `factor`, leaves the short ones, and blends between them.
#[derive(Clone, Copy, Deserialize)]
struct Llama3 {
    factor: f32,
    low_freq_factor: f32,
    high_freq_factor: f32,
    original_max_position_embeddings: f32,
}

impl Llama3 {
    fn scale(self, frequency: f32) -> f32 {
        let turns = self.original_max_position_embeddings * frequency / TAU;
        let band = self.high_freq_factor - self.low_freq_factor;
        let kept = ((turns - self.low_freq_factor) / band).clamp(0.0, 1.0);
        frequency * (kept + (1.0 - kept) / self.factor)
    }
}

pub struct Rope {
    frequencies: Vec<f32>,
}

impl Rope {
    pub fn new(settings: &Settings, theta: Option<f32>, head_width: usize) -> Result<Self, String> {
        let kind = settings.rope_type.as_deref().or(settings.r#type.as_deref());
        let scaling = match (kind, settings.llama3) {
            (None | Some("default"), _) => None,
            (Some("llama3"), Some(scaling)) => Some(scaling),
            (Some("llama3"), None) => return Err("the llama3 rope scaling is incomplete".into()),
            (Some(other), _) => return Err(format!("the rope scaling {other:?} is not supported")),
        };
        let theta = settings.rope_theta.or(theta).unwrap_or(10_000.0);
        let frequencies = (0..head_width / 2)
            .map(|i| 1.0 / theta.powf((2 * i) as f32 / head_width as f32))
            .map(|frequency| scaling.map_or(frequency, |scaling| scaling.scale(frequency)))
            .collect();
        Ok(Self { frequencies })
    }

    /// The rotations of these positions, which every layer shares.
    pub fn at(&self, positions: Range<usize>) -> Vec<Rotation> {
        let rotation = |position: usize| {
            let angles = self.frequencies.iter().map(|f| position as f32 * f);
            Rotation(angles.map(f32::sin_cos).collect())
        };
        positions.map(rotation).collect()
    }
}

/// The sine and cosine of each frequency at one position.
pub struct Rotation(Vec<(f32, f32)>);

impl Rotation {
    pub fn apply(&self, heads: &mut [f32]) {
        for head in heads.chunks_mut(2 * self.0.len()) {
            let (front, back) = head.split_at_mut(self.0.len());
            for ((x, y), (sin, cos)) in front.iter_mut().zip(back).zip(&self.0) {
                (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn llama3_scaling_slows_only_the_long_waves() {
        let settings = r#"{"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0,
            "high_freq_factor": 4.0, "original_max_position_embeddings": 8192}"#;
        let settings: Settings = serde_json::from_str(settings).unwrap();
        // At 4096, two waves fit: a third of the way through the band, so 1/3 + 2/3 / 8.
        for (wavelength, share) in [(100.0, 1.0), (4096.0, 5.0 / 12.0), (10_000.0, 0.125)] {
            let scaled = settings.llama3.unwrap().scale(TAU / wavelength);
            assert!((scaled * wavelength / TAU - share).abs() < 1e-6);
        }
    }
}
