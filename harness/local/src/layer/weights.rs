//! Named tensors in safetensors files.

use std::path::PathBuf;
use std::rc::Rc;

use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Result, Tensor, bail};

/// The tensors under one prefix.
pub struct Weights {
    files: Rc<MmapedSafetensors>,
    prefix: String,
}

impl Weights {
    #[allow(unsafe_code, reason = "a memory map saves a copy of every weight")]
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        // SAFETY: the files must not change while mapped. The hub's blobs never do, and the map
        // lasts only while the model loads: every tensor is copied out of it.
        let files = unsafe { MmapedSafetensors::multi(paths)? };
        Ok(Self {
            files: Rc::new(files),
            prefix: String::new(),
        })
    }

    pub fn under(&self, name: impl std::fmt::Display) -> Self {
        Self {
            files: Rc::clone(&self.files),
            prefix: format!("{}{name}.", self.prefix),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.get(&format!("{}{name}", self.prefix)).is_ok()
    }

    /// A tensor in the float type that it was saved in.
    pub fn stored(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let name = format!("{}{name}", self.prefix);
        let tensor = self.files.load(&name, &Device::Cpu)?;
        if tensor.dims() != shape {
            let found = tensor.dims();
            bail!("{name} has the shape {found:?}, but config.json implies {shape:?}");
        }
        if !tensor.dtype().is_float() {
            bail!("{name} holds {:?}, not floats", tensor.dtype());
        }
        Ok(tensor)
    }

    pub fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = self.stored(name, shape)?.to_dtype(DType::F32)?;
        Ok(super::floats(&tensor)?.to_vec())
    }
}

/// A table of vectors. It keeps its stored type: it is large, and little of it is ever read.
pub struct Embedding(Tensor);

impl Embedding {
    pub fn load(weights: &Weights, count: usize, width: usize) -> Result<Self> {
        weights.stored("weight", &[count, width]).map(Self)
    }

    pub fn look_up(&self, ids: &[u32]) -> Result<Tensor> {
        let ids = Tensor::new(ids, &Device::Cpu)?;
        self.0.index_select(&ids, 0)?.to_dtype(DType::F32)
    }
}
