//! Words that carry no content. Every function takes lower case.

/// The short list that Lucene's English analyzer uses, so that BM25 is comparable with it.
#[rustfmt::skip]
pub(super) fn is_search_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "and" | "are" | "as" | "at" | "be" | "but" | "by" | "for" | "if" | "in"
        | "into" | "is" | "it" | "no" | "not" | "of" | "on" | "or" | "such" | "that" | "the"
        | "their" | "then" | "there" | "these" | "they" | "this" | "to" | "was" | "will" | "with")
}

#[rustfmt::skip]
pub(super) fn is_function_word(word: &str) -> bool {
    is_search_stop_word(word) || matches!(word,
        // Pronouns and determiners.
        "i" | "me" | "my" | "mine" | "myself" | "we" | "us" | "our" | "ours" | "ourselves" | "you"
        | "your" | "yours" | "yourself" | "he" | "him" | "his" | "himself" | "she" | "her" | "hers"
        | "herself" | "its" | "itself" | "them" | "theirs" | "themselves" | "those" | "all" | "any"
        | "both" | "each" | "either" | "neither" | "every" | "few" | "many" | "much" | "more"
        | "most" | "other" | "others" | "another" | "some" | "several" | "own" | "one"
        // Question words.
        | "what" | "which" | "who" | "whom" | "whose" | "when" | "where" | "why" | "how" | "whether"
        // Auxiliaries.
        | "am" | "were" | "been" | "being" | "have" | "has" | "had" | "having" | "do" | "does"
        | "did" | "doing" | "can" | "cannot" | "could" | "may" | "might" | "must" | "shall"
        | "should" | "would"
        // Prepositions.
        | "about" | "above" | "according" | "across" | "after" | "against" | "along" | "among"
        | "around" | "before" | "below" | "between" | "despite" | "down" | "during" | "from"
        | "off" | "onto" | "out" | "over" | "per" | "since" | "through" | "throughout" | "toward"
        | "towards" | "under" | "until" | "up" | "upon" | "via" | "within" | "without"
        // Conjunctions and linking adverbs.
        | "additionally" | "again" | "also" | "although" | "because" | "finally" | "further"
        | "furthermore" | "hence" | "here" | "however" | "just" | "meanwhile" | "moreover" | "nor"
        | "now" | "once" | "only" | "overall" | "so" | "still" | "than" | "therefore" | "though"
        | "thus" | "too" | "very" | "whereas" | "while" | "yes" | "yet")
}

const FUNCTION_CHARACTERS: &str =
    "的了是在和与及或也都就而且但把被这那哪谁吗呢吧啊呀之其于我你您他她它们";

#[rustfmt::skip]
const FUNCTION_PAIRS: &[&str] = &[
    "什么", "怎么", "怎样", "如何", "为何", "何时", "多少", "哪里", "哪儿", "哪个", "哪些", "这个",
    "那个", "这些", "那些", "一个", "一些", "因为", "所以", "因此", "如果", "虽然", "然而", "以及",
    "并且", "或者", "此外", "是否", "已经", "可以", "根据", "没有", "其中", "由于", "对于", "关于",
];

/// The length of the Chinese function word that `text` starts with, or 0.
pub(super) fn chinese_function_len(text: &str) -> usize {
    let pair = text.get(..6).filter(|pair| FUNCTION_PAIRS.contains(pair));
    let single = text
        .chars()
        .next()
        .filter(|&c| FUNCTION_CHARACTERS.contains(c));
    let why = text.starts_with("为什么").then_some("为什么".len());
    why.or(pair.map(str::len))
        .or(single.map(char::len_utf8))
        .unwrap_or(0)
}
