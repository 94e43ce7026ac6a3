//! Refuses an aggregate of a column of the wrong type. Within groups, polars would answer null.

use std::collections::BTreeSet;

use polars::prelude::{DataType, SchemaRef};
use ragtrial_core::{Error, Result};
use sqlparser::ast::{Expr, FunctionArg, FunctionArgExpr, FunctionArguments};

const OF_NUMBERS: [&str; 12] = [
    "avg",
    "median",
    "quantile_cont",
    "quantile_disc",
    "stddev",
    "stddev_samp",
    "stdev",
    "stdev_samp",
    "sum",
    "var",
    "var_samp",
    "variance",
];

/// A function, called on a column by its name.
pub struct Call {
    function: String,
    column: String,
}

impl Call {
    pub fn of(expression: &Expr) -> Option<Self> {
        let Expr::Function(function) = expression else {
            return None;
        };
        let FunctionArguments::List(list) = &function.args else {
            return None;
        };
        let FunctionArg::Unnamed(FunctionArgExpr::Expr(first)) = list.args.first()? else {
            return None;
        };
        let column = match first {
            Expr::Identifier(name) => name,
            Expr::CompoundIdentifier(parts) => parts.last()?,
            _ => return None,
        };
        Some(Self {
            function: function.name.to_string().to_lowercase(),
            column: column.value.clone(),
        })
    }

    /// A name that is also an alias, or that fits in one of the tables, is left to polars.
    pub fn check(&self, tables: &[SchemaRef], aliases: &BTreeSet<String>) -> Result<()> {
        let Self { function, column } = self;
        let needs_numbers = OF_NUMBERS.contains(&function.as_str());
        let misfit = |kind: &DataType| match kind {
            DataType::List(_) if needs_numbers || ["min", "max"].contains(&function.as_str()) => {
                Some(("lists", format!("ARRAY_LENGTH({column})")))
            }
            DataType::String if needs_numbers => Some(("text", format!("LENGTH({column})"))),
            _ => None,
        };
        let kinds = tables.iter().filter_map(|table| table.get(column));
        let misfits: Option<Vec<_>> = kinds.map(misfit).collect();
        match misfits.unwrap_or_default().first() {
            Some((what, number)) if !aliases.contains(column) => {
                let message = format!("`{function}` cannot take `{column}`, which holds {what}");
                Err(Error::input(message).with_help(format!("give it a number, such as {number}")))
            }
            _ => Ok(()),
        }
    }
}
