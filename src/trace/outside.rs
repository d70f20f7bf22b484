//! What `sync` and the Xray rules need to know of plans. Rules call this, so nothing here may use rayon.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::documents::{Plan, Scenario};
use super::library::Library;
use super::links::named_tickets;
use super::shelves::{Shelf, Shelves};
use super::suite::Spec;
use crate::config::Config;
use crate::facts::File;
use crate::source::{Files, Source, Span, relative};

/// The plans in the usual or the configured places.
pub fn plan_paths(config: &Config, files: &dyn Files) -> Result<Vec<PathBuf>> {
    let shelves = Shelves::new(config, files)?;
    Ok(shelves.walk()?.into_iter().filter(|path| shelves.shelf_of(path) == Some(Shelf::Plans)).collect())
}

/// The existing plans that a file's `// spec:` comments name, each with its comment's offset.
pub fn plans_named_by(file: &File, files: &dyn Files) -> Vec<(u32, PathBuf)> {
    let spec = Spec { source: Arc::clone(&file.source), comments: file.comments().to_vec() };
    let locate = |written| Library::default().locate(files, written, file.path()).path().cloned();
    spec.named_plans().filter_map(|(written, place)| Some((place.span.start, locate(written)?))).collect()
}

/// The Jira keys in one plan.
pub struct PlanKeys {
    /// Those that it gives as its ticket's.
    pub tickets: Vec<String>,
    /// For each scenario in order, its own keys and its extent.
    pub scenarios: Vec<(Vec<String>, Span)>,
}

impl PlanKeys {
    pub fn of(source: &Arc<Source>, config: &Config) -> Result<Self> {
        let plan = Plan::read(source).map_err(|unreadable| anyhow!(unreadable.reason));
        let plan = plan.with_context(|| format!("cannot read {}", relative(source.path(), &config.root)))?;
        let keys =
            |scenario: &Scenario| scenario.ids.iter().filter(|id| id.is_key()).map(|id| id.written.clone()).collect();
        Ok(Self {
            tickets: named_tickets(&plan).into_iter().map(|id| id.written).collect(),
            scenarios: plan.scenarios.iter().map(|scenario| (keys(scenario), scenario.extent)).collect(),
        })
    }
}
