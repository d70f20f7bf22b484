//! `pwlint check`.

use super::Status;
use super::session::{self, Session};
use crate::report::Extras;
use crate::suppress::Pass;

pub const EXAMPLES: &str = "\
Examples:
  pwlint check e2e/loans.spec.ts            One file, judged with all that it imports
  pwlint check --only no-xpath,no-nth       Two rules
  pwlint check --staged                     What is about to be committed
  pwlint check --since origin/main          What a branch changed, and the files that import it
  pwlint check --update-baseline            Report only new findings from now on
  pwlint check --trace --sarif out.sarif    Both passes, for people and for code scanning";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    pub run: session::Args,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let session = Session::open(&args.run, &[Pass::Check])?;
    let outcome = session.check()?;
    session.finish(outcome, Extras::default())
}
