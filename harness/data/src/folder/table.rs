//! Streams typed rows to and from Parquet files.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use ragtrial_core::manifest::FORMAT_VERSION;
use ragtrial_core::{Error, Result};

/// Also the size of a page and of a dictionary, of which each column holds one in memory.
const BATCH_BYTES: usize = 256 << 10;
const ROW_GROUP_BYTES: usize = 16 << 20;

/// A row of one of the run folder's tables. Declare one with `table!`.
pub trait Row: Sized + Send + 'static {
    /// The table's name, which is also its file's stem.
    const TABLE: &str;

    fn schema() -> Schema;

    fn columns(rows: &[Self]) -> Vec<ArrayRef>;

    /// A column that the batch lacks is left at its default. Fails with a bad column's name.
    fn from_batch(batch: &RecordBatch) -> Result<Vec<Self>, &'static str>;

    fn bytes(&self) -> usize;
}

macro_rules! table {
    ($(#[$doc:meta])* $row:ident in $table:literal {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $row {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        const _: () = {
            use arrow_array::{ArrayRef, RecordBatch, builder::ArrayBuilder};
            use arrow_schema::{Field, Schema};
            use $crate::folder::column::Column;

            impl $crate::folder::Row for $row {
                const TABLE: &str = $table;

                fn schema() -> Schema {
                    Schema::new(vec![$(
                        Field::new(stringify!($field), <$type>::data_type(), <$type>::NULLABLE),
                    )*])
                }

                fn columns(rows: &[Self]) -> Vec<ArrayRef> {
                    vec![$({
                        let mut builder = <$type as Column>::Builder::default();
                        for row in rows {
                            <$type as Column>::append(Some(&row.$field), &mut builder);
                        }
                        ArrayBuilder::finish(&mut builder)
                    },)*]
                }

                fn from_batch(batch: &RecordBatch) -> Result<Vec<Self>, &'static str> {
                    let mut rows = vec![Self::default(); batch.num_rows()];
                    $(if let Some(column) = batch.column_by_name(stringify!($field)) {
                        for (index, row) in rows.iter_mut().enumerate() {
                            row.$field = Column::get(column, index).ok_or(stringify!($field))?;
                        }
                    })*
                    Ok(rows)
                }

                fn bytes(&self) -> usize {
                    0 $(+ Column::bytes(&self.$field))*
                }
            }
        };
    };
}
pub(super) use table;

/// Writes a table in row groups as rows arrive. It gets its real name only once it can be read.
pub struct TableWriter<R> {
    writer: ArrowWriter<File>,
    schema: SchemaRef,
    pending: Vec<R>,
    pending_bytes: usize,
    path: PathBuf,
}

impl<R: Row> TableWriter<R> {
    pub(super) fn create(path: PathBuf) -> Result<Self> {
        let schema = Arc::new(R::schema());
        let version = KeyValue::new("ragtrial.format_version".into(), FORMAT_VERSION.to_string());
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_data_page_size_limit(BATCH_BYTES)
            .set_dictionary_page_size_limit(BATCH_BYTES)
            .set_key_value_metadata(Some(vec![version]))
            .build();
        let file =
            File::create(super::partial(&path)).map_err(|e| Error::cannot_write(&path, e))?;
        let writer = ArrowWriter::try_new(file, schema.clone(), Some(properties))
            .map_err(|e| Error::cannot_write(&path, e))?;
        Ok(Self {
            writer,
            schema,
            pending: Vec::new(),
            pending_bytes: 0,
            path,
        })
    }

    pub fn push(&mut self, row: R) -> Result<()> {
        self.pending_bytes += row.bytes();
        self.pending.push(row);
        if self.pending_bytes >= BATCH_BYTES {
            self.write_pending()
                .map_err(|e| Error::cannot_write(&self.path, e))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let written = self.write_pending().and_then(|()| self.writer.finish());
        written.map_err(|e| Error::cannot_write(&self.path, e))?;
        std::fs::rename(super::partial(&self.path), &self.path)
            .map_err(|e| Error::cannot_write(&self.path, e))
    }

    fn write_pending(&mut self) -> parquet::errors::Result<()> {
        let batch = RecordBatch::try_new(self.schema.clone(), R::columns(&self.pending))?;
        self.pending.clear();
        self.pending_bytes = 0;
        self.writer.write(&batch)?;
        if self.writer.memory_size() >= ROW_GROUP_BYTES {
            self.writer.flush()?;
        }
        Ok(())
    }
}

/// Streams a table's rows, with only the named columns filled in if `only` is given.
pub(super) fn read<R: Row>(
    path: &Path,
    only: Option<&[&str]>,
) -> Result<impl Iterator<Item = Result<R>> + Send + use<R>> {
    let file = File::open(path).map_err(|e| damaged(path, e))?;
    let mut builder =
        ParquetRecordBatchReaderBuilder::try_new(file).map_err(|e| damaged(path, e))?;
    if let Some(names) = only {
        let roots = names
            .iter()
            .filter_map(|name| builder.schema().index_of(name).ok());
        let mask = ProjectionMask::roots(builder.parquet_schema(), roots);
        builder = builder.with_projection(mask);
    }
    let batches = builder.build().map_err(|e| damaged(path, e))?;
    let path = path.to_owned();
    Ok(batches.flat_map(move |batch| {
        let rows = batch.map_err(|e| damaged(&path, e)).and_then(|batch| {
            R::from_batch(&batch)
                .map_err(|column| damaged(&path, format!("column `{column}` has another type")))
        });
        let (rows, error) = match rows {
            Ok(rows) => (rows, None),
            Err(error) => (Vec::new(), Some(Err(error))),
        };
        rows.into_iter().map(Ok).chain(error)
    }))
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::cannot_read(path, cause)
        .with_help("run the experiment into this folder again; answered calls are not repeated")
}
