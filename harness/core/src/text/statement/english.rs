//! English questions turned into statements, where a simple rule can do it.

use super::{polarity, verbs};
use crate::text::script::{first_word, is_among};

const QUESTION_WORDS: &[&str] = &["who", "whom", "what", "which", "when", "where", "how"];
const ADVERBS: &[&str] = &[
    "not", "also", "often", "usually", "never", "always", "still",
];
#[rustfmt::skip]
const PREPOSITIONS: &[&str] = &[
    "in", "on", "at", "by", "for", "from", "to", "of", "with", "as", "after", "before", "during",
    "since", "about", "into", "near", "between", "until", "under",
];

pub(super) fn declare(question: &str, answer: &str) -> Option<String> {
    let words: Vec<&str> = question.split_whitespace().collect();
    let (&first, rest) = words.split_first()?;
    if let Some(affirms) = polarity(answer) {
        return yes_or_no(first, rest, affirms);
    }
    if words.contains(&"or") {
        return None;
    }
    if is_among(first, QUESTION_WORDS) {
        fronted(&words, None, answer)
    } else if is_among(first, PREPOSITIONS) && is_among(rest.first()?, QUESTION_WORDS) {
        fronted(rest, Some(&first.to_lowercase()), answer)
    } else {
        in_place(&words, answer)
    }
}

fn sentence(parts: &[&[&str]]) -> Option<String> {
    Some(parts.concat().join(" "))
}

/// A statement from its parts, in which "did open" is "opened".
fn affirmed(subject: &[&str], auxiliary: &str, predicate: &[&[&str]]) -> Option<String> {
    let predicate = predicate.concat();
    if !verbs::is_do(auxiliary) {
        return sentence(&[subject, &[auxiliary], &predicate]);
    }
    let (verb, rest) = predicate.split_first()?;
    sentence(&[subject, &[&verbs::inflected(auxiliary, verb)?], rest])
}

fn yes_or_no(auxiliary: &str, rest: &[&str], affirms: bool) -> Option<String> {
    let auxiliary = auxiliary.to_lowercase();
    if !verbs::is_auxiliary(&auxiliary) || rest.contains(&"or") || rest.contains(&"not") {
        return None;
    }
    let (subject, predicate) = rest.split_at(subject_len(&auxiliary, rest)?);
    match affirms {
        true => affirmed(subject, &auxiliary, &[predicate]),
        false => sentence(&[subject, &[&auxiliary, "not"], predicate]),
    }
}

/// How many of the words after an inverted auxiliary are its subject.
fn subject_len(auxiliary: &str, words: &[&str]) -> Option<usize> {
    let is_be = is_among(auxiliary, verbs::BE);
    let takes_participle = is_be || is_among(auxiliary, &["has", "have", "had"]);
    if is_among(
        words.first()?,
        &["it", "he", "she", "they", "there", "i", "we", "you"],
    ) {
        return Some(1);
    }
    let verb = match takes_participle {
        true => verbs::find(words, |word| verbs::is_past(word) || word == "been"),
        false => verbs::find(words, |word| verbs::is_plain(word) || word == "be"),
    };
    let named = || {
        let is_name = |i: usize| {
            words
                .get(i)
                .is_some_and(|w| w.starts_with(char::is_uppercase))
        };
        let start = usize::from(is_among(words[0], &["the", "both"]));
        let joins = |i: usize| is_among(words[i], &["and", "of"]) && is_name(i + 1);
        let end = (start..words.len()).find(|&i| !is_name(i) && !joins(i))?;
        let opens_predicate = end + 1 == words.len()
            || is_among(words[end], &["a", "an", "the", "both"])
            || is_among(words[end], PREPOSITIONS);
        (end > start && opens_predicate).then_some(end)
    };
    let short = (is_be && words.len() == 3 && words[0] == "the").then_some(2);
    let len = if is_be {
        named().or(verb).or(short)
    } else {
        verb
    }?;
    // Either word may be the verb: "did the design work start", "did the crew start work".
    if !takes_participle && words.get(len + 1).is_some_and(|next| verbs::is_plain(next)) {
        return None;
    }
    // The verb of a relative clause is not the question's.
    let is_relative = |word: &&str| is_among(word, &["that", "who", "which", "whose", "where"]);
    (!words[..len].iter().any(is_relative)).then_some(len)
}

