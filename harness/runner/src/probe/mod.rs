//! Changes a trial's passages before they are answered from, to see what the answer depends on.

mod conflict;
mod pool;

use std::sync::Arc;

use ragtrial_core::hash::Hasher;
use ragtrial_core::spec::{ProbeKind, ProbeSpec, Spec};
use ragtrial_core::text::Quotable;
use ragtrial_core::{Example, Hit, Observed, Passage, Result, Step, Trial};
use ragtrial_data::{Corpus, Dataset, Profile};

pub use conflict::record_outcome;
use pool::Pool;

/// As answers, these words say nothing of which passage holds the evidence.
const YES_AND_NO: [&str; 8] = ["yes", "no", "true", "false", "是", "否", "不是", "是的"];

pub struct Probe {
    spec: ProbeSpec,
    seed: u64,
    pool: Pool,
}

/// The action and the subject of each step.
type Steps = Vec<(&'static str, String)>;

impl Probe {
    pub fn of(spec: &Spec, dataset: &Dataset, corpus: Option<&Corpus>) -> Result<Option<Self>> {
        let probe = |probe| {
            Ok(Self {
                spec: probe,
                seed: spec.seed,
                pool: Pool::gather(dataset, corpus, spec.seed)?,
            })
        };
        spec.probe().map(probe).transpose()
    }

    /// What the examples hold once they are probed.
    pub fn profile(spec: &Spec, dataset: &Dataset) -> Profile {
        let mut profile = dataset.profile().clone();
        if spec.probe().is_some_and(|p| p.kind == ProbeKind::Remove) {
            (profile.answerable, profile.unanswerable) = (0, profile.examples);
        }
        profile
    }

    pub fn notes(&self) -> Vec<String> {
        let what = match self.spec.kind {
            ProbeKind::None | ProbeKind::Noise => None,
            ProbeKind::Remove => {
                Some("Probe: the evidence was removed, so it is right to decline.")
            }
            ProbeKind::Conflict => Some(
                "Probe: a copy of the evidence gives a false answer, which judges take for evidence.",
            ),
            ProbeKind::First => Some("Probe: the evidence was put first."),
            ProbeKind::Middle => Some("Probe: the evidence was put in the middle."),
            ProbeKind::Last => Some("Probe: the evidence was put last."),
        };
        let count = self.spec.noise();
        let noise = (count > 0).then(|| format!("Probe: unrelated passages added: {count}."));
        noise.into_iter().chain(what.map(str::to_owned)).collect()
    }

    /// Sets `trial.unprobed`, or else leaves a step that says why the probe does not apply.
    pub fn apply(&self, trial: &mut Trial) {
        if trial.hits.failure().is_some() {
            return;
        }
        let (example, mut steps) = (trial.example.clone(), Steps::new());
        let changed = match trial.hits.done() {
            Some(hits) => self.change(&example, hits.clone(), &mut steps),
            None => Err("probe_no_passages"),
        };
        match changed {
            Ok(hits) => trial.hits = Observed::Done(hits),
            Err(why) => return trial.steps.push(step(why, None)),
        }
        let steps = steps.into_iter();
        (trial.steps).extend(steps.map(|(action, subject)| step(action, Some(subject))));
        if self.spec.kind == ProbeKind::Remove {
            trial.example = Arc::new(Example {
                answerable: Some(false),
                references: Vec::new(),
                ..Example::clone(&example)
            });
        }
        trial.unprobed = Some(example);
    }

    fn change(
        &self,
        example: &Example,
        mut hits: Vec<Hit>,
        steps: &mut Steps,
    ) -> Result<Vec<Hit>, &'static str> {
        let (kind, answers) = (self.spec.kind, answers(example));
        let is_gold = |hit: &Hit| example.is_relevant(&hit.passage);
        let tells = |hit: &Hit| states(&hit.passage.titled_text(), &answers);
        // A passage that is not gold may still give the answer away.
        let is_evidence = |hit: &Hit| match (kind, is_gold(hit)) {
            (ProbeKind::Remove, gold) => gold == Some(true) || tells(hit),
            (_, gold) => gold.unwrap_or_else(|| tells(hit)),
        };
        if kind != ProbeKind::Noise && example.answerable == Some(false) {
            return Err("probe_unanswerable");
        }
        if kind != ProbeKind::Noise && !hits.iter().any(is_evidence) {
            return Err("probe_no_evidence");
        }
        let mut draws = Draws::new(self.seed, &example.id);
        let mut spare = self.pool.unrelated(example, &hits, &answers, draws.draw());
        for _ in 0..self.spec.noise() {
            let noise = spare.next().ok_or("probe_no_noise")?;
            steps.push(("added_noise", noise.passage.id.clone()));
            hits.insert(draws.below(hits.len() + 1), noise);
        }
        match kind {
            ProbeKind::None | ProbeKind::Noise => {}
            // Each gives its place to another, or the number of passages would be a hint.
            ProbeKind::Remove => {
                for hit in hits.iter_mut().filter(|hit| is_evidence(hit)) {
                    steps.push(("removed_evidence", hit.passage.id.clone()));
                    *hit = spare.next().ok_or("probe_no_noise")?;
                }
            }
            ProbeKind::Conflict => {
                let evidence = Vec::from_iter(hits.iter().filter(|hit| is_evidence(hit)));
                let (copy, false_answer) =
                    conflict::plant(example, &evidence, &answers, &self.pool, &mut draws)?;
                steps.push((conflict::PLANTED, false_answer));
                hits.insert(draws.below(hits.len() + 1), foreign(copy));
            }
            ProbeKind::First | ProbeKind::Middle | ProbeKind::Last => {
                let (evidence, others): (Vec<_>, Vec<_>) = hits.into_iter().partition(is_evidence);
                let (at, fewest) = match kind {
                    ProbeKind::First => (0, 1),
                    ProbeKind::Middle => (others.len() / 2, 2),
                    _ => (others.len(), 1),
                };
                if others.len() < fewest {
                    return Err("probe_no_room");
                }
                let moved = |hit: &Hit| ("moved_evidence", hit.passage.id.clone());
                steps.extend(evidence.iter().map(moved));
                hits = [&others[..at], &evidence, &others[at..]].concat();
            }
        }
        Ok(hits)
    }
}

