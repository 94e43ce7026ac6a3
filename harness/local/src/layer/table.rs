//! A table of vectors that stays in its safetensors file.
//!
//! Word embeddings can be most of a model, and a run reads few of them.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use candle_core::{DType, Device, Result, Tensor, bail};
use serde::Deserialize;
use serde_json::Value;

pub struct Table {
    file: Mutex<File>,
    modified: SystemTime,
    /// The offset of the first row in the file.
    start: u64,
    dtype: DType,
    shape: [usize; 2],
}

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    shape: [usize; 2],
    data_offsets: [u64; 2],
}

impl Table {
    /// `None` unless the file, whose header was found sound, holds such a table of floats.
    pub fn find(path: &Path, name: &str, shape: [usize; 2]) -> Option<Self> {
        let (mut file, mut length) = (File::open(path).ok()?, [0; 8]);
        file.read_exact(&mut length).ok()?;
        let length = u64::from_le_bytes(length);
        let header: Value = serde_json::from_reader(BufReader::new((&file).take(length))).ok()?;
        let entry = Entry::deserialize(&header[name]).ok()?;
        let dtype = entry.dtype.to_lowercase().parse::<DType>().ok()?;
        (dtype.is_float() && entry.shape == shape).then_some(Self {
            modified: file.metadata().ok()?.modified().ok()?,
            file: Mutex::new(file),
            start: 8 + length + entry.data_offsets[0],
            dtype,
            shape,
        })
    }

    pub fn rows(&self, ids: &[u32]) -> Result<Tensor> {
        let [count, width] = self.shape;
        let size = width * self.dtype.size_in_bytes();
        let mut bytes = vec![0; ids.len() * size];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for (&id, row) in ids.iter().zip(bytes.chunks_mut(size)) {
            if id as usize >= count {
                bail!("the tokenizer gave the id {id}, and the model has only {count} embeddings");
            }
            file.seek(SeekFrom::Start(self.start + u64::from(id) * size as u64))?;
            file.read_exact(row)?;
        }
        if file.metadata()?.modified()? != self.modified {
            bail!("its weights were changed during the run; run it again");
        }
        Tensor::from_raw_buffer(&bytes, self.dtype, &[ids.len(), width], &Device::Cpu)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(dtype: DType) -> (tempfile::NamedTempFile, Table) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let words = Tensor::new(&[[0f32, 1.0], [2.0, 3.0], [4.0, 5.0]], &Device::Cpu).unwrap();
        let words = words.to_dtype(dtype).unwrap();
        let tensors = [("before", words.zeros_like().unwrap()), ("words", words)];
        candle_core::safetensors::save(&tensors.into(), file.path()).unwrap();
        let table = Table::find(file.path(), "words", [3, 2]).unwrap();
        (file, table)
    }

    #[test]
    fn rows_are_read_by_id_in_each_float_type() {
        for dtype in [DType::F32, DType::F16, DType::BF16] {
            let (file, table) = saved(dtype);
            let rows = table.rows(&[2, 0]).unwrap().to_dtype(DType::F32).unwrap();
            assert_eq!(rows.to_vec2::<f32>().unwrap(), [[4.0, 5.0], [0.0, 1.0]]);
            assert!(table.rows(&[3]).is_err());
            assert!(Table::find(file.path(), "words", [2, 3]).is_none());
        }
    }

    #[test]
    fn weights_that_change_during_a_run_are_an_error() {
        let (file, table) = saved(DType::F32);
        let changed = File::options().write(true).open(file.path()).unwrap();
        changed.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert!(
            table
                .rows(&[0])
                .unwrap_err()
                .to_string()
                .contains("changed")
        );
    }
}
