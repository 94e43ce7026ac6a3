//! The labels that a run folder keeps from one run to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use ragtrial_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::folder::{IMPORTED_LABELS, RunFolder};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    format_version: u32,
    /// By [`super::Answer::id`].
    pub labels: BTreeMap<String, Label>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub hallucinated: bool,
    pub notes: String,
    /// The name of the file that it came from.
    pub sheet: String,
    /// The arms that had the answer when it was first imported.
    pub arms: BTreeSet<String>,
}

impl Labels {
    /// Empty where none were imported.
    pub fn read(folder: &RunFolder) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let path = folder.path().join(IMPORTED_LABELS);
        let text = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                return Ok(Self {
                    format_version: VERSION,
                    labels: BTreeMap::new(),
                });
            }
            text => text.map_err(|cause| Error::cannot_read(&path, cause))?,
        };
        let damaged = |cause| {
            Error::cannot_read(&path, cause)
                .with_help("mend the file, or move it away and import the sheets again")
        };
        let Versioned { format_version } = serde_json::from_slice(&text).map_err(damaged)?;
        if format_version > VERSION {
            let cause = format!(
                "it has format version {format_version}, and this ragtrial reads up to {VERSION}"
            );
            return Err(Error::cannot_read(&path, cause).with_help("upgrade ragtrial"));
        }
        serde_json::from_slice(&text).map_err(damaged)
    }

    pub(super) fn write(&self, folder: &RunFolder) -> Result<()> {
        folder.write_json(IMPORTED_LABELS, self)
    }
}
