//! What a trend needs of one run folder, and what changed between two.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use ragtrial_core::manifest::{ArmFacts, JudgeFacts, Manifest};
use ragtrial_core::{Metric, Result};
use ragtrial_data::folder::{RunFolder, SummaryRow, TrialRow};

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
        let (old, new) = (earlier.facts, self.facts);
        let is_matched = matches!(metric, Metric::ExactMatch | Metric::F1);
        let changed = [
            ("trend.change.data", earlier.examples != self.examples),
            (
                "trend.change.scoring",
                is_matched && old.dataset.answer_scoring != new.dataset.answer_scoring,
            ),
            (
                "trend.change.labels",
                metric == Metric::Auroc && old.labels != new.labels,
            ),
        ];
        let changed = changed.into_iter().filter(|(_, changed)| *changed);
        let mut breaks: Vec<_> = changed.map(|(key, _)| words.get(key)).collect();
        if let Some((old, new)) = earlier.judge(judge).zip(self.judge(judge)) {
            let (name, from, to) = (&new.name, identity(old), identity(new));
            if from != to {
                breaks.push(words.fill(
                    "trend.change.judge",
                    &[("name", name), ("from", &from), ("to", &to)],
                ));
            }
            let [old, new] = [old, new].map(|judge| judge.prompt.as_ref().map(|p| &p.sha256));
            if old != new {
                breaks.push(words.fill("trend.change.judge_prompt", &[("name", name)]));
            }
        }
        breaks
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
            .find(|judge| Some(judge.name.as_str()) == name)
    }
}

/// Without the endpoint: the same model on another port is the same judge.
fn identity(judge: &JudgeFacts) -> String {
    let models = judge.models.iter().map(|model| match &model.sha256 {
        Some(hash) => format!("{} {hash:.8}", model.name),
        None => model.name.clone(),
    });
    let method =
        (judge.models.is_empty() || !judge.members.is_empty()).then(|| judge.method.clone());
    let parts: Vec<_> = models.chain(method).collect();
    format!("{} v{}", parts.join(" + "), judge.version)
}
