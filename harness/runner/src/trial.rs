//! One trial: retrieve, generate, judge. Any stage that the dataset provides is taken as given.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ragtrial_core::hash::trial_seed;
use ragtrial_core::{
    Answer, AnswerScoring, Detection, Example, Finding, Hit, Judgement, Observed, Reason, Result,
    Score, Stage, Trial, text,
};
use ragtrial_detect::detectors::{Subject, judges_finding};
use ragtrial_detect::{Case, check_citations, verify_claims};
use ragtrial_models::{CallError, Caller, Query, TokenLogprob};
use ragtrial_pipeline::{Asking, Holding, Retriever, System};

use crate::sampler::TrialSampler;
use crate::stages::Stages;

const NO_CONTEXTS: &str = "the example has no contexts to answer from";
const ONLY_REASONING: &str = "the answer ends inside its <think> block";

/// A failed stage is recorded in the trial. An error means that the whole run must stop.
pub async fn observe(
    stages: &Stages,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
) -> Result<Trial> {
    let caller = Caller::new(run, Stage::Generate);
    let (system, plan) = (stages.system.as_deref(), &stages.plan);
    let begun = begin(system, retriever, example, run, plan.spec.seed, &caller).await?;
    let mut trial = begun.trial;
    // Scored beside the others, such passages would count as misses or as no evidence.
    if begun
        .holding
        .is_some_and(|held| held != plan.survey.holding())
    {
        let cause = "system: these passages lack the ids or the text that its others have";
        trial.hits = Observed::Failed(cause.to_owned());
    }
    let mut tokens = Vec::new();
    if !system.is_some_and(|system| system.facts().role.generates()) {
        trial.answer = answer(stages, &trial, &mut tokens, &caller).await?;
    }

    let hits = trial.hits.done().map_or(&[][..], Vec::as_slice);
    let is_checked = !stages.judges.is_empty() || !stages.detectors.is_empty();
    let asserting = trial.answer.done().filter(|answer| !answer.refused);
    if let Some(answer) = asserting.filter(|_| is_checked) {
        let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
        trial.claims = text::claims(&answer.text, &trial.example.question, &ids);
        if let Some(extractor) = &stages.extractor {
            let (question, caller) = (&trial.example.question, caller.for_stage(Stage::Extract));
            let claims = extractor.extract(question, &answer.text, &trial.claims, &caller);
            let claims = observed(claims.await, "claims")?;
            trial.claims_failure = claims.failure().map(str::to_owned);
            trial.claims = claims.done().cloned().unwrap_or_default();
        }
    }
    trial.judgements = judge(stages, &trial, &caller.for_stage(Stage::Judge)).await?;
    trial.detections = detect(stages, &trial, &tokens, &caller).await?;
    trial.calls = caller.take_records();
    if run == 1 && stages.bears_index.as_ref() == Some(&trial.example.id) {
        trial
            .calls
            .extend_from_slice(retriever.map_or(&[], Retriever::index_calls));
    }
    Ok(trial)
}

/// A trial as far as the generator, or past it where a system answers.
pub struct Begun {
    pub trial: Trial,
    /// `None` unless a system found passages.
    pub holding: Option<Holding>,
    /// The system's reply was logged by an earlier invocation.
    pub reused: bool,
}

pub async fn begin(
    system: Option<&System>,
    retriever: Option<&Retriever>,
    example: Arc<Example>,
    run: u32,
    seed: u64,
    caller: &Caller,
) -> Result<Begun> {
    let hits = match retriever {
        Some(retriever) => {
            let caller = caller.for_stage(Stage::Retrieve);
            observed(retriever.retrieve(&example, &caller).await, "retriever")?
        }
        None if system.is_some_and(|system| system.facts().role.retrieves()) => Observed::Absent,
        None => given_hits(&example),
    };
    let trial = Trial {
        example,
        run,
        hits,
        ..Trial::default()
    };
    match system {
        Some(system) => ask_system(system, trial, seed, caller).await,
        None => Ok(Begun {
            trial,
            holding: None,
            reused: false,
        }),
    }
}

async fn ask_system(
    system: &System,
    mut trial: Trial,
    seed: u64,
    caller: &Caller,
) -> Result<Begun> {
    let (role, example) = (system.facts().role, &trial.example);
    let passages = |hits: &Vec<Hit>| hits.iter().map(|hit| (*hit.passage).clone()).collect();
    let query = Query {
        id: example.id.clone(),
        question: example.question.clone(),
        run: trial.run,
        seed: trial_seed(seed, trial.run, &example.id),
        contexts: trial.hits.done().map(passages),
    };
    let stage = if role.generates() {
        Stage::Generate
    } else {
        Stage::Retrieve
    };
    let said = match role.retrieves() || query.contexts.is_some() {
        true => observed(system.ask(query, &caller.for_stage(stage)).await, "system")?,
        false => Observed::Failed(trial.hits.failure().unwrap_or(NO_CONTEXTS).to_owned()),
    };
    let (mut holding, mut reused) = (None, false);
    match said {
        Observed::Done(said) => {
            reused = said.reused;
            if let Some(found) = said.found {
                holding = (!found.hits.is_empty()).then_some(found.holding);
                trial.hits = Observed::Done(found.hits);
            }
            if let Some(text) = said.answer {
                trial.answer = supplied_answer(&text, true);
            }
        }
        Observed::Failed(cause) => {
            if role.retrieves() {
                trial.hits = Observed::Failed(cause.clone());
            }
            if role.generates() {
                trial.answer = Observed::Failed(cause);
            }
        }
        Observed::Absent => {}
    }
    Ok(Begun {
        trial,
        holding,
        reused,
    })
}

