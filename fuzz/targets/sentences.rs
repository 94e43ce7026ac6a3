//! Sentences and Markdown: trimmed, in order, and no text lost.

#![no_main]

use ragtrial_core::text::sentences;
use ragtrial_fuzz::text::{pieces, visible};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = pieces(text, sentences(text));
    assert!(found.iter().all(|sentence| *sentence == sentence.trim()));
    assert_eq!(visible(&found.concat()), visible(text));
});
