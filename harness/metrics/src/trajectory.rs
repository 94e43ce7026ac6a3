//! The metrics of an agent's trace.

use ragtrial_core::{FaultFamily, Metric, Observed, Reason, Score, Trial};

/// A labelled trace in which no wrong step was found counts as a miss.
pub fn score(metric: Metric, trial: &Trial) -> Score {
    let Some(trajectory) = &trial.trajectory else {
        return Score::NotApplicable(Reason::NoTrace);
    };
    let faults = match &trajectory.faults {
        Observed::Done(faults) => faults,
        Observed::Failed(cause) => return Score::Failed(cause.clone()),
        Observed::Absent => return Score::NotApplicable(Reason::NoTrace),
    };
    let trace = &trajectory.trace;
    let blamed = (trajectory.first_wrong()).map(|fault| &trace.events[fault.event]);
    let has = |family| Score::flag(faults.iter().any(|fault| fault.family == Some(family)));
    let labelled =
        |hit: Option<bool>| hit.map_or(Score::NotApplicable(Reason::NoLabel), Score::flag);
    match metric {
        Metric::ToolUseFaults => has(FaultFamily::ToolUse),
        Metric::StaleStateFaults => has(FaultFamily::StaleState),
        Metric::UnverifiedClaimFaults => has(FaultFamily::UnverifiedClaim),
        Metric::UnrecordedCalls if trajectory.replayed_from.is_none() => {
            Score::NotApplicable(Reason::NoReplay)
        }
        Metric::UnrecordedCalls => {
            Score::flag((0..trace.events.len()).any(|event| trajectory.is_unrecorded(event)))
        }
        Metric::WrongStepAccuracy => labelled(
            trace
                .wrong_step
                .map(|step| blamed.is_some_and(|event| event.step == step)),
        ),
        Metric::WrongAgentAccuracy => labelled(trace.wrong_agent.as_ref().map(|agent| {
            blamed.is_some_and(|event| event.agent.eq_ignore_ascii_case(agent.trim()))
        })),
        _ => Score::flag(blamed.is_some()),
    }
}
