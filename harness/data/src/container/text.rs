//! Bytes to UTF-8 text with `\n` line ends.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use ragtrial_core::{Error, Result};

/// Chinese in GB18030 makes a valid UTF-8 sequence by chance now and then, but never this many
/// for each invalid one.
const VALID_PER_FAULT_IN_DAMAGED_UTF8: usize = 3;
const DETECTION_BYTES: usize = 1 << 20;

/// The encoding of a file that begins with `start`.
pub(super) fn encoding(path: &Path, start: &[u8]) -> Result<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => return Ok(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => return Ok(UTF_16BE),
        _ => {}
    }
    // The first byte that is not ASCII may be on the last line, so the whole file is looked at.
    let (mut bytes, mut block, mut sample) = (super::bytes(path)?, Vec::new(), Vec::new());
    let (mut valid, mut faults, mut offset, mut first_fault) = (0, 0, 0, None);
    loop {
        let read = (&mut bytes)
            .take(super::BUFFER_BYTES as u64)
            .read_to_end(&mut block);
        let ended = read.map_err(|cause| Error::cannot_read(path, cause))? == 0;
        // A character that the block cuts in two waits for the next block.
        let cut = (block.len().saturating_sub(3)..block.len()).rfind(|&index| block[index] >= 0xc0);
        let rest = block.split_off(cut.filter(|_| !ended).unwrap_or(block.len()));
        if !block.is_ascii() {
            let mut at = offset;
            for chunk in block.utf8_chunks() {
                valid += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
                at += chunk.valid().len();
                if !chunk.invalid().is_empty() {
                    faults += 1;
                    first_fault.get_or_insert(at);
                }
            }
            if first_fault.is_some() && sample.len() < DETECTION_BYTES {
                sample.extend(&block);
            }
        }
        offset += block.len();
        block = rest;
        if ended {
            break;
        }
    }
    let Some(first_fault) = first_fault else {
        return Ok(UTF_8);
    };
    let mut detector = EncodingDetector::new();
    detector.feed(&sample, false);
    let guess = detector.guess(None, false);
    let declared_utf8 = Encoding::for_bom(start).is_some();
    if declared_utf8 || valid >= faults * VALID_PER_FAULT_IN_DAMAGED_UTF8 {
        let line = super::bytes(path)?
            .take(first_fault as u64 + 1)
            .split(b'\n')
            .count();
        return Err(
            Error::input("the file is UTF-8, but this line has bytes that are not")
                .at(format!("{}, line {line}", path.display()))
                .with_help("fix the line, or save the whole file again as UTF-8"),
        );
    }
    Ok(guess)
}

pub(super) fn decoded(
    path: &Path,
    encoding: &'static Encoding,
) -> Result<impl BufRead + Send + use<>> {
    let inner = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .strip_bom(true)
        .build(super::bytes(path)?);
    let after_return = false;
    let reader = LineFeeds {
        inner,
        after_return,
    };
    Ok(BufReader::with_capacity(super::BUFFER_BYTES, reader))
}

/// Turns CRLF and CR into LF, so that line numbers and cells of several lines are the same
/// wherever the file was saved.
struct LineFeeds<R> {
    inner: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.inner.read(buffer)?;
            if read == 0 || !(self.after_return || buffer[..read].contains(&b'\r')) {
                return Ok(read);
            }
            let mut kept = 0;
            for index in 0..read {
                let byte = buffer[index];
                if !(self.after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
