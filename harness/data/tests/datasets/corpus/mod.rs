//! Folders of documents, their chunks, and gold evidence among them.

mod chunkers;
mod files;
mod gold;

use std::sync::Arc;

use ragtrial_core::Passage;
use ragtrial_core::spec::{ChunkerKind, ChunkerSpec};
use ragtrial_data::Corpus;
use tempfile::TempDir;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

/// One document, called `d`.
fn cut(text: &str, kind: ChunkerKind, size: usize, overlap: usize) -> Corpus {
    let chunker = ChunkerSpec {
        kind,
        size,
        overlap: Some(overlap),
    };
    Corpus::of(vec![Arc::new(Passage::new("d", text))], Some(chunker))
}

fn texts(corpus: &Corpus) -> Vec<&str> {
    corpus.passages.iter().map(|chunk| &*chunk.text).collect()
}
