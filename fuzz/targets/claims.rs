//! Claims and refusals. The input is an answer and its question.

#![no_main]

use ragtrial_core::text::{citation_marks, claims, is_refusal};
use ragtrial_fuzz::fields;
use ragtrial_fuzz::text::{PASSAGE_IDS, is_subsequence, visible};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [answer, question] = fields(input);
    let points: Vec<char> = answer.chars().collect();
    let (mut end, mut cited) = (0, 0);
    for claim in claims(answer, question, &PASSAGE_IDS) {
        assert!(end <= claim.span.start, "{claim:?} after {end}");
        assert!(!claim.text.is_empty() && !claim.statement.is_empty());
        (end, cited) = (claim.span.end, cited + claim.citations.len());
        let spanned: String = points[claim.span].iter().collect();
        assert!(is_subsequence(&visible(&claim.text), &spanned));
    }
    let marks = citation_marks(answer, &PASSAGE_IDS);
    let written: usize = marks.iter().map(|mark| mark.targets.len()).sum();
    assert!(cited <= written, "a citation is counted twice");
    assert!(!is_refusal(answer) || claims(answer, question, &[]).is_empty());
});
