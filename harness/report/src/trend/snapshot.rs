//! What a trend needs of one run folder, and what changed between two.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use ragtrial_core::manifest::{ArmFacts, JudgeFacts, Manifest};
use ragtrial_core::{Metric, Result};
use ragtrial_data::folder::{RunFolder, SummaryRow, TrialRow};

use crate::compare::{Obstacle, likeness};
use crate::messages::Messages;

pub struct Snapshot {
    pub manifest: Manifest,
    /// Empty for a run that did not finish, whose means would cover only some questions.
    pub summary: Vec<SummaryRow>,
    /// For each arm, a hash of its examples in any order. A file's hash would not do, since a
    /// file of answers changes with every answer.
    examples: HashMap<String, u64>,
}

#[derive(Clone, Copy)]
pub struct Arm<'a> {
    facts: &'a ArmFacts,
    examples: Option<u64>,
}

impl Snapshot {
    pub fn read(path: &Path) -> Result<Self> {
        RunFolder::check_idle(path)?;
        let folder = RunFolder::open(path)?;
        let manifest = folder.manifest()?;
        let (mut summary, mut examples) = (Vec::new(), HashMap::new());
        if manifest.finished {
            summary = folder.rows()?.collect::<Result<_>>()?;
            for row in folder.columns::<TrialRow>(&["arm", "run", "example_hash"])? {
                let row = row?;
                if row.run == 1 {
                    let mut hasher = DefaultHasher::new();
                    row.example_hash.hash(&mut hasher);
                    let sum: &mut u64 = examples.entry(row.arm).or_default();
                    *sum = sum.wrapping_add(hasher.finish());
                }
            }
        }
        Ok(Self {
            manifest,
            summary,
            examples,
        })
    }

    /// `None` in a run that did not finish.
    pub fn arm(&self, name: &str) -> Option<Arm<'_>> {
        let facts = self.manifest.arms.iter().find(|arm| arm.name == name)?;
        let examples = self.examples.get(name).copied();
        self.manifest.finished.then_some(Arm { facts, examples })
    }
}

impl<'a> Arm<'a> {
    /// Why this metric, by this judge, cannot be compared with its value in `earlier`.
    pub fn breaks(
        self,
        earlier: Arm,
        metric: Metric,
        judge: Option<&str>,
        words: &Messages,
    ) -> Vec<String> {
        let data = (earlier.examples != self.examples).then(|| words.get("trend.change.data"));
        let gold = likeness::gold(metric, earlier.facts, self.facts).map(|obstacle| {
            words.get(match obstacle {
                Obstacle::DifferentLabels => "trend.change.labels",
                _ => "trend.change.scoring",
            })
        });
        let judges = earlier.judge(judge).zip(self.judge(judge));
        let judged = judges.and_then(|(old, new)| {
            let Obstacle::DifferentJudge {
                what,
                base: from,
                new: to,
            } = likeness::unlike(old, new)?
            else {
                return None;
            };
            let key = match what {
                "prompt" => "trend.change.judge_prompt",
                "version" => "trend.change.judge_version",
                _ => "trend.change.judge",
            };
            Some(words.fill(key, &[("name", &new.name), ("from", &from), ("to", &to)]))
        });
        let claims = likeness::claims(metric, earlier.facts, self.facts)
            .map(|_| words.get("trend.change.claims"));
        let measure = likeness::measure(metric, earlier.facts, self.facts)
            .map(|_| words.get("trend.change.measure"));
        [data, gold, judged, claims, measure]
            .into_iter()
            .flatten()
            .collect()
    }

    /// What breaks no line: another judge has a line of its own, and the generator is on trial.
    pub fn other_changes(self, earlier: Arm, words: &Messages) -> Vec<String> {
        let arms = [earlier.facts, self.facts];
        let judges = arms.map(|arm| {
            let mut names: Vec<_> = arm.judges.iter().map(|judge| judge.name.clone()).collect();
            names.sort();
            (!names.is_empty()).then(|| words.list(names))
        });
        let generators = arms.map(|arm| {
            let generator = arm.generator.as_ref()?;
            Some(
                generator
                    .model
                    .as_ref()
                    .map_or(&generator.name, |model| &model.name)
                    .clone(),
            )
        });
        let mut changes = Vec::new();
        for (key, names) in [
            ("trend.change.judges", judges),
            ("trend.change.generator", generators),
        ] {
            let [from, to] = names.map(|name| name.unwrap_or_else(|| words.get("format.missing")));
            if from != to {
                changes.push(words.fill(key, &[("from", &from), ("to", &to)]));
            }
        }
        let [old, new] = arms.map(|arm| Some(&arm.generator.as_ref()?.prompt.as_ref()?.sha256));
        if old.zip(new).is_some_and(|(old, new)| old != new) {
            changes.push(words.get("trend.change.generator_prompt"));
        }
        changes
    }

    fn judge(self, name: Option<&str>) -> Option<&'a JudgeFacts> {
        self.facts
            .judges
            .iter()
            .chain(&self.facts.detectors)
            .find(|judge| Some(judge.name.as_str()) == name)
    }
}
