//! How each field type is stored in an Arrow column.

use std::sync::Arc;

use arrow_array::Array;
use arrow_array::builder::{
    ArrayBuilder, BooleanBuilder, Float64Builder, Int64Builder, ListBuilder, StringBuilder,
};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_schema::{DataType, Field};
use ragtrial_core::Status;

pub trait Column: Sized + Default {
    type Builder: ArrayBuilder + Default;
    const NULLABLE: bool = false;

    fn data_type() -> DataType;

    fn append(value: Option<&Self>, builder: &mut Self::Builder);

    /// `None` when the column holds something else.
    fn get(column: &dyn Array, row: usize) -> Option<Self>;

    /// Roughly the memory that the value takes in a builder.
    fn bytes(&self) -> usize {
        8
    }
}

impl<T: Column> Column for Option<T> {
    type Builder = T::Builder;
    const NULLABLE: bool = true;

    fn data_type() -> DataType {
        T::data_type()
    }

    fn append(value: Option<&Self>, builder: &mut T::Builder) {
        T::append(value.and_then(Option::as_ref), builder);
    }

    fn get(column: &dyn Array, row: usize) -> Option<Self> {
        if column.is_null(row) {
            Some(None)
        } else {
            T::get(column, row).map(Some)
        }
    }

    fn bytes(&self) -> usize {
        self.as_ref().map_or(4, T::bytes)
    }
}

impl Column for String {
    type Builder = StringBuilder;

    fn data_type() -> DataType {
        DataType::Utf8
    }

    fn append(value: Option<&Self>, builder: &mut StringBuilder) {
        builder.append_option(value);
    }

    fn get(column: &dyn Array, row: usize) -> Option<Self> {
        Some(column.as_string_opt::<i32>()?.value(row).to_owned())
    }

    fn bytes(&self) -> usize {
        self.len() + 4
    }
}

impl Column for Vec<String> {
    type Builder = ListBuilder<StringBuilder>;

    fn data_type() -> DataType {
        DataType::List(Arc::new(Field::new_list_field(DataType::Utf8, true)))
    }

    fn append(value: Option<&Self>, builder: &mut Self::Builder) {
        builder.append_option(value.map(|items| items.iter().map(Some)));
    }

    fn get(column: &dyn Array, row: usize) -> Option<Self> {
        let items = column.as_list_opt::<i32>()?.value(row);
        (0..items.len())
            .map(|item| String::get(&items, item))
            .collect()
    }

    fn bytes(&self) -> usize {
        self.iter().map(Column::bytes).sum::<usize>() + 4
    }
}

impl Column for Status {
    type Builder = StringBuilder;

    fn data_type() -> DataType {
        DataType::Utf8
    }

    fn append(value: Option<&Self>, builder: &mut StringBuilder) {
        builder.append_option(value.map(|status| status.as_str()));
    }

    fn get(column: &dyn Array, row: usize) -> Option<Self> {
        let word = column.as_string_opt::<i32>()?.value(row);
        Self::ALL.into_iter().find(|status| status.as_str() == word)
    }
}

impl Column for bool {
    type Builder = BooleanBuilder;

    fn data_type() -> DataType {
        DataType::Boolean
    }

    fn append(value: Option<&Self>, builder: &mut BooleanBuilder) {
        builder.append_option(value.copied());
    }

    fn get(column: &dyn Array, row: usize) -> Option<Self> {
        Some(column.as_boolean_opt()?.value(row))
    }
}

impl Column for f64 {
    type Builder = Float64Builder;

    fn data_type() -> DataType {
        DataType::Float64
    }

    fn append(value: Option<&Self>, builder: &mut Float64Builder) {
        builder.append_option(value.copied());
    }

    fn get(column: &dyn Array, row: usize) -> Option<Self> {
        Some(column.as_primitive_opt::<Float64Type>()?.value(row))
    }
}

// Counts are stored signed, because unsigned columns wrap when users subtract them.
macro_rules! count_column {
    ($($count:ty),*) => {$(
        impl Column for $count {
            type Builder = Int64Builder;

            fn data_type() -> DataType {
                DataType::Int64
            }

            fn append(value: Option<&Self>, builder: &mut Int64Builder) {
                builder.append_option(value.map(|&count| count as i64));
            }

            fn get(column: &dyn Array, row: usize) -> Option<Self> {
                column.as_primitive_opt::<Int64Type>()?.value(row).try_into().ok()
            }
        }
    )*};
}

count_column!(u32, u64);
