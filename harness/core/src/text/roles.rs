//! Whether a clause asserts, declines or is only polite.

use std::sync::LazyLock;

use regex::RegexSet;

use super::statement::has_verb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Asserts,
    Declines,
    Courtesy,
    /// Advice on where else to look. It asserts only in an answer that does not decline.
    Aside,
    /// "According to the context", which belongs to whatever follows.
    Frame,
}

const SOURCE: &str = include_str!("patterns/source.regex");
const ANSWER: &str =
    r"(?:answer|say|tell|state|determine|find|provide|give|specify|confirm|identify|locate|verify)";

/// In order of precedence.
const PATTERNS: [(Role, &str); 5] = [
    (Role::Asserts, include_str!("patterns/conditions.regex")),
    (Role::Declines, include_str!("patterns/declines.regex")),
    (Role::Courtesy, include_str!("patterns/courtesies.regex")),
    (Role::Aside, include_str!("patterns/asides.regex")),
    (Role::Frame, include_str!("patterns/frames.regex")),
];

static ROLES: LazyLock<RegexSet> = LazyLock::new(|| {
    // ASCII classes keep the automaton small, and usable on Chinese text.
    let expanded = PATTERNS.map(|(_, pattern)| {
        let pattern = uncommented(pattern)
            .replace("<source>", &uncommented(SOURCE))
            .replace("<answer>", ANSWER);
        let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z]");
        format!("(?x){}", pattern.replace(r"\d", "[0-9]"))
    });
    RegexSet::new(expanded).expect("the patterns are valid")
});

/// A placeholder in a comment would spill its later lines into the pattern.
fn uncommented(pattern: &str) -> String {
    let lines = pattern
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    lines.collect::<Vec<_>>().join("\n")
}

pub(super) fn role(clause: &str, is_first: bool) -> Role {
    // A quotation inside a sentence is someone else's "I don't know".
    let clause = clause.trim_start_matches(|c: char| {
        !c.is_alphanumeric() && (is_first || !matches!(c, '"' | '“' | '\'' | '‘' | '「'))
    });
    if is_title(clause) {
        return Role::Asserts;
    }
    let mut plain = String::with_capacity(clause.len());
    for word in clause
        .trim_end_matches(|c: char| !c.is_alphanumeric())
        .split_ascii_whitespace()
    {
        if !plain.is_empty() {
            plain.push(' ');
        }
        plain.extend(word.chars().map(folded));
    }
    let leads = [
        "note: ",
        "note that ",
        "please note that ",
        "unfortunately ",
        "sorry ",
        "i'm sorry ",
        "i'm afraid ",
        "i am afraid ",
        "抱歉",
    ];
    let bare = leads.iter().find_map(|lead| plain.strip_prefix(lead));
    let bare = bare
        .filter(|rest| !rest.is_empty() && !rest.starts_with("for "))
        .unwrap_or(&plain);
    if is_bare_refusal(bare) {
        return Role::Declines;
    }
    // "I don't know for sure: it opened in 1987" is judged whole.
    let goes_on = |(_, rest)| has_verb(rest) && role(rest, false) == Role::Asserts;
    if !ROLES.is_match(bare) || bare.rsplit_once(": ").is_some_and(goes_on) {
        return Role::Asserts;
    }
    ROLES
        .matches(bare)
        .iter()
        .next()
        .map_or(Role::Asserts, |index| PATTERNS[index].0)
}

/// "I Can't Help Myself".
fn is_title(clause: &str) -> bool {
    let words = clause.split_whitespace();
    clause.starts_with("I ")
        && words.clone().count() >= 4
        && words
            .skip(1)
            .all(|word| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase))
        && !clause.contains("Answer")
}

/// The form that the patterns are written in: lower case, and simplified Chinese.
fn folded(c: char) -> char {
    const TRADITIONAL: &str =
        "無沒據資問題這個檔關訊確說給夠對從於並會內識庫檢結詳暫們來謝請議幫遺點詢範圍斷獲載";
    const SIMPLIFIED: &str =
        "无没据资问题这个档关讯确说给够对从于并会内识库检结详暂们来谢请议帮遗点询范围断获载";
    match c {
        ..='\x7F' => c.to_ascii_lowercase(),
        '’' => '\'',
        // Both lists have three bytes to a character.
        _ => TRADITIONAL
            .find(c)
            .and_then(|at| SIMPLIFIED[at..].chars().next())
            .unwrap_or(c),
    }
}

#[rustfmt::skip]
fn is_bare_refusal(clause: &str) -> bool {
    matches!(clause,
        "unknown" | "no comment" | "empty response" | "unanswerable" | "not answerable" | "n/a" | "noanswer" | "no_answer" | "no idea"
        | "idk" | "not sure" | "not known" | "not found" | "not provided" | "not given"
        | "insufficient data" | "未知" | "不详" | "无答案" | "没有答案" | "答案未知" | "无可奉告")
}
