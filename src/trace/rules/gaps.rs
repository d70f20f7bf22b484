//! What a ticket asks for that no test has, and what a test has that no ticket asks for.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Findings;
use super::contradictions::{TEST_CONTRADICTS_TICKET, quoted};
use crate::rules::{Check, Level, Rule, rule};
use crate::trace::Evidence;
use crate::trace::coverage::Proof;
use crate::trace::documents::Criterion;
use crate::trace::documents::ids::Id;
use crate::trace::judge::{Demand, Fate, Origin, Origins};
use crate::trace::links::{By, Part};
use crate::trace::suite::State;
use crate::trace::values::{Kind, Stance};

pub static UNASSERTED_REQUIREMENT: Rule = rule! {
    name: "unasserted-requirement",
    summary: "Assert every value that a covered criterion demands.",
    default: Level::Warning,
    check: Check::Trace,
};

pub static UNCOVERED_CRITERION: Rule = rule! {
    name: "uncovered-criterion",
    summary: "Give every criterion a test that runs.",
    default: Level::Warning,
    check: Check::Trace,
};

pub static UNTRACED_VALUE: Rule = rule! {
    name: "untraced-value",
    summary: "Assert only texts that a ticket holds.",
    default: Level::Off,
    check: Check::Trace,
};

const NOT_ASSERTED: &str = "asserts it, so the application could lose it unnoticed. Add the assertion";

pub(super) fn check(evidence: &Evidence, findings: &mut Findings) {
    for (index, ticket) in evidence.project.library.tickets.iter().enumerate() {
        let is_running = |it: &(usize, By)| evidence.project.suite.tests[it.0].state != State::Skipped;
        let of_ticket = &evidence.coverage.tickets[index];
        let tests = of_ticket.criteria.iter().chain([&of_ticket.whole]).flat_map(|it| &it.tests);
        let is_whole = |it: &&(usize, By)| evidence.project.links.tests[it.0].cover.is_whole(index, ticket);
        let has_whole_test =
            tests.clone().any(|it| is_whole(&it)) && (!of_ticket.is_mapped || tests.filter(is_whole).any(is_running));
        // A plan that merely quotes a document does not make all of it its tests' business.
        let is_quoted = !of_ticket.plans.is_empty() && of_ticket.plans.iter().all(|it| it.1 == By::SharedValues);
        let mut seen = FxHashSet::default();
        for (at, criterion) in ticket.criteria.iter().enumerate() {
            let is_covered = !of_ticket.criteria[at].tests.is_empty()
                || !is_quoted && (has_whole_test || criterion.is_general && of_ticket.has_tests);
            if !uncovered(evidence, findings, (index, at)) && is_covered {
                unasserted(evidence, findings, (index, at), &mut seen);
            }
        }
    }
    missed(evidence, findings);
    if evidence.job.config.may_run(&UNTRACED_VALUE) {
        untraced(evidence, findings);
    }
}

/// Returns whether it reported the criterion.
fn uncovered(evidence: &Evidence, findings: &mut Findings, part: Part) -> bool {
    let Evidence { project, coverage, .. } = evidence;
    let (of_ticket, criterion) = (&coverage.tickets[part.0], project.criterion(part));
    let covered = &of_ticket.criteria[part.1];
    let family = |it: &Criterion| it.id.as_ref().map(|id| id.family().to_owned());
    // Rules and fields count only where plans name some of them.
    let is_named = || {
        let siblings = project.library.tickets[part.0].criteria.iter().zip(&of_ticket.criteria);
        criterion.has_written_id() && criterion.id.as_ref().is_some_and(Id::is_criterion)
            || criterion.id.is_some()
                && siblings
                    .filter(|it| family(it.0) == family(criterion))
                    .any(|it| it.1.scenarios.iter().any(|it| it.1 == By::Covers))
    };
    // Where plans go by the ticket's own ids, what has none is the text between them.
    let is_uncited = || {
        let siblings = project.library.tickets[part.0].criteria.iter().zip(&of_ticket.criteria);
        let mut cited = siblings.filter(|it| it.1.scenarios.iter().any(|it| it.1 != By::Wording));
        !criterion.has_written_id() && cited.all(|it| it.0.has_written_id())
    };
    // Before any test is written, a scenario is all that a criterion can have.
    let is_planned = !of_ticket.has_tests && (!covered.scenarios.is_empty() || !of_ticket.whole.scenarios.is_empty());
    if !of_ticket.is_mapped
        || is_planned
        || coverage.is_tested(project, part)
        || criterion.is_general && !is_named()
        || is_uncited()
    {
        return false;
    }
    let reason = match (covered.tests.first(), covered.scenarios.first()) {
        (Some(_), _) => "has only skipped tests, so nothing shows that it holds. Make one of them run",
        (None, Some(_)) => "has a scenario but no test, so nothing shows that it holds. Write the test",
        (None, None) => "has no scenario and no test, so nothing shows that it holds. Add a scenario that covers it",
    };
    let message = format!("{} {reason}.", project.criterion_name(part));
    let Some(finding) = findings.add(&UNCOVERED_CRITERION, &criterion.place, message) else { return false };
    if let Some(&(scenario, _)) = covered.scenarios.first() {
        finding.relate(project.scenario(scenario).place.clone(), "its scenario");
    } else if let Some(&(plan, _)) = of_ticket.plans.first() {
        finding.relate(project.library.plans[plan].document.place.clone(), "the ticket's plan");
    }
    if let Some(&(test, _)) = covered.tests.first() {
        finding.relate(project.suite.tests[test].place.clone(), "the skipped test");
    }
    true
}

