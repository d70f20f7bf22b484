//! `pwlint hook`: feedback for Claude Code on the file that it has just edited.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::json;

use super::session::{self, Session};
use super::{Status, output};
use crate::finding::Severity;
use crate::report::{Extras, agent};
use crate::source::{Disk, Files, Source};
use crate::suppress::Pass;

pub const EXAMPLES: &str = r#"Example:
  echo '{"tool_input": {"file_path": "e2e/loans.spec.ts"}}' | pwlint hook

`pwlint init --agent` adds the hook to .claude/settings.json."#;

/// The part of a PostToolUse event that matters here.
#[derive(Deserialize)]
struct Event {
    #[serde(default)]
    cwd: PathBuf,
    #[serde(default)]
    tool_name: String,
    tool_input: Option<ToolInput>,
}

#[derive(Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
}

pub fn run() -> anyhow::Result<Status> {
    let event = read_event()?;
    let agent_folder = Disk.real_path(&session::working_folder()?.join(event.cwd));
    let edited = event.tool_input.and_then(|input| input.file_path).filter(|_| event.tool_name != "Read");
    let Some(file) = edited.map(|path| Disk.real_path(&agent_folder.join(path))).filter(|path| path.is_file()) else {
        return Ok(Status::Clean);
    };

    // The agent may be anywhere in a monorepo, so the configuration is the one that is nearest to the file.
    let home = crate::config::Config::find(&Disk, &file).and_then(|config| config.parent().map(PathBuf::from));
    let home = home.or_else(|| file.starts_with(&agent_folder).then(|| agent_folder.clone()));
    let home = home.unwrap_or_else(|| file.with_file_name(""));
    let args = session::Args { paths: vec![file], ..Default::default() };
    let session = Session::open_in(home, &args, &[Pass::Check])?;
    let (outcome, tally) = session.settle(vec![session.check()?])?;
    ensure!(outcome.failures.is_empty(), "{}", outcome.failures.join("\n"));

    let extras = Extras::default();
    let report = session.report(&outcome, &tally, &extras);
    let feedback = agent::render(&report, &agent_folder);
    if report.count(Severity::Error) > 0 {
        output::tell(&feedback);
        return Ok(Status::Feedback);
    }
    if !report.findings.is_empty() {
        let advice = json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": feedback } });
        output::write(None, &[format!("{advice}\n")])?;
    }
    Ok(Status::Clean)
}

fn read_event() -> anyhow::Result<Event> {
    const EXPECTED: &str = "`pwlint hook` expects a Claude Code PostToolUse event as JSON on stdin";
    ensure!(!std::io::stdin().is_terminal(), EXPECTED);
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context(EXPECTED)?;
    serde_json::from_str(Source::decode(PathBuf::new(), &bytes).text()).context(EXPECTED)
}
