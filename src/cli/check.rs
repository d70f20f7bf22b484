//! `pwlint check`.

use super::session::{self, Session};
use super::{Status, fix};
use crate::suppress::Pass;

pub const EXAMPLES: &str = "\
Examples:
  pwlint check e2e/loans.spec.ts            One file, judged with all that it imports
  pwlint check --only no-xpath,no-nth       Two rules
  pwlint check --fix                        Apply the safe fixes
  pwlint check --staged                     What is about to be committed
  pwlint check --since origin/main          What a branch changed, and the files that import it
  pwlint check --update-baseline            Report only new findings from now on
  pwlint check --trace --sarif out.sarif    Both passes, for people and for code scanning";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    pub run: session::Args,
    #[command(flatten)]
    fixes: fix::Args,
    /// Run `trace` too, for one report and one exit status
    #[arg(long, conflicts_with = "diff")]
    trace: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let session = Session::open(&args.run, if args.trace { &[Pass::Check, Pass::Trace] } else { &[Pass::Check] })?;
    if args.fixes.diff {
        return fix::preview(&session, &args.fixes);
    }
    let trace = || args.trace.then(|| session.trace()).transpose();
    // A commit is traced as it is staged, and the work tree as the fixes leave it.
    let staged_trace = args.run.staged.then(trace).transpose()?;
    let (outcome, applied) = match args.fixes.fix {
        true => fix::write(&session, &args.fixes, args.run.staged).map(|(left, applied)| (left, Some(applied)))?,
        false => (session.check()?, None),
    };
    let (traced, extras) = staged_trace.map_or_else(trace, Ok)?.unzip();
    let mut extras = extras.unwrap_or_default();
    if let Some(applied) = applied {
        extras.notes.extend(applied.notes);
        extras.count("fixed", applied.fixes);
    }
    session.finish([outcome].into_iter().chain(traced).collect(), extras)
}
