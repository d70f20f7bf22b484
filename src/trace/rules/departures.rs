//! A test and its scenario that do not agree.

use super::Findings;
use super::contradictions::{KEEP_TICKET_VALUE, PLAN_CONTRADICTS_TICKET, TEST_CONTRADICTS_TICKET, quoted, stated};
use crate::finding::{Finding, Severity};
use crate::rules::{Check, Level, Rule, rule};
use crate::source::relative;
use crate::trace::Evidence;
use crate::trace::judge::{Aim, Change, Claim, Demand, Dispute, Fate, Side};
use crate::trace::values::words::has_gaps;
use crate::trace::values::{Basis, Element, Kind, Relation, Stance, Value, relate};

pub static TEST_DEPARTS_FROM_PLAN: Rule = rule! {
    name: "test-departs-from-plan",
    summary: "Assert the values that the test's scenario expects.",
    default: Level::Warning,
    check: Check::Trace,
};

pub(super) fn check(evidence: &Evidence, findings: &mut Findings) {
    for (test, verdicts) in evidence.judgement.tests.iter().enumerate() {
        for dispute in &verdicts.disputes {
            match dispute.strayed {
                Side::Plan => of_plan(evidence, findings, dispute),
                Side::Test if is_of_own_criterion(evidence, test, dispute) => {
                    against_ticket(evidence, findings, dispute)
                }
                Side::Test => of_test(evidence, findings, dispute),
            }
        }
        for (demand, fate) in &verdicts.of_scenarios {
            let Fate::Changed(claim, change) = *fate else { continue };
            let is_it =
                |it: &Dispute| std::ptr::eq(it.planned, demand.value) || std::ptr::eq(it.asserted.value, claim.value);
            if !verdicts.disputes.iter().any(is_it)
                && !is_less(demand.value, claim.value, change)
                && !is_ticket_matter(evidence, test, demand, claim)
            {
                depart(findings, demand.value, claim, change, "No ticket settles it");
            }
        }
    }
}

/// The test has a ticket's words, so it is the plan that must change. No criterion was seen to demand them: a warning.
fn of_plan(evidence: &Evidence, findings: &mut Findings, dispute: &Dispute) {
    let message = format!(
        "{} has {}, and a test of this scenario asserts that, but the scenario {}. Write what the ticket says: if the application differs, report that as a possible bug.",
        witness_name(evidence, dispute),
        quoted(dispute.asserted.value),
        stated("expects", dispute.planned, dispute.change),
    );
    let Some(finding) = findings.add(&PLAN_CONTRADICTS_TICKET, &dispute.planned.place, message) else { return };
    finding.severity = Severity::Warning;
    finding.relate(dispute.witness.place.clone(), "the ticket's value");
    finding.relate(dispute.asserted.value.place.clone(), "the test's value");
}

fn is_of_own_criterion(evidence: &Evidence, test: usize, Dispute { witness, is_open, .. }: &Dispute) -> bool {
    let mut own = evidence.project.links.tests[test].cover.criteria.iter();
    !is_open && own.any(|&((ticket, at), _)| (ticket, Some(at)) == (witness.ticket, witness.criterion))
}

/// The test's own criterion has the scenario's value, though it was not seen to demand it: a warning.
fn against_ticket(evidence: &Evidence, findings: &mut Findings, dispute: &Dispute) {
    let message = format!(
        "{} has {}, and so has the scenario, but this test {}. {KEEP_TICKET_VALUE}",
        witness_name(evidence, dispute),
        quoted(dispute.planned),
        stated("asserts", dispute.asserted.value, dispute.change),
    );
    let Some(assertion) = dispute.asserted.assertion else { return };
    let Some(finding) = findings.add(&TEST_CONTRADICTS_TICKET, &assertion.call, message) else { return };
    finding.severity = Severity::Warning;
    finding.relate(dispute.witness.place.clone(), "the ticket's value");
    finding.relate(dispute.planned.place.clone(), "the plan keeps it");
    finding.relate(dispute.asserted.value.place.clone(), "the test's value");
}

