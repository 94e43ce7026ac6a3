//! Named tensors in weight files.

use std::path::PathBuf;
use std::rc::Rc;

use candle_core::{DType, Device, Result, Tensor, bail};

use super::Arithmetic;
use super::table::Table;
use crate::checkpoint::Checkpoint;

/// The tensors under one prefix.
pub struct Weights {
    files: Rc<Checkpoint>,
    paths: Rc<[PathBuf]>,
    prefix: String,
    /// For the linear layers that are loaded from them.
    pub(super) arithmetic: Arithmetic,
}

impl Weights {
    pub fn open(paths: &[PathBuf], arithmetic: Arithmetic) -> Result<Self> {
        Ok(Self {
            files: Rc::new(Checkpoint::open(paths)?),
            paths: paths.into(),
            prefix: String::new(),
            arithmetic,
        })
    }

    pub fn under(&self, name: impl std::fmt::Display) -> Self {
        Self {
            files: Rc::clone(&self.files),
            paths: Rc::clone(&self.paths),
            prefix: format!("{}{name}.", self.prefix),
            arithmetic: self.arithmetic.clone(),
        }
    }

    /// For linear layers that stay in floats when the rest are in int8.
    pub fn unrounded(mut self) -> Self {
        if let Arithmetic::Int8 = self.arithmetic {
            self.arithmetic = Arithmetic::F32;
        }
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.has(&format!("{}{name}", self.prefix))
    }

    /// A tensor in the float type that it was saved in.
    pub fn stored(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let name = format!("{}{name}", self.prefix);
        let tensor = self.files.load(&name)?;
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
pub enum Embedding {
    InFile(Table),
    InMemory(Tensor),
}

impl Embedding {
    pub fn load(weights: &Weights, count: usize, width: usize) -> Result<Self> {
        /// A smaller table, such as that of positions, is read all the time.
        const LEAST_IN_FILE: usize = 20_000;
        let name = format!("{}weight", weights.prefix);
        if count >= LEAST_IN_FILE
            && matches!(*weights.files, Checkpoint::Safe(_))
            && let Some(table) =
                (weights.paths.iter()).find_map(|path| Table::find(path, &name, [count, width]))
        {
            return Ok(Self::InFile(table));
        }
        weights
            .stored("weight", &[count, width])
            .map(Self::InMemory)
    }

    pub fn look_up(&self, ids: &[u32]) -> Result<Tensor> {
        let rows = match self {
            Self::InFile(table) => table.rows(ids)?,
            Self::InMemory(table) => table.index_select(&Tensor::new(ids, &Device::Cpu)?, 0)?,
        };
        rows.to_dtype(DType::F32)
    }
}
