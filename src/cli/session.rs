//! What `check` and `trace` share: the way from configuration to report and exit status.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::changes::Changes;
pub use super::options::Args;
use super::{Status, output};
use crate::baseline::{Baseline, Coverage, Tally, share_a_file};
use crate::check::{self, Job};
use crate::config::Config;
use crate::finding::{self, Finding, Outcome, Severity, require_none};
use crate::report::{Extras, Format, Report, plural};
use crate::rules;
use crate::source::{Disk, EntryKind, Files, Listed, normalize, relative};
use crate::suppress::Pass;
use crate::trace::{self, NothingToTrace};

/// One run: `open` it, do the work on its `job`, and `finish` it.
pub struct Session<'a> {
    pub config: Config,
    args: &'a Args,
    files: Box<dyn Files>,
    folder: PathBuf,
    paths: Vec<PathBuf>,
    passes: &'static [Pass],
    changes: Option<Changes>,
    baseline: Option<Baseline>,
}

impl<'a> Session<'a> {
    pub fn open(args: &'a Args, passes: &'static [Pass]) -> anyhow::Result<Self> {
        Self::open_in(working_folder()?, args, passes)
    }

    pub fn open_in(folder: PathBuf, args: &'a Args, passes: &'static [Pass]) -> anyhow::Result<Self> {
        args.validate(passes)?;
        let (changes, files) = match &args.since {
            Some(revision) => Changes::since(&folder, revision).map(|(changes, files)| (Some(changes), files))?,
            None if args.staged => Changes::staged(&folder).map(|(changes, files)| (Some(changes), files))?,
            None => (None, Box::new(Listed::default()) as Box<dyn Files>),
        };
        let config = load_config(&*files, &folder, args.config.as_deref())?.select(args.selection(passes)?);
        let baseline = (!args.no_baseline).then(|| Baseline::load(&*files, &folder)).transpose()?;
        let paths = args.paths.iter().map(|path| locate(&*files, path, &folder));
        let mut paths = paths.collect::<Result<Vec<_>, _>>()?;
        if paths.is_empty() {
            paths.push(folder.clone());
        }
        Ok(Self { config, args, files, folder, paths, passes, changes, baseline })
    }

