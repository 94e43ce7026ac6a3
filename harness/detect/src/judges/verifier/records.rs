//! JSON records and Markdown tables as short sentences, which is how a small model can read them.

use ragtrial_core::text;

use super::fields::UNKNOWN;

/// A flat record of up to this many words is one sentence, so that its values stay together.
const LONGEST_ROW: usize = 30;
/// Deeper nesting is read as plain text.
const DEEPEST: usize = 32;

/// The text with its records and tables written out, or `None` when it has none.
pub fn as_sentences(text: &str) -> Option<String> {
    let (mut written, mut rest, mut found) = (String::new(), text, false);
    while let Some(at) = rest.find('{') {
        written.push_str(&rest[..at]);
        let mut after = &rest[at..];
        match value(&mut after, 0) {
            Some(Value::Record(fields)) if !fields.is_empty() => {
                written.truncate(written.trim_end().trim_end_matches('[').len());
                let mut lines = Vec::new();
                write_row("", &fields, &mut lines);
                written.push_str(&format!("\n\n{}\n\n", lines.join("\n\n")));
                // What is left of a list of records says nothing.
                (rest, found) = (after.trim_start_matches([',', ']', ' ', '\n', '\r']), true);
            }
            _ => {
                written.push('{');
                rest = &rest[at + 1..];
            }
        }
    }
    written.push_str(rest);
    tables(&written).or(found.then_some(written))
}

enum Value {
    /// Null and the empty string.
    Unknown,
    Text(String),
    List(Vec<Value>),
    Record(Vec<(String, Value)>),
}

/// Reads JSON, or a dictionary as Python prints it.
fn value(rest: &mut &str, depth: usize) -> Option<Value> {
    if depth > DEEPEST {
        return None;
    }
    if eat(rest, '{') {
        let mut fields = Vec::new();
        while !eat(rest, '}') {
            let key = string(rest).filter(|_| eat(rest, ':'))?;
            fields.push((spoken(&key), value(rest, depth + 1)?));
            eat(rest, ',');
        }
        return Some(Value::Record(fields));
    }
    if eat(rest, '[') {
        let mut items = Vec::new();
        while !eat(rest, ']') {
            items.push(value(rest, depth + 1)?);
            eat(rest, ',');
        }
        return Some(Value::List(items));
    }
    let text = match rest.starts_with(['"', '\'']) {
        true => string(rest)?,
        false => {
            let is_bare = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
            let (word, after) = rest.split_at(rest.find(|c| !is_bare(c))?);
            *rest = after;
            Some(word).filter(|word| !word.is_empty())?.to_owned()
        }
    };
    Some(match text.trim() {
        "" | "null" | "None" => Value::Unknown,
        "true" | "True" => Value::Text("yes".to_owned()),
        "false" | "False" => Value::Text("no".to_owned()),
        text => Value::Text(time_range(text).unwrap_or_else(|| text.to_owned())),
    })
}

/// `9:00-17:30` on both clocks, since a small model cannot turn one into the other.
fn time_range(text: &str) -> Option<String> {
    let clocks = |time: &str| {
        let (hour, minute) = time.trim().split_once(':')?;
        let hour: u8 = hour.parse().ok().filter(|hour| *hour <= 24)?;
        let minute: u8 = minute.parse().ok().filter(|minute| *minute < 60)?;
        let half = if hour % 24 < 12 { "AM" } else { "PM" };
        let twelve = format!("{}:{minute:02} {half}", (hour + 11) % 12 + 1);
        Some((twelve, format!("{hour}:{minute:02}")))
    };
    let (from, to) = text.split_once(['-', '–'])?;
    let (from, to) = (clocks(from)?, clocks(to)?);
    Some(format!("from {} to {} ({}-{})", from.0, to.0, from.1, to.1))
}

