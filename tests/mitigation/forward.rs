use super::*;

const KEYS: &str = "mitigation: {kind: forward-looking, new_passages: 1}";

/// After `beginning` it is unsure of a name, and asked to go on it is sure.
fn writer(beginning: &'static str) -> Endpoint {
    Endpoint::start(move |call| {
        let tokens = match call.prompt().contains("The answer begins") {
            true => vec![(BUILT, &[0.9][..]), (" [2]", &[0.1])],
            false => vec![
                (beginning, &[0.9][..]),
                (" The engineer was Mara", &[0.9]),
                (" Smith", &[0.25]),
                (". [1]", &[0.9]),
            ],
        };
        Reply::text(&String::from_iter(tokens.iter().map(|token| token.0))).with_tokens(&tokens)
    })
}

#[test]
fn an_unsure_sentence_is_written_again_and_the_earlier_one_keeps_its_citation() {
    let sandbox = run(&writer("The toll is posted. [1]"), KEYS);
    let answer = "The toll is posted. [1] Mara Voss was its engineer. [2]";
    assert_eq!(trial(&sandbox).answer.as_deref(), Some(answer));
    assert_eq!(citations(&sandbox), ["toll", "built"]);
    assert_eq!(
        actions(&sandbox),
        ["doubted", "searched_again", "added", "revised"]
    );
    assert_eq!(step(&sandbox, "doubted").subject.as_deref(), Some("Smith"));
    let query = step(&sandbox, "searched_again").subject.unwrap();
    assert!(query.ends_with("bridge? The engineer was Mara"), "{query}");
    assert_eq!(stages(&sandbox), ["generate", "generate"]);
}

#[test]
fn a_mark_that_points_nowhere_never_comes_to_cite_a_new_passage() {
    let sandbox = run(&writer("The toll is posted. [2]"), KEYS);
    assert_eq!(passages(&sandbox), ["toll"]);
    assert_eq!(citations(&sandbox), ["[2]", "toll"]);
    assert_eq!(actions(&sandbox).last().unwrap(), "gave_up");
}

#[test]
fn a_sure_answer_takes_one_call() {
    let keys = "mitigation: {kind: forward-looking, threshold: 0.2}";
    let sandbox = run(&writer("The toll is posted. [1]"), keys);
    assert!(actions(&sandbox).is_empty());
    assert_eq!(stages(&sandbox), ["generate"]);
}

#[test]
fn without_log_probabilities_the_trial_fails_and_is_counted() {
    let sandbox = run(&Endpoint::start(|_| Reply::text(OPENED)), KEYS);
    let cause = trial(&sandbox).reason.unwrap();
    assert!(cause.contains("gave no log-probabilities"), "{cause}");
    let faithfulness = sandbox.summary("out", "faithfulness", Some("lexical"));
    assert_eq!((faithfulness.n_ok, faithfulness.n_failed), (0, 1));
}
