//! What holds for any text at all.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragtrial_core::Citation;
use ragtrial_core::text::{self, Amount};

const IDS: [&str; 3] = ["doc_a", "文档二", "7"];

/// The pieces that the parsers act on, which random characters would seldom spell.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\r\n", "\t", "\u{A0}", "\u{3000}", ".", ". ", ",", ", ", ";", ":", "!", "?",
    "。", "，", "；", "？", "、", "\"", "“", "”", "'", "’", "(", ")", "（", "）", "[", "]", "【", "】",
    "［", "］", "《", "》", "[1]", "[2-3]", "[^1]", "[doc_a]", "【1】", "`", "```", "**", "# ", "- ",
    "1. ", "|", "---", "-", "－", "/", "%", "$", "0", "1", "12", "2024", "３", "．", "三", "十", "万",
    "零", "点", "年", "月", "日", "第", "分之", "下午", "March", "one", "hundred", "pm", "Dr", "U.S",
    "a", "The", "it", "is", "did", "open", "but", "and", "Yes", "Sources", "I don't know", "Sorry",
    "无法回答", "但是", "桥", "é", "İ", "\u{301}", "🌉", "𠮷",
];

#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "", "When did ", "What is ", "How many ", "Does ", "Is the ", "In which ", "Who ", "谁", "哪",
    "是否", "多少",
];

fn any_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        9 => prop::sample::select(PIECES).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

/// The pieces of `text`. Slicing panics outside it or inside a character.
fn in_order(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> Vec<&str> {
    let mut end = 0;
    let pieces = spans.into_iter().map(|span| {
        assert!(
            end <= span.start && span.start < span.end,
            "{span:?} after {end}"
        );
        end = span.end;
        &text[span]
    });
    pieces.collect()
}

fn visible(text: &str) -> String {
    text.split_whitespace().collect()
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|c| rest.any(|other| other == c))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sentences_are_trimmed_and_lose_no_text(text in any_text()) {
        let sentences = in_order(&text, text::sentences(&text));
        prop_assert!(sentences.iter().all(|sentence| *sentence == sentence.trim()));
        prop_assert_eq!(visible(&sentences.concat()), visible(&text));
    }

    #[test]
    fn a_mark_is_bracketed_and_cites_something(text in any_text()) {
        let marks = text::citation_marks(&text, &IDS);
        for mark in in_order(&text, marks.iter().map(|mark| mark.span.clone())) {
            prop_assert!(mark.starts_with(['[', '【', '［']) && mark.ends_with([']', '】', '］']));
        }
        for mark in &marks {
            prop_assert!(!mark.targets.is_empty());
            prop_assert!(!mark.targets.iter().any(|to| matches!(to, Citation::Passage(3..))));
        }
    }

    #[test]
    fn stripping_marks_loses_no_other_letter_or_digit(text in any_text()) {
        let mut expected = text.clone();
        for mark in text::citation_marks(&text, &IDS).into_iter().rev() {
            expected.replace_range(mark.span, "");
        }
        let mut stripped = text::strip_citations(&text, &IDS);
        stripped.retain(char::is_alphanumeric);
        expected.retain(char::is_alphanumeric);
        prop_assert_eq!(stripped, expected);
    }

    #[test]
    fn a_claim_is_the_text_of_its_span(
        answer in any_text(),
        opening in prop::sample::select(OPENINGS),
        question in any_text(),
    ) {
        let points: Vec<char> = answer.chars().collect();
        let mut end = 0;
        for claim in text::claims(&answer, &format!("{opening}{question}"), &IDS) {
            prop_assert!(end <= claim.span.start && !claim.statement.is_empty());
            end = claim.span.end;
            let spanned: String = points[claim.span].iter().collect();
            prop_assert!(!claim.text.is_empty() && is_subsequence(&visible(&claim.text), &spanned));
        }
    }

    #[test]
    fn a_refusal_has_no_claims(answer in any_text()) {
        prop_assert!(!text::is_refusal(&answer) || text::claims(&answer, "", &[]).is_empty());
    }

    #[test]
    fn quantities_are_in_order_and_finite(text in any_text()) {
        let found = text::quantities(&text);
        in_order(&text, found.iter().map(|quantity| quantity.span.clone()));
        for quantity in found {
            prop_assert!(quantity.value.is_stated_by(&quantity.value));
            prop_assert!(!matches!(quantity.value, Amount::Number(n) if !n.is_finite()));
        }
    }

    #[test]
    fn a_number_reads_back_from_digits_of_either_width(n in 0..u32::MAX) {
        let widen = |c| char::from_u32(u32::from(c) + 0xFEE0).unwrap();
        for spelt in [n.to_string(), n.to_string().chars().map(widen).collect()] {
            let found = text::quantities(&format!("共{spelt}人"));
            prop_assert_eq!(found[0].value, Amount::Number(n.into()));
        }
    }

    #[test]
    fn terms_and_names_are_never_blank(text in any_text()) {
        let terms = [text::terms(&text), text::content_terms(&text)].concat();
        prop_assert!(terms.iter().all(|term| !term.is_empty() && !term.contains(' ')));
        prop_assert!(text::names(&text).iter().all(|name| !name.is_empty()));
    }

    #[test]
    fn a_denial_is_found_after_any_text(text in any_text()) {
        let denial = format!("{text} never");
        prop_assert!(text::is_negated(&denial));
    }
}
