//! Which of a file's tables holds the rows: a workbook's sheet, or a list in a JSON object.

use ragtrial_core::{Error, Result};

pub(super) struct Part<T> {
    pub name: String,
    /// How many of its columns the caller expects.
    pub known: usize,
    pub rows: T,
}

/// The part called `wanted`, or else the only one that looks like data. `None` when there are
/// several and none does.
pub(super) fn choose<T>(mut parts: Vec<Part<T>>, wanted: Option<&str>) -> Result<Option<Part<T>>> {
    let is_wanted =
        |part: &Part<T>| wanted.is_some_and(|name| name.eq_ignore_ascii_case(&part.name));
    if let Some(index) = parts.iter().position(is_wanted) {
        return Ok(Some(parts.swap_remove(index)));
    }
    if parts.len() > 1 {
        // A table of settings or totals often has one such column, an `id`.
        let most = parts.iter().map(|part| part.known).max().unwrap_or(0);
        parts.retain(|part| part.known >= most.clamp(1, 2));
    }
    if parts.len() > 1 {
        let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        return Err(
            Error::input(format!("the file has several tables: {names:?}"))
                .with_help(format!("name one: --set 'dataset.split={}'", names[0])),
        );
    }
    Ok(parts.pop())
}
