//! What the reports show beside the findings: the summary, the links and origins in JSON, and the page.

mod page;
mod records;

use std::sync::Arc;

use super::Evidence;
use super::rules::is_asked_for;
use crate::report::{Extras, Format, plural};
use crate::source::relative;
use records::View;

/// How many files a note names.
const MAX_NAMED: usize = 5;

#[derive(Clone, Default)]
struct Counts {
    tickets: usize,
    criteria: usize,
    tested_criteria: usize,
    plans: usize,
    scenarios: usize,
    tested_scenarios: usize,
    linked_tests: usize,
    unlinked_tests: usize,
    /// Those of the unlinked that are held against the criteria that they resemble.
    resembling_tests: usize,
}

pub(super) fn extras(evidence: &Evidence, format: Format) -> Extras<'static> {
    let counts = Counts::new(evidence);
    let mut extras = Extras::default();
    let tickets = &evidence.project.library.tickets;
    for (name, count) in [
        ("tickets", counts.tickets),
        ("ticketsWithoutCriteria", tickets.iter().filter(|it| it.criteria.is_empty()).count()),
        ("criteria", counts.criteria),
        ("testedCriteria", counts.tested_criteria),
        ("plans", counts.plans),
        ("scenarios", counts.scenarios),
        ("testedScenarios", counts.tested_scenarios),
        ("linkedTests", counts.linked_tests),
        ("unlinkedTests", counts.unlinked_tests),
    ] {
        extras.count(name, count);
    }
    let caveats = caveats(evidence, &counts);
    extras.notes = [counts.sentence()].into_iter().chain(caveats.iter().cloned()).collect();
    match format {
        Format::Json => {
            let view = View::new(evidence);
            extras.field("notes", &caveats);
            extras.field("tickets", &view.tickets);
            extras.field("plans", &view.plans);
            extras.field("tests", &view.tests);
        }
        Format::Html => {
            let view = Arc::new(View::new(evidence));
            extras.page = Some(Box::new(move |report| page::render(&view, &counts, &caveats, report)));
        }
        _ => {}
    }
    extras
}

impl Counts {
    fn new(Evidence { job, project, coverage, .. }: &Evidence) -> Self {
        let library = &project.library;
        let criteria = library
            .tickets
            .iter()
            .enumerate()
            .flat_map(|(index, it)| (0..it.criteria.len()).map(move |at| (index, at)));
        let tests = project
            .suite
            .tests
            .iter()
            .zip(&project.links.tests)
            .filter(|it| is_asked_for(*job, it.0.place.source.path()));
        let linked_tests = tests.clone().filter(|it| it.1.is_linked()).count();
        Self {
            tickets: library.tickets.iter().filter(|it| !it.is_plan).count(),
            criteria: criteria.clone().count(),
            tested_criteria: criteria.filter(|&it| coverage.is_tested(project, it)).count(),
            plans: library.plans.iter().filter(|it| !it.is_record).count(),
            scenarios: library.plans.iter().map(|it| it.scenarios.len()).sum(),
            tested_scenarios: coverage.scenarios.iter().flatten().filter(|it| !it.is_empty()).count(),
            linked_tests,
            resembling_tests: tests
                .clone()
                .filter(|it| !it.1.is_linked() && !it.1.resembled.tickets.is_empty())
                .count(),
            unlinked_tests: tests.count() - linked_tests,
        }
    }

    fn sentence(&self) -> String {
        let criteria = count_criteria(self.criteria);
        let (tickets, plans, scenarios) =
            (plural(self.tickets, "ticket"), plural(self.plans, "plan"), plural(self.scenarios, "scenario"));
        format!(
            "Traced {tickets} with {criteria}, {plans} with {scenarios}, and {}.",
            plural(self.linked_tests, "linked test")
        )
    }
}

pub fn count_criteria(count: usize) -> String {
    if count == 1 { "1 criterion".to_owned() } else { format!("{count} criteria") }
}

/// All that keeps a run without findings from meaning that everything agrees.
fn caveats(Evidence { job, project, coverage, .. }: &Evidence, counts: &Counts) -> Vec<String> {
    let library = &project.library;
    let tickets = || library.tickets.iter().zip(&coverage.tickets);
    let plans = || library.plans.iter().zip(&project.links.plans).filter(|it| !it.0.is_record);
    let is_unused = |it: &super::coverage::OfTicket| it.plans.is_empty() && !it.has_tests;
    let documents =
        tickets().filter(|it| !it.0.is_plan).map(|it| &it.0.document).chain(plans().map(|it| &it.0.document));
    let lists: [(Vec<_>, &str); 6] = [
        (documents.filter(|it| it.source().is_lossy()).collect(), "Not valid UTF-8, so values may be missed:"),
        (
            tickets().filter(|it| it.0.criteria.is_empty()).map(|it| &it.0.document).collect(),
            "No criteria were recognised in",
        ),
        (
            plans().filter(|it| it.0.scenarios.is_empty()).map(|it| &it.0.document).collect(),
            "No scenarios were recognised in",
        ),
        (
            tickets().filter(|it| it.0.is_plan).map(|it| &it.0.document).collect(),
            "Standing as its own source, with criteria but no ticket:",
        ),
        (
            plans()
                .filter(|it| it.1.tickets.is_empty() && !it.0.scenarios.is_empty())
                .map(|it| &it.0.document)
                .collect(),
            "No ticket was found for",
        ),
        (
            tickets().filter(|it| is_unused(it.1) && !it.0.criteria.is_empty()).map(|it| &it.0.document).collect(),
            "No plan or test is linked to",
        ),
    ];
    let mut notes = Vec::new();
    for (documents, lead) in lists.iter().filter(|it| !it.0.is_empty()) {
        let names: Vec<String> = documents.iter().take(MAX_NAMED).map(|it| relative(it.path(), job.folder)).collect();
        let more = if documents.len() > MAX_NAMED {
            format!(" and {} more", documents.len() - MAX_NAMED)
        } else {
            String::new()
        };
        notes.push(format!("{lead} {}{more}.", names.join(", ")));
    }
    if project.lacks_features {
        notes.push(
            "The suite defines Gherkin steps, but no feature is traced. Add the features to `trace.plans`.".to_owned(),
        );
    }
    if counts.unlinked_tests > 0 {
        notes.push(format!("{} could not be linked to a plan or a ticket.", plural(counts.unlinked_tests, "test")));
    }
    if counts.resembling_tests > 0 {
        let count = counts.resembling_tests;
        notes.push(format!(
            "Criteria were guessed for {count} of these. Name the ticket in a test to make its findings errors."
        ));
    }
    notes
}
