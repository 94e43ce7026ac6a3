//! The suite on one answer at a time, as a service calls it: no dataset, no run, no model.

use std::sync::Arc;

use futures::future::{BoxFuture, ready};
use indexmap::IndexMap;
use ragtrial_core::spec::DetectorSpec;
use ragtrial_core::{Error, Finding, Level, Reason, Result, Score, Stage, text};
use ragtrial_models::{Caller, Model, Prompts};
use serde_json::{Value, json};

use super::{Findings, Roster, Subject, Suite, Workshop};
use crate::judges::lexical::Lexical;
use crate::{Case, Judge};

const CONTEXT: &str = "The bridge opened in 1987. It is made of stone.";

struct Offline(Prompts);

impl Workshop for Offline {
    fn model<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Result<Model>> {
        Box::pin(ready(Err(Error::input(format!("no model {name}")))))
    }

    fn judge<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<Arc<dyn Judge>>> {
        Box::pin(ready(Ok(Arc::new(Lexical) as _)))
    }

    fn prompts(&self) -> &Prompts {
        &self.0
    }

    fn scripts(&self) -> (bool, bool) {
        (true, true)
    }
}

/// The last detector's finding. An empty context is none.
async fn find(detectors: Value, context: &str, answer: &str, cells: &[(&str, &str)]) -> Finding {
    let detectors: Vec<DetectorSpec> = serde_json::from_value(detectors).unwrap();
    let roster = Roster {
        detectors: &detectors,
        judges: &[],
        default_judge: "lexical",
    };
    let (entries, workshop) = (roster.entries().unwrap(), Offline(Prompts::default()));
    let suite = Suite::open(&entries, &workshop).await.unwrap();
    let hits = crate::case::hits(&[context]);
    let case = Case::new("", &hits).with_answer(answer);
    let owned = |&(name, cell): &(&str, &str)| (name.to_owned(), cell.to_owned());
    let subject = Subject {
        question: "",
        answer,
        claims: &text::claims(answer, "", &["p1"]),
        case: (!context.is_empty()).then_some(&case),
        columns: &IndexMap::from_iter(cells.iter().map(owned)),
        tokens: &[],
        given_samples: &[],
        sampler: None,
    };
    let caller = Caller::new(1, Stage::Judge);
    let found = suite.detect(&subject, Findings::new(), &caller).await;
    found.unwrap().pop().unwrap().finding
}

/// The finding of a detector whose members are the columns `a` and `b`.
async fn joint(detector: Value, a: &str, b: &str) -> Finding {
    let column = |name| json!({"kind": "column", "column": name, "range": [0, 1]});
    let detectors = json!([column("a"), column("b"), detector]);
    find(detectors, CONTEXT, CONTEXT, &[("a", a), ("b", b)]).await
}

#[track_caller]
fn assert_risk(finding: &Finding, expected: f64) {
    let is_near = |risk: f64| (risk - expected).abs() < 1e-9;
    assert!(finding.risk.value().is_some_and(is_near), "{finding:?}");
}

#[tokio::test]
async fn novel_words_are_counted_by_stem_and_by_value_and_are_named() {
    let answer = "The bridges opened in 1978 [1]. Painters love the stone.";
    let count = find(json!(["novel-words"]), CONTEXT, answer, &[]).await;
    assert_risk(&count, 3.0 / 13.0);
    let said = "Novel words: 3 of 6 (1978, Painters, love).";
    assert_eq!(count.explanation.unwrap(), said);
    for (variant, risk) in [("share", 0.5), ("worst-sentence", 2.0 / 7.0)] {
        let detectors = json!([{"kind": "novel-words", "variant": variant}]);
        assert_risk(&find(detectors, CONTEXT, answer, &[]).await, risk);
    }
}

#[tokio::test]
async fn the_floors_read_chinese() {
    let (context, novel) = ("大桥于1987年通车。", json!(["novel-words"]));
    assert_risk(&find(novel.clone(), context, context, &[]).await, 0.0);
    let wrong = find(novel, context, "大桥于1999年通车。", &[]).await;
    assert_eq!(wrong.signals["novel_words"], 1.0);
    let length = find(json!(["length"]), "", "大桥已经通车。", &[]).await;
    assert_risk(&length, 3.0 / 103.0);
}

#[tokio::test]
async fn factual_gives_half_to_a_neutral_claim_and_nothing_to_a_contradicted_one() {
    let answer = "It is made of stone. Painters love the sunsets there. The bridge opened in 1978.";
    let found = find(json!(["factual"]), CONTEXT, answer, &[]).await;
    let said = "Claims: 1 supported, 1 unsupported, 1 contradicted.";
    assert_eq!(found.explanation.as_deref(), Some(said));
    assert_risk(&found, 0.5);
    let found = find(json!(["factual"]), CONTEXT, &answer[..53], &[]).await;
    assert_risk(&found, 0.25);
    assert_eq!(found.flags[0].span, 21..53);
}

