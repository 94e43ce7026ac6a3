//! Paths into a JSON reply: `data.answer`, `choices[0].message.content`, `sources[*].text`.

use ragtrial_core::{Error, Result};
use serde_json::Value;

#[derive(Debug, PartialEq)]
enum Step {
    Key(String),
    /// From the end when negative.
    Index(isize),
    Each,
}

#[derive(Debug)]
pub struct Path {
    pub written: String,
    steps: Vec<Step>,
}

impl Path {
    /// `$` is the whole reply, and `["a.b"]` a key that holds punctuation.
    pub fn parse(written: &str) -> Result<Self> {
        let steps = steps(written.trim()).ok_or_else(|| {
            Error::input(format!("{written:?} is not a path")).with_help(
                "write it like data.answer, choices[0].message.content or sources[*].text",
            )
        })?;
        Ok(Self {
            written: written.to_owned(),
            steps,
        })
    }

    /// `[*]` gives a list with null for each item that lacks the rest, so that lists stay aligned.
    pub fn find(&self, reply: &Value) -> Option<Value> {
        follow(&self.steps, reply).filter(|found| !found.is_null())
    }
}

fn steps(text: &str) -> Option<Vec<Step>> {
    let dotted = match text.strip_prefix('$') {
        Some(rest) if rest.is_empty() || rest.starts_with(['.', '[']) => rest.to_owned(),
        _ if text.starts_with(['.', '[']) => text.to_owned(),
        _ => format!(".{text}"),
    };
    let (mut steps, mut rest) = (Vec::new(), dotted.as_str());
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('.') {
            Some(rest) => match rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len())) {
                ("", _) => return None,
                (key, after) => (Step::Key(key.to_owned()), after),
            },
            None => bracketed(rest.strip_prefix('[')?)?,
        };
        steps.push(step);
        rest = after;
    }
    Some(steps)
}

fn bracketed(text: &str) -> Option<(Step, &str)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((
            Step::Key(key),
            text[strings.byte_offset()..].strip_prefix(']')?,
        ));
    }
    Some(match text.split_once(']')? {
        ("*" | "", after) => (Step::Each, after),
        (index, after) => (Step::Index(index.parse().ok()?), after),
    })
}

fn follow(steps: &[Step], value: &Value) -> Option<Value> {
    let Some((step, rest)) = steps.split_first() else {
        return Some(value.clone());
    };
    match (step, value) {
        (Step::Key(key), Value::Object(entries)) => follow(rest, entries.get(key)?),
        (Step::Key(key), Value::Array(items)) => {
            follow(rest, items.get(key.parse::<usize>().ok()?)?)
        }
        (Step::Index(index), Value::Array(items)) => {
            let from_start = usize::try_from(*index).ok();
            follow(
                rest,
                items.get(from_start.or(items.len().checked_add_signed(*index))?)?,
            )
        }
        (Step::Each, Value::Array(items)) => {
            let nested = rest.contains(&Step::Each);
            let found = items.iter().flat_map(|item| match follow(rest, item) {
                Some(Value::Array(inner)) if nested => inner,
                found => vec![found.unwrap_or_default()],
            });
            Some(found.collect())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn paths_find_keys_items_and_every_item() {
        let reply = json!({"a": [{"t": "x"}, {"u": [1, 2]}, {"t": "z", "u": [3]}], "答.案": 5});
        for (path, found) in [
            ("a[0].t", Some(json!("x"))),
            ("$.a.2.t", Some(json!("z"))),
            ("a[-1].t", Some(json!("z"))),
            ("a[*].t", Some(json!(["x", null, "z"]))),
            ("a[*].u[*]", Some(json!([null, 1, 2, 3]))),
            (r#"["答.案"]"#, Some(json!(5))),
            ("$", Some(reply.clone())),
            ("a[3]", None),
            ("a[-4]", None),
            ("a.t", None),
        ] {
            assert_eq!(Path::parse(path).unwrap().find(&reply), found, "{path}");
        }
    }

    #[test]
    fn a_malformed_path_is_refused() {
        for path in ["", "a..b", "a.", "a[", "a[x]", "a]", "a[0]b", r#"["a]"#] {
            assert!(Path::parse(path).is_err(), "{path}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_value_is_found_where_it_was_put(
            levels in prop::collection::vec(("[a-z答]{1,4}", "\\PC{0,4}", 0..3_usize), 1..4),
        ) {
            let (mut reply, mut path) = (json!("found"), String::new());
            for (plain, quoted, index) in levels {
                let mut items = vec![json!("other"); 3];
                items[index] = reply;
                path = format!(".{plain}[{}][{index}]{path}", json!(quoted));
                reply = json!({plain: {quoted: items}});
            }
            prop_assert_eq!(Path::parse(&path[1..]).unwrap().find(&reply), Some(json!("found")));
        }

        #[test]
        fn any_text_is_a_path_or_an_error_that_quotes_it(text in r#"[a答.\[\]*"\\$0-9 -]{0,10}"#) {
            match Path::parse(&text) {
                Ok(path) => prop_assert!(path.steps.len() <= text.len()),
                Err(error) => prop_assert!(error.to_string().contains(&format!("{text:?}")), "{}", error),
            }
        }
    }
}
