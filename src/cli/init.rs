//! `pwlint init`.

use std::io::{self, IsTerminal};

use super::output::{say, show_diff};
use super::session::working_folder;
use super::{Status, output, run_line};
use crate::baseline;
use crate::init::{self, Plan};
use crate::report::plural;
use crate::source::relative;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  pwlint init --dry-run        Show each change as a diff, and make none
  pwlint init --yes --agent    Set everything up, with a baseline and the Claude Code hook")]
pub struct Args {
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Accept today's findings in a baseline without asking
    #[arg(long, short)]
    yes: bool,
    /// Also have Claude Code check each file that it edits
    #[arg(long)]
    agent: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let folder = working_folder()?;
    let plan = init::plan(&folder, args.agent)?;
    plan.observations.iter().try_for_each(|observation| say(observation))?;

    if args.dry_run {
        for change in &plan.changes {
            show_diff(&relative(&change.path, &folder), change.before.as_deref(), Some(&change.after))?;
        }
    } else {
        plan.apply(|change| {
            let verb = if change.before.is_some() { "Updated" } else { "Created" };
            say(&format!("{verb} {}: {}.", relative(&change.path, &folder), change.purpose))
        })?;
    }
    if plan.activation.is_some() {
        say(if args.dry_run { "Would switch Husky on in this clone." } else { "Switched Husky on in this clone." })?;
    }
    let offered = offer_baseline(&args, &plan)?;
    if plan.changes.is_empty() && plan.activation.is_none() && !offered {
        say("Nothing to change.")?;
    }
    plan.advice.iter().try_for_each(|advice| say(&format!("To do: {advice}")))?;
    Ok(Status::Clean)
}

/// Returns whether there was one to offer. An existing baseline never grows here, or `init` would hide new faults.
fn offer_baseline(args: &Args, plan: &Plan) -> anyhow::Result<bool> {
    if plan.findings == 0 || plan.root.join(baseline::FILE_NAME).exists() {
        return Ok(false);
    }
    let command: &[&str] =
        if plan.traces { &["check", "--trace", "--update-baseline"] } else { &["check", "--update-baseline"] };
    let offer = format!("{} in {}, so that only new ones fail", plural(plan.findings, "finding"), baseline::FILE_NAME);
    if args.dry_run {
        say(&format!("Would {} {offer}.", if args.yes { "record" } else { "offer to record" }))?;
    } else if args.yes || agrees(&format!("Record today's {offer}?"))? {
        std::env::set_current_dir(&plan.root)?;
        if run_line(command)? == Status::Findings {
            say("To do: Fix the errors above, which no baseline can hold.")?;
        }
    } else {
        say(&format!("To do: Run `pwlint {}` to record today's {offer}.", command.join(" ")))?;
    }
    if plan.trace_errors > 0 {
        let errors = plural(plan.trace_errors, "error");
        say(&format!(
            "To do: Read the {errors} of `pwlint trace --no-baseline`. A contradicted ticket may be a real bug."
        ))?;
    }
    Ok(true)
}

/// Without a terminal nobody can answer, so the answer is no.
fn agrees(question: &str) -> io::Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    output::tell(&format!("{question} [Y/n] "));
    let mut answer = String::new();
    let is_answered = io::stdin().read_line(&mut answer)? > 0;
    Ok(is_answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes"))
}
