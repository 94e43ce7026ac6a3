use ragtrial_core::Citation::{Dangling, Passage};
use ragtrial_core::Claim;
use ragtrial_core::text::claims;

use crate::{check, row};

fn each<T>(answer: &str, part: impl Fn(Claim) -> T) -> Vec<T> {
    claims(answer, "", &["a", "b", "c"])
        .into_iter()
        .map(part)
        .collect()
}

#[test]
fn a_span_counts_code_points_and_leaves_out_bullets_and_outer_marks() {
    let rows = [
        row("桥通了。路也通了。", &[0..4, 4..9]),
        row("Café 🌉 opened. It closed.", &[0..14, 15..25]),
        row("𠮷野家开业。【1】它很大。", &[0..6, 9..13]),
        row("- It opened [1]\r\n- It closed", &[2..11, 19..28]),
    ];
    check(rows, |answer| each(answer, |claim| claim.span));
}

#[test]
fn a_claim_has_its_citations_before_or_after_the_full_stop() {
    let answers = [
        "It opened [1]. It closed [2][3].",
        "It opened.[1] It closed.[2, 3]",
        "It opened. [1] It closed. [2-3]",
        "It [1] opened. It [2] closed [c].",
        "It opened.\n[1]\n\nIt closed.\nSources: [2], [3]",
        "It opened.[^1] It closed.[^2][^3]\n\n[^1]: The first passage",
        "It opened [1]. It closed [2][3].\n\nSources:\n[1] First\n[2] Second",
        "桥通了【1】。路也通了。【2】【3】",
    ];
    let expected = [vec![Passage(0)], vec![Passage(1), Passage(2)]];
    check(answers.map(|answer| row(answer, &expected)), |answer| {
        each(answer, |c| c.citations)
    });
}

#[test]
fn a_citation_after_a_comma_belongs_to_the_clause_before_it() {
    let rows = [
        row(
            "It opened,[1][2] but I don't know why.",
            &[vec![Passage(0), Passage(1)]],
        ),
        row("桥通了，【1】但文中未提及造价。", &[vec![Passage(0)]]),
        row("I don't know,【1】三", &[vec![]]),
        row("I don't know, but [2] says it opened.", &[vec![Passage(1)]]),
    ];
    check(rows, |answer| each(answer, |claim| claim.citations));
}

#[test]
fn a_claim_keeps_a_citation_that_points_nowhere() {
    let cited = each("It opened [4]. It closed.", |claim| claim.citations);
    assert_eq!(cited, [vec![Dangling("[4]".into())], vec![]]);
}

#[test]
#[rustfmt::skip]
fn layout_and_courtesy_are_not_claims() {
    let rows = [
        row("Sure! It opened in 1987 [1]. I hope this helps!", &["It opened in 1987."]),
        row("## History\nHere are the facts:\n1. It opened.\n2. It closed.", &["It opened.", "It closed."]),
        row("| Bridge | Year |\n|---|---|\n| Orlen | 1987 |", &["| Orlen | 1987 |"]),
        row("It lists files.\n```sh\nls -a\n```", &["It lists files."]),
        row("It has 2 decks:\n- Upper\n- Lower", &["It has 2 decks:", "Upper", "Lower"]),
        row("您好！大桥于1987年通车。希望对您有帮助。", &["大桥于1987年通车。"]),
        row("[1]", &[]),
    ];
    check(rows, |answer| each(answer, |claim| claim.text));
}

#[test]
#[rustfmt::skip]
fn an_assertion_is_not_lost_to_its_layout_or_its_first_words() {
    let rows = [
        row("# 1987", &["1987"]),
        row("Source: Lake Victoria", &["Source: Lake Victoria"]),
        row("Sure, it opened in 1987.", &["it opened in 1987."]),
        row("Thanks to the bridge, trade doubled.", &["Thanks to the bridge, trade doubled."]),
        row("希望工程帮助了三百万名学生。", &["希望工程帮助了三百万名学生。"]),
    ];
    check(rows, |answer| each(answer, |claim| claim.text));
}

#[test]
fn an_answer_label_and_the_markup_around_a_citation_are_no_part_of_a_claim() {
    for answer in [
        "Answer: It opened in 1987 [1].",
        "**Answer:** It opened in 1987 [1].",
        "It opened in 1987 [[1]](https://example.com/a).",
        "It opened in 1987<sup>[1]</sup>.",
    ] {
        let found = ragtrial_core::text::claims(answer, "", &["a"]);
        let found: Vec<_> = found
            .iter()
            .map(|c| (c.text.as_str(), c.citations.len()))
            .collect();
        assert_eq!(found, [("It opened in 1987.", 1)], "{answer}");
    }
}

#[test]
#[rustfmt::skip]
fn taste_and_filler_are_left_out_but_not_a_fact_that_is_worded_like_them() {
    let rows = [
        row("It opened in 1987. In my opinion, it is the most beautiful bridge in Europe.", &["It opened in 1987."]),
        row("Let me explain. It opened. Personally, I love it. Good luck!", &["It opened."]),
        row("大桥于1987年通车。我觉得这座桥很漂亮。祝您旅途愉快！", &["大桥于1987年通车。"]),
        row("I think it opened in 1987.", &["I think it opened in 1987."]),
        row("I think the drug is great for infants.", &["I think the drug is great for infants."]),
        row("I think it is beautiful [1].", &["I think it is beautiful."]),
        row("我认为这座桥于1987年通车。", &["我认为这座桥于1987年通车。"]),
        row("Good Luck", &["Good Luck"]),
        row("It opened. (Passages 1 and 3)", &["It opened."]),
    ];
    check(rows, |answer| each(answer, |claim| claim.text));
}

#[test]
#[rustfmt::skip]
fn a_sentence_has_a_type_and_a_stance_in_either_language() {
    let rows = [
        row("A viaduct is a long bridge on arches.", &[("definition", "fact")]),
        row("The bridge opened in March 1987.", &[("time_and_place", "fact")]),
        row("Traffic probably rose by 40%.", &[("statistic", "inference")]),
        row("The treaty was signed in 1648.", &[("historical", "fact")]),
        row("You should cross it on foot.", &[("general", "advice")]),
        row("高架桥是指架在墩柱上的桥。", &[("definition", "fact")]),
        row("大桥位于武汉。", &[("time_and_place", "fact")]),
        row("因此车流量增长了百分之四十。", &[("statistic", "inference")]),
        row("这座桥始建于隋代。", &[("historical", "fact")]),
        row("过桥时最好不要骑车。", &[("general", "advice")]),
    ];
    check(rows, |answer| each(answer, |c| (c.claim_type.as_str(), c.stance.as_str())));
}
