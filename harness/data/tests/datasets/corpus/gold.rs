use ragtrial_core::spec::ChunkerKind::Recursive;
use ragtrial_core::{Example, Fate, GoldPiece, Hit};
use ragtrial_data::Corpus;
use serde_json::{Value, json};

use super::{cut, folder};
use crate::{assert_refused, read, saved};

const TEXT: &str = "One two. Red fox. Big cat. Old dog.";

fn placed(corpus: &Corpus, column: &str, cell: Value) -> Example {
    let (_folder, spec) = saved(
        "q.jsonl",
        json!({"question": "Q?", column: cell}).to_string(),
    );
    let mut example = read(&spec).remove(0);
    corpus.place(&mut example);
    example
}

fn found_at(piece: &GoldPiece, corpus: &Corpus, ranking: &[usize]) -> Option<usize> {
    let hit = |&index: &usize| Hit {
        passage: corpus.passages[index].clone(),
        score: None,
    };
    piece.found_at(&Vec::from_iter(ranking.iter().map(hit)))
}

#[test]
fn evidence_that_no_chunk_holds_is_found_once_its_chunks_are_all_retrieved() {
    // 0: One two. Red fox.   1: Red fox. Big cat.   2: Big cat. Old dog.
    let corpus = cut(TEXT, Recursive, 20, 9);
    let evidence = json!(["red FOX", "two. Red fox. Big", {"document": "d", "start": 27, "end": 35}, {"document": "d"}]);
    let pieces = placed(&corpus, "gold_evidence", evidence)
        .gold
        .unwrap()
        .pieces;
    let fates = Vec::from_iter(pieces.iter().map(|piece| piece.fate));
    assert_eq!(fates, [Fate::Held, Fate::Split, Fate::Held, Fate::Held]);
    let ranks = |ranking| Vec::from_iter(pieces.iter().map(|p| found_at(p, &corpus, ranking)));
    assert_eq!(ranks(&[2, 1, 0][..]), [2, 3, 1, 1].map(Some));
    assert_eq!(ranks(&[1][..]), [Some(1), None, None, Some(1)]);
}

#[test]
fn evidence_that_the_corpus_lacks_says_why() {
    let files = folder(&[("sub/a.md", TEXT.as_bytes()), ("b.pdf", b"%PDF")]);
    let corpus = Corpus::read(files.path(), None, true).unwrap();
    for (evidence, fate) in [
        (
            json!({"document": "sub\\a.md", "quote": "Big cat"}),
            Fate::Held,
        ),
        (json!({"document": "a.md"}), Fate::Held),
        (json!("Big dog"), Fate::NotInText),
        (
            json!({"document": "a.md", "start": 30, "end": 36}),
            Fate::NotInText,
        ),
        (
            json!({"document": "b.pdf", "quote": "Big cat"}),
            Fate::Unreadable,
        ),
        (json!({"document": "c.md"}), Fate::NoDocument),
    ] {
        let gold = placed(&corpus, "gold_evidence", evidence.clone()).gold;
        assert_eq!(gold.unwrap().pieces[0].fate, fate, "{evidence}");
    }
}

#[test]
fn gold_ids_keep_their_grades_and_can_be_placed_again() {
    let corpus = cut(TEXT, Recursive, 20, 0);
    let grades = json!({"d": 1, "d#27-35": 2, "other": 0});
    let mut example = placed(&corpus, "relevant_ids", grades);
    assert_eq!(example.gold_count(), Some(2));
    assert_eq!(json!(example.relevance), json!({"d#0-17": 1, "d#18-35": 2}));
    cut(TEXT, Recursive, 99, 0).place(&mut example);
    assert_eq!(json!(example.relevance), json!({"d#0-35": 2}));
}

#[test]
fn evidence_that_could_be_misread_is_refused() {
    for (evidence, said) in [
        (
            json!({"document": "a", "qoute": "b"}),
            "unknown key \"qoute\"",
        ),
        (
            json!({"document": "a", "start": 5, "end": 5}),
            "an `end` after it",
        ),
        (json!({"start": 1, "end": 5}), "no `document`"),
        (json!("…"), "a quote with words"),
    ] {
        let row = json!({"question": "Q?", "gold_evidence": evidence});
        assert_refused(&saved("q.jsonl", row.to_string()).1, said);
    }
}
