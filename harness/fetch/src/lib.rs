//! Internal to ragtrial, with no stable API: downloads models and datasets into a cache.

mod hub;
mod settings;
mod transfer;

pub use hub::{Repository, is_plain_name, sha256_of};
pub use settings::Settings;
