//! Every row and every character, as CSV or JSON.

use std::io::{Result, Write};

use ragtrial_core::text::{printable, steers};
use serde_json::{Map, Value};

use crate::Rows;

impl Rows {
    /// Null is an empty cell, empty text is `""`, and a list is JSON.
    /// For a terminal, control characters are spelled out.
    pub fn write_csv(&self, out: &mut impl Write, is_terminal: bool) -> Result<()> {
        let header = self.names().into_iter().map(Value::from).collect();
        for row in [header].into_iter().chain(self.values()) {
            let mut line = row.iter().map(csv_cell).collect::<Vec<_>>().join(",");
            // Readers skip a blank line, which would drop a lone null.
            if line.is_empty() {
                line = r#""""#.to_owned();
            }
            writeln!(out, "{}", if is_terminal { printable(&line) } else { line })?;
        }
        Ok(())
    }

    /// A list of objects, one to a line.
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let names = self.names();
        write!(out, "[")?;
        for (at, row) in self.values().enumerate() {
            let row: Map<_, _> = names.iter().map(|&name| name.to_owned()).zip(row).collect();
            let comma = if at > 0 { "," } else { "" };
            write!(out, "{comma}\n  {}", inert(Value::Object(row).to_string()))?;
        }
        writeln!(out, "\n]")
    }
}

fn csv_cell(value: &Value) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::String(text) if is_formula(text) => format!("'{text}"),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    // Spreadsheets in some countries split at semicolons.
    match text.is_empty() || text.contains([',', ';', '"', '\n', '\r', '\t']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

fn is_formula(text: &str) -> bool {
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(signs)
}

/// JSON must escape only the first 32 control characters, and a terminal obeys others too.
fn inert(json: String) -> String {
    if !json.contains(steers) {
        return json;
    }
    let escaped = json.chars().map(|c| match steers(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    });
    escaped.collect()
}
