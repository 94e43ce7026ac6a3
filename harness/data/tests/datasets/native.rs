use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, BooleanArray, Int64Array, StringArray, TimestampMillisecondArray};
use ragtrial_core::{Example, Passage};
use ragtrial_data::{Dataset, read_corpus};

use crate::{assert_refused, gzipped, parquet_of, read, saved, spec};

const CSV: &str = "id,question,contexts,answer,answerable\n\
    7,公司是哪一年成立的？,\"['公司成立于1962年。', 'It is old.']\",1962,是\n";
const JSON: &str = r#"{"id": 7, "question": "公司是哪一年成立的？", "contexts": ["公司成立于1962年。", "It is old."], "answer": 1962, "answerable": true, "weight": NaN}"#;

fn parquet() -> Vec<u8> {
    let mut contexts = ListBuilder::new(StringBuilder::new());
    contexts.append_value([Some("公司成立于1962年。"), Some("It is old.")]);
    let columns: [(_, ArrayRef); 5] = [
        ("id", Arc::new(Int64Array::from(vec![7]))),
        (
            "question",
            Arc::new(StringArray::from(vec!["公司是哪一年成立的？"])),
        ),
        ("contexts", Arc::new(contexts.finish())),
        ("answer", Arc::new(Int64Array::from(vec![1962]))),
        ("answerable", Arc::new(BooleanArray::from(vec![true]))),
    ];
    parquet_of(&columns, None)
}

#[test]
fn one_example_reads_the_same_however_it_was_saved() {
    let passages = [("1", "公司成立于1962年。"), ("2", "It is old.")];
    let expected = [Example {
        id: "7".into(),
        question: "公司是哪一年成立的？".into(),
        contexts: Some(
            passages
                .map(|(id, text)| Arc::new(Passage::new(id, text)))
                .into(),
        ),
        answer: Some("1962".into()),
        answerable: Some(true),
        ..Example::default()
    }];
    let utf16 = format!("\u{feff}{CSV}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [(&str, Vec<u8>); 11] = [
        ("a.csv", CSV.into()),
        (
            "a.csv",
            format!("\u{feff}{}", CSV.replace('\n', "\r\n")).into(),
        ),
        ("a.csv", utf16),
        ("a.csv", encoding_rs::GB18030.encode(CSV).0.into()),
        (
            "a.csv",
            format!(
                "My set\n\n{};;;;\n",
                CSV.replace(',', ";").replace("';", "',")
            )
            .into(),
        ),
        (
            "a.tsv",
            CSV.replace(',', "\t")
                .replace("question", "Question ")
                .into(),
        ),
        ("a.jsonl", JSON.into()),
        ("a.json", format!("[\n{JSON}\n]").into()),
        ("a.json", format!("{{\"data\": [\n{JSON}\n]}}").into()),
        ("a.json", JSON.replace(", \"", ",\n\"").into()),
        ("a.parquet", parquet()),
    ];
    for (name, content) in files {
        assert_eq!(read(&saved(name, &content).1), expected, "{name}");
        assert_eq!(
            read(&saved(&format!("{name}.gz"), gzipped(&content)).1),
            expected
        );
    }
}

#[test]
fn a_parquet_time_in_a_named_zone_is_read_as_utc() {
    let times = TimestampMillisecondArray::from(vec![0, 90_000_000]).with_timezone("Asia/Shanghai");
    let questions = StringArray::from(vec!["When?", "And then?"]);
    let file = parquet_of(
        &[
            ("question", Arc::new(questions)),
            ("answer", Arc::new(times)),
        ],
        None,
    );
    let examples = read(&saved("a.parquet", file).1);
    let answers = Vec::from_iter(examples.into_iter().filter_map(|example| example.answer));
    assert_eq!(answers, ["1970-01-01T00:00:00Z", "1970-01-02T01:00:00Z"]);
}

#[test]
fn bare_cells_have_their_plain_meaning() {
    let csv =
        "question,contexts,answer,relevant_ids,topic\nWhy?,[1] Rain.,,\"{'a': 2, 'b': 0}\",sky\n";
    let example = read(&saved("a.csv", csv).1).remove(0);
    assert_eq!(example.id, "1");
    assert_eq!(
        example.contexts,
        Some(vec![Arc::new(Passage::new("1", "[1] Rain."))])
    );
    assert_eq!(example.answer.as_deref(), Some(""));
    let relevance = example.relevance.unwrap();
    assert_eq!((relevance.grade("a"), relevance.relevant_count()), (2, 1));
    assert_eq!(example.columns["topic"], "sky");
}

