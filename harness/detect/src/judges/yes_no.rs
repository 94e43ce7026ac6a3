//! A small language model as a judge. It cannot write a structured verdict, so the verdict is the
//! probability that it says yes rather than no.

use futures::future::{BoxFuture, try_join_all};
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Result, Verdict};
use ragtrial_models::{CallError, Caller, Choice, Message, Model, PairScores, Prompt, Prompts};
use serde_json::json;

use super::{Judge, small};
use crate::case::{Case, Check};
use crate::prompts::JUDGE_YES_NO;

pub struct YesNo {
    model: Model,
    prompt: Prompt,
}

impl YesNo {
    pub fn new(model: Model, prompts: &Prompts) -> Result<Self> {
        let prompt = prompts.get(&JUDGE_YES_NO)?;
        Ok(Self { model, prompt })
    }

    async fn ask(
        &self,
        evidence: String,
        claim: &str,
        caller: &Caller,
    ) -> Result<PairScores, CallError> {
        let question = self
            .prompt
            .render(json!({"evidence": evidence, "claim": claim}))?;
        let options = vec!["yes".to_owned(), "no".to_owned()];
        let choice = Choice {
            messages: vec![Message::user(question)],
            options,
        };
        match self.model.choose(choice, caller).await?[..] {
            [yes, _] => Ok(PairScores {
                entailment: yes,
                contradiction: 0.0,
            }),
            _ => Err(CallError::Failed(
                "the model gave no probability of yes".to_owned(),
            )),
        }
    }
}

impl Judge for YesNo {
    fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "probability of yes against no".to_owned(),
            version: 1,
            models: vec![self.model.info().facts.clone()],
            prompt: Some(self.prompt.facts()),
            ..JudgeFacts::default()
        }
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        Box::pin(try_join_all(checks.iter().map(move |check| {
            let claim = &check.claim.statement;
            small::verdict(case, check, move |evidence| {
                self.ask(evidence, claim, caller)
            })
        })))
    }
}