/// The question word comes first, after `preposition` if there is one.
fn fronted(words: &[&str], preposition: Option<&str>, answer: &str) -> Option<String> {
    let at = (1..words.len().min(6)).find(|&i| verbs::is_finite(words[i]))?;
    let (phrase, verb, rest) = (&words[..at], words[at], &words[at + 1..]);
    if phrase[1..]
        .iter()
        .any(|word| is_among(word, &["that", "who", "which"]))
    {
        return None;
    }
    let filler = filler(phrase, answer)?;
    let is_adverbial = is_among(phrase[0], &["when", "where"])
        || at == 2 && is_among(phrase[1], &["year", "date", "day", "month", "century"]);
    let is_stranded = rest.last().is_some_and(|last| is_among(last, PREPOSITIONS));
    let is_be = is_among(verb, verbs::BE);
    if is_adverbial || preposition.is_some() || is_stranded {
        let place = match preposition {
            _ if is_stranded && is_among(first_word(answer), &rest[rest.len() - 1..]) => {
                return None;
            }
            _ if is_stranded || is_among(first_word(answer), PREPOSITIONS) => filler,
            Some(preposition) => format!("{preposition} {filler}"),
            None => format!("{} {filler}", preposition_for(answer)),
        };
        let has_verb = verbs::find(rest, verbs::is_past).is_some();
        let len = match is_be && !has_verb && !is_stranded {
            true => rest.len(),
            false => subject_len(verb, rest).filter(|_| verbs::is_auxiliary(verb))?,
        };
        return affirmed(&rest[..len], verb, &[&rest[len..], &[&place]]);
    }
    let is_verb = |w: &&str| verbs::is_past(w) || verbs::is_plain(w) || matches!(*w, "be" | "been");
    let is_subject = !verbs::is_auxiliary(verb)
        || rest
            .iter()
            .find(|word| !is_among(word, ADVERBS))
            .is_some_and(is_verb);
    let ends_in_verb = rest.last().is_some_and(|last| verbs::is_past(last));
    if is_subject {
        sentence(&[&[&filler, verb], rest])
    } else if is_be && !ends_in_verb {
        match rest {
            ["there", place @ ..] => sentence(&[&["there", verb, &filler], place]),
            _ if is_among(phrase[0], &["how"]) && !is_count(phrase)
                || rest
                    .first()
                    .is_some_and(|w| *w == "the" || w.starts_with(char::is_uppercase)) =>
            {
                sentence(&[rest, &[verb, &filler]])
            }
            _ => sentence(&[&[&filler, verb], rest]),
        }
    } else if let Some(len) = subject_len(verb, rest).filter(|&len| len < rest.len()) {
        affirmed(
            &rest[..len],
            verb,
            &[&[rest[len], &filler], &rest[len + 1..]],
        )
    } else {
        (verb == "has" || verb == "had").then(|| sentence(&[&[&filler, verb], rest]))?
    }
}

fn is_count(phrase: &[&str]) -> bool {
    phrase.len() > 1 && is_among(phrase[1], &["many", "much"])
}

/// What takes the place of the question phrase: "12 lanes" for "how many lanes".
fn filler(phrase: &[&str], answer: &str) -> Option<String> {
    if is_count(phrase) && phrase.len() > 2 && !answer.contains(phrase[phrase.len() - 1]) {
        return sentence(&[&[answer], &phrase[2..]]);
    }
    let asks_manner = phrase.len() == 1 && is_among(phrase[0], &["how"]);
    (!asks_manner).then(|| answer.to_owned())
}

fn preposition_for(answer: &str) -> &'static str {
    use crate::text::{Amount, quantities};
    match quantities(answer).first().map(|quantity| quantity.value) {
        Some(Amount::Date { day: Some(_), .. }) => "on",
        _ if answer.contains(':') || answer.ends_with(" am") || answer.ends_with(" pm") => "at",
        _ => "in",
    }
}

/// "The bridge opened in what year?"
fn in_place(words: &[&str], answer: &str) -> Option<String> {
    let at = words
        .iter()
        .rposition(|word| QUESTION_WORDS.contains(word))?;
    let (lead, phrase) = words.split_at(at);
    let is_last = phrase.len() <= 4 && !phrase.iter().any(|word| verbs::is_finite(word));
    if !is_last || verbs::is_auxiliary(lead.first()?) || is_among(phrase[0], &["when", "where"]) {
        return None;
    }
    sentence(&[lead, &[&filler(phrase, answer)?]])
}