#[test]
fn padding_float_ids_and_a_stray_nul_do_not_change_a_row() {
    let csv = "id, question, answer, relevant_ids\n7.0, Why?, Ra\0in, 12.0\n";
    let example = read(&saved("a.csv", csv).1).remove(0);
    assert_eq!(
        [example.id, example.question, example.answer.unwrap()],
        ["7", "Why?", "Ra\0in"]
    );
    assert_eq!(example.relevance.unwrap().grade("12"), 1);
}

#[test]
fn a_bad_row_is_refused_with_its_place_and_cause() {
    for (name, content, expected) in [
        (
            "a.csv",
            "question,contexts\r\n\"a\r\nb\",x\r\n\r\nc,['x\r\n",
            "a.csv, line 5, column \"contexts\": the list is not closed",
        ),
        (
            "a.csv",
            "question,answer\na,b\nc,\"d\ne,f\n",
            "line 3: a double quote is opened",
        ),
        (
            "a.csv",
            "question,answer\na,b,c\n",
            "line 2: the header has 2 cells",
        ),
        (
            "a.csv",
            "id,question\nx,a\ny,b\nx,c\n",
            "line 4: the id \"x\" was already used at line 2",
        ),
        (
            "a.csv",
            "question,answerable\na,maybe\n",
            "column \"answerable\": expected true or false",
        ),
        (
            "a.csv",
            "question,relevant_ids\na,d1;d2\n",
            "one id or several",
        ),
        ("a.csv", "topic,answer\na,b\n", "no `question` column"),
        ("a.csv", "question,answer\n", "there are no examples"),
        (
            "a.jsonl",
            "{\"question\": \"a\"}\n\n{\"question\": \n",
            "line 3: not valid JSON",
        ),
        (
            "a.json",
            "[{\"question\": \"a\"},\n3]",
            "line 2, item 2: expected an object",
        ),
    ] {
        assert_refused(&saved(name, content).1, expected);
    }
    let damaged = ["question\n公司是哪一年\n".as_bytes(), b"a\xff\n"].concat();
    assert_refused(&saved("a.csv", damaged).1, "line 3: the file is UTF-8, but");
}

#[test]
fn a_folder_gives_its_questions_and_its_corpus() {
    let (folder, _) = saved("questions.csv", "question,referenses\nWhy?,Rain\n");
    std::fs::write(
        folder.path().join("corpus.jsonl"),
        r#"{"_id": 4, "contents": "Rain."}"#,
    )
    .unwrap();
    let dataset = Dataset::open(&spec(folder.path()), 1).unwrap();
    let corpus = read_corpus(dataset.corpus_path().unwrap()).unwrap();
    assert_eq!(corpus.passages, [Arc::new(Passage::new("4", "Rain."))]);
    assert!(dataset.notes()[0].contains("did you mean `references`?"));
}

#[test]
fn the_profile_counts_the_selection_only() {
    let csv =
        "question,contexts,answer,answerable\n为什么？,\"['a', 'b']\",Rain [1].,no\nWhy?,a,,yes\n";
    let (_folder, mut spec) = saved("a.csv", csv);
    spec.limit = Some(1);
    let profile = Dataset::open(&spec, 1).unwrap().profile().clone();
    assert_eq!(
        (profile.examples, profile.answerable, profile.unanswerable),
        (1, 0, 1)
    );
    assert_eq!(
        (profile.max_contexts, profile.cites, profile.multilingual),
        (2, true, 1)
    );
}

#[test]
fn a_file_that_changes_after_it_was_checked_is_an_error() {
    let (_folder, spec) = saved("a.csv", "id,question\na,Why?\n");
    let dataset = Dataset::open(&spec, 1).unwrap();
    std::fs::write(&spec.path, "id,question\nb,How?\n").unwrap();
    assert!(dataset.examples().unwrap().next().unwrap().is_err());
}
