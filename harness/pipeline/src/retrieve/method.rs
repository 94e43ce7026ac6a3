//! A retriever in words, for the manifest.

use ragtrial_core::Glossary;
use ragtrial_core::spec::{RankFusion, RetrieverKind, RetrieverSpec};

use super::Condition;

pub fn describe(spec: &RetrieverSpec, glossary: Option<&Glossary>) -> String {
    let mut method = search(spec);
    if spec.drop_self_matches {
        method += ", without self-matches";
    }
    if let Some(filter) = &spec.filter {
        let conditions = Condition::all(filter).map(|(condition, wanted)| {
            let column = wanted.column.as_ref().map(|name| format!("[{name}]"));
            let value = column.or(wanted.value.clone()).unwrap_or_default();
            format!("{}={value}", condition.key())
        });
        let conditions = conditions.collect::<Vec<_>>().join(" ");
        let missing = format!("{:?}", filter.missing).to_lowercase();
        method += &format!(", filtered by {conditions} missing={missing}");
    }
    if let Some(model) = &spec.rewrite {
        method += &format!(", question rewritten by {model}");
    }
    if let Some(glossary) = glossary {
        method += &format!(", expanded from the glossary {:.12}", glossary.sha256());
    }
    if let Some(rerank) = &spec.rerank {
        method += &format!(", top {} reranked by {}", rerank.candidates, rerank.model);
    }
    method
}

fn search(spec: &RetrieverSpec) -> String {
    let bm25 = format!("BM25 (k1 {}, b {})", spec.k1, spec.b);
    let model = spec.model.as_deref().unwrap_or_default();
    let dense = format!("dense ({model}, exact cosine)");
    let graph = "entity graph".to_owned();
    match spec.kind {
        RetrieverKind::Bm25 => bm25,
        RetrieverKind::Dense => dense,
        RetrieverKind::Graph => graph,
        RetrieverKind::Communities => {
            let communities = spec.communities.clone().unwrap_or_default();
            format!(
                "entity graph with community summaries ({}; communities of up to {}; places: {})",
                communities.model, communities.size, communities.summaries
            )
        }
        RetrieverKind::Hybrid => {
            let (w, fusion) = (
                spec.weights.unwrap_or_default(),
                spec.fusion.unwrap_or_default(),
            );
            let parts = [(w.vector, dense), (w.keyword, bm25), (w.graph, graph)];
            let parts = parts.into_iter().filter(|(weight, _)| *weight > 0.0);
            let parts = parts.map(|(weight, part)| match fusion {
                RankFusion::Weights => format!("{weight} × {part}"),
                RankFusion::ReciprocalRank => part,
            });
            let parts = parts.collect::<Vec<_>>().join(" + ");
            match fusion {
                RankFusion::Weights => format!("hybrid by weights: {parts}"),
                RankFusion::ReciprocalRank => format!("hybrid by reciprocal rank: {parts}"),
            }
        }
    }
}
