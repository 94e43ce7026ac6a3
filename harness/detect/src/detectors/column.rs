//! A user's own scores, from a column of the dataset.

use futures::future::{BoxFuture, ready};
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{ColumnSpec, Higher};
use ragtrial_core::{Error, Finding, Reason, Result};
use ragtrial_models::{CallError, Caller};

use super::{Detector, Subject};

/// How pandas, R and spreadsheets write a score that is missing.
const MISSING: [&str; 7] = ["", "nan", "na", "n/a", "#n/a", "null", "none"];

pub struct Column(pub ColumnSpec);

pub fn check(settings: &ColumnSpec) -> Result<()> {
    match settings.range {
        Some([low, high]) if low >= high => Err(Error::input(format!(
            "`range` must rise, and {low} is not below {high}"
        ))
        .with_help("write the lowest score first; `higher: better` turns the scale round")),
        _ => Ok(()),
    }
}

/// A finite number, a percentage, or true or false. A comma is a decimal one unless it could part
/// thousands.
pub fn read_score(cell: &str) -> Option<f64> {
    let cell = cell.trim().to_lowercase();
    let (digits, scale) = match cell.strip_suffix('%') {
        Some(digits) => (digits.trim_end(), 100.0),
        None => (cell.as_str(), 1.0),
    };
    let number = match (digits, digits.split_once(',')) {
        ("true", _) => 1.0,
        ("false", _) => 0.0,
        (_, Some((whole, part))) if part.len() != 3 || matches!(whole, "0" | "-0") => {
            format!("{whole}.{part}").parse().ok()?
        }
        _ => digits.parse().ok()?,
    };
    Some(number / scale).filter(|number: &f64| number.is_finite())
}

impl Column {
    fn read(&self, cell: &str) -> Result<Finding, String> {
        let ColumnSpec { column, .. } = &self.0;
        let score = read_score(cell)
            .ok_or_else(|| format!("the column `{column}` holds `{cell:.40}`, not a number"))?;
        let rising = match self.0.range {
            Some([low, high]) if (low..=high).contains(&score) => (score - low) / (high - low),
            Some([low, high]) => {
                return Err(format!(
                    "the column `{column}` holds {score}, outside its `range` of {low} to {high}"
                ));
            }
            None => 0.5 + 0.5 * score / (1.0 + score.abs()),
        };
        let risk = match self.0.higher {
            Higher::Worse => rising,
            Higher::Better => 1.0 - rising,
        };
        let explanation = format!("The column `{column}` holds {score}.");
        Ok(Finding::new(risk, explanation).with_signal("score", score))
    }
}

impl Detector for Column {
    fn facts(&self) -> JudgeFacts {
        let higher = match self.0.higher {
            Higher::Worse => "worse",
            Higher::Better => "better",
        };
        JudgeFacts {
            method: format!("the column `{}`, where higher is {higher}", self.0.column),
            version: 1,
            ..JudgeFacts::default()
        }
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        _: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        let cell = subject.columns.get(&self.0.column).map(|cell| cell.trim());
        let is_given = |cell: &&str| !MISSING.iter().any(|no| no.eq_ignore_ascii_case(cell));
        Box::pin(ready(match cell.filter(is_given) {
            None => Ok(Finding::not_applicable(Reason::EmptyCell)),
            Some(cell) => self.read(cell).map_err(CallError::Failed),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_reads_as_spreadsheets_save_it_and_a_doubtful_one_is_refused() {
        for cell in ["0.25", " 2.5e-1 ", "25%", "25 %", "0,25", "0,250"] {
            assert_eq!(read_score(cell), Some(0.25), "{cell}");
        }
        assert_eq!(["TRUE", "false"].map(read_score), [Some(1.0), Some(0.0)]);
        for cell in ["1,250", "NaN", "inf", "1e999", "high", "1,2,3", "%"] {
            assert_eq!(read_score(cell), None, "{cell}");
        }
    }
}
