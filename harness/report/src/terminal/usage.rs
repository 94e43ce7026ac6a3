//! Calls, tokens, cost and latency for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{COLUMNS, arm_title, note, paragraph};
use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::text::{one_line, pad};
use crate::view;

pub(super) fn usage(analysis: &Analysis, is_brief: bool, words: &Messages) -> String {
    let Some(usage) = view::usage::usage(analysis, words) else {
        return String::new();
    };
    let header = [
        "usage.terminal.stage",
        "usage.terminal.calls",
        "usage.terminal.input",
        "usage.terminal.output",
        "usage.terminal.cost",
        "usage.terminal.latency",
    ];
    let mut rows = vec![header.map(|key| words.get(key)).to_vec()];
    let is_billed = |model: &str| model != "system" && !model.starts_with("local/");
    let any_billed = usage.lines.iter().any(|line| is_billed(&line.model));
    let mut arm = None;
    for line in usage.lines {
        if analysis.arms.len() > 1 && arm.replace(line.arm) != Some(line.arm) {
            rows.push(vec![arm_title(analysis, line.arm, words)]);
        }
        let (name, latency) = (
            format!("{}: {}", line.stage, line.model),
            line.latency.join("/"),
        );
        rows.push(vec![
            name,
            line.calls,
            line.input,
            line.output,
            line.cost,
            latency,
        ]);
    }
    if !any_billed {
        // Only the calls and their latency are of interest.
        for row in rows.iter_mut().filter(|row| row.len() > 1) {
            row.drain(2..5);
        }
        return columns(&rows);
    }
    let notes = usage.notes.iter().map(|text| paragraph(&note(text, words)));
    let table = if is_brief {
        String::new()
    } else {
        columns(&rows)
    };
    table + &paragraph(&usage.total) + &notes.collect::<String>()
}

/// A table of names and, aligned right, figures. A name that does not fit gets a line of its own,
/// as does a row without figures.
pub fn columns(rows: &[Vec<String>]) -> String {
    let cells = |at: usize| {
        rows.iter()
            .filter(|row| row.len() > 1)
            .filter_map(move |row| row.get(at))
    };
    let widths: Vec<usize> = (1..rows.first().map_or(0, Vec::len))
        .map(|at| cells(at).map(|cell| cell.width() + 2).max().unwrap_or(0))
        .collect();
    let room = COLUMNS.saturating_sub(widths.iter().sum());
    let names = cells(0).map(|name| one_line(name).width());
    let name_width = names.filter(|&width| width <= room).max().unwrap_or(0);
    let mut table = String::new();
    for (name, figures) in rows.iter().filter_map(|row| row.split_first()) {
        let mut name = one_line(name);
        if figures.is_empty() || name.width() > room {
            table += &paragraph(&std::mem::take(&mut name));
        }
        if !figures.is_empty() {
            let right = |(cell, width): (&String, &usize)| pad("", width - cell.width()) + cell;
            let figures: String = figures.iter().zip(&widths).map(right).collect();
            table += &format!("{}{figures}\n", pad(&name, name_width));
        }
    }
    table
}
