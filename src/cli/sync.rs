//! `pwlint sync`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;

use super::output::{say, show_diff};
use super::session::{load_config, working_folder};
use super::{Status, output};
use crate::finding::require_none;
use crate::report::{plural, printable};
use crate::source::{Disk, relative};
use crate::sync::{self, Change, Key, Request};

const HELP: &str = "\
Examples:
  pwlint sync LIB-100                  Write tickets/LIB-100.md; an epic brings its children
  pwlint sync                          Refresh all that the plans, tests and tickets name
  pwlint sync --jql 'sprint = 42'      Select by query
  pwlint sync --check                  Fail if Jira has moved on
  pwlint sync --from export.csv        Read Jira's export, without a token

Environment:
  JIRA_BASE_URL                        Such as https://example.atlassian.net
  JIRA_EMAIL, JIRA_API_TOKEN           For Jira Cloud
  JIRA_PAT                             For Jira and Xray Data Center
  XRAY_CLIENT_ID, XRAY_CLIENT_SECRET   For Xray Cloud
  XRAY_BASE_URL                        For a regional Xray Cloud [default: https://xray.cloud.getxray.app]";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// Issue keys, or links to issues [default: all that the project names]
    #[arg(value_name = "KEY", value_parser = key)]
    keys: Vec<Key>,
    /// Take the issues that this query selects
    #[arg(long, value_name = "QUERY", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    jql: Option<String>,
    /// Read a CSV or JSON export instead of asking Jira
    #[arg(long, value_name = "FILE", conflicts_with = "jql")]
    from: Option<PathBuf>,
    /// Write nothing, show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
    /// Discard edits to synced tickets. Tickets written by hand are still left alone
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// Use this file instead of the nearest pwlint.json
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

fn key(text: &str) -> Result<Key, String> {
    let key = text.split_once("/browse/").and_then(|(_, rest)| rest.split(['?', '#', '/']).next()).unwrap_or(text);
    Key::try_from(key.to_ascii_uppercase())
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let folder = working_folder()?;
    let config = load_config(&Disk, &folder, args.config.as_deref())?;
    let request = Request {
        keys: args.keys.into_iter().collect(),
        jql: args.jql,
        export: args.from,
        replaces_edits: args.force || args.check,
        timeout: Duration::from_secs(args.timeout),
    };
    let update = sync::prepare(&config, &request)?;

    for change in &update.changes {
        let name = relative(&change.path, &folder);
        if args.check { show_diff(&name, change.old.as_deref(), change.new.as_deref()) } else { apply(change, &name) }?;
    }
    for note in &update.notes {
        output::tell(&format!("warning: {}\n", printable(note)));
    }
    require_none(&update.failures)?;

    let covered = format!("{} and {}", plural(update.tickets, "ticket"), plural(update.test_keys, "test key"));
    let files = plural(update.changes.len(), "file");
    let (summary, status) = match (update.changes.is_empty(), args.check) {
        (true, _) => (format!("Checked {covered}: up to date."), Status::Clean),
        (false, false) => (format!("Synced {covered}: {files} changed."), Status::Clean),
        (false, true) => (format!("Checked {covered}: {files} out of date. Run `pwlint sync`."), Status::Findings),
    };
    output::tell(&format!("{summary}\n"));
    Ok(status)
}

fn apply(change: &Change, name: &str) -> anyhow::Result<()> {
    change.apply().with_context(|| format!("cannot write {name}"))?;
    let done = match (&change.old, &change.new) {
        (None, _) => "created",
        (_, None) => "removed",
        _ => "updated",
    };
    say(&format!("{done} {name}"))
}
