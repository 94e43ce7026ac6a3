//! Internal to ragtrial, with no stable API: dataset readers and run folders.
//!
//! A dataset is read in layers. `container` turns a file into located rows of JSON-like cells,
//! `columns` and `cell` give those their roles and types, a `format` makes examples of them, and
//! `selection` checks them all and picks the ones that the spec asks for.

mod answers;
mod bad_rows;
mod cell;
mod chunk;
mod columns;
mod container;
mod corpus;
mod dataset;
mod filter;
pub mod folder;
mod format;
mod glossary;
mod ids;
mod knowledge;
pub mod labels;
mod passage;
mod profile;
mod selection;
mod settings_file;
mod strata;

pub use corpus::{Corpus, read_corpus};
pub use dataset::Dataset;
pub use format::format_names;
pub use glossary::read_glossary;
pub use ids::some;
pub use knowledge::{read_knowledge, read_rules};
pub use profile::Profile;
pub use settings_file::read_document;
