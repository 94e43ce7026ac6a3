//! Weights, levels and bands from labelled answers.

use std::collections::BTreeSet;

use ragtrial_core::calibration::{Calibration, FORMAT_VERSION, FittedPart, log_odds};
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_stats::{Logistic, Prediction, Ranking, best_threshold, mean, sd};

use super::labelled::{Answer, Labelled};

/// The share of hallucinated answers that a band may clear, and of sound ones that it may flag.
const TOLERATED: f64 = 0.05;
const QUANTILE_STEPS: u32 = 20;
const MOST_FINGERPRINTS: usize = 1000;

/// A fusion of the parts at `columns`, fitted on `answers`, which must hold both classes.
pub fn fit(labelled: &Labelled, answers: &[&Answer], columns: &[usize]) -> Calibration {
    let (mut parts, mut features, mut spreads) = (Vec::new(), Vec::new(), Vec::new());
    for &column in columns {
        let odds = answers.iter().map(|a| a.risks[column].map(log_odds));
        let known: Vec<f64> = odds.clone().flatten().collect();
        let centre = mean(&known).unwrap_or(0.0);
        let spread = sd(&known).filter(|&sd| sd > 1e-9).unwrap_or(1.0);
        let standard = odds.map(|odds| odds.map_or(0.0, |odds| (odds - centre) / spread));
        features.push(standard.collect());
        spreads.push(spread);
        let own = predictions(answers, |answer| answer.risks[column]);
        parts.push(FittedPart {
            fitted_for: without_prompt_text(labelled.parts[column].clone()),
            weight: 0.0,
            centre,
            band: band(&own),
            quantiles: quantiles(&own),
        });
    }
    let labels: Vec<_> = answers.iter().map(|answer| answer.hallucinated).collect();
    let mean_weight = answers.iter().map(|a| a.weight).sum::<f64>() / answers.len() as f64;
    let weights: Vec<_> = answers.iter().map(|a| a.weight / mean_weight).collect();
    let model = Logistic::fit(&features, &labels, &weights);
    for ((part, slope), spread) in parts.iter_mut().zip(model.slopes).zip(spreads) {
        part.weight = slope / spread;
    }
    let mut calibration = Calibration {
        format_version: FORMAT_VERSION,
        tool_version: env!("CARGO_PKG_VERSION").to_owned(),
        dataset: labelled.arm.dataset.name.clone(),
        answers: answers.len(),
        hallucinated: labels.iter().filter(|&&label| label).count(),
        intercept: model.intercept,
        parts,
        levels: [0.0; 3],
        quantiles: Vec::new(),
        fingerprints: String::new(),
    };
    let fused = predictions(answers, |answer| Some(fuse(&calibration, answer, columns)));
    let [low, high] = band(&fused);
    calibration.quantiles = quantiles(&fused);
    let threshold = Ranking::new(fused).and_then(|ranking| best_threshold(&ranking, |_| true));
    let threshold = threshold.unwrap_or(low.midpoint(high));
    calibration.levels = [low.min(threshold), threshold, high.max(threshold)];
    calibration
}

/// Adds what recognises the answers later.
pub fn describe(calibration: Calibration, labelled: &Labelled) -> Calibration {
    let all = BTreeSet::from_iter(labelled.answers.iter().map(|a| a.fingerprint.as_str()));
    Calibration {
        fingerprints: Vec::from_iter(all.into_iter().take(MOST_FINGERPRINTS)).join(" "),
        ..calibration
    }
}

pub fn fuse(calibration: &Calibration, answer: &Answer, columns: &[usize]) -> f64 {
    calibration.fuse(&Vec::from_iter(columns.iter().map(|&at| answer.risks[at])))
}

/// Of the answers that have a risk, from the lowest risk up.
pub fn predictions(answers: &[&Answer], risk: impl Fn(&Answer) -> Option<f64>) -> Vec<Prediction> {
    let scored = answers.iter().filter_map(|a| Some(a.predicted(risk(a)?)));
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| a.score.total_cmp(&b.score));
    scored
}

impl Answer {
    pub fn predicted(&self, score: f64) -> Prediction {
        Prediction {
            score,
            positive: self.hallucinated,
            weight: self.weight,
            cluster: self.source,
        }
    }
}

/// Where the classes hardly overlap, it shrinks to one threshold.
fn band(rising: &[Prediction]) -> [f64; 2] {
    let class = |is| rising.iter().filter(move |p| p.positive == is);
    let low = quantile(class(true), TOLERATED).unwrap_or(0.0);
    let high = quantile(class(false).rev(), TOLERATED).map_or(1.0, |top| top.next_up().min(1.0));
    match low <= high {
        true => [low, high],
        false => [low.midpoint(high); 2],
    }
}

/// The score of the first prediction that takes the weight so far past `share` of the whole.
fn quantile<'a>(ordered: impl Iterator<Item = &'a Prediction> + Clone, share: f64) -> Option<f64> {
    let mut left = share * ordered.clone().map(|p| p.weight).sum::<f64>();
    let past = ordered.clone().find(|p| {
        left -= p.weight;
        left < -1e-9
    });
    past.or(ordered.last()).map(|p| p.score)
}

fn quantiles(rising: &[Prediction]) -> Vec<f64> {
    let at = |step| quantile(rising.iter(), f64::from(step) / f64::from(QUANTILE_STEPS));
    (0..=QUANTILE_STEPS).filter_map(at).collect()
}

/// The hash tells prompts apart, and the file stays small.
fn without_prompt_text(mut facts: JudgeFacts) -> JudgeFacts {
    (facts.prompt.iter_mut()).for_each(|prompt| prompt.text.clear());
    facts.members = facts.members.into_iter().map(without_prompt_text).collect();
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_clears_and_flags_one_in_twenty_wrongly() {
        let sound = (0..20).map(|n| (f64::from(n) / 32.0, false));
        let bad = (10..30).map(|n| (f64::from(n) / 32.0, true));
        let mut all = Prediction::independent(sound.chain(bad));
        all.sort_by(|a, b| a.score.total_cmp(&b.score));
        assert_eq!(band(&all), [11.0 / 32.0, (18.0_f64 / 32.0).next_up()]);
    }
}
