//! A value that a plan or a test has changed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Findings;
use crate::finding::{Finding, Severity};
use crate::rules::{Check, Level, Rule, rule};
use crate::trace::Evidence;
use crate::trace::coverage::Proof;
use crate::trace::judge::{Aim, Change, Claim, Demand, Fate};
use crate::trace::values::{Basis, Element, Kind, Stance, Value};

pub static TEST_CONTRADICTS_TICKET: Rule = rule! {
    name: "test-contradicts-ticket",
    summary: "Assert the value that the ticket demands, whatever the application shows.",
    default: Level::Error,
    check: Check::Trace,
};

pub static PLAN_CONTRADICTS_TICKET: Rule = rule! {
    name: "plan-contradicts-ticket",
    summary: "Expect in a plan what its ticket demands.",
    default: Level::Error,
    check: Check::Trace,
};

/// The longest that a value is quoted, in characters.
const MAX_QUOTED: usize = 300;
pub(super) const KEEP_TICKET_VALUE: &str =
    "Assert the ticket's value, let the test fail, and report the difference as a possible bug.";
/// A criterion that is about one thing has no more content words than this.
const MAX_PLAIN_CRITERION: usize = 20;

pub(super) fn check(evidence: &Evidence, findings: &mut Findings) {
    let judgement = &evidence.judgement;
    // One scenario of many may well check that a message stays away in its own case.
    let of_plans = judgement.plans.iter().flat_map(|it| it.scenarios.iter().flatten());
    let planned: FxHashSet<*const Value> =
        of_plans.filter(|it| matches!(it.1, Fate::Met(_))).map(|it| std::ptr::from_ref(it.0.value)).collect();
    for (plan, verdicts) in judgement.plans.iter().enumerate() {
        let of_scenarios =
            verdicts.scenarios.iter().enumerate().flat_map(|(at, it)| it.iter().map(move |it| (it, Some(at))));
        for ((demand, fate), scenario) in of_scenarios.chain(verdicts.copies.iter().map(|it| (it, None))) {
            let Fate::Changed(claim, change) = *fate else { continue };
            if change != Change::Denied || !planned.contains(&std::ptr::from_ref(demand.value)) {
                in_plan(evidence, findings, (demand, claim, change), plan, scenario);
            }
        }
    }
    for test in 0..judgement.tests.len() {
        against_ticket(evidence, findings, test);
    }
}

fn in_plan(
    evidence: &Evidence,
    findings: &mut Findings,
    (demand, claim, change): (&Demand, Claim, Change),
    plan: usize,
    scenario: Option<usize>,
) {
    let (who, verb) = if scenario.is_some() { ("this scenario", "expects") } else { ("the plan's copy of it", "has") };
    let message = format!(
        "{}, but {who} {}. Write what the ticket says: if the application differs, report that as a possible bug.",
        demanded(evidence, demand),
        stated(verb, claim.value, change),
    );
    let Some(finding) = findings.add(&PLAN_CONTRADICTS_TICKET, &claim.value.place, message) else { return };
    point_at_ticket(finding, demand, claim.value, change);
    if claim.value.basis == Basis::Capitals && change == Change::Truncated {
        finding.severity = Severity::Warning;
    }
    for &(test, _) in scenario.iter().flat_map(|&at| &evidence.coverage.scenarios[plan][at]).take(3) {
        let mut verdicts = evidence.judgement.tests[test].of_tickets.iter();
        if let Some((_, Fate::Changed(Claim { assertion: Some(assertion), .. }, _))) =
            verdicts.find(|it| std::ptr::eq(it.0.value, demand.value))
        {
            finding.relate(assertion.call.clone(), "the test that follows the plan");
        }
    }
}

