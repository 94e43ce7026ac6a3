//! Excel workbooks. A sheet's cells become text, so that it reads as its CSV export would.

use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;
use ragtrial_core::{Error, Result};

use super::limits::{self, Allowance, Unpacking};
use super::part::{self, Part};
use super::{Expected, Place, Position, Stream, grid};

const MOST_COLUMNS: u32 = 16_384;
/// What even an empty cell takes in memory.
const CELL_BYTES: u64 = 8;

#[derive(Debug)]
pub(super) struct Sheet {
    name: String,
    /// The rows that are not blank, by their numbers in the sheet.
    rows: Vec<(u64, StringRecord)>,
}

/// The visible sheets that have cells.
pub(super) fn sheets(path: &Path) -> Result<Vec<Arc<Sheet>>> {
    let stored = limits::hold(super::bytes(path)?);
    let sheets = stored.and_then(|stored| unpack(&stored, Allowance::of(path)?));
    sheets.map_err(|cause| {
        Error::cannot_read(path, cause)
            .with_help("a zip file is read only if it is a whole XLSX workbook")
    })
}

fn unpack(stored: &[u8], allowance: Allowance) -> io::Result<Vec<Arc<Sheet>>> {
    // The sizes that an archive declares can be false, so its entries are measured.
    let mut archive = zip::ZipArchive::new(Cursor::new(stored))?;
    let (mut left, mut unpacked) = (allowance, 0);
    for index in 0..archive.len() {
        let size = io::copy(
            &mut Unpacking(archive.by_index(index)?, left),
            &mut io::sink(),
        )?;
        left.spend(size)?;
        unpacked += size;
        if unpacked > limits::HELD_BYTES {
            return Err(limits::too_large_to_hold());
        }
    }
    let mut workbook = Xlsx::new(Cursor::new(stored)).map_err(io::Error::other)?;
    // Cells can share one string, so they are measured too.
    let (mut left, mut held, mut sheets) = (allowance, 0, Vec::new());
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ != SheetType::WorkSheet || about.visible != SheetVisible::Visible {
            continue;
        }
        let mut cells = workbook
            .worksheet_cells_reader(&about.name)
            .map_err(io::Error::other)?;
        let formats = cells
            .styles()
            .iter()
            .map(|style| style.number_format.as_ref());
        let is_percent: Vec<bool> = formats
            .map(|format| format.is_some_and(|format| format.format_code.ends_with("0%")))
            .collect();
        let mut rows = Vec::<(u64, StringRecord)>::new();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(io::Error::other)? {
            let (row, column) = cell.get_position();
            let text = match (cell.get_value(), is_percent.get(style)) {
                // An answer typed as 25% is stored as 0.25.
                (DataRef::Float(share), Some(true)) => text(&DataRef::Float(share * 100.0)) + "%",
                (value, _) => text(value),
            };
            if text.is_empty() {
                continue;
            }
            let number = u64::from(row) + 1;
            let same_row = rows.pop_if(|(last, _)| *last == number);
            let mut record = same_row.map(|(_, record)| record).unwrap_or_default();
            let gap = (column as usize)
                .checked_sub(record.len())
                .filter(|_| column < MOST_COLUMNS);
            let gap = gap
                .ok_or_else(|| io::Error::other(format!("row {number} has a cell out of place")))?;
            let size = text.len() as u64 + CELL_BYTES * (gap as u64 + 1);
            left.spend(size)?;
            held += size;
            if held > limits::HELD_BYTES {
                return Err(limits::too_large_to_hold());
            }
            record.extend(std::iter::repeat_n("", gap).chain([text.as_str()]));
            rows.push((number, record));
        }
        rows.retain(|(_, record)| !grid::is_blank(record));
        if !rows.is_empty() {
            sheets.push(Arc::new(Sheet {
                name: about.name,
                rows,
            }));
        }
    }
    Ok(sheets)
}

fn text(cell: &DataRef) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace("\r\n", "\n")
        }
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string(),
        // Excel shows 15 digits, so 0.1 + 0.2 is 0.3.
        DataRef::Float(number) => format!("{number:.14e}")
            .parse()
            .unwrap_or(*number)
            .to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(moment) => date(moment),
        DataRef::Error(error) => error.to_string(),
    }
}

fn date(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!(
            "{sign}{:02}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    match (hour, minute, second) {
        (0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
    }
}

pub(super) fn rows(
    path: &Arc<Path>,
    sheets: &[Arc<Sheet>],
    wanted: Option<&str>,
    expected: Expected,
) -> Result<Stream> {
    let header =
        |sheet: &Sheet| grid::header(sheet.rows.iter().map(|(_, record)| record), expected);
    let parts = sheets.iter().map(|sheet| Part {
        name: sheet.name.clone(),
        known: header(sheet).known,
        rows: sheet,
    });
    let chosen = part::choose(parts.collect(), wanted).map_err(|error| error.at(path.display()))?;
    let Some(sheet) = chosen.map(|part| part.rows).or(sheets.first()).cloned() else {
        return Ok(Box::new(std::iter::empty()));
    };
    let path = path.clone();
    let records = (header(&sheet).above..sheet.rows.len()).map(move |index| {
        let (number, record) = &sheet.rows[index];
        let place = Place::new(&path, Position::Row(*number));
        match record.as_slice().len() as u64 > limits::ROW_BYTES {
            true => Err(limits::row_too_large().at(place)),
            false => Ok((place, record.clone())),
        }
    });
    grid::rows(records)
}
