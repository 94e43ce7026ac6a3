//! The prompts of all stages, and which of them an arm replaces.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::spec::Spec;
use ragtrial_core::{Result, suggest};
use ragtrial_models::{BuiltIn, Prompts};

pub fn built_in_prompts() -> Vec<&'static BuiltIn> {
    [
        &ragtrial_pipeline::PROMPTS[..],
        &crate::mitigation::PROMPTS,
        &ragtrial_detect::PROMPTS,
        &[&crate::synth::SYNTH],
        &crate::traces::PROMPTS,
    ]
    .concat()
}

pub fn built_in_prompt(name: &str) -> Result<&'static BuiltIn> {
    let all = built_in_prompts();
    let names: Vec<_> = all.iter().map(|prompt| prompt.name).collect();
    let found = all.into_iter().find(|prompt| prompt.name == name);
    found.ok_or_else(|| suggest::unknown("prompt", name, &names, &[]))
}

pub fn load(spec: &Spec) -> Result<Prompts> {
    let mut prompts = Prompts::default();
    for (name, file) in spec.prompts.clone().unwrap_or_default().files() {
        prompts.replace(built_in_prompt(name)?, file)?;
    }
    Ok(prompts)
}

/// A note for each file that no stage of the arm reads.
pub fn unused(prompts: &Prompts, arm: &ArmFacts) -> Vec<String> {
    let generator = arm.generator.iter().flat_map(|facts| &facts.prompt);
    let scorers = arm
        .judges
        .iter()
        .chain(&arm.detectors)
        .chain(&arm.mitigation);
    let scorers = scorers.chain(&arm.measures);
    let scorers = scorers.chain(&arm.after_answer);
    let members = scorers.clone().flat_map(|facts| &facts.members);
    let judges = (scorers.chain(&arm.extractor).chain(members)).flat_map(|facts| &facts.prompt);
    let judges = judges.chain(arm.retriever.iter().flat_map(|facts| &facts.prompts));
    let used: Vec<&str> = generator.chain(judges).map(|facts| &*facts.name).collect();
    let unused = built_in_prompts().into_iter().filter(|prompt| {
        !used.contains(&prompt.name) && prompts.replaced().any(|name| name == prompt.name)
    });
    let note = |BuiltIn { name, purpose, .. }: &BuiltIn| {
        format!("`prompts.{name}` was not used: it is for {purpose}, and this arm has none.")
    };
    unused.map(note).collect()
}
