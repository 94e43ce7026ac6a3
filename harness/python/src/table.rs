//! A table that is held as Parquet, and handed over as Arrow.

use std::fmt::Display;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_schema::DataType;
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Reader;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use serde_json::{Map, Value, json};

#[pyclass(frozen)]
pub struct Parquet(Bytes);

#[pymethods]
impl Parquet {
    #[new]
    fn new(bytes: &[u8]) -> Self {
        Self(Bytes::copy_from_slice(bytes))
    }

    /// From a JSON list of objects. A column's kind is `text`, `count` or `number`.
    #[staticmethod]
    fn of_rows(rows: &str, columns: Vec<(String, String)>) -> PyResult<Self> {
        let rows: Vec<Value> = serde_json::from_str(rows).map_err(fault)?;
        let column = |(name, kind): &(String, String)| {
            let cells = rows.iter().map(|row| &row[name]);
            let array: ArrayRef = match kind.as_str() {
                "text" => Arc::new(StringArray::from_iter(cells.map(Value::as_str))),
                "count" => Arc::new(Int64Array::from_iter(cells.map(Value::as_i64))),
                _ => Arc::new(Float64Array::from_iter(cells.map(Value::as_f64))),
            };
            (name.clone(), array, true)
        };
        let batch =
            RecordBatch::try_from_iter_with_nullable(columns.iter().map(column)).map_err(fault)?;
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).map_err(fault)?;
        writer.write(&batch).map_err(fault)?;
        Ok(Self(writer.into_inner().map_err(fault)?.into()))
    }

    fn to_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The number of rows, and the columns' names.
    fn shape(&self) -> PyResult<(i64, Vec<String>)> {
        let reader = self.reader()?;
        let names = reader
            .schema()
            .fields()
            .iter()
            .map(|field| field.name().clone());
        Ok((
            reader.metadata().file_metadata().num_rows(),
            names.collect(),
        ))
    }

    /// The rows as a JSON list of objects.
    fn to_json(&self) -> PyResult<String> {
        let mut rows = Vec::new();
        for batch in self.reader()?.build().map_err(fault)? {
            let batch = batch.map_err(fault)?;
            for index in 0..batch.num_rows() {
                let columns = batch.schema_ref().fields().iter().zip(batch.columns());
                let row =
                    columns.map(|(field, column)| Ok((field.name().clone(), cell(column, index)?)));
                rows.push(Value::Object(row.collect::<PyResult<Map<_, _>>>()?).to_string());
            }
        }
        Ok(format!("[{}]", rows.join(",")))
    }

    /// A capsule of Arrow's C stream interface.
    fn to_stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let batches = self.reader()?.build().map_err(fault)?;
        let stream = FFI_ArrowArrayStream::new(Box::new(batches));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}

impl Parquet {
    fn reader(&self) -> PyResult<Reader<Bytes>> {
        Reader::try_new(self.0.clone()).map_err(fault)
    }
}

fn cell(column: &dyn Array, at: usize) -> PyResult<Value> {
    Ok(match column.data_type() {
        _ if column.is_null(at) => Value::Null,
        DataType::Utf8 => json!(column.as_string::<i32>().value(at)),
        DataType::Boolean => json!(column.as_boolean().value(at)),
        DataType::Int64 => json!(column.as_primitive::<Int64Type>().value(at)),
        DataType::Float64 => json!(column.as_primitive::<Float64Type>().value(at)),
        DataType::List(_) => {
            let items = column.as_list::<i32>().value(at);
            (0..items.len())
                .map(|at| cell(&items, at))
                .collect::<PyResult<_>>()?
        }
        other => return Err(fault(format!("no run writes a column of {other}"))),
    })
}

fn fault(cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("cannot read the table: {cause}"))
}
