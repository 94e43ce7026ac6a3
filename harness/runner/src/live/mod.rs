//! A spec's detector, ready for answers that arrive one by one. Each is a trial without a dataset.

mod choice;

use std::sync::Arc;

use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{AfterAction, AfterAnswerSpec};
use ragtrial_core::{Error, Example, Observed, Result, Trial, text};
use ragtrial_detect::detectors::Suite;
use ragtrial_detect::{Extractor, Reviewer, scripts_read_by};
use ragtrial_models::{Caller, Door, DoorOptions, Prompts, TokenLogprob};
use ragtrial_pipeline::Generator;
use serde_json::json;

use crate::experiment::{Experiment, claims_model, generator_model, policy};
use crate::sampler::Authors;
use crate::stages::{generator, open_if_named};
use crate::trial::{Assessors, assess, given_hits, review, supplied_answer};
use crate::workshop::SpecWorkshop;
use choice::Chosen;
pub use choice::{Choice, Reference};

const ACTIONS: [AfterAction; 5] = [
    AfterAction::Cite,
    AfterAction::Annotate,
    AfterAction::Correct,
    AfterAction::Reject,
    AfterAction::ByRisk,
];

pub struct Live {
    chosen: Chosen,
    prompts: Prompts,
    generator: Option<Generator>,
    extractor: Option<Extractor>,
    detectors: Suite,
    reviewers: Vec<(AfterAction, Reviewer)>,
    /// Of the detector whose risk counts.
    pub decider: JudgeFacts,
    /// Of all that run, in the order of a trial's detections.
    pub components: Vec<JudgeFacts>,
    /// Changes with anything that can change a risk: methods, settings, models, prompts and files.
    pub fingerprint: String,
    pub reference: Option<Reference>,
}

impl Live {
    /// Downloads and loads every local model.
    pub async fn open(experiment: &Experiment, choice: &Choice, door: DoorOptions) -> Result<Self> {
        let chosen = Chosen::new(experiment, choice)?;
        let (spec, door) = (&chosen.spec, Door::forgetful(door)?);
        let prompts = crate::prompts::load(spec)?;
        let writer = match uses_generator(&chosen)? {
            true => open_if_named(generator_model(spec)?, &door).await?,
            false => None,
        };
        let generator = generator(spec, writer.clone(), &prompts)?.filter(|_| writer.is_some());
        let extractor = (open_if_named(claims_model(spec)?, &door).await?)
            .map(|model| Extractor::new(model, &prompts))
            .transpose()?;
        let workshop = SpecWorkshop::new(spec, &door, &prompts, chosen.scripts, writer);
        let detectors = Suite::open(&chosen.entries, &workshop).await?;
        let mut reviewers = Vec::new();
        for action in ACTIONS {
            let after = AfterAnswerSpec {
                action,
                ..spec.after_answer.clone().unwrap_or_default()
            };
            let decider = (action == AfterAction::ByRisk).then(|| chosen.decider.clone());
            let detector = policy::detector(spec, &after)?.or(decider);
            let reviewer = Reviewer::open(&after, &chosen.judge, detector, &workshop).await?;
            reviewers.push((action, reviewer));
        }
        drop(workshop);
        door.load_models().await?;

        let components = detectors.facts();
        let decider = components.iter().find(|c| c.name == chosen.decider.name);
        let decider = decider.cloned().unwrap_or_default();
        let parts = json!([
            decider.name,
            components,
            extractor.as_ref().map(Extractor::facts),
            generator.as_ref().map(Generator::facts),
            spec.seed,
        ]);
        Ok(Self {
            fingerprint: sha256(parts.to_string())[..16].to_owned(),
            reference: chosen.reference(&decider)?,
            chosen,
            prompts,
            generator,
            extractor,
            detectors,
            reviewers,
            decider,
            components,
        })
    }

    /// The most answers to check at once.
    pub fn concurrency(&self) -> usize {
        self.chosen.spec.concurrency
    }

    /// What an action's result depends on, beside [`Self::fingerprint`].
    pub fn actors(&self) -> Vec<JudgeFacts> {
        Vec::from_iter(self.reviewers.iter().map(|(_, reviewer)| reviewer.facts()))
    }