/// `seen` keeps a text that a criterion repeats from being reported twice.
fn unasserted<'a>(
    evidence: &Evidence<'a>,
    findings: &mut Findings,
    part: Part,
    seen: &mut FxHashSet<(usize, &'a str)>,
) {
    let Evidence { project, coverage, judgement, .. } = evidence;
    let values =
        project.criterion(part).values().filter(|it| it.is_required() && !it.is_damaged() && !it.is_placeholder());
    // A document without a key describes the whole application: any test at all may be the one to check its URLs.
    let is_named = !project.criterion(part).is_general || !coverage.tickets[part.0].criteria[part.1].tests.is_empty();
    let is_ticket = project.library.tickets[part.0].key.is_some();
    for value in
        values.filter(|it| (is_named || is_ticket || it.kind == Kind::Text) && seen.insert((part.1, &it.shown)))
    {
        let (proof, test) = coverage.proof(value);
        let reason = match (proof, test.map(|it| &project.suite.tests[it])) {
            (Proof::Asserted | Proof::Unresolved, _) => continue,
            (Proof::Contradicted, Some(test)) if findings.runs(&TEST_CONTRADICTS_TICKET, &test.place) => continue,
            (Proof::Skipped, _) => "only a skipped test asserts it. Make that test run",
            (Proof::Guarded, _) => "the only assertion of it can be bypassed. Assert it without the guard",
            _ => &format!("no linked test {NOT_ASSERTED}"),
        };
        let message = format!("{} demands {}, but {reason}.", project.criterion_name(part), quoted(value));
        let Some(finding) = findings.add(&UNASSERTED_REQUIREMENT, &value.place, message) else { continue };
        let of_ticket = &coverage.tickets[part.0];
        let verdict =
            test.and_then(|it| judgement.tests[it].of_tickets.iter().find(|it| std::ptr::eq(it.0.value, value)));
        match (
            verdict.and_then(|it| it.1.claim()),
            of_ticket.criteria[part.1].tests.first().or(of_ticket.whole.tests.first()),
        ) {
            (Some(claim), _) => {
                finding.relate(
                    claim.assertion.map_or(&claim.value.place, |it| &it.call).clone(),
                    "the assertion that does not count",
                );
            }
            (_, Some(&(test, _))) => {
                finding.relate(project.suite.tests[test].place.clone(), "a linked test");
            }
            _ => {}
        }
    }
}

/// What the criteria that unlinked tests resemble demand, and the whole suite lacks.
fn missed(Evidence { project, judgement, .. }: &Evidence, findings: &mut Findings) {
    let told: FxHashSet<_> = findings.found.iter().map(|it| (Arc::as_ptr(&it.place.source), it.place.span)).collect();
    let changed = judgement
        .tests
        .iter()
        .flat_map(|it| &it.of_tickets)
        .filter(|it| it.0.is_guess && matches!(it.1, Fate::Changed(..)));
    // An epic repeats the criteria of its stories.
    let mut seen: FxHashSet<&str> = changed.map(|it| it.0.value.shown.as_str()).collect();
    for (test, verdicts) in project.suite.tests.iter().zip(&judgement.tests) {
        let is_new = |it: &&Demand| {
            let place = &it.value.place;
            !told.contains(&(Arc::as_ptr(&place.source), place.span)) && !it.value.is_damaged()
        };
        for demand in verdicts.missed.iter().filter(is_new).filter(|it| seen.insert(&it.value.shown)) {
            let message = format!(
                "{} demands {}, but no test {NOT_ASSERTED}.",
                project.criterion_name(demand.owner),
                quoted(demand.value)
            );
            let Some(finding) = findings.add(&UNASSERTED_REQUIREMENT, &demand.value.place, message) else { continue };
            finding.relate(test.place.clone(), "a test that seems to be of this criterion");
        }
    }
}

fn untraced(evidence: &Evidence, findings: &mut Findings) {
    let origins = Origins::new(evidence.project);
    for (at, test) in evidence.project.suite.tests.iter().enumerate() {
        for assertion in &test.assertions {
            for value in assertion
                .values
                .iter()
                .filter(|it| it.kind == Kind::Text && it.stance == Stance::Expected && !it.is_damaged())
            {
                let remedy = match origins.of(evidence, at, value) {
                    Origin::Plan => "only in the plan, not in any ticket",
                    Origin::Nowhere => "in no ticket",
                    Origin::Against
                        if !findings.runs(&TEST_CONTRADICTS_TICKET, &assertion.call)
                            && !origins.is_in_a_ticket(value) =>
                    {
                        "in no ticket"
                    }
                    _ => continue,
                };
                let message = format!(
                    "{} is {remedy}, so it may only be what the application happens to show. Have it added to the ticket, or assert the ticket's text.",
                    quoted(value)
                );
                if let Some(finding) = findings.add(&UNTRACED_VALUE, &assertion.call, message) {
                    finding.relate(value.place.clone(), "the test's value");
                }
            }
        }
    }
}