fn of_test(evidence: &Evidence, findings: &mut Findings, dispute: &Dispute) {
    let reason = match dispute.is_open {
        true => "The tickets have both".to_owned(),
        false => format!("{} has the scenario's value too", witness_name(evidence, dispute)),
    };
    if let Some(finding) = depart(findings, dispute.planned, dispute.asserted, dispute.change, &reason) {
        finding.relate(dispute.witness.place.clone(), "the ticket's value");
    }
}

fn witness_name(evidence: &Evidence, Dispute { witness, .. }: &Dispute) -> String {
    match witness.criterion {
        Some(at) => evidence.project.criterion_name((witness.ticket, at)),
        None => format!("`{}`", relative(witness.place.source.path(), evidence.job.folder)),
    }
}

fn depart<'a>(
    findings: &'a mut Findings,
    planned: &Value,
    claim: Claim,
    change: Change,
    reason: &str,
) -> Option<&'a mut Finding> {
    let verb = if planned.stance == Stance::Absent { "rules out" } else { "expects" };
    let message = format!(
        "The scenario {verb} {}, but this test {}. {reason}: follow the plan, or have the plan changed.",
        quoted(planned),
        stated("asserts", claim.value, change),
    );
    let finding = findings.add(&TEST_DEPARTS_FROM_PLAN, &claim.assertion?.call, message)?;
    finding.relate(planned.place.clone(), "the plan's value");
    finding.relate(claim.value.place.clone(), "the test's value");
    Some(finding)
}

/// Whether the scenario's value or the test's has been held against a criterion.
fn is_ticket_matter(evidence: &Evidence, test: usize, demand: &Demand, claim: Claim) -> bool {
    // A message is not the ticket's for holding the name of one of its fields.
    let is_about = |claimed: &Value, (wanted, fate): &(Demand, Fate)| {
        let is_part = wanted.value.basis >= Basis::Capitals && wanted.value.wording().len() < claimed.wording().len();
        fate.rests_on(claimed) && !(is_part && matches!(fate, Fate::Met(_)))
    };
    // No other rule misses a value that a criterion only suggests.
    let is_watched = |it: &(Demand, Fate)| it.0.value.basis < Basis::Suggested || matches!(it.1, Fate::Changed(..));
    let of_plan = |it: &(Demand, Fate)| {
        it.0.aim != Aim::Elsewhere
            && !it.0.is_guess
            && is_about(demand.value, it)
            && is_watched(it)
            && !evidence.project.library.tickets[it.0.owner.0].is_plan
    };
    let of_test = |it: &(Demand, Fate)| {
        is_about(claim.value, it) && (matches!(it.1, Fate::Changed(..)) || it.0.aim != Aim::Elsewhere && !it.0.is_guess)
    };
    evidence.judgement.plans[demand.owner.0].scenarios[demand.owner.1].iter().any(of_plan)
        || evidence.judgement.tests[test].of_tickets.iter().any(of_test)
}

/// To assert less of a plan's value is not to replace it.
fn is_less(planned: &Value, asserted: &Value, change: Change) -> bool {
    match change {
        _ if planned.is_notion() => false,
        Change::Truncated => !is_gutted(planned, asserted),
        // A plan that abridges a message need not have its small words right.
        Change::Replaced => {
            planned.texts().any(has_gaps)
                && planned.wording().len() > 2
                && planned.wording().is_within(asserted.wording())
        }
        Change::Widened if asserted.is_bilingual() => true,
        Change::Widened => asserted.kind != Kind::Status && !has_other_choice(planned, asserted),
        _ => false,
    }
}

/// Whether so little of a message is left that it no longer says which message it is.
fn is_gutted(wanted: &Value, stated: &Value) -> bool {
    wanted.element == Element::Message
        && stated.wording().len() * 3 <= wanted.wording().len()
        && stated.wording().len() < 2
}

fn has_other_choice(wanted: &Value, stated: &Value) -> bool {
    stated.choices().any(|it| relate(wanted, &it) == Relation::Different)
}
