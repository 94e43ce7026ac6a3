//! How many independent sources bear a claim out.

use ragtrial_core::{Claim, Hit, Passage, Verdict};
use ragtrial_models::{CallError, Caller};

use crate::Judge;
use crate::case::{Case, Check};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Each of several sources supports it.
    Verified,
    /// One does, or several only together.
    PartlyVerified,
    Unverified,
}

impl Standing {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::PartlyVerified => "partly_verified",
            Self::Unverified => "unverified",
        }
    }

    pub fn label(self, in_chinese: bool) -> &'static str {
        match (self, in_chinese) {
            (Self::Verified, false) => " (verified)",
            (Self::PartlyVerified, false) => " (partly verified)",
            (Self::Unverified, false) => " (unverified)",
            (Self::Verified, true) => "（已核实）",
            (Self::PartlyVerified, true) => "（部分核实）",
            (Self::Unverified, true) => "（未核实）",
        }
    }
}

/// `verdicts` are against all passages. Only supported claims are checked again, source by source.
pub async fn standings(
    judge: &dyn Judge,
    case: &Case<'_>,
    claims: &[Claim],
    verdicts: &[Verdict],
    caller: &Caller,
) -> Result<Vec<Standing>, CallError> {
    let sources = sources(case.hits);
    let is_open = |at: &usize| verdicts[*at].is_supported() || caller.is_misled();
    let open = (0..claims.len()).filter(|at| sources.len() > 1 && is_open(at));
    let open = Vec::from_iter(open);
    let checks = open.iter().flat_map(|&at| {
        sources.iter().map(move |passages| Check {
            claim: &claims[at],
            passages: passages.clone(),
        })
    });
    let checks = Vec::from_iter(checks);
    let mut all = Vec::from_iter(verdicts.iter().map(|verdict| match verdict.is_supported() {
        true => Standing::PartlyVerified,
        false => Standing::Unverified,
    }));
    if !checks.is_empty() {
        let alone = judge.verify(case, &checks, caller).await?;
        for (at, alone) in open.into_iter().zip(alone.chunks(sources.len())) {
            if alone.iter().filter(|v| v.is_supported()).count() > 1 {
                all[at] = Standing::Verified;
            }
        }
    }
    Ok(all)
}

/// Passages are one source when they share a document, a title or their whole text.
fn sources(hits: &[Hit]) -> Vec<Vec<usize>> {
    let mut sources: Vec<Vec<usize>> = Vec::new();
    for (at, hit) in hits.iter().enumerate() {
        let is_kin = |other: &usize| is_same_source(&hit.passage, &hits[*other].passage);
        let joined = sources.extract_if(.., |source| source.iter().any(is_kin));
        let mut joined = Vec::from_iter(joined.flatten().chain([at]));
        joined.sort_unstable();
        sources.push(joined);
    }
    sources
}

fn is_same_source(one: &Passage, other: &Passage) -> bool {
    fn document(passage: &Passage) -> Option<&str> {
        let origin = passage.meta.as_ref().and_then(|meta| meta.origin.as_ref());
        let document = origin.map(|origin| origin.document.as_str());
        document.or(passage.title.as_deref().filter(|title| !title.is_empty()))
    }
    let words = one.text.split_whitespace();
    document(one).is_some_and(|name| document(other) == Some(name))
        || words.eq(other.text.split_whitespace())
}
