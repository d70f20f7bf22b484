//! Setting a repository up. `survey` looks, `wiring` drafts the files, and only [`Plan::apply`] writes.

mod configuration;
mod draft;
mod survey;
mod wiring;

use std::path::{Path, PathBuf};

use anyhow::Context;

pub use draft::{Change, Draft};
pub use wiring::Activation;

use crate::check::{self, Job};
use crate::config::{self, Config};
use crate::finding::{Severity, require_none};
use crate::source::{Disk, Source};
use survey::Project;
use wiring::Gate;

/// All that `init` would do.
#[derive(Default)]
pub struct Plan {
    /// The folder of `pwlint.json`.
    pub root: PathBuf,
    /// What was found, in sentences.
    pub observations: Vec<String>,
    pub changes: Vec<Change>,
    pub activation: Option<Activation>,
    /// What is left for the user to do.
    pub advice: Vec<String>,
    /// Whether the gate runs the provenance pass too.
    pub traces: bool,
    /// How many findings the gate would report without a baseline.
    pub findings: usize,
    /// How many of those are errors of the provenance pass.
    pub trace_errors: usize,
}

pub fn plan(folder: &Path, agent: bool) -> anyhow::Result<Plan> {
    let project = Project::around(folder)?;
    let mut plan = Plan { root: project.root.clone(), ..Plan::default() };

    let draft = Draft::open(project.root.join(config::FILE_NAME))?;
    let config = if draft.exists() {
        Config::read(&Disk, draft.path())?
    } else {
        let text = configuration::text(&project, &mut plan)?;
        plan.changes.extend(draft.change_to(text.clone(), "the configuration")?);
        parse_config(&project.root, &text)?
    };
    let (checked, traced) = (with_job(&config, check::run)?, with_job(&config, survey::traced)?);
    require_none(&checked.failures)?;
    plan.traces = traced.is_some();
    let traced = traced.map(|trace| trace.outcome.findings).unwrap_or_default();
    plan.findings = checked.findings.len() + traced.len();
    plan.trace_errors = traced.iter().filter(|finding| finding.severity == Severity::Error).count();
    if checked.files.is_empty() {
        plan.advice.push("No Playwright code is here yet. `pwlint check` fails until there is some.".into());
    }

    let gate = Gate { project: &project, traces: plan.traces };
    gate.wire(agent, &mut plan)?;
    Ok(plan)
}

impl Plan {
    /// Makes the changes and calls `done` after each, so that a failure half-way shows what was written.
    pub fn apply(&self, mut done: impl FnMut(&Change) -> anyhow::Result<()>) -> anyhow::Result<()> {
        for change in &self.changes {
            change.write().with_context(|| format!("cannot write {}", change.path.display()))?;
            done(change)?;
        }
        self.activation.as_ref().map_or(Ok(()), Activation::run)
    }
}

fn parse_config(root: &Path, text: &str) -> anyhow::Result<Config> {
    Ok(Config::parse(Source::decode(root.join(config::FILE_NAME), text.as_bytes()))?)
}

/// Runs a pass over everything that the configuration covers.
fn with_job<T>(config: &Config, pass: impl FnOnce(Job) -> anyhow::Result<T>) -> anyhow::Result<T> {
    pass(Job { files: &Disk, config, folder: &config.root, paths: std::slice::from_ref(&config.root) })
}
