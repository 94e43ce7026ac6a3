//! What a comparison found. These types are also the JSON of `ragtrial compare`.

use ragtrial_core::{Direction, Metric};
use ragtrial_stats::{Change, Conclusion};
use serde::Serialize;

use super::likeness::Series;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    /// How many distinct tests Holm's correction is over.
    pub tests: usize,
    pub arms: Vec<ArmPair>,
    pub arms_only_in_base: Vec<String>,
    pub arms_only_in_new: Vec<String>,
}

impl Comparison {
    /// Each distinct reason why a metric was refused.
    pub fn refusals(&self) -> Vec<&Obstacle> {
        let mut distinct = Vec::new();
        let differences = self.arms.iter().flat_map(|pair| &pair.differences);
        for obstacle in differences.filter_map(|difference| difference.reason.as_ref()) {
            if obstacle.is_refusal() && !distinct.contains(&obstacle) {
                distinct.push(obstacle);
            }
        }
        distinct
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ArmPair {
    pub base_arm: String,
    pub new_arm: String,
    /// Their places in their manifests.
    #[serde(skip)]
    pub indexes: [usize; 2],
    pub examples: Overlap,
    pub differences: Vec<Difference>,
    pub warnings: Vec<Warning>,
    /// The lost examples, then the gained ones.
    pub flips: Vec<Flip>,
    /// How many examples flipped, listed or not.
    pub n_flips: u64,
}

/// How the sides' examples match.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Overlap {
    pub shared: u64,
    pub only_in_base: u64,
    pub only_in_new: u64,
    /// The same id, with another question or other gold data.
    pub changed: u64,
    /// The id of the first example that is not shared.
    pub first_unshared: Option<String>,
}

/// One metric, by one judge where it needs one, on the questions that both sides scored.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub metric: Metric,
    pub judge: Option<String>,
    pub base: Option<f64>,
    pub new: Option<f64>,
    pub difference: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub p: Option<f64>,
    pub p_holm: Option<f64>,
    pub verdict: Verdict,
    /// The smallest change that this sample would find four times in five.
    pub detectable: Option<f64>,
    /// How many more questions would find the observed difference as often.
    pub more_questions: Option<u64>,
    pub n_questions: u64,
    /// How many questions moved the good way and the bad way. `None` for a metric of whole runs.
    pub gained: Option<u64>,
    pub lost: Option<u64>,
    /// Why the difference or its test is missing.
    pub reason: Option<Obstacle>,
    #[serde(skip)]
    pub(super) change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Worse,
    Better,
    /// These two are for a metric that is not a quality of the system.
    Lower,
    Higher,
    NoDetectableChange,
    NotCompared,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Worse => "worse",
            Self::Better => "better",
            Self::Lower => "lower",
            Self::Higher => "higher",
            Self::NoDetectableChange => "no_detectable_change",
            Self::NotCompared => "not_compared",
        }
    }
}

/// What keeps a metric from being compared or tested.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Obstacle {
    DifferentData(Overlap),
    Unfinished {
        side: &'static str,
    },
    /// `what` is `name`, `method`, `version`, `model`, `prompt` or `claims`.
    DifferentJudge {
        what: &'static str,
        base: String,
        new: String,
    },
    /// `what` is `model`, `prompt`, `method`, `version`, `setting` or `file`.
    DifferentMeasure {
        what: &'static str,
        base: String,
        new: String,
    },
    DifferentScoring {
        base: String,
        new: String,
    },
    DifferentLabels,
    OnlyInBase,
    OnlyInNew,
    /// BASE has values, and no question has one on both sides.
    LostInNew,
    NoValue,
    TooFewQuestions,
}

impl Obstacle {
    /// Whether both sides may have numbers, which do not mean the same.
    pub fn is_refusal(&self) -> bool {
        use Obstacle::*;
        !matches!(
            self,
            OnlyInBase | OnlyInNew | LostInNew | NoValue | TooFewQuestions
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Warning {
    /// The shares of trials.
    Failures {
        base: f64,
        new: f64,
    },
    Refusals {
        base: f64,
        new: f64,
    },
    Unfinished {
        side: &'static str,
    },
    Weights {
        examples: u64,
    },
    Endpoint {
        judge: String,
    },
    /// Its model wrote one side's answers and not the other's.
    OwnJudge {
        judge: String,
    },
}

/// An example on which a quality metric moved by half its scale or more.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Flip {
    pub example_id: String,
    /// By the first of its `moves`.
    pub gained: bool,
    pub moves: Vec<Move>,
    pub question: String,
    pub references: Vec<String>,
    /// Of several runs, those that show the change best.
    pub base_answer: Option<String>,
    pub new_answer: Option<String>,
    /// Those trials' rows in their tables.
    #[serde(skip)]
    pub(super) rows: [usize; 2],
}

#[derive(Clone, Debug, Serialize)]
pub struct Move {
    pub metric: Metric,
    pub judge: Option<String>,
    pub base: f64,
    pub new: f64,
}

/// A difference, signed so that more is better. A metric that is neither counts as higher.
pub(super) fn gain(metric: Metric, difference: f64) -> f64 {
    match metric.direction() {
        Direction::Lower => -difference,
        Direction::Higher | Direction::Neither => difference,
    }
}

impl Difference {
    pub(super) fn without_value(series: &Series, reason: Obstacle) -> Self {
        Self {
            metric: series.metric,
            judge: series.judge().map(str::to_owned),
            base: None,
            new: None,
            difference: None,
            ci_low: None,
            ci_high: None,
            p: None,
            p_holm: None,
            verdict: Verdict::NotCompared,
            detectable: None,
            more_questions: None,
            n_questions: 0,
            gained: None,
            lost: None,
            reason: Some(reason),
            change: None,
        }
    }

    pub(super) fn of(series: &Series, change: Change, n_questions: usize) -> Self {
        Self {
            base: Some(change.base),
            new: Some(change.new),
            difference: Some(change.difference),
            ci_low: change.test.map(|test| test.interval.0),
            ci_high: change.test.map(|test| test.interval.1),
            p: change.test.map(|test| test.p),
            verdict: Verdict::NoDetectableChange,
            n_questions: n_questions as u64,
            reason: change.test.is_none().then_some(Obstacle::TooFewQuestions),
            change: Some(change),
            ..Self::without_value(series, Obstacle::NoValue)
        }
    }

    pub(super) fn conclude(&mut self, conclusion: Option<Conclusion>) {
        let Some((found, difference)) = conclusion.zip(self.difference) else {
            return;
        };
        let more = |growth: f64| (self.n_questions as f64 * (growth - 1.0)).ceil() as u64;
        self.p_holm = Some(found.p_holm);
        self.detectable = found.detectable;
        self.more_questions = found.growth.map(|growth| more(growth).max(1));
        self.verdict = match (self.is_quality(), gain(self.metric, difference) > 0.0) {
            _ if !found.changed => Verdict::NoDetectableChange,
            (true, true) => Verdict::Better,
            (true, false) => Verdict::Worse,
            (false, true) => Verdict::Higher,
            (false, false) => Verdict::Lower,
        };
    }

    pub fn is_quality(&self) -> bool {
        self.metric.direction() != Direction::Neither
    }

    pub fn interval(&self) -> Option<(f64, f64)> {
        self.ci_low.zip(self.ci_high)
    }
}
