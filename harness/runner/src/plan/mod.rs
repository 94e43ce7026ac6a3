//! What each arm will do, decided from its spec and its data before any model is loaded.

mod corpus;
mod data;
mod detectors;
mod filter;
mod metrics;
mod size;
mod standards;

use std::sync::Arc;

use ragtrial_core::manifest::{ArmFacts, LabelSource, RetrieverFacts};
use ragtrial_core::spec::{ModelSpec, RetrieverSpec, Spec, SystemRole};
use ragtrial_core::{Error, Metric, Result, Shard, text};
use ragtrial_data::{Corpus, Dataset, Profile};
use ragtrial_detect::detectors::Entry;
use ragtrial_metrics::{Setting, Standards};
use ragtrial_models::Prompts;
use ragtrial_pipeline::{Retriever, RetrieverModels, Shelf};

use crate::experiment::{Arm, Experiment, JudgeName, detector_models, generator_model, judge_name};
use crate::probe::Probe;
use crate::survey::Survey;

pub use data::open_dataset;

#[derive(Clone)]
pub struct Plan {
    pub spec: Spec,
    pub dataset: Arc<Dataset>,
    /// The part of it that is tried. All else in a plan is decided from the whole.
    pub shard: Option<Shard>,
    pub corpus: Option<Arc<Corpus>>,
    /// What is searched, where `retriever.corpus_size` makes that less than the corpus.
    pub corpus_part: Option<Vec<Arc<ragtrial_core::Passage>>>,
    pub probe: Option<Arc<Probe>>,
    /// The judges that will be asked, by the names in the spec.
    pub judges: Vec<(String, JudgeName)>,
    /// What is ranked beside the judges.
    pub detectors: Vec<Entry>,
    pub prompts: Prompts,
    /// Without models until the arm's stages are opened.
    pub retriever_models: RetrieverModels,
    pub setting: Setting,
    pub standards: Arc<Standards>,
    /// The arm that holds the diagnosis's other retriever.
    pub other: Option<Box<Plan>>,
    /// What the system's replies held, once it has been asked.
    pub survey: Survey,
    /// All but the facts of the generator and the judges, which need their models.
    pub facts: ArmFacts,
}

/// Arms that name the same data share one reading of it, and its indexes.
pub fn plan(experiment: &Experiment) -> Result<Vec<Plan>> {
    let mut plans: Vec<Plan> = Vec::new();
    for Arm { spec, .. } in &experiment.arms {
        if spec.retriever.as_ref().is_some_and(|r| r.corpus.is_none()) {
            ragtrial_store::fetch_beside(&spec.dataset.path, "corpus")?;
        }
    }
    for arm in &experiment.arms {
        let spec = &arm.spec;
        let same = plans
            .iter()
            .find(|p| (&p.spec.dataset, p.spec.seed) == (&spec.dataset, spec.seed));
        let dataset = match same {
            Some(plan) => plan.dataset.clone(),
            None => Arc::new(open_dataset(&spec.dataset, spec.seed)?),
        };
        let corpus = corpus::open(spec, &dataset, &plans)?;
        plans.push(Plan::new(arm, dataset, corpus, Survey::default())?);
    }
    let shelf = Shelf::default();
    for plan in &mut plans {
        plan.retriever_models.shelf = shelf.clone();
        plan.shard = experiment.shard;
    }
    for index in 0..plans.len() {
        plans[index].other = other_retriever(&plans[index], &plans)?.map(Box::new);
    }
    Ok(plans)
}

fn other_retriever(plan: &Plan, plans: &[Plan]) -> Result<Option<Plan>> {
    let Some(spec) = crate::experiment::other_retriever(&plan.spec)? else {
        return Ok(None);
    };
    let corpus = corpus::open(&spec, &plan.dataset, plans)?;
    let chunker = |spec: &Spec| spec.retriever.as_ref().and_then(|r| r.chunker);
    if corpus.is_none() && chunker(&spec) != chunker(&plan.spec) {
        let error = Error::input("`diagnosis.retriever` cannot cut an example's contexts anew");
        return Err(error.with_help("remove its `chunker`, or give it a `corpus`"));
    }
    let name = plan.facts.name.clone();
    let arm = Arm { name, spec };
    let mut other = Plan::new(&arm, plan.dataset.clone(), corpus, Survey::default())?;
    other.retriever_models.shelf = plan.retriever_models.shelf.clone();
    Ok(Some(other))
}

