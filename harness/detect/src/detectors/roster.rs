//! What the names in `detectors` stand for. Nothing here opens a model.

use ragtrial_core::spec::{DetectorKind, DetectorSpec};
use ragtrial_core::{Error, Result};

use super::{cascade, column, fusion};

/// One detector, with every name in it looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    /// `None` for the judge of this name.
    pub kind: Option<DetectorKind>,
    /// A fusion's parts, or a cascade's tiers.
    pub members: Vec<Entry>,
}

impl Entry {
    /// Visits it, and then its members and theirs.
    pub fn visit(&mut self, visitor: &mut impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        visitor(self)?;
        (self.members.iter_mut()).try_for_each(|member| member.visit(visitor))
    }
}

/// The names that a spec defines.
pub struct Roster<'a> {
    pub detectors: &'a [DetectorSpec],
    pub judges: &'a [String],
    /// Serves a detector that needs a judge and names none.
    pub default_judge: &'a str,
}

impl Roster<'_> {
    /// The detectors to rank: those listed, each fusion after its parts, and none of `judges`.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut ranked = Vec::new();
        for detector in self.detectors {
            self.rank(self.entry(detector)?, &mut ranked);
        }
        Ok(ranked)
    }

    pub fn entry(&self, detector: &DetectorSpec) -> Result<Entry> {
        self.resolve(detector, &[])
    }

    fn rank(&self, entry: Entry, ranked: &mut Vec<Entry>) {
        if matches!(entry.kind, Some(DetectorKind::Fusion(_))) {
            for part in &entry.members {
                self.rank(part.clone(), ranked);
            }
        }
        let is_ranked = ranked.iter().any(|other| other.name == entry.name);
        if !is_ranked && !self.judges.contains(&entry.name) {
            ranked.push(entry);
        }
    }

    /// `within` holds the names that were looked up on the way here.
    fn resolve(&self, detector: &DetectorSpec, within: &[&str]) -> Result<Entry> {
        let name = detector.name();
        let mut kind = match detector {
            DetectorSpec::Settings { kind, .. } => (**kind).clone(),
            DetectorSpec::Name(_) => return self.look_up(&name, within),
        };
        let members = match &mut kind {
            DetectorKind::Fusion(fusion) => fusion::parts(fusion)?,
            DetectorKind::Cascade(cascade) => cascade::tiers(cascade)?,
            DetectorKind::Column(settings) => column::check(settings).map(|()| Vec::new())?,
            DetectorKind::Claims(factual) | DetectorKind::Factual(factual) => {
                (factual.judge).get_or_insert_with(|| self.default_judge.to_owned());
                Vec::new()
            }
            _ => Vec::new(),
        };
        let members = members.iter().map(|member| self.resolve(member, within));
        Ok(Entry {
            name,
            kind: Some(kind),
            members: members.collect::<Result<_>>()?,
        })
    }

    fn look_up(&self, name: &str, within: &[&str]) -> Result<Entry> {
        if within.contains(&name) {
            let error = Error::input(format!("the detector `{name}` is a part of itself"));
            return Err(error.with_help("name other detectors as its parts or tiers"));
        }
        let within = [within, &[name]].concat();
        let mut listed = self.detectors.iter();
        let defines = |other: &&DetectorSpec| {
            matches!(other, DetectorSpec::Settings { .. }) && other.name() == name
        };
        if let Some(defined) = listed.find(defines) {
            return self.resolve(defined, &within);
        }
        let is_judge = self.judges.iter().any(|judge| judge == name);
        if is_judge || !DetectorKind::names().iter().any(|kind| kind == name) {
            return Ok(Entry {
                name: name.to_owned(),
                kind: None,
                members: Vec::new(),
            });
        }
        let kind = DetectorKind::bare(name).map_err(|cause| {
            Error::input(format!("the detector `{name}` needs settings: {cause}"))
                .with_help(format!("write it as a map: {{kind: {name}, ...}}"))
        })?;
        let (name, kind) = (None, Box::new(kind));
        self.resolve(&DetectorSpec::Settings { name, kind }, &within)
    }
}
