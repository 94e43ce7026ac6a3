//! Checks `system:` against the rest of the spec.

use ragtrial_core::Error;
use ragtrial_core::spec::Spec;
use ragtrial_pipeline::System;

use super::shape::Located;
use super::source::KeyPath;

pub fn check(spec: &Spec) -> Located<()> {
    let Some((system, role)) = spec.system.as_ref().zip(spec.system_role()) else {
        return Ok(());
    };
    let taken = [
        ("retriever", role.retrieves() && spec.retriever.is_some()),
        ("generator", role.generates() && spec.generator.is_some()),
    ];
    if let Some((stage, _)) = taken.into_iter().find(|stage| stage.1) {
        let error = Error::input(format!("both `system` and `{stage}` would be the {stage}"));
        let help =
            "a system stands in for the retriever, the generator or both: remove what it replaces";
        return Err((error.with_help(help), KeyPath::of(stage)));
    }
    let key = match (&system.python, &system.http) {
        (Some(_), _) => "system",
        (None, Some(_)) => "system.http",
        (None, None) => "system.command",
    };
    System::check(system, role).map_err(|error| (error, KeyPath::of(key)))
}
