//! Lets through only a statement that reads registered tables.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

use ragtrial_core::{Error, Result};
use sqlparser::ast::{Expr, Query, SelectItem, SetExpr, Statement, TableFactor, Visit, Visitor};
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::{Parser, ParserOptions};

use crate::aggregates::Call;

/// The tables that the statement reads, without those that its `WITH` clauses define.
#[derive(Default)]
pub struct Named {
    pub read: BTreeSet<String>,
    pub defined: BTreeSet<String>,
    pub calls: Vec<Call>,
    /// The names that the statement gives to columns of its own.
    pub aliases: BTreeSet<String>,
}

pub fn tables(sql: &str) -> Result<Named> {
    // As polars parses, so that what is checked is what runs.
    let options = ParserOptions::new().with_trailing_commas(true);
    let parser = Parser::new(&GenericDialect).with_options(options);
    let statements = (parser.try_with_sql(sql))
        .and_then(|mut parser| parser.parse_statements())
        .map_err(|cause| {
            Error::input(cause.to_string())
                .with_help(r#"put text in 'single quotes', and an unusual name in "double quotes""#)
        })?;
    let [statement] = &statements[..] else {
        let message = format!("a query is one statement, not {}", statements.len());
        return Err(Error::input(message).with_help("try 'SELECT * FROM summary'"));
    };
    let mut named = Named::default();
    match statement.visit(&mut named) {
        Break(error) => Err(error),
        Continue(()) => Ok(named),
    }
}

impl Visitor for Named {
    type Break = Error;

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<Error> {
        match statement {
            Statement::Query(_) | Statement::ShowTables { .. } => Continue(()),
            _ => {
                Break(Error::input("a query can only read").with_help("use SELECT or SHOW TABLES"))
            }
        }
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<Error> {
        let defined = query.with.iter().flat_map(|with| &with.cte_tables);
        (self.defined).extend(defined.map(|table| table.alias.name.value.clone()));
        if let SetExpr::Select(select) = &*query.body {
            let aliases = select.projection.iter().filter_map(|item| match item {
                SelectItem::ExprWithAlias { alias, .. } => Some(alias.value.clone()),
                _ => None,
            });
            self.aliases.extend(aliases);
        }
        Continue(())
    }

    fn pre_visit_expr(&mut self, expression: &Expr) -> ControlFlow<Error> {
        self.calls.extend(Call::of(expression));
        Continue(())
    }

    fn pre_visit_table_factor(&mut self, table: &TableFactor) -> ControlFlow<Error> {
        match table {
            TableFactor::Table {
                name, args: None, ..
            } => {
                let parts = name.0.iter().filter_map(|part| part.as_ident());
                let parts: Vec<_> = parts.map(|part| part.value.as_str()).collect();
                self.read.insert(parts.join("."));
            }
            TableFactor::Derived { .. } | TableFactor::NestedJoin { .. } => {}
            TableFactor::UNNEST { .. } => {}
            _ => {
                let error = Error::input(format!("`{table}` is not a table of the run folder"));
                return Break(
                    error.with_help("a query reads no other file; SHOW TABLES lists them"),
                );
            }
        }
        Continue(())
    }
}
