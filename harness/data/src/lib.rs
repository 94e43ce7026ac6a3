//! Internal to ragtrial, with no stable API: dataset readers and run folders.

pub mod folder;
