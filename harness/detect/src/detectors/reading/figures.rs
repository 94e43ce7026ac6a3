//! Quantities with what is written around them: unit, bound and precision.

use std::cmp::Ordering;
use std::ops::Range;

use ragtrial_core::text::{self, Amount, Quantity};

use super::{Unit, folded, is_han, pattern};

/// How far from a quantity its unit and its bound are looked for.
const NEAR_BYTES: usize = 32;

#[derive(Clone, Debug)]
pub struct Figure {
    pub span: Range<usize>,
    pub kind: Kind,
    /// For a date, its year or else 0.
    pub value: f64,
    /// A bare number that may be a year has one too.
    pub date: Option<Date>,
    pub unit: Option<Unit>,
    /// The word or Chinese character after it, folded.
    pub noun: String,
    pub bound: Option<Bound>,
    /// It follows a word such as "about".
    pub is_rough: bool,
    /// The value of its last written digit: 100,000 for "2.5 million".
    pub step: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Percent,
    Date,
    /// An ordinal, a decade or a time of day.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Above,
    AtLeast,
    Below,
    AtMost,
}

impl Bound {
    pub fn is_lower(self) -> bool {
        matches!(self, Self::Above | Self::AtLeast)
    }

    pub fn admits(self, limit: f64, value: f64) -> bool {
        match self {
            Self::Above => value > limit,
            Self::AtLeast => value >= limit,
            Self::Below => value < limit,
            Self::AtMost => value <= limit,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Above => Self::AtMost,
            Self::AtLeast => Self::Below,
            Self::Below => Self::AtLeast,
            Self::AtMost => Self::Above,
        }
    }
}

/// Year, month and day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date(pub [Option<i32>; 3]);

impl Date {
    /// Compares the parts that both give.
    pub fn order(self, other: Self) -> Ordering {
        let shared = self
            .0
            .into_iter()
            .zip(other.0)
            .filter_map(|(a, b)| a.zip(b));
        let mut orders = shared.map(|(a, b)| a.cmp(&b));
        orders
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    }

    pub fn year(self) -> Option<i32> {
        self.0[0]
    }

    /// Days since the start of the calendar, for a full date.
    pub fn days(self) -> Option<i32> {
        let [year, month, day] = self.0;
        let (year, month) = (year? - i32::from(month? < 3), (month? + 9) % 12);
        Some(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day?)
    }
}

impl Figure {
    /// In its dimension's base unit.
    pub fn size(&self) -> f64 {
        self.value * self.scale()
    }

    pub fn scale(&self) -> f64 {
        self.unit.map_or(1.0, |unit| unit.size)
    }

    pub fn dimension(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Percent => Some("%"),
            _ => self.unit.map(|unit| unit.dimension),
        }
    }

    /// How far the true value may lie from the written one, if that was rounded.
    pub fn slack(&self) -> f64 {
        let size = self.value.abs();
        let rough = (roundness(size) / 2.0).clamp(0.03 * size, 0.1 * size);
        (self.step / 2.0).max(if self.is_rough { rough } else { 0.0 })
    }

    /// The slack of an input to a sum. A plain count, or a lone digit as in 0.1, is exact.
    pub fn input_slack(&self) -> f64 {
        let may_be_rounded = self.step != 1.0 && self.value.abs() >= 10.0 * self.step;
        match self.is_rough || may_be_rounded {
            true => self.slack(),
            false => 0.0,
        }
    }
}

pub fn figures(text: &str) -> Vec<Figure> {
    let quantities = text::quantities(text).into_iter();
    quantities.map(|found| figure(text, found)).collect()
}

