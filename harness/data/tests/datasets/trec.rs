use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragtrial_core::Example;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::Dataset;
use tempfile::TempDir;

use crate::{assert_refused, read, saved};

const RUN: &str = "q Q0 a 1 2.5 tag\n";
const QRELS: &str = "q 0 a 1\n";

fn trec(run: impl AsRef<[u8]>, qrels: impl AsRef<[u8]>) -> (TempDir, DatasetSpec) {
    let (folder, mut spec) = saved("run.txt", run);
    let path = folder.path().join("qrels.txt");
    std::fs::write(&path, qrels).unwrap();
    spec.qrels = Some(path);
    (folder, spec)
}

fn ranking(example: &Example) -> Vec<&str> {
    let passages = example.contexts.iter().flatten();
    passages.map(|passage| passage.id.as_str()).collect()
}

#[test]
fn a_run_is_ordered_by_score_and_then_by_id_descending_whatever_its_ranks() {
    let run = "# a comment\nq Q0 d10 1 1.0 t\nq Q0 a 2 0 t\nq Q0 b 2 -0.0 t\n\n\
               q\tQ0\td9\t3\t1\tt and more\nq Q0 x#1 4 1e1 t\n";
    assert_eq!(
        ranking(&read(&trec(run, QRELS).1)[0]),
        ["x#1", "d9", "d10", "b", "a"]
    );
}

#[test]
fn the_qrels_decide_the_queries_and_each_mismatch_is_counted() {
    let (_folder, spec) = trec("q Q0 a 1 1 t\nextra Q0 a 1 1 t\n", "q 0 a 2\nlost 0 a 0\n");
    let examples = read(&spec);
    let ids: Vec<_> = examples.iter().map(|example| &example.id).collect();
    assert_eq!(ids, ["q", "lost"]);
    assert_eq!(examples[1].contexts, Some(Vec::new()));
    assert_eq!(
        Dataset::open(&spec, 1).unwrap().notes(),
        [
            "judged queries that the run lacks, which score 0: 1",
            "queries of the run left out for having no judgements: 1",
            "queries with no relevant document, which score 0: 1",
        ]
    );
}

#[test]
fn beir_qrels_and_files_saved_on_windows_read_like_clean_ones() {
    let clean = read(&trec(RUN, QRELS).1);
    assert_eq!(
        read(&trec(RUN, "query-id\tcorpus-id\tscore\nq\ta\t1\n").1),
        clean
    );
    let utf16 = "\u{feff}q 0 a 1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(
        read(&trec("\u{feff}q Q0 a 1 2.5 tag\r\n", Vec::from_iter(utf16)).1),
        clean
    );
}

#[test]
fn a_file_alone_or_in_the_wrong_place_is_told_apart() {
    assert_refused(&saved("a", QRELS).1, "(qrels), and no run to score");
    assert_refused(&saved("a", RUN).1, "needs its relevance judgements");
    assert_refused(&trec(QRELS, RUN).1, "swapped");
    assert_refused(
        &trec(QRELS, QRELS).1,
        "run.txt: this file holds relevance judgements",
    );
    assert_refused(&trec(RUN, RUN).1, "qrels.txt: this file holds a run");
    assert_refused(&trec(RUN, "other 0 a 1").1, "no query in common");
}

#[test]
fn a_bad_line_is_named() {
    for (line, fault) in [
        ("q Q0 b 2 1", "expected 6 fields, found 5"),
        ("q Q0 b 2 NaN t", "expected a score"),
        ("q Q0 a 2 1 t", r#"the query already has "a" at line 1"#),
    ] {
        assert_refused(
            &trec(format!("{RUN}{line}"), QRELS).1,
            &format!("run.txt, line 2: {fault}"),
        );
    }
    for (line, fault) in [
        ("q b 1", "expected 4 fields, found 3"),
        ("q 0 b 0.5", "expected a whole-number grade"),
        ("q 0 a 2", "this pair has the grade 2 here and 1 above"),
    ] {
        assert_refused(
            &trec(RUN, format!("{QRELS}{line}")).1,
            &format!("qrels.txt, line 2: {fault}"),
        );
    }
}

#[test]
fn bad_lines_can_be_skipped_and_counted_unless_they_hide_the_rest() {
    let (_folder, mut spec) = trec(format!("q Q0 b\n{RUN}"), format!("{QRELS}q 0 b high"));
    spec.skip_bad_rows = true;
    assert_eq!(read(&spec), read(&trec(RUN, QRELS).1));
    assert_eq!(Dataset::open(&spec, 1).unwrap().facts().skipped_rows, 2);

    let (_folder, mut spec) = trec(format!("{RUN}{}\n", "x".repeat(1 << 20)), QRELS);
    spec.skip_bad_rows = true;
    let error = Dataset::open(&spec, 1).unwrap_err().to_string();
    assert!(error.contains("line 2: the line is longer"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_order_and_spacing_of_lines_gives_the_same_ranking_and_grades(
        mut documents in prop::collection::btree_map("[a-c0-9é文][a-c#.]{0,3}", (-3..3, -1..4), 1..20)
            .prop_map(Vec::from_iter).prop_shuffle(),
        gap in "[ \t]{1,3}",
        end in "\n|\r\n|\n\n|\n# 1 2 3\n",
    ) {
        let (mut run, mut qrels) = (String::new(), String::new());
        for (rank, (id, (score, grade))) in documents.iter().enumerate() {
            run += &(format!("q Q0 {id} {rank} {score}e-1 t").replace(' ', &gap) + &end);
            qrels += &(format!("q 0 {id} {grade}").replace(' ', &gap) + &end);
        }
        let example = read(&trec(run, qrels).1).remove(0);
        documents.sort_by_key(|(id, (score, _))| (*score, id.clone().into_bytes()));
        let ids: Vec<&str> = documents.iter().rev().map(|(id, _)| id.as_str()).collect();
        prop_assert_eq!(ranking(&example), ids);
        for (id, (_, grade)) in &documents {
            prop_assert_eq!(example.relevance.as_ref().unwrap().0[id], *grade);
        }
    }

    #[test]
    fn any_line_is_read_or_refused_with_its_place(
        line in "((q|Q0|0|-1|1e999|nan|#|\\PC{1,3})[ \t]){0,8}",
        in_run: bool,
    ) {
        let (_folder, spec) = match in_run {
            true => trec(format!("{RUN}{line}"), QRELS),
            false => trec(RUN, format!("{QRELS}{line}")),
        };
        if let Err(error) = Dataset::open(&spec, 1) {
            prop_assert!(error.to_string().contains(".txt, line 2: "), "{error}");
        }
    }
}
