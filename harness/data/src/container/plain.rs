//! Text with no header, such as a TREC file, a line at a time.

use std::io::{BufRead, Read};

use ragtrial_core::{Error, Result};

use super::{Kind, Place, Position, Table, text};

const LONGEST_LINE_BYTES: u64 = 1 << 20;

impl Table {
    /// The stream ends after a fault.
    pub fn lines(&self) -> Result<impl Iterator<Item = Result<(Place, String)>> + use<>> {
        let Kind::Delimited(encoding) = self.kind else {
            return Err(
                Error::cannot_read(&self.path, "it is not lines of plain text")
                    .with_help("write one record on each line, with spaces between its fields"),
            );
        };
        let (path, ended_at) = (self.path.clone(), self.fault.clone());
        let mut text = Some(text::decoded(&self.path, encoding)?);
        Ok((1..).map_while(move |number| {
            let place = Place::new(&path, Position::Line(number));
            let mut line = String::new();
            let fault = match text.as_mut()?.take(LONGEST_LINE_BYTES).read_line(&mut line) {
                Ok(0) => return None,
                Ok(length) if length as u64 == LONGEST_LINE_BYTES => {
                    Error::input("the line is longer than 1 MiB").at(place)
                }
                // Files joined with `cat` have a byte order mark at each seam.
                Ok(_) => return Some(Ok((place, line.replace('\u{feff}', "")))),
                Err(cause) => Error::cannot_read(&path, cause),
            };
            text = None;
            ended_at.get_or_init(|| fault.to_string());
            Some(Err(fault))
        }))
    }
}
