//! Where the arm's mitigation acts on a trial's passages.

use std::sync::Arc;

use ragtrial_core::{Example, Observed, Result, Trial};
use ragtrial_models::Caller;
use ragtrial_pipeline::Retriever;

use super::observed;
use crate::mitigation::{Attempt, Mitigation};

/// The trial, without passages, if there is to be no search.
pub async fn route(
    mitigation: &Mitigation,
    example: &Arc<Example>,
    run: u32,
    caller: &Caller,
) -> Result<Option<Trial>> {
    let mut steps = Vec::new();
    let mut attempt = Attempt {
        spec: &mitigation.spec,
        example,
        retriever: None,
        caller,
        steps: &mut steps,
    };
    let wants = Box::pin(mitigation.wants_passages(&mut attempt)).await;
    let hits = match observed(wants, mitigation.spec.kind.as_str())? {
        Observed::Done(false) => Observed::Done(Vec::new()),
        Observed::Failed(cause) => Observed::Failed(cause),
        _ => return Ok(None),
    };
    Ok(Some(Trial {
        example: example.clone(),
        run,
        hits,
        steps,
        ..Trial::default()
    }))
}

pub async fn correct(
    mitigation: &Mitigation,
    retriever: Option<&Retriever>,
    trial: &mut Trial,
    caller: &Caller,
) -> Result<()> {
    let Observed::Done(hits) = &mut trial.hits else {
        return Ok(());
    };
    let mut attempt = Attempt {
        spec: &mitigation.spec,
        example: &trial.example,
        retriever,
        caller,
        steps: &mut trial.steps,
    };
    let outcome = Box::pin(mitigation.correct(hits, &mut attempt)).await;
    if let Observed::Failed(cause) = observed(outcome, mitigation.spec.kind.as_str())? {
        trial.hits = Observed::Failed(cause);
    }
    Ok(())
}
