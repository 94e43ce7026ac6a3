//! `token-uncertainty`, against values worked by hand.

use ragtrial_core::Status;

use super::*;

const NAME: &str = "token-uncertainty";

/// Of its three tokens, the second is one of eight that are equally likely.
fn torn([start, year, end]: [&'static str; 3]) -> Endpoint {
    Endpoint::start(move |_| {
        let tokens = [(start, &[1.0][..]), (year, &[0.125; 8]), (end, &[1.0])];
        Reply::text(&[start, year, end].concat()).with_tokens(&tokens)
    })
}

#[test]
fn the_uncertain_span_is_flagged_without_another_call() {
    for (tokens, span) in [
        (["It opened in", " 1987", "."], (13, 17)),
        (["大桥于", "1987", "年通车。"], (3, 7)),
    ] {
        let endpoint = torn(tokens);
        let sandbox = run(generating(&endpoint, NAME));
        let row = found(&sandbox, NAME);
        // Perplexity is the cube root of 8, and the likeliest tokens leave 7/8 over three places.
        assert_near(signal(&row, "perplexity"), 2.0);
        assert_near(row.risk, 0.6 * 0.875 / 3.0 + 0.4 * 0.02);
        assert_near(signal(&row, "max_entropy"), 5_f64.log2());
        assert_says(&row, "perplexity is 2.00");
        let spans = flags(&sandbox, NAME)
            .into_iter()
            .map(|flag| (flag.0, flag.1));
        assert_eq!(Vec::from_iter(spans), [span]);
        let calls = endpoint.take_calls();
        assert_eq!(
            (calls.len(), &calls[0].body["top_logprobs"]),
            (1, &json!(5))
        );
    }
}

#[test]
fn the_alternatives_the_threshold_and_the_weight_are_settings() {
    let detector = "{kind: token-uncertainty, top_k: 2, flag_above: 1.5, perplexity_weight: 1}";
    let sandbox = run(generating(&torn(["It opened in", " 1987", "."]), detector));
    let row = found(&sandbox, NAME);
    assert_near(row.risk, 0.02);
    assert_near(signal(&row, "mean_entropy"), 1.0 / 3.0);
    assert!(flags(&sandbox, NAME).is_empty());
}

#[test]
fn it_does_not_apply_where_a_provider_ignores_or_refuses_log_probabilities() {
    let ignoring = Endpoint::start(|_| Reply::text(ANSWER));
    let refusing = Endpoint::start(|call| match call.body["logprobs"].is_null() {
        true => Reply::text(ANSWER),
        false => Reply::error(400, "unsupported_parameter", "logprobs is not supported"),
    });
    let generated = [ignoring, refusing].map(|endpoint| run(generating(&endpoint, NAME)));
    for sandbox in generated.into_iter().chain([given(ANSWER, &[], NAME)]) {
        let row = found(&sandbox, NAME);
        assert_eq!(row.status, Status::NotApplicable);
        assert_eq!(row.reason.as_deref(), Some("no log-probabilities"));
    }
}
