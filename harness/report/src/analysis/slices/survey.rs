//! Decides how each column of the dataset is cut into slices, in bounded memory.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

/// A column with more values than this is binned, folded or left out.
const MOST_VALUES: usize = 12;
const MOST_COLUMNS: usize = 24;
const MOST_SURVEYED: usize = 256;
const BINS: usize = 5;
/// Past this many distinct values, or this many bytes in one, a column holds ids or free text.
const MOST_DISTINCT: usize = 1000;
const LONGEST_VALUE: usize = 200;
/// Quantiles come from at most this many evenly spaced examples.
const MOST_NUMBERS: usize = 1 << 13;

/// An example's values by column.
pub type Cells = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Slice {
    Value(String),
    /// Above the first end, up to and including the second.
    Range(Option<f64>, Option<f64>),
    /// The values that have no slice of their own.
    Other,
    Missing,
}

#[derive(Clone, Debug, Serialize)]
pub struct Column {
    pub name: String,
    /// Ends with `Other` and `Missing`, which may hold nothing.
    pub slices: Vec<Slice>,
    /// How many distinct values `Other` stands for.
    pub folded: usize,
}

impl Column {
    /// The index of an example's slice.
    pub fn slice_of(&self, cells: &Cells) -> u8 {
        let Some(cell) = cells.get(&self.name) else {
            return self.slices.len() as u8 - 1;
        };
        let place = self.slices.iter().position(|slice| match slice {
            Slice::Value(value) => value == cell,
            Slice::Range(_, high) => number(cell).is_some_and(|x| high.is_none_or(|h| x <= h)),
            Slice::Other | Slice::Missing => true,
        });
        place.unwrap_or_default() as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum LeftOut {
    TooManyValues,
    OneValue,
    TooManyColumns,
}

#[derive(Default)]
pub struct Survey {
    examples: usize,
    columns: BTreeMap<String, Seen>,
    /// Whether some columns were not even looked at.
    pub overflowed: bool,
}

impl Survey {
    pub fn add(&mut self, cells: Cells) {
        self.examples += 1;
        for (name, cell) in cells {
            if self.columns.len() < MOST_SURVEYED || self.columns.contains_key(&name) {
                self.columns.entry(name).or_default().add(cell);
            } else {
                self.overflowed = true;
            }
        }
    }

    pub fn finish(self) -> (Vec<Column>, Vec<(String, LeftOut)>) {
        let (mut columns, mut left_out) = (Vec::new(), Vec::new());
        for (name, seen) in self.columns {
            match seen.cut(&name, self.examples) {
                Ok(column) if columns.len() < MOST_COLUMNS => columns.push(column),
                Ok(_) => left_out.push((name, LeftOut::TooManyColumns)),
                Err(why) => left_out.push((name, why)),
            }
        }
        (columns, left_out)
    }
}

#[derive(Default)]
struct Seen {
    examples: usize,
    counts: HashMap<String, usize>,
    uncountable: bool,
    has_text: bool,
    /// One number in every `2^halvings`.
    numbers: Vec<f64>,
    halvings: u32,
}

impl Seen {
    fn add(&mut self, cell: String) {
        match number(&cell) {
            None => self.has_text = true,
            Some(x) if self.examples.is_multiple_of(1 << self.halvings) => self.numbers.push(x),
            Some(_) => {}
        }
        if self.numbers.len() == MOST_NUMBERS {
            self.numbers = self.numbers.iter().copied().step_by(2).collect();
            self.halvings += 1;
        }
        self.examples += 1;
        self.uncountable |= cell.len() > LONGEST_VALUE || self.counts.len() > MOST_DISTINCT;
        match self.uncountable {
            true => self.counts = HashMap::new(),
            false => *self.counts.entry(cell).or_default() += 1,
        }
    }

    fn cut(self, name: &str, examples: usize) -> Result<Column, LeftOut> {
        let distinct = self.counts.len();
        if distinct == 1 && self.examples == examples {
            return Err(LeftOut::OneValue);
        }
        let mostly_unique = distinct > BINS && distinct * 2 > self.examples;
        let many = self.uncountable || mostly_unique || distinct > MOST_VALUES;
        let (mut slices, folded) = if many && !self.has_text && !names_an_id(name) {
            (ranges(self.numbers), 0)
        } else if self.uncountable || mostly_unique {
            return Err(LeftOut::TooManyValues);
        } else {
            let mut counts = Vec::from_iter(self.counts);
            counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
            counts.truncate(MOST_VALUES - usize::from(many));
            // Folding is of no use if it leaves nearly everything in one slice.
            if counts.iter().map(|(_, n)| n).sum::<usize>() * 5 < self.examples {
                return Err(LeftOut::TooManyValues);
            }
            let size = |text: &str| number(text).unwrap_or(f64::INFINITY);
            counts.sort_by(|(a, _), (b, _)| size(a).total_cmp(&size(b)).then_with(|| a.cmp(b)));
            let folded = distinct - counts.len();
            let values = counts.into_iter().map(|(value, _)| Slice::Value(value));
            (values.collect(), folded)
        };
        slices.extend([Slice::Other, Slice::Missing]);
        Ok(Column {
            name: name.to_owned(),
            slices,
            folded,
        })
    }
}

fn number(cell: &str) -> Option<f64> {
    cell.trim().parse().ok().filter(|x: &f64| x.is_finite())
}

/// Numbered ids look like quantities, and only the column's name tells them apart.
fn names_an_id(name: &str) -> bool {
    let lower = name.to_lowercase();
    let last = lower.rsplit(['_', '-', '.', ' ']).next();
    matches!(last, Some("id" | "idx" | "index" | "qid"))
        || ["Id", "ID", "编号", "序号"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// Bins of about equal counts. Equal numbers share a bin, so there may be fewer.
fn ranges(mut numbers: Vec<f64>) -> Vec<Slice> {
    numbers.sort_by(f64::total_cmp);
    let below_top = numbers.partition_point(|x| Some(x) < numbers.last());
    let edge = |bin: usize| {
        let rank = (bin * numbers.len()).div_ceil(BINS).min(below_top);
        numbers.get(rank.checked_sub(1)?).copied()
    };
    let mut edges: Vec<_> = (1..BINS).filter_map(edge).map(Some).collect();
    edges.dedup();
    let edges = [&[None], &edges[..], &[None]].concat();
    let bins = edges.windows(2);
    bins.map(|ends| Slice::Range(ends[0], ends[1])).collect()
}
