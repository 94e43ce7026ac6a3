//! Variables from the process, or else from `.env` files. The process's own are never changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ragtrial_core::{Error, Result};

/// Has no `Debug`, since it holds keys.
#[derive(Clone, Default)]
pub struct Environment {
    /// A line that cannot be read is an error only for whoever asks for its variable, since the
    /// file may be written for another program.
    from_files: HashMap<String, Result<String>>,
    ignores_process: bool,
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
    pub(crate) fn get(&self, name: &str) -> Result<Option<String>> {
        let filled = |value: String| Some(value.trim().to_owned()).filter(|v| !v.is_empty());
        let real = std::env::var(name).ok().filter(|_| !self.ignores_process);
        match real.and_then(filled) {
            Some(value) => Ok(Some(value)),
            None => Ok(self
                .from_files
                .get(name)
                .cloned()
                .transpose()?
                .and_then(filled)),
        }
    }

    /// Each line is tried alone, so that an open quote cannot swallow those after it.
    fn add(&mut self, text: &str, path: &Path) {
        let (mut readable, mut found) = (String::new(), HashMap::new());
        for (index, line) in text.lines().enumerate() {
            if dotenvy::from_read_iter(line.as_bytes()).all(|entry| entry.is_ok()) {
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
            self.from_files.entry(name).or_insert(value);
        }
    }
}

/// Windows PowerShell's `>` writes UTF-16, and Notepad may add a byte-order mark.
fn decode(bytes: &[u8]) -> String {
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
