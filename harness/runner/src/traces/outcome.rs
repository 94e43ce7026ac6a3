//! Where a wrong answer is laid when no other rule has found a wrong step.

use ragtrial_core::StepKind::{Generation, Reading, Retrieval};
use ragtrial_core::{Trace, TraceFault, Trial};
use ragtrial_metrics::{Setting, states_gold, wrong_against_gold};

use super::Rule;

const OVERLOOKED: Rule = Rule("overlooked_answer", Reading, None);
const NEVER_FOUND: Rule = Rule("answer_not_found", Retrieval, None);
const WRONG: Rule = Rule("wrong_answer", Generation, None);

pub fn fault(trial: &Trial, trace: &Trace, setting: &Setting) -> Option<TraceFault> {
    wrong_against_gold(trial, setting).filter(|&is_wrong| is_wrong)?;
    let last = trace.events.len().checked_sub(1)?;
    let events = trace.events.iter().enumerate();
    let mut results = events.filter_map(|(at, event)| Some((at, event.act.result()?)));
    let holder = results
        .clone()
        .find(|(_, text)| states_gold(trial, text, setting));
    Some(match (holder, results.next_back()) {
        (Some((at, _)), _) => {
            let step = trace.events[at].step;
            let evidence =
                format!("The answer is wrong, though the result of step {step} has the gold one.");
            OVERLOOKED.at(last, evidence)
        }
        (None, Some((at, _))) => NEVER_FOUND.at(
            at,
            "The answer is wrong, and no result has the gold one.".to_owned(),
        ),
        (None, None) => WRONG.at(
            last,
            "The answer is wrong, and no tool gave a result.".to_owned(),
        ),
    })
}
