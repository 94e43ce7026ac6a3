//! Drafts a test set from a corpus, and keeps the items that pass their checks.

mod drafter;
mod item;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use futures::future::join_all;
use ragtrial_core::manifest::{JudgeFacts, ModelFacts, PromptFacts};
use ragtrial_core::{Error, Passage, Result, text};
use ragtrial_data::Corpus;
use ragtrial_data::folder::RunFolder;
use ragtrial_models::{Amount, CallError, Door, Tally};
use serde::Serialize;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use crate::execute::Options;
use crate::experiment::Experiment;
use crate::probe::Draws;
use drafter::Drafter;
pub use drafter::SYNTH;
pub use item::{Item, QuestionKind};

const FORMAT_VERSION: u32 = 1;
/// A heading or a caption holds nothing to ask about.
const FEWEST_WORDS: usize = 8;

/// What was drafted, and what became of it.
#[derive(Serialize)]
pub struct Synthesis {
    pub format_version: u32,
    pub corpus: String,
    pub corpus_sha256: String,
    pub seed: u64,
    pub model: ModelFacts,
    pub prompt: PromptFacts,
    pub judge: JudgeFacts,
    /// How many passages are long enough to ask about.
    pub sources: usize,
    pub notes: Vec<String>,
    pub kinds: Vec<KindCount>,
    pub dropped: Vec<Dropped>,
    #[serde(skip)]
    pub items: Vec<Item>,
    #[serde(skip)]
    pub calls: Tally,
    #[serde(skip)]
    pub newly_spent: Amount,
    /// Why some drafts are unfinished.
    #[serde(skip)]
    pub stop: Option<Error>,
}

#[derive(Serialize)]
pub struct KindCount {
    pub kind: QuestionKind,
    pub tried: usize,
    pub kept: usize,
    /// By reason.
    pub dropped: BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
pub struct Dropped {
    pub kind: QuestionKind,
    pub source: String,
    pub reason: &'static str,
    /// The question, or the cause of a failure.
    pub detail: String,
}

/// The experiment's generator writes, its judge checks, and its retriever searches its corpus.
/// `options.out` holds the call log.
pub fn synth(
    experiment: &Experiment,
    kinds: &[QuestionKind],
    count: usize,
    options: Options,
) -> Result<Synthesis> {
    let [arm] = &experiment.arms[..] else {
        return Err(Error::input("`synth` makes no arms").with_help("give each key one value"));
    };
    let spec = &arm.spec;
    let retriever = spec.retriever.clone().unwrap_or_default();
    let path = retriever.corpus.as_ref().unwrap_or(&spec.dataset.path);
    let corpus = Corpus::read(
        &ragtrial_store::fetch(path)?,
        retriever.chunker,
        retriever.skip_bad_files,
    )?;
    let is_long = |passage: &&Arc<Passage>| text::word_count(&passage.text) >= FEWEST_WORDS;
    let sources = Vec::from_iter(corpus.passages.iter().filter(is_long));
    if sources.is_empty() {
        let cause = format!("no passage has the {FEWEST_WORDS} words that a question needs");
        return Err(Error::input(cause).at(path.display()));
    }
    let mut jobs = Vec::new();
    for &kind in kinds {
        let mut order = sources.clone();
        order.sort_by_cached_key(|passage| {
            Draws::new(spec.seed, &format!("{} {}", kind.name(), passage.id)).draw()
        });
        jobs.extend((1..=count).zip(order).map(|(n, source)| (kind, n, source)));
    }

    let folder = RunFolder::claim(&options.out)?;
    options.door.halt.heed();
    let runtime = Runtime::new().map_err(|e| Error::unfinished(format!("cannot start: {e}")))?;
    runtime.block_on(async {
        let door = Door::open(folder.path(), options.door)?;
        let drafter = Drafter::open(experiment, &retriever, &corpus, &door).await?;
        let slots = Arc::new(Semaphore::new(spec.concurrency));
        let outcomes = (1..).zip(&jobs).map(|(turn, &(kind, number, source))| {
            let (seat, drafter) = (door.seat(turn, &slots), &drafter);
            async move {
                let seat = seat.await;
                seat.during(Box::pin(drafter.draft(kind, number, source)))
                    .await
            }
        });
        let outcomes = join_all(outcomes).await;

        let (mut items, mut dropped, mut stop) = (Vec::new(), Vec::new(), None);
        let mut asked = HashSet::new();
        for (&(kind, _, source), outcome) in jobs.iter().zip(outcomes) {
            let (reason, detail) = match outcome {
                Ok(Ok(item)) if asked.insert(text::terms(&item.question)) => {
                    items.push(item);
                    continue;
                }
                Ok(Ok(item)) => ("repeated", item.question),
                Ok(Err(fault)) => fault,
                Err(CallError::Failed(cause) | CallError::TooLong(cause)) => ("failed", cause),
                Err(CallError::Stop(error)) => {
                    stop.get_or_insert(error);
                    ("unfinished", String::new())
                }
            };
            dropped.push(Dropped {
                kind,
                source: source.id.clone(),
                reason,
                detail,
            });
        }
        let counts = kinds.iter().map(|&kind| tally(kind, &items, &dropped));
        let (model, prompt, judge) = drafter.facts();
        Ok(Synthesis {
            format_version: FORMAT_VERSION,
            corpus: corpus.name.clone(),
            corpus_sha256: corpus.sha256.clone(),
            seed: spec.seed,
            model,
            prompt,
            judge,
            sources: sources.len(),
            notes: corpus.notes.clone(),
            kinds: counts.collect(),
            dropped,
            items,
            calls: door.tally(),
            newly_spent: door.newly_spent(),
            stop,
        })
    })
}

fn tally(kind: QuestionKind, items: &[Item], dropped: &[Dropped]) -> KindCount {
    let kept = items.iter().filter(|item| item.kind == kind).count();
    let mut reasons = BTreeMap::new();
    for draft in dropped.iter().filter(|draft| draft.kind == kind) {
        *reasons.entry(draft.reason).or_default() += 1;
    }
    KindCount {
        kind,
        tried: kept + reasons.values().sum::<usize>(),
        kept,
        dropped: reasons,
    }
}
