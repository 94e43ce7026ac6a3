//! Passages that a tool joined into one cell. `None` leaves the cell as one passage.

use indexmap::IndexMap;
use serde_json::{Value, json};

const LONGEST_SOURCE: usize = 200;

/// DeepEval's `one|two`. A Markdown table has bars too, and line breaks or spaces beside them.
pub(super) fn by_bars(cell: &str) -> Option<Vec<Value>> {
    let is_table = cell.contains(" | ") || cell.split('|').any(|piece| piece.trim().is_empty());
    (!is_table).then(|| cell.split('|').map(Value::from).collect())
}

/// Paragraphs that start like `plan.pdf#page=4: `. Answers cite the source, so it is the id, and
/// the paragraphs of one source are one passage.
pub(super) fn by_source(cell: &str) -> Option<Vec<Value>> {
    let (mut passages, mut current) = (IndexMap::<&str, Vec<&str>>::new(), None);
    for paragraph in cell.split("\n\n") {
        let named = paragraph
            .split_once(": ")
            .filter(|(name, _)| is_source(name));
        current = named.map(|(source, _)| source).or(current);
        let text = named.map_or(paragraph, |(_, text)| text);
        passages.entry(current?).or_default().push(text.trim());
    }
    let passages = passages
        .iter()
        .map(|(id, texts)| json!({"id": id, "text": texts.join("\n\n")}));
    Some(passages.collect())
}

fn is_source(name: &str) -> bool {
    let file = name.split('#').next().unwrap_or_default();
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.len() <= LONGEST_SOURCE
        && !name.contains('\n')
        && (2..=5).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
}
