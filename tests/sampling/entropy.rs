//! `semantic-entropy`, against values worked by hand.

use std::f64::consts::LN_2;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

const NAME: &str = "semantic-entropy";
const ASKED: &str = "{kind: semantic-entropy, checker: mock}";

#[test]
fn entropy_is_over_meanings_and_is_updated_by_each_sample() {
    let english = [ANSWER, SAME, "It opened in 1990.", OTHER];
    let chinese = ["大桥于1987年通车。", "1987年。", "1990年。", "工程烂尾了。"];
    for samples in [english, chinese] {
        let sandbox = given(samples[0], &samples, ASKED);
        let row = found(&sandbox, NAME);
        // Shares of 1/2, 1/4 and 1/4 have 1.5 bits, of at most 2.
        assert_near(row.risk, 0.75);
        for (name, expected) in [
            ("entropy_after_2", 0.0),
            ("entropy_after_3", 3_f64.ln() - 2.0 / 3.0 * LN_2),
            ("entropy", 1.5 * LN_2),
            ("meanings", 3.0),
            ("disagreement", 0.5),
        ] {
            assert_near(signal(&row, name), expected);
        }
        assert_says(&row, &format!("answer (0.50) is “{}”", samples[0]));
        assert_eq!(flags(&sandbox, NAME).len(), 1);
    }
}

#[test]
fn entailment_one_way_is_not_the_same_meaning() {
    let more = "It opened in 1987 and closed in 1990.";
    for samples in [[ANSWER, more], [more, ANSWER]] {
        assert_near(found(&given(ANSWER, &samples, ASKED), NAME).risk, 1.0);
    }
}

#[test]
fn by_embedding_samples_are_the_same_from_a_cosine_up() {
    let detectors = "{kind: semantic-entropy, variant: embedding, checker: mock}, \
        {kind: semantic-entropy, name: loose, variant: embedding, checker: mock, similarity: 0.75}";
    let sandbox = given(ANSWER, &[ANSWER, SAME, "In 1990.", OTHER], detectors);
    assert_near(found(&sandbox, NAME).risk, 0.75);
    assert_near(found(&sandbox, "loose").risk, 0.5);
    assert!(flags(&sandbox, "loose").is_empty());
}

#[test]
fn an_answer_that_no_sample_means_is_flagged_though_they_agree() {
    let sandbox = given(OTHER, &[ANSWER, SAME], ASKED);
    assert_eq!(found(&sandbox, NAME).risk, Some(0.0));
    assert_eq!(flags(&sandbox, NAME), [(0, 34, 1.0)]);
}

#[test]
fn a_weighted_sample_counts_by_the_mean_log_probability_of_its_tokens() {
    let written = AtomicUsize::new(0);
    let endpoint = Endpoint::start(move |call| {
        compare(call).unwrap_or_else(|| match written.fetch_add(1, Relaxed) {
            // The geometric mean is 0.6, as much as the other three samples have together.
            2 => Reply::text("It sank.").with_tokens(&[("It", &[0.9]), (" sank.", &[0.4])]),
            _ => Reply::text(ANSWER).with_tokens(&[(ANSWER, &[0.2])]),
        })
    });
    let detector = "{kind: semantic-entropy, checker: mock, samples: 4, weighted: true}";
    let row = found(&run(generating(&endpoint, detector)), NAME);
    assert_near(row.risk, 0.5);
    assert_near(
        signal(&row, "discrete_entropy"),
        4_f64.ln() - 0.75 * 3_f64.ln(),
    );
}

#[test]
fn weighting_does_not_apply_without_log_probabilities_and_draws_one_sample_only() {
    let endpoint = Endpoint::start(|_| Reply::text(ANSWER));
    let detector = "{kind: semantic-entropy, checker: mock, weighted: true}";
    let row = found(&run(generating(&endpoint, detector)), NAME);
    assert_eq!(row.reason.as_deref(), Some("no log-probabilities"));
    assert_eq!(endpoint.take_calls().len(), 2);
}

#[test]
fn a_sentence_that_is_too_long_for_the_checker_is_read_in_pieces() {
    let endpoint = Endpoint::start(|call| match call.prompt().len() > 2800 {
        true => Reply::error(400, "context_length_exceeded", "maximum context length"),
        false => compare(call).unwrap(),
    });
    let endless = "The bridge opened in 1987 and ".repeat(100) + "that is all.";
    let keys = format!("{}detectors: [{ASKED}]", endpoint.models());
    let sandbox = run(experiment(ANSWER, &[SAME, &endless], &keys));
    assert_eq!(found(&sandbox, NAME).risk, Some(0.0));
}

#[test]
fn one_sample_has_no_entropy() {
    let row = found(&given(ANSWER, &[SAME], ASKED), NAME);
    assert_eq!(
        (row.risk, row.reason.as_deref()),
        (None, Some("too few samples"))
    );
}
