//! Everything that the pass reads, linked.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::documents::{Criterion, Plan, Reference, Scenario};
use super::library::Library;
use super::links::{By, Links, Part, TestLinks};
use super::shelves::{Shelf, Shelves};
use super::suite::{self, Suite};
use crate::check::{Job, Scan};
use crate::finding::Outcome;

pub struct Project {
    pub library: Library,
    pub suite: Suite,
    pub links: Links,
    /// Whether the suite defines Gherkin steps, and no plan is a feature.
    pub lacks_features: bool,
}

/// The project has no tickets and no plans. It holds where they were looked for.
#[derive(Debug)]
pub struct NothingToTrace(String);

impl fmt::Display for NothingToTrace {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let advice = "Name other places with --tickets and --plans, or with `trace` in pwlint.json.";
        write!(formatter, "found no tickets and no plans\n{}\n{advice}", self.0)
    }
}

impl std::error::Error for NothingToTrace {}

impl Project {
    /// What could not be read goes into `outcome`. Without `needs_all`, a test that nothing links may stay a sketch.
    pub fn read(job: Job, needs_all: bool, outcome: &mut Outcome) -> anyhow::Result<Self> {
        let scan = Scan::new(job);
        let shelves = Shelves::new(job.config, job.files)?;
        // Side by side, the two walks would each list every folder. This one leaves its listings to the next.
        let documents = shelves.walk()?;
        let (library, suite) = rayon::join(|| Library::read(&shelves, documents), || suite::read(job, &scan, outcome));
        let (mut library, (mut suite, definitions)) = (library?, suite?);

        // The specs of one folder mostly name the same plan.
        let in_specs = suite.specs.iter().flat_map(|spec| spec.named_plans().map(|it| (it.0, spec.source.path())));
        let mut in_specs: Vec<_> = in_specs.collect();
        in_specs.dedup_by_key(|&mut (written, from)| (written, from.parent().map(Path::as_os_str)));
        let locate = |(written, from)| library.locate(job.files, written, from).path().cloned();
        let paths = in_specs.into_par_iter().filter_map(locate).collect();
        library.add_named(&shelves, paths, Shelf::Plans);
        let in_plans = library.plans.iter().flat_map(|plan| plan.sources.iter().map(|it| (it, plan.document.path())));
        let paths = in_plans.filter_map(|(reference, from)| match reference {
            Reference::Path(written, _) => library.locate(job.files, written, from).path().cloned(),
            Reference::Key(_) => None,
        });
        library.add_named(&shelves, paths.collect(), Shelf::Tickets);

        if library.tickets.is_empty() && library.plans.is_empty() && library.failures.is_empty() {
            return Err(NothingToTrace(shelves.describe()).into());
        }
        outcome.failures.append(&mut library.failures);
        suite.tests.append(&mut suite::steps::tests(&library.plans, &definitions));
        let has_runs = |plan: &Plan| plan.scenarios.iter().any(|it| !it.runs.is_empty());
        let lacks_features = !definitions.is_empty() && !library.plans.iter().any(has_runs);
        let links = Links::new(&mut library, &suite, job.files);
        let is_judged = |it: &TestLinks| needs_all || it.is_linked() || !it.resembled.tickets.is_empty();
        let unfinished = suite.tests.iter().zip(&links.tests).filter(|it| it.0.is_sketch && is_judged(it.1));
        let mut paths: Vec<_> = unfinished.map(|it| it.0.place.source.path().to_owned()).collect();
        paths.dedup();
        suite::complete(job, &scan, &mut suite, &paths, outcome);
        Ok(Self { library, suite, links, lacks_features })
    }

    /// The plans that tests were written from, or whose scenarios are mostly steps with results.
    pub fn test_plans(&self) -> impl Iterator<Item = &Plan> {
        let is_sure = |by: By| !by.is_weak() && !matches!(by, By::Stem | By::Neighbours);
        let followed: FxHashSet<usize> =
            self.links.tests.iter().flat_map(|it| &it.plans).filter(|it| is_sure(it.1)).map(|it| it.0).collect();
        let plans = self.library.plans.iter().enumerate().filter(|it| !it.1.is_record);
        plans.filter(move |(at, plan)| followed.contains(at) || plan.is_about_tests()).map(|it| it.1)
    }

    pub fn criterion(&self, (ticket, at): Part) -> &Criterion {
        &self.library.tickets[ticket].criteria[at]
    }

    pub fn scenario(&self, (plan, at): Part) -> &Scenario {
        &self.library.plans[plan].scenarios[at]
    }

    /// `LIB-100 AC-1`
    pub fn criterion_name(&self, part: Part) -> String {
        let criterion = self.criterion(part);
        let ticket = criterion.story.as_ref().map_or_else(|| self.library.tickets[part.0].name(), |it| &it.written);
        format!("{ticket} {}", criterion.name())
    }
}
