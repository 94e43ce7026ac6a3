use ragtrial_core::text::sentences;

use crate::check;

/// Each text is written with `¦` where a sentence ends.
#[track_caller]
fn splits_as_marked(marked: &[&str]) {
    let rows = marked
        .iter()
        .map(|&text| (text, text.split('¦').map(str::trim).collect::<Vec<_>>()));
    check(rows, |marked| {
        let text = marked.replace('¦', "");
        let spans = sentences(&text).into_iter();
        spans.map(|span| text[span].to_owned()).collect::<Vec<_>>()
    });
}

#[test]
fn english_ends_at_a_stop_and_after_its_closing_quote() {
    splits_as_marked(&[
        "It opened.¦ Did it last?¦ It did!",
        "He said \"Stop.\"¦ Then he left.",
        "He said “Stop.”¦ Then he left.",
        "\"Why?\" she asked.¦ Nobody knew.",
        "It opened (in 1987).¦ (It closed later.)¦ It is gone.",
        "It is long; it is old.",
        "Well... it opened.¦ Really?!¦ Yes.",
        "**It opened.**¦ It closed.",
        "it opened in 1987.¦ it closed in 1990.",
    ]);
}

#[test]
fn an_abbreviation_or_a_decimal_point_ends_nothing() {
    splits_as_marked(&[
        "Dr. Lee met Mrs. Roy and Prof. Ito.¦ They left.",
        "The U.S. Navy built it.",
        "He moved to the U.S. in 1990.",
        "He moved to the U.S.¦ The rest stayed.",
        "It is 3.5 km long.¦ It cost $1.25 million.",
        "It rose by 3.¦ 5 people left.",
        "J. R. R. Tolkien wrote it.",
        "George W. Bush visited St. Louis on Jan. 5.¦ He left.",
        "Use a fruit, e.g. Apples, i.e. Malus.",
        "Acme Inc. was sold.¦ It was bought by Bolt Ltd.¦ The deal closed.",
        "See Fig. 3 and No. 5.¦ Is it so?¦ No.¦ It is not.",
        "It opens at 9 a.m. on Monday.",
        "She has a Ph.D. in physics.",
        "Smith et al. (2020) found it.",
        "Visit example.com/a.html or run v1.2.3 today.",
        "Yahoo! was founded in 1994.",
    ]);
}

#[test]
fn chinese_ends_at_its_own_stops_and_after_a_closing_quote() {
    splits_as_marked(&[
        "大桥通车了。¦真的吗？¦真的！¦桥很长；¦路很宽。",
        "他说：“桥通了。”¦大家都笑了。",
        "他说：「桥通了！」¦大家都笑了。",
        "他喊着“快跑！”，冲了出去。",
        "《谁动了我的奶酪？》是一本书。",
        "全长3.5公里。¦造价1.2亿元。",
        "真的吗？！¦是的。",
        "它由Dr. Lee设计。¦It opened in 1987.¦ 至今仍在使用。",
        "桥通了.¦路也通了!¦好吗?¦好",
    ]);
}

#[test]
fn a_citation_stays_with_the_sentence_before_it() {
    splits_as_marked(&[
        "It opened [1].¦ It closed [2].",
        "It opened.[1]¦ It closed. [2][3]¦ It is gone.",
        "It opened. [1], [2]¦ It closed.",
        "It opened.¦ [2] says that it closed.",
        "桥通了。【1】¦路也通了[2]。",
        "桥通了。¦【注意】夜间封闭。",
    ]);
}

#[test]
fn markdown_items_rows_and_code_blocks_are_kept_apart_and_whole() {
    splits_as_marked(&[
        "# Facts¦\nIt opened.¦\n\nIt closed",
        "Steps:¦\n1. Open it.¦ Wait.¦\n2. Close it¦\n- one¦\n* two",
        "一、开门¦\n二、关门¦\n1.开灯",
        "| Name | Note |¦\n|---|---|¦\n| Orlen | Old. Long. |",
        "Run this:¦\n```py\nx = a.b. C\n\nprint(x)\n```¦\nIt prints.",
        "Run:¦\n```\nnever closed. At all",
        "Call `a. B()` first.¦ Then stop.",
        "The bridge was opened by the\nKing in 1987.¦\r\nIt closed.",
    ]);
}

#[test]
fn blank_text_has_no_sentences() {
    assert!(sentences("").is_empty() && sentences(" \r\n\u{3000}").is_empty());
}
