//! The provenance pass: tickets, plans and tests, and whether they agree.
//!
//! `library` reads the `documents` on the `shelves`, whose `prose` yields `values`, and `suite` takes the tests' values from the model.
//! `links` joins the three into a `project`. `judge` says what became of each value that is demanded, `coverage` sums
//! that up, `rules` makes findings of it, and `view` lays it out for the JSON report and the page.

mod approvals;
mod coverage;
mod documents;
mod judge;
mod library;
mod links;
mod outside;
mod project;
mod prose;
mod rules;
mod shelves;
mod suite;
mod values;
mod view;

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

pub use approvals::FILE_NAME as APPROVALS_FILE;
pub use outside::{PlanKeys, plan_paths, plans_named_by};
pub use project::NothingToTrace;
pub use rules::RULES;
pub use view::count_criteria;

use crate::check::Job;
use crate::finding::{Outcome, require_none};
use crate::report::{Extras, Format};
use crate::source::relative;
use approvals::Approvals;
use coverage::Coverage;
use judge::Judgement;
use library::Library;
use project::Project;
use shelves::Shelves;

pub const TICKET_FOLDERS: &[&str] = &["tickets", "briefs", "requirements", "user-stories", "user_stories"];
pub const PLAN_FOLDERS: &[&str] = &["plans", "specs"];

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// Globs of the tickets, in place of the usual folders.
    pub tickets: Option<Vec<String>>,
    /// Globs of the plans, in place of the usual folders.
    pub plans: Option<Vec<String>>,
}

pub struct Trace {
    pub outcome: Outcome,
    /// The summary's notes and counts, and what the JSON or HTML format adds if it was asked for.
    pub extras: Extras<'static>,
    pub tickets: Vec<PathBuf>,
    /// Those with at least one scenario.
    pub plans: Vec<PathBuf>,
    /// Those of the plans that show that they are about tests, as a design document does not.
    pub test_plans: Vec<PathBuf>,
}

/// What the rules and the reports work from.
struct Evidence<'a> {
    job: Job<'a>,
    project: &'a Project,
    judgement: Judgement<'a>,
    coverage: Coverage,
    standings: Vec<approvals::Standing>,
}

/// Reads the whole project, and reports what concerns the job's paths. Fails with [`NothingToTrace`] if that is so.
pub fn run(job: Job, format: Format) -> anyhow::Result<Trace> {
    let mut outcome = Outcome::default();
    let needs_all = matches!(format, Format::Json | Format::Html) || job.config.may_run(&rules::UNTRACED_VALUE);
    // The process ends soon after, and freeing every value first takes measurable time.
    let project = &*ManuallyDrop::new(Project::read(job, needs_all, &mut outcome)?);
    let judgement = Judgement::new(&project.library, &project.suite, &project.links);
    let (coverage, standings) = (Coverage::new(project, &judgement), Approvals::load(job)?.standings(job, project));
    let evidence = ManuallyDrop::new(Evidence { job, project, judgement, coverage, standings });
    rules::report(&evidence, &mut outcome);
    let Library { tickets, plans, .. } = &project.library;
    Ok(Trace {
        extras: view::extras(&evidence, format),
        outcome,
        test_plans: project.test_plans().map(|it| it.document.path().to_owned()).collect(),
        tickets: tickets.iter().filter(|it| !it.is_plan).map(|it| it.document.path().to_owned()).collect(),
        plans: plans
            .iter()
            .filter(|it| !it.is_record && !it.scenarios.is_empty())
            .map(|it| it.document.path().to_owned())
            .collect(),
    })
}

/// Whether a file is where tickets or plans are kept.
pub fn is_document(job: Job, path: &Path) -> bool {
    Shelves::new(job.config, job.files).is_ok_and(|it| it.shelf_of(path).is_some())
}

pub struct Approved {
    pub criteria: usize,
    /// How many of its values are against its ticket.
    pub contradictions: usize,
}

/// Signs plans off, all of them or none.
pub fn approve(job: Job, paths: &[PathBuf]) -> anyhow::Result<Vec<Approved>> {
    let mut outcome = Outcome::default();
    let project = Project::read(job, false, &mut outcome)?;
    require_none(&outcome.failures)?;
    let judgement = Judgement::new(&project.library, &project.suite, &project.links);
    let mut approvals = Approvals::load(job)?;
    let mut approved = Vec::new();
    for path in paths {
        let name = relative(path, job.folder);
        let found = project.library.plans.iter().position(|it| it.document.path() == path && !it.is_record);
        let plan = found.with_context(|| {
            format!("{name} is not among the plans. Name it with --plans, or with `trace.plans` in pwlint.json")
        })?;
        ensure!(!project.library.plans[plan].scenarios.is_empty(), "{name} has no scenarios to approve");
        let verdicts = judgement.plans[plan].scenarios.iter().flatten().chain(&judgement.plans[plan].copies);
        let contradictions = verdicts.filter(|it| matches!(it.1, judge::Fate::Changed(..))).count();
        approved.push(Approved { criteria: approvals.approve(job, &project, plan), contradictions });
    }
    approvals.save(job)?;
    Ok(approved)
}
