//! The public benchmarks that are known by name.

use std::sync::LazyLock;

use indexmap::IndexMap;
use ragtrial_core::{Result, suggest};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Benchmark {
    pub name: String,
    pub description: String,
    pub licence: String,
    pub credit: String,
    pub language: String,
    pub format: String,
    /// What every split needs.
    #[serde(default)]
    files: Vec<File>,
    /// What each split needs besides. The first is the default.
    #[serde(default)]
    splits: IndexMap<String, Vec<File>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// An `https://` or `hf://` address.
    pub url: String,
    /// Checked for an `https://` address. The hub states its own.
    pub sha256: Option<String>,
}

pub fn catalogue() -> &'static [Benchmark] {
    static CATALOGUE: LazyLock<Vec<Benchmark>> = LazyLock::new(|| {
        serde_yaml::from_str(include_str!("../../../datasets/catalogue.yaml"))
            .expect("the catalogue is valid")
    });
    &CATALOGUE
}

impl Benchmark {
    pub fn named(name: &str) -> Option<&'static Self> {
        catalogue().iter().find(|benchmark| benchmark.name == name)
    }

    /// The name that `name` most likely shortens or misspells.
    pub fn nearest(name: &str) -> Option<&'static str> {
        let names = Vec::from_iter(catalogue().iter().map(|benchmark| benchmark.name.as_str()));
        let short =
            |known: &&Self| known.name.split('_').any(|part| part == name) || known.format == name;
        let shortened = catalogue()
            .iter()
            .find(short)
            .map(|known| known.name.as_str());
        shortened.or_else(|| suggest::nearest(name, &names))
    }

    pub fn splits(&self) -> Vec<&str> {
        self.splits.keys().map(String::as_str).collect()
    }

    /// The split that is meant, as the catalogue writes it.
    pub(crate) fn split(&self, wanted: Option<&str>) -> Result<Option<String>> {
        let splits = self.splits();
        let Some(wanted) = wanted.filter(|_| !splits.is_empty()) else {
            return Ok(wanted.or(splits.first().copied()).map(str::to_owned));
        };
        match splits
            .iter()
            .find(|split| split.eq_ignore_ascii_case(wanted))
        {
            Some(&split) => Ok(Some(split.to_owned())),
            None => Err(
                suggest::unknown("split", wanted, &splits, &[("validation", "dev")]).at(&self.name),
            ),
        }
    }

    pub fn addresses(&self) -> Vec<&str> {
        let files = self.files.iter().chain(self.splits.values().flatten());
        files.map(|file| file.url.as_str()).collect()
    }

    pub(crate) fn files(&self, split: Option<&str>) -> Vec<File> {
        let own = split.and_then(|split| self.splits.get(split));
        self.files
            .iter()
            .chain(own.into_iter().flatten())
            .cloned()
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Address;
    use crate::file::{is_hash, is_plain_name, is_sha256};

    #[test]
    fn every_split_has_files_in_one_folder_that_are_pinned_by_commit_or_hash() {
        for benchmark in catalogue() {
            assert!(is_plain_name(&benchmark.name));
            assert!(std::ptr::eq(
                Benchmark::named(&benchmark.name).unwrap(),
                benchmark
            ));
            let default = benchmark.split(None).unwrap();
            for split in benchmark
                .splits()
                .into_iter()
                .map(Some)
                .chain([default.as_deref()])
            {
                let files = benchmark.files(split);
                let folder = files[0].url.rsplit_once('/').unwrap().0;
                for File { url, sha256 } in &files {
                    assert_eq!(url.rsplit_once('/').unwrap().0, folder);
                    assert!(
                        url.starts_with("https://") || Address::parse(url).is_ok(),
                        "{url}"
                    );
                    let commit = url.split(['/', '@']).any(|p| p.len() == 40 && is_hash(p));
                    assert!(sha256.as_deref().map_or(commit, is_sha256), "{url}");
                }
            }
        }
    }
}
