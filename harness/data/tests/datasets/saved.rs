//! Workbooks, the shapes of JSON, and rows that are skipped.

use ragtrial_data::Dataset;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;

use crate::{assert_refused, gzipped, read, saved};

#[test]
fn a_sheet_reads_as_it_is_shown() {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .write(0, 0, "About this file")
        .unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 1, "评测结果").unwrap();
    sheet.write_row(2, 1, ["序号", "问题", "回答"]).unwrap();
    sheet.write_column(4, 1, [1, 2, 3, 4, 5]).unwrap();
    sheet.write_column(4, 2, ["问"; 5]).unwrap();
    sheet.write_column(4, 3, [1921.0, 0.1 + 0.2]).unwrap();
    let format = |code: &str| Format::new().set_num_format(code);
    sheet.write_with_format(6, 3, 0.07, &format("0%")).unwrap();
    let day = ExcelDateTime::from_ymd(2024, 3, 5).unwrap();
    sheet
        .write_with_format(7, 3, day, &format("yyyy-mm-dd"))
        .unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    for content in [gzipped(&bytes), bytes] {
        let examples = read(&saved("stdin", content).1);
        let found: Vec<_> = examples
            .iter()
            .map(|e| format!("{}={}", e.id, e.answer.as_ref().unwrap()))
            .collect();
        assert_eq!(found, ["1=1921", "2=0.3", "3=7%", "4=2024-03-05", "5="]);
    }
}

#[test]
fn of_two_tables_in_a_file_the_split_names_one() {
    let mut workbook = Workbook::new();
    for name in ["dev", "test"] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_column(0, 0, ["question", name]).unwrap();
    }
    let lists = json!({"dev": [{"question": "dev"}], "test": [{"question": "test"}]});
    for content in [workbook.save_to_buffer().unwrap(), lists.to_string().into()] {
        let (_folder, mut spec) = saved("stdin", content);
        assert_refused(&spec, r#"several tables: ["dev", "test"]"#);
        spec.split = Some("test".into());
        assert_eq!(read(&spec)[0].question, "test");
    }
}

#[test]
fn every_shape_of_a_table_gives_the_same_examples() {
    let expected = read(&saved("a.csv", "id,question,answer\na,Q,1921\nb,P,7\n").1);
    let (a, b) = (
        r#"{"id": "a", "question": "Q", "answer": 1921.0}"#,
        r#"{"id": "b", "question": "P", "answer": 7}"#,
    );
    for content in [
        format!("{a}\n\n{{}}\n{b}"),
        format!("[{a}]\n[{b}]"),
        format!(r#"{{"version": 1, "questions": [{a}, {b}]}}"#),
        format!(r#"{{"id": "run", "run": {{"rows": [{a}, {b}]}}}}"#),
        r#"{"id": ["a", "b"], "question": ["Q", "P"], "answer": [1921, 7]}"#.into(),
        r#"{"question": {"a": "Q", "b": "P"}, "answer": {"a": 1921, "b": 7}}"#.into(),
        r#"{"a": {"question": "Q", "answer": 1921}, "b": {"question": "P", "answer": 7}}"#.into(),
        r#"{"columns": ["id", "question", "answer"], "index": [0, 1], "data": [["a", "Q", 1921], ["b", "P", 7]]}"#.into(),
        "[Draft] results\nsep=;\nID;Question;Answer\na;Q;1921.0\n;;\nb;P;7.0\n".into(),
    ] {
        assert_eq!(read(&saved("stdin", &content).1), expected, "{content}");
    }
    assert_refused(
        &saved("a.json", r#"{"question": ["Q", "P"], "answer": ["A"]}"#).1,
        "has 2 values, but",
    );
}

#[test]
fn bad_rows_are_counted_and_listed_when_asked() {
    for (content, place) in [
        (
            "question,weight\na,1\nb,heavy\nc,2\n",
            "line 3, column \"weight\"",
        ),
        (
            "{\"question\": \"a\"}\noops\n{\"question\": \"c\"}\n",
            "line 2",
        ),
        (
            "[{\"question\": \"a\"},\n{\"question\": oops},\n{\"question\": \"c\"}]",
            "line 2, item 2",
        ),
    ] {
        let (_folder, mut spec) = saved("stdin", content);
        assert_refused(&spec, "--skip-bad-rows");
        spec.skip_bad_rows = true;
        let dataset = Dataset::open(&spec, 1).unwrap();
        assert_eq!(
            (dataset.facts().skipped_rows, dataset.skipped().len()),
            (1, 1)
        );
        assert!(
            dataset.skipped()[0].contains(place),
            "{:?}",
            dataset.skipped()
        );
        assert_eq!(
            read(&spec)
                .iter()
                .map(|e| e.id.as_str())
                .collect::<Vec<_>>(),
            ["1", "3"]
        );
    }
}

#[test]
fn a_repeated_id_or_a_fault_that_hides_other_rows_is_never_skipped() {
    let whole = gzipped("question\na\nb\n".as_bytes());
    for (content, expected) in [
        (
            &b"id,question\nx,a\nx,b\n"[..],
            "line 3: the id \"x\" was already used at line 2",
        ),
        (b"question,answer\na,b\nc,\"d\ne,f\n", "never closed"),
        (
            b"[{\"question\": \"a\"}, {\"question\": \"b",
            "never closed",
        ),
        (b"question,weight\na,0\n", "no row could be read"),
        (&whole[..whole.len() - 9], "cannot read"),
    ] {
        let (_folder, mut spec) = saved("stdin", content);
        spec.skip_bad_rows = true;
        let error = Dataset::open(&spec, 1).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
