//! Sentences that say the same but for a negation, an opposite or one figure.

use std::collections::HashMap;
use std::ops::Range;

use ragtrial_core::text;

use super::bounds::exclude;
use super::sentence::Sentence;
use super::{Check, Fault};
use crate::detectors::reading::{Figure, Kind, Unit, is_han, pattern};

/// A sentence is compared with this many of the latest that are worded like it.
const MOST_COMPARED: usize = 8;

/// The second of each pair is read as the denial of the first.
#[rustfmt::skip]
const OPPOSITES: &[(&str, &str)] = &[
    ("safe", "unsafe"), ("safe", "dangerous"), ("legal", "illegal"), ("possible", "impossible"),
    ("open", "closed"), ("alive", "dead"), ("true", "false"), ("required", "optional"),
    ("mandatory", "voluntary"), ("allowed", "forbidden"), ("allowed", "prohibited"),
    ("available", "unavailable"), ("effective", "ineffective"), ("valid", "invalid"),
    ("increased", "decreased"), ("increases", "decreases"), ("rose", "fell"),
    ("approved", "rejected"), ("succeeded", "failed"), ("refundable", "nonrefundable"),
    ("安全", "危险"), ("合法", "违法"), ("合法", "非法"), ("允许", "禁止"), ("开放", "关闭"),
    ("上升", "下降"), ("增加", "减少"), ("上涨", "下跌"), ("成功", "失败"),
];

struct Statement<'a> {
    sentence: &'a Sentence<'a>,
    number: usize,
    is_negated: bool,
    is_opposite: bool,
}

pub fn check(answer: &str, sentences: &[Sentence], faults: &mut Vec<Fault>) {
    let halves = Vec::from_iter(sentences.iter().map(|sentence| halves(answer, sentence)));
    let parts = sentences
        .iter()
        .zip(&halves)
        .flat_map(|(whole, halves)| match halves {
            Some(halves) => &halves[..],
            None => std::slice::from_ref(whole),
        });
    let mut said: HashMap<String, Vec<Statement>> = HashMap::new();
    let (mut last_end, mut last_frame) = (0, String::new());
    for (number, sentence) in parts.enumerate() {
        // Under another heading or in another item, the same words are about something else.
        let starts_a_line = answer[last_end..sentence.span.start].contains('\n');
        let is_heading = sentence.shape.ends_with(':') || sentence.text.starts_with('#');
        if is_heading || starts_a_line && pattern!(r"^([0-9]+[.)]|\*\*)").is_match(sentence.text) {
            said.clear();
        }
        last_end = sentence.span.end;
        let previous = std::mem::take(&mut last_frame);
        let Some((mut frame, statement)) = read(sentence, number) else {
            continue;
        };
        // "It" stands for the few words that opened the sentence before.
        let predicate = ["it ", "they ", "它 "]
            .iter()
            .find_map(|pronoun| frame.strip_prefix(pronoun));
        let subject = predicate.and_then(|predicate| previous.strip_suffix(predicate));
        if subject.is_some_and(|subject| subject.ends_with(' ') && subject.len() <= 24) {
            frame = previous;
        }
        last_frame.clone_from(&frame);
        let earlier = said.entry(frame).or_default();
        let mut recent = earlier.iter().rev().take(MOST_COMPARED);
        let clash = recent.find_map(|first| Some((clash(first, &statement)?, first.sentence.text)));
        if let Some((check, first)) = clash {
            faults.push(Fault::contradiction(check, sentence.span.clone(), first));
        }
        earlier.push(statement);
    }
}

/// The two sides of a sentence's "but".
fn halves<'a>(answer: &'a str, sentence: &Sentence) -> Option<[Sentence<'a>; 2]> {
    let joint = pattern!(r"[,;]_(but|yet|however,)_|[，,；](但是?|然而|可是)").find(sentence.text);
    let (joint, Range { start, end }) = (
        joint.filter(|_| sentence.is_asserted)?,
        sentence.span.clone(),
    );
    Some(
        [start..start + joint.start(), start + joint.end()..end]
            .map(|span| Sentence::new(answer, span)),
    )
}

