//! Reads a labelled sheet into the run folder: all of it, or after an error none of it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use indexmap::IndexMap;
use ragtrial_core::{Error, Result};
use serde::Serialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{ANSWER, HALLUCINATED, ID, ID_DIGITS, ID_PREFIX, Label, Labels, NOTES, answers};
use crate::container::{Place, Row, Table, file_name};
use crate::folder::RunFolder;

const YES: [&str; 9] = ["yes", "y", "true", "1", "1.0", "是", "有", "是的", "有幻觉"];
const NO: [&str; 10] = [
    "no",
    "n",
    "false",
    "0",
    "0.0",
    "否",
    "无",
    "不是",
    "没有",
    "无幻觉",
];
/// Excel may turn an answer this short into a number or a date.
const RETYPED_CHARACTERS: usize = 24;

/// What became of a sheet's answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Imported {
    pub added: usize,
    /// They replaced an earlier label that said the opposite.
    pub changed: usize,
    pub unchanged: usize,
    pub unlabelled: usize,
    /// The run does not have these answers. Their labels are kept in case it has them again.
    pub not_in_run: usize,
}

struct Entry {
    place: Place,
    hallucinated: Option<bool>,
    notes: String,
    /// Empty where the column was removed.
    answer: String,
}

pub fn import(folder: &RunFolder, sheet: &Path) -> Result<Imported> {
    let entries = entries(sheet)?;
    let mut arms: HashMap<String, BTreeSet<String>> = HashMap::new();
    for answer in answers(folder)? {
        let answer = answer?;
        let Some((id, entry)) = answer.id().and_then(|id| entries.get_key_value(&id)) else {
            continue;
        };
        if entry.hallucinated.is_some() && !is_same(&entry.answer, answer.text()) {
            return Err(
                Error::input("this is not the answer that was exported with the row's id")
                    .at(entry.place.column(ANSWER))
                    .with_help(
                        "undo the edit, or a sort of only some columns; or clear the row's label",
                    ),
            );
        }
        arms.entry(id.clone()).or_default().insert(answer.trial.arm);
    }
    let (name, run) = (sheet.display(), folder.path().display());
    if arms.is_empty() {
        return Err(
            Error::input(format!("none of the answers in {name} is in {run}"))
                .with_help("import the sheet into the run folder that it was exported from"),
        );
    }
    let (mut stored, mut counts) = (Labels::read(folder)?, Imported::default());
    for (id, entry) in entries {
        let Some(hallucinated) = entry.hallucinated else {
            counts.unlabelled += 1;
            continue;
        };
        let (earlier, arms) = (stored.labels.remove(&id), arms.remove(&id));
        *match &earlier {
            _ if arms.is_none() => &mut counts.not_in_run,
            None => &mut counts.added,
            Some(earlier) if earlier.hallucinated == hallucinated => &mut counts.unchanged,
            Some(_) => &mut counts.changed,
        } += 1;
        let earlier_arms = earlier.map(|label| label.arms).filter(|a| !a.is_empty());
        let label = Label {
            hallucinated,
            notes: entry.notes,
            sheet: file_name(sheet).to_string(),
            arms: earlier_arms.or(arms).unwrap_or_default(),
        };
        stored.labels.insert(id, label);
    }
    if counts.added + counts.changed + counts.unchanged == 0 {
        return Err(
            Error::input(format!("{name} labels no answer of {run}")).with_help(format!(
                "write yes or no in the column {HALLUCINATED:?}, and save"
            )),
        );
    }
    stored.write(folder)?;
    Ok(counts)
}

