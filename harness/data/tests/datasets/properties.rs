//! Any table reads back from any container, and no damage to a file makes a reader panic.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use ragtrial_data::Dataset;
use serde_json::json;

use crate::{gzipped, parquet_of, read, saved};

type Rows = Vec<(String, String)>;

fn rows() -> impl Strategy<Value = Rows> {
    let cell = r#"[a中😀,;|\t\n"'\\\[\]{}: ]{0,12}"#;
    prop::collection::vec(
        (
            cell.prop_map(|text| format!("Q{text}?")),
            cell.prop_map(|text| format!("{text}.")),
        ),
        1..5,
    )
}

fn delimited(rows: &Rows, delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::new());
    writer.write_record(["question", "answer"]).unwrap();
    rows.iter()
        .for_each(|(question, answer)| writer.write_record([question, answer]).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn files(rows: &Rows) -> Vec<Vec<u8>> {
    let (questions, answers): (Vec<String>, Vec<String>) = rows.iter().cloned().unzip();
    let objects: Vec<_> = rows
        .iter()
        .map(|(question, answer)| json!({"question": question, "answer": answer}))
        .collect();

    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["question", "answer"]).unwrap();
    sheet
        .write_column_matrix(1, 0, [&questions, &answers])
        .unwrap();

    let column = |cells: &[String]| Arc::new(StringArray::from(cells.to_vec())) as ArrayRef;
    let columns = [
        ("question", column(&questions)),
        ("answer", column(&answers)),
    ];

    let windows = format!("\u{feff}{}", delimited(rows, b'\t').replace('\n', "\r\n"));
    vec![
        delimited(rows, b',').into(),
        gzipped(delimited(rows, b';').as_bytes()),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        objects
            .iter()
            .flat_map(|row| format!("{row}\n").into_bytes())
            .collect(),
        json!(objects).to_string().into(),
        format!("{:#}", json!({"data": objects})).into(),
        json!({"question": questions, "answer": answers})
            .to_string()
            .into(),
        workbook.save_to_buffer().unwrap(),
        parquet_of(&columns, None),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_table_reads_back_from_every_container(rows in rows()) {
        for file in files(&rows) {
            let examples = read(&saved("stdin", file).1).into_iter();
            let found: Rows = examples.map(|example| (example.question, example.answer.unwrap())).collect();
            prop_assert_eq!(&found, &rows);
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_the_examples_that_were_counted(rows in rows(), damage: [(Index, u8); 6]) {
        for file in files(&rows) {
            for (at, byte) in damage {
                let (mut file, at) = (file.clone(), at.index(file.len()));
                match byte {
                    0..16 => file.truncate(at),
                    _ => file[at] = byte,
                }
                let (_folder, mut spec) = saved("stdin", file);
                spec.skip_bad_rows = true;
                if let Ok(dataset) = Dataset::open(&spec, 1) {
                    prop_assert_eq!(dataset.examples().unwrap().flatten().count() as u64, dataset.facts().examples);
                }
            }
        }
    }

    #[test]
    fn utf8_is_recognised_wherever_a_character_falls_in_a_large_file(padding in 65_515..65_535_usize) {
        let question = format!("{}中😀", "a".repeat(padding));
        prop_assert_eq!(&read(&saved("stdin", format!("question\n{question}")).1)[0].question, &question);
    }

    #[test]
    fn joined_passages_lose_no_word(cell in r"(a\.pdf: )?(\n\na\.pdf: |\n\nb\.md#2: |\n\n|\||x| |中){1,12}") {
        for row in [json!({"input": "Q", "retrieval_context": cell}), json!({"question": "Q", "truth": "R", "context": cell})] {
            let passages = read(&saved("stdin", row.to_string()).1).remove(0).contexts.unwrap_or_default();
            let words = |text: &str| text.matches(['x', '中']).count();
            prop_assert_eq!(passages.iter().map(|passage| words(&passage.text)).sum::<usize>(), words(&cell));
        }
    }
}
