//! promptfoo's CSV, which has a column for each prompt: one row for each test and prompt.

use serde_json::{Map, Value};

use super::names;
use crate::container::{Row, Rows};

const OUTCOMES: [&str; 3] = ["PASS", "FAIL", "ERROR"];

pub(super) fn recognises(row: &Row) -> bool {
    let is_prompt = |name: &str| name.contains("{{") || name.starts_with(['[', '{']);
    row.cells
        .iter()
        .any(|(name, cell)| is_prompt(name) && outcome(cell).is_some())
}

pub(super) fn rows(tests: Rows) -> Rows {
    Box::new((1..).zip(tests).flat_map(|(number, test)| match test {
        Ok(test) => results(number, test).into_iter().map(Ok).collect(),
        Err(fault) => vec![Err(fault)],
    }))
}

fn results(number: u64, test: Row) -> Vec<Row> {
    let (outputs, variables): (Vec<_>, Vec<_>) = test
        .cells
        .into_iter()
        .partition(|(name, cell)| !names::is_known(name) && outcome(cell).is_some());
    let variables = Map::from_iter(variables);
    let rows = (1..).zip(outputs).filter_map(|(column, (heading, cell))| {
        let (outcome, output) = outcome(&cell)?;
        let described = serde_json::from_str::<Value>(&heading).unwrap_or_default();
        let template = described["raw"].as_str().unwrap_or(&heading);
        let mut prompt = template.to_owned();
        for (name, value) in &variables {
            for slot in [format!("{{{{{name}}}}}"), format!("{{{{ {name} }}}}")] {
                prompt = prompt.replace(&slot, value.as_str().unwrap_or_default());
            }
        }
        let mut cells = variables.clone();
        cells.insert("id".into(), format!("{number}-{column}").into());
        cells.insert("group".into(), number.into());
        cells.insert("prompt".into(), prompt.into());
        cells.insert("output".into(), output.into());
        cells.insert("template".into(), template.into());
        cells.insert("outcome".into(), outcome.into());
        Some(Row {
            place: test.place.clone(),
            cells,
        })
    });
    rows.collect()
}

/// `[PASS] (1.00) output`, or `[FAIL] (0.00) reason`, a line of `---` and the output.
fn outcome(cell: &Value) -> Option<(&str, Option<&str>)> {
    let (outcome, rest) = cell.as_str()?.strip_prefix('[')?.split_once(']')?;
    let scored = rest
        .strip_prefix(" (")
        .and_then(|rest| rest.split_once(')'));
    let scored = scored.filter(|(score, _)| score.starts_with(|c: char| c.is_ascii_digit()));
    let rest = scored.map_or(rest, |(_, rest)| rest);
    let output = match outcome {
        "PASS" => Some(rest),
        "FAIL" => Some(
            rest.split_once("\n---\n")
                .map_or(rest, |(_, output)| output),
        ),
        _ => None,
    };
    OUTCOMES
        .contains(&outcome)
        .then(|| (outcome, output.map(str::trim)))
}
