use std::path::PathBuf;

use anyhow::ensure;

use super::session::{self, Session, working_folder};
use super::{Status, output};
use crate::report::{plural, printable};
use crate::source::{normalize, relative};
use crate::suppress::Pass;
use crate::trace;

const EXAMPLES: &str = "\
Examples:
  pwlint trace                                   Compare every plan and test with its ticket
  pwlint trace plans/borrow.md                   Only what concerns this plan
  pwlint trace --format html --output trace.html A page for whoever reviews the plans
  pwlint trace --approve plans/borrow.md         Sign a plan off";

/// Compare plans and tests with their tickets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    run: session::Args,
    /// Where the tickets are, in place of the usual folders. May be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Documents")]
    tickets: Vec<String>,
    /// Where the plans are, in place of the usual folders. May be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Documents")]
    plans: Vec<String>,
    /// Record in pwlint-approvals.json that a person has signed these plans off
    #[arg(long, value_name = "PLAN", num_args = 1.., help_heading = "Documents")]
    #[arg(conflicts_with_all = ["paths", "staged", "since", "output", "sarif", "baseline"])]
    approve: Vec<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut session = Session::open(&args.run, &[Pass::Trace])?;
    let (folder, config) = (working_folder()?, &mut session.config);
    for (globs, setting) in [(&args.tickets, &mut config.trace.tickets), (&args.plans, &mut config.trace.plans)] {
        // On the command line a glob starts at the working folder, and in the configuration at the root.
        let from_root = |glob: &String| {
            let (sign, glob) = glob.split_at(usize::from(glob.starts_with('!')));
            format!("{sign}./{}", relative(&normalize(&folder.join(glob)), &config.root))
        };
        if !globs.is_empty() {
            *setting = Some(globs.iter().map(from_root).collect());
        }
    }
    if !args.approve.is_empty() {
        return approve(&session, &args.approve);
    }
    let (outcome, extras) = session.trace()?;
    session.finish(vec![outcome], extras)
}

fn approve(session: &Session, named: &[PathBuf]) -> anyhow::Result<Status> {
    let job = session.job();
    let paths: Vec<PathBuf> = named.iter().map(|it| job.files.real_path(&normalize(&job.folder.join(it)))).collect();
    for (path, name) in paths.iter().zip(named) {
        ensure!(job.files.kind(path).is_some(), "there is no plan at {}", name.display());
    }
    for (approved, path) in trace::approve(job, &paths)?.iter().zip(&paths) {
        let criteria = trace::count_criteria(approved.criteria);
        output::tell(&format!("Approved {}, which covers {criteria}.\n", printable(&relative(path, job.folder))));
        if approved.contradictions > 0 {
            let values = plural(approved.contradictions, "value");
            output::tell(&format!("It has {values} against its ticket, which `pwlint trace` goes on reporting.\n"));
        }
    }
    output::tell(&format!("Commit {} with it.\n", trace::APPROVALS_FILE));
    Ok(Status::Clean)
}
