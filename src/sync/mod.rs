//! Fetching Jira tickets and Xray tests into files.
//!
//! `named` and `folder` read the project, `gather` gets the issues from `remote` or `export`, and `update` compares
//! the two. The caller applies the changes. Rules and `trace` read only the files: tickets and the `record`.

mod criteria;
mod export;
mod folder;
mod gather;
mod issue;
mod key;
mod named;
pub mod record;
mod remote;
mod settings;
mod steps;
mod text;
mod ticket;
mod update;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

pub use folder::Change;
pub use key::Key;
pub use settings::{JiraSettings, XraySettings};
pub use steps::folder_path;
pub use update::Update;

use crate::config::Config;

pub struct Request {
    pub keys: BTreeSet<Key>,
    pub jql: Option<String>,
    /// A file to read instead of asking Jira.
    pub export: Option<PathBuf>,
    /// Whether a synced ticket that was edited since may be replaced.
    pub replaces_edits: bool,
    pub timeout: Duration,
}

impl Request {
    /// Without a selection, a run covers all that the project names.
    fn is_refresh(&self) -> bool {
        self.keys.is_empty() && self.jql.is_none() && self.export.is_none()
    }
}

/// Works out what would change, and changes nothing.
pub fn prepare(config: &Config, request: &Request) -> anyhow::Result<Update> {
    let mut update = Update::default();
    let (folder, named) = (folder::Folder::read(config)?, named::Named::find(config, &mut update.notes)?);
    let gathered = gather::gather(config, request, &named, &folder, &mut update.notes)?;
    let comparison = update::Comparison { config, request, named: &named, folder: &folder, gathered: &gathered };
    comparison.tickets(&mut update)?;
    comparison.record(&mut update);
    Ok(update)
}
