//! The options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::config::{self, Selection};
use crate::report::Format;
use crate::suppress::Pass;
use crate::{baseline, facts, trace};

// The options of `check` and `trace`. A doc comment would become their help text.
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
    /// Judge what is staged for the next commit, as the git index holds it
    #[arg(long, conflicts_with_all = ["since", "update_baseline", "prune_baseline"])]
    pub staged: bool,
    /// Judge the files that changed since a revision, and those that import them
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// The report's format
    #[arg(long, short, value_enum, default_value_t, help_heading = "Report")]
    pub format: Format,
    /// Write the report to a file instead of stdout
    #[arg(long, short, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
    /// Write SARIF to a file as well
    #[arg(long, value_name = "FILE", help_heading = "Report")]
    pub sarif: Option<PathBuf>,
    /// Count findings by rule and folder, and name the helpers, constants and page objects behind the most
    #[arg(long, help_heading = "Report")]
    pub statistics: bool,
    /// Fail when there are more warnings than this
    #[arg(long, value_name = "N", help_heading = "Report")]
    pub max_warnings: Option<usize>,
    /// Accept today's findings, so that later runs report only new ones
    #[arg(long, group = "baseline", help_heading = "Baseline")]
    pub update_baseline: bool,
    /// Remove fixed findings from the baseline, and add none
    #[arg(long, group = "baseline", help_heading = "Baseline")]
    pub prune_baseline: bool,
    /// Report the findings that the baseline hides, too
    #[arg(long, group = "baseline", help_heading = "Baseline")]
    pub no_baseline: bool,
}

impl Args {
    /// Rejects what clap cannot judge, before any work is done.
    pub fn validate(&self, passes: &[Pass]) -> anyhow::Result<()> {
        ensure!(self.format != Format::Html || passes == [Pass::Trace], "only `pwlint trace` has the format `html`");
        let has_statistics = matches!(self.format, Format::Pretty | Format::Json);
        ensure!(!self.statistics || has_statistics, "--statistics needs the format `pretty` or `json`");
        self.output.iter().chain(&self.sarif).try_for_each(|file| refuse_input(file))
    }

    /// The rules of these passes that `--only` names.
    pub fn selection(&self, passes: &[Pass]) -> anyhow::Result<Option<Selection>> {
        if self.only.is_empty() {
            return Ok(None);
        }
        let named = self.only.iter().flat_map(|selection| selection.0.iter().copied());
        let selected: Vec<_> = named.filter(|rule| passes.iter().any(|pass| pass.runs(rule))).collect();
        let other = if passes == [Pass::Trace] { "check" } else { "trace" };
        ensure!(!selected.is_empty(), "--only names no rule of this command: `pwlint {other}` runs them");
        Ok(Some(Selection(selected)))
    }
}

// The options of `list` and `rules`, each of which has formats of its own.
#[derive(clap::Args)]
#[group(skip)]
pub struct Listing<F: clap::ValueEnum + Send + Sync + 'static> {
    /// Use this file instead of the nearest pwlint.json
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The list's format
    #[arg(long, short, value_enum, default_value = "pretty")]
    pub format: F,
    /// Write the list to a file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<F: clap::ValueEnum + Send + Sync> Listing<F> {
    /// The file to write to, if not stdout.
    pub fn output(&self) -> anyhow::Result<Option<&Path>> {
        self.output.as_deref().map(|file| refuse_input(file).map(|()| file)).transpose()
    }
}

/// With the file's name forgotten, an option takes the first path that the shell or lint-staged appends.
fn refuse_input(file: &Path) -> anyhow::Result<()> {
    let stored = [config::FILE_NAME, baseline::FILE_NAME, trace::APPROVALS_FILE];
    let is_input = facts::is_source(file) || stored.iter().any(|name| file.ends_with(name));
    ensure!(!is_input || !file.exists(), "the report would overwrite {}. Name another file.", file.display());
    Ok(())
}
