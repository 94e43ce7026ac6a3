//! Variables from the process, or else from `.env` files. The process's own are never changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ragtrial_core::{Error, Result};

/// Has no `Debug`, since it holds keys.
#[derive(Clone, Default)]
pub struct Environment {
    /// A line that cannot be read is an error only for whoever asks for its variable, since the
    /// file may be written for another program.
    from_files: HashMap<String, Entry>,
    files: Vec<PathBuf>,
    ignores_process: bool,
}

#[derive(Clone)]
struct Entry {
    value: Result<String>,
    /// Its file's place in `files`.
    file: usize,
    /// Its `${NAME}` takes in a variable of the process.
    borrows: bool,
}

impl Environment {
    /// Reads `.env` in each folder that has one. An earlier folder wins.
    pub fn with_files(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut environment = Self::default();
        // A Python virtual environment is often a folder of that name.
        for path in folders.into_iter().map(|folder| folder.join(".env")) {
            match std::fs::read(&path) {
                Ok(bytes) => environment.add(&decode(&bytes), &path),
                Err(cause) if path.is_file() => {
                    crate::progress::say(format!("warning: {}: {cause}", path.display()));
                }
                Err(_) => {}
            }
        }
        environment
    }

    /// Only what `text` sets, as if it were a `.env` file and the process had no variables.
    pub fn only(text: &str) -> Self {
        let mut environment = Self {
            ignores_process: true,
            ..Self::default()
        };
        environment.add(text, Path::new(".env"));
        environment
    }

    /// A blank variable counts as unset.
    pub fn get(&self, name: &str) -> Result<Option<String>> {
        let value = match self.entry(name) {
            Some(entry) => Some(entry.value.clone()?),
            None => self.in_process(name),
        };
        Ok(value.map(|value| value.trim().to_owned()))
    }

    /// [`Self::get`], for a part of an address. A file may have come with someone else's project,
    /// so it cannot write the process's variables into one.
    pub fn address(&self, name: &str) -> Result<Option<String>> {
        match self.entry(name).filter(|entry| entry.borrows) {
            None => self.get(name),
            Some(entry) => Err(Error::input(format!(
                "{name} in {} is made from a variable of the environment",
                self.files[entry.file].display()
            ))
            .with_help(format!("write it out in full, or export {name}"))),
        }
    }

    /// A file's address may have only a key from that file or from a later one.
    pub(crate) fn check_pair(&self, key: &str, address: &str) -> Result<()> {
        let Some(&Entry { file, .. }) = self.entry(address) else {
            return Ok(());
        };
        let source = match self.entry(key) {
            Some(entry) if entry.borrows => "the environment".into(),
            Some(entry) if entry.file < file => self.files[entry.file].to_string_lossy(),
            None if self.in_process(key).is_some() => "the environment".into(),
            _ => return Ok(()),
        };
        let file = self.files[file].display();
        Err(Error::input(format!(
            "{key} comes from {source}, so it is not sent to the {address} that {file} sets"
        ))
        .with_help(format!(
            "if you trust that address, export {address}; to send no key, give it as `base_url`"
        )))
    }

    fn in_process(&self, name: &str) -> Option<String> {
        let value = std::env::var(name).ok();
        value.filter(|value| !self.ignores_process && !value.trim().is_empty())
    }

    /// The line that gives a variable its value, unless the process does.
    fn entry(&self, name: &str) -> Option<&Entry> {
        let entry = self.from_files.get(name);
        entry.filter(|_| self.in_process(name).is_none())
    }

