//! Indexes on disk, named by the content that they were made from.
//!
//! They follow from the corpus alone, so no run folder needs them to replay. Embeddings and
//! summaries are a model's replies, which the door caches and copies into each run's log.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ragtrial_core::Passage;
use ragtrial_core::hash::{Hasher, sha256};

use super::occurrences::Occurrences;

/// Its number rises when the layout changes, or the terms or entities that a text has.
const HEADER: &str = concat!("ragtrial ", env!("CARGO_PKG_VERSION"), " index 1\n");
const CHECKSUM_LEN: usize = 64;

/// The stored indexes of one corpus.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    content: String,
    passages: usize,
}

impl Store {
    pub fn new(cache: &Path, passages: &[Arc<Passage>]) -> Self {
        let mut content = Hasher::default();
        content.field(HEADER);
        for passage in passages {
            content.field(passage.title.as_deref().unwrap_or_default());
            content.field(&passage.text);
        }
        Self {
            folder: cache.join("indexes"),
            content: content.hex(),
            passages: passages.len(),
        }
    }

    /// An entry that is missing or damaged is built and written.
    pub fn get(&self, kind: &str, build: impl FnOnce() -> Occurrences) -> Occurrences {
        let file = self.folder.join(format!("{}.{kind}", self.content));
        self.read(&file).unwrap_or_else(|| {
            let built = build();
            // The results are the same without the file, so a full disk need not stop the run.
            let _ = self.write(&file, &built);
            built
        })
    }

    fn read(&self, file: &Path) -> Option<Occurrences> {
        let bytes = std::fs::read(file).ok()?;
        let rest = bytes.strip_prefix(HEADER.as_bytes())?;
        let (checksum, body) = rest.split_at_checked(CHECKSUM_LEN)?;
        let is_whole = checksum == sha256(body).as_bytes();
        is_whole.then(|| Occurrences::decode(body, self.passages))?
    }

    /// Renamed into place, so that another process never reads half an entry.
    fn write(&self, file: &Path, built: &Occurrences) -> std::io::Result<()> {
        static WRITES: AtomicU64 = AtomicU64::new(0);
        let (process, number) = (std::process::id(), WRITES.fetch_add(1, Relaxed));
        let partial = self.folder.join(format!("{process}-{number}.partial"));
        let body = built.encode();
        let bytes = [HEADER.as_bytes(), sha256(&body).as_bytes(), &body].concat();
        std::fs::create_dir_all(&self.folder)?;
        std::fs::write(&partial, bytes)
            .and_then(|()| std::fs::rename(&partial, file))
            .inspect_err(|_| _ = std::fs::remove_file(&partial))
    }
}

#[cfg(test)]
mod tests {
    use super::super::bm25::terms;
    use super::super::passages;
    use super::*;

    #[test]
    fn an_index_is_built_once_for_its_content_and_again_when_it_is_damaged() {
        let cache = tempfile::tempdir().unwrap();
        let is_built = |texts: &[&str]| {
            let (passages, mut is_built) = (passages(texts), false);
            let got = Store::new(cache.path(), &passages).get("terms", || {
                is_built = true;
                terms(&passages)
            });
            assert_eq!(got, terms(&passages));
            is_built
        };
        let texts = ["ferry ferry 渡轮", "bridge"];
        assert!(is_built(&texts) && !is_built(&texts));

        let files = cache.path().join("indexes").read_dir().unwrap();
        let [file] = &files.map(|file| file.unwrap().path()).collect::<Vec<_>>()[..] else {
            panic!("one file is written");
        };
        for at in 0..std::fs::read(file).unwrap().len() {
            let mut bytes = std::fs::read(file).unwrap();
            match at % 2 {
                0 => bytes[at] ^= 1,
                _ => bytes.truncate(at),
            }
            std::fs::write(file, bytes).unwrap();
            assert!(is_built(&texts) && !is_built(&texts), "byte {at}");
        }
        assert!(is_built(&["ferry ferry 渡轮", "bridges"]));
    }
}
