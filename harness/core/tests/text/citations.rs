use ragtrial_core::Citation::{Dangling, Passage};
use ragtrial_core::text::{citation_marks, strip_citations};

use crate::{check, row};

const IDS: [&str; 4] = ["doc_a", "faq-7", "Orlen, Norway", "guide.pdf"];

/// The number of each cited passage, from 1, or the mark that points nowhere.
fn cited(text: &str, ids: &[&str]) -> Vec<String> {
    let targets = citation_marks(text, ids)
        .into_iter()
        .flat_map(|mark| mark.targets);
    let shown = targets.map(|target| match target {
        Passage(index) => (index + 1).to_string(),
        Dangling(mark) => mark,
    });
    shown.collect()
}

#[test]
fn citations_are_read_as_models_write_them() {
    let rows = [
        row("It opened [1][2].", &["1", "2"]),
        row("It opened[1][2].", &["1", "2"]),
        row("It opened [1, 2].", &["1", "2"]),
        row("It opened [1,2; 4].", &["1", "2", "4"]),
        row("It opened [1 and 3].", &["1", "3"]),
        row("It opened [1-3].", &["1", "2", "3"]),
        row("It opened [1, 3–4].", &["1", "3", "4"]),
        row("It opened.[^1]", &["1"]),
        row("It opened [[2]].", &["2"]),
        row("It opened [2][2].", &["2", "2"]),
        row("It opened [Source 2] [Doc. 3].", &["2", "3"]),
        row("It opened [doc_a][faq-7].", &["1", "2"]),
        row("It opened [doc_a, guide.pdf].", &["1", "4"]),
        row("It opened [Orlen, Norway].", &["3"]),
        row("It is 300 m[1].", &["1"]),
        row("桥通了【1】。", &["1"]),
        row("桥通了。【1，2】［３］", &["1", "2", "3"]),
        row("桥通了[文档2、3]。", &["2", "3"]),
        row("It opened【2†source】.", &["2"]),
    ];
    check(rows, |text| cited(text, &IDS));
}

#[test]
fn an_id_that_points_nowhere_is_a_wrong_citation() {
    let rows = [
        row("It opened [5].", &["[5]"]),
        row("It opened [0].", &["[0]"]),
        row("It opened [1, 9].", &["1", "[9]"]),
        row("It opened [doc_z].", &["[doc_z]"]),
        row("It opened [faq-8].", &["[faq-8]"]),
        row("桥通了【7】。", &["【7】"]),
    ];
    check(rows, |text| cited(text, &IDS));
}

#[test]
fn a_range_stops_at_its_first_missing_passage() {
    let rows = [
        row("It opened [3-6].", &["3", "4", "[5]"]),
        row("It opened [1-999999999].", &["1", "2", "3", "4", "[5]"]),
    ];
    check(rows, |text| cited(text, &IDS));
}

#[test]
fn a_number_is_a_position_first_and_an_id_second() {
    assert_eq!(
        cited("It opened [1][2021][77].", &["77", "2021", "1"]),
        ["1", "2", "1"]
    );
}

#[test]
fn other_brackets_are_not_citations() {
    let texts = [
        "Use `a[0]` or `items[1]`.",
        "```\nprint(rows[1])\n```",
        "Read a[0], x[1] and my_list[2].",
        "Take matrix[0][1].",
        "Smith v Jones [2021] UKSC 5.",
        "The war [1939-1945] ended.",
        "It lies in [0, 1].",
        "He [the king] said so [sic].",
        "See [the guide](https://example.com) and [1](https://example.com).",
        "- [ ] open\n- [x] done",
        "【注意】夜间封闭。",
        "It opened [1",
        "Count down [3-1].",
    ];
    check(texts.map(|text| row::<&str>(text, &[])), |text| {
        cited(text, &IDS)
    });
}

#[test]
fn stripping_leaves_the_text_as_it_would_be_without_marks() {
    let rows = [
        ("1987 [1]", "1987"),
        ("[1] It opened.", "It opened."),
        ("It opened [1][2].", "It opened."),
        ("It opened [1], [2], and closed.", "It opened, and closed."),
        ("It opened.[1] It closed. [2].", "It opened. It closed."),
        ("It opened ([1]).", "It opened."),
        ("It opened[1]in 1987.", "It opened in 1987."),
        ("桥通了【1】，路也通了。[2]", "桥通了，路也通了。"),
        ("Use `a[0]` since [2021].", "Use `a[0]` since [2021]."),
    ];
    check(rows, |text| strip_citations(text, &IDS));
}
