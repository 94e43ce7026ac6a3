//! A user's facts.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Knowledge {
    pub triples: Vec<Triple>,
    /// The name of an entity or a relation, and another name for it.
    pub aliases: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple {
    pub subject: String,
    pub relation: String,
    pub object: String,
}
