//! The links and origins as plain data. Links are indexes into these lists.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::finding::Place;
use crate::source::relative;
use crate::trace::Evidence;
use crate::trace::approvals::Standing;
use crate::trace::coverage::{OfCriterion, Proof};
use crate::trace::documents::Statement;
use crate::trace::judge::{Origin, Origins};
use crate::trace::links::{By, Cover};
use crate::trace::prose::Voice;
use crate::trace::rules::is_asked_for;
use crate::trace::suite::{self, State, Unknown};
use crate::trace::values::{self, Basis, Kind, Stance};

pub struct View {
    pub tickets: Vec<Ticket>,
    pub plans: Vec<Plan>,
    pub tests: Vec<Test>,
}

#[derive(Serialize)]
pub struct At {
    pub path: String,
    pub line: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ticket {
    pub name: String,
    pub title: String,
    #[serde(flatten)]
    pub at: At,
    pub is_own_source: bool,
    pub criteria: Vec<Criterion>,
    #[serde(skip)]
    pub whole: OfCriterion,
    #[serde(skip)]
    pub plans: Vec<(usize, By)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Criterion {
    pub id: Option<String>,
    pub line: u32,
    pub text: Vec<String>,
    pub is_tested: bool,
    pub demands: Vec<Demand>,
    #[serde(skip)]
    pub last_line: u32,
    #[serde(skip)]
    pub covered: OfCriterion,
}

#[derive(Serialize)]
pub struct Demand {
    #[serde(flatten)]
    pub value: Value,
    pub proof: Proof,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Value {
    pub value: String,
    pub kind: Option<Kind>,
    pub is_negated: bool,
    #[serde(flatten)]
    pub at: At,
}

#[derive(Serialize)]
pub struct Sourced {
    #[serde(flatten)]
    pub value: Value,
    pub origin: Origin,
}

#[derive(Serialize)]
pub struct Link {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<usize>,
    pub by: By,
}

#[derive(Serialize)]
pub struct Plan {
    pub title: String,
    #[serde(flatten)]
    pub at: At,
    /// `None` while the project has no approvals.
    pub approval: Option<&'static str>,
    pub links: Vec<Link>,
    pub scenarios: Vec<Scenario>,
    #[serde(skip)]
    pub tests: Vec<(usize, By)>,
}

#[derive(Serialize)]
pub struct Scenario {
    pub id: Option<String>,
    pub title: String,
    pub line: u32,
    pub expected: Vec<String>,
    pub values: Vec<Sourced>,
    pub links: Vec<Link>,
    #[serde(skip)]
    pub last_line: u32,
    #[serde(skip)]
    pub tests: Vec<(usize, By)>,
}

#[derive(Serialize)]
pub struct Test {
    pub title: String,
    #[serde(flatten)]
    pub at: At,
    pub state: State,
    pub links: Vec<Link>,
    /// What it was held against for want of a link.
    pub resembles: Vec<Link>,
    pub assertions: Vec<Assertion>,
    #[serde(skip)]
    pub is_asked_for: bool,
    #[serde(skip)]
    pub last_line: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Assertion {
    pub code: String,
    #[serde(flatten)]
    pub at: At,
    pub is_guarded: bool,
    pub values: Vec<Sourced>,
}

/// The longest that an assertion's code is shown, in characters.
const MAX_CODE: usize = 160;

struct Builder<'a> {
    evidence: &'a Evidence<'a>,
    origins: Origins<'a>,
}

impl View {
    pub(in crate::trace) fn new(evidence: &Evidence) -> Self {
        let (builder, project) = (Builder { evidence, origins: Origins::new(evidence.project) }, evidence.project);
        Self {
            tickets: (0..project.library.tickets.len()).map(|at| builder.ticket(at)).collect(),
            plans: (0..project.library.plans.len()).map(|at| builder.plan(at)).collect(),
            tests: (0..project.suite.tests.len()).map(|at| builder.test(at)).collect(),
        }
    }
}

impl Link {
    fn by(by: By) -> Self {
        Self { ticket: None, criterion: None, plan: None, scenario: None, by }
    }

    fn all(cover: &Cover) -> impl Iterator<Item = Self> {
        let tickets = cover.tickets.iter().map(|&(ticket, by)| Self { ticket: Some(ticket), ..Self::by(by) });
        tickets.chain(cover.criteria.iter().map(|&((ticket, at), by)| Self {
            ticket: Some(ticket),
            criterion: Some(at),
            ..Self::by(by)
        }))
    }
}

fn is_stated(value: &&values::Value) -> bool {
    matches!(value.stance, Stance::Expected | Stance::Absent) && value.basis != Basis::Described
}

impl Builder<'_> {
    fn at(&self, place: &Place) -> At {
        At { path: relative(place.source.path(), self.evidence.job.folder), line: place.source.line(place.span.start) }
    }

    fn value(&self, value: &values::Value) -> Value {
        Value {
            value: value.shown.clone(),
            kind: Some(value.kind),
            is_negated: value.stance == Stance::Absent,
            at: self.at(&value.place),
        }
    }

    fn ticket(&self, index: usize) -> Ticket {
        let Evidence { project, coverage, .. } = self.evidence;
        let (ticket, covered) = (&project.library.tickets[index], &coverage.tickets[index]);
        let demand = |value| Demand {
            value: self.value(value),
            proof: if coverage.is_contradicted(value) { Proof::Contradicted } else { coverage.proof(value).0 },
        };
        let criteria = ticket.criteria.iter().enumerate().map(|(at, criterion)| Criterion {
            id: criterion.id.as_ref().map(|it| it.written.clone()),
            line: criterion.place.start().line,
            last_line: criterion.statements.last().map_or(0, |it| it.place.end().line),
            text: criterion.statements.iter().map(|it| it.text.clone()).collect(),
            is_tested: coverage.is_tested(project, (index, at)),
            demands: criterion
                .values()
                .filter(|it| it.is_required() || coverage.is_contradicted(it))
                .map(demand)
                .collect(),
            covered: covered.criteria[at].clone(),
        });
        Ticket {
            name: ticket.name().to_owned(),
            title: ticket.document.title.clone(),
            at: self.at(&ticket.document.place),
            is_own_source: ticket.is_plan,
            criteria: criteria.collect(),
            whole: covered.whole.clone(),
            plans: covered.plans.clone(),
        }
    }

    fn plan(&self, index: usize) -> Plan {
        let Evidence { project, coverage, judgement, standings, .. } = self.evidence;
        let (plan, linked) = (&project.library.plans[index], &project.links.plans[index]);
        let is_result = |it: &&Statement| it.voice != Voice::Step || it.values.iter().any(|it| is_stated(&it));
        let scenarios = plan.scenarios.iter().enumerate().map(|(at, scenario)| {
            let sourced = |value| Sourced {
                value: self.value(value),
                origin: self.origins.of_planned(&judgement.plans[index].scenarios[at], value),
            };
            Scenario {
                id: scenario.ids.first().map(|it| it.written.clone()),
                title: scenario.title.clone(),
                line: scenario.place.start().line,
                last_line: scenario.place.source.line(scenario.extent.end),
                expected: scenario.statements.iter().filter(is_result).map(|it| it.text.clone()).collect(),
                values: scenario.values().filter(is_stated).map(sourced).collect(),
                links: Link::all(&linked.scenarios[at]).collect(),
                tests: coverage.scenarios[index][at].clone(),
            }
        });
        Plan {
            title: plan.document.title.clone(),
            at: self.at(&plan.document.place),
            approval: match standings[index] {
                Standing::NotInUse => None,
                Standing::Unapproved => Some("unapproved"),
                Standing::Approved => Some("approved"),
                Standing::Stale { .. } => Some("stale"),
            },
            links: linked.tickets.iter().map(|&(ticket, by)| Link { ticket: Some(ticket), ..Link::by(by) }).collect(),
            scenarios: scenarios.collect(),
            tests: coverage.plans[index].clone(),
        }
    }

    fn test(&self, index: usize) -> Test {
        let project = self.evidence.project;
        let (test, linked) = (&project.suite.tests[index], &project.links.tests[index]);
        let scenarios = linked.scenarios.iter().map(|&((plan, at), by)| Link {
            plan: Some(plan),
            scenario: Some(at),
            ..Link::by(by)
        });
        let plans = linked.plans.iter().filter(|&&(plan, _)| linked.scenarios.iter().all(|it| it.0.0 != plan));
        let plans = plans.map(|&(plan, by)| Link { plan: Some(plan), ..Link::by(by) });
        // The turns of a loop say the same, unless their values differ.
        let mut seen = FxHashSet::default();
        let is_new = |it: &&suite::Assertion| {
            seen.insert((it.call.span, it.code.span, it.values.iter().map(|it| it.shown.clone()).collect::<Vec<_>>()))
        };
        Test {
            title: test.title.clone(),
            at: self.at(&test.place),
            last_line: test.place.source.line(test.extent.end),
            state: test.state,
            is_asked_for: is_asked_for(self.evidence.job, test.place.source.path()),
            links: scenarios.chain(plans).chain(Link::all(&linked.cover)).collect(),
            resembles: Link::all(&linked.resembled).collect(),
            assertions: test.assertions.iter().filter(is_new).map(|it| self.assertion(index, it)).collect(),
        }
    }

    fn assertion(&self, test: usize, assertion: &suite::Assertion) -> Assertion {
        let sourced = |value| Sourced { value: self.value(value), origin: self.origins.of(self.evidence, test, value) };
        let unknown = assertion.unknown.map(|unknown| Sourced {
            value: Value { value: "…".to_owned(), kind: None, is_negated: false, at: self.at(&assertion.code) },
            origin: if unknown == Unknown::Computed { Origin::Computed } else { Origin::Unresolved },
        });
        let words = assertion.call.text().split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let code: String = words.take(MAX_CODE).collect();
        Assertion {
            code: code
                .strip_suffix(' ')
                .map_or_else(|| format!("{code}…"), |it| it.replace(" .", ".").replace("( ", "(").replace(" )", ")")),
            at: self.at(&assertion.call),
            is_guarded: assertion.is_guarded,
            values: assertion.values.iter().filter(is_stated).map(sourced).chain(unknown).collect(),
        }
    }
}
