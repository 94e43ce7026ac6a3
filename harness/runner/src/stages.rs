//! An arm's system, generator and judges, connected to their models.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ragtrial_core::manifest::{ArmFacts, JudgeFacts, SystemFacts};
use ragtrial_core::spec::{ModelSpec, Spec};
use ragtrial_core::{Result, Stage};
use ragtrial_detect::detectors::{Suite, Workshop};
use ragtrial_detect::{Extractor, Judge};
use ragtrial_models::{Door, Model, Prompts};
use ragtrial_pipeline::{Generator, RetrieverModels, System};

use crate::experiment::{JudgeName, claims_model, generator_model, retriever_models};
use crate::measurers::Measurers;
use crate::mitigation::Mitigation;
use crate::plan::Plan;
use crate::policies::Policies;
use crate::sampler::Authors;
use crate::survey::Survey;
use crate::traces::Tracer;
use crate::trial::Assessors;
use crate::trial::diagnose::Diagnoser;
use crate::workshop::SpecWorkshop;

const FITTED_HERE: &str = "A calibration was fitted on answers that are scored here, so its \
    detector looks better than it is. Report on other data.";

pub struct Stages {
    pub plan: Plan,
    pub system: Option<Arc<System>>,
    /// In a dry run, the system whose samples are counted and then assumed.
    pub rehearsed_system: Option<Arc<System>>,
    pub generator: Option<Generator>,
    pub mitigation: Option<Mitigation>,
    pub policies: Policies,
    /// `None` when the claims are sentences.
    pub extractor: Option<Extractor>,
    pub judges: Vec<(String, Arc<dyn Judge>)>,
    pub detectors: Suite,
    pub diagnoser: Option<Diagnoser>,
    pub measurers: Measurers,
    pub tracer: Option<Tracer>,
    /// How many alternatives to each of the answer's tokens the detectors need.
    pub logprobs: Option<u8>,
    /// Some trial's answer is one that a detector's calibration was fitted on.
    pub met_fitted_answer: AtomicBool,
    /// The example whose first trial accounts for the calls that indexed the corpus.
    pub bears_index: Option<String>,
    /// How long each search took, where that is asked for.
    pub searches: Option<crate::resources::Times>,
    /// The models that write and judge.
    chatting: Vec<(Stage, Model)>,
}

impl Stages {
    /// Finds or downloads each model, and calls none. A system is asked every question first, since
    /// its replies decide which metrics and judges the arm needs.
    pub async fn open(mut plan: Plan, door: &Door) -> Result<Self> {
        let searching = open_retriever_models(&plan, door).await?;
        let bears_index = match searching.index_by_calls() {
            true => plan
                .dataset
                .examples()?
                .next()
                .transpose()?
                .map(|first| first.id),
            false => None,
        };
        plan.retriever_models = searching.clone();
        let system = match plan.spec.system.as_ref().zip(plan.spec.system_role()) {
            Some((spec, role)) => Some(Arc::new(System::open(spec, role, door)?)),
            None => None,
        };
        if let Some(system) = &system {
            let survey = Survey::take(&plan, system).await?;
            plan = plan.knowing(survey)?;
            plan.retriever_models = searching;
        }
        let writer = open_if_named(generator_model(&plan.spec)?, door).await?;
        let mut chatting = Vec::from_iter(writer.clone().map(|model| (Stage::Generate, model)));
        let generator = generator(&plan.spec, writer.clone(), &plan.prompts)?;
        let splitter = claims_model(&plan.spec)?.filter(|_| plan.reads_claims());
        let extractor = (open_if_named(splitter, door).await?)
            .map(|model| Extractor::new(model, &plan.prompts))
            .transpose()?;
        let workshop = SpecWorkshop::new(&plan.spec, door, &plan.prompts, plan.scripts(), writer);
        let mut judges = Vec::new();
        for (name, _) in &plan.judges {
            judges.push((name.clone(), workshop.judge(name).await?));
        }
        let detectors = Suite::open(&plan.detectors, &workshop).await?;
        let measurers = Measurers::open(&plan, &workshop, door).await?;
        let mitigation = Mitigation::open(&plan.spec, &workshop).await?;
        let policies = Policies::open(&plan, &workshop).await?;
        let tracer = Tracer::open(&plan, &workshop).await?;
        let opened = workshop.finish();
        chatting.extend(opened.models.into_iter().map(|model| (Stage::Judge, model)));
        let diagnoser = Diagnoser::open(&plan, door).await?;
        Ok(Self {
            plan,
            system,
            rehearsed_system: None,
            generator,
            mitigation,
            policies,
            extractor,
            judges,
            detectors,
            measurers,
            tracer,
            diagnoser,
            logprobs: opened.logprobs,
            met_fitted_answer: AtomicBool::new(false),
            bears_index,
            searches: None,
            chatting,
        })
    }

