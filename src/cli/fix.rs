//! `pwlint check --fix` and `--diff`.

use std::io::IsTerminal;
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::session::Session;
use super::{Status, output};
use crate::finding::{Outcome, Severity, require_none};
use crate::fix::{self, Plan, Rewrite, Unsaved};
use crate::report::{plural, printable};
use crate::source::relative;

const REPORT_OPTIONS: [&str; 5] = ["format", "output", "sarif", "update_baseline", "prune_baseline"];

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Fixes", group = clap::ArgGroup::new("fixing").multiple(true))]
pub struct Args {
    /// Apply the fixes that keep the code's meaning, and report what remains
    #[arg(long, group = "fixing")]
    pub fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long, group = "fixing", conflicts_with_all = REPORT_OPTIONS)]
    pub diff: bool,
    /// With --fix or --diff: also the fixes that may change what a test checks
    #[arg(long = "unsafe", requires = "fixing")]
    allows_unsafe: bool,
}

fn plan(session: &Session, args: &Args) -> anyhow::Result<Plan> {
    fix::plan(session.job(), session.check()?, |outcome| {
        let mut findings = session.reportable(outcome);
        findings.retain(|finding| finding.fix.as_ref().is_some_and(|fix| fix.safe || args.allows_unsafe));
        findings
    })
}

/// What the report says of the fixes.
pub struct Applied {
    pub fixes: usize,
    pub notes: Vec<String>,
}

/// Fixes the files, and returns what is left to report.
pub fn write(session: &Session, args: &Args, is_staged: bool) -> anyhow::Result<(Outcome, Applied)> {
    let Plan { mut rewrites, mut refused, remaining } = plan(session, args)?;
    let planned = rewrites.len();
    // The verdict on a commit is that of what is staged. It comes first, as the index reads unchanged files from disk.
    let staged = (is_staged && planned > 0).then(|| session.check()).transpose()?;
    rewrites.retain(|it| it.save().map_err(|reason| refused.insert(it.original.path().to_owned(), reason)).is_ok());
    let mut outcome = match staged {
        Some(staged) => staged,
        None if rewrites.len() == planned => remaining,
        None => session.check()?,
    };

    let mut notes = Vec::new();
    for (path, reason) in refused {
        let folder = session.job().folder;
        if is_staged && matches!(reason, Unsaved::Changed) {
            notes.push(format!("Did not fix `{}`: it has changes that are not staged.", relative(&path, folder)));
        } else {
            outcome.failures.push(refusal(&path, &reason, folder));
        }
    }
    if !rewrites.is_empty() {
        let advice = if is_staged { " The fixes are not staged: review them, then `git add` them." } else { "" };
        notes.push(format!("Applied {}.{advice}", tally(&rewrites)));
    }
    Ok((outcome, Applied { fixes: count(&rewrites), notes }))
}

pub fn preview(session: &Session, args: &Args) -> anyhow::Result<Status> {
    let (Plan { rewrites, refused, remaining }, folder) = (plan(session, args)?, session.job().folder);
    let diffs: Vec<_> = rewrites.iter().map(|rewrite| rewrite.diff(folder)).collect();
    if std::io::stdout().is_terminal() {
        output::write_styled(None, &diffs.iter().flat_map(|diff| diff.lines()).map(coloured).collect::<Vec<_>>())?;
    } else {
        output::write(None, &diffs)?;
    }
    let left = session.reportable(&remaining);
    output::tell(&format!("Would apply {}, and leave {}.\n", tally(&rewrites), plural(left.len(), "finding")));

    let mut failures = remaining.failures;
    failures.extend(refused.iter().map(|(path, reason)| refusal(path, reason, folder)));
    require_none(&failures)?;
    let is_clean = rewrites.is_empty() && left.iter().all(|finding| finding.severity != Severity::Error);
    Ok(if is_clean { Status::Clean } else { Status::Findings })
}

fn refusal(path: &Path, reason: &Unsaved, folder: &Path) -> String {
    format!("cannot fix `{}`: {reason}.", relative(path, folder))
}

fn count(rewrites: &[Rewrite]) -> usize {
    rewrites.iter().map(|rewrite| rewrite.fixes).sum()
}

fn tally(rewrites: &[Rewrite]) -> String {
    let fixes = count(rewrites);
    format!("{fixes} {} to {}", if fixes == 1 { "fix" } else { "fixes" }, plural(rewrites.len(), "file"))
}

fn coloured(line: &str) -> String {
    let style = match line.as_bytes().first() {
        Some(b'+') => AnsiColor::Green.on_default(),
        Some(b'-') => AnsiColor::Red.on_default(),
        Some(b'@') => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    };
    format!("{style}{}{style:#}\n", printable(&line.replace('\t', "    ")))
}
