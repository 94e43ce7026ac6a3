//! The sheet that people label. It shows no verdict, arm, example id or dataset label.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use ragtrial_core::{Error, Result};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::{ANSWER, Answer, HALLUCINATED, ID, NOTES};

/// A little under the 32,767 UTF-16 units of an Excel cell.
const CELL_UNITS: usize = 32_000;
const LINE_POINTS: f64 = 15.0;
const MOST_ROW_POINTS: f64 = 409.0;

struct Column {
    name: String,
    /// In characters.
    width: usize,
    cells: Vec<String>,
}

pub fn write(path: &Path, answers: &[(String, Answer)], instructions: &str) -> Result<()> {
    let column = |name, width, text: fn(&(String, Answer)) -> String| {
        continued(name, width, answers.iter().map(text))
    };
    let columns = [
        column(ID, 12, |(id, _)| id.clone()),
        column("question", 30, |(_, answer)| answer.trial.question.clone()),
        column("passages", 100, |(_, answer)| numbered(&answer.passages)),
        column(ANSWER, 55, |(_, answer)| answer.text().to_owned()),
        column(HALLUCINATED, 15, |_| String::new()),
        column(NOTES, 25, |_| String::new()),
    ];
    let columns: Vec<_> = columns.into_iter().flatten().collect();
    let ending = path.extension().map(|ending| ending.to_ascii_lowercase());
    let bytes = match ending.as_ref().and_then(|ending| ending.to_str()) {
        Some("csv") => csv(&columns, instructions).map_err(|e| Error::cannot_write(path, e)),
        Some("xlsx") => xlsx(&columns, instructions).map_err(|e| Error::cannot_write(path, e)),
        _ => Err(Error::input(format!("{} is not a sheet", path.display()))
            .with_help("end the name in .csv or .xlsx")),
    };
    create(path, &bytes?)
}

fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(path, cause))?;
    let mut file = File::create_new(path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::input(format!("{} exists", path.display()))
            .with_help("it may hold someone's labels, so choose another name with --out"),
        _ => Error::cannot_write(path, cause),
    })?;
    file.write_all(bytes).map_err(|cause| {
        let _ = fs::remove_file(path);
        Error::cannot_write(path, cause)
    })
}

/// Numbered as the answer cites them.
fn numbered(passages: &[String]) -> String {
    let passages = (1..).zip(passages).map(|(n, text)| format!("[{n}] {text}"));
    passages.collect::<Vec<_>>().join("\n\n")
}

/// Text too long for a cell goes on in further columns, which stay with their row when it is sorted.
fn continued(name: &str, width: usize, texts: impl Iterator<Item = String>) -> Vec<Column> {
    let rows: Vec<Vec<String>> = texts.map(|text| pieces(&text)).collect();
    let column = |part: usize| Column {
        name: match part {
            0 => name.to_owned(),
            _ => format!("{name} ({})", part + 1),
        },
        width,
        cells: (rows
            .iter()
            .map(|row| row.get(part).cloned().unwrap_or_default()))
        .collect(),
    };
    let parts = rows.iter().map(Vec::len).max().unwrap_or(1);
    (0..parts).map(column).collect()
}

pub fn pieces(text: &str) -> Vec<String> {
    let (mut pieces, mut start, mut units) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        units += character.len_utf16();
        if units > CELL_UNITS {
            pieces.push(text[start..at].to_owned());
            (start, units) = (at, character.len_utf16());
        }
    }
    pieces.push(text[start..].to_owned());
    pieces
}

/// The header stays on the first line for other tools, so the instructions have a column.
fn csv(columns: &[Column], instructions: &str) -> csv::Result<Vec<u8>> {
    // Without the mark, Excel reads the file in the system's code page.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    writer.write_record((columns.iter().map(|c| c.name.as_str())).chain(["instructions"]))?;
    for row in 0..columns[0].cells.len() {
        let last = if row == 0 { instructions } else { "" };
        let cells = columns.iter().map(|column| column.cells[row].as_str());
        writer.write_record(cells.chain([last]).map(inert))?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

/// An apostrophe keeps a spreadsheet from running the text as a formula.
fn inert(text: &str) -> String {
    match text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        true => format!("'{text}"),
        false => text.to_owned(),
    }
}

fn xlsx(columns: &[Column], instructions: &str) -> Result<Vec<u8>, XlsxError> {
    // The blank row above it keeps the instructions out of a sort.
    const HEADER: u32 = 2;
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let bold = wrapped.clone().set_bold().set_background_color("E8E8E8");
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("labels")?;
    sheet.merge_range(0, 0, 0, 3, instructions, &wrapped)?;
    let across = columns[..4].iter().map(|column| column.width).sum();
    sheet.set_row_height(0, height(instructions, across))?;
    for (at, column) in (0..).zip(columns) {
        sheet.set_column_width(at, column.width as f64)?;
        sheet.write_string_with_format(HEADER, at, &column.name, &bold)?;
        for (row, cell) in (HEADER + 1..).zip(&column.cells) {
            sheet.write_string_with_format(row, at, cell, &wrapped)?;
        }
    }
    let rows = columns[0].cells.len();
    for (row, at) in (HEADER + 1..).zip(0..rows) {
        let heights = columns.iter().map(|c| height(&c.cells[at], c.width));
        sheet.set_row_height(row, heights.fold(LINE_POINTS, f64::max))?;
    }
    sheet.autofilter(HEADER, 0, HEADER + rows as u32, columns.len() as u16 - 1)?;
    sheet.set_freeze_panes(HEADER + 1, 0)?;
    workbook.save_to_buffer()
}

/// Enough for the wrapped text. A Chinese character is two wide and three bytes long, so counting
/// bytes errs on the tall side.
fn height(text: &str, width: usize) -> f64 {
    let lines: usize = text.lines().map(|line| line.len() / width + 1).sum();
    ((lines + 1) as f64 * LINE_POINTS).min(MOST_ROW_POINTS)
}
