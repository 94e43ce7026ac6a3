//! Which passages an example may be given.

use ragtrial_core::spec::{FilterSpec, MissingField, RetrieverSpec, Wanted};
use ragtrial_core::{Example, Meta, Passage};

/// One key of `retriever.filter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Tenant,
    Version,
    From,
    Until,
}

impl Condition {
    /// Those that the filter sets.
    pub fn all(filter: &FilterSpec) -> impl Iterator<Item = (Self, &Wanted)> {
        let all = [
            (Self::Tenant, &filter.tenant),
            (Self::Version, &filter.version),
            (Self::From, &filter.from),
            (Self::Until, &filter.until),
        ];
        (all.into_iter()).filter_map(|(condition, wanted)| Some((condition, wanted.as_ref()?)))
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Tenant => "tenant",
            Self::Version => "version",
            Self::From => "from",
            Self::Until => "until",
        }
    }

    /// The name of the passage's field that it reads.
    pub fn field(self) -> &'static str {
        match self {
            Self::From | Self::Until => "date",
            _ => self.key(),
        }
    }

    pub fn of(self, passage: &Passage) -> Option<&str> {
        let meta = passage.meta.as_deref()?;
        match self {
            Self::Tenant => meta.tenant.as_deref(),
            Self::Version => meta.version.as_deref(),
            Self::From | Self::Until => meta.date.as_deref(),
        }
    }

    /// The value as passages have it, or why it cannot be used.
    pub fn read(self, written: &str) -> Result<String, String> {
        let field = self.field();
        let meta = Meta::from_fields(&[(field.to_owned(), written.into())].into_iter().collect());
        let meta = meta.ok_or_else(|| format!("the {field} to filter by is empty"))?;
        (meta.tenant.or(meta.version).or(meta.date))
            .ok_or_else(|| format!("{written:?} is not a date such as 2025-01-31"))
    }

    pub fn holds(self, own: &str, wanted: &str) -> bool {
        match self {
            Self::Tenant | Self::Version => own == wanted,
            Self::From => own >= wanted,
            Self::Until => own <= wanted,
        }
    }
}

/// The filter with one example's values.
pub(super) struct Scope<'a> {
    conditions: Vec<(Condition, String)>,
    keeps_missing: bool,
    dropped_id: Option<&'a str>,
}

impl<'a> Scope<'a> {
    /// An example that lacks its value fails, since it would otherwise see every tenant's passages.
    pub fn new(spec: &RetrieverSpec, example: &'a Example) -> Result<Self, String> {
        let mut conditions = Vec::new();
        for (condition, wanted) in spec.filter.iter().flat_map(Condition::all) {
            let written = match &wanted.column {
                Some(column) => (example.columns.get(column).map(String::as_str))
                    .ok_or_else(|| format!("the example has no `{column}` to filter by"))?,
                None => wanted.value.as_deref().unwrap_or_default(),
            };
            conditions.push((condition, condition.read(written)?));
        }
        Ok(Self {
            conditions,
            keeps_missing: (spec.filter.as_ref()).is_some_and(|f| f.missing == MissingField::Keep),
            dropped_id: spec.drop_self_matches.then_some(&example.id),
        })
    }

    pub fn admits_all(&self) -> bool {
        self.conditions.is_empty() && self.dropped_id.is_none()
    }

    pub fn admits(&self, passage: &Passage) -> bool {
        let holds = |(condition, wanted): &(Condition, String)| match condition.of(passage) {
            Some(own) => condition.holds(own, wanted),
            None => self.keeps_missing,
        };
        self.dropped_id != Some(&passage.id) && self.conditions.iter().all(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_as_a_passages_is_and_never_guessed() {
        for written in [
            "2025-03-01",
            "2025/3/1 09:30",
            "2025年3月1日",
            "2025-03-01T00:00Z",
        ] {
            assert_eq!(Condition::From.read(written).unwrap(), "2025-03-01");
        }
        for written in ["03/01/2025", "2025", "2025-13-01", "soon", " "] {
            assert!(Condition::Until.read(written).is_err(), "{written}");
        }
    }
}
