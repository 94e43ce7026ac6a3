//! A Markdown file's front matter.

use serde_json::Map;

use super::files::Parsed;

/// Front matter turns into spaces, so that offsets still count from the start of the file.
pub(super) fn parse(text: String) -> Parsed {
    let mut lines = text.split_inclusive('\n');
    let fence = lines.next().unwrap_or_default();
    let separator = match fence.trim_end() {
        "---" => ':',
        "+++" => '=',
        _ => return Parsed::plain(text),
    };
    let (mut fields, mut end) = (Map::new(), fence.len());
    for line in lines {
        end += line.len();
        if line.trim_end() == fence.trim_end() && !fields.is_empty() {
            let blank = |c| if c == '\n' { c } else { ' ' };
            let blanked = text[..end].chars().map(blank).chain(text[end..].chars());
            return Parsed {
                fields,
                ..Parsed::plain(blanked.collect())
            };
        }
        let pair = line.split_once([separator, '：']);
        match pair.filter(|(key, _)| !key.trim_end().contains(char::is_whitespace)) {
            Some((key, value)) => drop(fields.insert(key.trim().to_owned(), scalar(value).into())),
            None if line.trim().is_empty() || line.starts_with('#') => {}
            None if !fields.is_empty()
                && (pair.is_some() || line.starts_with([' ', '\t', '-', '[', ']'])) => {}
            // The dashes were a rule above the text.
            None => break,
        }
    }
    Parsed::plain(text)
}

/// As it is written, so that version 1.10 does not become the number 1.1.
fn scalar(value: &str) -> Option<String> {
    let value = value.trim();
    serde_yaml::from_str::<Option<String>>(value).unwrap_or_else(|_| Some(value.to_owned()))
}
