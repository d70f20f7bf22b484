//! The one entry point of `check` and `list`: from paths to findings.

use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::finding::{Outcome, Place};
use crate::rules::{Level, Rule, rule};
use crate::source::Files;

pub static SYNTAX_ERROR: Rule =
    rule! { name: "syntax-error", summary: "Write code that parses.", default: Level::Error };

pub static RULES: &[&Rule] = &[&SYNTAX_ERROR];

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub files: &'a dyn Files,
    pub config: &'a Config,
    /// The working folder.
    pub folder: &'a Path,
    /// Absolute paths of existing files and folders. Those that are ignored or are no source are passed over.
    pub paths: &'a [PathBuf],
}

pub struct ListedTest {
    pub title: String,
    pub place: Place,
    pub tags: Vec<String>,
    pub keys: Vec<String>,
}

pub fn run(_job: Job) -> anyhow::Result<Outcome> {
    Ok(Outcome::default())
}

/// The tests in order of path and position, and the outcome, which holds only syntax errors.
pub fn list(_job: Job) -> anyhow::Result<(Vec<ListedTest>, Outcome)> {
    Ok((Vec::new(), Outcome::default()))
}

/// The source files under the job's paths that are in `changed` or import one that is, at any depth.
pub fn affected(_job: Job, changed: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    Ok(changed.to_vec())
}