    pub fn job(&self) -> Job<'_> {
        Job { files: &*self.files, config: &self.config, folder: &self.folder, paths: &self.paths }
    }

    /// Runs the `check` pass on the paths, or on what changed under them.
    pub fn check(&self) -> anyhow::Result<Outcome> {
        let Some(changes) = &self.changes else {
            let outcome = check::run(self.job())?;
            // Plans are traced before any test is written, and `trace` has its own answer to an empty folder.
            if !self.passes.contains(&Pass::Trace) {
                self.require_code(&outcome)?;
            }
            return Ok(outcome);
        };
        match changes.files_to_check(self.job())?.as_slice() {
            [] => Ok(Outcome::default()),
            paths => check::run(Job { paths, ..self.job() }),
        }
    }

    /// Runs the `trace` pass. Without tickets and plans it fails, unless the run is on a commit.
    pub fn trace(&self) -> anyhow::Result<(Outcome, Extras<'static>)> {
        match trace::run(self.job(), self.args.format) {
            Err(error) if error.is::<NothingToTrace>() && self.args.staged => Ok(Default::default()),
            traced => traced.map(|traced| (traced.outcome, traced.extras)),
        }
    }

    /// Fails a run on a folder that held nothing to judge, which is a mistake and must not look like a clean suite.
    pub fn require_code(&self, outcome: &Outcome) -> anyhow::Result<()> {
        let is_empty = outcome.files.is_empty() && outcome.findings.is_empty() && outcome.failures.is_empty();
        match self.paths.iter().find(|path| is_empty && self.files.kind(path) == Some(EntryKind::Folder)) {
            Some(folder) => bail!(
                "found no Playwright code in {}\nFiles that git ignores, or that `include` and `ignore` in pwlint.json leave out, are not read.",
                folder.display()
            ),
            None => Ok(()),
        }
    }

    /// Takes the outcome of each pass, in order, and gives what is to be reported.
    /// Writes the baseline if that was asked for.
    pub fn settle(&self, mut outcomes: Vec<Outcome>) -> anyhow::Result<(Outcome, Tally)> {
        // A broken run leaves the baseline as it is.
        let is_sound = outcomes.iter().all(|outcome| outcome.failures.is_empty());
        let (updates, prunes) = (is_sound && self.args.update_baseline, is_sound && self.args.prune_baseline);
        let (mut baseline, mut tally) = (self.baseline.clone(), Tally::default());
        for (outcome, &pass) in outcomes.iter_mut().zip(self.passes) {
            if let Some(baseline) = &mut baseline {
                baseline.settle(outcome, &self.coverage(pass), updates, &mut tally);
            }
            if let Some(changes) = &self.changes {
                changes.narrow(outcome, pass, &*self.files);
            }
        }
        if let Some(baseline) = baseline.filter(|_| updates || prunes) {
            let (fixed, moved) = (std::mem::take(&mut tally.fixed).len(), std::mem::take(&mut tally.moved));
            if updates || fixed + moved > 0 {
                baseline.save()?;
            }
            let (path, added) = (relative(&baseline.path(), &self.folder), plural(tally.added, "finding"));
            output::tell(&format!("{path}: added {added}, removed {fixed}.\n"));
        }
        Ok((outcomes.into_iter().reduce(merge).unwrap_or_default(), tally))
    }

    /// The findings that [`settle`](Self::settle) would leave, were the baseline not to be updated.
    pub fn reportable(&self, outcome: &Outcome) -> Vec<Finding> {
        let mut copy = Outcome { findings: outcome.findings.clone(), ..Default::default() };
        if let Some(mut baseline) = self.baseline.clone() {
            baseline.settle(&mut copy, &self.coverage(Pass::Check), false, &mut Tally::default());
        }
        if let Some(changes) = &self.changes {
            changes.narrow(&mut copy, Pass::Check, &*self.files);
        }
        copy.findings
    }

    fn coverage(&self, pass: Pass) -> Coverage<'_> {
        Coverage { job: self.job(), pass, is_whole: self.changes.is_none() }
    }

    pub fn report<'r>(&'r self, outcome: &'r Outcome, baseline: &'r Tally, extras: &'r Extras) -> Report<'r> {
        let rules = rules::all().filter(|it| self.config.may_run(it) && self.passes.iter().any(|pass| pass.runs(it)));
        Report {
            findings: &outcome.findings,
            folder: &self.folder,
            files: outcome.files.len(),
            tests: outcome.tests,
            failures: &outcome.failures,
            rules: rules.collect(),
            baseline,
            extras,
        }
    }

    /// Reports the outcome of each pass, in order, as one.
    pub fn finish(&self, outcomes: Vec<Outcome>, mut extras: Extras) -> anyhow::Result<Status> {
        extras.statistics = self.args.statistics;
        let (outcome, tally) = self.settle(outcomes)?;
        // The process ends after the report, and freeing every finding and file first takes measurable time.
        let outcome = std::mem::ManuallyDrop::new(outcome);
        let report = self.report(&outcome, &tally, &extras);
        self.publish(&report)?;
        require_none(&outcome.failures)?;
        let warnings = report.count(Severity::Warning);
        if let Some(most) = self.args.max_warnings.filter(|&most| warnings > most) {
            output::tell(&format!("Found {}, and --max-warnings allows {most}.\n", plural(warnings, "warning")));
            return Ok(Status::Findings);
        }
        Ok(if report.count(Severity::Error) > 0 { Status::Findings } else { Status::Clean })
    }

    fn publish(&self, report: &Report) -> anyhow::Result<()> {
        let (format, file) = (self.args.format, self.args.output.as_deref());
        output::stream(file, format == Format::Pretty, |out| report.render(format, out))?;
        if let Some(file) = &self.args.sarif {
            output::stream(Some(file), false, |out| report.render(Format::Sarif, out))?;
        }
        if let Some(omission) = report.sarif_omission().filter(|_| format == Format::Sarif || self.args.sarif.is_some())
        {
            output::tell(&format!("{omission}\n"));
        }
        // These two formats hold the summary themselves.
        if file.is_some() || !matches!(format, Format::Pretty | Format::Json) {
            output::tell(&report.summary());
        }
        Ok(())
    }
}

/// Both passes read the specs, so both can meet the same file, syntax error or faulty comment.
fn merge(mut all: Outcome, mut other: Outcome) -> Outcome {
    all.findings.append(&mut other.findings);
    finding::sort(&mut all.findings);
    all.findings.dedup_by(|left, right| {
        share_a_file(left, right)
            && (left.place.span, left.rule, &left.message) == (right.place.span, right.rule, &right.message)
    });
    all.files.append(&mut other.files);
    all.files.sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
    all.files.dedup_by(|left, right| left.path() == right.path());
    all.failures.append(&mut other.failures);
    all.failures.sort_unstable();
    all.failures.dedup();
    Outcome { tests: all.tests.max(other.tests), ..all }
}

pub fn working_folder() -> anyhow::Result<PathBuf> {
    Ok(Disk.real_path(&std::env::current_dir().context("cannot read the working folder")?))
}

pub fn load_config(files: &dyn Files, folder: &Path, named: Option<&Path>) -> anyhow::Result<Config> {
    match named {
        Some(path) => Config::read(&Disk, &locate(&Disk, path, folder)?),
        None => Config::load(files, folder),
    }
}

/// A path that the user named, made absolute. One that reaches the working folder through a symbolic link,
/// as those from editors and lint-staged can, is respelt so that globs and the baseline apply to it.
fn locate(files: &dyn Files, path: &Path, folder: &Path) -> anyhow::Result<PathBuf> {
    let absolute = normalize(&folder.join(path));
    if files.kind(&absolute).is_none() {
        absolute.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    }
    Ok(if absolute.starts_with(folder) { absolute } else { Disk.real_path(&absolute) })
}
