//! A summary of each community, to be retrieved as a passage.

use std::cmp::Reverse;
use std::sync::Arc;

use futures::{StreamExt, stream};
use ragtrial_core::hash::sha256;
use ragtrial_core::{Hit, Meta, Passage, text};
use ragtrial_models::{CallError, Caller};
use serde_json::json;

use super::filter::Scope;
use super::graph::Graph;
use super::shelf::Indexes;
use super::writer::Writer;
use super::{best, communities};

const MOST_TOKENS: u32 = 300;

pub struct Summaries {
    summaries: Indexes,
    /// What each was made from.
    members: Vec<Vec<Arc<Passage>>>,
}

impl Summaries {
    /// Without a writer, they are extractive.
    pub async fn new(
        indexes: &Indexes,
        size: usize,
        writer: Option<&Writer>,
        concurrency: usize,
        caller: &Caller,
    ) -> Result<Self, CallError> {
        let (graph, passages) = (indexes.graph(), &indexes.passages);
        let groups = communities::find(graph, passages, size);
        let members_of =
            |group: &Vec<usize>| group.iter().map(|&at| passages[at].clone()).collect();
        let members: Vec<Vec<_>> = groups.iter().map(members_of).collect();
        let texts: Vec<String> = match writer {
            Some(writer) => {
                let calls: Vec<_> = members.iter().map(|m| write(m, writer, caller)).collect();
                // Every call is awaited even after a failure, so that none is paid for and lost.
                let texts: Vec<_> = stream::iter(calls).buffered(concurrency).collect().await;
                texts.into_iter().collect::<Result<_, _>>()?
            }
            None => (groups.iter().map(|group| extract(graph, passages, group))).collect(),
        };
        let summaries = texts.into_iter().zip(&members);
        let summaries = summaries.map(|(text, members)| as_passage(text, members));
        Ok(Self {
            summaries: Indexes::new(summaries.collect(), None),
            members,
        })
    }

    /// The best by BM25, of those whose every passage is admitted. They get no score, since it
    /// would be on another scale than that of the passages beside them.
    pub fn search(&self, query: &str, k1: f64, b: f64, scope: &Scope, count: usize) -> Vec<Hit> {
        let mut scores = self.summaries.bm25().scores(query, k1, b);
        scores.retain(|(at, _)| self.members[*at].iter().all(|member| scope.admits(member)));
        let hit = |(at, _): (usize, f64)| Hit {
            passage: self.summaries.passages[at].clone(),
            score: None,
        };
        best(scores, count).into_iter().map(hit).collect()
    }
}

async fn write(
    members: &[Arc<Passage>],
    writer: &Writer,
    caller: &Caller,
) -> Result<String, CallError> {
    let texts: Vec<_> = members.iter().map(|member| member.titled_text()).collect();
    let variables = json!({"passages": texts});
    writer.write(variables, MOST_TOKENS, caller).await
}

/// From each passage, the sentence whose entities the community's other passages name most.
fn extract(graph: &Graph, passages: &[Arc<Passage>], group: &[usize]) -> String {
    let line = |&at: &usize| {
        let passage: &Passage = &passages[at];
        let shared = |sentence: &&str| {
            let entities = graph.mentioned(sentence).into_iter();
            let linking = entities.filter(|entity| graph.links(at).contains(entity));
            let holders = linking.flat_map(|entity| graph.holders(entity));
            Reverse(holders.filter(|to| *to != at && group.contains(to)).count())
        };
        let spans = text::sentences(&passage.text).into_iter();
        let sentence = spans.map(|span| &passage.text[span]).min_by_key(shared)?;
        Some(match &passage.title {
            Some(title) => format!("{title}: {sentence}"),
            None => sentence.to_owned(),
        })
    };
    group.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// It has its passages' tenant and version, and the date of the oldest.
fn as_passage(text: String, members: &[Arc<Passage>]) -> Arc<Passage> {
    let ids: Vec<_> = members.iter().map(|member| &member.id).collect();
    let hash = sha256(json!([ids, text]).to_string());
    let metas = members.iter().filter_map(|member| member.meta.as_deref());
    let meta = metas.clone().next().map(|first| Meta {
        tenant: first.tenant.clone(),
        version: first.version.clone(),
        date: metas.filter_map(|meta| meta.date.clone()).min(),
        ..Meta::default()
    });
    Arc::new(Passage {
        meta: meta.map(Box::new),
        ..Passage::new(format!("community-{hash:.12}"), text)
    })
}
