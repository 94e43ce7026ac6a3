//! Asks an arm's system every question before anything is judged.
//!
//! Which metrics apply depends on what its replies hold, and a system that cannot work is found
//! out before a judge is paid. The trials then read the replies from the call log.

use std::sync::Arc;

use ragtrial_core::{Error, Example, Result, Trial, text};
use ragtrial_pipeline::Retriever;
use tokio::task::JoinSet;

use crate::stages::Stages;
use crate::trial::{self, Answered};

/// When every trial of this many first examples fails, the cause is not in their questions.
const OPENING_EXAMPLES: u64 = 8;

/// What the replies of one arm held.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    pub cites: bool,
    pub has_ids: bool,
    pub has_text: bool,
    pub most_passages: usize,
    pub reused: u64,
}

impl Survey {
    /// What is assumed of a system before it is asked.
    pub const HOPED: Self =
        Self { cites: true, has_ids: true, has_text: true, most_passages: 0, reused: 0 };

    pub async fn take(stages: &Arc<Stages>, on_trial: impl Fn()) -> Result<Self> {
        let plan = &stages.plan;
        let retriever = Arc::new(plan.retriever());
        let mut opening = Opening::new(stages);
        let (mut survey, mut stop, mut under_way) = (Self::default(), None, JoinSet::new());
        let mut waiting = (0..).zip(plan.dataset.examples()?).flat_map(|(index, example)| {
            let example = example.map(Arc::new);
            (1..=plan.spec.runs).map(move |run| (index, example.clone(), run))
        });
        // After a stop the calls under way are awaited, so that no reply is lost.
        loop {
            while stop.is_none()
                && under_way.len() < plan.spec.concurrency
                && let Some((index, example, run)) = waiting.next()
            {
                under_way.spawn(ask(stages.clone(), retriever.clone(), index, example, run));
            }
            let Some(joined) = under_way.join_next().await else {
                break;
            };
            let crashed = |cause| Err(Error::unfinished(format!("a trial crashed: {cause}")));
            let counted = joined.unwrap_or_else(crashed).and_then(|(index, answered)| {
                on_trial();
                survey.add(&answered);
                opening.add(index, &answered.trial)
            });
            stop = stop.or(counted.err());
        }
        stop.map_or(Ok(survey), Err)
    }

    fn add(&mut self, answered: &Answered) {
        let hits = answered.trial.hits.done().map_or(&[][..], Vec::as_slice);
        let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
        let answer = answered.trial.answer.done();
        self.cites |= answer.is_some_and(|a| !text::citation_marks(&a.text, &ids).is_empty());
        self.has_ids |= !hits.is_empty() && !answered.lacks_ids;
        self.has_text |= !hits.is_empty() && !answered.lacks_text;
        self.most_passages = self.most_passages.max(hits.len());
        self.reused += u64::from(answered.reused);
    }
}

async fn ask(
    stages: Arc<Stages>,
    retriever: Arc<Option<Retriever>>,
    index: u64,
    example: Result<Arc<Example>>,
    run: u32,
) -> Result<(u64, Answered)> {
    let answered = trial::ask_system(&stages, Option::as_ref(&retriever), example?, run).await?;
    Ok((index, answered))
}

/// Watches the dataset's first examples, so that the verdict does not depend on scheduling.
struct Opening {
    examples: u64,
    failures_to_stop: Option<u64>,
    failures: u64,
}

impl Opening {
    fn new(stages: &Stages) -> Self {
        let spec = &stages.plan.spec;
        let examples = OPENING_EXAMPLES.min(stages.plan.dataset.profile().examples);
        let failures_to_stop = (spec.max_failure_rate < 1.0).then_some(examples * u64::from(spec.runs));
        Self { examples, failures_to_stop, failures: 0 }
    }

    fn add(&mut self, index: u64, trial: &Trial) -> Result<()> {
        let Some(cause) = trial.failure().filter(|_| index < self.examples) else {
            return Ok(());
        };
        self.failures += 1;
        if Some(self.failures) != self.failures_to_stop {
            return Ok(());
        }
        let message = format!("the first {} examples all failed: {cause}", self.examples);
        Err(Error::unfinished(message).with_help(
            "correct the system, or the request and the paths (`answer`, `contexts`) in \
             `system.http`, then run again; replies are kept, so a new path repeats no call",
        ))
    }
}
