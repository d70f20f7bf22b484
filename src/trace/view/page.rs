//! The page for reviewers: problems first, then each criterion beside its scenarios and tests.

use askama::Template;
use base64::Engine;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::Counts;
use super::records::{Criterion, Plan, Scenario, Test, Ticket, View};
use crate::finding::{Finding, Place, Severity};
use crate::report::{Report, severity_name};
use crate::source::relative;
use crate::trace::coverage::{OfCriterion, Proof};
use crate::trace::judge::Origin;
use crate::trace::links::By;
use crate::trace::suite::State;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// With more rows than this, the sections without problems start closed.
const MAX_OPEN_ROWS: usize = 60;
const ORIGINS: [Origin; 7] = [
    Origin::Against,
    Origin::Ticket,
    Origin::Plan,
    Origin::Input,
    Origin::Computed,
    Origin::Nowhere,
    Origin::Unresolved,
];

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    project: String,
    counts: &'a Counts,
    notes: Vec<&'a String>,
    errors: usize,
    warnings: usize,
    problems: Vec<Problem<'a>>,
    sections: Vec<Section<'a>>,
    origins: Vec<(Origin, usize)>,
    starts_open: bool,
    script_hash: String,
}

struct Problem<'a> {
    finding: &'a Finding,
    severity: &'static str,
    place: String,
    related: Vec<(&'a str, String)>,
    /// The number of the first row that it concerns.
    row: Option<usize>,
}

struct Section<'a> {
    title: &'a str,
    path: &'a str,
    remarks: Vec<String>,
    /// What the first column holds.
    has_criteria: bool,
    rows: Vec<Row<'a>>,
}

/// A criterion, or what answers to none.
struct Row<'a> {
    number: usize,
    criterion: Option<&'a Criterion>,
    pairs: Vec<Pair<'a>>,
    severity: Option<Severity>,
}

struct Pair<'a> {
    scenario: Option<(&'a Plan, &'a Scenario, Option<By>)>,
    tests: Vec<(&'a Test, Option<By>)>,
}

pub(super) fn render(view: &View, counts: &Counts, notes: &[String], report: &Report) -> anyhow::Result<String> {
    let mut sections: Vec<Section> = view.tickets.iter().map(|it| of_ticket(view, it)).collect();
    sections.extend(view.plans.iter().filter_map(|it| of_plan(view, it)));
    let unlinked = view.tests.iter().filter(|it| it.links.is_empty() && it.is_asked_for);
    let rows: Vec<Row> =
        unlinked.map(|test| Row::new(None, vec![Pair { scenario: None, tests: vec![(test, None)] }])).collect();
    if !rows.is_empty() {
        sections.push(Section {
            title: "Tests that could not be linked",
            path: "",
            remarks: Vec::new(),
            has_criteria: false,
            rows,
        });
    }
    let rows = sections.iter_mut().flat_map(|it| &mut it.rows);
    let row_count = rows.zip(1..).map(|(row, number)| row.number = number).count();
    let mut problems = problems(report, &mut sections);
    problems.sort_by_key(|it| std::cmp::Reverse(it.finding.severity));
    sections.sort_by_key(|it| std::cmp::Reverse(it.severity()));
    let values =
        || view.tests.iter().filter(|it| it.is_asked_for).flat_map(|it| &it.assertions).flat_map(|it| &it.values);
    let page = Page {
        project: report.folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        counts,
        notes: report.failures.iter().chain(notes).collect(),
        errors: report.count(Severity::Error),
        warnings: report.count(Severity::Warning),
        problems,
        sections,
        origins: ORIGINS.map(|origin| (origin, values().filter(|it| it.origin == origin).count())).into(),
        starts_open: row_count <= MAX_OPEN_ROWS,
        // Browsers hash a script with its line ends normalised.
        script_hash: base64::engine::general_purpose::STANDARD.encode(Sha256::digest(SCRIPT.replace('\r', ""))),
    };
    Ok(page.render()?)
}