    /// What whoever starts the service must know.
    pub fn notes(&self) -> Vec<String> {
        let Chosen { spec, judge, .. } = &self.chosen;
        let mut notes = vec![format!("`{judge}` cites, annotates and corrects answers.")];
        let only = match self.scripts() {
            (true, false) => Some("Latin script"),
            (false, true) => Some("other scripts than Latin"),
            _ => None,
        };
        notes.extend(only.map(|only| format!("The calibration was fitted on {only} only.")));
        if spec.budget.is_some() {
            notes.push("`budget` limits runs, and not the service: use --rate.".to_owned());
        }
        if spec.system.is_some() {
            notes.push("The service does not ask `system` for samples.".to_owned());
        }
        notes
    }

    fn scripts(&self) -> (bool, bool) {
        scripts_read_by(&self.decider.models).unwrap_or((true, true))
    }

    /// Refuses text that the open models cannot read, since their scores would mean nothing.
    pub fn admit(&self, example: &Example) -> Result<()> {
        let passages = example.contexts.iter().flatten().map(|p| &p.text);
        let mut texts = passages.chain(&example.answer).chain([&example.question]);
        if self.scripts().1 || !texts.any(|text| text::needs_multilingual(text)) {
            return Ok(());
        }
        let cause = "the text is not in Latin script, and the detector was calibrated on no other";
        Err(Error::input(cause).with_help("calibrate on answers in this language too"))
    }

    /// The example's own answer, assessed without the claims that end by `checked_to`. A failure
    /// is in the trial; an error is one that would stop a run.
    pub async fn check(
        &self,
        example: Arc<Example>,
        tokens: &[TokenLogprob],
        checked_to: usize,
        caller: &Caller,
    ) -> Result<Trial> {
        let mut trial = begun(example);
        assess(&self.assessors(checked_to), &mut trial, tokens, caller).await?;
        Ok(trial)
    }

    /// The trial with the answer that the action leaves, and its steps.
    pub async fn act(
        &self,
        action: AfterAction,
        example: Arc<Example>,
        tokens: &[TokenLogprob],
        caller: &Caller,
    ) -> Result<Trial> {
        let (mut trial, by) = (begun(example), self.assessors(0));
        if let Some((_, reviewer)) = self.reviewers.iter().find(|(own, _)| *own == action) {
            review(reviewer, &by, &mut trial, &mut tokens.to_vec(), caller).await?;
        }
        Ok(trial)
    }

    fn assessors(&self, checked_to: usize) -> Assessors<'_> {
        Assessors {
            extractor: self.extractor.as_ref(),
            judges: &[],
            detectors: &self.detectors,
            authors: Authors {
                spec: &self.chosen.spec,
                prompts: &self.prompts,
                detectors: &self.chosen.entries,
                system: None,
                is_system_rehearsed: false,
                generator: self.generator.as_ref(),
            },
            grounds: true,
            checks_citations: false,
            has_text: true,
            checked_to,
            met_fitted_answer: None,
        }
    }
}

fn begun(example: Arc<Example>) -> Trial {
    let answer = example.answer.as_deref();
    Trial {
        run: 1,
        hits: given_hits(&example),
        answer: answer.map_or(Observed::Absent, |text| supplied_answer(text, false)),
        example,
        ..Trial::default()
    }
}

/// The generator writes no answer here, so it is opened only to draw samples or to stand for `self`.
fn uses_generator(chosen: &Chosen) -> Result<bool> {
    use ragtrial_core::spec::DetectorKind::{Selfcheck, SemanticEntropy, TokenUncertainty};
    let spec = &chosen.spec;
    let is_own = |name: &str| {
        crate::experiment::judge_name(spec, name).is_ok_and(|judge| judge.needs_generator())
    };
    let after = spec.after_answer.iter();
    let actors = after.flat_map(|after| [&after.corrector, &after.detector]);
    let mut is_used = is_own(&chosen.judge) || actors.flatten().any(|name| is_own(name));
    for entry in &mut chosen.entries.clone() {
        entry.visit(&mut |entry| {
            is_used |= match &mut entry.kind {
                None => is_own(&entry.name),
                Some(Selfcheck(_) | SemanticEntropy(_) | TokenUncertainty(_)) => true,
                Some(kind) => {
                    let uses = kind.uses();
                    (uses.models.into_iter().chain(uses.judges)).any(|name| is_own(name))
                }
            };
            Ok(())
        })?;
    }
    Ok(is_used)
}