impl Plan {
    fn new(
        arm: &Arm,
        dataset: Arc<Dataset>,
        corpus: Option<Arc<Corpus>>,
        survey: Survey,
    ) -> Result<Self> {
        let (spec, profile) = (&arm.spec, &Probe::profile(&arm.spec, &dataset));
        check_sources(spec, &dataset, corpus.is_some())?;
        let mut notes = dataset.notes().to_vec();
        let probe = Probe::of(spec, &dataset, corpus.as_deref())?;
        notes.extend(probe.iter().flat_map(Probe::notes));
        notes.extend(filter::notes(spec, &dataset, corpus.as_deref())?);
        let mut retriever_models = RetrieverModels::default();
        if let Some(file) = spec.retriever.as_ref().and_then(|r| r.glossary.as_ref()) {
            let glossary = ragtrial_data::read_glossary(file)?;
            if glossary.terms().iter().all(|term| term.aliases.is_empty()) {
                let error = Error::input("no term has another name to add to a query");
                let help = "write them in a column `aliases`, with `;` between them";
                return Err(error.at(file.display()).with_help(help));
            }
            retriever_models.glossary = Some(Arc::new(glossary));
        }
        let mut judges = Vec::new();
        for name in &spec.judges {
            match judge_name(spec, name)? {
                judge if judge.needs_generator() && generator_model(spec)?.is_none() => notes.push(
                    format!("This arm's generator has no model, so `{name}` did not judge it."),
                ),
                judge => judges.push((name.clone(), judge)),
            }
        }
        let labels = label_source(spec, profile);
        let citing = match spec.system_role().is_some_and(SystemRole::generates) {
            true => survey.cites(),
            false => spec.generator.is_some() || profile.cites,
        };
        let citing = citing || spec.after_answer().is_some();
        let data = metrics::Data {
            spec,
            profile,
            survey: &survey,
            labels,
            citing,
            judged: !judges.is_empty(),
        };
        let (metrics, unavailable) = data.choose(&dataset.facts().name)?;
        let has_risk = metrics.contains(&Metric::Risk);
        if !metrics.iter().any(|metric| data.is_judged(*metric)) {
            judges.clear();
        }
        let judge_names: Vec<_> = judges.iter().map(|(name, _)| name.clone()).collect();
        let detectors = match has_risk {
            true => detectors::entries(spec, &judge_names, &dataset)?,
            false => Vec::new(),
        };
        notes.extend(data.notes(&metrics));
        notes.extend(standards::idle(spec, &metrics));
        let (standards, measures) = standards::read(spec, &metrics, corpus.as_deref())?;

        let setting = Setting {
            answer_scoring: dataset.facts().answer_scoring,
            citing,
        };
        let facts = ArmFacts {
            name: arm.name.clone(),
            runs: spec.runs,
            seed: spec.seed,
            dataset: dataset.facts().clone(),
            retriever: spec
                .retriever
                .as_ref()
                .map(|r| retriever_facts(r, corpus.as_deref(), &retriever_models)),
            measures,
            metrics,
            unavailable,
            labels,
            notes,
            ..ArmFacts::default()
        };
        let plan = Self {
            spec: spec.clone(),
            dataset,
            shard: None,
            corpus,
            corpus_part: None,
            probe: probe.map(Arc::new),
            judges,
            detectors,
            retriever_models,
            prompts: crate::prompts::load(spec)?,
            setting,
            standards: Arc::new(standards),
            other: None,
            survey,
            facts,
        };
        plan.with_corpus_facts()?.with_corpus_size()
    }

    /// The same arm, planned again for what its system really replied.
    pub fn knowing(self, survey: Survey) -> Result<Self> {
        if self.spec.generator.is_some() && !survey.holding().text {
            let error = Error::input("the system's passages have no text for the generator");
            return Err(
                error.with_help("return a `text` with each, or name its path in `contexts`")
            );
        }
        let arm = Arm {
            name: self.facts.name,
            spec: self.spec,
        };
        let mut plan = Self::new(&arm, self.dataset, self.corpus, survey)?;
        (plan.other, plan.shard) = (self.other, self.shard);
        Ok(plan)
    }