fn of_ticket<'a>(view: &'a View, ticket: &'a Ticket) -> Section<'a> {
    let mut rows: Vec<Row> = ticket.criteria.iter().map(|it| Row::new(Some(it), pairs(view, &it.covered))).collect();
    rows.extend(pairs(view, &ticket.whole).into_iter().map(|pair| Row::new(None, vec![pair])));
    let tested = ticket.criteria.iter().filter(|it| it.is_tested).count();
    let mut remarks = vec![match ticket.criteria.len() {
        0 => "No criteria were recognised".to_owned(),
        count => format!("{tested} of {count} criteria have a test"),
    }];
    for &(plan, by) in &ticket.plans {
        let plan = &view.plans[plan];
        let link = if ticket.is_own_source {
            "This plan has no ticket, and stands as its own source".to_owned()
        } else {
            format!("Plan {}, by {}", plan.at.path, by.describe())
        };
        remarks.push(link + &plan.approval.map(|it| format!(" ({it})")).unwrap_or_default());
    }
    Section { title: &ticket.title, path: &ticket.at.path, remarks, has_criteria: true, rows }
}

/// The scenarios that answer to no ticket, and the tests that name the plan but none of its scenarios.
fn of_plan<'a>(view: &'a View, plan: &'a Plan) -> Option<Section<'a>> {
    let row = |scenario, tests| Row::new(None, vec![Pair { scenario, tests }]);
    let free = plan.scenarios.iter().filter(|it| it.links.is_empty());
    let mut rows: Vec<Row> = free
        .map(|it| {
            row(Some((plan, it, None)), it.tests.iter().map(|&(test, by)| (&view.tests[test], Some(by))).collect())
        })
        .collect();
    let loose = plan
        .tests
        .iter()
        .map(|&(test, by)| (&view.tests[test], Some(by)))
        .filter(|it| it.0.links.iter().all(|it| it.scenario.is_none() && it.ticket.is_none()));
    rows.extend(loose.map(|test| row(None, vec![test])));
    let tested = plan.scenarios.iter().filter(|it| !it.tests.is_empty()).count();
    let mut remarks =
        vec![format!("{tested} of {} scenarios have a test", plan.scenarios.len()), "No ticket".to_owned()];
    remarks.extend(plan.approval.map(|it| format!("Sign-off: {it}")));
    (!rows.is_empty()).then(|| Section { title: &plan.title, path: &plan.at.path, remarks, has_criteria: false, rows })
}

/// Sets each test beside its scenario.
fn pairs<'a>(view: &'a View, covered: &OfCriterion) -> Vec<Pair<'a>> {
    let mut left: FxHashMap<usize, By> = covered.tests.iter().copied().collect();
    let mut pairs = Vec::new();
    for &((plan, at), by) in &covered.scenarios {
        let (plan, scenario) = (&view.plans[plan], &view.plans[plan].scenarios[at]);
        let tests = scenario.tests.iter().map(|&(test, by)| (&view.tests[test], Some(by)));
        for (test, _) in &scenario.tests {
            left.remove(test);
        }
        pairs.push(Pair { scenario: Some((plan, scenario, Some(by))), tests: tests.collect() });
    }
    let unplanned = covered.tests.iter().filter(|it| left.contains_key(&it.0));
    pairs.extend(unplanned.map(|&(test, by)| Pair { scenario: None, tests: vec![(&view.tests[test], Some(by))] }));
    pairs
}