fn figure(text: &str, Quantity { span, value }: Quantity) -> Figure {
    let written = folded(&text[span.clone()]);
    let from = text.floor_char_boundary(span.start.saturating_sub(NEAR_BYTES));
    let before = folded(&text[from..span.start]);
    let after = folded(&text[span.end..text.floor_char_boundary(span.end + NEAR_BYTES)]);
    let after = after.strip_prefix([' ', '-']).unwrap_or(&after);
    let is_vague = after.starts_with(['多', '余']) || written.contains(['多', '余']);
    let after = after.trim_start_matches(['多', '余']);
    let currency = before
        .rfind(|_| true)
        .and_then(|at| Unit::named(&before[at..]));
    let currency = currency.filter(|unit| unit.is_money() && !before.ends_with(is_han));
    let measure = Unit::starting(after);
    let unit = currency.or(measure.map(|(unit, _)| unit));
    let (kind, value, date) = match value {
        Amount::Date { year, month, day } => {
            let date = Date([year, month.map(i32::from), day.map(i32::from)]);
            (Kind::Date, year.unwrap_or(0).into(), Some(date))
        }
        Amount::Number(value) => {
            let kind = kind(&written, value, unit);
            let date = Date([Some(value as i32), None, None]);
            (kind, value, (kind == Kind::Date).then_some(date))
        }
    };
    let noun = match after.chars().next() {
        Some(c) if is_han(c) => c.to_string(),
        _ => after
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .collect(),
    };
    let before = before.trim_end_matches([' ', '$', '£', '€', '¥']);
    let rest = &after[measure.map_or(noun.len(), |(_, len)| len)..];
    let is_rough = pattern!(
        r"(\b(about|around|roughly|approximately|approx\.?|nearly|almost|some|circa|close_to|estimated)
        |[~≈约近]|约(为|有|是|合|占|等于))$"
    );
    Figure {
        is_rough: is_vague || is_rough.is_match(before) || rest.starts_with("左右"),
        bound: bound(before, after, rest).or(is_vague.then_some(Bound::Above)),
        step: step(&written, value),
        unit: unit.filter(|_| kind == Kind::Number),
        span,
        kind,
        value,
        date,
        noun,
    }
}

fn kind(written: &str, value: f64, unit: Option<Unit>) -> Kind {
    let is_other = pattern!(
        r"^第|[0-9](st|nd|rd|s)$|(th|first|second|third)$|:|[ap]\.?m\.?$|noon|clock|[点时分]$"
    );
    if written.ends_with('%') || written.ends_with("cent") || written.starts_with("百分之") {
        Kind::Percent
    } else if is_other.is_match(written) {
        Kind::Other
    } else if written.len() == 4
        && written.bytes().all(|b| b.is_ascii_digit())
        && (1000.0..2100.0).contains(&value)
        && unit.is_none()
    {
        Kind::Date
    } else {
        Kind::Number
    }
}

fn bound(before: &str, after: &str, after_unit: &str) -> Option<Bound> {
    let leading = pattern!(
        r"(?<not>\b(no|not|never|cannot)_(be_)?|n't_|[不未][得能应可要宜]?)?
        ((?<above>\b((more|greater|higher|longer|older|larger)_than|over|above|exceed(s|ed|ing)?)|超过了?|高于|大于|多于|逾|>)
        |(?<below>\b((less|fewer|lower|shorter|younger|smaller)_than|under|below)|低于|小于|少于|不到|不足|[不未]满|<)
        |(?<least>\b(at_least|minimum(_of|_is)?)|(至少|最少|最低)[为是有要需]?|≥|>=)
        |(?<most>\b(at_most|up_to|maximum(_of|_is)?)|(至多|最多|最高)[为是有可]?|≤|<=))$"
    );
    // Capturing costs far more than matching, and few figures have a bound.
    if leading.is_match(before) && !pattern!(r"\b(add(s|ed|ing)?|went)_up_to$").is_match(before) {
        let found = leading.captures(before)?;
        let bounds = [
            ("above", Bound::Above),
            ("below", Bound::Below),
            ("least", Bound::AtLeast),
            ("most", Bound::AtMost),
        ];
        let (_, bound) = bounds
            .into_iter()
            .find(|(name, _)| found.name(name).is_some())?;
        return Some(found.name("not").map_or(bound, |_| bound.negated()));
    }
    let follows = |words: &[&str]| {
        let mut rests = [after, after_unit.trim_start()].into_iter();
        rests.any(|rest| words.iter().any(|word| rest.starts_with(word)))
    };
    if follows(&["or more", "or older", "以上"]) {
        return Some(Bound::AtLeast);
    }
    follows(&["or less", "or fewer", "以下", "以内"]).then_some(Bound::AtMost)
}

fn step(written: &str, value: f64) -> f64 {
    let digits = written
        .trim_start_matches(['-', '−'])
        .chars()
        .filter(|c| *c != ',');
    let digits: String = digits
        .take_while(|c| c.is_ascii_digit() || *c == '.')
        .collect();
    let places = digits.split_once('.').map_or(0, |(_, places)| places.len());
    match digits.parse::<f64>() {
        Ok(mantissa) if mantissa > 0.0 => {
            (value.abs() / mantissa).round() / 10_f64.powi(places as i32)
        }
        _ if value.fract() != 0.0 => 0.01,
        _ if value >= 1000.0 => roundness(value),
        _ => 1.0,
    }
}

/// The largest power of ten that divides a number.
fn roundness(value: f64) -> f64 {
    let powers = (0..16).map(|power| 10_f64.powi(power));
    powers
        .take_while(|power| value % power == 0.0)
        .last()
        .unwrap_or(0.0)
}
