//! A sentence cut into clauses, each with its role.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::roles::{Role, role, role_in_sequel};
use super::script::{first_word, is_among, word_count};
use super::statement::has_verb;

#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub span: Range<usize>,
    pub role: Role,
}

/// What stands between clauses. The first group sets the second against the first.
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)
        ( (?:^|[,;]?\ )(?i-u:but|although|though|however,|while|yet,)\ (?:rather\ )?
        | ;\ | ；| [，,]?(?:但是|然而)，? | (?:^|[，,])(?:但|不过|虽然)，? )
        | ,\ (?:(?:and|so|as|because|since)\ )? | \ because\ | \ [-–—]\ | — | ，(?:因为|而且)?",
    )
    .expect("the pattern is valid")
});

/// The clauses of one sentence, whose citation marks have been blanked out.
pub(super) fn clauses(sentence: &str) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let (mut start, mut contrasts) = (0, false);
    let (mut scanned, mut in_quote) = (0, false);
    let joints = JOINT.find_iter(sentence).map(|joint| joint.range());
    for joint in joints.chain(std::iter::once(sentence.len()..sentence.len())) {
        let quotes = sentence[scanned..joint.start]
            .matches(['"', '“', '”'])
            .count();
        (scanned, in_quote) = (joint.start, in_quote ^ (quotes % 2 == 1));
        if in_quote && !joint.is_empty() {
            continue;
        }
        if let Some(len) = assertion_before_and(&sentence[start..joint.start]) {
            clauses.push(Clause {
                span: start..start + len,
                role: Role::Asserts,
            });
            start += len + AND.len();
        }
        let text = &sentence[start..joint.start];
        if text.contains(char::is_alphanumeric) {
            let role = match (role(text, start == 0), clauses.last().map(|last| last.role)) {
                // "It does not give the cost, the date, or the builder" is all one refusal.
                (Role::Asserts, Some(last @ (Role::Declines | Role::Aside)))
                    if !contrasts && !stands_alone(text) =>
                {
                    last
                }
                // After a decline, "but it does not cover floods" may be about anything.
                (Role::Asserts, Some(Role::Aside)) => role_in_sequel(text),
                (Role::Asserts, Some(Role::Declines)) if !text.starts_with("it ") => {
                    role_in_sequel(text)
                }
                (Role::Asserts, None) if !joint.is_empty() && is_topic(text) => Role::Frame,
                (Role::Asserts, Some(Role::Frame)) if text.contains("clear") => {
                    let framed = clauses.last().map_or(start, |last| last.span.start);
                    role(&sentence[framed..joint.start], false)
                }
                (role, _) => role,
            };
            clauses.push(Clause {
                span: start..joint.start,
                role,
            });
        }
        (start, contrasts) = (joint.end, is_contrast(&sentence[joint]));
    }
    clauses
}

/// 关于大桥的造价, which before a comma only names what the sentence is about.
fn is_topic(clause: &str) -> bool {
    let opens = ["关于", "關於", "至于"]
        .iter()
        .any(|word| clause.starts_with(word));
    opens && !clause.contains(['是', '为', '有']) && word_count(clause) <= 8
}

const AND: &str = " and ";

/// The length of "It opened in 1987" in "It opened in 1987 and its cost is not mentioned".
fn assertion_before_and(clause: &str) -> Option<usize> {
    let mut joints = clause.match_indices(AND).take(4).map(|(at, _)| at);
    joints.find(|&at| {
        let (left, right) = (&clause[..at], &clause[at + AND.len()..]);
        let asks = |word| {
            is_among(
                word,
                &["who", "what", "when", "where", "why", "how", "whether"],
            )
        };
        (right.contains(" no") || right.contains("n't") || right.contains("n’t"))
            && role(right, false) == Role::Declines
            && role(left, true) == Role::Asserts
            && has_verb(left)
            && !left.split(' ').any(asks)
    })
}

fn is_contrast(joint: &str) -> bool {
    let word = joint.trim_matches([',', '，', ' ']);
    !is_among(
        word,
        &[
            "", "and", "so", "as", "because", "since", "-", "–", "—", "因为", "而且",
        ],
    )
}

/// Whether a clause has a subject of its own, and is not the next item of a list.
fn stands_alone(clause: &str) -> bool {
    let clause = clause.trim_start();
    if super::script::has_chinese(clause) {
        let continues = ["也", "或", "以及", "更", "包括", "例如", "比如"];
        return !continues.iter().any(|word| clause.starts_with(word));
    }
    const SUBJECTS: &[&str] = &["it", "they", "he", "she", "there", "only"];
    const GUESSES: &[&str] = &["maybe", "perhaps", "probably", "possibly", "likely"];
    let first = first_word(clause);
    let infers = ["which suggests", "which means", "which implies"]
        .iter()
        .any(|words| clause.starts_with(words));
    let wonders = first.starts_with(|c: char| c.is_ascii_digit()) && clause.ends_with('?');
    infers
        || wonders
        || is_among(first, GUESSES)
        || is_among(first, SUBJECTS)
        || (first == "the" || first.starts_with(char::is_uppercase)) && has_verb(clause)
}
