//! A benchmark's name or an `hf://` address becomes a path in the cache.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Result};

use crate::catalogue::{Benchmark, File};
use crate::file::sha256_of;
use crate::{Address, LOCAL_COPY, Repository, Settings, archive, shards, web};

/// Whether `dataset.path`, as written, could be fetched.
pub fn is_remote(path: &Path) -> bool {
    path.to_str()
        .is_some_and(|text| text.starts_with("hf://") || Benchmark::named(text).is_some())
}

/// One split of a dataset that can be fetched.
pub struct Remote {
    pub name: String,
    pub benchmark: Option<&'static Benchmark>,
    pub split: Option<String>,
    files: Vec<File>,
}

pub struct Fetched {
    /// The file or folder to read.
    pub path: PathBuf,
    /// The SHA-256 of each download, by address.
    pub downloads: IndexMap<String, String>,
}

struct Download {
    address: String,
    path: PathBuf,
    sha256: String,
}

impl Remote {
    pub fn new(name: &str, split: Option<&str>) -> Result<Self> {
        let benchmark = Benchmark::named(name);
        let (split, files) = match benchmark {
            Some(benchmark) => {
                let split = benchmark.split(split)?;
                let files = benchmark.files(split.as_deref());
                (split, files)
            }
            None if name.starts_with("hf://") => (
                split.map(str::to_owned),
                vec![File {
                    url: name.to_owned(),
                    sha256: None,
                }],
            ),
            None => {
                let help = match Benchmark::nearest(name) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => "see `ragtrial datasets list`, or give an hf:// address".to_owned(),
                };
                return Err(Error::input(format!("unknown dataset `{name}`")).with_help(help));
            }
        };
        Ok(Self {
            name: name.to_owned(),
            benchmark,
            split,
            files,
        })
    }

    /// Downloads what is not cached yet. Blocks, so async code must call it on a blocking thread.
    pub fn fetch(&self, settings: &Settings) -> Result<Fetched> {
        self.obtain(settings)?.ok_or_else(|| {
            let split = (self.split.as_ref()).map(|split| format!("the {split} split of "));
            let (split, name) = (split.unwrap_or_default(), &self.name);
            Error::unfinished(format!(
                "{split}{name} is not cached, and HF_HUB_OFFLINE is set"
            ))
            .with_help(format!("unset HF_HUB_OFFLINE; {LOCAL_COPY}"))
        })
    }

    /// The cached copy, if it is whole. Asks no server.
    pub fn cached(&self, settings: &Settings) -> Result<Option<Fetched>> {
        self.obtain(&Settings {
            offline: true,
            ..settings.clone()
        })
    }

    fn obtain(&self, settings: &Settings) -> Result<Option<Fetched>> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime.map_err(|e| Error::unfinished(format!("cannot start: {e}")))?;
        let mut downloads = Vec::new();
        for file in &self.files {
            match runtime.block_on(self.download(file, settings))? {
                Some(more) => downloads.extend(more),
                None => return Ok(None),
            }
        }
        Ok(Some(Fetched {
            path: assemble(&downloads, settings)?,
            downloads: downloads
                .into_iter()
                .map(|file| (file.address, file.sha256))
                .collect(),
        }))
    }

    async fn download(&self, file: &File, settings: &Settings) -> Result<Option<Vec<Download>>> {
        if !file.url.starts_with("hf://") {
            let (fetched, address) = (web::fetch(file, settings).await?, file.url.clone());
            return Ok(fetched.map(|(path, sha256)| {
                vec![Download {
                    address,
                    path,
                    sha256,
                }]
            }));
        }
        let address = Address::parse(&file.url)?;
        let mut repository = Repository::of_dataset(&address, settings)?;
        let listing;
        let names = match address.file() {
            Some(name) => vec![name],
            None => {
                let Some(files) = repository.files().await? else {
                    return Ok(None);
                };
                listing = files;
                (address.shards(&listing, self.split.as_deref())).map_err(|e| e.at(&file.url))?
            }
        };
        let mut downloads = Vec::new();
        for name in names {
            let Some(path) = repository.fetch(name).await? else {
                return Ok(None);
            };
            let (address, sha256) = (repository.address(name), sha256_of(&path).await?);
            downloads.push(Download {
                address,
                path,
                sha256,
            });
        }
        Ok(Some(downloads))
    }
}

/// The one path that stands for the downloads, of which there is at least one.
fn assemble(downloads: &[Download], settings: &Settings) -> Result<PathBuf> {
    let mut key = Hasher::default();
    downloads
        .iter()
        .for_each(|download| key.field(&download.sha256));
    let made = || settings.asset(&format!("made/{}", &key.hex()[..16]));
    let (first, others) = (&downloads[0].path, &downloads[1..]);
    match first.extension().and_then(|ending| ending.to_str()) {
        Some("zip") => {
            let folder = made()?;
            if !folder.is_dir() {
                archive::unpack(first, &folder)?;
            }
            let inner = folder.join(first.file_stem().unwrap_or_default());
            Ok(if inner.is_dir() { inner } else { folder })
        }
        _ if others.is_empty() => Ok(first.clone()),
        Some("parquet") => {
            let joined = made()?.join("shards.parquet");
            if !joined.is_file() {
                let others = Vec::from_iter(others.iter().map(|shard| shard.path.clone()));
                shards::join(first, &others, &joined)?;
            }
            Ok(joined)
        }
        _ => Ok(first.parent().unwrap_or(first).to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_stands_for_the_folder_of_its_name_inside_it() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("scifact.zip");
        let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
        let options = zip::write::SimpleFileOptions::default();
        zip.add_directory("scifact", options).unwrap();
        zip.start_file("scifact/qrels/test.tsv", options).unwrap();
        zip.finish().unwrap();
        let settings =
            Settings::read(|name| (name == "HF_HOME").then(|| home.path().display().to_string()));
        let download = Download {
            address: String::new(),
            path,
            sha256: String::new(),
        };
        assert!(
            assemble(&[download], &settings)
                .unwrap()
                .join("qrels/test.tsv")
                .is_file()
        );
    }
}
