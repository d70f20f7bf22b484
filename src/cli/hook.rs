//! `pwlint hook`: feedback for Claude Code on the file that it has just edited.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::json;

use super::session::{self, Session};
use super::{Status, output};
use crate::baseline;
use crate::facts::is_source;
use crate::finding::{Severity, require_none};
use crate::report::{Extras, agent};
use crate::source::{Disk, Files, Source};
use crate::suppress::Pass;
use crate::trace::{self, NothingToTrace};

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

    let passes: &[Pass] = if is_source(&file) { &[Pass::Check] } else { &[Pass::Trace] };
    let args = session::Args { paths: vec![file.clone()], ..Default::default() };
    let session = Session::open_in(home(&file, &agent_folder), &args, passes)?;
    // A `// spec:` comment can make a plan of any Markdown file.
    let may_be_traced = || file.extension().is_some_and(|it| it == "md") || trace::is_document(session.job(), &file);
    let outcome = match passes {
        [Pass::Check] => session.check()?,
        _ if !may_be_traced() => return Ok(Status::Clean),
        _ => match session.trace() {
            Err(error) if error.is::<NothingToTrace>() => return Ok(Status::Clean),
            traced => traced?.0,
        },
    };
    let (outcome, tally) = session.settle(vec![outcome])?;
    require_none(&outcome.failures)?;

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

/// The folder to work in. The agent may be anywhere in a monorepo, so the file decides.
fn home(file: &Path, agent_folder: &Path) -> PathBuf {
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").map(|folder| Disk.real_path(folder.as_ref()));
    let around = project.into_iter().chain([agent_folder.to_owned()]).find(|folder| file.starts_with(folder));
    baseline::home(&Disk, file).map(Path::to_owned).or(around).unwrap_or_else(|| file.with_file_name(""))
}

fn read_event() -> anyhow::Result<Event> {
    const EXPECTED: &str = "`pwlint hook` expects a Claude Code PostToolUse event as JSON on stdin";
    ensure!(!std::io::stdin().is_terminal(), EXPECTED);
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context(EXPECTED)?;
    serde_json::from_str(Source::decode(PathBuf::new(), &bytes).text()).context(EXPECTED)
}
