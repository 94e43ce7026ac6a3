//! A query's result, as JSON values.

use polars::prelude::{AnyValue, DataFrame};
use serde_json::Value;

/// It displays as a table for a terminal.
pub struct Rows(DataFrame);

impl Rows {
    pub(crate) fn of(mut frame: DataFrame) -> Self {
        // A cell is found in constant time only in a column of one chunk.
        frame.rechunk_mut();
        Self(frame)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.height()
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.0
            .columns()
            .iter()
            .map(|column| column.name().as_str())
            .collect()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = Vec<Value>> {
        (0..self.count()).map(|row| {
            let cells = self.0.columns().iter().map(|column| column.get(row));
            cells
                .map(|cell| value(cell.expect("the row is within the frame")))
                .collect()
        })
    }
}

/// What is no number, such as 0 / 0, is null.
fn value(cell: AnyValue) -> Value {
    match cell {
        AnyValue::Null => Value::Null,
        AnyValue::Boolean(truth) => truth.into(),
        AnyValue::List(items) | AnyValue::Array(items, _) => {
            items.rechunk().iter().map(value).collect()
        }
        AnyValue::UInt64(whole) => whole.into(),
        _ if cell.is_integer() && cell.extract::<i64>().is_some() => cell.extract::<i64>().into(),
        _ if cell.dtype().is_numeric() => cell.extract::<f64>().into(),
        _ => cell.str_value().into(),
    }
}
