use std::sync::Arc;

use ragtrial_core::{Evidence, Example, Gold, Hit, Observed, Passage, Trial};
use ragtrial_metrics::Setting;

use crate::{assert_close, scored};

#[test]
fn two_pieces_in_one_chunk_take_two_ranks_and_a_repeat_earns_nothing() {
    let evidence = ["red fox", "big cat", "blue whale"].map(|quote| Evidence {
        quote: Some(quote.into()),
        ..Evidence::default()
    });
    let hits = ["Old dog.", "Red fox. Big cat.", "Big cat."].map(|text| Hit {
        passage: Arc::new(Passage::new(text, text)),
        score: None,
    });
    let example = Example {
        gold: Some(Box::new(Gold::unplaced(&evidence, None))),
        ..Example::default()
    };
    let trial = Trial {
        example: Arc::new(example),
        hits: Observed::Done(hits.into()),
        ..Trial::default()
    };
    let second = 1.0 / 3_f64.log2();
    for (metric, value) in [
        ("recall@1", 0.0),
        ("recall@2", 2.0 / 3.0),
        ("precision@4", 0.5),
        ("mrr", 0.5),
        ("map", (1.0 / 2.0 + 2.0 / 3.0) / 3.0),
        ("ndcg@3", (second + 0.5) / (1.0 + second + 0.5)),
    ] {
        assert_close(scored(metric, &trial, Setting::default()), value, metric);
    }
}