fn eat(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn string(rest: &mut &str) -> Option<String> {
    let mut letters = rest.trim_start().chars();
    let quote = letters.next().filter(|c| matches!(c, '"' | '\''))?;
    let mut text = String::new();
    loop {
        text.push(match letters.next()? {
            letter if letter == quote => break,
            '\\' => match letters.next()? {
                'n' | 'r' | 't' => ' ',
                'u' => {
                    let code: String = letters.by_ref().take(4).collect();
                    // Half of a surrogate pair is no character, and part of no word.
                    char::from_u32(u32::from_str_radix(&code, 16).ok()?).unwrap_or(' ')
                }
                escaped => escaped,
            },
            letter => letter,
        });
    }
    *rest = letters.as_str();
    Some(text)
}

/// `openOnSunday` and `open_on_sunday` as words.
fn spoken(key: &str) -> String {
    let (mut words, mut after_lower) = (String::new(), false);
    for letter in key.chars() {
        if after_lower && letter.is_uppercase() {
            words.push(' ');
        }
        words.push(if letter == '_' { ' ' } else { letter });
        after_lower = letter.is_lowercase();
    }
    words
}

/// A record that may be one of many alike.
fn write_row(holder: &str, fields: &[(String, Value)], lines: &mut Vec<String>) {
    let cell = |(key, value): &(String, Value)| match value {
        Value::Text(text) => Some(format!("{key}: {text}")),
        _ => None,
    };
    let cells: Option<Vec<_>> = fields.iter().map(cell).collect();
    match cells.map(|cells| cells.join(", ")) {
        Some(row) if (1..=LONGEST_ROW).contains(&text::word_count(&row)) => {
            lines.push(sentence(format!("{holder} {row}").trim()));
        }
        _ => write_record(holder, fields, lines),
    }
}

/// A sentence for each field, led by the key of the record that holds it.
fn write_record(holder: &str, fields: &[(String, Value)], lines: &mut Vec<String>) {
    for (key, value) in fields {
        match value {
            Value::Record(inner) => write_record(key, inner, lines),
            _ => write_field(format!("{holder} {key}").trim(), value, lines),
        }
    }
}

fn write_field(name: &str, value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Unknown => lines.push(sentence(&format!("{name}: {UNKNOWN}"))),
        Value::Text(text) => lines.push(sentence(&format!("{name}: {text}"))),
        Value::Record(fields) => write_row(name, fields, lines),
        Value::List(items) => {
            let texts = items.iter().map(|item| match item {
                Value::Text(text) => Some(text.as_str()),
                _ => None,
            });
            match texts.collect::<Option<Vec<_>>>() {
                Some(texts) if !texts.is_empty() => {
                    lines.push(sentence(&format!("{name}: {}", texts.join(", "))));
                }
                _ => items.iter().for_each(|item| write_field(name, item, lines)),
            }
        }
    }
}

fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '!', '?', '。']) {
        ""
    } else {
        "."
    };
    format!("{text}{stop}")
}

/// Each row of a Markdown table as one sentence, with the header's names before its cells.
fn tables(text: &str) -> Option<String> {
    let cells = |line| str::trim(line).trim_matches('|').split('|').map(str::trim);
    let is_rule = |line: &str| line.contains('|') && line.chars().all(|c| "|-: ".contains(c));
    let (mut written, mut header, mut found) = (Vec::<String>::new(), None, false);
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if !line.contains('|') {
            header = None;
        } else if lines.next_if(|next| is_rule(next)).is_some() {
            (header, found) = (Some(line), true);
            continue;
        }
        written.push(header.map_or(line.to_owned(), |header| {
            let names = cells(header).chain(std::iter::repeat(""));
            let named = names.zip(cells(line)).filter(|(_, cell)| !cell.is_empty());
            let named: Vec<_> = named
                .map(|(name, cell)| format!("{name}: {cell}"))
                .collect();
            format!("\n{}.\n", named.join(", "))
        }));
    }
    found.then(|| written.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        let written = as_sentences(text).unwrap();
        let lines = written.lines().filter(|line| !line.trim().is_empty());
        lines.map(str::to_owned).collect()
    }

    #[test]
    fn a_record_reads_the_same_from_json_and_from_python() {
        let json = r#"{"shop_name": "Caf\u00e9 Lu", "has": {"stepFree": false, "lift": null},
            "tags": ["tea", "cake"], "visits": [{"score": 4.5}]}"#;
        let python = "{'shop_name': 'Café Lu', 'has': {'stepFree': False, 'lift': None}, \
            'tags': ['tea', 'cake'], 'visits': [{'score': 4.5}]}";
        let expected = [
            "shop name: Café Lu.",
            "has step Free: no.",
            "has lift: unknown.",
            "tags: tea, cake.",
            "visits score: 4.5.",
        ];
        assert_eq!(lines(json), expected);
        assert_eq!(lines(python), expected);
    }

    #[test]
    fn each_of_a_list_of_small_records_keeps_its_values_together() {
        let list = r#"[{"boat": "Tern", "cars": 90}, {"boat": "Auk", "cars": 40}]"#;
        let expected = ["boat: Tern, cars: 90.", "boat: Auk, cars: 40."];
        assert_eq!(lines(list), expected);
    }

    #[test]
    fn a_range_of_times_is_given_on_both_clocks() {
        let expected = "open: from 12:00 PM to 12:30 AM (12:00-0:30).";
        assert_eq!(lines(r#"{"open": "12:00-00:30"}"#), [expected]);
    }

    #[test]
    fn a_table_row_keeps_its_cells_together_under_their_names() {
        let table = "Fares\n| Boat | Cars |\n|---|--:|\n| Tern | 90 |\n| Auk | 40 |";
        let expected = ["Fares", "Boat: Tern, Cars: 90.", "Boat: Auk, Cars: 40."];
        assert_eq!(lines(table), expected);
    }

    #[test]
    fn prose_code_and_a_broken_record_are_left_as_they_are() {
        let deep = r#"{"a":"#.repeat(5000);
        for text in [
            "The set {1, 2} | x.",
            "fn main() {}",
            r#"{"a": [1, "#,
            &deep,
        ] {
            assert_eq!(as_sentences(text), None);
        }
    }
}
