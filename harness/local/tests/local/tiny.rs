//! Tiny models in folders, as scripts/architecture_oracles.py made them for transformers.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use candle_core::{Device, Tensor};
use ragtrial_core::Result;
use ragtrial_core::spec::{ModelSpec, Precision};
use ragtrial_local::Candle;
use ragtrial_models::{Backend, LocalModels};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const ORACLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/oracles");

pub static ORACLE: LazyLock<Oracle> = LazyLock::new(|| {
    let bytes = std::fs::read(format!("{ORACLES}/architectures.json")).unwrap();
    serde_json::from_slice(&bytes).unwrap()
});

#[derive(Deserialize)]
pub struct Oracle {
    pub pairs: Vec<(String, String)>,
    pub query: String,
    pub passages: Vec<String>,
    tokenizers: BTreeMap<String, BTreeMap<String, String>>,
    pub tiny: Vec<Case>,
    pub published: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub name: String,
    pub task: String,
    pub expect: Vec<f64>,
    /// The tokens that a classifier of tokens scores.
    pub words: String,
    files: BTreeMap<String, Value>,
    tokenizer: String,
    shapes: BTreeMap<String, Vec<usize>>,
}

pub struct Tiny {
    _scratch: TempDir,
    pub folder: PathBuf,
    pub spec: ModelSpec,
}

impl Tiny {
    pub fn new(name: &str) -> Self {
        let case = ORACLE.tiny.iter().find(|case| case.name == name).unwrap();
        let scratch = TempDir::new().unwrap();
        let folder = scratch.path().join(name);
        let mut spec = ModelSpec::new(ModelSpec::LOCAL, folder.to_str().unwrap());
        spec.precision = Some(Precision::F32);
        spec.template = (name == "FactCG").then(|| "{text_a}\nSo {text_b}?".to_owned());
        // HHEM has its settings and tokenizer in another model, and its weights under `t5`.
        let (base, prefix) = match name {
            "hhem" => (folder.join("base"), "t5."),
            _ => (folder.clone(), ""),
        };
        for (file, contents) in &case.files {
            write(&base.join(file), &contents.to_string());
        }
        for (file, contents) in &ORACLE.tokenizers[&case.tokenizer] {
            write(&base.join(file), contents);
        }
        if name == "hhem" {
            let config = json!({"model_type": "HHEMv2Config"});
            let code = "class Config:\n    foundation = \"base\"\n    \
                        prompt = \"<pad> Given {text1} is it so that {text2}\"\n";
            write(&folder.join("config.json"), &config.to_string());
            write(&folder.join("configuration_hhem_v2.py"), code);
        }
        let tensors: HashMap<_, _> = (case.shapes.iter())
            .map(|(name, shape)| (format!("{prefix}{name}"), weights(name, shape)))
            .collect();
        candle_core::safetensors::save(&tensors, folder.join("model.safetensors")).unwrap();
        Self {
            _scratch: scratch,
            folder,
            spec,
        }
    }

    /// Sets one key of `config.json`.
    pub fn with(self, key: &str, value: Value) -> Self {
        let path = self.folder.join("config.json");
        let mut config: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        config[key] = value;
        write(&path, &config.to_string());
        self
    }

    pub async fn open(&self) -> Result<Arc<dyn Backend>> {
        let offline = |name: &str| (name == "HF_HUB_OFFLINE").then(|| "1".to_owned());
        Candle::with_variables(offline).open_model(&self.spec).await
    }
}

pub fn write(path: &Path, contents: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

/// The script's formula.
fn weights(name: &str, shape: &[usize]) -> Tensor {
    let seed = (name.bytes()).fold(0u32, |seed, b| seed.wrapping_mul(31).wrapping_add(b.into()));
    let value = |index: usize| {
        let mix = |x: u32| (x ^ (x >> 16)).wrapping_mul(0x45D_9F3B);
        let mixed = mix(mix((index as u32).wrapping_mul(0x9E37_79B1) ^ seed));
        let noise = f64::from(mixed >> 8) / f64::from(1 << 23) - 1.0;
        let value = match shape {
            [_] => 0.2 * noise + f64::from(name.ends_with("weight")),
            _ => noise * (3.0 / shape[1..].iter().product::<usize>() as f64).sqrt(),
        };
        value as f32
    };
    let values = (0..shape.iter().product()).map(value).collect();
    Tensor::from_vec(values, shape, &Device::Cpu).unwrap()
}
