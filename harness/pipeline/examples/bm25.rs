//! Times BM25 for `scripts/against_bm25s.py`.
//!
//! The first line of input is `{"passages": [...], "queries": [...]}`. After each further line,
//! every query is searched once, and a line tells the seconds and each query's ten best passages.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use ragtrial_core::spec::RetrieverSpec;
use ragtrial_core::{Example, Passage, Stage};
use ragtrial_models::Caller;
use ragtrial_pipeline::{Retriever, RetrieverModels};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Input {
    passages: Vec<Arc<Passage>>,
    queries: Vec<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = std::io::stdin().lines();
    let Input { passages, queries } = serde_json::from_str(&lines.next().ok_or("no input")??)?;
    let spec = RetrieverSpec {
        top_k: 10,
        ..RetrieverSpec::default()
    };
    let start = Instant::now();
    let retriever = Retriever::new(&spec, Some(passages), RetrieverModels::default(), 1);
    println!("{}", json!({"seconds": start.elapsed().as_secs_f64()}));

    let (example, caller) = (Example::default(), Caller::new(1, Stage::Retrieve));
    for _ in lines {
        let (start, mut all) = (Instant::now(), Vec::new());
        for query in &queries {
            let found = retriever.search(&example, query, spec.top_k, &caller).await;
            all.push(found.map_err(|cause| format!("{cause:?}"))?.hits);
        }
        let seconds = start.elapsed().as_secs_f64();
        let ids = all
            .iter()
            .map(|hits| hits.iter().map(|hit| &hit.passage.id));
        let ids: Vec<Vec<_>> = ids.map(Iterator::collect).collect();
        println!("{}", json!({"seconds": seconds, "ids": ids}));
    }
    Ok(())
}
