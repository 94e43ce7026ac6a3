//! Internal to ragtrial, with no stable API: datasets and run folders on S3-compatible storage.
//!
//! Every other crate reads and writes local files. This one keeps a local copy of an `s3://`
//! address in step with it, and passes any other path through as it is.

mod address;
mod bucket;
mod copies;
mod data;
mod folder;

pub use address::is_address;
pub use copies::as_addresses;
pub use data::{fetch, fetch_beside, put};
pub use folder::{Folder, subfolders};
