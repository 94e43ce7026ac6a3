//! Which column plays which role: by `dataset.columns`, by a tool's layout, or by its name.

use indexmap::IndexMap;
use ragtrial_core::{Error, Result, suggest};
use serde_json::{Map, Value};

use super::header::{self, Header};
use super::mapping::Mapping;
use super::names::{self, LAYOUTS, Layout, NAMES, Names, Role, is_among};
use crate::columns::{in_column, same_name};
use crate::container::{Rows, Table};

/// Where the header names every column, the rows only show what is inside the cells.
const ROWS_SURVEYED_UNDER_A_HEADER: usize = 1000;
const COLUMNS_SHOWN: usize = 30;

pub(crate) struct Roles {
    header: Header,
    taken: IndexMap<Role, String>,
    layout: Option<&'static Layout>,
    /// Whether every cell is text, as in CSV.
    untyped: bool,
}

impl Roles {
    /// Looks at the columns of `rows`, and gives none a role yet.
    pub fn survey(table: &Table, rows: Rows, mapping: &Mapping) -> Result<Self> {
        let paths: Vec<&str> = mapping
            .0
            .values()
            .map(String::as_str)
            .filter(|path| path.contains('.'))
            .collect();
        let surveyed = if table.is_json() {
            usize::MAX
        } else {
            ROWS_SURVEYED_UNDER_A_HEADER
        };
        let (mut header, mut first_fault) = (Header::default(), None);
        for row in rows.take(surveyed) {
            match row {
                Ok(row) => header.add(&row.cells, &paths),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        if header.0.is_empty() {
            let empty = Error::input("there are no examples").at(table.path().display());
            return Err(first_fault.unwrap_or(empty.with_help("write one row for each question")));
        }
        // DeepEval writes every column that it knows, with null in those that were not used.
        if table.is_json() {
            header.0.retain(|name, column| {
                column.has_values || mapping.0.values().any(|path| same_name(path, name))
            });
        }
        let layout = LAYOUTS
            .iter()
            .find(|layout| layout.signs.iter().all(|sign| header.find(sign).is_some()));
        Ok(Self {
            header,
            taken: IndexMap::new(),
            layout,
            untyped: table.is_untyped(),
        })
    }

    /// Fills the roles that are `wanted`. Two candidates for one are an error, not a guess.
    pub fn assign(&mut self, mapping: &Mapping, wanted: impl Fn(Role) -> bool) -> Result<()> {
        for (role, column) in mapping.0.iter().filter(|(_, column)| !column.is_empty()) {
            let found = self.header.find(column).ok_or_else(|| {
                let known: Vec<&str> = self.header.0.keys().map(String::as_str).collect();
                suggest::unknown("column", column, &known, &[])
            })?;
            if let Some((other, _)) = self.taken.iter().find(|(_, taken)| *taken == found) {
                let (a, b) = (other.name(), role.name());
                return Err(Error::input(format!(
                    "the column {found:?} is given as both `{a}` and `{b}`"
                ))
                .with_help("give each role its own column"));
            }
            self.taken.insert(*role, found.to_owned());
        }
        for names in NAMES
            .iter()
            .filter(|names| wanted(names.role) && !mapping.0.contains_key(&names.role))
        {
            match self.candidates(names).as_slice() {
                [] => {}
                [only] => drop(self.taken.insert(names.role, (*only).to_owned())),
                several => return Err(ambiguous(names.role, several)),
            }
        }
        self.taken.sort_by_key(|role, _| *role as usize);
        Ok(())
    }

    fn candidates(&self, names: &Names) -> Vec<&str> {
        let is_text = matches!(names.role, Role::Question | Role::Answer);
        let free = self.header.0.iter().filter(|(name, column)| {
            let is_its_field = |path: &String| {
                path.split_once('.').is_some_and(|(top, _)| top == *name)
                    && names::rank(names, path).is_some()
            };
            let is_wrapper =
                column.only_objects() && (is_text || self.header.0.keys().any(is_its_field));
            !is_wrapper && !self.taken.values().any(|taken| taken == *name)
        });
        let free: Vec<&str> = free.map(|(name, _)| name.as_str()).collect();
        let laid_out = self.layout.map_or(&[][..], |layout| layout.roles);
        let preferred = laid_out
            .iter()
            .filter(|(role, _)| *role == names.role)
            .flat_map(|(_, columns)| *columns);
        let preferred = preferred
            .filter_map(|name| self.header.find(name))
            .find(|name| free.contains(name));
        let others = free
            .iter()
            .filter(|name| !laid_out.iter().any(|(_, columns)| is_among(columns, name)));
        let ranked = others.filter_map(|name| Some((names::rank(names, name)?, *name)));
        let ranked: Vec<_> = preferred
            .map(|name| (0, name))
            .into_iter()
            .chain(ranked)
            .collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked
            .into_iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|(_, name)| name)
            .collect()
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.header.find(name).is_some()
    }

    pub fn has(&self, role: Role) -> bool {
        self.taken.contains_key(&role)
    }

    pub fn give_up(&mut self, role: Role) -> Option<String> {
        self.taken.shift_remove(&role)
    }

    pub fn require(&self, role: Role) -> Result<()> {
        if self.has(role) {
            return Ok(());
        }
        let name = role.name();
        let columns: Vec<_> = self.header.0.keys().take(COLUMNS_SHOWN).collect();
        Err(
            Error::input(format!("there is no `{name}` column among {columns:?}")).with_help(
                format!("name it with --column {name}=COLUMN, or in `dataset.columns`"),
            ),
        )
    }

    /// The column of each role, by the role's name.
    pub fn columns(&self) -> IndexMap<String, String> {
        self.taken
            .iter()
            .map(|(role, column)| (role.name().to_owned(), column.clone()))
            .collect()
    }

    /// A misspelt column would otherwise just take its metrics out of the report.
    pub fn near_misses(&self) -> Vec<String> {
        let notes = self
            .header
            .0
            .keys()
            .filter(|column| {
                !names::is_known(column) && !self.taken.values().any(|taken| taken == *column)
            })
            .filter_map(|column| {
                let absent = NAMES
                    .iter()
                    .filter(|names| !self.has(names.role))
                    .map(|names| names.usual[0]);
                let absent: Vec<&str> = absent
                    .filter(|name| name.len().abs_diff(column.len()) <= 1)
                    .collect();
                let name = suggest::nearest(column, &absent)?;
                Some(format!(
                    "the column {column:?} is only kept for slicing; did you mean `{name}`?"
                ))
            });
        let nested = self.header.0.keys().find(|path| {
            let top = path.split_once('.').map(|(top, _)| top);
            !self.has(Role::Answer)
                && top
                    .is_some_and(|top| is_among(&["answer", "response", "output", "outputs"], top))
                && !self.taken.values().any(|taken| taken == *path)
        });
        let nested = nested.map(|path| {
            format!("no column is the answer; name a nested one as in --column answer={path}")
        });
        notes.chain(nested).collect()
    }

    /// Reads the role's cell; one that is not there reads as null.
    pub fn take<T>(
        &self,
        cells: &mut Map<String, Value>,
        role: Role,
        read: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T> {
        let Some(column) = self.taken.get(&role) else {
            return read(Value::Null);
        };
        let value = match header::take(cells, column).unwrap_or_default() {
            Value::String(text) => self.spelled(role, column, text),
            value => value,
        };
        let is_nested = matches!(role, Role::Question | Role::Answer | Role::References)
            && (value.is_object() || value[0].is_object());
        read(value)
            .map_err(|error| match is_nested {
                true => error.with_help(format!(
                    "if the text is inside the cell, give its path: --column {}={column}.PATH",
                    role.name()
                )),
                false => error,
            })
            .map_err(|error| in_column(error, column))
    }

    fn spelled(&self, role: Role, column: &str, text: String) -> Value {
        match (role, self.layout) {
            (Role::Contexts, Some(layout))
                if !text.trim_start().starts_with(['[', '{']) && !text.starts_with("array(") =>
            {
                (layout.passages)(&text).map_or(text.into(), Value::Array)
            }
            (Role::Answer | Role::References, _)
                if self.untyped && self.header.0[column].only_floats =>
            {
                crate::cell::plain_id(&text).into()
            }
            _ => text.into(),
        }
    }
}

fn ambiguous(role: Role, columns: &[&str]) -> Error {
    let name = role.name();
    let flags = columns.iter().map(|column| {
        match column
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c))
        {
            true => format!("--column {name}={column}"),
            false => format!("--column '{name}={column}'"),
        }
    });
    let gold = match role {
        Role::Answer => "; if one is the gold answer, give it as --column references=COLUMN",
        _ => "",
    };
    Error::input(format!("each of {columns:?} could be the `{name}` column")).with_help(format!(
        "choose with {}, or in `dataset.columns`{gold}",
        flags.collect::<Vec<_>>().join(" or ")
    ))
}