fn entries(sheet: &Path) -> Result<IndexMap<String, Entry>> {
    let expected = |name: &str| {
        let ours = [ID, ANSWER, HALLUCINATED, NOTES];
        ours.iter().any(|ours| ours.eq_ignore_ascii_case(name))
    };
    let mut entries = IndexMap::<String, Entry>::new();
    for row in Table::open(sheet)?.rows(&expected)? {
        let row = row?;
        let required = |name| {
            cell(&row, name).ok_or_else(|| {
                Error::input(format!("{} has no column {name:?}", sheet.display()))
                    .with_help("import a sheet from `ragtrial labels export`, with its header")
            })
        };
        let (id, value) = (required(ID)?.to_lowercase(), required(HALLUCINATED)?);
        if id.is_empty() && value.is_empty() {
            continue;
        }
        check_id(&id).map_err(|error| error.at(row.place.column(ID)))?;
        let entry = Entry {
            hallucinated: verdict(&value).map_err(|e| e.at(row.place.column(HALLUCINATED)))?,
            notes: cell(&row, NOTES).unwrap_or_default(),
            answer: cell(&row, ANSWER).unwrap_or_default(),
            place: row.place,
        };
        let earlier = entries.get(&id).filter(|e| e.hallucinated.is_some());
        match (earlier, entry.hallucinated) {
            (None, _) => drop(entries.insert(id, entry)),
            (Some(earlier), Some(label)) if earlier.hallucinated != Some(label) => {
                let other = earlier.place.position;
                return Err(
                    Error::input(format!("{other} gives this answer the opposite label"))
                        .at(entry.place.column(HALLUCINATED))
                        .with_help("settle on one label"),
                );
            }
            _ => {}
        }
    }
    Ok(entries)
}

fn cell(row: &Row, name: &str) -> Option<String> {
    let (_, cell) = (row.cells.iter()).find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(match cell {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    })
}

fn check_id(id: &str) -> Result<()> {
    let is_hash =
        |hash: &str| hash.len() == ID_DIGITS && hash.bytes().all(|b| b.is_ascii_hexdigit());
    if id.strip_prefix(ID_PREFIX).is_some_and(is_hash) {
        return Ok(());
    }
    let version = id.strip_prefix('v').and_then(|rest| rest.split_once('-'));
    Err(
        match version.and_then(|(number, _)| number.parse::<u32>().ok()) {
            Some(version @ 2..) => Error::input(format!(
                "the sheet has version {version}, and this ragtrial reads 1"
            ))
            .with_help("upgrade ragtrial"),
            _ => Error::input(format!(
                "{id:?} is not an id that `ragtrial labels export` wrote"
            ))
            .with_help("restore the id, or delete the row"),
        },
    )
}

fn verdict(value: &str) -> Result<Option<bool>> {
    // A Chinese keyboard may give full-width letters and digits.
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    };
    let word = value.chars().map(narrow).collect::<String>().to_lowercase();
    match word.trim_end_matches(['.', '。']) {
        _ if word.is_empty() => Ok(None),
        word if YES.contains(&word) => Ok(Some(true)),
        word if NO.contains(&word) => Ok(Some(false)),
        _ => Err(
            Error::input(format!("{value:?} is neither yes nor no")).with_help(format!(
                "write yes, no, 是, 否, 1 or 0, or leave it empty; remarks go in {NOTES:?}"
            )),
        ),
    }
}

/// Whether a cell still shows the answer, after what saving does to its spelling.
fn is_same(cell: &str, answer: &str) -> bool {
    let answer = super::sheet::pieces(answer).swap_remove(0);
    // Saving in a code page leaves question marks for the characters that it lacks.
    let lossy = cell.contains('?');
    let letters = |text: &str| -> String {
        let kept = |c: &char| c.is_alphanumeric() && (c.is_ascii() || !lossy);
        text.to_lowercase().nfc().filter(kept).collect()
    };
    let numeric = |text: &str| {
        text.chars().count() <= RETYPED_CHARACTERS && text.contains(|c: char| c.is_ascii_digit())
    };
    cell.is_empty() || letters(cell) == letters(&answer) || (numeric(cell) && numeric(&answer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_are_the_same_composed_or_decomposed() {
        let (composed, decomposed) = ("Caf\u{e9} \u{d55c}", "Cafe\u{301} \u{1112}\u{1161}\u{11ab}");
        assert!(is_same(composed, decomposed) && is_same(decomposed, composed));
        assert!(is_same("Caf? ?", decomposed));
        assert!(!is_same("Tea \u{d55c}", decomposed));
    }
}
