//! Benchmark layouts. One field is a file, two are RAGTruth's folder, and three are BEIR's.

#![no_main]

use ragtrial_fuzz::dataset::{Folder, read, spec};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let files: Vec<&str> = input.splitn(3, '\x0c').collect();
    let names: &[&str] = match files[..] {
        [file] => return drop(read("rows.jsonl", file)),
        [_, _] => &["response.jsonl", "source_info.jsonl"],
        _ => &["queries.jsonl", "corpus.jsonl", "qrels/test.tsv"],
    };
    let folder = Folder::default();
    for (name, content) in names.iter().zip(files) {
        folder.save(name, content);
    }
    folder.read(&spec(folder.path())).ok();
});
