//! A TREC run and its qrels: no document is ranked twice, or made up.

#![no_main]

use std::collections::HashSet;

use ragtrial_fuzz::dataset::{Folder, plain_text, spec};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = input.splitn(2, |&byte| byte == b'\x0c');
    let (run, qrels) = (files.next().unwrap(), files.next().unwrap_or_default());
    let folder = Folder::default();
    let mut spec = spec(folder.save("run.txt", run));
    spec.qrels = Some(folder.save("qrels.txt", qrels));
    for example in folder.read(&spec).unwrap_or_default() {
        let mut ranked = HashSet::new();
        for passage in example.contexts.iter().flatten() {
            assert!(ranked.insert(&passage.id), "{:?} twice", passage.id);
            assert!(plain_text(run).is_none_or(|run| run.contains(&passage.id)));
        }
    }
});
