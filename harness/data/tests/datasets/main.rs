//! Datasets, read through the crate's public interface.

mod answers;
mod benchmarks;
mod corpus;
mod layouts;
mod limits;
mod native;
mod properties;
mod roles;
mod saved;
mod selection;
mod trec;

use std::io::Write;
use std::path::Path;

use arrow_array::{ArrayRef, RecordBatch};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use ragtrial_core::Example;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::Dataset;
use tempfile::TempDir;

fn spec(path: &Path) -> DatasetSpec {
    DatasetSpec {
        path: path.into(),
        ..DatasetSpec::default()
    }
}

/// A file in a new folder, and the spec that reads it.
fn saved(name: &str, content: impl AsRef<[u8]>) -> (TempDir, DatasetSpec) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    (folder, spec(&path))
}

fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(content).unwrap();
    gzip.finish().unwrap()
}

fn parquet_of(columns: &[(&str, ArrayRef)], properties: Option<WriterProperties>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns.to_vec()).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), properties).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn read(spec: &DatasetSpec) -> Vec<Example> {
    let dataset = Dataset::open(spec, 1).unwrap();
    dataset.examples().unwrap().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_refused(spec: &DatasetSpec, expected: &str) {
    let error = Dataset::open(spec, 1).unwrap_err();
    let said = format!("{error}; {}", error.help().unwrap());
    assert!(said.contains(expected), "{said}");
}
