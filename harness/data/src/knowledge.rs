//! The files that detectors read: a knowledge base, and rules.

use std::path::Path;

use ragtrial_core::spec::Rule;
use ragtrial_core::{Error, Knowledge, Result, Triple, suggest};
use serde_json::{Map, Value};

use crate::cell;
use crate::columns::same_name;
use crate::container::{Expected, Table};

type Cells = Map<String, Value>;

/// The headings of a triple's three parts, the usual one first.
#[rustfmt::skip]
const PARTS: [&[&str]; 3] = [
    &["subject", "entity", "head", "主语", "主体", "实体"],
    &["relation", "predicate", "property", "attribute", "关系", "谓语", "属性"],
    &["object", "value", "tail", "宾语", "客体", "值", "属性值"],
];
const ALIAS_COLUMNS: [&[&str]; 3] = [
    &["subject_aliases", "aliases", "alias", "别名"],
    &["relation_aliases", "predicate_aliases", "关系别名"],
    &["object_aliases", "value_aliases"],
];
const ALIAS_RELATIONS: &[&str] = &["alias", "aliases", "also known as", "别名", "又名"];
const RULE_KEYS: &[&str] = &["name", "about", "max", "min", "not_with", "severity"];

pub fn read_knowledge(path: &Path) -> Result<Knowledge> {
    let mut knowledge = Knowledge::default();
    let expected = |name: &str| PARTS.iter().any(|part| is_among(name, part));
    let others = each_row(path, "triples", &expected, |row| {
        add_row(&mut knowledge, row)
    })?;
    for (key, value) in others {
        add_aliases(&mut knowledge, &key, value).map_err(|error| error.at(path.display()))?;
    }
    if knowledge.triples.is_empty() {
        return Err(Error::cannot_read(path, "it has no triples")
            .with_help("write one row for each fact, with `subject`, `relation` and `object`"));
    }
    Ok(knowledge)
}

pub fn read_rules(path: &Path) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    let others = each_row(path, "rules", &|name| is_among(name, RULE_KEYS), |row| {
        rules.push(rule(row)?);
        Ok(())
    })?;
    if let Some(key) = others.keys().next() {
        return Err(suggest::unknown("key", key, &["rules"], &[]).at(path.display()));
    }
    if rules.is_empty() {
        return Err(Error::cannot_read(path, "it has no rules").with_help(
            "write one row for each rule, with `about` and `max`, `min` or `not_with`",
        ));
    }
    Ok(rules)
}

/// Visits a table's rows, or those that a document lists under `key`, and returns its other keys.
pub(crate) fn each_row(
    path: &Path,
    key: &str,
    expected: Expected,
    mut visit: impl FnMut(Value) -> Result<()>,
) -> Result<Cells> {
    let table = Table::open(path)?;
    let Some((rows, others)) = document(&table, key)? else {
        for row in table.rows(expected)? {
            let row = row?;
            if !row.is_blank() {
                visit(Value::Object(row.cells)).map_err(|error| error.at(&row.place))?;
            }
        }
        return Ok(Cells::new());
    };
    for (number, row) in (1..).zip(rows) {
        visit(row).map_err(|error| error.at(format!("{}, item {number}", path.display())))?;
    }
    Ok(others)
}

fn document(table: &Table, key: &str) -> Result<Option<(Vec<Value>, Cells)>> {
    let path = table.path();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let is_yaml = is_among(&extension, &["yaml", "yml"]);
    let value = if is_yaml {
        let invalid = |cause: &dyn std::fmt::Display| {
            Error::cannot_read(path, cause).with_help("mend the YAML there")
        };
        // YAML's own type refuses a repeated key, where JSON's would keep the last.
        let value: serde_yaml::Value =
            serde_yaml::from_str(&table.text()?).map_err(|cause| invalid(&cause))?;
        serde_json::to_value(value).map_err(|cause| invalid(&cause))?
    } else if table.is_json() {
        // JSON Lines, and JSON with a fault, are left to the reader of rows.
        serde_json::from_str(&table.text()?).unwrap_or_default()
    } else {
        Value::Null
    };
    match value {
        Value::Array(rows) => Ok(Some((rows, Cells::new()))),
        Value::Object(mut keys) if keys.get(key).is_some_and(Value::is_array) => {
            let rows = cell::list(keys.shift_remove(key).unwrap_or_default())?;
            Ok(Some((rows.unwrap_or_default(), keys)))
        }
        _ if is_yaml => Err(Error::cannot_read(path, format!("it has no list of {key}"))
            .with_help(format!("write a list, alone or under `{key}:`"))),
        _ => Ok(None),
    }
}

