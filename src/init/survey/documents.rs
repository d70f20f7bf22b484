//! Where the tickets and plans are.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Project, has_extension, outermost, up_to_folder};
use crate::check::Job;
use crate::init::{parse_config, with_job};
use crate::report::Format;
use crate::source::relative;
use crate::trace::{self, NothingToTrace, Trace};

/// Names that `trace` does not try by itself.
const OTHER_PLAN_FOLDERS: &[&str] = &["test-plans", "test_plans", "testcases", "test-cases"];

#[derive(Default)]
pub struct Documents {
    pub tickets: Vec<String>,
    pub plans: Vec<String>,
}

impl Documents {
    /// Lets `trace` read every likely place, and keeps those where it found something.
    pub fn of(project: &Project) -> anyhow::Result<Self> {
        let plan_folders = [trace::PLAN_FOLDERS, OTHER_PLAN_FOLDERS].concat();
        let likely = |folders: &[&str], files: &str| {
            let anywhere = folders.iter().flat_map(|name| [name.to_string(), name[..1].to_uppercase() + &name[1..]]);
            // Dot folders hold the coding agents' own instructions.
            let others = [files, "!**/.*/**", "!**/[Rr][Ee][Aa][Dd][Mm][Ee].*"].map(String::from);
            anywhere.map(|name| format!("**/{name}/**")).chain(others).collect::<Vec<_>>()
        };
        let tickets = likely(trace::TICKET_FOLDERS, "**/requirements.md");
        let plans = likely(&plan_folders, "**/*{test-plan,.plan}.md");
        let config =
            parse_config(&project.root, &json!({ "trace": { "tickets": tickets, "plans": plans } }).to_string())?;
        let Some(found) = with_job(&config, traced)? else { return Ok(Self::default()) };

        let places = |paths: &[PathBuf], folders: &[&str]| {
            let paths = paths.iter().map(|path| relative(path, &project.root));
            outermost(paths.map(|path| up_to_folder(&path, folders).unwrap_or(&path).to_owned()))
        };
        // `specs` and `plans` are also where teams keep designs. In such a folder only the test plans are named.
        let holds_test_plans = |place: &String| {
            let count = |paths: &[PathBuf]| paths.iter().filter(|it| it.starts_with(project.root.join(place))).count();
            trace::PLAN_FOLDERS.contains(&&**place) || count(&found.test_plans) * 2 >= count(&found.plans)
        };
        let folders = places(&found.plans, &plan_folders).into_iter().filter(holds_test_plans);
        let files = found.test_plans.iter().map(|path| relative(path, &project.root));
        let tickets = places(&found.tickets, trace::TICKET_FOLDERS);
        Ok(Self { tickets, plans: outermost(folders.chain(files)) })
    }
}

/// The provenance pass, if it has a ticket or a plan to work on.
pub fn traced(job: Job) -> anyhow::Result<Option<Trace>> {
    let mut found = match trace::run(job, Format::default()) {
        Err(error) if error.is::<NothingToTrace>() => return Ok(None),
        result => result?,
    };
    found.tickets.retain(|path| !is_for_pip(path));
    Ok((!found.tickets.is_empty() || !found.plans.is_empty()).then_some(found))
}

fn is_for_pip(path: &Path) -> bool {
    has_extension(path, &["txt"]) && path.parent().is_some_and(|folder| folder.ends_with("requirements"))
}