/// Marks each row with the worst finding in it, and gives each finding its row.
fn problems<'a>(report: &Report<'a>, sections: &mut [Section]) -> Vec<Problem<'a>> {
    let path = |place: &Place| relative(place.source.path(), report.folder);
    let spelled = |place: &Place| format!("{}:{}", path(place), place.start().line);
    let mut by_path: FxHashMap<String, Vec<(u32, usize)>> = FxHashMap::default();
    let mut problems = Vec::new();
    for (index, finding) in report.findings.iter().enumerate() {
        // A contradiction belongs to the criterion that it is against, not to every one that its test covers.
        let ticket = finding.related.first().filter(|_| finding.rule.name.ends_with("contradicts-ticket"));
        let place = ticket.map_or(&finding.place, |it| &it.place);
        by_path.entry(path(place)).or_default().push((place.start().line, index));
        let related = finding.related.iter().map(|it| (&*it.message, spelled(&it.place))).collect();
        problems.push(Problem {
            finding,
            severity: severity_name(finding.severity),
            place: spelled(&finding.place),
            related,
            row: None,
        });
    }
    by_path.values_mut().for_each(|it| it.sort_unstable());
    for section in sections {
        for row in &mut section.rows {
            let scenarios = row
                .pairs
                .iter()
                .filter_map(|it| it.scenario)
                .map(|(plan, it, _)| (&*plan.at.path, it.line, it.last_line));
            let tests =
                row.pairs.iter().flat_map(|it| &it.tests).map(|(it, _)| (&*it.at.path, it.at.line, it.last_line));
            for (path, first, last) in
                row.criterion.map(|it| (section.path, it.line, it.last_line)).into_iter().chain(scenarios).chain(tests)
            {
                let lines = by_path.get(path).map_or(&[][..], Vec::as_slice);
                for &(_, index) in
                    lines[lines.partition_point(|it| it.0 < first)..].iter().take_while(|it| it.0 <= last)
                {
                    row.severity = row.severity.max(Some(problems[index].finding.severity));
                    problems[index].row.get_or_insert(row.number);
                }
            }
        }
    }
    problems
}

impl Section<'_> {
    fn severity(&self) -> Option<Severity> {
        self.rows.iter().filter_map(|it| it.severity).max()
    }

    fn state(&self) -> &'static str {
        self.severity().map_or("", severity_name)
    }
}

impl<'a> Row<'a> {
    fn new(criterion: Option<&'a Criterion>, pairs: Vec<Pair<'a>>) -> Self {
        Self { number: 0, criterion, pairs, severity: None }
    }

    fn state(&self) -> &'static str {
        self.severity.map_or("", severity_name)
    }

    fn is_tested(&self) -> bool {
        let mut tests = self.pairs.iter().flat_map(|it| &it.tests);
        self.criterion.map_or_else(|| tests.any(|it| it.0.state != State::Skipped), |it| it.is_tested)
    }
}

impl Criterion {
    /// Without the id, which the heading shows.
    fn lines(&self) -> impl Iterator<Item = &str> {
        let id = self.id.as_deref().unwrap_or_default();
        self.text
            .iter()
            .map(move |line| line.strip_prefix(id).map_or(&**line, |it| it.trim_start_matches([':', ' ', '|', '.'])))
    }
}

impl Test {
    fn remark(&self) -> Option<&'static str> {
        match self.state {
            State::Runs => None,
            State::Skipped => Some("skipped"),
            State::Fails => Some("expected to fail"),
        }
    }

    fn count_without_values(&self) -> usize {
        self.assertions.iter().filter(|it| it.values.is_empty()).count()
    }
}

impl Origin {
    fn label(self) -> &'static str {
        match self {
            Self::Against => "against ticket",
            Self::Ticket => "ticket",
            Self::Plan => "plan only",
            Self::Input => "own input",
            Self::Computed => "computed",
            Self::Nowhere => "nowhere",
            Self::Unresolved => "unresolved",
        }
    }
}

impl Proof {
    fn label(self) -> &'static str {
        match self {
            Self::Unasserted => "not asserted",
            Self::Skipped => "only skipped",
            Self::Guarded => "only guarded",
            Self::Contradicted => "contradicted",
            Self::Unresolved => "unresolved",
            Self::Asserted => "asserted",
        }
    }
}
