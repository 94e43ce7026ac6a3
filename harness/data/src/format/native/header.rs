//! The columns that a table has, nested ones included, and how to get at one in a row.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::names;
use crate::cell;
use crate::columns::same_name;

const NESTING_SEARCHED: usize = 3;
/// Past this many, only columns with a role are remembered: some files use ids as keys.
const COLUMNS_REMEMBERED: usize = 300;

#[derive(Clone, Copy)]
pub(super) struct Column {
    has_objects: bool,
    /// Some cell is neither an object nor blank.
    has_others: bool,
    pub has_values: bool,
    /// Every cell is a number with a point, which is how a data frame saves integers with a gap.
    pub only_floats: bool,
}

impl Column {
    pub fn only_objects(&self) -> bool {
        self.has_objects && !self.has_others
    }
}

/// By dotted path.
#[derive(Default)]
pub(super) struct Header(pub IndexMap<String, Column>);

impl Header {
    /// `paths` are looked for even inside lists and cells that only spell an object.
    pub fn add(&mut self, cells: &Map<String, Value>, paths: &[&str]) {
        self.add_fields(cells, "", 0);
        for path in paths {
            if self.find(path).is_none()
                && let Some(value) = take(&mut cells.clone(), path)
            {
                self.note((*path).to_owned(), &value);
            }
        }
    }

    fn add_fields(&mut self, fields: &Map<String, Value>, prefix: &str, depth: usize) {
        for (name, value) in fields {
            let mut path = format!("{prefix}{name}");
            if !self.0.contains_key(&path) {
                if self.0.len() >= COLUMNS_REMEMBERED && !names::is_known(name) {
                    continue;
                }
                // `Answer` in this row and `answer` in another are one column.
                let earlier = self.find(&path).filter(|earlier| {
                    !fields.contains_key(earlier.strip_prefix(prefix).unwrap_or(earlier))
                });
                path = earlier.map_or(path, str::to_owned);
            }
            let spelled = spelled_wrapper(&path, value);
            let value = spelled.as_ref().unwrap_or(value);
            let inner = value.as_object().filter(|_| depth < NESTING_SEARCHED);
            let inner = inner.map(|inner| (inner, format!("{path}.")));
            self.note(path, value);
            if let Some((inner, prefix)) = inner {
                self.add_fields(inner, &prefix, depth + 1);
            }
        }
    }

    fn note(&mut self, path: String, value: &Value) {
        let unseen = Column {
            has_objects: false,
            has_others: false,
            has_values: false,
            only_floats: true,
        };
        let column = self.0.entry(path).or_insert(unseen);
        column.has_objects |= value.is_object();
        column.has_others |= !(value.is_object() || value.is_null() || *value == "");
        column.has_values |= !value.is_null();
        column.only_floats &= value.as_str().is_some_and(|text| {
            text.is_empty() || text.contains('.') && text.parse::<f64>().is_ok()
        });
    }

    /// The column's name as the table spells it.
    pub fn find(&self, name: &str) -> Option<&str> {
        let exact = self.0.get_key_value(name).map(|(name, _)| name);
        let found = exact.or_else(|| self.0.keys().find(|column| same_name(column, name)));
        found.map(String::as_str)
    }
}

/// CSV holds an object such as FlashRAG's `output` as text. Without a field that has a role, that
/// text is an answer written in JSON.
fn spelled_wrapper(column: &str, value: &Value) -> Option<Value> {
    if !value.as_str()?.starts_with('{') || !names::is_wrapper(column) {
        return None;
    }
    let object = cell::structure(value.clone()).ok()?;
    let has_role = |field: &String| {
        !same_name(field, "id") && names::is_known(field)
            || names::is_known(&format!("{column}.{field}"))
    };
    object.as_object()?.keys().any(has_role).then_some(object)
}

/// Takes a cell out of a row, by its column's name or by a dotted path into a cell.
pub(super) fn take(cells: &mut Map<String, Value>, path: &str) -> Option<Value> {
    if let Some(value) = field(cells, path) {
        return Some(value.take());
    }
    let mut splits = path
        .match_indices('.')
        .map(|(at, _)| (&path[..at], &path[at + 1..]));
    splits.find_map(|(name, rest)| take_within(field(cells, name)?, rest))
}

fn field<'a>(cells: &'a mut Map<String, Value>, name: &str) -> Option<&'a mut Value> {
    if cells.contains_key(name) {
        return cells.get_mut(name);
    }
    let found = cells.iter_mut().find(|(column, _)| same_name(column, name));
    found.map(|(_, value)| value)
}

fn take_within(value: &mut Value, path: &str) -> Option<Value> {
    if value.is_string() {
        *value = cell::structure(value.clone()).ok()?;
    }
    match (value, path.split_once('.')) {
        (Value::Object(fields), _) => take(fields, path),
        (Value::Array(items), None) => items.get_mut(path.parse::<usize>().ok()?).map(Value::take),
        (Value::Array(items), Some((index, rest))) => {
            take_within(items.get_mut(index.parse::<usize>().ok()?)?, rest)
        }
        _ => None,
    }
}

/// The cells that are left, to slice by. An object gives one for each field.
pub(super) fn labels(cells: Map<String, Value>, prefix: &str, into: &mut IndexMap<String, String>) {
    for (name, value) in cells {
        match value {
            Value::Object(fields) if prefix.matches('.').count() < NESTING_SEARCHED => {
                labels(fields, &format!("{prefix}{name}."), into);
            }
            value => {
                into.extend(cell::label(value).map(|label| (format!("{prefix}{name}"), label)))
            }
        }
    }
}
