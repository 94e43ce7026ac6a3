use ragtrial_core::text::{REFUSAL_EN, REFUSAL_ZH, claims, is_refusal};

use crate::{check, row};

const REFUSALS: &str = include_str!("refusals.txt");
const LOOK_ALIKES: &str = include_str!("look_alikes.txt");

fn answers(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.starts_with('#'))
}

#[test]
fn a_refusal_is_known_however_it_is_worded() {
    let all = answers(REFUSALS).chain([REFUSAL_EN, REFUSAL_ZH, "", " \n\u{3000}"]);
    check(all.map(|answer| (answer, true)), is_refusal);
}

#[test]
fn an_answer_that_only_resembles_a_refusal_is_none() {
    check(
        answers(LOOK_ALIKES).map(|answer| (answer, false)),
        is_refusal,
    );
}

#[test]
fn a_refusal_has_no_claims_and_a_look_alike_has_some() {
    let has_claims = |answer| !claims(answer, "", &["a"]).is_empty();
    check(answers(REFUSALS).map(|answer| (answer, false)), has_claims);
    check(
        answers(LOOK_ALIKES).map(|answer| (answer, true)),
        has_claims,
    );
}

#[test]
fn an_assertion_beside_any_refusal_is_still_judged() {
    for refusal in answers(REFUSALS) {
        let answer = format!("{refusal}\n\nThe bridge opened in 1987.");
        assert!(!is_refusal(&answer), "{answer}");
        let texts: Vec<_> = claims(&answer, "", &[])
            .into_iter()
            .map(|c| c.text)
            .collect();
        assert_eq!(texts, ["The bridge opened in 1987."], "{answer}");
    }
}

#[test]
fn code_beside_a_disclaimer_is_an_answer() {
    assert!(!is_refusal("I'm not sure.\n```sh\nls -a\n```"));
}

#[test]
#[rustfmt::skip]
fn an_answer_that_declines_in_part_has_only_its_assertions_judged() {
    let rows = [
        row("I don't know the day, but it opened in 1987.", &["it opened in 1987."]),
        row("It opened in 1987, but the cost is not mentioned.", &["It opened in 1987"]),
        row("It opened in 1987 but I don't know who built it.", &["It opened in 1987"]),
        row("It opened in 1987 and the context does not give its cost.", &["It opened in 1987"]),
        row("The passages do not give the cost. It opened in 1987.", &["It opened in 1987."]),
        row("Although the text does not name him, the architect was Danish.", &["the architect was Danish."]),
        row("It opened in 1987. I don't know who built it. It has four lanes.", &["It opened in 1987.", "It has four lanes."]),
        row("我不知道具体日期，但大桥于1987年通车。", &["大桥于1987年通车。"]),
        row("大桥于1987年通车，但文档中没有提到造价。", &["大桥于1987年通车"]),
    ];
    check(rows, |answer| claims(answer, "", &[]).into_iter().map(|c| c.text).collect::<Vec<_>>());
}
