//! A judge that is a user's function of one claim and its passages.

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Verdict, VerdictKind};
use ragtrial_models::{CallError, Caller, Model};
use serde_json::json;

use super::{Judge, SUPPORTED_FROM};
use crate::case::{Case, Check};

pub struct Function(pub Model);

/// Of a judge or a metric.
pub fn function_facts(function: &Model) -> JudgeFacts {
    JudgeFacts {
        method: "a Python function".to_owned(),
        version: 1,
        models: vec![function.info().facts.clone()],
        ..JudgeFacts::default()
    }
}

impl Function {
    async fn verdict(
        &self,
        case: &Case<'_>,
        check: &Check<'_>,
        caller: &Caller,
    ) -> Result<Verdict, CallError> {
        let passages = check.passages.iter().map(|&at| &case.hits[at].passage);
        let arguments = json!({
            "claim": check.claim.statement,
            "contexts": Vec::from_iter(passages.map(|passage| passage.titled_text())),
            "question": case.question,
        });
        let nothing = || CallError::Failed("the function returned None".to_owned());
        let support = self.0.apply(arguments, caller).await?.ok_or_else(nothing)?;
        let kind = match support >= SUPPORTED_FROM {
            true => VerdictKind::Supported,
            false => VerdictKind::Unsupported,
        };
        Ok(Verdict::new(kind, support))
    }
}

impl Judge for Function {
    fn facts(&self) -> JudgeFacts {
        function_facts(&self.0)
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        Box::pin(async move {
            let mut verdicts = Vec::new();
            for check in checks {
                verdicts.push(self.verdict(case, check, caller).await?);
            }
            Ok(verdicts)
        })
    }
}
