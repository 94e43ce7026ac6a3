//! Chinese questions turned into statements. The question word stands where the answer goes.

use super::polarity;
use crate::text::{content_terms, quantities};

/// Longer words come before those they start with.
#[rustfmt::skip]
const QUESTION_WORDS: &[&str] = &[
    "什么时候", "什么时间", "什么地方", "哪一年", "哪一天", "哪年", "哪天", "何时", "何年", "何地", "何处",
    "哪里", "哪儿", "多长时间", "多久", "多少钱", "多少", "多长", "多高", "多大", "多远", "多重", "多宽", "多深",
    "什么", "谁", "几", "哪",
];
/// These ask for a clause, which no slot in the question can take.
const OPEN_QUESTIONS: &[&str] = &["为什么", "为何", "怎么", "怎样", "如何", "还是"];
const MEASURES: &str = "个些位家座种条部本项所支类名款";
/// What may stand before an amount without making a clause of it.
#[rustfmt::skip]
const HEDGES: &[&str] = &["", "约", "大约", "大概", "近", "将近", "超过", "至少", "最多", "不到", "第"];

/// `has_stop`: the answer was written as a sentence.
pub(super) fn declare(question: &str, answer: &str, has_stop: bool) -> Option<String> {
    let question = question
        .trim_start_matches("请问")
        .trim_start_matches('，')
        .trim_end_matches('呢');
    if let Some(affirms) = polarity(answer)
        && let Some(statement) = yes_or_no(question, affirms)
    {
        return Some(statement);
    }
    if OPEN_QUESTIONS.iter().any(|word| question.contains(word)) {
        return None;
    }
    let (at, word) = find_slot(question)?;
    let (before, mut after) = (&question[..at], &question[at + word.len()..]);
    if word == "哪" {
        after = after.trim_start_matches(['一', '两', '三', '四', '几']);
        after = after
            .strip_prefix(|c| MEASURES.contains(c))
            .unwrap_or(after);
    }
    if find_slot(after).is_some() {
        return None;
    }
    // The noun of a closing 哪个城市 is what the answer names.
    if matches!(word, "哪" | "什么") && after.chars().count() <= 2 && !before.is_empty() {
        after = "";
    }
    // 多少米 with 300米 keeps one 米, and 位于哪里 with 位于北京 one 位于.
    let after = &after[overlap(answer, after)..];
    let answer = &answer[overlap(before, answer)..];
    // A clause, such as 桥长1200米, 曹雪芹写的 or 设计师叫林海, fits no slot.
    let leads_up_to_amount = (word.starts_with('多') || word == "几")
        && (quantities(answer).first())
            .is_some_and(|q| !HEDGES.contains(&answer[..q.span.start].trim()));
    let repeats_question = || {
        let asked = content_terms(&format!("{before} {after}"));
        content_terms(answer)
            .iter()
            .any(|term| asked.contains(term))
    };
    let is_clause = leads_up_to_amount
        || answer.ends_with('的') && !question.ends_with('的') && !after.is_empty()
        || has_stop && repeats_question();
    (!is_clause).then(|| format!("{before}{answer}{after}"))
}

/// 他1921年获奖 has a subject of its own, where 他的父亲 has none.
pub(super) fn has_subject(claim: &str) -> bool {
    let rest = claim
        .strip_prefix(['他', '她', '它'])
        .filter(|_| claim.ends_with('。'));
    rest.is_some_and(|rest| !rest.trim_start_matches('们').starts_with('的'))
}

fn find_slot(question: &str) -> Option<(usize, &'static str)> {
    let mut in_title = false;
    question.char_indices().find_map(|(at, c)| {
        in_title = c == '《' || in_title && c != '》';
        let rest = &question[at..];
        let is_other_word = ["几乎", "几何", "几内亚", "哪怕", "哪吒"]
            .iter()
            .any(|w| rest.starts_with(w));
        let word = QUESTION_WORDS
            .iter()
            .find(|word| rest.starts_with(**word))?;
        (!in_title && !is_other_word).then_some((at, *word))
    })
}

/// The length of the longest end of `left` that `right` starts with.
fn overlap(left: &str, right: &str) -> usize {
    let mut lengths = (1..=left.len().min(right.len())).rev();
    lengths
        .find(|&len| right.get(..len).is_some_and(|head| left.ends_with(head)))
        .unwrap_or(0)
}

fn yes_or_no(question: &str, affirms: bool) -> Option<String> {
    let choices = [
        ("是不是", "是", "不是"),
        ("有没有", "有", "没有"),
        ("能不能", "能", "不能"),
        ("能否", "能", "不能"),
        ("是否有", "有", "没有"),
        ("是否是", "是", "不是"),
        ("是否", "", "不"),
    ];
    if let Some((asked, yes, no)) = choices.iter().find(|(asked, ..)| question.contains(asked)) {
        return Some(question.replacen(asked, if affirms { yes } else { no }, 1));
    }
    let statement = question
        .strip_suffix('吗')
        .filter(|rest| !rest.contains(['不', '没']))?;
    if affirms {
        return Some(statement.to_owned());
    }
    let denials = [("是", "不是"), ("可以", "不可以")];
    let (verb, denied) = denials.iter().find(|(verb, _)| statement.contains(verb))?;
    Some(statement.replacen(verb, denied, 1))
}
