//! What becomes of a row that cannot be read: it stops the run, or it is counted and listed.

use ragtrial_core::Result;

use crate::container::Table;

pub(crate) struct BadRows {
    skip: bool,
    /// Each one's place and fault.
    pub skipped: Vec<String>,
}

impl BadRows {
    pub fn new(skip: bool) -> Self {
        Self {
            skip,
            skipped: Vec::new(),
        }
    }

    /// `None` for a skipped row. A fault that hides the rest of a table is never skipped, since
    /// nobody could count the rows that were lost.
    pub fn check<T>(&mut self, row: Result<T>, tables: &[Table]) -> Result<Option<T>> {
        let fault = match row {
            Ok(row) => return Ok(Some(row)),
            Err(fault) if tables.iter().any(|table| table.ended_at(&fault)) => return Err(fault),
            Err(fault) => fault,
        };
        if self.skip {
            self.skipped.push(fault.to_string());
            return Ok(None);
        }
        let help = fault.help().unwrap_or("fix the row");
        let help = format!("{help}; or pass --skip-bad-rows to count it and go on");
        Err(fault.with_help(help))
    }
}
