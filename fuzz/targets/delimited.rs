//! CSV and TSV: delimiters, headers and encodings. A file saved on Windows reads the same.

#![no_main]

use ragtrial_fuzz::dataset::{plain_text, read, utf16};

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    let examples = read("rows.csv", content).ok();
    if let Some(text) = plain_text(content) {
        assert_eq!(read("rows.csv", utf16(text)).ok(), examples);
    }
});
