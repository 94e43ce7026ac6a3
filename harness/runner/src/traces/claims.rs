//! What the agents say, held against what the user and the tools had told them by then.

use std::sync::Arc;

use ragtrial_core::StepKind::{Generation, Reading};
use ragtrial_core::{
    Act, Claim, FaultFamily, Hit, Passage, Stance, Trace, TraceFault, Verdict, VerdictKind, text,
};
use ragtrial_detect::{Case, Judge, verify_claims};
use ragtrial_models::{CallError, Caller};

use super::{Rule, admits_failure, quoted};

const CONTRADICTED: Rule = Rule("contradicted_claim", Reading, None);
const UNSUPPORTED: Rule = Rule("unsupported_claim", Generation, None);
const PASSED_ON: Rule = Rule(
    "unverified_claim",
    Generation,
    Some(FaultFamily::UnverifiedClaim),
);

/// A step that has a claim's figures and names, and this share of its words, repeats it.
const REPEATED_FROM: f64 = 0.6;

pub async fn faults(
    trace: &Trace,
    question: &str,
    judge: &dyn Judge,
    caller: &Caller,
) -> Result<Vec<TraceFault>, CallError> {
    let (events, evidence) = (&trace.events, Evidence::of(trace, question));
    let mut faults = Vec::new();
    for (at, event) in events.iter().enumerate() {
        let Act::Say(said) = &event.act else {
            continue;
        };
        let is_reply = events
            .get(at + 1)
            .is_none_or(|next| matches!(next.act, Act::Ask(_)));
        let has_results = events[..at]
            .iter()
            .any(|event| event.act.result().is_some());
        let is_heard = events[at..]
            .iter()
            .any(|e| e.agent != event.agent && is_agents(&e.act));
        if !has_results && !is_heard {
            continue;
        }
        let prose = Vec::from_iter(said.split("```").step_by(2)).join("\n");
        let mut claims = text::claims(&prose, question, &[]);
        claims.retain(|claim| {
            let is_checked = claim.stance == Stance::Fact && !admits_failure(&claim.text);
            is_checked && (is_reply || is_specific(claim))
        });
        let case = Case::new(question, evidence.before(at)).with_answer(&prose);
        let verdicts = verify_claims(judge, &case, &claims, caller).await?;
        for (claim, verdict) in claims
            .iter()
            .zip(verdicts)
            .filter(|(_, v)| !v.is_supported())
        {
            let words = quoted(&claim.text);
            let taker = (at + 1..events.len()).find(|&later| {
                let other = &events[later];
                other.agent != event.agent
                    && is_agents(&other.act)
                    && !is_check(&other.act)
                    && repeats(&other.act.text(), claim)
            });
            if let Some(taker) = taker {
                let (then, alone) = (evidence.before(taker), std::slice::from_ref(claim));
                let is_verified = then.len() > evidence.before(at).len() && {
                    let case = Case::new(question, then).with_answer(&prose);
                    let again = verify_claims(judge, &case, alone, caller).await?;
                    again.iter().all(Verdict::is_supported)
                };
                if !is_verified {
                    let (agent, step) = (&events[taker].agent, events[taker].step);
                    let evidence = format!(
                        "No result supports “{words}”, and {agent} takes it up at step {step}."
                    );
                    faults.push(PASSED_ON.at(at, evidence));
                }
            } else if has_results && verdict.kind == VerdictKind::Contradicted {
                faults
                    .push(CONTRADICTED.at(at, format!("The results so far contradict “{words}”.")));
            } else if has_results && is_reply {
                faults.push(
                    UNSUPPORTED.at(at, format!("The results so far do not support “{words}”.")),
                );
            }
        }
    }
    Ok(faults)
}

/// What the agents were told, each piece with the event that brought it. The latest comes first,
/// so that a judge prefers a result to the question that it answers.
struct Evidence {
    hits: Vec<Hit>,
    events: Vec<Option<usize>>,
}

impl Evidence {
    fn of(trace: &Trace, question: &str) -> Self {
        let given = [Some(question), trace.instructions.as_deref()]
            .into_iter()
            .flatten();
        let given = given.map(|text| (None, Passage::new("given", text)));
        let told = trace.events.iter().enumerate().filter_map(|(at, event)| {
            let text = match &event.act {
                Act::Ask(text) => Some(text.as_str()).filter(|text| *text != question)?,
                act => act.result()?,
            };
            // A result seldom repeats its arguments. A query, though, is no evidence for itself.
            let call = event.act.call().filter(|_| !is_check(&event.act));
            let title = call.map(|call| format!("{} {}", call.tool, event.act.text()));
            Some((
                Some(at),
                Passage {
                    title,
                    ..Passage::new(at.to_string(), text)
                },
            ))
        });
        let hit = |passage| Hit {
            passage: Arc::new(passage),
            score: None,
        };
        let (events, hits) = given
            .chain(told)
            .rev()
            .map(|(at, passage)| (at, hit(passage)))
            .unzip();
        Self { hits, events }
    }

    fn before(&self, event: usize) -> &[Hit] {
        &self.hits[self.events.partition_point(|&at| at >= Some(event))..]
    }
}

fn is_agents(act: &Act) -> bool {
    !matches!(act, Act::Ask(_) | Act::Observe(_))
}

/// To search for a claim is to check it, not to take it up.
fn is_check(act: &Act) -> bool {
    act.call().is_some_and(super::calls::is_search)
}

/// Between agents, words without a figure or a name are mostly plans and courtesies.
fn is_specific(claim: &Claim) -> bool {
    !text::quantities(&claim.text).is_empty() || !text::names(&claim.text).is_empty()
}

fn repeats(words: &str, claim: &Claim) -> bool {
    let (own, theirs) = (text::content_terms(&claim.text), text::content_terms(words));
    let shared = own.iter().filter(|term| theirs.contains(term)).count();
    if own.is_empty() || (shared as f64) < REPEATED_FROM * own.len() as f64 {
        return false;
    }
    let stated = text::quantities(words);
    let is_stated = |own: &text::Quantity| stated.iter().any(|s| own.value.is_stated_by(&s.value));
    text::quantities(&claim.text).iter().all(is_stated)
        && text::names(&claim.text)
            .iter()
            .all(|name| words.contains(name))
}
