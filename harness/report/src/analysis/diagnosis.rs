//! Where an arm's bad answers come from, and what mending each stage would gain.

use ragtrial_core::manifest::Manifest;
use ragtrial_core::{Cause, Result, Status};
use ragtrial_data::folder::{DiagnosisRow, RunFolder};
use ragtrial_stats::paired_difference;
use serde::Serialize;

use super::Estimate;
use super::measure::{Measure, Why};
use super::stream::Stream;
use super::tally::Tally;
use super::trials::Trials;

#[derive(Clone, Debug, Serialize)]
pub struct Diagnoses {
    /// The trials that are known to be sound or bad. Shares are of these.
    pub checked: u64,
    /// Why the others are not, commonest first.
    pub unchecked: Vec<(String, u64)>,
    pub bad: u64,
    pub bad_share: Measure,
    pub symptoms: Vec<(String, u64)>,
    /// One for each cause, in the pipeline's order.
    pub stages: Vec<Stage>,
    pub failed_replays: u64,
    /// How many answers the other retriever made sound, and how many it was tried on.
    pub other_retriever: (u64, u64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Stage {
    pub cause: &'static str,
    pub bad: u64,
    pub confirmed: u64,
    pub not_borne_out: u64,
    /// Its share of the bad answers.
    pub of_bad: Measure,
    /// The most that mending it could add to the share of sound answers.
    pub of_checked: Measure,
    /// What the gold evidence added, in the trials that lost some here. `None` without a replay.
    pub gain: Option<Measure>,
    /// Those trials, sound ones included, and how many of them were replayed.
    pub lost: u64,
    pub replayed: u64,
}

impl Stage {
    /// Whether there is anything to mend here.
    pub fn could_gain(&self) -> bool {
        self.cause != Cause::Unknown.as_str() && self.bad + self.replayed > 0
    }
}

/// What is kept of a checked trial.
#[derive(Clone, Copy)]
struct Kept {
    cause: Option<Cause>,
    confirmed: Option<bool>,
    lost_in: Option<Cause>,
    /// 1 if the gold evidence mended the answer, and -1 if it spoiled it.
    change: Option<f64>,
}

/// `None` where no arm has a diagnosis.
pub fn open(folder: &RunFolder, manifest: &Manifest) -> Result<Option<Stream<DiagnosisRow>>> {
    let columns = [
        "status",
        "reason",
        "symptom",
        "cause",
        "confirmed",
        "lost_in",
        "with_gold",
        "with_other_retriever",
        "replay_failures",
    ];
    let is_wanted = manifest.arms.iter().any(|arm| arm.diagnosis.is_some());
    is_wanted
        .then(|| Stream::open(folder, &columns, |row: &DiagnosisRow| &row.arm))
        .transpose()
}

/// `None` for an arm without rows.
pub fn read(
    arm: &str,
    trials: &Trials,
    rows: &mut Stream<DiagnosisRow>,
) -> Result<Option<Diagnoses>> {
    let (mut kept, mut at) = (Vec::new(), 0);
    let (mut unchecked, mut symptoms) = (Tally::default(), Tally::default());
    let (mut failed_replays, mut other_retriever) = (0, (0, 0));
    let is_sound = |outcome: &str| outcome == DiagnosisRow::SOUND;
    // A later release may name a cause that this one does not know.
    let cause = |name: String| {
        let mut known = Cause::ALL.into_iter();
        (known.find(|cause| cause.as_str() == name)).unwrap_or(Cause::Unknown)
    };
    while let Some(row) = rows.next_of(arm)? {
        kept.resize(trials.all.len(), None);
        at = trials.find(at, &row.example_id, row.run, rows)?;
        if row.status != Status::Ok {
            let reason = row.reason.filter(|_| row.status == Status::NotApplicable);
            unchecked.add(Some(reason.as_deref().unwrap_or(row.status.as_str())), 1);
            continue;
        }
        if row.symptom.is_some() {
            symptoms.add(row.symptom.as_deref(), 1);
        }
        failed_replays += row.replay_failures.len() as u64;
        if let Some(outcome) = &row.with_other_retriever {
            other_retriever.0 += u64::from(is_sound(outcome));
            other_retriever.1 += 1;
        }
        let before = f64::from(row.symptom.is_none());
        kept[at] = Some(Kept {
            cause: row.cause.map(cause),
            confirmed: row.confirmed,
            lost_in: row.lost_in.map(cause),
            change: (row.with_gold).map(|outcome| f64::from(is_sound(&outcome)) - before),
        });
    }
    let table = Table {
        trials,
        kept: &kept,
    };
    Ok((!kept.is_empty()).then(|| Diagnoses {
        checked: table.count(|_| true),
        unchecked: unchecked.commonest(),
        bad: table.count(|trial| trial.cause.is_some()),
        bad_share: table.share(|trial| trial.cause.is_some()),
        symptoms: symptoms.commonest(),
        stages: Cause::ALL.map(|cause| table.stage(cause)).into(),
        failed_replays,
        other_retriever,
    }))
}

struct Table<'a> {
    trials: &'a Trials,
    /// By trial; `None` for one that was not checked.
    kept: &'a [Option<Kept>],
}

impl Table<'_> {
    fn count(&self, wanted: impl Fn(Kept) -> bool) -> u64 {
        let checked = self.kept.iter().flatten();
        checked.filter(|trial| wanted(**trial)).count() as u64
    }

