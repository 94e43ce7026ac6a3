//! Several judges that vote as one.

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Verdict, VerdictKind};
use ragtrial_models::{CallError, Caller};

use super::Judge;
use crate::case::{Case, Check};

/// Its members, by their names in the spec. Each is asked exactly as it would be alone, so the
/// call log answers whichever of the two comes second.
pub struct Panel(pub Vec<(String, Box<dyn Judge>)>);

impl Judge for Panel {
    fn facts(&self) -> JudgeFacts {
        let named = |(name, judge): &(String, Box<dyn Judge>)| JudgeFacts {
            name: name.clone(),
            ..judge.facts()
        };
        let members: Vec<_> = self.0.iter().map(named).collect();
        let names: Vec<_> = members
            .iter()
            .map(|m| format!("{} v{}", m.name, m.version))
            .collect();
        JudgeFacts {
            method: format!("the majority of {}", names.join(", ")),
            version: 1,
            models: members.iter().flat_map(|m| m.models.clone()).collect(),
            prompt: members.iter().find_map(|member| member.prompt.clone()),
            members,
            ..JudgeFacts::default()
        }
    }

    fn notes(&self) -> Vec<String> {
        self.0.iter().flat_map(|(_, judge)| judge.notes()).collect()
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        Box::pin(async move {
            let mut votes = vec![Vec::new(); checks.len()];
            for (name, judge) in &self.0 {
                // Without this member it would be another panel, so its failure is the panel's.
                let verdicts = judge.verify(case, checks, caller).await;
                let verdicts = verdicts.map_err(|error| match error {
                    CallError::Failed(cause) | CallError::TooLong(cause) => {
                        CallError::Failed(format!("member {name}: {cause}"))
                    }
                    stop => stop,
                })?;
                for (votes, verdict) in votes.iter_mut().zip(verdicts) {
                    votes.push((name.as_str(), verdict));
                }
            }
            Ok(votes.iter().map(|votes| majority(votes)).collect())
        })
    }
}

/// Support takes more than half of the votes. Without it, a claim is contradicted when more
/// members say so than say unsupported.
fn majority(votes: &[(&str, Verdict)]) -> Verdict {
    let count = |kind| votes.iter().filter(|(_, vote)| vote.kind == kind).count();
    let kind = if 2 * count(VerdictKind::Supported) > votes.len() {
        VerdictKind::Supported
    } else if count(VerdictKind::Contradicted) > count(VerdictKind::Unsupported) {
        VerdictKind::Contradicted
    } else {
        VerdictKind::Unsupported
    };
    let mut evidence_ids = Vec::new();
    for id in votes.iter().flat_map(|(_, vote)| &vote.evidence_ids) {
        if !evidence_ids.contains(id) {
            evidence_ids.push(id.clone());
        }
    }
    let reasons = votes.iter().map(|(name, vote)| match &vote.reason {
        Some(reason) => format!("{name}: {} ({reason})", vote.kind.as_str()),
        None => format!("{name}: {}", vote.kind.as_str()),
    });
    let support = votes.iter().map(|(_, vote)| vote.support).sum::<f64>() / votes.len() as f64;
    Verdict {
        evidence_ids,
        reason: Some(reasons.collect::<Vec<_>>().join("; ")),
        ..Verdict::new(kind, support)
    }
}

#[cfg(test)]
mod tests {
    use VerdictKind::{Contradicted, Supported, Unsupported};

    use super::*;

    fn vote(kind: VerdictKind, support: f64, ids: &[&str], reason: Option<&str>) -> Verdict {
        Verdict {
            evidence_ids: ids.iter().map(|id| id.to_string()).collect(),
            reason: reason.map(Into::into),
            ..Verdict::new(kind, support)
        }
    }

    #[test]
    fn a_tie_is_never_support() {
        let cases: [(&[VerdictKind], _); 5] = [
            (&[Supported, Supported, Contradicted], Supported),
            (&[Supported, Unsupported], Unsupported),
            (&[Supported, Contradicted], Contradicted),
            (&[Supported, Contradicted, Unsupported], Unsupported),
            (&[Contradicted, Contradicted, Unsupported], Contradicted),
        ];
        for (kinds, expected) in cases {
            let votes: Vec<_> = (kinds.iter().map(|&k| ("a", vote(k, 0.5, &[], None)))).collect();
            assert_eq!(majority(&votes).kind, expected, "{kinds:?}");
        }
    }

    #[test]
    fn support_is_averaged_and_every_members_evidence_and_reason_is_kept() {
        let votes = [
            ("a", vote(Supported, 1.0, &["2"], Some("stated"))),
            ("b", vote(Supported, 0.5, &["1", "2"], None)),
        ];
        let reason = "a: supported (stated); b: supported";
        let expected = vote(Supported, 0.75, &["2", "1"], Some(reason));
        assert_eq!(majority(&votes), expected);
    }
}
