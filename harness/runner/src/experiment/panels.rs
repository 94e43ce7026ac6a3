//! Checks a spec's panels of judges.

use ragtrial_core::Error;
use ragtrial_core::spec::Spec;

use super::names::{JudgeName, is_built_in_judge, judge_name};
use super::shape::Located;
use super::source::KeyPath;

pub fn check(spec: &Spec) -> Located<()> {
    for (name, members) in &spec.panels {
        let at = KeyPath::of("panels").key(name);
        let refuse = |cause: String, help: &str, at| Err((Error::input(cause).with_help(help), at));
        if is_built_in_judge(name) || spec.models.contains_key(name) {
            let cause = format!("the panel `{name}` has the name of a judge or a model");
            return refuse(cause, "give the panel another name", at);
        }
        if members.len() < 2 {
            let cause = format!("the panel `{name}` needs at least two members");
            return refuse(cause, "list them, such as `[nli, lexical, self]`", at);
        }
        let mut seen: Vec<JudgeName> = Vec::new();
        for (index, member) in members.iter().enumerate() {
            let at = at.index(index);
            if spec.panels.contains_key(member) {
                let cause = format!("the panel `{member}` cannot be a member of a panel");
                return refuse(cause, "list its members instead", at);
            }
            let judge = judge_name(spec, member).map_err(|error| (error, at.clone()))?;
            if seen.contains(&judge) {
                let cause = format!("the judge `{member}` is in the panel `{name}` twice");
                return refuse(cause, "remove one", at);
            }
            seen.push(judge);
        }
    }
    Ok(())
}
