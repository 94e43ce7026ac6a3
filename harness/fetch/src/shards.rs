//! Joins Parquet shards into one file, so that every dataset format can read them.

use std::fs::File;
use std::path::{Path, PathBuf};

use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use ragtrial_core::{Error, Result};

use crate::file::{Draft, create};

/// A row group is held in memory until it is written.
const ROW_GROUP_BYTES: usize = 64 << 20;

/// Makes `target` of the rows of `first` and then of `others`, whole or not at all.
pub fn join(first: &Path, others: &[PathBuf], target: &Path) -> Result<()> {
    let open = |shard: &Path| {
        let file = File::open(shard).map_err(|cause| Error::cannot_read(shard, cause))?;
        ParquetRecordBatchReaderBuilder::try_new(file).map_err(|e| Error::cannot_read(shard, e))
    };
    let cannot_write = |cause| Error::cannot_write(target, cause);
    let schema = open(first)?.schema().clone();
    let draft = Draft::of(target)?;
    let file = create(&draft.path, || File::create(&draft.path))?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .build();
    let mut writer =
        ArrowWriter::try_new(file, schema.clone(), Some(properties)).map_err(cannot_write)?;
    for shard in [first]
        .into_iter()
        .chain(others.iter().map(PathBuf::as_path))
    {
        let reader = open(shard)?;
        if reader.schema().fields() != schema.fields() {
            let cause = format!("its columns differ from those of {}", first.display());
            return Err(Error::cannot_read(shard, cause)
                .with_help("narrow the address to the shards of one table"));
        }
        for batch in reader
            .build()
            .map_err(|cause| Error::cannot_read(shard, cause))?
        {
            let batch = batch.map_err(|cause| Error::cannot_read(shard, cause))?;
            writer.write(&batch).map_err(cannot_write)?;
            if writer.memory_size() > ROW_GROUP_BYTES {
                writer.flush().map_err(cannot_write)?;
            }
        }
    }
    writer.close().map_err(cannot_write)?;
    draft.publish()
}