fn new_answer(text: String, generated: bool) -> Answer {
    Answer {
        refused: text::is_refusal(&text),
        text,
        generated,
    }
}

/// An answer from a file or a system. The door has already taken a model's own reasoning off.
fn supplied_answer(written: &str, generated: bool) -> Observed<Answer> {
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

fn given_hits(example: &Example) -> Observed<Vec<Hit>> {
    let Some(contexts) = &example.contexts else {
        return Observed::Absent;
    };
    let hits = contexts.iter().map(|passage| Hit {
        passage: passage.clone(),
        score: None,
    });
    Observed::Done(hits.collect())
}

/// `tokens` gets a generator's log-probabilities, where a detector needs them.
async fn answer(
    stages: &Stages,
    trial: &Trial,
    tokens: &mut Vec<TokenLogprob>,
    caller: &Caller,
) -> Result<Observed<Answer>> {
    let example = &trial.example;
    Ok(match (&stages.generator, &trial.hits, &example.answer) {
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
            let written = generator.write(&example.question, Some(hits), asking, caller);
            let answer = written.await.map(|written| {
                *tokens = written.tokens;
                new_answer(written.text, true)
            });
            observed(answer, "generator")?
        }
        (Some(_), Observed::Failed(cause), _) => Observed::Failed(cause.clone()),
        (Some(_), Observed::Absent, _) => Observed::Failed(NO_CONTEXTS.to_owned()),
    })
}

/// The judges take turns, so that `concurrency` also bounds the requests in flight.
async fn judge(stages: &Stages, trial: &Trial, caller: &Caller) -> Result<Vec<Judgement>> {
    let asserts = trial.answer.done().is_some_and(|answer| !answer.refused);
    let hits = trial.hits.done().filter(|_| asserts);
    let answer = trial.answer.done().map_or("", |answer| &answer.text);
    let case = hits.map(|hits| Case::new(&trial.example.question, hits).with_answer(answer));
    let plan = &stages.plan;
    let citing = plan.setting.citing && plan.facts.metrics.iter().any(|m| m.is_citation());

    let mut judgements = Vec::new();
    for (name, judge) in &stages.judges {
        let mut judgement = Judgement {
            judge: name.clone(),
            ..Judgement::default()
        };
        if let Some(case) = &case {
            let (caller, who) = (caller.for_judge(name), format!("judge {name}"));
            let verdicts = verify_claims(judge.as_ref(), case, &trial.claims, &caller).await;
            judgement.verdicts = observed(verdicts, &who)?;
            judgement.risk = judgement.verdicts.done().and_then(|all| judge.risk(all));
            judgement.citations = match &judgement.verdicts {
                Observed::Done(verdicts) if citing => {
                    let claims = &trial.claims;
                    let checks = check_citations(judge.as_ref(), case, claims, verdicts, &caller);
                    observed(checks.await, &who)?
                }
                Observed::Failed(cause) if citing => Observed::Failed(cause.clone()),
                _ => Observed::Absent,
            };
        }
        judgements.push(judgement);
    }
    Ok(judgements)
}

async fn detect(
    stages: &Stages,
    trial: &Trial,
    tokens: &[TokenLogprob],
    caller: &Caller,
) -> Result<Vec<Detection>> {
    let (suite, example) = (&stages.detectors, &trial.example);
    let failure = trial.hits.failure().or(trial.answer.failure());
    let answer = match (
        failure.or(trial.claims_failure.as_deref()),
        trial.answer.done(),
    ) {
        _ if suite.is_empty() => return Ok(Vec::new()),
        (Some(cause), _) => return Ok(suite.skip(&Score::Failed(cause.to_owned()))),
        (None, None) => return Ok(suite.skip(&Score::NotApplicable(Reason::NoAnswer))),
        (None, Some(answer)) if answer.refused => {
            return Ok(suite.skip(&Score::NotApplicable(Reason::Refusal)));
        }
        (None, Some(answer)) => &answer.text,
    };
    if suite.was_fitted_on(&example.question, answer) {
        stages.met_fitted_answer.store(true, Relaxed);
    }
    let known = (stages.judges.iter().zip(&trial.judgements)).map(|((name, judge), judged)| {
        let finding = match &judged.verdicts {
            Observed::Done(verdicts) => judges_finding(judge.as_ref(), &trial.claims, verdicts),
            Observed::Failed(cause) => Finding::bare(Score::Failed(cause.clone())),
            Observed::Absent => Finding::not_applicable(Reason::NoContexts),
        };
        (name.clone(), finding)
    });
    let hits = trial
        .hits
        .done()
        .filter(|_| stages.plan.survey.holding().text);
    let case = hits.map(|hits| Case::new(&example.question, hits).with_answer(answer));
    let is_generated = trial.answer.done().is_some_and(|answer| answer.generated);
    let sampler = TrialSampler { stages, trial };
    let subject = Subject {
        question: &example.question,
        answer,
        claims: &trial.claims,
        case: case.as_ref(),
        columns: &example.columns,
        tokens,
        given_samples: if is_generated { &[] } else { &example.samples },
        sampler: Some(&sampler),
    };
    suite.detect(&subject, known.collect(), caller).await
}

fn observed<T>(outcome: Result<T, CallError>, who: &str) -> Result<Observed<T>> {
    match outcome {
        Ok(value) => Ok(Observed::Done(value)),
        Err(CallError::Failed(cause) | CallError::TooLong(cause)) => {
            Ok(Observed::Failed(format!("{who}: {cause}")))
        }
        Err(CallError::Stop(error)) => Err(error),
    }
}
