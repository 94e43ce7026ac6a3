//! Finds a key that an object has twice, of which a JSON parser would silently keep the last.

use std::collections::HashMap;
use std::fmt;

use ragtrial_core::{Error, Result};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// `value` is a part of `text`. Anything but an object passes.
pub(super) fn check_unique(text: &str, value: &RawValue) -> Result<()> {
    let found = serde_json::Deserializer::from_str(value.get()).deserialize_map(Repeated);
    let Ok(Some((key, values))) = found else {
        return Ok(());
    };
    let [first, second] = values.map(|value| {
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        text[..start].matches('\n').count() + 1
    });
    let message = format!("the key {key:?} is given twice, on lines {first} and {second}");
    Err(Error::input(message).with_help("remove or rename one of them"))
}

struct Repeated;

impl<'a> Visitor<'a> for Repeated {
    type Value = Option<(String, [&'a RawValue; 2])>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let (mut seen, mut repeated) = (HashMap::new(), None);
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            if let Some(earlier) = seen.insert(key.clone(), value) {
                repeated.get_or_insert((key, [earlier, value]));
            }
        }
        Ok(repeated)
    }
}
