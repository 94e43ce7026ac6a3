//! Verbs, told by lists and endings. A miss only means a plainer statement.

use crate::text::script::{has_chinese, is_among};

pub(super) const BE: &[&str] = &["is", "are", "was", "were"];
const DO: &[&str] = &["do", "does", "did"];
const OTHER_AUXILIARIES: &[&str] = &[
    "has", "have", "had", "can", "could", "will", "would", "should", "must", "may", "might",
];

#[rustfmt::skip]
const IRREGULAR_PAST: &[&str] = &[
    "became", "began", "begun", "born", "bought", "brought", "built", "came", "chose", "chosen",
    "done", "drew", "fell", "fought", "found", "gave", "given", "got", "grew", "grown", "held",
    "kept", "known", "led", "lost", "made", "met", "paid", "ran", "rose", "said", "sang", "saw",
    "seen", "sent", "shown", "sold", "spent", "spoken", "stood", "taken", "taught", "told", "took",
    "went", "won", "written", "wrote",
];

#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "allow", "appear", "arrive", "attend", "become", "begin", "belong", "build", "buy", "call",
    "carry", "cause", "charge", "close", "come", "connect", "contain", "cost", "cover", "create",
    "cross", "design", "develop", "die", "direct", "discover", "earn", "eat", "employ", "end",
    "establish", "find", "finish", "get", "give", "go", "grow", "happen", "have", "hold", "include",
    "invent", "join", "last", "launch", "lead", "leave", "lie", "live", "lose", "make", "marry",
    "mean", "meet", "move", "need", "occur", "offer", "open", "operate", "own", "pay", "play",
    "produce", "provide", "publish", "reach", "receive", "release", "require", "retire", "run",
    "say", "sell", "serve", "sign", "speak", "spend", "stand", "start", "study", "support", "take",
    "teach", "use", "visit", "weigh", "win", "work", "write",
];

/// The past of each verb in [`PLAIN`] that does not just add "-ed".
#[rustfmt::skip]
const PASTS: &[(&str, &str)] = &[
    ("become", "became"), ("begin", "began"), ("build", "built"), ("buy", "bought"),
    ("come", "came"), ("cost", "cost"), ("eat", "ate"), ("find", "found"), ("get", "got"),
    ("give", "gave"), ("go", "went"), ("grow", "grew"), ("have", "had"), ("hold", "held"),
    ("lead", "led"), ("leave", "left"), ("lie", "lay"), ("lose", "lost"), ("make", "made"),
    ("mean", "meant"), ("meet", "met"), ("occur", "occurred"), ("pay", "paid"), ("run", "ran"),
    ("say", "said"), ("sell", "sold"), ("speak", "spoke"), ("spend", "spent"), ("stand", "stood"),
    ("take", "took"), ("teach", "taught"), ("win", "won"), ("write", "wrote"),
];

pub(super) fn is_do(word: &str) -> bool {
    is_among(word, DO)
}

/// "opened" for "did" and "open". `None` for a verb that is not listed.
pub(super) fn inflected(auxiliary: &str, verb: &str) -> Option<String> {
    if !is_plain(verb) {
        return None;
    }
    let before_y = verb
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    let irregular = PASTS.iter().find(|(plain, _)| *plain == verb);
    Some(match (auxiliary, irregular, before_y) {
        ("did", Some((_, past)), _) => (*past).to_owned(),
        ("did", _, Some(stem)) => format!("{stem}ied"),
        ("did", ..) => format!("{}ed", verb.strip_suffix('e').unwrap_or(verb)),
        ("does", _, Some(stem)) => format!("{stem}ies"),
        ("does", ..) if verb == "have" => "has".to_owned(),
        ("does", ..) if verb.ends_with(['s', 'h', 'o']) && verb != "weigh" => format!("{verb}es"),
        ("does", ..) => format!("{verb}s"),
        _ => verb.to_owned(),
    })
}

pub(super) fn is_auxiliary(word: &str) -> bool {
    [BE, DO, OTHER_AUXILIARIES]
        .iter()
        .any(|list| is_among(word, list))
}

pub(super) fn is_past(word: &str) -> bool {
    let is_regular = word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed");
    is_regular && word != "hundred" && word.bytes().all(|b| b.is_ascii_lowercase())
        || IRREGULAR_PAST.contains(&word)
}

pub(super) fn is_plain(word: &str) -> bool {
    PLAIN.contains(&word)
}

pub(super) fn is_finite(word: &str) -> bool {
    let stem = word.strip_suffix('s');
    word.starts_with(char::is_lowercase) && (is_auxiliary(word) || word.ends_with("n't"))
        || is_past(word)
        || stem.is_some_and(is_plain)
        || matches!(
            word,
            "carries" | "crosses" | "goes" | "teaches" | "reaches" | "cannot"
        )
}

/// The first of `words`, after the very first, that passes `test` and follows no article.
pub(super) fn find(words: &[&str], test: impl Fn(&str) -> bool) -> Option<usize> {
    const BEFORE_NOUNS: &[&str] = &["the", "a", "an", "its", "his", "her", "their", "of", "to"];
    (1..words.len()).find(|&i| {
        test(words[i].trim_end_matches([',', '.']))
            && !is_among(words[i - 1], BEFORE_NOUNS)
            && !words[i - 1].ends_with("'s")
    })
}

/// Whether the text seems to have a subject and a finite verb.
pub(in crate::text) fn has_verb(text: &str) -> bool {
    if has_chinese(text) {
        const VERBS: &[&str] = &["是", "了", "于", "没有", "拥有", "共有", "为", "在", "，"];
        let after_first = &text[text.ceil_char_boundary(1)..];
        return VERBS.iter().any(|verb| after_first.contains(verb));
    }
    find(&text.split_whitespace().collect::<Vec<_>>(), is_finite).is_some()
}
