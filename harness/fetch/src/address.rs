//! `hf://datasets/OWNER/NAME[@REVISION]/PATH`, and which of a repository's files it means.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use ragtrial_core::{Error, Result, suggest};

use crate::file::{is_plain_name, stays_inside};

const FILE_ENDINGS: [&str; 8] = [
    ".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".gz",
];
const USUAL_SPLITS: [&str; 5] = ["train", "validation", "valid", "dev", "test"];
const MOST_NAMES_SHOWN: usize = 8;

#[derive(Debug, PartialEq)]
pub struct Address {
    pub repository: String,
    pub revision: String,
    /// A file, a folder or a glob; empty for the whole repository.
    pub path: String,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(text).ok_or_else(|| {
            Error::input(format!("{text} is not the address of a dataset")).with_help(
                "write hf://datasets/OWNER/NAME/PATH, or hf://datasets/OWNER/NAME@REVISION/PATH",
            )
        })
    }

    fn read(text: &str) -> Option<Self> {
        let (owner, rest) = text.strip_prefix("hf://datasets/")?.split_once('/')?;
        let (name, rest) = rest.split_at(rest.find(['@', '/']).unwrap_or(rest.len()));
        let (revision, path) = match rest.strip_prefix('@') {
            None => ("main", rest),
            Some(rest) => {
                // The hub's own references have three parts, such as refs/convert/parquet.
                let parts = if rest.starts_with("refs/") { 3 } else { 1 };
                let end = rest.match_indices('/').nth(parts - 1);
                rest.split_at(end.map_or(rest.len(), |(index, _)| index))
            }
        };
        let revision = match revision {
            "~parquet" => "refs/convert/parquet".into(),
            _ => percent_decode_str(revision)
                .decode_utf8()
                .ok()?
                .into_owned(),
        };
        let path = path.trim_matches('/').to_owned();
        let safe = [owner, name].into_iter().all(is_plain_name)
            && stays_inside(&revision)
            && (path.is_empty() || stays_inside(&path));
        safe.then(|| Self {
            repository: format!("{owner}/{name}"),
            revision,
            path,
        })
    }

    /// The one file that is meant, where that is clear without a list of files.
    pub fn file(&self) -> Option<&str> {
        let named = FILE_ENDINGS
            .iter()
            .any(|ending| self.path.ends_with(ending));
        (named && !self.is_glob()).then_some(&self.path)
    }

    fn is_glob(&self) -> bool {
        self.path.contains(['*', '?'])
    }

    /// The Parquet shards that are meant. Splits and configurations are never mixed unasked.
    pub fn shards<'f>(&self, files: &'f [String], split: Option<&str>) -> Result<Vec<&'f str>> {
        let parquet = files.iter().map(String::as_str);
        let parquet =
            Vec::from_iter(parquet.filter(|f| f.ends_with(".parquet") && stays_inside(f)));
        let pattern = self.pattern()?;
        let mut shards = Vec::from_iter(parquet.iter().copied().filter(|f| pattern.is_match(f)));
        if shards.is_empty() {
            let help = match parquet.is_empty() {
                true => "name one JSON or CSV file, or try the revision @~parquet".to_owned(),
                false => format!("the repository has {}", some_of(parquet)),
            };
            return Err(Error::input("no Parquet file matches").with_help(help));
        }

        let splits = BTreeSet::from_iter(shards.iter().filter_map(|file| split_of(file)));
        match split {
            Some(wanted) if !splits.is_empty() => {
                shards
                    .retain(|file| split_of(file).is_some_and(|s| s.eq_ignore_ascii_case(wanted)));
                if shards.is_empty() {
                    let synonyms = [("dev", "validation")];
                    return Err(suggest::unknown(
                        "split",
                        wanted,
                        &Vec::from_iter(splits),
                        &synonyms,
                    ));
                }
            }
            None if splits.len() > 1 => {
                let message = format!("the files are of several splits: {}", some_of(splits));
                return Err(Error::input(message)
                    .with_help("choose one with `dataset.split`, or narrow the address"));
            }
            _ => {}
        }

        let folder = |file: &&'f str| file.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let folders = BTreeSet::from_iter(shards.iter().map(folder));
        if folders.len() > 1 && !self.is_glob() {
            let message = format!("the files are in several folders: {}", some_of(folders));
            return Err(Error::input(message)
                .with_help("end the address with one of them, or with ** to read them all"));
        }
        Ok(shards)
    }

    /// `*` and `?` stay within one part of a path, and `**` crosses folders.
    fn pattern(&self) -> Result<regex::Regex> {
        let body = (regex::escape(&self.path)
            .replace(r"\*\*/", "(.*/)?")
            .replace(r"\*\*", ".*"))
        .replace(r"\*", "[^/]*")
        .replace(r"\?", "[^/]");
        let pattern = if body.is_empty() {
            body
        } else {
            format!("^{body}(/|$)")
        };
        regex::Regex::new(&pattern).map_err(|_| Error::input("the pattern is too long"))
    }
}

