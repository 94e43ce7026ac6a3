//! Internal to ragtrial, with no stable API: the native half of the Python package.
//!
//! Work runs on threads that never take the interpreter's lock. Python starts a [`Task`], reads
//! what it asks for as JSON, and replies.

mod order;
mod table;
mod task;

use std::ffi::OsString;

use pyo3::prelude::*;

use task::Task;

/// Runs the command, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ragtrial::embed::command(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("TABLES", ragtrial_data::folder::TABLES.to_vec())?;
    module.add_class::<Task>()?;
    module.add_class::<table::Parquet>()?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
