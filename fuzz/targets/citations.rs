//! Citation marks. The input is a text and the id of a passage.

#![no_main]

use ragtrial_core::Citation;
use ragtrial_core::text::{citation_marks, strip_citations};
use ragtrial_fuzz::fields;
use ragtrial_fuzz::text::{PASSAGE_IDS, pieces};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [text, id] = fields(input);
    let ids = [&PASSAGE_IDS[..], &[id]].concat();
    let marks = citation_marks(text, &ids);
    for mark in pieces(text, marks.iter().map(|mark| mark.span.clone())) {
        assert!(mark.starts_with(['[', '【', '［']) && mark.ends_with([']', '】', '］']));
    }
    let mut unmarked = text.to_owned();
    for mark in marks.into_iter().rev() {
        let is_beyond = |to: &Citation| matches!(to, Citation::Passage(n) if *n >= ids.len());
        assert!(!mark.targets.is_empty() && !mark.targets.iter().any(is_beyond));
        unmarked.replace_range(mark.span, "");
    }
    let letters = |text: String| text.replace(|c: char| !c.is_alphanumeric(), "");
    assert_eq!(letters(strip_citations(text, &ids)), letters(unmarked));
});
