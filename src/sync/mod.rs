//! Fetching Jira tickets and Xray tests into files.

mod key;
pub mod record;
mod settings;
pub mod text;

pub use key::Key;
pub use settings::{JiraSettings, XraySettings};

use crate::rules::Rule;

pub static RULES: &[&Rule] = &[];