    pub fn assessors(&self) -> Assessors<'_> {
        let (plan, rehearsed) = (&self.plan, self.rehearsed_system.as_deref());
        let system = self.system.as_deref().or(rehearsed);
        let reads_citations = plan.facts.metrics.iter().any(|metric| metric.is_citation());
        Assessors {
            extractor: self.extractor.as_ref(),
            judges: &self.judges,
            detectors: &self.detectors,
            authors: Authors {
                spec: &plan.spec,
                prompts: &plan.prompts,
                detectors: &plan.detectors,
                system: system.filter(|system| system.facts().role.generates()),
                is_system_rehearsed: rehearsed.is_some(),
                generator: self.generator.as_ref(),
            },
            grounds: plan.grounds_claims(),
            checks_citations: plan.setting.citing && reads_citations,
            has_text: plan.survey.holding().text,
            checked_to: 0,
            met_fitted_answer: Some(&self.met_fitted_answer),
        }
    }

    pub fn facts(&self) -> ArmFacts {
        let mut facts = self.plan.facts.clone();
        facts.system = self.system.as_ref().map(|system| SystemFacts {
            most_passages: self.plan.survey.most_passages(&self.plan.spec),
            ..system.facts().clone()
        });
        facts.generator = self.generator.as_ref().map(Generator::facts);
        facts.extractor = self.extractor.as_ref().map(|extractor| JudgeFacts {
            name: self.plan.spec.claims.clone(),
            ..extractor.facts()
        });
        let writer = facts
            .generator
            .as_ref()
            .and_then(|generator| generator.model.as_ref());
        for (name, judge) in &self.judges {
            let judge_facts = judge.facts();
            let is_self = judge_facts.members.is_empty()
                && writer.is_some_and(|writer| judge_facts.models.contains(writer));
            facts.judges.push(JudgeFacts {
                name: name.clone(),
                is_self,
                ..judge_facts
            });
            facts.notes.extend(judge.notes());
        }
        if let Some(mitigation) = &self.mitigation {
            facts.mitigation = Some(mitigation.facts());
            facts.notes.extend(mitigation.notes(&facts.judges));
        }
        facts.detectors = self.detectors.facts();
        facts.notes.extend(self.detectors.notes());
        self.policies.describe(&mut facts);
        facts.measures.extend(self.measurers.facts());
        facts.notes.extend(self.measurers.notes());
        if let Some(tracer) = &self.tracer {
            tracer.describe(&mut facts);
        }
        if let Some(diagnoser) = &self.diagnoser {
            facts.diagnosis = Some(diagnoser.facts(self));
            facts.notes.extend(diagnoser.note());
        }
        if self.met_fitted_answer.load(Relaxed) {
            facts.notes.push(FITTED_HERE.to_owned());
        }
        if let Some(retriever) = &mut facts.retriever {
            retriever.prompts = self.plan.retriever_models.prompts();
        }
        let unused = crate::prompts::unused(&self.plan.prompts, &facts);
        facts.notes.extend(unused);
        if let Some(retriever) = &mut facts.retriever {
            let models = self.plan.retriever_models.all();
            let cuts = models.clone().filter_map(Model::note_on_cuts);
            facts.notes.extend(cuts);
            retriever.models = models.map(|model| model.info().facts.clone()).collect();
        }
        self.add_unapplied(&mut facts);
        facts.notes.extend(self.plan.shard.map(crate::shards::note));
        // A judge that is also in a panel has said everything twice.
        let mut said = std::collections::HashSet::new();
        facts.notes.retain(|note| said.insert(note.clone()));
        facts
    }

    /// What an endpoint did not apply is known only from its replies.
    fn add_unapplied(&self, facts: &mut ArmFacts) {
        for (stage, model) in &self.chatting {
            let (name, writes) = (&model.info().facts.name, *stage == Stage::Generate);
            let role = if writes { "generator" } else { "judge" };
            for setting in model.unapplied(*stage) {
                let what = match setting.as_str() {
                    "temperature" => "did not apply the temperature that was asked for",
                    "seed" => "took no seed, so a new run may get other replies",
                    "thinking" => "could answer only with its thinking turned off",
                    _ => "gave no log-probabilities",
                };
                facts.notes.push(format!("The {role} {name} {what}."));
                if let Some(generator) = facts.generator.as_mut().filter(|_| writes) {
                    generator.temperature.take_if(|_| setting == "temperature");
                }
            }
        }
    }
}

pub async fn open_retriever_models(plan: &Plan, door: &Door) -> Result<RetrieverModels> {
    let mut opened: [Option<Model>; 4] = Default::default();
    for (model, spec) in opened.iter_mut().zip(retriever_models(&plan.spec)?) {
        *model = open_if_named(spec, door).await?;
    }
    let mut searching = plan.retriever_models.clone().with(opened, &plan.prompts)?;
    searching.cache = door.cache_folder();
    Ok(searching)
}

pub fn generator(
    spec: &Spec,
    writer: Option<Model>,
    prompts: &Prompts,
) -> Result<Option<Generator>> {
    Ok(match (&spec.generator, writer) {
        (Some(spec), Some(model)) => Some(Generator::with_model(spec, model, prompts)?),
        (Some(_), None) => Some(Generator::extractive()),
        (None, _) => None,
    })
}

pub async fn open_if_named(spec: Option<ModelSpec>, door: &Door) -> Result<Option<Model>> {
    match spec {
        Some(spec) => door.model(&spec).await.map(Some),
        None => Ok(None),
    }
}

/// Every model that the arm's spec names, whether or not it is used.
pub fn named_models(plan: &Plan) -> Vec<ragtrial_core::spec::ModelSpec> {
    let mut models: Vec<_> = plan.spec.models.values().cloned().collect();
    models.extend(generator_model(&plan.spec).ok().flatten());
    models.extend(retriever_models(&plan.spec).into_iter().flatten().flatten());
    models.extend(claims_model(&plan.spec).ok().flatten());
    models.extend(plan.detector_models().unwrap_or_default());
    let measuring = plan.spec.measures.iter().flat_map(|m| m.models());
    let named = |name: &String| crate::experiment::detector_model(&plan.spec, name).ok()?;
    models.extend(measuring.filter_map(named));
    models.extend(crate::experiment::mitigation_models(&plan.spec).unwrap_or_default());
    models.extend(crate::experiment::policy::models(&plan.spec).unwrap_or_default());
    models.extend(crate::experiment::traces::models(&plan.spec));
    for judge in plan.judges.iter().flat_map(|(_, judge)| judge.voters()) {
        if let JudgeName::Model(model) = judge {
            models.push((**model).clone());
        }
    }
    models
}
