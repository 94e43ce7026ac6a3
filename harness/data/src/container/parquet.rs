//! Parquet, a batch at a time.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StructArray, make_array};
use arrow_cast::display::array_value_to_string;
use arrow_schema::{ArrowError, DataType, FieldRef, Fields, Schema};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::file::reader::ChunkReader;
use ragtrial_core::{Error, Result};
use serde_json::{Map, Value};

use super::guard::guarded;
use super::limits::{self, Allowance};
use super::{Place, Position, Row, Stream};

const BATCH_ROWS: usize = 256;
/// What even an empty value takes in memory.
const VALUE_BYTES: u64 = 8;

pub(super) fn rows(path: &Arc<Path>) -> Result<Stream> {
    let mut allowance = Allowance::of(path).map_err(|cause| Error::cannot_read(path, cause))?;
    let (mut batches, path) = (guarded(path, || open(path, allowance))?, path.clone());
    let (mut batch, mut index, mut number) = (StructArray::new_empty_fields(0, None), 0, 0);
    let file = path.clone();
    let mut next_row = move || {
        while index == batch.len() {
            match batches.next()? {
                Ok(next) => (batch, index) = (next.into(), 0),
                Err(cause) => return Some(Err(Error::cannot_read(&path, cause))),
            }
        }
        let mut decoder = Decoder { bytes: 0 };
        let cells = decoder.object(&batch, index);
        (index, number) = (index + 1, number + 1);
        // Real files repeat short values without end, so only long rows count as unpacking.
        if let Err(cause) = allowance.spend(decoder.bytes.saturating_sub(limits::MEGABYTE)) {
            return Some(Err(Error::cannot_read(&path, cause)));
        }
        let place = Place::new(&path, Position::Row(number));
        Some(Ok(match cells {
            _ if decoder.bytes > limits::ROW_BYTES => Err(limits::row_too_large().at(place)),
            Ok(cells) => Ok(Row { place, cells }),
            Err(cause) => Err(Error::input(cause.to_string()).at(place)),
        }))
    };
    Ok(Box::new(std::iter::from_fn(move || {
        guarded(&file, || next_row().transpose()).transpose()
    })))
}

fn open(path: &Path, allowance: Allowance) -> Result<ParquetRecordBatchReader> {
    let cannot_read = |cause| Error::cannot_read(path, cause);
    let file = File::open(path).map_err(cannot_read)?;
    let start = super::head(&file, super::GZIP_MAGIC.len()).map_err(cannot_read)?;
    let reader = if start == super::GZIP_MAGIC {
        // The index is at the end, and a gzip stream cannot seek.
        let unzipped = limits::hold(super::bytes(path)?).map_err(cannot_read)?;
        batches(bytes::Bytes::from(unzipped), allowance)
    } else {
        batches(file, allowance)
    };
    reader
        .map_err(|cause| cannot_read(cause).with_help("check that the file was written to its end"))
}

fn batches(
    file: impl ChunkReader + 'static,
    mut allowance: Allowance,
) -> io::Result<ParquetRecordBatchReader> {
    // Without the writer's Arrow schema, its large, view and dictionary types read as plain ones.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let plain = ArrowReaderMetadata::load(&file, options.clone())?;
    for chunk in plain
        .metadata()
        .row_groups()
        .iter()
        .flat_map(|group| group.columns())
    {
        let start = chunk
            .dictionary_page_offset()
            .unwrap_or(chunk.data_page_offset());
        if start < 0 || chunk.compressed_size() < 0 {
            return Err(io::Error::other("its index is damaged"));
        }
        let values = chunk
            .num_values()
            .unsigned_abs()
            .saturating_mul(VALUE_BYTES);
        allowance.spend(values.max(chunk.uncompressed_size().unsigned_abs()))?;
    }
    let schema = Schema::new(
        plain
            .schema()
            .fields()
            .iter()
            .map(viewed)
            .collect::<Fields>(),
    );
    let viewed =
        ArrowReaderMetadata::try_new(plain.metadata().clone(), options.with_schema(schema.into()))?;
    let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, viewed);
    Ok(builder.with_batch_size(BATCH_ROWS).build()?)
}

