use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use ragtrial_core::{Meta, Passage};
use ragtrial_data::{Corpus, Dataset, read_corpus};

use super::{folder, texts};
use crate::{read, saved};

const PDF: &[u8] = include_bytes!("../../../../../datasets/handbook/documents/carriage.pdf");

/// With the same length, so that the file's offsets still hold.
fn changed_pdf(from: &str, to: &str) -> Vec<u8> {
    assert_eq!(from.len(), to.len());
    let mut pdf = PDF.to_vec();
    while let Some(at) = (pdf.windows(from.len())).position(|bytes| bytes == from.as_bytes()) {
        pdf[at..at + to.len()].copy_from_slice(to.as_bytes());
    }
    pdf
}

fn about(passage: &Passage) -> [Option<&str>; 3] {
    let meta = passage.meta.as_ref().unwrap();
    [&meta.tenant, &meta.version, &meta.date].map(Option::as_deref)
}

#[test]
fn front_matter_describes_the_chunks_and_offsets_count_from_the_start_of_the_file() {
    let file = "\u{feff}---\r\nTenant: 甲\r\nversion: 1.10\r\ndate: '2024/3/5'\r\n---\r\nBody.";
    let corpus = read_corpus(folder(&[("sub/a.MD", file.as_bytes())]).path()).unwrap();
    assert_eq!(texts(&corpus), ["Body."]);
    assert_eq!(corpus.passages[0].id, "sub/a.MD#49-54");
    let expected = ["甲", "1.10", "2024-03-05"].map(Some);
    assert_eq!(about(&corpus.passages[0]), expected);

    let ruled = "---\nA first line: no key.\n---\nMore.";
    let corpus = read_corpus(folder(&[("a.md", ruled.as_bytes())]).path()).unwrap();
    assert_eq!(texts(&corpus), [ruled]);
}

#[test]
fn a_page_becomes_markdown_with_its_meta_tags() {
    let page = "<!doctype html><title>T</title><meta name=Version content=2><nav>Home</nav>\
        <script>x()</script><!-- note --><h2>A <i>b</i></h2><p>1 &lt; 2\n &amp;lt; <b>3</b>\
        <ol start=4><li><p>Four</p></ol><pre>if a:\n  b</pre>\
        <table><tr><td rowspan=2>X<td>a|b<tr><td>c</table>";
    let corpus = read_corpus(folder(&[("a.html", page.as_bytes())]).path()).unwrap();
    let expected = "## A b\n\n1 < 2 &lt; 3\n\n4. Four\n\n```\nif a:\n  b\n```\n\n\
        | X | a\\|b |\n| --- | --- |\n| X | c |";
    assert_eq!(texts(&corpus), [expected]);
    assert_eq!(corpus.passages[0].title.as_deref(), Some("T"));
    assert_eq!(about(&corpus.passages[0]), [None, Some("2"), None]);
}

#[test]
fn every_file_is_read_or_named() {
    let rule = "第一条 旅客凭本人有效证件购票乘船，每张证件在同一航班限购一张船票。";
    let files = folder(&[
        ("good.pdf", PDF),
        ("gbk.txt", &encoding_rs::GBK.encode(rule).0),
        ("scan.pdf", &changed_pdf(" Tj", " ri")),
        ("cut.pdf", &PDF[..300]),
        ("loop.pdf", &changed_pdf("/Parent 2", "/Parent 3")),
        ("binary.txt", &[0, 0, 0, 1]),
        ("deep.html", "<i>".repeat(600).as_bytes()),
        ("empty.md", b""),
        ("word.docx", b"PK"),
        (".git/notes.txt", b"Hidden."),
    ]);
    let error = read_corpus(files.path()).unwrap_err();
    for said in [
        "5 files cannot be read",
        "scan.pdf: it has no text, so it may be a scan",
        "cut.pdf: it is damaged",
        "loop.pdf: page 1 is damaged",
        "binary.txt: it is not a text file",
    ] {
        assert!(error.to_string().contains(said), "{error}");
    }
    assert!(error.help().unwrap().contains("skip_bad_files"));

    let corpus = Corpus::read(files.path(), None, true).unwrap();
    assert_eq!((corpus.documents().len(), corpus.left_out().len()), (2, 7));
    assert_eq!(texts(&corpus)[0], rule);
    assert!(texts(&corpus)[1].contains("pays back half\nof the fare."));
    for note in [
        "unreadable: 5",
        "PDF: 1 (\"word.docx\")",
        "no text: 1",
        "GBK",
    ] {
        assert!(corpus.notes.concat().contains(note), "{:?}", corpus.notes);
    }
}

#[test]
fn rows_and_contexts_carry_their_metadata_and_an_unclear_date_is_counted() {
    let rows = "id,text,租户,Version,date\na,A.,t,3,2024年3月5日\nb,B.,,,01/02/2024\nc,C.,,,\n";
    let (_folder, spec) = saved("corpus.csv", rows);
    let corpus = read_corpus(&spec.path).unwrap();
    assert_eq!(
        about(&corpus.passages[0]),
        ["t", "3", "2024-03-05"].map(Some)
    );
    assert_eq!(about(&corpus.passages[1]), [None; 3]);
    assert_eq!(corpus.passages[2].meta, None);
    assert!(corpus.notes[0].ends_with("1 (\"01/02/2024\")"));

    let row = r#"{"question": "Q?", "contexts": [{"text": "A.", "metadata": {"tenant_id": 7, "date": "soon"}}]}"#;
    let (_folder, spec) = saved("q.jsonl", row);
    let contexts = read(&spec).remove(0).contexts.unwrap();
    assert_eq!(about(&contexts[0]), [Some("7"), None, None]);
    assert!(Dataset::open(&spec, 1).unwrap().notes()[0].contains("context's date"));
}

#[test]
fn a_date_is_read_only_where_it_is_one_day() {
    for written in [
        "2024-03-15T23:00:00Z",
        "２０２４．３．１５",
        "20240315",
        "15/03/2024",
        "3/15/2024",
        "March 15th, 2024",
        "Fri, 15 Mar 2024 10:00:00 GMT",
    ] {
        assert_eq!(Meta::iso_date(written).unwrap(), "2024-03-15", "{written}");
    }
    for written in ["01/02/2024", "2023-02-29", "2024", "March 2024", "15/03/24"] {
        assert_eq!(Meta::iso_date(written), None, "{written}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_pdf_is_read_or_named_and_never_panics(damage: [(Index, u8); 2]) {
        let mut pdf = PDF.to_vec();
        for (at, byte) in damage {
            pdf[at.index(PDF.len())] = byte;
        }
        match read_corpus(folder(&[("a.pdf", &pdf)]).path()) {
            Ok(corpus) => prop_assert!(!corpus.passages[0].text.is_empty()),
            Err(error) => prop_assert!(error.to_string().contains("a.pdf: ")),
        }
    }
}