fn add_row(knowledge: &mut Knowledge, row: Value) -> Result<()> {
    let mut cells = match row {
        Value::Object(cells) => cells,
        Value::Array(parts) if parts.len() == 3 => {
            let headings = PARTS.iter().map(|part| part[0].to_owned());
            headings.zip(parts).collect()
        }
        other => return Err(cell::unexpected("a subject, relation and object", &other)),
    };
    let mut part = |index: usize| {
        let name = PARTS[index][0];
        let missing = |what: &str| {
            Error::input(format!("`{name}` is {what}"))
                .with_help("give each row a `subject`, a `relation` and an `object`")
        };
        let value = take(&mut cells, PARTS[index]).ok_or_else(|| missing("missing"))?;
        let values = texts(value)?;
        match values.is_empty() {
            true => Err(missing("empty")),
            false => Ok(values),
        }
    };
    let parts = [part(0)?, part(1)?, part(2)?];
    for (names_of_part, headings) in parts.iter().zip(ALIAS_COLUMNS) {
        for alias in names(take(&mut cells, headings).unwrap_or_default())? {
            knowledge.aliases.push((names_of_part[0].clone(), alias));
        }
    }
    let [subjects, relations, objects] = parts;
    let ([subject], [relation]) = (&subjects[..], &relations[..]) else {
        return Err(Error::input("the row has several subjects or relations")
            .with_help("write a row for each; only `object` may be a list"));
    };
    for object in objects {
        if is_among(relation, ALIAS_RELATIONS) {
            let aliases = names(object.into())?.into_iter();
            (knowledge.aliases).extend(aliases.map(|alias| (subject.clone(), alias)));
        } else {
            knowledge.triples.push(Triple {
                subject: subject.clone(),
                relation: relation.clone(),
                object,
            });
        }
    }
    Ok(())
}

fn add_aliases(knowledge: &mut Knowledge, key: &str, value: Value) -> Result<()> {
    if key != "aliases" {
        return Err(suggest::unknown("key", key, &["triples", "aliases"], &[]));
    }
    let Value::Object(by_name) = value else {
        return Err(cell::unexpected("names, each with its aliases", &value).at("`aliases`"));
    };
    for (name, aliases) in by_name {
        let aliases = names(aliases)?.into_iter();
        (knowledge.aliases).extend(aliases.map(|alias| (name.clone(), alias)));
    }
    Ok(())
}

fn rule(row: Value) -> Result<Rule> {
    let Value::Object(mut cells) = row else {
        return Err(cell::unexpected("a rule", &row));
    };
    let mut cell = |key| take(&mut cells, &[key]).unwrap_or_default();
    let severity = cell::name(cell("severity"))?.map(|name| {
        serde_json::from_value(name.to_lowercase().into()).map_err(|_| {
            suggest::unknown(
                "severity",
                &name,
                &["low", "medium", "high", "critical"],
                &[],
            )
        })
    });
    let rule = Rule {
        name: cell::name(cell("name"))?,
        about: names(cell("about"))?,
        max: cell::name(cell("max"))?,
        min: cell::name(cell("min"))?,
        not_with: names(cell("not_with"))?,
        severity: severity.transpose()?.unwrap_or_default(),
    };
    // A misspelt key would switch off part of a rule.
    match cells.keys().next() {
        Some(key) => Err(suggest::unknown("key", key, RULE_KEYS, &[])),
        None => Ok(rule),
    }
}

pub(crate) fn is_among(name: &str, known: &[&str]) -> bool {
    known.iter().any(|known| same_name(name, known))
}

pub(crate) fn take(cells: &mut Cells, headings: &[&str]) -> Option<Value> {
    let named = |heading: &&str| cells.keys().find(|key| same_name(key, heading));
    let key = headings.iter().find_map(named)?.clone();
    cells.shift_remove(&key)
}

fn texts(value: Value) -> Result<Vec<String>> {
    let items = cell::list(value)?.unwrap_or_default().into_iter();
    items
        .filter_map(|item| cell::name(item).transpose())
        .collect()
}

/// A list, or a cell with `|` or `;` between names.
pub(crate) fn names(value: Value) -> Result<Vec<String>> {
    let texts = texts(value)?;
    let names = texts
        .iter()
        .flat_map(|text| text.split(['|', ';', '；', '、']));
    let names = names.map(str::trim).filter(|name| !name.is_empty());
    Ok(names.map(str::to_owned).collect())
}
