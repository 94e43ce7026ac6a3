//! What an arm does before and after its answer is written: declining, and acting on the answer.

use ragtrial_core::Result;
use ragtrial_core::manifest::{ArmFacts, JudgeFacts};
use ragtrial_detect::Reviewer;
use ragtrial_detect::detectors::Workshop;
use ragtrial_pipeline::RefusalPolicy;

use crate::experiment::policy;
use crate::plan::Plan;

pub struct Policies {
    pub refusal: Option<RefusalPolicy>,
    pub reviewer: Option<Reviewer>,
}

impl Policies {
    pub async fn open(plan: &Plan, workshop: &dyn Workshop) -> Result<Self> {
        let spec = &plan.spec;
        let search = spec.retriever.as_ref().map(|retriever| retriever.kind);
        let reranker = plan.retriever_models.reranker.as_ref();
        let by_logit = reranker.is_some_and(|model| model.info().local);
        let mut reviewer = None;
        if let Some(after) = spec.after_answer() {
            let (judge, detector) = (policy::judge(spec, after), policy::detector(spec, after)?);
            reviewer = Some(Reviewer::open(after, &judge, detector, workshop).await?);
        }
        Ok(Self {
            refusal: (spec.refusal.as_ref()).map(|own| RefusalPolicy::new(own, search, by_logit)),
            reviewer,
        })
    }

    /// `facts` has its judges and detectors.
    pub fn describe(&self, facts: &mut ArmFacts) {
        facts.refusal = self.refusal.as_ref().map(RefusalPolicy::facts);
        let Some(reviewer) = &self.reviewer else {
            return;
        };
        facts.after_answer = Some(reviewer.facts());
        facts.notes.extend(reviewer.notes());
        let checkers = reviewer.checkers();
        let scorers = facts.judges.iter().chain(&facts.detectors);
        let own = scorers.filter(|scorer| checkers.iter().any(|c| overlap(scorer, c)));
        facts.notes.extend(own.map(|JudgeFacts { name, .. }| {
            format!(
                "`{name}` both acted on these answers and scores them, so it flatters them. Score \
                 them with another judge, or against gold answers."
            )
        }));
    }
}

/// Whether they are alike, or share a model or a member.
fn overlap(one: &JudgeFacts, other: &JudgeFacts) -> bool {
    // `factual` ends its method with that of its judge.
    let wraps = |outer: &JudgeFacts, inner: &JudgeFacts| {
        inner.models.is_empty() && outer.method.ends_with(&inner.method)
    };
    (wraps(one, other) || wraps(other, one))
        || one.models.iter().any(|model| other.models.contains(model))
        || one.members.iter().any(|member| overlap(member, other))
        || other.members.iter().any(|member| overlap(one, member))
}
