//! A trial's answer: the generator's, or the dataset's own.

use ragtrial_core::hash::trial_seed;
use ragtrial_core::{Answer, AnswerScoring, Example, Observed, Result, Trial, text};
use ragtrial_models::{Caller, TokenLogprob};
use ragtrial_pipeline::{Asking, Retriever};

use super::observed;
use crate::mitigation::Attempt;
use crate::stages::Stages;

pub const NO_CONTEXTS: &str = "the example has no contexts to answer from";
const ONLY_REASONING: &str = "the answer ends inside its <think> block";

/// `tokens` gets a generator's log-probabilities, where a detector needs them. A mitigation may add
/// to the trial's passages on the way.
pub async fn answer(
    stages: &Stages,
    retriever: Option<&Retriever>,
    trial: &mut Trial,
    tokens: &mut Vec<TokenLogprob>,
    caller: &Caller,
) -> Result<Observed<Answer>> {
    let example = &trial.example;
    Ok(
        match (&stages.generator, &mut trial.hits, &example.answer) {
            (None, _, Some(text)) => {
                let mut supplied = supplied_answer(text, false);
                if let Observed::Done(answer) = &mut supplied {
                    let scoring = stages.plan.setting.answer_scoring;
                    answer.refused &= !is_extracted(&answer.text, example, scoring);
                }
                supplied
            }
            (None, _, None) => Observed::Absent,
            (Some(generator), Observed::Done(hits), _) => {
                let seed = trial_seed(stages.plan.spec.seed, trial.run, &example.id);
                let asking = Asking {
                    seed,
                    temperature: None,
                    logprobs: stages.logprobs,
                };
                let (question, mut who) = (&example.question, "generator");
                let written = match stages.mitigation.as_ref().filter(|method| method.writes()) {
                    None => generator.write(question, Some(hits), asking, caller).await,
                    Some(mitigation) => {
                        let mut attempt = Attempt {
                            spec: &mitigation.spec,
                            example,
                            retriever,
                            caller,
                            steps: &mut trial.steps,
                        };
                        who = mitigation.spec.kind.as_str();
                        Box::pin(mitigation.write(generator, asking, hits, &mut attempt)).await
                    }
                };
                let answer = written.map(|written| {
                    *tokens = written.tokens;
                    new_answer(written.text, true)
                });
                observed(answer, who)?
            }
            (Some(_), Observed::Failed(cause), _) => Observed::Failed(cause.clone()),
            (Some(_), Observed::Absent, _) => Observed::Failed(NO_CONTEXTS.to_owned()),
        },
    )
}

pub fn new_answer(text: String, generated: bool) -> Answer {
    Answer {
        refused: text::is_refusal(&text),
        text,
        generated,
    }
}

/// An answer from a file or a system. The door has already taken a model's own reasoning off.
pub fn supplied_answer(written: &str, generated: bool) -> Observed<Answer> {
    match text::after_reasoning(written) {
        Some(text) => Observed::Done(new_answer(text.to_owned(), generated)),
        None => Observed::Failed(ONLY_REASONING.to_owned()),
    }
}

/// In an extractive benchmark, a span of the passage is an answer even if it says "I don't know".
fn is_extracted(text: &str, example: &Example, scoring: AnswerScoring) -> bool {
    let (span, mut passages) = (text.trim(), example.contexts.iter().flatten());
    matches!(scoring, AnswerScoring::Squad | AnswerScoring::Cmrc)
        && !span.is_empty()
        && passages.any(|passage| passage.text.contains(span))
}