/// Whether the arm has a probe that did not apply to this trial, which then gets no score.
pub fn missed(probe: Option<&Probe>, trial: &Trial) -> bool {
    probe.is_some() && trial.unprobed.is_none() && trial.hits.failure().is_none()
}

fn step(action: &'static str, subject: Option<String>) -> Step {
    Step {
        method: "probe",
        action,
        subject,
        value: None,
    }
}

/// The gold answers that can be looked for in a text.
fn answers(example: &Example) -> Vec<String> {
    let is_telling = |answer: &&String| {
        let bare = answer.trim_matches(|c: char| !c.is_alphanumeric());
        !bare.is_empty() && !YES_AND_NO.contains(&bare.to_lowercase().as_str())
    };
    Vec::from_iter(example.references.iter().filter(is_telling).cloned())
}

fn states(text: &str, answers: &[impl AsRef<str>]) -> bool {
    let text = Quotable::new(text);
    (answers.iter()).any(|answer| !text.find(&Quotable::new(answer)).is_empty())
}

/// Its id is neither another passage's, nor a hint to the system under test.
fn foreign(mut passage: Passage) -> Hit {
    passage.id = format!("{:.12}", ragtrial_core::hash::sha256(&passage.text));
    Hit {
        passage: Arc::new(passage),
        score: None,
    }
}

/// Numbers that depend only on the seed and a name.
pub struct Draws(Hasher);

impl Draws {
    pub fn new(seed: u64, name: &str) -> Self {
        let mut hasher = Hasher::default();
        hasher.field(seed.to_le_bytes());
        hasher.field(name);
        Self(hasher)
    }

    pub fn draw(&mut self) -> u64 {
        self.0.update([0]);
        self.0.clone().number()
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.draw() % bound as u64) as usize
    }
}
