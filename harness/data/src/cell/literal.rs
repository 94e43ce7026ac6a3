//! Lists and dictionaries as Python and NumPy print them.

use serde_json::{Map, Value};

const MAX_DEPTH: usize = 32;
const UNCLOSED: &str = "the list is not closed";

type Parsed<T> = Result<T, &'static str>;

/// The value at the start of `text`, and what follows it.
pub(super) fn parse(text: &str) -> Parsed<(Value, &str)> {
    let mut parser = Parser { rest: text };
    let value = parser.value(0)?;
    Ok((value, parser.rest.trim_start()))
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn character(&mut self) -> Parsed<char> {
        let character = self.rest.chars().next().ok_or(UNCLOSED)?;
        self.rest = &self.rest[character.len_utf8()..];
        Ok(character)
    }

    fn value(&mut self, depth: usize) -> Parsed<Value> {
        if depth > MAX_DEPTH {
            Err("the list is nested over 32 levels deep")
        } else if self.eat("[") {
            self.items("]", depth)
        } else if self.eat("(") {
            self.items(")", depth)
        } else if self.eat("{") {
            self.braces(depth)
        } else if self.eat("'") || self.eat("u'") {
            self.string('\'')
        } else if self.eat("\"") || self.eat("u\"") {
            self.string('"')
        } else {
            self.word(depth)
        }
    }

    /// NumPy puts no commas between items.
    fn items(&mut self, close: &str, depth: usize) -> Parsed<Value> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.value(depth + 1)?);
            self.eat(",");
        }
        Ok(items.into())
    }

    /// A dictionary, or a set.
    fn braces(&mut self, depth: usize) -> Parsed<Value> {
        let (mut entries, mut members) = (Map::new(), Vec::new());
        while !self.eat("}") {
            let key = self.value(depth + 1)?;
            if self.eat(":") {
                let key = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                entries.insert(key, self.value(depth + 1)?);
            } else {
                members.push(key);
            }
            self.eat(",");
        }
        match (members.is_empty(), entries.is_empty()) {
            (true, _) => Ok(entries.into()),
            (_, true) => Ok(members.into()),
            _ => Err("a key has no value"),
        }
    }

    /// LangChain prints a passage as `Document(page_content='...', metadata={})`.
    fn keywords(&mut self, depth: usize) -> Parsed<Value> {
        let mut entries = Map::new();
        while !self.eat(")") {
            let (key, rest) = self.rest.split_once('=').ok_or(UNCLOSED)?;
            self.rest = rest;
            entries.insert(key.to_owned(), self.value(depth + 1)?);
            self.eat(",");
        }
        Ok(entries.into())
    }

    fn string(&mut self, quote: char) -> Parsed<Value> {
        let mut text = String::new();
        loop {
            match self.character()? {
                end if end == quote => return Ok(text.into()),
                '\\' => match self.character()? {
                    'n' => text.push('\n'),
                    'r' => text.push('\r'),
                    't' => text.push('\t'),
                    'x' => text.push(self.code_point(2)?),
                    'u' => text.push(self.code_point(4)?),
                    'U' => text.push(self.code_point(8)?),
                    escaped @ ('\\' | '\'' | '"') => text.push(escaped),
                    other => text.extend(['\\', other]),
                },
                other => text.push(other),
            }
        }
    }

    fn code_point(&mut self, digits: usize) -> Parsed<char> {
        let (hex, rest) = self.rest.split_at_checked(digits).ok_or(UNCLOSED)?;
        self.rest = rest;
        let code = u32::from_str_radix(hex, 16).ok();
        code.and_then(char::from_u32)
            .ok_or("an escape in the list names no character")
    }

    fn word(&mut self, depth: usize) -> Parsed<Value> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || "._+-".contains(c);
        let length = self.rest.find(|c| !in_word(c)).ok_or(UNCLOSED)?;
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        match word {
            "None" | "null" | "nan" | "NaN" => Ok(Value::Null),
            "True" | "true" => Ok(true.into()),
            "False" | "false" => Ok(false.into()),
            "..." => Err("the list was printed with `...` in place of some items"),
            "Document" if self.eat("(") => self.keywords(depth),
            // `array([...], dtype=object)` and `np.str_('a')` only wrap a value.
            _ if (word == "array" || word.starts_with("np.")) && self.eat("(") => {
                let value = self.value(depth + 1)?;
                self.rest = self.rest.split_once(')').ok_or(UNCLOSED)?.1;
                Ok(value)
            }
            _ => (word.trim_end_matches('.').parse().map(Value::Number))
                .map_err(|_| "an item of the list is not in quotes"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn printed_strings_read_back(texts: Vec<String>, separator in "(, | |\n )") {
            let quoted = texts.iter().map(|text| text.replace('\\', r"\\").replace('\'', r"\'"));
            let quoted: Vec<_> = quoted.map(|text| format!("'{text}'")).collect();
            let printed = format!("[{}]", quoted.join(&separator));
            prop_assert_eq!(parse(&printed), Ok((texts.into(), "")));
        }

        #[test]
        fn any_text_is_refused_or_consumed(text in r#"[\[\]{}()'"\\,: xu1.中]{0,24}"#) {
            prop_assert!(parse(&text).map_or(true, |(_, rest)| rest.len() < text.len()));
        }
    }
}
