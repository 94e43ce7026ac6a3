//! Sentences, tokens, citations, numbers and refusals, in English and Chinese.
//!
//! Ranges are in bytes, except for a claim's span.

mod assertions;
mod attribution;
mod citations;
mod claims;
mod classes;
mod clauses;
mod lexicon;
mod markdown;
mod names;
mod negation;
mod pattern;
mod printable;
mod quantities;
mod quotes;
mod reasoning;
mod refusal;
mod roles;
mod script;
mod sentences;
mod statement;
mod stop_words;
mod terms;

pub use attribution::without_attribution;
pub use citations::{Mark, citation_marks, strip_citations};
pub use claims::claims;
pub use lexicon::Lexicon;
pub use names::names;
pub use negation::is_negated;
pub use printable::{inert_line, printable, steers};
pub use quantities::{Amount, Quantity, quantities};
pub use quotes::Quotable;
pub use reasoning::after_reasoning;
pub use refusal::{REFUSAL_EN, REFUSAL_ZH, is_refusal, refusal_for};
pub use script::{estimate_tokens, has_chinese, needs_multilingual, word_count};
pub use sentences::sentences;
pub use terms::{content_terms, terms};
