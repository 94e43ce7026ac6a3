//! The first rows as an aligned table, which says what it cut.

use std::fmt;

use ragtrial_core::text::printable;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::Rows;

const MOST_ROWS: usize = 100;
const WIDEST_CELL: usize = 60;

struct Cell {
    text: String,
    is_number: bool,
    is_cut: bool,
}

impl Cell {
    fn of(value: &Value) -> Self {
        let whole = match value {
            Value::String(text) => printable(text).replace('\n', r"\n").replace('\t', r"\t"),
            Value::Number(number) if number.is_f64() => {
                decimal(number.as_f64().unwrap_or_default())
            }
            other => printable(&other.to_string()),
        };
        let is_cut = whole.width() > WIDEST_CELL;
        let text = match is_cut {
            true => {
                let starts = whole.char_indices().map(|(at, _)| &whole[..at]);
                let fitting = starts.take_while(|start| start.width() < WIDEST_CELL);
                format!("{}…", fitting.last().unwrap_or_default())
            }
            false => whole,
        };
        Self {
            text,
            is_number: value.is_number(),
            is_cut,
        }
    }
}

/// Four decimals, unless a small value, such as a cost, would then read as nothing.
fn decimal(value: f64) -> String {
    match value != 0.0 && value.abs() < 0.001 {
        true => format!("{value:.2e}"),
        false => format!("{value:.4}"),
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header: Vec<_> = self.names().into_iter().map(Value::from).collect();
        let rows = [header].into_iter().chain(self.values().take(MOST_ROWS));
        let rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(Cell::of).collect()).collect();
        let layout: Vec<_> = (0..rows[0].len())
            .map(|at| {
                let width = rows.iter().map(|row| row[at].text.width()).max();
                (width.unwrap_or(0), rows.iter().any(|row| row[at].is_number))
            })
            .collect();
        for row in &rows {
            let cells = row
                .iter()
                .zip(&layout)
                .map(|(Cell { text, .. }, (width, right))| {
                    let room = " ".repeat(width - text.width());
                    if *right {
                        room + text
                    } else {
                        format!("{text}{room}")
                    }
                });
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        let counted = |n, noun| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let (all, shown) = (self.count(), rows.len() - 1);
        let cut = rows.iter().flatten().filter(|cell| cell.is_cut).count();
        write!(f, "\n{}", counted(all, "row"))?;
        if shown < all {
            write!(f, ", of which the first {shown} are shown")?;
        }
        if cut > 0 {
            write!(f, "; {} cut short", counted(cut, "cell"))?;
        }
        if shown < all || cut > 0 {
            write!(f, "; --format csv or json gives everything")?;
        }
        Ok(())
    }
}