/// A sentence's words without its polarity, units and bounds.
fn read<'a>(sentence: &'a Sentence, number: usize) -> Option<(String, Statement<'a>)> {
    let is_partial = pattern!(
        r#"\b(some|may|might|sometimes|then|again|now|later|another)\b|["“|]|有些|有的|有时|可能|然后|后来|现在"#
    );
    if !sentence.is_asserted || is_partial.is_match(&sentence.shape) {
        return None;
    }
    let idle = pattern!(
        r"^(however|but|yet|in_fact|actually|also|yes|no|therefore),?_ | ^(但是?|然而|不过|其实|实际上|因此),?
        | \b(no_|not_)?(\w+_than|at_least|at_most|up_to|over|under|above|below)_(?<figure>[#%@])
        | [不未]?(超过|[高大多低小少]于|不到|不足|[至最][多少])(?<figure2>[#%@])"
    );
    let mut shape = idle
        .replace_all(&sentence.shape, "${figure}${figure2}")
        .into_owned();
    shape = shape.replace(" non-", " not ");
    let is_negated = text::is_negated(&shape);
    let mut is_opposite = false;
    if text::has_chinese(&shape) {
        for (word, opposite) in OPPOSITES.iter().filter(|(word, _)| !word.is_ascii()) {
            if shape.contains(opposite) {
                (shape, is_opposite) = (shape.replace(opposite, word), !is_opposite);
            }
        }
    }
    let (mut frame, mut words, mut unit_end) = (String::new(), 0, 0);
    for found in pattern!(r"[#%@¶]|\p{Han}|[\p{Alphabetic}0-9'&&\P{Han}]+").find_iter(&shape) {
        let mut word = found.as_str();
        if found.end() <= unit_end {
            continue;
        }
        if matches!(word, "#" | "@") {
            let rest = shape[found.end()..].trim_start();
            unit_end = shape.len() - rest.len() + Unit::starting(rest).map_or(0, |(_, len)| len);
            word = "#";
        } else if let Some((plain, _)) = OPPOSITES.iter().find(|(_, opposite)| *opposite == word) {
            (word, is_opposite) = (plain, !is_opposite);
        }
        if let Some(word) = affirmed(word) {
            words += if word.starts_with(is_han) { 1 } else { 2 };
            frame.extend([word, " "]);
        }
    }
    let statement = Statement {
        sentence,
        number,
        is_negated: is_negated && !(is_opposite && sentence.shape.contains("非法")),
        is_opposite,
    };
    (words >= 4).then_some((frame, statement))
}

/// A word as it stands in the affirmative sentence, if it does.
fn affirmed(word: &str) -> Option<&str> {
    match word {
        "not" | "no" | "never" | "a" | "an" | "the" | "any" | "do" | "does" | "did" | "don't"
        | "doesn't" | "didn't" | "also" | "always" | "actually" | "不" | "没" | "未" | "无"
        | "并" | "是" | "的" | "了" | "有" | "也" | "很" | "过" | "从" | "以" => None,
        "cannot" | "can't" => Some("can"),
        "能" => Some("可"),
        "won't" => Some("will"),
        "has" | "hasn't" => Some("have"),
        "is" | "was" | "isn't" | "wasn't" => Some(word.trim_end_matches("n't")),
        _ => {
            let word = word.trim_end_matches("n't");
            let stem = ["ed", "es", "s", "e"]
                .iter()
                .find_map(|ending| word.strip_suffix(ending));
            Some(stem.filter(|stem| stem.len() > 2).unwrap_or(word))
        }
    }
}

fn clash(first: &Statement, second: &Statement) -> Option<Check> {
    let (a, b) = (first.sentence, second.sentence);
    // A pronoun, or a general noun in a long text, may have moved on to something else.
    let distance = second.number - first.number;
    let has_pronoun =
        pattern!(r"\b(he|she|it|they|this|these|his|her|its|their|there)\b|[他她它这其该]");
    if distance > 1 && has_pronoun.is_match(&a.shape) || a.figures.len() != b.figures.len() {
        return None;
    }
    let differs = |(x, y): &(&Figure, &Figure)| {
        x.size() != y.size() || x.bound != y.bound || x.date != y.date
    };
    let mut different = a.figures.iter().zip(&b.figures).filter(differs);
    let flips = (
        first.is_negated != second.is_negated,
        first.is_opposite != second.is_opposite,
    );
    match (different.next(), different.next(), flips) {
        (None, _, (true, false)) => Some(Check::Contradiction),
        // What did not rise need not have fallen.
        (None, _, (false, true)) if !first.is_negated => Some(Check::Contradiction),
        (Some((x, y)), None, (false, false)) if !first.is_negated => figures_clash(a, x, y),
        _ => None,
    }
}

fn figures_clash(sentence: &Sentence, a: &Figure, b: &Figure) -> Option<Check> {
    // One can win in two years, and bake for two lengths of time, but be born only once.
    if let Some((a, b)) = a.date.zip(b.date) {
        let happens_once = pattern!(
            r"\b(born|died|founded|established|built|completed)\b|出生|生于|逝世|去世|成立|建成|建于"
        );
        return (a.order(b).is_ne() && happens_once.is_match(&sentence.shape))
            .then_some(Check::Contradiction);
    }
    let is_state = pattern!(
        r"\b(is|are|was|were|be|has|have|had|costs?|weighs?|holds?|carries|seats|employs|measures|takes|lasts)_(\w+_){0,4}[#%@]
        |[是为有长高重宽达于过少多到][#%@]"
    );
    let is_measure = a.kind != Kind::Other && b.kind != Kind::Other;
    let check = if a.bound.or(b.bound).is_some() {
        Check::Bounds
    } else {
        Check::Contradiction
    };
    (is_measure && is_state.is_match(&sentence.shape) && exclude(a, b)).then_some(check)
}
