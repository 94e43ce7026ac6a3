//! Each variant of `selfcheck`, against values worked by hand.

use super::*;

const PROMPT: &str = "{kind: selfcheck, variant: prompt, checker: mock}";

#[test]
fn surprisal_is_by_the_counts_of_words_or_of_chinese_characters() {
    let detectors = "{kind: selfcheck, name: mean, variant: ngram}, \
        {kind: selfcheck, name: max, variant: ngram-max}, \
        {kind: selfcheck, name: pairs, variant: ngram, n: 2}";
    // For each token, then for each pair, all tokens over its count.
    for (answer, sample, words, pairs) in [
        (
            "Ada sang.",
            "Ada ran.",
            &[3.0, 9.0, 3.0][..],
            &[3.0, 9.0, 9.0][..],
        ),
        (
            "桥通了。",
            "桥断了。",
            &[4.0, 12.0, 4.0, 4.0],
            &[4.0, 12.0, 12.0, 4.0],
        ),
    ] {
        let sandbox = given(answer, &[sample, sample], detectors);
        for (name, odds) in [("mean", words), ("max", &words[1..2]), ("pairs", pairs)] {
            let surprisal = odds.iter().copied().map(f64::ln).sum::<f64>() / odds.len() as f64;
            assert_near(found(&sandbox, name).risk, surprisal / (surprisal + 5.0));
        }
    }
}

#[test]
fn each_sentence_gets_the_share_of_samples_that_do_not_bear_it_out() {
    for (answer, samples, [end, start, length]) in [
        (
            "The bridge opened in 1987. The tunnel opened in 1990.",
            [SAME, "In 1987.", "In 1987 and 1990.", OTHER],
            [26, 27, 53],
        ),
        (
            "大桥于1987年通车。隧道于1990年通车。",
            ["1987年。", "是1987年。", "1987年和1990年。", "工程烂尾了。"],
            [11, 11, 22],
        ),
    ] {
        let sandbox = given(answer, &samples, PROMPT);
        let expected = [(0, end, 0.25), (start, length, 0.75)];
        assert_eq!(flags(&sandbox, "selfcheck"), expected);
        let row = found(&sandbox, "selfcheck");
        assert_eq!(row.risk, Some(0.5));
        assert_says(&row, "The most doubtful sentence (0.75)");
    }
}

#[test]
fn a_reply_that_is_neither_yes_nor_no_counts_as_a_half() {
    let endpoint = Endpoint::start(|call| match call.prompt().contains(OTHER) {
        true => Reply::text("Hard to say."),
        false => Reply::text("yes"),
    });
    let keys = format!("{}detectors: [{PROMPT}]", endpoint.models());
    let row = found(&run(experiment(ANSWER, &[SAME, OTHER], &keys)), "selfcheck");
    assert_eq!(
        (row.risk, signal(&row, "unclear_replies")),
        (Some(0.25), 1.0)
    );
}

#[test]
fn by_embedding_a_sentence_is_as_far_as_a_samples_nearest_one() {
    let english = [
        "Fog is rare there. It opened in 1987.",
        "It opened in 1990.",
        OTHER,
    ];
    let chinese = [
        "那里很少起雾。它于1987年通车。",
        "它于1990年通车。",
        "工程烂尾了。",
    ];
    for (answer, samples) in [(ANSWER, english), ("大桥于1987年通车。", chinese)] {
        let detector = "{kind: selfcheck, variant: embedding, checker: mock}";
        let row = found(&given(answer, &samples, detector), "selfcheck");
        assert_near(row.risk, (0.0 + 0.4 + 1.0) / 3.0);
    }
}

#[test]
fn overlap_is_over_all_pairs_of_the_answer_and_its_samples() {
    // Of three pairs, two share no word and are as long as each other.
    let row = found(&given(ANSWER, &[OTHER, OTHER], OVERLAP), "selfcheck");
    assert_near(row.risk, 2.0 * 0.7 / 3.0);
}

#[test]
fn an_outlier_is_quoted_and_still_counts() {
    let row = found(
        &given(ANSWER, &[SAME, OTHER, ANSWER, SAME], PROMPT),
        "selfcheck",
    );
    assert_eq!(
        (row.risk, signal(&row, "outlier_samples")),
        (Some(0.25), 1.0)
    );
    assert_says(&row, &format!("Sample 2 is unlike the others: “{OTHER}”"));
}

#[test]
fn adaptive_sampling_draws_from_two_to_eight_until_the_result_is_clear() {
    // Samples at 0.5 disagree. One of five is a consistency of 0.8, which is not above it.
    for (temperatures, drawn, risk) in [
        ("[1]", 2, 0.0),
        ("[0.5]", 2, 1.0),
        ("[0.5, 1, 1, 1, 1, 1, 1, 1]", 6, 1.0 / 6.0),
        ("[0.5, 1]", 8, 0.5),
    ] {
        let endpoint = Endpoint::start(|call| {
            let text = if temperature(call) == 0.5 {
                OTHER
            } else {
                ANSWER
            };
            compare(call).unwrap_or(Reply::text(text))
        });
        let detector = format!(
            "{{kind: selfcheck, variant: prompt, adaptive: true, temperatures: {temperatures}}}"
        );
        let sandbox = run(generating(&endpoint, &detector));
        assert_near(found(&sandbox, "selfcheck").risk, risk);
        let calls = endpoint.take_calls();
        assert_eq!(calls.iter().filter(|c| temperature(c) > 0.0).count(), drawn);
    }
}

#[test]
fn one_sample_is_explained_in_the_singular() {
    let detectors = "{kind: selfcheck, name: grams, variant: ngram}, \
        {kind: selfcheck, name: overlap, variant: overlap}";
    let sandbox = given("Ada sang.", &["Ada ran."], detectors);
    for (name, said) in [
        ("grams", "Among 1 sample,"),
        ("overlap", "with 1 sample is"),
    ] {
        let explanation = found(&sandbox, name).explanation.unwrap();
        assert!(explanation.contains(said), "{explanation}");
    }
}
