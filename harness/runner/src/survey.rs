//! Asks an arm's system every question before anything is judged.
//!
//! Which metrics apply depends on what its replies hold, and a system that cannot work is found
//! out before a judge is paid. The trials then read the replies from the call log.

use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use ragtrial_core::spec::{Spec, SystemRole};
use ragtrial_core::{Error, Example, Result, Stage, Trial, text};
use ragtrial_models::{Caller, NO_REPLY};
use ragtrial_pipeline::{Holding, Retriever, System};
use tokio::task::JoinSet;

use crate::plan::Plan;
use crate::trial::{self, Begun};

/// When every trial of this many first examples fails, the cause is not in their questions.
const OPENING_EXAMPLES: u64 = 8;

/// What the replies of one arm held. The default is what is assumed before the system is asked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    readable: u64,
    with_passages: u64,
    /// What any passage had; `None` when there was no passage.
    holding: Option<Holding>,
    cites: bool,
    most_passages: usize,
    /// Some answer or passage needs a multilingual judge.
    pub multilingual: bool,
    /// Replies that an earlier invocation logged.
    pub reused: u64,
    /// Replies with a passage whose date is not clearly one day.
    pub with_unread_date: u64,
    /// What a command took to reply.
    pub footprint: Option<ragtrial_models::Footprint>,
}

impl Survey {
    pub async fn take(plan: &Plan, system: &Arc<System>) -> Result<Self> {
        let retriever = Arc::new(plan.retriever());
        let (bar, mut opening) = (progress_bar(plan.trials()), Opening::new(plan));
        let (mut survey, mut stop, mut under_way) = (Self::default(), None, JoinSet::new());
        let mut waiting = (0..).zip(plan.examples()?).flat_map(|(index, example)| {
            let example = example.map(Arc::new);
            (1..=plan.spec.runs).map(move |run| (index, example.clone(), run))
        });
        // After a stop the calls under way are awaited, so that no reply is lost.
        loop {
            while stop.is_none()
                && under_way.len() < plan.spec.concurrency
                && let Some((index, example, run)) = waiting.next()
            {
                let asked = ask(
                    system.clone(),
                    retriever.clone(),
                    plan.probe.clone(),
                    example,
                    run,
                    plan.spec.seed,
                );
                under_way.spawn(async move { asked.await.map(|begun| (index, begun)) });
            }
            let Some(joined) = under_way.join_next().await else {
                break;
            };
            let crashed = |cause| Err(Error::unfinished(format!("a trial crashed: {cause}")));
            let counted = joined.unwrap_or_else(crashed).and_then(|(index, begun)| {
                bar.inc(1);
                survey.add(&begun);
                opening.add(index, &begun.trial, survey.readable > 0)
            });
            stop = stop.or(counted.inspect_err(|cause| system.halt(cause)).err());
        }
        survey.footprint = system.footprint();
        system.rest().await;
        bar.finish_and_clear();
        stop.map_or(Ok(survey), Err)
    }

    pub fn cites(&self) -> bool {
        self.cites || self.readable == 0
    }

    pub fn has_passages(&self) -> bool {
        self.with_passages > 0 || self.readable == 0
    }

    /// The most passages in one reply, where the system found any.
    pub fn most_passages(&self, spec: &Spec) -> Option<usize> {
        let retrieves = spec.system_role().is_some_and(SystemRole::retrieves);
        Some(self.most_passages).filter(|&most| retrieves && most > 0)
    }

    pub fn holding(&self) -> Holding {
        self.holding.unwrap_or(Holding::ALL)
    }

    /// All that decides how the replies are scored.
    pub fn digest(&self) -> String {
        let Holding { ids, text } = self.holding();
        let (cites, passages) = (self.cites(), self.has_passages());
        let (most, multilingual) = (self.most_passages, self.multilingual);
        format!(
            "cites {cites}, passages {passages}, ids {ids}, text {text}, most {most}, \
             multilingual {multilingual}"
        )
    }

