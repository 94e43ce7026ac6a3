//! Stands in for a subcommand whose feature this build lacks.

#![allow(clippy::duplicate_mod, reason = "it may stand in for several")]

use clap::Args;

use crate::Error;

#[derive(Args)]
pub struct Flags {
    #[arg(hide = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn execute(_: Flags, _: bool) -> Result<(), Error> {
    let feature = module_path!().rsplit("::").next().unwrap_or_default();
    Err(
        Error::input(format!("this build lacks the feature `{feature}`"))
            .with_help(format!("install it again with `--features {feature}`")),
    )
}
