//! Checks that folders are all the shards of one experiment, each once.

use std::path::Path;

use ragtrial_core::manifest::{Manifest, ShardFacts};
use ragtrial_core::{Error, Result};
use ragtrial_data::folder::{RunFolder, SPEC};
use serde_json::Value;

use super::likeness;

pub struct Family {
    /// By number. Never empty.
    pub members: Vec<Member>,
}

pub struct Member {
    pub folder: RunFolder,
    pub manifest: Manifest,
    pub facts: ShardFacts,
    spec: Value,
}

impl Family {
    /// Names every fault at once.
    pub fn open(paths: &[&Path]) -> Result<Self> {
        let (mut all, mut faults) = (Vec::new(), Vec::new());
        for path in paths {
            match Member::open(path) {
                Ok(member) => all.push(member),
                Err(cause) => faults.push(cause.to_string()),
            }
        }
        let mut members = kin(all, &mut faults);
        members.sort_by_key(|member| member.facts.shard);
        let of = members.first().map_or(0, |first| first.facts.shard.of());
        for number in 1..=of {
            let held = members
                .iter()
                .filter(|member| member.facts.shard.number() == number);
            let names = Vec::from_iter(held.clone().map(Member::name));
            faults.extend(
                match (&names[..], held.into_iter().all(|m| m.manifest.finished)) {
                    ([], _) => Some(format!("shard {number}/{of} is missing")),
                    ([_], true) => None,
                    ([name], false) => {
                        Some(format!("shard {number}/{of}, in {name}, did not finish"))
                    }
                    _ => Some(format!(
                        "shard {number}/{of} is repeated, in {}",
                        names.join(" and ")
                    )),
                },
            );
        }
        if faults.is_empty() && !members.is_empty() {
            return Ok(Self { members });
        }
        let listed: String = faults.iter().map(|fault| format!("\n  {fault}")).collect();
        Err(Error::input(format!("cannot merge:{listed}")).with_help(
            "name each shard of one experiment once; run a missing or unfinished one with --shard",
        ))
    }

    pub fn is_scored_alike(&self) -> bool {
        let first = &self.members[0].facts;
        (self.members.iter()).all(|member| member.facts.replies == first.replies)
    }
}

/// The largest set that belongs together, or of equals the first. The others are faults.
fn kin(all: Vec<Member>, faults: &mut Vec<String>) -> Vec<Member> {
    let mut sets: Vec<Vec<Member>> = Vec::new();
    for member in all {
        let fits = |set: &&mut Vec<Member>| member.unlike(set).is_none();
        match sets.iter_mut().find(fits) {
            Some(set) => set.push(member),
            None => sets.push(vec![member]),
        }
    }
    sets.sort_by_key(|set| std::cmp::Reverse(set.len()));
    let mut sets = sets.into_iter();
    let kin = sets.next().unwrap_or_default();
    for foreign in sets.flatten() {
        let how = foreign
            .unlike(&kin)
            .unwrap_or("it differs from the others".to_owned());
        let (name, shard) = (foreign.name(), foreign.facts.shard);
        faults.push(format!(
            "{name} is foreign, as shard {shard} of another experiment: {how}"
        ));
    }
    kin
}

impl Member {
    fn open(path: &Path) -> Result<Self> {
        RunFolder::check_idle(path)?;
        let folder = RunFolder::open(path)?;
        let manifest = folder.manifest()?;
        let whole = || Error::input(format!("{} is a whole run, not a shard", path.display()));
        let facts = manifest.shard.clone().ok_or_else(whole)?;
        let file = path.join(SPEC);
        let text = std::fs::read(&file).map_err(|cause| Error::cannot_read(&file, cause))?;
        let spec =
            serde_yaml::from_slice(&text).map_err(|cause| Error::cannot_read(&file, cause))?;
        Ok(Self {
            folder,
            manifest,
            facts,
            spec: likeness::without_free_keys(spec),
        })
    }

    pub fn name(&self) -> String {
        self.folder.path().display().to_string()
    }

    /// The first way in which it differs from a set that belongs together.
    fn unlike(&self, set: &[Self]) -> Option<String> {
        let twin = set
            .iter()
            .find(|other| other.facts.replies == self.facts.replies);
        let other = twin.or(set.first())?;
        let facts = |member: &Self| likeness::facts(&member.manifest, twin.is_some());
        let (key, ours, theirs) = likeness::difference(&self.spec, &other.spec)
            .or_else(|| likeness::difference(&facts(self), &facts(other)))?;
        let name = other.name();
        Some(format!(
            "its `{key}` is {ours:.80}, and in {name} {theirs:.80}"
        ))
    }
}
