//! `pwlint rules`.

use std::path::PathBuf;

use super::{Status, output, session};
use crate::report::catalogue;
use crate::source::Disk;

pub const EXAMPLES: &str = "\
Examples:
  pwlint rules
  pwlint rules --format markdown >> AGENTS.md";

#[derive(clap::Args)]
pub struct Args {
    /// Use this file instead of the nearest pwlint.json
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The list's format
    #[arg(long, short, value_enum, default_value = "pretty")]
    format: Format,
    /// Write the list to a file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Every rule with its level in this project
    Pretty,
    /// Every rule with all that is known of it
    Json,
    /// The rules that are on, as instructions for a coding agent
    Markdown,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let config = session::load_config(&Disk, &session::working_folder()?, args.config.as_deref())?;
    let file = args.output.as_deref();
    match args.format {
        Format::Pretty => output::write_styled(file, &[catalogue::table(&config)]),
        Format::Json => output::write(file, &[catalogue::json(&config)]),
        Format::Markdown => output::write(file, &[catalogue::rulebook(&config)]),
    }?;
    Ok(Status::Clean)
}
