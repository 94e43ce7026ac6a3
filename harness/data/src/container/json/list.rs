//! A JSON list of rows, cut into its items as it streams past.

use std::io::{self, BufRead};
use std::path::Path;
use std::sync::Arc;

use ragtrial_core::{Error, Result};

use crate::container::{Place, Position, Row, limits};

pub(super) struct Items<R> {
    path: Arc<Path>,
    reader: R,
    line: u64,
    item: u64,
    in_list: bool,
}

impl<R: BufRead> Items<R> {
    pub fn new(path: &Arc<Path>, reader: R) -> Self {
        Self {
            path: path.clone(),
            reader,
            line: 1,
            item: 0,
            in_list: false,
        }
    }

    /// Hands bytes to `take` until it declines one, which is returned and left unread.
    fn scan(&mut self, mut take: impl FnMut(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let mut taken = 0;
            while taken < buffer.len() && take(buffer[taken]) {
                self.line += u64::from(buffer[taken] == b'\n');
                taken += 1;
            }
            let declined = buffer.get(taken).copied();
            self.reader.consume(taken);
            if declined.is_some() || taken == 0 {
                return Ok(declined);
            }
        }
    }

    fn next_item(&mut self) -> Result<Option<Result<Row>>> {
        let path = self.path.clone();
        let cannot_read = |cause| Error::cannot_read(&path, cause);
        loop {
            let next = self.scan(|byte| byte.is_ascii_whitespace() || byte == b',');
            let place = Place::new(&path, Position::Line(self.line));
            match (next.map_err(cannot_read)?, self.in_list) {
                (None, false) => return Ok(None),
                (None, true) => return Err(unclosed().at(place)),
                // Files joined with `cat` have several lists.
                (Some(b'['), false) | (Some(b']'), true) => self.in_list = !self.in_list,
                (Some(_), true) => break,
                (Some(_), false) => {
                    return Err(Error::input("not valid JSON: there is text after the list")
                        .at(place)
                        .with_help("remove it, or look for a stray `]` before it"));
                }
            }
            self.reader.consume(1);
        }
        self.item += 1;
        let place = Place::new(
            &path,
            Position::Item {
                line: self.line,
                item: self.item,
            },
        );
        let (mut text, mut depth) = (Vec::new(), 0_u64);
        let (mut quoted, mut escaped) = (false, false);
        let end = self.scan(|byte| {
            match byte {
                _ if text.len() as u64 > limits::ROW_BYTES => return false,
                _ if escaped => escaped = false,
                b'"' => quoted = !quoted,
                _ if quoted => escaped = byte == b'\\',
                b',' | b']' if depth == 0 => return false,
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            text.push(byte);
            true
        });
        match end.map_err(cannot_read)? {
            None => Err(unclosed().at(place)),
            Some(_) if text.len() as u64 > limits::ROW_BYTES => {
                Err(limits::row_too_large().at(place))
            }
            Some(_) => Ok(Some(super::row(place, &text))),
        }
    }
}

fn unclosed() -> Error {
    Error::input("not valid JSON: the list of rows is never closed").with_help(
        "check that the file was written to its end, and this item's quotes and brackets",
    )
}

impl<R: BufRead> Iterator for Items<R> {
    type Item = Result<Result<Row>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_item().transpose()
    }
}
