//! Whether one system is better or worse than another: two run folders, or the arms of one.
//!
//! `side` reads an arm, `pairing` matches its examples with another's, `likeness` decides what may
//! be compared, and `measure` takes the differences.

mod ahead;
mod flips;
pub(crate) mod likeness;
mod measure;
mod page;
mod pairing;
mod record;
mod rules;
mod side;
pub(crate) mod wording;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::{Error, Result};
use ragtrial_data::folder::RunFolder;

pub(crate) use ahead::admit;
pub use ahead::foresee;
use pairing::Pairing;
pub use record::*;
pub use rules::MaxDrop;
use side::{Side, Sides};

/// How many lost and how many gained examples are kept for each pair of arms.
const FLIPS_OF_FOLDERS: usize = 500;
const FLIPS_OF_ARMS: usize = 10;

/// What to do when the sides do not hold the same examples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Examples {
    /// Refuse every metric of those arms.
    Same,
    /// Compare the examples that both hold.
    Shared,
}

/// NEW minus BASE, for each pair of arms of one name. What cannot be compared is not an error: its
/// differences are refused, which [`Comparison::refusals`] lists and which fails a gate.
pub fn folders(base: &RunFolder, new: &RunFolder, examples: Examples) -> Result<Comparison> {
    let (before, after) = (base.manifest()?, new.manifest()?);
    let partners = partners(&before.arms, &after.arms)?;
    let (mut bases, mut news) = (Sides::open(base)?, Sides::open(new)?);
    let mut comparison = Comparison::default();
    for &(base_arm, new_arm) in &partners {
        let sides = [&bases.read(base_arm)?, &news.read(new_arm)?];
        comparison
            .arms
            .push(pair(sides, [base_arm, new_arm], examples, FLIPS_OF_FOLDERS));
    }
    let lone = |manifest: &Manifest, arm_of: fn(&(usize, usize)) -> usize| {
        let arms = manifest.arms.iter().enumerate();
        let lone = arms.filter(|(index, _)| partners.iter().all(|p| arm_of(p) != *index));
        lone.map(|(_, arm)| arm.name.clone()).collect()
    };
    comparison.arms_only_in_base = lone(&before, |pair| pair.0);
    comparison.arms_only_in_new = lone(&after, |pair| pair.1);
    finish(comparison, [base, new])
}

/// Each arm of a run minus the first, on the examples that they share. `None` for a single arm.
pub fn arms(folder: &RunFolder, manifest: &Manifest) -> Result<Option<Comparison>> {
    if manifest.arms.len() < 2 {
        return Ok(None);
    }
    let mut sides = Sides::open(folder)?;
    let first = sides.read(0)?;
    let mut comparison = Comparison::default();
    for arm in 1..manifest.arms.len() {
        let sides = [&first, &sides.read(arm)?];
        comparison
            .arms
            .push(pair(sides, [0, arm], Examples::Shared, FLIPS_OF_ARMS));
    }
    finish(comparison, [folder, folder]).map(Some)
}

fn partners(base: &[ArmFacts], new: &[ArmFacts]) -> Result<Vec<(usize, usize)>> {
    if base.len() == 1 && new.len() == 1 {
        return Ok(vec![(0, 0)]);
    }
    let partner = |name: &str| base.iter().position(|arm| arm.name == name);
    let arms = new.iter().enumerate();
    let partners: Vec<_> = arms
        .filter_map(|(at, arm)| Some((partner(&arm.name)?, at)))
        .collect();
    if partners.is_empty() {
        let names = |of: &[ArmFacts]| {
            let names: Vec<_> = of.iter().map(|arm| format!("{:?}", arm.name)).collect();
            names.join(", ")
        };
        let (base, new) = (names(base), names(new));
        let error = Error::input(format!(
            "no arms pair by name: BASE has {base}, NEW has {new}"
        ));
        return Err(error.with_help("run both with the same lists in the spec, or with none"));
    }
    Ok(partners)
}

fn pair(sides: [&Side; 2], indexes: [usize; 2], examples: Examples, flips: usize) -> ArmPair {
    let [base, new] = sides;
    let pairing = Pairing::of(base, new);
    let mut pair = ArmPair {
        base_arm: base.facts.name.clone(),
        new_arm: new.facts.name.clone(),
        indexes,
        examples: pairing.overlap.clone(),
        ..ArmPair::default()
    };
    let refusal = likeness::data(sides, &pairing.overlap, examples);
    let mut flipped = flips::Flips::default();
    for series in likeness::series(&base.facts, &new.facts) {
        let obstacle = refusal.clone().or(series.obstacle.clone());
        let difference = match obstacle {
            Some(obstacle) => Difference::without_value(&series, obstacle),
            None => measure::difference(&series, sides, &pairing, &mut flipped),
        };
        pair.differences.push(difference);
    }
    if refusal.is_none() {
        pair.warnings = likeness::warnings(sides, &pairing);
        pair.warnings.extend(measure::biases(sides, &pairing));
    }
    flipped.keep(flips, sides, &pairing, &mut pair);
    pair
}

/// Corrects over all arms, metrics and judges together, and fetches the flipped answers.
fn finish(mut comparison: Comparison, folders: [&RunFolder; 2]) -> Result<Comparison> {
    let differences = comparison
        .arms
        .iter_mut()
        .flat_map(|pair| &mut pair.differences);
    let mut measured: Vec<_> = differences.filter(|d| d.change.is_some()).collect();
    let changes: Vec<_> = measured.iter().filter_map(|d| d.change).collect();
    let (tests, conclusions) = ragtrial_stats::conclude(&changes);
    for (difference, conclusion) in measured.iter_mut().zip(conclusions) {
        difference.conclude(conclusion);
    }
    comparison.tests = tests;
    flips::fetch_texts(&mut comparison, folders)?;
    Ok(comparison)
}
