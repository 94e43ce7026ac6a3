//! The check that no id is used twice.

use std::collections::HashMap;

use ragtrial_core::{Error, Result};

use crate::container::{Place, Position};

const SHOWN: usize = 5;

/// The first few of a list, for a message.
pub fn some(ids: &[impl std::fmt::Debug]) -> String {
    let shown: Vec<String> = ids.iter().take(SHOWN).map(|id| format!("{id:?}")).collect();
    match ids.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[derive(Default)]
pub(crate) struct Ids(HashMap<Box<str>, Position>);

impl Ids {
    pub fn add(&mut self, id: &str, place: &Place) -> Result<()> {
        match self.0.insert(id.into(), place.position) {
            None => Ok(()),
            Some(first) => Err(
                Error::input(format!("the id {id:?} was already used at {first}"))
                    .at(place)
                    .with_help("give each row its own id, or remove the repeated row"),
            ),
        }
    }
}
