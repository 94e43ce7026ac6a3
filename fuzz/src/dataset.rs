//! What holds for a dataset, whatever is in its files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Result};
use ragtrial_data::Dataset;
use tempfile::TempDir;

/// A temporary folder of input files.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Folder {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn save(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The examples, which must be those that were counted, or an error that names a file.
    pub fn read(&self, spec: &DatasetSpec) -> Result<Vec<Example>> {
        let has_place = |fault: &str| {
            assert!(
                fault.contains(self.path().to_str().unwrap()),
                "no place: {fault}"
            );
        };
        let dataset =
            Dataset::open(spec, 1).inspect_err(|error: &Error| has_place(&error.to_string()))?;
        dataset.skipped().iter().for_each(|fault| has_place(fault));
        let examples: Vec<Example> = dataset.examples().unwrap().map(Result::unwrap).collect();
        assert_eq!(examples.len() as u64, dataset.facts().examples);
        let mut ids = HashSet::new();
        for example in &examples {
            assert!(ids.insert(&example.id), "{:?} twice", example.id);
            assert!(example.weight.is_none_or(|w| w.is_finite() && w >= 0.0));
            let length = example.answer.iter().flat_map(|text| text.chars()).count();
            for span in example.spans.iter().flatten() {
                assert!(span.start <= span.end && span.end <= length, "{span:?}");
            }
        }
        Ok(examples)
    }
}

pub fn spec(path: impl Into<PathBuf>) -> DatasetSpec {
    DatasetSpec {
        path: path.into(),
        ..DatasetSpec::default()
    }
}

/// Reads one file. If it is refused, it is read again without its bad rows.
pub fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Vec<Example>> {
    let folder = Folder::default();
    let mut spec = spec(folder.save(name, content));
    folder.read(&spec).inspect_err(|_| {
        spec.skip_bad_rows = true;
        folder.read(&spec).ok();
    })
}

/// The text as Windows saves "Unicode".
pub fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The bytes as text, if they can only be UTF-8 with `\n` line ends.
pub fn plain_text(bytes: &[u8]) -> Option<&str> {
    let is_odd = |c: char| c == '\u{feff}' || c.is_control() && !matches!(c, '\n' | '\t');
    str::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains(is_odd))
}
