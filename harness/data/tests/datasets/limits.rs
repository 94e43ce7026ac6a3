//! Rows that are too large or too deep, and small files that unpack to huge ones.

use std::io::{Cursor, Write};
use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, StringArray};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use ragtrial_data::Dataset;

use crate::{gzipped, parquet_of, read, saved};

const MEGABYTE: usize = 1 << 20;

#[track_caller]
fn assert_refused(content: Vec<u8>, expected: &str) {
    let error = Dataset::open(&saved("stdin", content).1, 1)
        .unwrap_err()
        .to_string();
    assert!(error.contains(expected), "{error}");
}

/// Gzip members can be joined, so a large file is quick to make.
fn padded(start: &str, filling: u8, megabytes: usize, end: &str) -> Vec<u8> {
    let filling = gzipped(&vec![filling; MEGABYTE]).repeat(megabytes);
    [gzipped(start.as_bytes()), filling, gzipped(end.as_bytes())].concat()
}

#[test]
fn a_row_past_the_limit_is_refused_with_its_line() {
    let json = ("{\"question\": \"a\"}\n{\"question\": \"", "\"}\n");
    for (start, end) in [("question\n", "\n"), json, ("[\n{\"question\": \"", "\"}]")] {
        let error = Dataset::open(&saved("stdin", padded(start, b'a', 65, end)).1, 1)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("line 2") && error.contains("over 64 MB"),
            "{error}"
        );
    }
}

#[test]
fn deep_nesting_is_refused_and_ordinary_nesting_is_read() {
    let nested = |depth: usize| {
        format!(
            r#"{{"question": "Q", "x": {}{}}}"#,
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    assert_eq!(read(&saved("stdin", nested(126)).1).len(), 1);
    assert_refused(nested(100_000).into(), "128 or more levels");
    assert_refused(
        format!("[{}]", nested(100_000)).into(),
        "128 or more levels",
    );
    assert_refused(
        format!("question,contexts\nQ,['a' {}", "[".repeat(100_000)).into(),
        "32 levels",
    );
}

#[test]
fn a_gzip_or_zip_bomb_is_refused() {
    assert_refused(
        padded("question\n", b'\n', 300, ""),
        "over 500 times its size",
    );

    let mut one = zip::ZipWriter::new(Cursor::new(Vec::new()));
    one.start_file("part", zip::write::SimpleFileOptions::default())
        .unwrap();
    one.write_all(&vec![b' '; 8 * MEGABYTE]).unwrap();
    let mut one = one.finish_into_readable().unwrap();
    let mut many = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..40 {
        many.raw_copy_file_rename(one.by_index(0).unwrap(), format!("xl/{number}.xml"))
            .unwrap();
    }
    assert_refused(
        many.finish().unwrap().into_inner(),
        "over 500 times its size",
    );
}

#[test]
fn a_parquet_file_that_repeats_a_huge_value_is_refused() {
    let values = Arc::new(StringArray::from(vec!["a".repeat(20 * MEGABYTE)]));
    let column: ArrayRef = Arc::new(DictionaryArray::new(Int32Array::from(vec![0; 20]), values));
    let questions: ArrayRef = Arc::new(StringArray::from(vec!["Q"; 20]));
    let columns = [("question", questions), ("notes", column)];
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_dictionary_page_size_limit(usize::MAX);
    let file = parquet_of(&columns, Some(properties.build()));
    assert_refused(file, "over 500 times its size");
}

#[test]
fn a_parquet_file_with_any_byte_changed_is_read_or_named() {
    let whole = include_bytes!("../../../../fuzz/seeds/parquet/plain.parquet");
    let mut damaged = 0;
    for (at, byte) in (0..whole.len()).flat_map(|at| [(at, 0), (at, 0x7f)]) {
        let mut content = whole.to_vec();
        content[at] = byte;
        if let Err(error) = Dataset::open(&saved("rows.parquet", content).1, 1) {
            let error = error.to_string();
            assert!(error.contains("rows.parquet"), "byte {at}: {error}");
            damaged += usize::from(error.contains("it is damaged"));
        }
    }
    assert!(damaged > 0, "no change made the Parquet library panic");
}

#[test]
fn valid_json_is_never_taken_for_a_binary_file() {
    let question = format!("Q{}?", "\u{7f}\u{10}".repeat(14));
    let row = serde_json::json!({"question": question}).to_string();
    assert_eq!(read(&saved("rows.jsonl", row).1)[0].question, question);
}
