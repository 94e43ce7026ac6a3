//! `retriever.chunker:` in a spec.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Cuts documents into passages. A kind alone is short for `{kind: ...}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ChunkerSpec {
    pub kind: ChunkerKind,
    /// The longest chunk, in characters. Only a table, or a code block under `code`, is longer.
    #[schemars(range(min = 20, max = 100_000_000))]
    pub size: usize,
    /// The most characters that a chunk repeats from the one before. Left out, a fifth of `size`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChunkerKind {
    Recursive,
    Heading,
    Clause,
    Code,
}

impl Default for ChunkerSpec {
    fn default() -> Self {
        Self {
            kind: ChunkerKind::Recursive,
            size: 1000,
            overlap: None,
        }
    }
}

impl ChunkerSpec {
    pub fn overlap(&self) -> usize {
        self.overlap.unwrap_or(self.size / 5)
    }
}

impl ChunkerKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Recursive => "recursive",
            Self::Heading => "heading",
            Self::Clause => "clause",
            Self::Code => "code",
        }
    }
}

impl fmt::Display for ChunkerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, size, overlap) = (self.kind.as_str(), self.size, self.overlap());
        write!(f, "{kind} chunks (size {size}, overlap {overlap})")
    }
}