fn against_ticket(evidence: &Evidence, findings: &mut Findings, test: usize) {
    for (demand, fate) in &evidence.judgement.tests[test].of_tickets {
        let Fate::Changed(claim @ Claim { assertion: Some(assertion), .. }, change) = *fate else { continue };
        let scenarios = evidence.project.links.tests[test].scenarios.iter();
        let mut verdicts = scenarios.flat_map(|&((plan, at), _)| &evidence.judgement.plans[plan].scenarios[at]);
        let planned = verdicts.find(|it| std::ptr::eq(it.0.value, demand.value)).map(|it| it.1);
        let is_kept = matches!(planned, Some(Fate::Met(_)));
        let is_other_case =
            change == Change::Denied && !is_kept && evidence.coverage.proof(demand.value).0 == Proof::Asserted;
        // A value that a Gherkin step hands to its definition is written once, in the plan.
        let is_the_plan = matches!(planned, Some(Fate::Changed(own, _)) if Arc::ptr_eq(&own.value.place.source, &claim.value.place.source));
        if is_other_case || is_the_plan && findings.runs(&PLAN_CONTRADICTS_TICKET, &claim.value.place) {
            continue;
        }
        let message = format!(
            "{}, but this test {}. {KEEP_TICKET_VALUE}",
            demanded(evidence, demand),
            stated("asserts", claim.value, change),
        );
        let Some(finding) = findings.add(&TEST_CONTRADICTS_TICKET, &assertion.call, message) else { continue };
        point_at_ticket(finding, demand, claim.value, change);
        match planned {
            Some(Fate::Met(own)) => {
                finding.relate(own.value.place.clone(), "the plan keeps it");
            }
            Some(Fate::Changed(own, _)) => {
                finding.relate(own.value.place.clone(), "the plan changes it");
            }
            _ => {}
        }
        finding.relate(claim.value.place.clone(), "the test's value");
    }
}

fn point_at_ticket(finding: &mut Finding, demand: &Demand, stated: &Value, change: Change) {
    if demand.is_guess
        || demand.is_in_doubt
        || stated.is_bilingual()
        || is_only_described(demand)
        || change == Change::Replaced && may_be_other_part(demand, stated)
    {
        finding.severity = Severity::Warning;
    }
    finding.relate(demand.value.place.clone(), "the ticket's value");
}

/// A ticket that does not quote a value may only be describing it, which leaves room for doubt.
fn is_only_described(Demand { value, aim, .. }: &Demand) -> bool {
    value.basis >= Basis::Capitals
        && (*aim != Aim::Named
            || matches!(value.element, Element::Field | Element::Message)
            || value.basis == Basis::Described && value.kind == Kind::Text)
}

/// A criterion that lays out a whole page has many tests, and a text unlike the demanded one may be of another part.
fn may_be_other_part(demand: &Demand, stated: &Value) -> bool {
    let wanted = demand.value;
    let texts = demand.passage_values().filter(|it| it.kind == Kind::Text);
    let is_unlike = match wanted.element {
        Element::Control => stated.element != Element::Control,
        Element::Unknown | Element::Field => wanted.wording().likeness(stated.wording()) < 0.6,
        _ => false,
    };
    wanted.kind == Kind::Text && is_unlike && demand.passage.topic().len() > MAX_PLAIN_CRITERION && texts.count() > 2
}

fn demanded(evidence: &Evidence, demand: &Demand) -> String {
    let verb = if demand.value.stance == Stance::Absent { "rules out" } else { "demands" };
    let guess = if demand.is_guess { " (not linked, but alike)" } else { "" };
    format!("{}{guess} {verb} {}", evidence.project.criterion_name(demand.owner), quoted(demand.value))
}

pub fn stated(verb: &str, value: &Value, change: Change) -> String {
    let (is_negated, value) = (value.stance == Stance::Absent, quoted(value));
    match change {
        Change::Widened if is_negated => format!("accepts anything but {value}"),
        Change::Replaced | Change::Affirmed => format!("{verb} {value}"),
        Change::Truncated => format!("{verb} only {value}"),
        Change::Widened => format!("accepts {value}"),
        Change::Denied => format!("{verb} that {value} is absent"),
    }
}

pub fn quoted(value: &Value) -> String {
    let shown = match value.shown.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{}…", &value.shown[..end]),
        None => value.shown.clone(),
    };
    if value.kind == Kind::Status { format!("status {shown}") } else { shown }
}