    fn add(&mut self, begun: &Begun) {
        let trial = &begun.trial;
        if trial.failure().is_some() {
            return;
        }
        let hits = trial.hits.done().map_or(&[][..], Vec::as_slice);
        let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
        let answer = trial.answer.done().map_or("", |answer| &answer.text);
        let mut texts = hits
            .iter()
            .map(|hit| hit.passage.text.as_str())
            .chain([answer]);
        self.readable += 1;
        self.with_passages += u64::from(trial.hits.done().is_some());
        if let Some(held) = begun.holding {
            self.holding = Some(self.holding.map_or(held, |so_far| so_far.or(held)));
        }
        self.cites = self.cites || !text::citation_marks(answer, &ids).is_empty();
        self.multilingual = self.multilingual || texts.any(text::needs_multilingual);
        self.most_passages = self.most_passages.max(hits.len());
        let mut about = hits.iter().filter_map(|hit| hit.passage.meta.as_ref());
        self.with_unread_date += u64::from(about.any(|meta| meta.unread_date.is_some()));
        self.reused += u64::from(begun.reused);
    }
}

async fn ask(
    system: Arc<System>,
    retriever: Arc<Option<Retriever>>,
    probe: Option<Arc<crate::probe::Probe>>,
    example: Result<Arc<Example>>,
    run: u32,
    seed: u64,
) -> Result<Begun> {
    let (retriever, caller) = (
        Option::as_ref(&retriever),
        Caller::new(run, Stage::Generate),
    );
    let probe = probe.as_deref();
    trial::begin(
        Some(&system),
        retriever,
        probe,
        example?,
        run,
        seed,
        &caller,
    )
    .await
}

fn progress_bar(requests: u64) -> ProgressBar {
    let template = "{bar:30} {pos}/{len} replies from the system, about {eta} left";
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    ragtrial_models::progress::bars().add(ProgressBar::new(requests).with_style(style))
}

/// Watches the dataset's first examples, so that the verdict does not depend on scheduling.
struct Opening {
    examples: u64,
    failures_to_stop: Option<u64>,
    failures: u64,
    /// The first example that a command left without a reply.
    unanswered: Option<u64>,
    is_command: bool,
    help: &'static str,
}

impl Opening {
    fn new(plan: &Plan) -> Self {
        let spec = &plan.spec;
        let examples = OPENING_EXAMPLES.min(plan.size());
        // The few examples of a small shard may be just the ones that fail.
        let is_telling = examples == OPENING_EXAMPLES.min(plan.dataset.profile().examples);
        let system = spec.system.clone().unwrap_or_default();
        Self {
            examples,
            failures_to_stop: (spec.max_failure_rate < 1.0 && is_telling)
                .then_some(examples * u64::from(spec.runs)),
            failures: 0,
            unanswered: None,
            is_command: system.command.is_some(),
            help: match (system.http, system.command) {
                (Some(_), _) => {
                    "correct the system, or the request and the paths (`answer`, `contexts`) in \
                     `system.http`, then run again; replies are kept, so a new path repeats no call"
                }
                (None, Some(_)) => {
                    "the command must print one line for each that it reads, such as \
                     {\"answer\": \"...\", \"contexts\": [\"...\"]}; correct it, then run again"
                }
                (None, None) => {
                    "correct the function, which returns the answer, or a dict with `answer` and \
                     `contexts`; then run again"
                }
            },
        }
    }

    fn add(&mut self, index: u64, trial: &Trial, has_replied: bool) -> Result<()> {
        let Some(cause) = trial.failure() else {
            return Ok(());
        };
        self.failures += u64::from(index < self.examples);
        // A command takes its requests in turn, so eight timeouts with their retries take hours.
        let is_silent = self.is_command && !has_replied && cause.contains(NO_REPLY);
        let hangs = is_silent && *self.unanswered.get_or_insert(index) != index;
        if !self
            .failures_to_stop
            .is_some_and(|most| hangs || self.failures == most)
        {
            return Ok(());
        }
        let message = match self.examples {
            _ if hangs => format!("the command never replied, to two examples: {cause}"),
            1 => format!("the only example failed: {cause}"),
            examples => format!("the first {examples} examples all failed: {cause}"),
        };
        Err(Error::unfinished(message).with_help(self.help))
    }
}
