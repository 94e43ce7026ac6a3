//! Weight files: safetensors, or the archive that `torch.save` writes. Nothing in an archive is
//! ever run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use candle_core::pickle::PthTensors;
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{Device, Result, Tensor, bail};
use ragtrial_core::Error;
use serde::Deserialize;

pub const TORCH: &str = "pytorch_model.bin";

pub enum Checkpoint {
    Safe(MmapedSafetensors),
    Torch(PthTensors),
}

impl Checkpoint {
    #[allow(unsafe_code, reason = "a memory map saves a copy of every weight")]
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        match paths {
            [path] if path.ends_with(TORCH) => PthTensors::new(path, None).map(Self::Torch),
            // SAFETY: the files must not change while mapped. The hub's blobs never do, and the
            // map lasts only while the model loads: every tensor is copied out of it.
            _ => unsafe { MmapedSafetensors::multi(paths) }.map(Self::Safe),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::Safe(files) => files.get(name).is_ok(),
            Self::Torch(file) => file.tensor_infos().contains_key(name),
        }
    }

    pub fn load(&self, name: &str) -> Result<Tensor> {
        // The first BERT models keep TensorFlow's names.
        let old = (name.replace("LayerNorm.weight", "LayerNorm.gamma"))
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let name = if self.has(&old) { &old } else { name };
        match self {
            Self::Safe(files) => files.load(name, &Device::Cpu),
            Self::Torch(file) => match file.get(name)? {
                Some(tensor) => tensor.contiguous(),
                None => bail!("cannot find tensor {name}"),
            },
        }
    }
}

/// Counts the values in a file from its header.
pub fn parameters(path: &Path) -> ragtrial_core::Result<u64> {
    let shapes = if path.ends_with(TORCH) {
        torch_shapes(path).map_err(|error| {
            let cause = format!("it is not an archive of PyTorch 1.6 or later ({error})");
            Error::cannot_read(path, cause).with_help(
                "fetch it again, or load it in transformers and give the folder that \
                 `save_pretrained` writes",
            )
        })?
    } else {
        safe_shapes(path).map_err(|error| {
            Error::cannot_read(path, format!("it is not a safetensors file ({error})"))
                .with_help("fetch it again; in a git clone, run `git lfs pull`")
        })?
    };
    let size = |shape: Vec<usize>| shape.into_iter().fold(1, usize::saturating_mul) as u64;
    Ok(shapes.into_iter().map(size).fold(0, u64::saturating_add))
}

/// Tied weights are listed under each of their names, and counted once.
fn torch_shapes(path: &Path) -> Result<Vec<Vec<usize>>> {
    let file = PthTensors::new(path, None)?;
    let stored: BTreeMap<_, _> = (file.tensor_infos().values())
        .map(|info| ((&info.path, info.layout.start_offset()), info.layout.dims()))
        .collect();
    Ok(stored.into_values().map(<[usize]>::to_vec).collect())
}

fn safe_shapes(path: &Path) -> std::io::Result<Vec<Vec<usize>>> {
    #[derive(Deserialize)]
    struct Entry {
        shape: Option<Vec<usize>>,
    }
    const LARGEST_HEADER: u64 = 100_000_000;

    let (mut file, mut length) = (File::open(path)?, [0; 8]);
    file.read_exact(&mut length)?;
    let header = file.take(u64::from_le_bytes(length).min(LARGEST_HEADER));
    let header: BTreeMap<String, Entry> = serde_json::from_reader(std::io::BufReader::new(header))?;
    Ok(header
        .into_values()
        .filter_map(|entry| entry.shape)
        .collect())
}