/// By the hub's customs: `SPLIT-00000-of-00002.parquet`, `test.parquet` or `test/0000.parquet`.
fn split_of(file: &str) -> Option<&str> {
    let mut parts = file.strip_suffix(".parquet")?.rsplit('/');
    let (stem, folder) = (parts.next()?, parts.next());
    let numbered = stem
        .split_once("-of-")
        .and_then(|(start, _)| start.rsplit_once('-'));
    let named = numbered.filter(|(_, number)| number.parse::<u32>().is_ok());
    let mut usual = stem.split(['-', '_', '.']).chain(folder);
    match named {
        Some((split, _)) if !matches!(split, "data" | "part") => Some(split),
        _ => usual.find(|word| USUAL_SPLITS.contains(word)),
    }
}

fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    match names.split_at_checked(MOST_NAMES_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_ends_where_the_path_starts() {
        for (end, revision, path) in [
            ("", "main", ""),
            ("/数据/a@b.parquet", "main", "数据/a@b.parquet"),
            ("@v1.0/data/", "v1.0", "data"),
            (
                "@refs/convert/parquet/x/test",
                "refs/convert/parquet",
                "x/test",
            ),
            ("@refs%2Fpr%2F3/x", "refs/pr/3", "x"),
            ("@~parquet", "refs/convert/parquet", ""),
        ] {
            let address = Address::parse(&format!("hf://datasets/o/n{end}")).unwrap();
            assert_eq!(
                (&*address.repository, &*address.revision, &*address.path),
                ("o/n", revision, path)
            );
        }
    }

    #[test]
    fn an_address_cannot_lead_out_of_the_cache() {
        for end in [
            "o",
            "../n/x",
            "o/n/../x",
            "o/n@../x",
            "o/n@%2E%2E/x",
            "o/n@/x",
            r"o/n/a\b",
        ] {
            assert!(
                Address::parse(&format!("hf://datasets/{end}")).is_err(),
                "{end}"
            );
        }
    }

    #[test]
    fn splits_and_configurations_are_never_mixed_unasked() {
        let names = [
            "../test",
            "en/test-00000-of-00002",
            "en/test-00001-of-00002",
            "en/train",
            "zh/test/0",
        ];
        let files = names.map(|name| format!("{name}.parquet"));
        let shards = |path: &str, split| {
            let address = Address::parse(&format!("hf://datasets/o/n/{path}")).unwrap();
            address
                .shards(&files, split)
                .map(|shards| shards.len())
                .map_err(|e| e.to_string())
        };
        assert_eq!(shards("en", Some("test")), Ok(2));
        assert_eq!(shards("en/test-*.parquet", None), Ok(2));
        assert_eq!(shards("**", Some("test")), Ok(3));
        assert_eq!(shards("zh", None), Ok(1));
        assert_eq!(
            shards("en", None),
            Err("the files are of several splits: test, train".into())
        );
        assert_eq!(
            shards("", Some("test")),
            Err("the files are in several folders: en, zh/test".into())
        );
        assert_eq!(shards("en", Some("dev")), Err("unknown split `dev`".into()));
        assert_eq!(shards("e", None), Err("no Parquet file matches".into()));
    }
}
