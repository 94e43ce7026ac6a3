use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ragtrial_core::spec::ChunkerKind::{self, Clause, Code, Heading, Recursive};

use super::{cut, texts};

const KINDS: [ChunkerKind; 4] = [Recursive, Heading, Clause, Code];
const TABLE: &str = "| Day | Fare |\n|---|---|\n| Monday | 4. Or less |\n| 周二 | 第五条 |";
const CODE: &str = "```\n# a note\nx = 1\n\n1. y = 2\n```";

#[test]
fn recursive_cuts_at_sentences_and_repeats_those_that_fit_the_overlap() {
    let corpus = cut("One two. Red fox. Big cat. Old dog.", Recursive, 20, 9);
    let expected = [
        "One two. Red fox.",
        "Red fox. Big cat.",
        "Big cat. Old dog.",
    ];
    assert_eq!(texts(&corpus), expected);
    assert_eq!(corpus.passages[1].id, "d#9-26");
    let corpus = cut("甲乙丙丁。戊己庚辛。子丑寅卯。", Recursive, 12, 5);
    assert_eq!(
        texts(&corpus),
        ["甲乙丙丁。戊己庚辛。", "戊己庚辛。子丑寅卯。"]
    );
}

#[test]
fn a_sentence_that_fits_is_not_cut_for_the_sake_of_the_overlap() {
    let corpus = cut("Go. Stop. A red fox ran home. End.", Recursive, 20, 9);
    assert_eq!(texts(&corpus)[..2], ["Go. Stop.", "A red fox ran home."]);
}

#[test]
fn heading_keeps_an_empty_heading_with_the_next_and_titles_each_chunk() {
    let corpus = cut(
        &format!("# A\n## B\nOne.\n{CODE}\n## C\nTwo."),
        Heading,
        99,
        0,
    );
    let first = format!("# A\n## B\nOne.\n{CODE}");
    assert_eq!(texts(&corpus), [&first, "## C\nTwo."]);
    let titles = corpus.passages.iter().map(|p| p.title.as_deref().unwrap());
    assert_eq!(Vec::from_iter(titles), ["A > B", "A > C"]);
    let notes = cut("Plain.", Heading, 99, 0).notes;
    assert!(notes[0].contains("nothing for the `heading` chunker"));
}

#[test]
fn clause_starts_at_clauses_but_not_at_their_items_or_at_references() {
    for clauses in [
        [
            "第一章 总则\n第一条 依照\n第二条的规定：\n1. 甲；\n2. 乙。",
            "第二条之一 丙。",
        ],
        [
            "Article 1. Fares\nAs in\nArticle 2 of the act.",
            "ARTICLE II\nNone.",
        ],
        ["1. Terms\n1.1 It costs\n1.5 million.", "1.2 It is due."],
        ["一、甲。", "二、乙。"],
    ] {
        assert_eq!(texts(&cut(&clauses.join("\n"), Clause, 99, 0)), clauses);
    }
    let run_on = ["第一条 甲。", "第二条 乙。"];
    assert_eq!(texts(&cut(&run_on.concat(), Clause, 99, 0)), run_on);
}

#[test]
fn code_keeps_each_block_whole_with_the_words_before_it() {
    let parts = [format!("First:\n{CODE}"), format!("Then:\n{CODE}")];
    assert_eq!(texts(&cut(&parts.join("\n"), Code, 99, 0)), parts);
    let corpus = cut(&parts[0], Code, 20, 4);
    assert_eq!(texts(&corpus), ["First:", CODE]);
    assert!(corpus.notes[0].starts_with("chunks over the size"));
}

#[test]
fn tagged_and_tabbed_tables_stay_whole() {
    for table in [
        "<table><tr><td>One. Two.</td></tr>\n\n<tr><td>Three</td></tr></table>",
        "Day\tFare\tFee\nMonday\t40\t2\nFriday\t50\t3",
    ] {
        let corpus = cut(&format!("Before.\n{table}\nAfter."), Recursive, 20, 0);
        assert_eq!(texts(&corpus), ["Before.", table, "After."]);
    }
}

fn prose() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        4 => "[a-cA中文é😀 .。，]{0,40}",
        2 => "[ \n]{1,3}",
        1 => "\n(# |## |1\\. |第三条 |第一章 |Article 2 |---\n|> |- )",
    ];
    prop::collection::vec(piece, 0..20).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn chunks_are_exact_spans_in_order_that_cover_any_text(
        parts in [prose(), prose()], junk in "[|`<>\t\r\n#\\-a ]{0,30}", size in 20..90_usize, share in 0..100_usize,
    ) {
        let (text, overlap) = ([&*parts[0], &junk, &parts[1]].concat(), size * share / 100);
        let letters: Vec<char> = text.chars().collect();
        for kind in KINDS {
            let (mut last_start, mut covered) = (None, 0);
            for chunk in cut(&text, kind, size, overlap).passages {
                let span = chunk.meta.as_ref().unwrap().origin.as_ref().unwrap();
                prop_assert_eq!(&chunk.text, &String::from_iter(&letters[span.start..span.end]));
                prop_assert_eq!(chunk.text.trim(), &chunk.text);
                prop_assert!(last_start < Some(span.start) && covered <= span.start + overlap);
                prop_assert!(covered < span.end || text.trim().is_empty());
                let skipped = letters.get(covered..span.start).unwrap_or_default();
                prop_assert!(skipped.iter().all(|c| c.is_whitespace()));
                (last_start, covered) = (Some(span.start), span.end);
            }
            prop_assert!(letters[covered..].iter().all(|c| c.is_whitespace()));
        }
    }

    #[test]
    fn only_a_whole_table_is_over_the_size(parts in [prose(), prose()], size in 20..90_usize, share in 0..100_usize) {
        let text = format!("{}\n\n{TABLE}\n\n{}", parts[0], parts[1]);
        for kind in KINDS {
            let corpus = cut(&text, kind, size, size * share / 100);
            prop_assert!(texts(&corpus).iter().any(|chunk| chunk.contains(TABLE)));
            for chunk in texts(&corpus) {
                prop_assert!(chunk.chars().count() <= size || chunk == TABLE, "{chunk:?}");
                prop_assert_eq!(chunk.contains('|'), chunk.contains(TABLE));
            }
        }
    }
}
