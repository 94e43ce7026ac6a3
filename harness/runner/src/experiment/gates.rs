//! Checks a spec's gates.

use ragtrial_core::gate::{Rule, Subject};
use ragtrial_core::{Error, Result};

use super::Arm;
use super::shape::Located;
use super::source::KeyPath;

pub fn check(arms: &[Arm]) -> Located<()> {
    let spec = &arms[0].spec;
    let judges = super::ranked_names(spec);
    let judges: Vec<_> = judges.iter().map(String::as_str).collect();
    for (index, rule) in spec.gates.iter().enumerate() {
        let checked = (rule.parse()).and_then(|rule: Rule| rule.subject.check_judge(&judges));
        checked.map_err(|error| (error, KeyPath::of("gates").index(index)))?;
    }
    for (subject, most) in &spec.max_drop {
        let at = KeyPath::of("max_drop").key(subject);
        check_drop(subject, *most, &judges).map_err(|error| (error, at))?;
    }
    let listed = arms.iter().find_map(|arm| {
        let baseline = (arm.spec.baseline != spec.baseline).then_some("baseline");
        baseline.or((arm.spec.max_drop != spec.max_drop).then_some("max_drop"))
    });
    listed.map_or(Ok(()), |key| {
        let error = Error::input(format!("`{key}` holds for every arm, and takes no list"));
        Err((error.with_help("give one value"), KeyPath::of(key)))
    })
}

fn check_drop(subject: &str, most: f64, judges: &[&str]) -> Result<()> {
    subject.parse::<Subject>()?.check_judge(judges)?;
    match (0.0..=1.0).contains(&most) {
        true => Ok(()),
        false => Err(
            Error::input(format!("a drop must be from 0 to 1, not {most}"))
                .with_help("metrics are fractions: write 2 points as 0.02"),
        ),
    }
}
