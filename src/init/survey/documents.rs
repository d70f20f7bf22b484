//! Where the tickets and plans are.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Project, has_extension, outermost, up_to_folder};
use crate::check::Job;
use crate::init::{parse_config, with_job};
use crate::report::Format;
use crate::source::{Disk, Files, Source, relative};
use crate::trace::{self, NothingToTrace, Trace};

/// Names that `trace` does not try by itself.
const OTHER_PLAN_FOLDERS: &[&str] = &["test-plans", "test_plans", "testcases", "test-cases"];

#[derive(Default)]
pub struct Documents {
    pub tickets: Vec<String>,
    pub plans: Vec<String>,
    /// Files that read a little like test plans, in folders of designs.
    pub doubtful: Vec<String>,
}

impl Documents {
    /// Lets `trace` read every likely place, and keeps those where it found something.
    pub fn of(project: &Project) -> anyhow::Result<Self> {
        let plan_folders = [trace::PLAN_FOLDERS, OTHER_PLAN_FOLDERS].concat();
        let tickets = likely(trace::TICKET_FOLDERS, "**/requirements.md");
        let read = |plans: &[String]| {
            let settings = json!({ "trace": { "tickets": tickets, "plans": plans } });
            with_job(&parse_config(&project.root, &settings.to_string())?, traced)
        };
        let Some(found) = read(&likely(&plan_folders, "**/*{test-plan,.plan}.md"))? else { return Ok(Self::default()) };

        let name = |path: &PathBuf| relative(path, &project.root);
        let places = |paths: &[PathBuf], folders: &[&str]| {
            outermost(paths.iter().map(name).map(|path| up_to_folder(&path, folders).unwrap_or(&path).to_owned()))
        };
        // `specs` and `plans` are also where teams keep designs, a few of which read like tests by chance.
        let holds_test_plans = |place: &String| {
            let count = |paths: &[PathBuf]| paths.iter().filter(|it| it.starts_with(project.root.join(place))).count();
            trace::PLAN_FOLDERS.contains(&&**place) || count(&found.test_plans) * 2 > count(&found.plans)
        };
        let (kept, designs): (Vec<_>, Vec<_>) =
            places(&found.plans, &plan_folders).into_iter().partition(holds_test_plans);
        let is_among_designs = |path: &&PathBuf| designs.iter().any(|place| path.starts_with(project.root.join(place)));
        let (certain, doubtful): (Vec<_>, Vec<_>) =
            found.test_plans.iter().filter(is_among_designs).partition(|path| is_plainly_a_test_plan(path));
        let plans = outermost(kept.into_iter().chain(certain.into_iter().map(name)));

        // What a design names as its source is no ticket.
        let tickets =
            if designs.is_empty() { found.tickets } else { read(&plans)?.map_or(Vec::new(), |it| it.tickets) };
        Ok(Self {
            tickets: places(&tickets, trace::TICKET_FOLDERS),
            plans,
            doubtful: doubtful.into_iter().map(name).collect(),
        })
    }
}

/// Globs for these folders at any depth, and for these files.
fn likely(folders: &[&str], files: &str) -> Vec<String> {
    let anywhere = folders.iter().flat_map(|name| [name.to_string(), name[..1].to_uppercase() + &name[1..]]);
    // Dot folders hold the coding agents' own instructions.
    let others = [files, "!**/.*/**", "!**/[Rr][Ee][Aa][Dd][Mm][Ee].*"].map(String::from);
    anywhere.map(|name| format!("**/{name}/**")).chain(others).collect()
}

/// By its name, by being Gherkin, or by labels that no design has.
fn is_plainly_a_test_plan(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace(['-', '_', ' '], "");
    let has_labels = |source: Source| ["- expect:", "**Covers:**"].iter().any(|label| source.text().contains(label));
    ["testplan", "testcases", ".plan.", ".feature"].iter().any(|mark| name.contains(mark))
        || Disk.source(path).is_ok_and(has_labels)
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
