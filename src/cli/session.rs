//! What `check` and `trace` share: their options, and the way from configuration to report and exit status.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::{Status, output};
use crate::check::Job;
use crate::config::{Config, Selection};
use crate::finding::{Outcome, Severity};
use crate::report::{Extras, Format, Report, plural};
use crate::source::{Disk, EntryKind, Files, normalize};
use crate::suppress::Pass;

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    /// Files and folders [default: the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run exactly these rules, on or off: names, ESLint's names, `house` or `all`
    #[arg(long, value_name = "RULE,…")]
    pub only: Vec<Selection>,
    /// Use this file instead of the nearest pwlint.json
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The report's format
    #[arg(long, short, value_enum, default_value_t, help_heading = "Report")]
    pub format: Format,
    /// Write the report to a file instead of stdout
    #[arg(long, short, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
    /// Fail when there are more warnings than this
    #[arg(long, value_name = "N", help_heading = "Report")]
    pub max_warnings: Option<usize>,
}

/// One run: `open` it, do the work on its `job`, and `finish` it.
pub struct Session<'a> {
    pub config: Config,
    args: &'a Args,
    files: Box<dyn Files>,
    folder: PathBuf,
    paths: Vec<PathBuf>,
}

impl<'a> Session<'a> {
    pub fn open(args: &'a Args, passes: &'static [Pass]) -> anyhow::Result<Self> {
        ensure!(args.format != Format::Html || passes == [Pass::Trace], "only `pwlint trace` has the format `html`");
        let folder = working_folder()?;
        let files: Box<dyn Files> = Box::new(Disk);
        let config = load_config(&*files, &folder, args.config.as_deref())?.select(selection(&args.only, passes)?);
        let mut paths = args.paths.iter().map(|path| locate(path, &folder)).collect::<Result<Vec<_>, _>>()?;
        if paths.is_empty() {
            paths.push(folder.clone());
        }
        Ok(Self { config, args, files, folder, paths })
    }

    pub fn job(&self) -> Job<'_> {
        Job { files: &*self.files, config: &self.config, folder: &self.folder, paths: &self.paths }
    }

    pub fn format(&self) -> Format {
        self.args.format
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

    pub fn finish(&self, outcome: Outcome, extras: Extras) -> anyhow::Result<Status> {
        // The process ends after the report, and freeing every finding and file first takes measurable time.
        let outcome = std::mem::ManuallyDrop::new(outcome);
        let report = Report {
            findings: &outcome.findings,
            folder: &self.folder,
            files: outcome.files.len(),
            tests: outcome.tests,
            failures: &outcome.failures,
            extras: &extras,
        };
        self.publish(&report)?;
        ensure!(outcome.failures.is_empty(), "{}", outcome.failures.join("\n"));
        let warnings = report.count(Severity::Warning);
        if let Some(most) = self.args.max_warnings.filter(|&most| warnings > most) {
            output::tell(&format!("Found {}, and --max-warnings allows {most}.\n", plural(warnings, "warning")));
            return Ok(Status::Findings);
        }
        Ok(if report.count(Severity::Error) > 0 { Status::Findings } else { Status::Clean })
    }

    fn publish(&self, report: &Report) -> anyhow::Result<()> {
        let (format, file) = (self.args.format, self.args.output.as_deref());
        let pieces = report.render(format)?;
        if format == Format::Pretty { output::write_styled(file, &pieces) } else { output::write(file, &pieces) }?;
        if file.is_some() || format == Format::Concise {
            output::tell(&report.summary());
        }
        Ok(())
    }
}

pub fn working_folder() -> anyhow::Result<PathBuf> {
    Ok(Disk.real_path(&std::env::current_dir().context("cannot read the working folder")?))
}

pub fn load_config(files: &dyn Files, folder: &Path, named: Option<&Path>) -> anyhow::Result<Config> {
    match named {
        Some(path) => Config::read(&Disk, &locate(path, folder)?),
        None => Config::load(files, folder),
    }
}

/// A path that the user named, made absolute. One that reaches the working folder through a symbolic link,
/// as those from editors and lint-staged can, is respelt so that globs and the baseline apply to it.
pub fn locate(path: &Path, folder: &Path) -> anyhow::Result<PathBuf> {
    let absolute = normalize(&folder.join(path));
    absolute.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(if absolute.starts_with(folder) { absolute } else { Disk.real_path(&absolute) })
}

fn selection(only: &[Selection], passes: &[Pass]) -> anyhow::Result<Option<Selection>> {
    if only.is_empty() {
        return Ok(None);
    }
    let named = only.iter().flat_map(|selection| selection.0.iter().copied());
    let selected: Vec<_> = named.filter(|rule| passes.iter().any(|pass| pass.runs(rule))).collect();
    let other = if passes == [Pass::Trace] { "check" } else { "trace" };
    ensure!(!selected.is_empty(), "--only names no rule of this command: `pwlint {other}` runs them");
    Ok(Some(Selection(selected)))
}
