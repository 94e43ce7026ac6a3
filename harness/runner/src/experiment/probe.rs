//! What a probe needs of the rest of its arm.

use ragtrial_core::Error;
use ragtrial_core::spec::{ProbeKind, Spec, SystemRole};

use super::shape::Located;
use super::source::KeyPath;

pub fn check(spec: &Spec) -> Located<()> {
    let Some(probe) = spec.probe() else {
        return Ok(());
    };
    let searches_again = spec.mitigation().is_some() && spec.retriever.is_some();
    let (cause, help) = if !spec.generates() {
        (
            "a probe needs something that answers from the changed passages",
            "add a `generator`, or a `system` with `role: generator`",
        )
    } else if spec.system_role() == Some(SystemRole::Both) {
        (
            "a system that finds its own passages cannot be handed probed ones",
            "set `system.role: generator`, and answer from the `contexts` that are sent",
        )
    } else if spec.diagnosis.is_some() {
        (
            "a diagnosis would blame the pipeline for what the probe did",
            "use `probe` and `diagnosis` in different arms",
        )
    } else if probe.kind == ProbeKind::Remove && searches_again {
        (
            "a mitigation could search again, and find the evidence that was removed",
            "use `probe: remove` in an arm without `mitigation`",
        )
    } else {
        return Ok(());
    };
    Err((Error::input(cause).with_help(help), KeyPath::of("probe")))
}
