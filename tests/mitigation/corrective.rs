use super::*;

/// Passes only the passages that hold `wanted`.
fn grader(wanted: &'static str) -> Endpoint {
    Endpoint::start(move |call| match call.prompt() {
        prompt if is_grading(call) && prompt.contains(wanted) => Reply::text("Yes."),
        _ if is_grading(call) => Reply::text("否"),
        prompt if prompt.contains("new search query") => Reply::text("\"Voss engineer\""),
        _ => Reply::text("The Alder bridge opened in 1987. [1]"),
    })
}

#[test]
fn a_bad_passage_is_replaced_and_citations_and_recall_follow_the_new_one() {
    let sandbox = run(&grader("1987"), "mitigation: corrective");
    assert_eq!(actions(&sandbox), ["searched_again", "kept", "dropped"]);
    assert_eq!(passages(&sandbox), ["opened"]);
    assert_eq!(citations(&sandbox), ["opened"]);
    assert_eq!(sandbox.mean("out", "recall@1", None), 1.0);
    assert_eq!(stages(&sandbox), ["generate", "mitigate", "mitigate"]);
}

#[test]
fn good_passages_need_no_further_search() {
    let sandbox = run(&grader("is posted"), "mitigation: corrective");
    assert_eq!(actions(&sandbox), ["kept"]);
}

#[test]
fn when_nothing_passes_the_best_passage_is_kept() {
    let sandbox = run(&grader("no such words"), "mitigation: corrective");
    assert_eq!(passages(&sandbox), ["toll"]);
    assert_eq!(step(&sandbox, "kept_anyway").value, Some(0.0));
}

#[test]
fn a_rewritten_query_finds_what_the_question_cannot() {
    let keys = "mitigation: {kind: corrective, rewriter: self}";
    let sandbox = run(&grader("Voss"), keys);
    let query = step(&sandbox, "searched_again").subject;
    assert_eq!(query.as_deref(), Some("Voss engineer"));
    assert_eq!(passages(&sandbox), ["built"]);
}

#[test]
fn a_reranker_passes_a_passage_from_the_threshold_up_and_must_score_from_0_to_1() {
    let keys = "mitigation: {kind: corrective, reranker: mock}";
    let scoring = |toll: f64| {
        Endpoint::start(move |call| match call.body["documents"].as_array() {
            Some(texts) => Reply::relevance(texts.iter().map(|text| match text == TOLL {
                true => toll,
                false => 0.5,
            })),
            None => Reply::text("In 1987. [1]"),
        })
    };
    assert_eq!(passages(&run(&scoring(0.5), keys)), ["toll"]);
    assert_eq!(passages(&run(&scoring(0.49), keys)), ["opened"]);
    let failed = trial(&run(&scoring(7.0), keys));
    assert!(failed.reason.unwrap().contains("outside 0 to 1"));
}

#[test]
fn a_grade_that_cannot_be_read_fails_the_trial() {
    let endpoint = Endpoint::start(|_| Reply::text("Perhaps."));
    let failed = trial(&run(&endpoint, "mitigation: corrective"));
    assert_eq!(failed.answer, None);
    assert!(failed.reason.unwrap().contains("neither yes nor no"));
}
