//! Judges decide whether evidence supports a claim.

mod function;
pub(crate) mod lexical;
mod llm;
mod nli;
mod panel;
mod small;
mod tokens;
mod verifier;
mod yes_no;

use futures::future::BoxFuture;
use ragtrial_core::manifest::{JudgeFacts, ModelFacts};
use ragtrial_core::{Claim, Result, Verdict, VerdictKind};
use ragtrial_models::{CallError, Caller, Door, Model, Prompts, Task};

use crate::case::{Case, Check};
pub use function::function_facts;
pub use panel::Panel;

/// A claim is supported from this probability up.
const SUPPORTED_FROM: f64 = 0.5;

pub trait Judge: Send + Sync {
    /// The method, models and prompt. The runner adds the name.
    fn facts(&self) -> JudgeFacts;

    /// What a reader of its verdicts must know.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// One verdict for each check, in order.
    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>>;

    /// The risk of a whole answer, from this judge's verdicts on its claims. `None` without claims.
    fn risk(&self, verdicts: &[Verdict]) -> Option<f64> {
        let supports = verdicts.iter().map(|verdict| verdict.support);
        supports.reduce(f64::min).map(|weakest| 1.0 - weakest)
    }
}

pub enum JudgeKind {
    Lexical,
    /// The default entailment models, for the scripts that the data is written in.
    Nli {
        latin: bool,
        multilingual: bool,
    },
    /// The default judge, with its models for those scripts.
    Verifier {
        latin: bool,
        multilingual: bool,
    },
    /// Any model; what it is decides how it is asked.
    Model(Model),
}

pub async fn build(kind: JudgeKind, door: &Door, prompts: &Prompts) -> Result<Box<dyn Judge>> {
    Ok(match kind {
        JudgeKind::Lexical => Box::new(lexical::Lexical),
        JudgeKind::Nli {
            latin,
            multilingual,
        } => Box::new(nli::Nli::with_defaults(door, latin, multilingual).await?),
        JudgeKind::Verifier {
            latin,
            multilingual,
        } => Box::new(verifier::Verifier::open(door, latin, multilingual).await?),
        JudgeKind::Model(model) => match (model.info().task, model.info().local) {
            (Task::Classify, _) => Box::new(nli::Nli::with_model(model)),
            (Task::Tag, _) => Box::new(tokens::Tokens::new(model, prompts)?),
            (Task::Function, _) => Box::new(function::Function(model)),
            (Task::Embed | Task::Rerank, _) => return Err(not_a_judge(&model)),
            (Task::Generate, true) => Box::new(yes_no::YesNo::new(model, prompts)?),
            (Task::Generate, false) => Box::new(llm::Llm::new(model, prompts)?),
        },
    })
}

/// Whether the built-in judges' models among these read Latin script, and whether any other.
/// `None` when there is no such model.
pub fn scripts_read_by(models: &[ModelFacts]) -> Option<(bool, bool)> {
    let has = |names: [&str; 2]| {
        (models.iter()).any(|model| names.iter().any(|name| model.name.ends_with(name)))
    };
    let latin = has([verifier::ENGLISH, nli::ENGLISH]);
    let other = has([verifier::MULTILINGUAL, nli::MULTILINGUAL]);
    (latin || other).then_some((latin, other))
}

fn not_a_judge(model: &Model) -> ragtrial_core::Error {
    let (name, task) = (&model.info().facts.name, model.info().task);
    let help = match task {
        Task::Rerank => {
            "if its one output is a verdict, name it under `models`: `labels: [supported]` or \
             `labels: [hallucinated]`"
        }
        _ => "a judge is a classifier or a language model",
    };
    let cause = format!("{name} cannot judge: it is {}", task.description());
    ragtrial_core::Error::input(cause).with_help(help)
}

/// Checks each claim against all of the case's passages.
pub async fn verify_claims(
    judge: &dyn Judge,
    case: &Case<'_>,
    claims: &[Claim],
    caller: &Caller,
) -> Result<Vec<Verdict>, CallError> {
    if claims.is_empty() || case.hits.is_empty() {
        return Ok(vec![without_evidence(); claims.len()]);
    }
    let check = |claim| Check {
        claim,
        passages: (0..case.hits.len()).collect(),
    };
    judge
        .verify(case, &claims.iter().map(check).collect::<Vec<_>>(), caller)
        .await
}

fn without_evidence() -> Verdict {
    Verdict {
        reason: Some("there is no evidence to check it against".to_owned()),
        ..Verdict::new(VerdictKind::Unsupported, 0.0)
    }
}
