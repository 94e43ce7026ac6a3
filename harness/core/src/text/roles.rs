//! Whether a clause asserts, declines or is only polite.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern::compiled;
use super::script::has_chinese;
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

macro_rules! pattern {
    ($file:literal) => {
        LazyLock::new(|| compiled(include_str!(concat!("patterns/", $file, ".regex"))))
    };
}

static DENIAL: LazyLock<Regex> = pattern!("denials");
static DECLINE: LazyLock<Regex> = pattern!("declines");
static DECLINE_ZH: LazyLock<Regex> = pattern!("declines_zh");
static CONDITION: LazyLock<Regex> = pattern!("conditions");
static COURTESY: LazyLock<Regex> = pattern!("courtesies");
static ASIDE: LazyLock<Regex> = pattern!("asides");
static FINDING: LazyLock<Regex> = pattern!("findings");
static FRAME: LazyLock<Regex> = pattern!("frames");

/// The large patterns are neither built nor tried until a clause denies something.
fn declines(clause: &str) -> bool {
    const DENIALS_ZH: [char; 8] = ['不', '没', '未', '无', '难', '缺', '超', '限'];
    DENIAL.is_match(clause) && DECLINE.is_match(clause)
        || !clause.is_ascii() && clause.contains(DENIALS_ZH) && DECLINE_ZH.is_match(clause)
}

/// A quick test that every text with a declining clause passes.
pub(super) fn may_decline(text: &str) -> bool {
    const BARE_WITHOUT_DENIAL: [&str; 4] = ["empty", "n/a", "noanswer", "idk"];
    if !text.is_ascii() {
        return true;
    }
    let plain = text.to_ascii_lowercase().replace('_', " ");
    DENIAL.is_match(&plain) || BARE_WITHOUT_DENIAL.iter().any(|word| plain.contains(word))
}

fn matched_role(clause: &str) -> Role {
    if declines(clause) && !CONDITION.is_match(clause) {
        Role::Declines
    } else if COURTESY.is_match(clause) {
        Role::Courtesy
    } else if ASIDE.is_match(clause) && !FINDING.is_match(clause) {
        Role::Aside
    } else if FRAME.is_match(clause) {
        Role::Frame
    } else {
        Role::Asserts
    }
}

/// The role of a clause that follows one about the passages or the speaker, and may share its
/// subject: "The text covers the ferry but does not give the toll".
pub(super) fn role_in_sequel(clause: &str) -> Role {
    let subjects: &[&str] = match has_chinese(clause) {
        true => &["资料", "我"],
        false => &["the text ", "I "],
    };
    let predicate = ["it ", "they ", "它们", "它"]
        .iter()
        .find_map(|pronoun| clause.strip_prefix(pronoun));
    let roles = subjects
        .iter()
        .map(|subject| role(&format!("{subject}{}", predicate.unwrap_or(clause)), false));
    // "It covers dental care" is no aside: the pronoun may stand for anything.
    let mut roles =
        roles.filter(|&role| role == Role::Declines || role == Role::Aside && predicate.is_none());
    roles.next().unwrap_or(Role::Asserts)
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
        "可惜",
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
    match matched_role(bare) {
        Role::Asserts => Role::Asserts,
        _ if bare.rsplit_once(": ").is_some_and(goes_on) => Role::Asserts,
        role => role,
    }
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
    const TRADITIONAL: &str = "無沒據資問題這個檔關訊確說給夠對從於並會內識庫檢結詳暫們來謝請議幫遺點詢範圍斷獲載難顯論談紹釋錄發現實數準與";
    const SIMPLIFIED: &str = "无没据资问题这个档关讯确说给够对从于并会内识库检结详暂们来谢请议帮遗点询范围断获载难显论谈绍释录发现实数准与";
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
