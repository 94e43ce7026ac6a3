//! An arm's labelled answers, each with the risk that every part gave it.

use std::collections::{HashMap, HashSet};

use ragtrial_core::calibration::fingerprint;
use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::{ArmFacts, JudgeFacts, LabelSource};
use ragtrial_core::{Error, Metric, Result, Status, suggest};
use ragtrial_data::folder::{RunFolder, ScoreRow, TrialRow};
use ragtrial_data::labels::{Labels, answers};
use ragtrial_stats::FEWEST_CLUSTERS_TO_TEST;

/// Of each class.
const FEWEST_ANSWERS: usize = 10;

pub struct Labelled {
    pub arm: ArmFacts,
    pub labels: &'static str,
    pub parts: Vec<JudgeFacts>,
    pub unused: Vec<String>,
    pub answers: Vec<Answer>,
    pub sources: usize,
    pub failed: usize,
    pub not_applicable: usize,
}

pub struct Answer {
    pub hallucinated: bool,
    pub weight: f64,
    /// Counts from 0. Answers share one if they share a `group`, or else their passages.
    pub source: usize,
    pub fingerprint: String,
    /// One for each part; `None` where it does not apply.
    pub risks: Vec<Option<f64>>,
}

struct Trial {
    row: TrialRow,
    imported: Option<bool>,
    source: String,
}

impl Labelled {
    pub fn read(folder: &RunFolder, arm: Option<&str>, names: &[String]) -> Result<Self> {
        let manifest = folder.manifest()?;
        if !manifest.finished {
            let cause = format!("the run in {} did not finish", folder.path().display());
            return Err(Error::input(cause).with_help("run its command again, then calibrate"));
        }
        let arm = choose_arm(manifest.arms, arm)?;
        let mut trials = read_trials(folder, &arm.name)?;
        let labels = choose_labels(&arm, &mut trials)?;
        let mut labelled = Self {
            parts: choose_parts(&arm, names)?,
            arm,
            labels,
            unused: Vec::new(),
            answers: Vec::new(),
            sources: 0,
            failed: 0,
            not_applicable: 0,
        };
        labelled.join(folder, trials)?;
        labelled.check_enough()?;
        labelled.drop_flat_parts()?;
        Ok(labelled)
    }

    fn join(&mut self, folder: &RunFolder, trials: Vec<Trial>) -> Result<()> {
        let (mut risks, mut failed) = (HashMap::new(), HashSet::new());
        for row in folder.rows::<ScoreRow>()? {
            let row = row?;
            let is_own = |part: &JudgeFacts| row.judge.as_ref() == Some(&part.name);
            let is_risk = row.arm == self.arm.name && row.metric == Metric::Risk.to_string();
            if let Some(part) = self.parts.iter().position(is_own).filter(|_| is_risk) {
                let key = (row.example_id, row.run);
                failed.extend((row.status == Status::Failed).then(|| key.clone()));
                risks.entry(key).or_insert(vec![None; self.parts.len()])[part] = row.value;
            }
        }
        let mut sources = HashMap::new();
        for Trial { row, source, .. } in trials {
            let weight = row.weight.unwrap_or(1.0);
            let Some(hallucinated) = row.label.filter(|_| weight > 0.0) else {
                continue;
            };
            let key = (row.example_id, row.run);
            let risks = risks.remove(&key).unwrap_or_default();
            if failed.contains(&key) {
                self.failed += 1;
            } else if risks.iter().all(Option::is_none) {
                self.not_applicable += 1;
            } else {
                let source = *sources.entry(source).or_insert(self.sources);
                self.sources = sources.len();
                self.answers.push(Answer {
                    hallucinated,
                    weight,
                    source,
                    fingerprint: fingerprint(&row.question, &row.answer.unwrap_or_default()),
                    risks,
                });
            }
        }
        Ok(())
    }

