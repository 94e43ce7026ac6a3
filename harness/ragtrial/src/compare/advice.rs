//! Says why metrics were refused, and gives the command that would compare them.

use ragtrial_data::folder::RunFolder;
use ragtrial_report::compare::{Comparison, Obstacle};

use super::Compare;
use crate::{Error, Language};

pub fn is_about_data(obstacle: &Obstacle) -> bool {
    matches!(
        obstacle,
        Obstacle::DifferentData(_) | Obstacle::Unfinished { .. }
    )
}

pub fn refusal(
    asked: &Compare,
    found: &Comparison,
    folders: [&RunFolder; 2],
) -> Result<Option<Error>, Error> {
    let refusals = found.refusals();
    let Some(&first) = refusals
        .iter()
        .find(|r| is_about_data(r))
        .or(refusals.first())
    else {
        return Ok(None);
    };
    let disjoint = found.arms.iter().any(|pair| pair.examples.shared == 0);
    let shared = || command(&asked.clone().shared(true));
    let help = match first {
        Obstacle::Unfinished { .. } if disjoint => "run it again to finish it".to_owned(),
        Obstacle::Unfinished { .. } => {
            format!(
                "run it again to finish it, or compare what was done:\n    {}",
                shared()
            )
        }
        Obstacle::DifferentData(_) if disjoint => {
            "no example is shared; run both on one dataset, with the same ids".to_owned()
        }
        Obstacle::DifferentData(_) => format!("compare the shared examples:\n    {}", shared()),
        Obstacle::DifferentJudge { .. } => {
            let again = command(&asked.clone().judge(a_judge(folders)?));
            format!("judge both sides' stored answers with one judge:\n    {again}")
        }
        Obstacle::DifferentMeasure { .. } => {
            "run both with the same `measures` and `traces`; answered calls are not repeated"
                .to_owned()
        }
        Obstacle::DifferentLabels => "leave `auroc` out of one side's `metrics`".to_owned(),
        _ => "read both from one dataset format, which decides the script".to_owned(),
    };
    let causes: Vec<_> = refusals
        .iter()
        .map(|r| r.describe(Language::English))
        .collect();
    let what = if is_about_data(first) {
        "these runs"
    } else {
        "some metrics"
    };
    let message = format!("cannot compare {what}: {}", causes.join("; "));
    Ok(Some(Error::input(message).with_help(help)))
}

/// One that the user already has: NEW's first, or else BASE's. `self` is another on each side.
fn a_judge([base, new]: [&RunFolder; 2]) -> Result<String, Error> {
    let arms = new
        .manifest()?
        .arms
        .into_iter()
        .chain(base.manifest()?.arms);
    let mut names = arms.flat_map(|arm| arm.judges).map(|judge| judge.name);
    Ok(names
        .find(|name| name != "self")
        .unwrap_or_else(|| "verifier".to_owned()))
}

fn command(asked: &Compare) -> String {
    let mut words = vec!["ragtrial compare".to_owned()];
    words.extend(
        asked
            .folders
            .iter()
            .map(|path| quoted(&path.to_string_lossy())),
    );
    words.extend(asked.shared.then(|| "--shared".to_owned()));
    words.extend(
        asked
            .judges
            .iter()
            .map(|judge| format!("--judge {}", quoted(judge))),
    );
    words.extend(asked.gate.then(|| "--gate".to_owned()));
    words.extend(
        asked
            .max_drops
            .iter()
            .map(|rule| format!("--max-drop {}", quoted(rule))),
    );
    words.extend(
        asked
            .out
            .iter()
            .map(|out| format!("--out {}", quoted(&out.to_string_lossy()))),
    );
    words.join(" ")
}

/// One word of a POSIX shell.
fn quoted(word: &str) -> String {
    match word
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./=@:,".contains(c))
    {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