    /// Indexes the corpus, unless that has been done.
    pub fn retriever(&self) -> Option<Retriever> {
        let whole = || self.corpus.as_ref().map(|corpus| corpus.passages.clone());
        let (spec, models) = (self.spec.retriever.as_ref()?, self.retriever_models.clone());
        Some(Retriever::new(
            spec,
            self.corpus_part.clone().or_else(whole),
            models,
            self.spec.concurrency,
        ))
    }

    /// Whether anything would look at an answer's claims.
    pub fn reads_claims(&self) -> bool {
        self.facts.metrics.iter().any(|metric| metric.needs_judge())
    }

    /// Whether the judges are to hold the answer's claims against its passages.
    pub fn grounds_claims(&self) -> bool {
        self.facts
            .metrics
            .iter()
            .any(|metric| metric.is_grounding())
    }

    /// The models that its detectors name.
    pub fn detector_models(&self) -> Result<Vec<ModelSpec>> {
        let named = |mut entry| detector_models(&self.spec, &mut entry);
        let models: Result<Vec<_>> = self.detectors.iter().cloned().map(named).collect();
        Ok(models?.concat())
    }

    /// How many [`Self::examples`] there are.
    pub fn size(&self) -> u64 {
        let all = self.dataset.profile().examples;
        self.shard.map_or(all, |shard| shard.share(all))
    }

    pub fn trials(&self) -> u64 {
        self.size() * u64::from(self.spec.runs)
    }

    /// Whether a judge will meet text in Latin script, and text in another.
    pub fn scripts(&self) -> (bool, bool) {
        let Profile {
            examples,
            multilingual,
            ..
        } = *self.dataset.profile();
        let foreign_corpus = self.corpus.as_ref().is_some_and(|corpus| {
            let foreign = corpus
                .passages
                .iter()
                .filter(|p| text::needs_multilingual(&p.text));
            foreign.count() * 2 > corpus.passages.len()
        });
        let foreign = multilingual > 0 || foreign_corpus || self.survey.multilingual;
        (multilingual < examples, foreign)
    }
}

fn check_sources(spec: &Spec, dataset: &Dataset, has_corpus: bool) -> Result<()> {
    let name = &dataset.facts().name;
    if has_corpus || dataset.profile().with_contexts > 0 {
        return Ok(());
    }
    if spec.retriever.is_some() {
        return Err(
            Error::input(format!("{name} has no corpus and no contexts to search")).with_help(
                "name a file of passages, or a folder of documents, in `retriever.corpus`",
            ),
        );
    }
    if spec.generates() && !spec.retrieves() {
        return Err(Error::input(format!(
            "{name} has no contexts for the generator to answer from"
        ))
        .with_help("add a retriever, such as `retriever: {kind: bm25, corpus: corpus.jsonl}`"));
    }
    Ok(())
}

/// The dataset's labels describe its own answers only. The two kinds are never mixed.
fn label_source(spec: &Spec, profile: &Profile) -> Option<LabelSource> {
    if !spec.generates() && profile.labelled > 0 {
        return Some(LabelSource::Dataset);
    }
    let has_answers = spec.generates() || profile.with_answer > 0;
    (has_answers && profile.with_references > 0).then_some(LabelSource::Gold)
}

fn retriever_facts(
    spec: &RetrieverSpec,
    corpus: Option<&Corpus>,
    models: &RetrieverModels,
) -> RetrieverFacts {
    let source =
        corpus.map(|corpus| format!("{}, {} passages", corpus.name, corpus.passages.len()));
    RetrieverFacts {
        method: Retriever::method(spec, models.glossary.as_deref()),
        source: source.unwrap_or_else(|| "each example's own contexts".to_owned()),
        source_sha256: corpus.map(|corpus| corpus.sha256.clone()),
        top_k: Some(spec.top_k),
        ..RetrieverFacts::default()
    }
}