    fn check_enough(&self) -> Result<()> {
        let class = |is| self.answers.iter().filter(move |a| a.hallucinated == is);
        let distinct = |is| HashSet::<_>::from_iter(class(is).map(|a| (a.source, &a.fingerprint)));
        let sources = |is| HashSet::<_>::from_iter(class(is).map(|a| a.source)).len();
        let (bad, sound) = (distinct(true).len(), distinct(false).len());
        let fewest_sources = sources(true).min(sources(false));
        let (cause, help) = if bad + sound == 0 {
            let cause = format!(
                "no labelled answer has a risk: a part failed on {}, and none applied to {}",
                self.failed, self.not_applicable
            );
            (cause, "the run's report gives the reasons")
        } else if bad == 0 || sound == 0 {
            let class = if bad == 0 { "sound" } else { "hallucinated" };
            let cause = format!("all {} labelled answers are {class}", bad + sound);
            (cause, "calibration needs answers of both classes")
        } else if bad.min(sound) < FEWEST_ANSWERS {
            let cause = format!(
                "too few labels: {bad} hallucinated and {sound} sound answers, where calibration \
                 needs {FEWEST_ANSWERS} of each"
            );
            (cause, "label more; `ragtrial labels export` draws a sample")
        } else if fewest_sources < FEWEST_CLUSTERS_TO_TEST {
            let cause = format!(
                "too few sources: the answers of one class have {fewest_sources}, where \
                 calibration needs {FEWEST_CLUSTERS_TO_TEST}"
            );
            (
                cause,
                "answers that share a `group`, or their contexts, are one source; label others",
            )
        } else {
            return Ok(());
        };
        Err(Error::input(cause).with_help(help))
    }

    fn drop_flat_parts(&mut self) -> Result<()> {
        for part in (0..self.parts.len()).rev() {
            let mut risks = self.answers.iter().filter_map(|answer| answer.risks[part]);
            let first = risks.next();
            if risks.all(|risk| Some(risk) == first) {
                self.unused.insert(0, self.parts.remove(part).name);
                (self.answers.iter_mut()).for_each(|answer| _ = answer.risks.remove(part));
            }
        }
        if self.parts.is_empty() {
            let names = self.unused.join(", ");
            let cause = format!("the risks of {names} are the same on every labelled answer");
            return Err(Error::input(cause).with_help("add another judge or detector"));
        }
        Ok(())
    }
}

fn choose_arm(mut arms: Vec<ArmFacts>, name: Option<&str>) -> Result<ArmFacts> {
    let names: Vec<&str> = arms.iter().map(|arm| arm.name.as_str()).collect();
    match (name, names.iter().position(|known| Some(*known) == name)) {
        (_, Some(at)) => Ok(arms.remove(at)),
        (None, _) if names.len() == 1 => Ok(arms.remove(0)),
        (None, _) => Err(Error::input(format!("the run has {} arms", names.len()))
            .with_help(format!("name one with --arm: {}", names.join(", ")))),
        (Some(name), _) => Err(suggest::unknown("arm", name, &names, &[])),
    }
}

fn choose_parts(arm: &ArmFacts, names: &[String]) -> Result<Vec<JudgeFacts>> {
    let all = (arm.scorers(Metric::Risk))
        .filter(|_| arm.metrics.contains(&Metric::Risk))
        .filter(|facts| !matches!(facts.kind(), Some("fusion" | "cascade")));
    let known: Vec<&str> = all.clone().map(|facts| facts.name.as_str()).collect();
    if known.is_empty() {
        let help = "run a judge or a detector other than a cascade, with `risk` among the metrics";
        return Err(Error::input("the run has no risks to calibrate").with_help(help));
    }
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(suggest::unknown("part", name, &known, &[]));
    }
    let chosen = all.filter(|facts| names.is_empty() || names.contains(&facts.name));
    Ok(chosen.cloned().collect())
}

fn read_trials(folder: &RunFolder, arm: &str) -> Result<Vec<Trial>> {
    let (imported, mut trials) = (Labels::read(folder)?.labels, Vec::new());
    for (row, answer) in folder.rows::<TrialRow>()?.zip(answers(folder)?) {
        let (row, answer) = (row?, answer?);
        if row.arm == arm {
            let source = match (&row.group, &answer.passages[..]) {
                (Some(group), _) => group.clone(),
                (None, []) if row.question.is_empty() => row.example_id.clone(),
                (None, []) => row.question.clone(),
                (None, passages) => sha256(passages.join("\n")),
            };
            let label = answer.id().and_then(|id| imported.get(&id));
            trials.push(Trial {
                imported: label.map(|label| label.hallucinated),
                source,
                row,
            });
        }
    }
    Ok(trials)
}

/// People's labels come before those from gold answers, and the kinds are never mixed.
fn choose_labels(arm: &ArmFacts, trials: &mut [Trial]) -> Result<&'static str> {
    let has_imported = trials.iter().any(|trial| trial.imported.is_some());
    match (arm.labels, has_imported) {
        (Some(LabelSource::Dataset), _) => Ok("dataset"),
        (_, true) => {
            (trials.iter_mut()).for_each(|trial| trial.row.label = trial.imported);
            Ok("imported")
        }
        (Some(LabelSource::Gold), _) => Ok("gold"),
        (None, _) => Err(Error::input(format!("{} has no labels", arm.dataset.name))
            .with_help("add a `hallucinated` column, or use `ragtrial labels` on a run folder")),
    }
}
