//! The check that no id is used twice.

use std::collections::HashMap;

use ragtrial_core::{Error, Result};

use crate::container::{Place, Position};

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
