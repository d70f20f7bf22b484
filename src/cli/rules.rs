//! `pwlint rules`.

use super::options::Listing;
use super::{Status, output, session};
use crate::report::catalogue;
use crate::source::Disk;

pub const EXAMPLES: &str = "\
Examples:
  pwlint rules
  pwlint rules --format markdown >> AGENTS.md";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listing: Listing<Format>,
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
    let file = args.listing.output()?;
    let config = session::load_config(&Disk, &session::working_folder()?, args.listing.config.as_deref())?;
    match args.listing.format {
        Format::Pretty => output::write_styled(file, &[catalogue::table(&config)]),
        Format::Json => output::write(file, &[catalogue::json(&config)]),
        Format::Markdown => output::write(file, &[catalogue::rulebook(&config)]),
    }?;
    Ok(Status::Clean)
}
