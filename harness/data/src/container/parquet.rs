//! Parquet, a batch at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StructArray};
use arrow_cast::display::array_value_to_string;
use arrow_schema::{ArrowError, DataType};
use parquet::arrow::arrow_reader::{
    ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::file::reader::ChunkReader;
use ragtrial_core::{Error, Result};
use serde_json::{Map, Value};

use super::{Place, Position, Row, Rows};

const BATCH_ROWS: usize = 256;

pub(super) fn rows(path: &Arc<Path>) -> Result<Rows> {
    let mut batches = Some(open(path)?);
    let path = path.clone();
    let mut number = 0;
    let rows = std::iter::from_fn(move || match batches.as_mut()?.next()? {
        Ok(batch) => {
            let batch = StructArray::from(batch);
            let rows = (0..batch.len()).map(|index| {
                number += 1;
                let place = Place::new(&path, Position::Row(number));
                match object(&batch, index) {
                    Ok(cells) => Ok(Row { place, cells }),
                    Err(cause) => Err(Error::input(cause.to_string()).at(place)),
                }
            });
            Some(rows.collect())
        }
        Err(cause) => {
            batches = None;
            Some(vec![Err(Error::cannot_read(&path, cause))])
        }
    });
    Ok(Box::new(rows.flatten()))
}

fn open(path: &Path) -> Result<ParquetRecordBatchReader> {
    let cannot_read = |cause| Error::cannot_read(path, cause);
    let file = File::open(path).map_err(cannot_read)?;
    let start = super::head(&file, super::GZIP_MAGIC.len()).map_err(cannot_read)?;
    let reader = if start == super::GZIP_MAGIC {
        // The index is at the end, and a gzip stream cannot seek.
        let mut unzipped = Vec::new();
        super::bytes(path)?
            .read_to_end(&mut unzipped)
            .map_err(cannot_read)?;
        batches(bytes::Bytes::from(unzipped))
    } else {
        batches(file)
    };
    reader.map_err(|cause| {
        Error::cannot_read(path, cause).with_help("check that the file was written to its end")
    })
}

fn batches(file: impl ChunkReader + 'static) -> parquet::errors::Result<ParquetRecordBatchReader> {
    // Without the writer's Arrow schema, its large, view and dictionary types read as plain ones.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    ParquetRecordBatchReaderBuilder::try_new_with_options(file, options)?
        .with_batch_size(BATCH_ROWS)
        .build()
}

fn object(array: &StructArray, index: usize) -> Result<Map<String, Value>, ArrowError> {
    let columns = array.fields().iter().zip(array.columns());
    columns
        .filter(|(field, _)| !field.name().starts_with("__index_level_"))
        .map(|(field, column)| Ok((field.name().clone(), cell(column, index)?)))
        .collect()
}

fn cell(array: &ArrayRef, index: usize) -> Result<Value, ArrowError> {
    Ok(match array.data_type() {
        DataType::Null => Value::Null,
        _ if array.is_null(index) => Value::Null,
        DataType::Utf8 => array.as_string::<i32>().value(index).into(),
        DataType::Boolean => array.as_boolean().value(index).into(),
        DataType::Struct(_) => object(array.as_struct(), index)?.into(),
        DataType::List(_) => {
            let items = array.as_list::<i32>().value(index);
            let items = (0..items.len()).map(|index| cell(&items, index));
            items.collect::<Result<_, _>>()?
        }
        DataType::Map(..) => {
            let entries = array.as_map().value(index);
            let entries = (0..entries.len()).map(|index| {
                let key = array_value_to_string(entries.column(0), index)?;
                Ok((key, cell(entries.column(1), index)?))
            });
            Value::Object(entries.collect::<Result<_, ArrowError>>()?)
        }
        // Older writers store text without saying that it is text.
        DataType::Binary => match str::from_utf8(array.as_binary::<i32>().value(index)) {
            Ok(text) => text.into(),
            Err(_) => array_value_to_string(array, index)?.into(),
        },
        // Parquet stores UTC, and printing a named zone would need the time zone database.
        DataType::Timestamp(unit, Some(_)) => {
            let utc = DataType::Timestamp(*unit, Some("+00:00".into()));
            cell_text(&arrow_cast::cast(&array.slice(index, 1), &utc)?, 0)?
        }
        // NaN is how data frames leave a number out.
        kind if kind.is_numeric() => {
            let number = array_value_to_string(array, index)?.parse();
            number.map_or(Value::Null, Value::Number)
        }
        _ => cell_text(array, index)?,
    })
}

fn cell_text(array: &ArrayRef, index: usize) -> Result<Value, ArrowError> {
    array_value_to_string(array, index).map(Value::String)
}
