//! A folder of documents. Each file is read, or else named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Meta, Passage, Result};
use serde_json::{Map, Value};

use super::documents::Documents;
use super::{html, markdown, pdf};
use crate::columns::same_name;
use crate::container::{self, document_text};
use crate::ids::some;

const FAULTS_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Markdown,
    Html,
    Pdf,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" | "text" => Self::Text,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "pdf" => Self::Pdf,
            _ => return None,
        })
    }
}

/// What one file holds.
#[derive(Default)]
pub(super) struct Parsed {
    pub text: String,
    /// Its front matter, or its meta tags.
    pub fields: Map<String, Value>,
    pub blank_pages: Vec<u32>,
}

impl Parsed {
    pub fn plain(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

/// Reads a folder, or one file. A document's id is its path in the folder.
pub(super) fn read(root: &Path, skip_bad_files: bool) -> Result<Documents> {
    let mut files = Vec::new();
    match root.is_dir() {
        true => list(root, "", &mut HashSet::new(), &mut files)?,
        false => files.push((container::file_name(root), root.to_owned())),
    }
    files.sort();
    let (mut read, mut hasher) = (Documents::default(), Hasher::default());
    let [mut bad, mut other, mut empty, mut guessed, mut gapped] = [const { Vec::new() }; 5];
    let mut faults = Vec::new();
    for (id, path) in files {
        let Some(kind) = Kind::of(&path) else {
            read.left_out.push((id.clone(), "not a document".into()));
            other.push(id);
            continue;
        };
        match parse(&path, kind) {
            Err(fault) => {
                let cause = cause(&fault, &path);
                faults.push(format!("{id}: {cause}"));
                read.left_out.push((id.clone(), cause));
                bad.push(id);
            }
            Ok((parsed, _)) if parsed.text.trim().is_empty() => {
                read.left_out.push((id.clone(), "it has no text".into()));
                empty.push(id);
            }
            Ok((parsed, encoding)) => {
                hasher.field(&id);
                hasher.field(container::sha256(&path)?);
                guessed.extend(encoding.map(|encoding| format!("{id} ({encoding})")));
                gapped.extend((parsed.blank_pages.iter()).map(|page| format!("{id}:{page}")));
                read.all.push(Arc::new(document(id, parsed)));
            }
        }
    }
    if !faults.is_empty() && (!skip_bad_files || read.all.is_empty()) {
        return Err(unreadable(&faults, read.all.is_empty()).at(root.display()));
    }
    if read.all.is_empty() {
        let mut cause = "the corpus has no documents".to_owned();
        for (what, names) in [("without text", &empty), ("of other kinds", &other)] {
            if !names.is_empty() {
                cause += &format!("; files {what}: {}", some(names));
            }
        }
        return Err(Error::input(cause)
            .at(root.display())
            .with_help("put .txt, .md, .html or .pdf files in a folder, or a `corpus` table"));
    }
    let counted = [
        ("corpus files left out as unreadable", bad),
        (
            "corpus files left out as not text, Markdown, HTML or PDF",
            other,
        ),
        ("corpus files left out as having no text", empty),
        ("corpus files that are not UTF-8, read by a guess", guessed),
        ("PDF pages with no text, which may be scans", gapped),
    ];
    for (what, names) in counted.iter().filter(|(_, names)| !names.is_empty()) {
        let note = format!("{what}: {} ({})", names.len(), some(names));
        read.notes.push(note);
    }
    read.name = container::file_name(root);
    (read.sha256, read.are_files) = (hasher.hex(), true);
    Ok(read)
}

/// Hidden files and folders belong to other programs. A link to a folder is followed once.
fn list(
    folder: &Path,
    prefix: &str,
    seen: &mut HashSet<PathBuf>,
    files: &mut Vec<(String, PathBuf)>,
) -> Result<()> {
    let cannot_read = |cause: std::io::Error| Error::cannot_read(folder, cause);
    if !seen.insert(folder.canonicalize().map_err(cannot_read)?) {
        return Ok(());
    }
    let entries = folder.read_dir().map_err(cannot_read)?;
    let paths: std::io::Result<Vec<_>> = entries.map(|entry| Ok(entry?.path())).collect();
    let mut paths = paths.map_err(cannot_read)?;
    paths.sort();
    for path in paths {
        let name = container::file_name(&path);
        let id = format!("{prefix}{}", super::documents::plain_path(&name));
        match path.is_dir() {
            _ if name.starts_with('.') || name == "__MACOSX" => {}
            true => list(&path, &format!("{id}/"), seen, files)?,
            false => files.push((id, path)),
        }
    }
    Ok(())
}

/// With the encoding, where that is a guess.
fn parse(path: &Path, kind: Kind) -> Result<(Parsed, Option<&'static str>)> {
    let about = path.metadata();
    if !about.map_err(|e| Error::cannot_read(path, e))?.is_file() {
        return Err(Error::input("it is not a file"));
    }
    if kind == Kind::Pdf {
        return Ok((pdf::read(path)?, None));
    }
    let (text, encoding) = document_text(path)?;
    let parsed = match kind {
        Kind::Markdown => markdown::parse(text),
        Kind::Html => container::guarded(path, || html::parse(&text))?,
        _ => Parsed::plain(text),
    };
    Ok((parsed, encoding))
}

fn document(id: String, parsed: Parsed) -> Passage {
    let is_title = |name: &str| same_name(name, "title") || name == "标题";
    let title = parsed.fields.iter().find(|(name, _)| is_title(name));
    let title = title.and_then(|(_, title)| title.as_str());
    Passage {
        id,
        title: title.filter(|title| !title.is_empty()).map(str::to_owned),
        meta: Meta::from_fields(&parsed.fields),
        text: parsed.text,
    }
}

/// The fault without the file's path, which differs from machine to machine.
fn cause(fault: &Error, path: &Path) -> String {
    let (message, path) = (fault.to_string(), path.display().to_string());
    let cause = message
        .split_once(&path)
        .map_or(&*message, |(_, rest)| rest);
    cause.trim_start_matches([':', ',', ' ']).to_owned()
}

fn unreadable(faults: &[String], is_all: bool) -> Error {
    let count = match faults.len() {
        1 => "1 file".to_owned(),
        count => format!("{count} files"),
    };
    let mut message = format!("{count} cannot be read");
    for fault in faults.iter().take(FAULTS_SHOWN) {
        message += &format!("\n  {fault}");
    }
    if faults.len() > FAULTS_SHOWN {
        message += &format!("\n  and {} more", faults.len() - FAULTS_SHOWN);
    }
    let mut help = "save each again, or as text; a scan needs OCR first".to_owned();
    if !is_all {
        help += ". `retriever.skip_bad_files: true` counts them and goes on";
    }
    Error::input(message).with_help(help)
}
