//! The rules that gate a run: `faithfulness(nli)>=0.8`.

use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Metric, Result, suggest};

/// Values this close are a tie: three answers that score 0.7 average 0.6999999999999998.
const ROUNDING: f64 = 1e-9;

/// A metric, by one judge or by each.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub metric: Metric,
    pub judge: Option<String>,
}

/// A floor or a ceiling on a mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub subject: Subject,
    bound: Bound,
    pub threshold: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bound {
    AtLeast,
    AtMost,
    Above,
    Below,
}

const SIGNS: [(&str, Bound); 6] = [
    (">=", Bound::AtLeast),
    ("<=", Bound::AtMost),
    (">", Bound::Above),
    ("<", Bound::Below),
    ("≥", Bound::AtLeast),
    ("≤", Bound::AtMost),
];

impl Rule {
    pub fn holds(&self, value: f64) -> bool {
        let excess = value - self.threshold;
        match self.bound {
            Bound::AtLeast => excess >= -ROUNDING,
            Bound::AtMost => excess <= ROUNDING,
            Bound::Above => excess > ROUNDING,
            Bound::Below => excess < -ROUNDING,
        }
    }

    /// Such as `>=0.8`.
    pub fn bound(&self) -> String {
        let sign = SIGNS.iter().find(|(_, bound)| *bound == self.bound);
        format!("{}{}", sign.map_or("", |(sign, _)| sign), self.threshold)
    }

    fn parse(written: &str) -> Result<Self> {
        let malformed = || {
            Error::input("a gate is a metric, one of >= <= > <, and a number")
                .with_help("write it like 'faithfulness>=0.8', with the quotes in a shell")
        };
        // A Chinese keyboard types ＞ and （.
        let text: String = written.nfkc().collect();
        let at = text.rfind(['<', '>', '≥', '≤']).ok_or_else(malformed)?;
        let (subject, rest) = text.split_at(at);
        let (number, bound) = (SIGNS.iter())
            .find_map(|(sign, bound)| Some((rest.strip_prefix(sign)?, *bound)))
            .ok_or_else(malformed)?;
        if subject.trim().is_empty() || subject.trim().ends_with(['=', '<', '>']) {
            return Err(malformed());
        }
        Ok(Self {
            subject: subject.parse()?,
            bound,
            threshold: fraction(number)?,
        })
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        Self::parse(written).map_err(|error| error.at(format!("gate `{written}`")))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.subject, self.bound())
    }
}

impl Subject {
    /// Fails if it names a judge that is not one of these.
    pub fn check_judge(&self, known: &[&str]) -> Result<()> {
        match self.judge.as_deref() {
            Some(judge) if !known.contains(&judge) => {
                Err(suggest::unknown("judge", judge, known, &[]).at(format!("gate on `{self}`")))
            }
            _ => Ok(()),
        }
    }
}

impl FromStr for Subject {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let written = written.trim();
        let judged = written.strip_suffix(')').and_then(|s| s.split_once('('));
        let name = judged.map_or(written, |(name, _)| name.trim());
        let metric = match Metric::family(name)?[..] {
            [metric] => metric,
            ref several => {
                let names: Vec<_> = several.iter().map(Metric::to_string).collect();
                return Err(Error::input(format!("`{name}` is several metrics"))
                    .with_help(format!("name one of: {}", names.join(", "))));
            }
        };
        if judged.is_some() && !metric.needs_judge() {
            return Err(Error::input(format!("`{metric}` has no judge"))
                .with_help("remove the brackets and the name in them"));
        }
        let judge = judged.map(|(_, judge)| judge.trim().to_owned());
        Ok(Self { metric, judge })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.judge {
            Some(judge) => write!(f, "{}({judge})", self.metric),
            None => self.metric.fmt(f),
        }
    }
}

fn fraction(written: &str) -> Result<f64> {
    let written = written.trim();
    let number = written.parse().ok().filter(|n| (0.0..=1.0).contains(n));
    number.ok_or_else(|| {
        Error::input(format!(
            "the threshold must be a number from 0 to 1, not `{written}`"
        ))
        .with_help("metrics are fractions: write 80% as 0.8")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(written: &str) -> Rule {
        written.parse().unwrap()
    }

    #[test]
    fn a_rule_reads_however_it_is_typed() {
        for written in [
            " Faithfulness ( nli ) >= .80 ",
            "faithfulness（nli）＞＝0.8",
        ] {
            assert_eq!(rule(written).to_string(), "faithfulness(nli)>=0.8");
        }
        assert_eq!(rule("recall@5 ≤ 1").to_string(), "recall@5<=1");
    }

    #[test]
    fn rounding_error_does_not_decide_a_tie() {
        for tie in [0.1 + 0.2, 0.3, 0.7 - 0.4] {
            let holds = ["f1>=0.3", "f1<=0.3", "f1>0.3", "f1<0.3"].map(|r| rule(r).holds(tie));
            assert_eq!(holds, [true, true, false, false]);
        }
        assert!(!rule("f1>=0.3").holds(0.299_999));
    }

    #[test]
    fn a_rule_that_could_be_misread_is_refused() {
        let wrong = [
            "", "f1", "f1=0.5", "f1=>0.5", "f1>=", ">=0.5", "f1>=80", "f1>=NaN",
        ];
        for written in wrong
            .into_iter()
            .chain(["f1(nli)>0", "citation>0", "0.1<f1<0.5"])
        {
            assert!(written.parse::<Rule>().is_err(), "{written}");
        }
    }
}
