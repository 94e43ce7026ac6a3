//! What architectures are built from. Activations are `(tokens, width)` tensors of f32.
//!
//! Architectures see only tensors and these layers, so another weight format or device is a
//! change here and not in each of them.

mod arithmetic;
mod attention;
mod feed_forward;
mod linear;
mod norm;
mod relative;
mod table;
mod weights;

use std::ops::{Deref, Range};

use candle_core::{CpuStorage, Device, Result, Storage, Tensor, bail};

pub use arithmetic::Arithmetic;
pub use attention::{Mask, Memory, no_bias};
pub use feed_forward::FeedForward;
pub use linear::Linear;
pub use norm::Norm;
pub use relative::{Distances, Positions};
pub use weights::{Embedding, Weights};

/// Borrows the values of a contiguous f32 tensor.
pub fn floats(tensor: &Tensor) -> Result<impl Deref<Target = [f32]> + '_> {
    struct Floats<G>(G, Range<usize>);

    impl<G: Deref<Target = Storage>> Deref for Floats<G> {
        type Target = [f32];

        fn deref(&self) -> &[f32] {
            match &*self.0 {
                Storage::Cpu(CpuStorage::F32(values)) => &values[self.1.clone()],
                _ => unreachable!("checked when borrowed"),
            }
        }
    }

    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(CpuStorage::F32(_)), Some((start, end))) => Ok(Floats(storage, start..end)),
        _ => bail!("expected a contiguous f32 tensor in main memory"),
    }
}

/// Wraps values, without copying them, as rows of `width`.
pub fn matrix(values: Vec<f32>, width: usize) -> Result<Tensor> {
    let rows = values.len() / width;
    Tensor::from_vec(values, (rows, width), &Device::Cpu)
}
