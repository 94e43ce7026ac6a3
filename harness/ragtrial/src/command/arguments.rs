//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

/// Evaluates RAG systems, with error bars, failure counts and a record that replays.
#[derive(Parser)]
#[command(name = "ragtrial", version)]
#[command(after_help = "Exit status: 0 done, 2 bad input or usage, 3 the run could not finish.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the experiment that a YAML spec describes
    Run {
        spec: PathBuf,
        /// The run folder; running into it again repeats no answered call [default: reports/NAME]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Override a key of the spec, such as retriever.top_k=3
        #[arg(long, value_name = "KEY=VALUE")]
        set: Vec<String>,
    },
    /// Write a run folder's summary and report again from its tables
    Report {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}
