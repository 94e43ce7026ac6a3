//! Self-reflective generation: search if needed, have the draft checked, and revise it.

use std::sync::Arc;

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::MitigationSpec;
use ragtrial_core::{Claim, Hit, Result, text};
use ragtrial_detect::detectors::Workshop;
use ragtrial_detect::{Case, Judge, verify_claims};
use ragtrial_models::{CallError, Prompt};
use ragtrial_pipeline::{Asking, Generator, Written};
use serde_json::json;

use super::Attempt;
use super::adviser::Adviser;
use super::attempt::ids;
use super::prompts::{NEEDS_PASSAGES, REVISE};

const SKIPPED: &str = "skipped_search";

pub struct Reflective {
    critic: Arc<dyn Judge>,
    router: Option<Adviser>,
    /// `None` for a generator that reads no prompt.
    revise: Option<Prompt>,
}

struct Draft {
    written: Written,
    /// How many passages it was written from.
    passages: usize,
    refused: bool,
    claims: usize,
    doubted: Vec<Claim>,
}

impl Draft {
    /// Lower is better. A refusal is worse than any supported claim, and better than none.
    fn fault(&self) -> (f64, bool) {
        match self.refused {
            true => (1.0, false),
            false => (self.doubted.len() as f64 / self.claims.max(1) as f64, true),
        }
    }

    fn passes(&self) -> bool {
        !self.refused && self.doubted.is_empty()
    }
}

impl Reflective {
    pub async fn open(spec: &MitigationSpec, workshop: &dyn Workshop) -> Result<Self> {
        let router = Adviser::open_if_named(spec.router.as_deref(), &NEEDS_PASSAGES, workshop);
        let revise = workshop.writer().map(|_| workshop.prompts().get(&REVISE));
        Ok(Self {
            critic: workshop.judge(spec.critic().unwrap_or_default()).await?,
            router: router.await?,
            revise: revise.transpose()?,
        })
    }

    pub fn facts(&self) -> JudgeFacts {
        let critic = JudgeFacts {
            name: "critic".to_owned(),
            ..self.critic.facts()
        };
        let router = self.router.iter();
        let router = router.map(|adviser| adviser.facts("router", "decides whether to search"));
        JudgeFacts {
            method: "checks each draft, searches again and revises".to_owned(),
            prompt: self.revise.as_ref().map(Prompt::facts),
            members: [critic].into_iter().chain(router).collect(),
            ..JudgeFacts::default()
        }
    }

    pub fn notes(&self, judges: &[JudgeFacts]) -> Vec<String> {
        let critic = self.critic.facts();
        let alike = judges.iter().filter(|j| j.difference(&critic).is_none());
        let flattered = alike.map(|JudgeFacts { name, .. }| {
            format!("`{name}` is also the critic that chose these answers, so it flatters them.")
        });
        self.critic.notes().into_iter().chain(flattered).collect()
    }

    pub async fn wants_passages(&self, attempt: &mut Attempt<'_>) -> Result<bool, CallError> {
        let Some(router) = &self.router else {
            return Ok(true);
        };
        let variables = json!({"question": attempt.question()});
        let need = router.yes(variables, &attempt.adviser()).await?;
        let wants = need >= 0.5;
        if !wants {
            attempt.note(SKIPPED, None, Some(need));
        }
        Ok(wants)
    }

    pub async fn write(
        &self,
        generator: &Generator,
        asking: Asking,
        hits: &mut Vec<Hit>,
        attempt: &mut Attempt<'_>,
    ) -> Result<Written, CallError> {
        let (question, caller) = (attempt.question(), attempt.caller);
        if attempt.has_noted(SKIPPED) {
            return generator.write(question, None, asking, caller).await;
        }
        let first = generator
            .write(question, Some(hits), asking, caller)
            .await?;
        let mut drafts = vec![self.check(first, hits, attempt).await?];
        while let Some(last) = drafts.last().filter(|last| !last.passes())
            && drafts.len() <= attempt.spec.rounds
        {
            let found = attempt.search(&query(question, last), hits).await?;
            let note = self.complaint(last, hits)?;
            if found.is_empty() && note.is_none() {
                break;
            }
            attempt.add(found, hits);
            attempt.note("revised", Some(&last.written.text), None);
            let written = generator.write_noting(question, hits, note.as_deref(), asking, caller);
            let written = written.await?;
            let draft = self.check(written, hits, attempt).await?;
            drafts.push(draft);
        }
        let count = drafts.len();
        let mut drafts = (1..).zip(drafts);
        let (mut number, mut best): (usize, Draft) = drafts.next().expect("there is a first draft");
        for later in drafts {
            if later.1.fault() <= best.fault() {
                (number, best) = later;
            }
        }
        if number < count {
            attempt.note("went_back", None, Some(number as f64));
        }
        attempt.note(
            if best.passes() { "accepted" } else { "gave_up" },
            None,
            None,
        );
        // With later passages in place, a mark that pointed nowhere would come to cite one.
        hits.truncate(best.passages);
        Ok(best.written)
    }

    async fn check(
        &self,
        written: Written,
        hits: &[Hit],
        attempt: &mut Attempt<'_>,
    ) -> Result<Draft, CallError> {
        let (question, refused) = (attempt.question(), text::is_refusal(&written.text));
        let claims = match refused {
            true => Vec::new(),
            false => text::claims(&written.text, question, &ids(hits)),
        };
        let case = Case::new(question, hits).with_answer(&written.text);
        let caller = attempt.adviser();
        let verdicts = verify_claims(self.critic.as_ref(), &case, &claims, &caller).await?;
        let mut doubted = Vec::new();
        for (claim, verdict) in claims.iter().zip(verdicts) {
            if verdict.support < attempt.spec.threshold || attempt.is_rehearsed() {
                attempt.note("doubted", Some(&claim.text), Some(verdict.support));
                doubted.push(claim.clone());
            }
        }
        Ok(Draft {
            written,
            passages: hits.len(),
            refused,
            claims: claims.len(),
            doubted,
        })
    }

    /// What the generator is told about its draft. After a refusal it is simply asked again.
    fn complaint(&self, draft: &Draft, hits: &[Hit]) -> Result<Option<String>> {
        let claims = Vec::from_iter(draft.doubted.iter().map(|claim| &claim.statement));
        let bare = text::strip_citations(&draft.written.text, &ids(hits));
        let prompt = self.revise.as_ref().filter(|_| !draft.refused);
        let note = prompt.map(|prompt| prompt.render(json!({"draft": bare, "claims": claims})));
        note.transpose()
    }
}

fn query(question: &str, draft: &Draft) -> String {
    let claims = draft.doubted.iter().map(|claim| claim.text.as_str());
    Vec::from_iter([question].into_iter().chain(claims)).join(" ")
}