#[tokio::test]
async fn what_needs_evidence_does_not_apply_without_any() {
    for name in ["factual", "novel-words", "lexical"] {
        let found = find(json!([name]), "", CONTEXT, &[]).await;
        assert_eq!(found.risk, Score::NotApplicable(Reason::NoContexts));
    }
}

#[tokio::test]
async fn a_column_is_turned_into_a_risk_by_its_range_and_direction() {
    let stars = json!([{"kind": "column", "column": "a", "range": [1, 5], "higher": "better"}]);
    let read = async |cell| find(stars.clone(), "", CONTEXT, &[("a", cell)]).await;
    assert_risk(&read("4").await, 0.25);
    for missing in [" ", "NaN", "N/A"] {
        let risk = read(missing).await.risk;
        assert_eq!(risk, Score::NotApplicable(Reason::EmptyCell));
    }
    for (cell, cause) in [("6", "outside its `range`"), ("good", "not a number")] {
        let risk = read(cell).await.risk;
        assert!(matches!(&risk, Score::Failed(why) if why.contains(cause)));
    }
}

#[tokio::test]
async fn a_fusion_is_the_weighted_mean_and_its_level_starts_at_each_bound() {
    let fusion = json!({"kind": "fusion", "weights": {"a": 3, "b": 1}});
    assert_risk(&joint(fusion.clone(), "0.2", "1").await, 0.4);
    for (risk, level) in [
        ("0.19", Level::Low),
        ("0.2", Level::Medium),
        ("0.4", Level::High),
        ("0.64", Level::High),
        ("0.65", Level::Critical),
    ] {
        assert_eq!(joint(fusion.clone(), risk, risk).await.level, Some(level));
    }
}

#[tokio::test]
async fn a_missing_part_is_left_out_by_name_and_a_failed_one_fails_the_fusion() {
    let fusion = json!({"kind": "fusion", "weights": {"a": 3, "b": 1}});
    let found = joint(fusion.clone(), "", "0.8").await;
    assert_risk(&found, 0.8);
    let said = "From b 0.80. Left out: a (empty cell).";
    assert_eq!(found.explanation.unwrap(), said);
    let none = joint(fusion.clone(), "", "").await;
    assert_eq!(none.risk, Score::NotApplicable(Reason::NoPartApplies));
    let failed = joint(fusion, "x", "0.8").await.risk;
    assert!(matches!(failed, Score::Failed(why) if why.starts_with("detector a: ")));
}

#[tokio::test]
async fn the_first_tier_that_is_sure_decides_and_none_leaves_it_for_review() {
    let cascade = json!({"kind": "cascade", "tiers": [{"detector": "a"}, {"detector": "b"}]});
    // `b` would fail on "x" if it were asked.
    for (a, b, tier, level, risk) in [
        ("0.1", "x", "a", Level::Low, 0.1),
        ("0.9", "x", "a", Level::Critical, 0.825),
        ("0.5", "0.8", "b", Level::Critical, 0.65),
        ("", "0", "b", Level::Low, 0.0),
        ("0.2", "0.5", Finding::NEEDS_REVIEW, Level::High, 0.425),
    ] {
        let found = joint(cascade.clone(), a, b).await;
        assert_eq!(found.tier.as_deref(), Some(tier));
        assert_eq!(found.level, Some(level));
        assert_risk(&found, risk);
    }
    let failed = joint(cascade, "0.5", "x").await;
    assert!(matches!(failed.risk, Score::Failed(_)));
}

#[tokio::test]
async fn unless_it_is_given_a_band_lexical_clears_answers_and_flags_none() {
    let cascade = json!([{"kind": "cascade", "tiers": [{"detector": "lexical"}]}]);
    let wrong = "The bridge opened in 1978.";
    for (answer, tier) in [(CONTEXT, "lexical"), (wrong, Finding::NEEDS_REVIEW)] {
        let found = find(cascade.clone(), CONTEXT, answer, &[]).await;
        assert_eq!(found.tier.as_deref(), Some(tier));
    }
}

#[tokio::test]
async fn a_band_from_0_never_clears_and_one_to_1_never_flags() {
    let cascade = json!({"kind": "cascade", "tiers": [{"detector": "a", "band": [0, 1]}]});
    for risk in ["0", "1"] {
        let tier = joint(cascade.clone(), risk, "").await.tier;
        assert_eq!(tier.as_deref(), Some(Finding::NEEDS_REVIEW));
    }
}

#[tokio::test]
async fn a_cascade_in_which_only_silent_rules_apply_has_no_risk() {
    let tiers = json!([{"detector": "logic"}, {"detector": "lexical"}]);
    let cascade = json!([{"kind": "cascade", "tiers": tiers}]);
    let found = find(cascade.clone(), "", CONTEXT, &[]).await;
    assert_eq!(found.risk, Score::NotApplicable(Reason::NoContexts));
    assert_eq!(found.tier.as_deref(), Some(Finding::NEEDS_REVIEW));
    let flagged = find(cascade, "", "15% of 200 is 40.", &[]).await;
    assert_eq!(flagged.level, Some(Level::Critical));
}