    fn share(&self, wanted: impl Fn(Kept) -> bool) -> Measure {
        let value = |trial: usize| self.kept[trial].map(|trial| f64::from(wanted(trial)));
        let estimate = Estimate::of_fractions(self.trials.question_means(value));
        Measure::of(estimate, Why::NothingScored)
    }

    /// A question weighs as much as it goes wrong, so that the causes' shares add up to 1 and
    /// agree with their shares of all trials.
    fn share_of_bad(&self, cause: Cause) -> Measure {
        let is = |wanted: fn(Option<Cause>, Cause) -> bool| {
            let value = move |t: usize| self.kept[t].map(|t| f64::from(wanted(t.cause, cause)));
            self.trials.question_means(value)
        };
        let (bad, own) = (is(|c, _| c.is_some()), is(|c, own| c == Some(own)));
        let parts = bad.zip(own).filter(|(bad, _)| bad.value > 0.0);
        let estimate = Estimate::of_fractions(parts.map(|(bad, mut own)| {
            (own.value, own.weight) = (own.value / bad.value, own.weight * bad.value);
            own
        }));
        Measure::of(estimate, Why::NothingScored)
    }

    fn stage(&self, cause: Cause) -> Stage {
        let is_own = |trial: Kept| trial.cause == Some(cause);
        let change = |trial: Kept| trial.change.filter(|_| trial.lost_in == Some(cause));
        let replayed = self.count(|trial| change(trial).is_some());
        let value = |trial: usize| self.kept[trial].map(|trial| change(trial).unwrap_or(0.0));
        let gain = paired_difference(self.trials.question_means(value)).map(|found| Estimate {
            mean: found.estimate.mean,
            interval: found.fraction_interval(),
        });
        Stage {
            cause: cause.as_str(),
            bad: self.count(is_own),
            confirmed: self.count(|trial| is_own(trial) && trial.confirmed == Some(true)),
            not_borne_out: self.count(|trial| is_own(trial) && trial.confirmed == Some(false)),
            of_bad: self.share_of_bad(cause),
            // The lost evidence may also mend an answer that was put down to its citations.
            of_checked: self.share(|trial| is_own(trial) || change(trial) == Some(1.0)),
            gain: (replayed > 0).then(|| Measure::of(gain, Why::NothingScored)),
            lost: self.count(|trial| trial.lost_in == Some(cause)),
            replayed,
        }
    }
}
