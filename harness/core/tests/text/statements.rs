use ragtrial_core::text::claims;

use crate::check;

/// Each row is a question, an answer and what a judge is given.
#[track_caller]
fn reads_as(rows: &[(&str, &str, &str)]) {
    let rows = rows
        .iter()
        .map(|&(question, answer, joined)| ((question, answer), joined));
    check(rows, |(question, answer)| {
        claims(answer, question, &["a"]).remove(0).statement
    });
}

#[test]
#[rustfmt::skip]
fn a_short_answer_takes_the_place_of_the_question_word() {
    reads_as(&[
        ("Who designed the bridge?", "Ana Roy", "Ana Roy designed the bridge."),
        ("What is the capital of France?", "Paris.", "The capital of France is Paris."),
        ("When was the bridge built?", "1987 [1]", "The bridge was built in 1987."),
        ("Where is the bridge?", "in Orlen", "The bridge is in Orlen."),
        ("How long is the bridge?", "300 metres", "The bridge is 300 metres."),
        ("How many lanes are there?", "four", "There are four lanes."),
        ("Which river is crossed by the bridge?", "the Arn", "The Arn is crossed by the bridge."),
        ("What nationality was Ana Roy?", "Danish", "Ana Roy was Danish."),
        ("What can often be seen there?", "Seals", "Seals can often be seen there."),
        ("The bridge opened in what year?", "1987", "The bridge opened in 1987."),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_verb_takes_the_tense_of_a_dropped_do() {
    reads_as(&[
        ("When did the Orlen bridge open?", "1987", "The Orlen bridge opened in 1987."),
        ("When did the bridge close?", "March 5, 2024", "The bridge closed on March 5, 2024."),
        ("Where did the ferry get stuck?", "Orlen Bay", "The ferry got stuck in Orlen Bay."),
        ("In what year did she marry?", "1990", "She married in 1990."),
        ("When did the flood occur?", "1921", "The flood occurred in 1921."),
        ("What did Ana Roy build in 1987?", "a bridge", "Ana Roy built a bridge in 1987."),
        ("What fuel do the ferries use?", "diesel", "The ferries use diesel."),
        ("How many lanes does the bridge have?", "four", "The bridge has four lanes."),
        ("How many cars does the ferry carry?", "90", "The ferry carries 90 cars."),
        ("Which river does the bridge cross?", "the Arn", "The bridge crosses the Arn."),
        ("Who does she work for?", "Acme", "She works for Acme."),
    ]);
}

#[test]
#[rustfmt::skip]
fn yes_affirms_the_question_and_no_denies_it() {
    reads_as(&[
        ("Does the bridge carry trains?", "Yes", "The bridge carries trains."),
        ("Does the bridge carry trains?", "No, it doesn't.", "The bridge does not carry trains."),
        ("Did it open in 1987?", "yes", "It opened in 1987."),
        ("Are Orlen and Arn both towns?", "No.", "Orlen and Arn are not both towns."),
        ("大桥收费吗？", "是的。", "大桥收费。"),
        ("大桥是不是悬索桥？", "不是", "大桥不是悬索桥。"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_chinese_answer_stands_where_its_question_word_stood() {
    reads_as(&[
        ("大桥是谁设计的？", "李明", "大桥是李明设计的。"),
        ("大桥哪一年通车？", "1987年", "大桥1987年通车。"),
        ("大桥全长多少米？", "300米", "大桥全长300米。"),
        ("大桥位于哪个城市？", "武汉。", "大桥位于武汉。"),
        ("它在哪个家用平台上发布？", "索尼", "它在索尼家用平台上发布。"),
        ("渡轮可载几辆车？", "90", "渡轮可载90辆车。"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_question_that_no_rule_fits_is_quoted_whole() {
    reads_as(&[
        ("Why did it close?", "Rust", "The answer to \"Why did it close?\" is Rust."),
        ("Which is older, Orlen or Arn?", "Arn", "The answer to \"Which is older, Orlen or Arn?\" is Arn."),
        ("When did it finally topple?", "1990", "The answer to \"When did it finally topple?\" is 1990."),
        ("When did the design work start?", "1980", "The answer to \"When did the design work start?\" is 1980."),
        ("大桥为什么关闭？", "锈蚀", "“大桥为什么关闭？”的答案是锈蚀。"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_whole_sentence_is_judged_as_it_is() {
    reads_as(&[
        ("When did the bridge open?", "The bridge opened in 1987.", "The bridge opened in 1987."),
        ("大桥哪一年通车？", "大桥于1987年通车。", "大桥于1987年通车。"),
        ("", "1987", "1987"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_short_chinese_clause_is_not_spliced_into_its_question() {
    reads_as(&[
        ("爱因斯坦哪一年获奖？", "他1921年获奖。", "他1921年获奖。"),
        ("门票多少钱？", "门票免费。", "门票免费。"),
        ("大桥有多长？", "桥长1200米。", "“大桥有多长？”的答案是桥长1200米。"),
        ("这座桥是谁设计的？", "设计师叫林海。", "“这座桥是谁设计的？”的答案是设计师叫林海。"),
        ("谁写了《红楼梦》？", "曹雪芹写的。", "“谁写了《红楼梦》？”的答案是曹雪芹写的。"),
        // These are no clauses.
        ("大桥有多长？", "约1200米。", "大桥有约1200米。"),
        ("大桥是谁设计的？", "他的父亲。", "大桥是他的父亲设计的。"),
    ]);
}
