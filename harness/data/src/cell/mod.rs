//! One cell as text, a flag, a number or a list, whether the file typed it or only spelled it.

mod literal;

use ragtrial_core::{Error, Result};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

const TRUE: [&str; 9] = ["true", "t", "1", "1.0", "yes", "y", "是", "对", "真"];
const FALSE: [&str; 10] = [
    "false", "f", "0", "0.0", "no", "n", "否", "不是", "错", "假",
];
/// How spreadsheets, databases and data frames leave out a flag or a number.
const MISSING: [&str; 9] = [
    "", "nan", "na", "n/a", "#n/a", "<na>", "null", "none", r"\n",
];
const SHOWN_CHARACTERS: usize = 40;

pub(crate) fn unexpected(wanted: &str, found: &Value) -> Error {
    let found = found.to_string();
    let mut shown: String = found.chars().take(SHOWN_CHARACTERS).collect();
    if shown.len() < found.len() {
        shown.push('…');
    }
    Error::input(format!("expected {wanted}, found {shown}"))
}

pub(crate) fn text(value: Value) -> Result<Option<String>> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Bool(flag) => Ok(Some(flag.to_string())),
        Value::Number(number) => Ok(Some(plain_id(&number.to_string()).to_owned())),
        Value::Array(_) | Value::Object(_) => Err(unexpected("text", &value)),
    }
}

/// An id or another name: trimmed, and `None` when blank.
pub(crate) fn name(value: Value) -> Result<Option<String>> {
    let text = text(value)?.unwrap_or_default();
    let name = plain_id(&text);
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

/// One gap turns a data frame's whole column of integers into floats, so `12.0` is the id `12`.
pub(crate) fn plain_id(id: &str) -> &str {
    let id = id.trim();
    let whole = id.strip_suffix(".0");
    whole
        .filter(|whole| whole.parse::<i64>().is_ok())
        .unwrap_or(id)
}

/// Any cell as a value to slice by; `None` when blank.
pub(crate) fn label(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        other => Some(plain_id(&other.to_string()).to_owned()),
    }
}

fn spelling(value: &Value) -> Option<String> {
    // A Chinese keyboard types １．５ for 1.5.
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    };
    let spelling: String = label(value.clone())?
        .to_lowercase()
        .chars()
        .map(narrow)
        .collect();
    (!MISSING.contains(&spelling.as_str())).then_some(spelling)
}

pub(crate) fn flag(value: Value) -> Result<Option<bool>> {
    match spelling(&value).as_deref() {
        None => Ok(None),
        Some(word) if TRUE.contains(&word) => Ok(Some(true)),
        Some(word) if FALSE.contains(&word) => Ok(Some(false)),
        Some(_) => Err(unexpected("true or false", &value)
            .with_help("write true, yes, 1 or 是; false, no, 0 or 否; or leave the cell empty")),
    }
}

pub(crate) fn number(value: Value) -> Result<Option<f64>> {
    let Some(spelling) = spelling(&value) else {
        return Ok(None);
    };
    // `0,5` has a decimal comma, but `1,500` could be either of two numbers.
    let spelling = match spelling.split_once(',') {
        Some((whole, part)) if part.len() != 3 || whole == "0" => format!("{whole}.{part}"),
        _ => spelling,
    };
    let number = match spelling.strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => spelling.parse(),
    };
    match number {
        Ok(number) if number.is_finite() => Ok(Some(number)),
        _ => Err(unexpected("a number", &value)
            .with_help("write it like 1500 or 1.5, with no unit or thousands separator")),
    }
}

/// A relevance grade.
pub(crate) fn grade(value: Value) -> Result<i32> {
    let grade = number(value.clone())?.filter(|&grade| f64::from(grade as i32) == grade);
    grade
        .map(|grade| grade as i32)
        .ok_or_else(|| unexpected("a whole-number grade", &value))
}

/// The list or object that a text cell spells. Other text stays text, and a blank is null.
pub(crate) fn structure(value: Value) -> Result<Value> {
    let Some(text) = value.as_str().map(str::trim) else {
        return Ok(value);
    };
    if text.is_empty() {
        return Ok(Value::Null);
    }
    let opened = text.strip_prefix("array(").unwrap_or(text);
    let Some(inside) = opened.strip_prefix(['[', '{', '(']).map(str::trim_start) else {
        return Ok(value);
    };
    let quoted = inside.starts_with(['\'', '"', '{']) || inside.starts_with("Document(");
    // "(1921)" and "{1, 2}" are answers.
    if !opened.starts_with('[') && !quoted && !matches!(text, "{}") && !inside.contains(':') {
        return Ok(value);
    }
    if let Ok(parsed) = serde_json::from_str(text) {
        return Ok(parsed);
    }
    match literal::parse(text) {
        Ok((parsed, "")) => Ok(parsed),
        Err(cause)
            if opened.starts_with('[')
                && (quoted || text.contains(" ... ") && text.ends_with(']')) =>
        {
            Err(Error::input(cause).with_help(r#"write the cell as a JSON list: ["one", "two"]"#))
        }
        // A passage may well start with "[1]" or "[Update]".
        _ => Ok(value),
    }
}

/// The items of a list cell. A single value is a list of one, never a list of characters.
pub(crate) fn list(value: Value) -> Result<Option<Vec<Value>>> {
    Ok(match structure(value)? {
        Value::Null => None,
        Value::Array(items) => Some(items),
        single => Some(vec![single]),
    })
}

/// The items of a list, and of the lists in it.
pub(crate) fn leaves(items: Vec<Value>) -> Vec<Value> {
    let flattened = items.into_iter().flat_map(|item| match item {
        Value::Array(inner) => leaves(inner),
        leaf => vec![leaf],
    });
    flattened.collect()
}

/// Text in a fixed layout, where publishers write some ids and answers as numbers.
pub(crate) struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text(Value::deserialize(deserializer)?)
            .and_then(|text| text.ok_or_else(|| unexpected("text", &Value::Null)));
        text.map(Self).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_list_reads_the_same_from_json_python_and_numpy() {
        for cell in [
            r#"["it's", "b\u00a0\n"]"#,
            r#"["it's", 'b\xa0\n']"#,
            "[\"it's\"\n 'b\\xa0\\n']",
            r#"array(["it's", 'b\xa0\n'], dtype='<U4')"#,
            r#"[np.str_("it's"), np.str_('b\xa0\n')]"#,
            r"('it\'s', 'b\xa0\n')",
        ] {
            assert_eq!(
                structure(cell.into()),
                Ok(json!(["it's", "b\u{a0}\n"])),
                "{cell}"
            );
        }
        assert_eq!(structure("[ 1 12]".into()), Ok(json!([1, 12])));
    }

    #[test]
    fn text_that_only_starts_like_a_list_is_one_item() {
        for cell in [
            "[1] It rains.",
            "[Update] It rains.",
            "(1921)",
            "[图片]",
            "plain",
        ] {
            assert_eq!(list(cell.into()), Ok(Some(vec![cell.into()])));
        }
    }

    #[test]
    fn a_cut_or_abridged_list_is_refused() {
        for cell in ["['a', 'b", "['a' ... 'z']", "[1 2 ... 9]", "[{'text': 'a'}"] {
            assert!(list(cell.into()).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_comma_is_decimal_only_where_it_cannot_mean_thousands() {
        assert_eq!(number("0,5".into()), Ok(Some(0.5)));
        assert_eq!(number("０，５".into()), Ok(Some(0.5)));
        assert!(number("1,500".into()).is_err());
    }
}
