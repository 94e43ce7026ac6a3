//! Sentences, tokens, citations, numbers and refusals, in English and Chinese.
