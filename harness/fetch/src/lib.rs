//! Internal to ragtrial, with no stable API: downloads models and datasets into a cache.
//!
//! A file gets its final name only when it is whole, so whatever the cache holds can be used.

mod address;
mod archive;
mod catalogue;
mod dataset;
mod file;
mod hub;
mod settings;
mod shards;
mod transfer;
mod web;

use address::Address;
pub use catalogue::{Benchmark, catalogue};
pub use dataset::{Fetched, Remote, is_remote};
pub use file::{is_plain_name, sha256_of};
pub use hub::Repository;
pub use settings::Settings;

const LOCAL_COPY: &str = "the path of a copy on this machine can stand in for the dataset's name";