/// Text as views, so that a batch does not copy a long value for each row that repeats it.
fn viewed(field: &FieldRef) -> FieldRef {
    let kind = match field.data_type() {
        DataType::Utf8 => DataType::Utf8View,
        DataType::Binary => DataType::BinaryView,
        DataType::List(item) => DataType::List(viewed(item)),
        DataType::Map(entry, sorted) => DataType::Map(viewed(entry), *sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(viewed).collect()),
        other => other.clone(),
    };
    field.as_ref().clone().with_data_type(kind).into()
}

/// Turns one row into cells, and gives up when they pass the limit on a row.
struct Decoder {
    bytes: u64,
}

impl Decoder {
    fn count(&mut self, bytes: u64) -> Result<(), ArrowError> {
        self.bytes += bytes;
        match self.bytes > limits::ROW_BYTES {
            true => Err(ArrowError::MemoryError(limits::row_too_large().to_string())),
            false => Ok(()),
        }
    }

    fn text(&mut self, text: &str) -> Result<Value, ArrowError> {
        self.count(text.len() as u64).map(|()| text.into())
    }

    fn object(
        &mut self,
        array: &StructArray,
        index: usize,
    ) -> Result<Map<String, Value>, ArrowError> {
        let columns = array.fields().iter().zip(array.columns());
        columns
            .filter(|(field, _)| !field.name().starts_with("__index_level_"))
            .map(|(field, column)| Ok((field.name().clone(), self.cell(column, index)?)))
            .collect()
    }

    fn cell(&mut self, array: &ArrayRef, index: usize) -> Result<Value, ArrowError> {
        self.count(VALUE_BYTES)?;
        Ok(match array.data_type() {
            DataType::Null => Value::Null,
            _ if array.is_null(index) => Value::Null,
            DataType::Utf8View => self.text(array.as_string_view().value(index))?,
            DataType::Boolean => array.as_boolean().value(index).into(),
            DataType::Struct(_) => self.object(array.as_struct(), index)?.into(),
            DataType::List(_) => {
                let items = array.as_list::<i32>().value(index);
                let items = (0..items.len()).map(|index| self.cell(&items, index));
                items.collect::<Result<_, _>>()?
            }
            DataType::Map(..) => {
                let entries = array.as_map().value(index);
                let entries = (0..entries.len()).map(|index| {
                    let key = array_value_to_string(entries.column(0), index)?;
                    self.count(key.len() as u64)?;
                    Ok((key, self.cell(entries.column(1), index)?))
                });
                Value::Object(entries.collect::<Result<_, ArrowError>>()?)
            }
            // Older writers store text without saying that it is text.
            DataType::BinaryView => match str::from_utf8(array.as_binary_view().value(index)) {
                Ok(text) => self.text(text)?,
                Err(_) => self.text(&array_value_to_string(array, index)?)?,
            },
            // Parquet stores UTC, and printing a named zone would need the time zone database.
            DataType::Timestamp(unit, Some(_)) => {
                let utc = DataType::Timestamp(*unit, Some("+00:00".into()));
                // `arrow_cast::cast` would add megabytes to the program.
                let cell = array.slice(index, 1).to_data().into_builder();
                array_value_to_string(&make_array(cell.data_type(utc).build()?), 0)?.into()
            }
            // NaN is how data frames leave a number out.
            kind if kind.is_numeric() => {
                let number = array_value_to_string(array, index)?;
                match number.parse() {
                    Ok(number) => Value::Number(number),
                    Err(_) if number == "NaN" => Value::Null,
                    Err(_) => number.into(),
                }
            }
            _ => self.text(&array_value_to_string(array, index)?)?,
        })
    }
}
