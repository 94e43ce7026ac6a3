//! Unpacks a zip archive.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ragtrial_core::{Error, Result};
use zip::ZipArchive;

use crate::file::{Draft, create, stays_inside};

const MOST_BYTES: u64 = 2 << 30;
const MOST_ENTRIES: usize = 10_000;

/// Makes `target`, whole or not at all. Only plain files are written: a link becomes a file that
/// holds its text.
pub fn unpack(archive: &Path, target: &Path) -> Result<()> {
    unpack_at_most(archive, target, MOST_BYTES)
}

fn unpack_at_most(archive: &Path, target: &Path, most_bytes: u64) -> Result<()> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::unfinished(format!("cannot unpack {}: {cause}", archive.display())).with_help(
            format!(
                "check the free space, or delete it to fetch it again; {}",
                crate::LOCAL_COPY
            ),
        )
    };
    let file = File::open(archive).map_err(|cause| refuse(&cause))?;
    let mut zip = ZipArchive::new(io::BufReader::new(file)).map_err(|cause| refuse(&cause))?;
    if zip.len() > MOST_ENTRIES {
        return Err(refuse(&format_args!(
            "it has more than {MOST_ENTRIES} entries"
        )));
    }
    let (draft, mut left) = (Draft::of(target)?, most_bytes);
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|cause| refuse(&cause))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name.ends_with('/') {
            continue;
        }
        if !stays_inside(&name) {
            return Err(refuse(&format_args!(
                "{name:?} would lie outside its folder"
            )));
        }
        let path = draft.path.join(name);
        let mut file = create(&path, || File::create(&path))?;
        // The sizes that an archive states may be false, so the bytes are counted.
        let written = io::copy(&mut entry.take(left + 1), &mut file)
            .and_then(|written| file.sync_all().map(|()| written))
            .map_err(|cause| refuse(&cause))?;
        left = (left.checked_sub(written))
            .ok_or_else(|| refuse(&format_args!("it holds more than {most_bytes} bytes")))?;
    }
    draft.publish()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// What unpacking says with a limit of 100 bytes, and what then lies beside the archive.
    fn unpacked(entries: &[(&str, usize)]) -> (Result<Vec<u8>>, usize) {
        let folder = tempfile::tempdir().unwrap();
        let (archive, target) = (folder.path().join("a.zip"), folder.path().join("out"));
        let mut zip = zip::ZipWriter::new(File::create(&archive).unwrap());
        for &(name, size) in entries {
            zip.start_file(name, zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(&vec![b'x'; size]).unwrap();
        }
        zip.finish().unwrap();
        let result = unpack_at_most(&archive, &target, 100);
        let first = result.map(|()| std::fs::read(target.join(entries[0].0)).unwrap());
        (first, folder.path().read_dir().unwrap().count() - 1)
    }

    #[test]
    fn an_archive_up_to_the_limit_is_unpacked() {
        assert_eq!(
            unpacked(&[("a/b/c", 3), ("d", 97)]),
            (Ok(b"xxx".to_vec()), 1)
        );
    }

    #[test]
    fn an_archive_that_is_too_large_or_leads_outside_leaves_nothing() {
        for (name, size, cause) in [("d", 98, "more than 100 bytes"), ("../../d", 1, "outside")] {
            let (result, left) = unpacked(&[("a", 3), (name, size)]);
            assert!(result.unwrap_err().to_string().contains(cause));
            assert_eq!(left, 0);
        }
    }
}
