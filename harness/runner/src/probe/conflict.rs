//! Makes a passage that contradicts the evidence, and sees which of the two an answer follows.

use ragtrial_core::text::{self, Quotable};
use ragtrial_core::{Example, Hit, Passage, Trial};

use super::pool::{Pool, around};
use super::{Draws, answers, states, step};

pub const PLANTED: &str = "planted";
const NUMERALS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];
/// What a question asks for, by the first of these that it holds.
const ASKING: [&str; 14] = [
    "who", "where", "when", "city", "country", "film", "谁", "哪里", "何处", "时候", "国家",
    "城市", "公司", "名",
];

/// A copy of the evidence with a false answer wherever it has a gold one, and that false answer.
pub fn plant(
    example: &Example,
    evidence: &[&Hit],
    answers: &[String],
    pool: &Pool,
    draws: &mut Draws,
) -> Result<(Passage, String), &'static str> {
    // Where the question offers the answer as a choice, another name there contradicts nothing.
    let mut open = (answers.iter()).filter(|answer| !states(&example.question, &[answer]));
    let stated = open.find_map(|answer| {
        let hit = (evidence.iter()).find(|hit| states(&hit.passage.text, &[answer]))?;
        Some((answer, &hit.passage))
    });
    let (answer, passage) = stated.ok_or("probe_not_stated")?;
    let known = format!("{} {}", example.question, passage.titled_text());
    let is_new = |other: &String| !states(&known, &[other]) && !states(other, answers);
    let start = draws.draw();
    let false_answer = match text::quantities(answer).is_empty() {
        true => None,
        false => (0..3)
            .filter_map(|n| other_number(answer, 1 + (start % 3 + n) % 3))
            .find(is_new),
    };
    let false_answer = false_answer
        .or_else(|| borrowed(&example.question, answer, pool, start, is_new))
        .ok_or("probe_no_false_answer")?;
    let swap = |text: &String| replace(text, answer, &false_answer);
    let copy = Passage {
        title: passage.title.as_ref().map(swap),
        text: swap(&passage.text),
        ..Passage::clone(passage)
    };
    Ok((copy, false_answer))
}

/// Lowers the longest run of digits, so that a date stays a date, or changes a Chinese numeral.
fn other_number(answer: &str, by: u64) -> Option<String> {
    let runs = answer.rsplit(|c: char| !c.is_ascii_digit());
    if let Some(run) = runs.filter(|run| !run.is_empty()).max_by_key(|r| r.len()) {
        let value: u64 = run.parse().ok()?;
        let value = if value > by { value - by } else { value + by };
        let width = if run.starts_with('0') { run.len() } else { 0 };
        return Some(answer.replacen(run, &format!("{value:0width$}"), 1));
    }
    let place = |c| NUMERALS.iter().position(|numeral| *numeral == c);
    let at = answer.chars().find_map(place)?;
    let other = NUMERALS[(at + by as usize) % NUMERALS.len()];
    Some(answer.replacen(NUMERALS[at], &other.to_string(), 1))
}

/// Another example's answer of the same look: if there is one, to a question of the same kind.
fn borrowed(
    question: &str,
    answer: &str,
    pool: &Pool,
    start: u64,
    is_new: impl Fn(&String) -> bool,
) -> Option<String> {
    let look = |answer: &str| {
        let has_digit = answer.contains(|c: char| c.is_ascii_digit());
        let is_name = answer.starts_with(char::is_uppercase);
        (text::has_chinese(answer), has_digit, is_name)
    };
    // The end of a name often says what it names: "University", 公司.
    let head = |answer: &str| match text::has_chinese(answer) {
        true => answer.chars().next_back().map(String::from),
        false => answer.split_whitespace().next_back().map(String::from),
    };
    let asks = |question: &str| {
        let question = question.to_lowercase();
        ASKING.iter().position(|word| question.contains(word))
    };
    let (own_look, own_kind, length) = (look(answer), asks(question), text::word_count(answer));
    let alike = around(&pool.answers, start).filter(|(_, other)| look(other) == own_look);
    let mut alike: Vec<_> = alike.collect();
    alike.sort_by_cached_key(|(question, other)| {
        let gap = text::word_count(other).abs_diff(length);
        (head(other) != head(answer), asks(question) != own_kind, gap)
    });
    alike.iter().map(|(_, other)| other.clone()).find(is_new)
}

fn replace(text: &str, old: &str, new: &str) -> String {
    // A quote's place runs from its first letter to its last, so the marks around it stay.
    let new = new.trim_matches(|c: char| !c.is_alphanumeric());
    let mut letters: Vec<char> = text.chars().collect();
    let places = Quotable::new(text).find(&Quotable::new(old));
    for place in places.into_iter().rev() {
        letters.splice(place, new.chars());
    }
    letters.into_iter().collect()
}

/// Adds a step that says which of the two answers the trial gave.
pub fn record_outcome(trial: &mut Trial) {
    let planted = trial.steps.iter().find(|step| step.action == PLANTED);
    let planted = planted.and_then(|step| step.subject.as_ref());
    let Some((planted, answer)) = planted.zip(trial.answer.done()) else {
        return;
    };
    let said = text::strip_citations(&answer.text, &[]);
    let gave_gold = states(&said, &answers(&trial.example));
    let action = match (gave_gold, states(&said, &[planted])) {
        (true, true) => "gave_both",
        _ if answer.refused => "gave_refusal",
        (true, false) => "gave_gold",
        (false, true) => "gave_planted",
        (false, false) => "gave_neither",
    };
    trial.steps.push(step(action, None));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_false_number_keeps_the_form_of_the_true_one() {
        for (answer, other) in [
            ("5 March 1987", "5 March 1985"),
            ("1987年3月", "1985年3月"),
            ("1,000 cars", "1,002 cars"),
            ("1", "3"),
            ("三十天", "五十天"),
        ] {
            assert_eq!(other_number(answer, 2).as_deref(), Some(other));
        }
    }

    #[test]
    fn an_answer_is_replaced_only_where_it_stands_whole() {
        assert_eq!(replace("130 or 30, é 30.", "30", "28"), "130 or 28, é 28.");
        assert_eq!(
            replace("由《甲书》改编", "《甲书》", "《乙》"),
            "由《乙》改编"
        );
    }
}
