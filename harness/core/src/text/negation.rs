//! Whether a sentence denies something.

use super::script::{first_word, is_among, is_word_char};

const NEGATIONS: &[&str] = &[
    "not", "no", "never", "none", "neither", "nor", "cannot", "nobody", "nothing", "nowhere",
    "without", "unable",
];

/// Words that hold a negating character and deny nothing.
#[rustfmt::skip]
const NOT_NEGATIONS: &[&str] = &[
    "不仅", "不但", "不只", "不止", "不光", "不同", "不过", "不断", "不少", "不久", "不错", "不管",
    "不论", "不然", "不得不", "不锈钢", "不动产", "不列颠", "不丹", "差不多", "对不起", "了不起",
    "不超过", "不低于", "不少于", "不到", "非常", "非洲", "非凡", "南非", "北非", "东非", "西非",
    "除非", "是非", "未来", "未成年", "无论", "无数", "无线", "无锡", "无疑", "无人机", "无限",
    "无比", "淹没", "沉没", "埋没", "出没", "没收", "没落",
];

pub fn is_negated(text: &str) -> bool {
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let len = if is_word_char(c) {
            let word = first_word(rest);
            if denies(word, &rest[word.len()..]) {
                return true;
            }
            word.len()
        } else if c.is_ascii() || !rest.chars().take(3).any(negates) {
            // Each of the words below negates within three characters.
            c.len_utf8()
        } else if let Some(word) = NOT_NEGATIONS.iter().find(|word| rest.starts_with(**word)) {
            word.len()
        } else if negates(c) {
            return true;
        } else {
            c.len_utf8()
        };
        rest = &rest[len..];
    }
    false
}

fn negates(c: char) -> bool {
    matches!(c, '不' | '没' | '沒' | '未' | '无' | '無' | '非' | '勿')
}

fn denies(word: &str, after: &str) -> bool {
    if let Some(clitic) = after.strip_prefix(['\'', '’']) {
        return word.ends_with(['n', 'N']) && is_among(first_word(clitic), &["t"]);
    }
    if !is_among(word, NEGATIONS) {
        return false;
    }
    let next = first_word(after.trim_start());
    match word.to_ascii_lowercase().as_str() {
        "not" => !is_among(next, &["only", "just", "merely", "least"]),
        "no" => {
            let numbered = after.trim_start_matches(['.', ' ']);
            let is_number = word == "No" && numbered.starts_with(|c: char| c.is_ascii_digit());
            !is_number && !is_among(next, &["doubt", "matter", "fewer", "less"])
        }
        _ => true,
    }
}
