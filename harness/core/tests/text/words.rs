use ragtrial_core::text::{
    content_terms, is_negated, names, needs_multilingual, terms, word_count,
};

use crate::{check, row};

#[test]
fn search_terms_are_stems_and_chinese_characters_singly_and_in_pairs() {
    let rows = [
        row("The bridges are opening", &["bridg", "open"]),
        row("Orlen's well-known", &["orlen", "well", "known"]),
        row("ＧＰＵ１２ Cafe\u{301}", &["gpu12", "café"]),
        row("长江桥", &["长", "江", "桥", "长江", "江桥"]),
        row("用GPU训练。", &["用", "gpu", "训", "练", "训练"]),
        row("… !", &[]),
    ];
    check(rows, terms);
}

#[test]
fn content_terms_leave_out_function_words_and_quantities() {
    let rows = [
        row("It doesn't have four lanes since March 2024", &["lane"]),
        row("大桥的长度是三千五百米", &["大桥", "长度", "米"]),
    ];
    check(rows, content_terms);
}

#[test]
fn two_chinese_characters_count_as_a_word() {
    check(
        [
            ("It's 3.5 km", 3),
            ("大桥通车", 2),
            ("用 GPU 训练", 3),
            ("", 0),
        ],
        word_count,
    );
}

#[test]
fn names_are_told_by_their_spelling() {
    let rows = [
        row(
            "The Orlen Bridge was built by Ana O'Neill in March.",
            &["Orlen Bridge", "Ana O'Neill"],
        ),
        row("Engineers at NASA tested the XR-7.", &["NASA", "XR-7"]),
        row("《三体》由Tor出版。", &["三体", "Tor"]),
    ];
    check(rows, names);
}

#[test]
fn a_negating_word_denies_except_in_a_set_phrase() {
    let denials = [
        "It is not open",
        "It doesn’t open",
        "No toll",
        "桥不收费",
        "尚未通车",
    ];
    check(denials.map(|text| (text, true)), is_negated);
    let others = [
        "Not only long",
        "Pier No. 5",
        "A notable knot",
        "非常长",
        "未来在无锡",
    ];
    check(others.map(|text| (text, false)), is_negated);
}

#[test]
fn a_foreign_name_alone_needs_no_multilingual_model() {
    let rows = [
        ("The café in Zürich", false),
        ("The old bridge at Wuhan (武汉) opened in 1957.", false),
        ("大桥由Acme建造", true),
        ("Мост открыт", true),
    ];
    check(rows, needs_multilingual);
}