    /// Each line is tried alone, so that an open quote cannot swallow those after it.
    fn add(&mut self, text: &str, path: &Path) {
        let (mut readable, mut found) = (String::new(), HashMap::new());
        let mut borrowing = HashSet::new();
        for (index, line) in text.lines().enumerate() {
            let alone: Result<Vec<_>, _> = dotenvy::from_read_iter(line.as_bytes()).collect();
            if let Ok(entries) = alone {
                let is_borrowed =
                    |name| borrowing.contains(name) || self.in_process(name).is_some();
                if mentioned(line).any(is_borrowed) {
                    borrowing.extend(entries.into_iter().map(|(name, _)| name));
                }
                readable.extend([line, "\n"]);
            } else if let Some((name, _)) = line.split_once('=') {
                let name = name.trim().trim_start_matches("export ").trim();
                // The parser's own message would quote the line, and so the key.
                let place = format!("{}, line {}", path.display(), index + 1);
                let error = Error::input(format!("{place}: cannot read the value of {name}"));
                let help = format!("write it on one line, as {name}='...'");
                found.insert(name.to_owned(), Err(error.with_help(help)));
            }
        }
        let mut values: HashMap<_, _> = dotenvy::from_read_iter(readable.as_bytes())
            .flatten()
            .map(|(name, value)| (name, Ok(value)))
            .collect();
        values.retain(|_, value| value.as_ref().is_ok_and(|value| !value.trim().is_empty()));
        values.extend(found);
        for (name, value) in values {
            let (file, borrows) = (self.files.len(), borrowing.contains(&name));
            let entry = Entry {
                value,
                file,
                borrows,
            };
            self.from_files.entry(name).or_insert(entry);
        }
        self.files.push(path.to_owned());
    }
}

/// The names that dotenvy may expand. Without braces, one ends even at an underscore.
fn mentioned(line: &str) -> impl Iterator<Item = &str> {
    let after_dollar = line.match_indices('$').map(|(at, _)| &line[at + 1..]);
    after_dollar.filter_map(|rest| match rest.strip_prefix('{') {
        Some(braced) => braced.split('}').next(),
        None => rest.split(|c: char| !c.is_alphanumeric()).next(),
    })
}

/// Windows PowerShell's `>` writes UTF-16, and Notepad may add a byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = rest.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
        String::from_utf16_lossy(&units.collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(files: &[&[u8]]) -> Environment {
        let folders: Vec<_> = files.iter().map(|_| tempfile::tempdir().unwrap()).collect();
        for (folder, bytes) in folders.iter().zip(files) {
            std::fs::write(folder.path().join(".env"), bytes).unwrap();
        }
        Environment::with_files(folders.iter().map(|folder| folder.path().to_owned()))
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let utf16 = "\u{feff}RT_A=k\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        for bytes in [
            &b"RT_A=k"[..],
            b"\xef\xbb\xbfRT_A=k\r\n",
            b"# it's mine\nexport RT_A = \"k\" # note\n",
            b"RT_B=it's open\nRT_A=old\nRT_A='k'\n",
            b"RT_B=k\nRT_A=${RT_B}\n",
            &utf16.collect::<Vec<_>>(),
        ] {
            assert_eq!(saved(&[bytes]).get("RT_A"), Ok(Some("k".into())));
        }
        assert!(std::env::var("RT_A").is_err());
    }

    #[test]
    fn a_real_variable_wins_and_then_the_first_file_that_fills_it() {
        let both = saved(&[b"CARGO_PKG_NAME=x\nRT_A=1\nRT_B=", b"RT_A=2\nRT_B=2"]);
        let values = ["CARGO_PKG_NAME", "RT_A", "RT_B"].map(|v| both.get(v).unwrap().unwrap());
        assert_eq!(values, [env!("CARGO_PKG_NAME"), "1", "2"]);
    }

    #[test]
    fn a_key_follows_an_address_only_from_a_source_as_trusted_as_its_own() {
        let real = "CARGO_PKG_NAME";
        let files = saved(&[b"RT_1=a", b"RT_2=a\nRT_A=${CARGO_PKG_NAME}\nRT_B=x${RT_A}"]);
        let by_trust = [real, "RT_1", "RT_2"];
        for (k, key) in by_trust.into_iter().enumerate() {
            for (a, address) in by_trust.into_iter().enumerate() {
                assert_eq!(files.check_pair(key, address).is_ok(), a <= k);
            }
        }
        assert_eq!(files.check_pair("RT_UNSET", "RT_2"), Ok(()));
        for borrowed in ["RT_A", "RT_B"] {
            assert!(files.check_pair(borrowed, "RT_2").is_err());
            assert!(files.address(borrowed).is_err() && files.get(borrowed).is_ok());
        }
    }

    #[test]
    fn a_broken_line_is_located_and_not_quoted() {
        let error = Environment::only("\nKEY=\"sk-secret")
            .get("KEY")
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            ".env, line 2: cannot read the value of KEY"
        );
        assert!(!format!("{error:?}").contains("secret"));
    }
}
