//! A passage's tenant, version and date, from fields as people and tools name them.

use serde_json::{Map, Value};

use crate::Meta;

// In order of preference. Only letters count in a name.
const TENANT: &[&str] = &["tenant", "tenantid", "租户", "租户id"];
const VERSION: &[&str] = &["version", "版本", "版本号"];
#[rustfmt::skip]
const DATE: &[&str] = &[
    "date", "日期", "effectivedate", "生效日期", "updated", "updatedat", "lastmodified",
    "articlemodifiedtime", "更新日期", "dcdate", "articlepublishedtime", "发布日期",
];
const NESTED: [&str; 2] = ["metadata", "meta"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

impl Meta {
    /// From a passage's fields, or those of its `metadata`. `None` when they say nothing.
    pub fn from_fields(fields: &Map<String, Value>) -> Option<Box<Self>> {
        let nested = NESTED
            .iter()
            .filter_map(|key| fields.get(*key)?.as_object());
        let mut found: [Option<(usize, String)>; 3] = Default::default();
        for (name, value) in fields.iter().chain(nested.flatten()) {
            let letters = name.chars().filter(|c| c.is_alphanumeric());
            let letters = letters.map(|c| c.to_ascii_lowercase());
            for (best, names) in found.iter_mut().zip([TENANT, VERSION, DATE]) {
                let rank = names.iter().position(|n| n.chars().eq(letters.clone()));
                if let Some(rank) = rank.filter(|rank| best.as_ref().is_none_or(|b| *rank < b.0))
                    && let Some(text) = written(value)
                {
                    *best = Some((rank, text));
                }
            }
        }
        if found.iter().all(Option::is_none) {
            return None;
        }
        let [tenant, version, written] = found.map(|found| found.map(|(_, text)| text));
        let date = written.as_deref().and_then(Self::iso_date);
        Some(Box::new(Self {
            origin: None,
            // One gap turns a data frame's column of integers into floats.
            tenant: tenant.map(|tenant| match tenant.strip_suffix(".0") {
                Some(whole) if whole.parse::<i64>().is_ok() => whole.to_owned(),
                _ => tenant,
            }),
            version,
            unread_date: written.filter(|_| date.is_none()),
            date,
        }))
    }

    /// A day as `YYYY-MM-DD`. `None` for anything else, and for 01/02/2024, which could be two.
    pub fn iso_date(written: &str) -> Option<String> {
        let narrow: String = unicode_normalization::UnicodeNormalization::nfkc(written).collect();
        let lower = narrow.to_lowercase();
        let runs = lower.split(|c: char| !c.is_ascii_digit());
        let runs: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
        let mut words = lower.split(|c: char| !c.is_ascii_alphabetic());
        let named = words.find_map(|word| MONTHS.iter().position(|m| word.starts_with(m)));
        let number = |run: &str| run.parse::<usize>().ok();
        let (year, month, day) = match (named, &runs[..]) {
            (Some(month), [day, year, ..] | [year, day, ..]) if year.len() == 4 => {
                (number(year)?, month + 1, number(day)?)
            }
            (None, [all]) if all.len() == 8 => {
                (number(&all[..4])?, number(&all[4..6])?, number(&all[6..])?)
            }
            (None, [year, month, day, ..]) if year.len() == 4 => {
                (number(year)?, number(month)?, number(day)?)
            }
            (None, [a, b, year, ..]) if year.len() == 4 => {
                let (a, b) = (number(a)?, number(b)?);
                (a == b || a.max(b) > 12).then_some((number(year)?, a.min(b), a.max(b)))?
            }
            _ => return None,
        };
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            2 => 28 + usize::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return None,
        };
        (1..=days)
            .contains(&day)
            .then(|| format!("{year:04}-{month:02}-{day:02}"))
    }
}

fn written(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
