//! Registers a folder's Parquet files. Only what a query needs of them is read.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use polars::prelude::{DataFrame, IntoLazy, LazyFrame, ScanArgsParquet, ScanSources, SchemaRef};
use polars::sql::SQLContext;
use ragtrial_core::{Error, Result};

use crate::statement::Named;

pub struct Tables {
    pub context: SQLContext,
    /// A line for each table that the query reads.
    pub columns: Vec<String>,
}

impl Tables {
    pub fn open(folder: &Path, named: &Named) -> Result<Self> {
        let files = files(folder).map_err(|cause| Error::cannot_read(folder, cause))?;
        let mut wanted = named.read.difference(&named.defined);
        if let Some(name) = wanted.find(|name| !files.contains_key(*name)) {
            let known: Vec<_> = files.keys().map(String::as_str).collect();
            return Err(Error::input(format!("unknown table `{name}`"))
                .with_help(format!("use one of: {}", known.join(", "))));
        }
        let (context, mut columns) = (SQLContext::new(), Vec::new());
        let mut schemas = Vec::new();
        for (name, path) in &files {
            // A damaged file must not stop a query that does not read it.
            if !named.read.contains(name) {
                context.register(name, DataFrame::empty().lazy());
                continue;
            }
            let (table, schema) = scan(path).map_err(|cause| Error::cannot_read(path, cause))?;
            context.register(name, table);
            let names: Vec<_> = schema.iter_names().map(ToString::to_string).collect();
            columns.push(format!("the columns of {name} are: {}", names.join(", ")));
            schemas.push(schema);
        }
        (named.calls.iter()).try_for_each(|call| call.check(&schemas, &named.aliases))?;
        Ok(Self { context, columns })
    }
}

fn files(folder: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".parquet") {
            files.insert(name.to_owned(), entry.path());
        }
    }
    Ok(files)
}

/// Polars gets an open file, since it would take a path for a pattern or an address.
fn scan(path: &Path) -> polars::error::PolarsResult<(LazyFrame, SchemaRef)> {
    let source = ScanSources::Files([File::open(path)?].into());
    let mut options = ScanArgsParquet::default();
    options.hive_options.enabled = Some(false);
    let mut table = LazyFrame::scan_parquet_sources(source, options)?;
    let schema = table.collect_schema()?;
    Ok((table, schema))
}
