//! The built-in list prices.

use std::collections::HashMap;
use std::sync::LazyLock;

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::PriceSpec;
use serde::Deserialize;

#[derive(Deserialize)]
struct Table {
    date: String,
    hosts: HashMap<String, Vec<Listing>>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Listing {
    /// Snapshots are named one by one, since some cost more than their family.
    names: Vec<String>,
    price: PriceSpec,
    long: Option<LongContext>,
}

#[derive(Debug, Deserialize)]
struct LongContext {
    above: u64,
    price: PriceSpec,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../data/prices.json")).expect("the price table is valid")
});

pub(super) fn date() -> &'static str {
    &TABLE.date
}

/// Only at the provider's own address: a proxy or a reseller sets its own prices.
pub(super) fn find(model: &ModelFacts) -> Option<&'static Listing> {
    let address = model.endpoint.as_deref()?.strip_prefix("https://")?;
    let listings = TABLE.hosts.get(address.split('/').next()?)?;
    let (_provider, name) = model.name.split_once('/')?;
    listings
        .iter()
        .find(|listing| listing.names.iter().any(|listed| listed == name))
}

impl Listing {
    pub(super) fn price(&self, input_tokens: u64) -> PriceSpec {
        let long = self.long.as_ref().filter(|long| input_tokens > long.above);
        long.map_or(self.price, |long| long.price)
    }
}
