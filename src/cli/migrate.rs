//! `pwlint migrate`.

use std::path::PathBuf;

use anyhow::Context;

use super::Status;
use super::output::{say, show_diff};
use super::session::working_folder;
use crate::migrate::{self, Topic};
use crate::report::plural;
use crate::source::{normalize, relative};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  pwlint migrate --dry-run                  Show the change as a diff, and write nothing
  pwlint migrate --from tools/eslint.mjs    Read the file that ESLint is given with --config")]
pub struct Args {
    /// Read this configuration instead of those that ESLint would find
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let folder = working_folder()?;
    let plan = migrate::plan(&folder, args.from.map(|path| normalize(&folder.join(path))).as_deref())?;
    let sources: Vec<_> = plan.sources.iter().map(|path| relative(path, &folder)).collect();
    say(&format!(
        "Found settings for {} of eslint-plugin-playwright in {}.",
        plural(plan.rules, "rule"),
        sources.join(", ")
    ))?;
    match &plan.change {
        None => say("Nothing to change.")?,
        Some(change) if args.dry_run => {
            show_diff(&relative(&change.path, &folder), change.before.as_deref(), Some(&change.after))?
        }
        Some(change) => {
            let name = relative(&change.path, &folder);
            change.write().with_context(|| format!("cannot write {name}"))?;
            say(&format!("{} {name}.", if change.before.is_some() { "Updated" } else { "Created" }))?;
        }
    }
    for (topic, heading) in [(Topic::Left, "Not carried over:"), (Topic::Differs, "Good to know:")] {
        let lines: String = plan.notes.about(topic).map(|note| format!("\n- {note}")).collect();
        if !lines.is_empty() {
            say(&format!("\n{heading}{lines}"))?;
        }
    }
    Ok(Status::Clean)
}
