//! Whether the ticket, or the scenario, has a place for a claim. Only one that has none can stand in for a demand.

use std::cell::LazyCell;

use super::Hearing;
use super::meeting::{is_equal, meets};
use crate::trace::judge::shape::is_slashed;
use crate::trace::judge::{Aim, Claim, Demand};
use crate::trace::values::words::HOLE;
use crate::trace::values::{Basis, Element, Form, Kind, Moment, Relation, Stance, Value, relate};

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// It is nowhere in the ticket.
    Free,
    /// The ticket says that it is what the application has today.
    Outdated,
    /// Another criterion demands it.
    Borrowed,
    Explained,
}

/// A name that the test has put together, as from the time, is its own wherever it turns up.
fn is_made_up(input: &Value) -> bool {
    input.wording().len() > 1 && input.texts().any(|it| it.contains(HOLE))
}

impl Hearing<'_> {
    pub fn standing(&self, claim: &Claim) -> Standing {
        let stated = claim.value;
        if !self.is_result(claim) {
            return Standing::Explained;
        }
        let is_its_field = |it: &Demand| {
            (it.value.element, it.value.kind) == (Element::Property, stated.kind)
                && it.aim <= Aim::Inferred
                && it.value.subject.is_within(&stated.subject)
        };
        if stated.kind == Kind::Flag || stated.kind == Kind::Number && self.demands.iter().any(is_its_field) {
            let is_demanded = self
                .demands
                .iter()
                .any(|it| it.aim <= Aim::Inferred && it.value.is_stated() && meets(it.value, stated));
            return if is_demanded { Standing::Explained } else { Standing::Free };
        }
        if stated.stance == Stance::Absent {
            return Standing::Free;
        }
        let is_aimed = self.demands.iter().any(|it| it.aim <= Aim::Inferred);
        // "Hold is frozen" is cut from a message, though it has the status "Frozen" in it.
        let is_cut = LazyCell::new(|| {
            let mut aimed = self.demands.iter().filter(|it| it.aim <= Aim::Inferred && it.value.is_required());
            aimed.any(|it| {
                stated.wording().is_within(it.value.wording()) && relate(it.value, stated) == Relation::Fragment
            })
        });
        let mut standing = Standing::Free;
        let others = self.asides.iter().map(|&it| (it, Aim::Elsewhere));
        let known = self.demands.iter().map(|it| (it.value, it.aim)).chain(others);
        for (known, aim) in known.filter(|it| self.accounts_for(it.0, it.1, stated, || *is_cut)) {
            match known.stance {
                Stance::Outdated => standing = Standing::Outdated,
                Stance::Absent => {}
                // The page that a step opens can still be the wrong one to end on.
                Stance::Input | Stance::Mentioned | Stance::Limit
                    if stated.kind != Kind::Text
                        && (!self.is_of_scenario || known.stance != Stance::Mentioned)
                        && stated.moment == Moment::Outcome
                        && (stated.kind == Kind::Url || aim > Aim::Inferred) => {}
                _ if aim > Aim::Inferred && is_aimed && (known.is_stated() || stated.kind != Kind::Text) => {
                    standing = if standing == Standing::Free { Standing::Borrowed } else { standing };
                }
                _ => return Standing::Explained,
            }
        }
        standing
    }

    /// Whether a claim says clearly what the application must show.
    pub fn is_result(&self, claim: &Claim) -> bool {
        let stated = claim.value;
        let is_typed = |it: &Claim| {
            // A sentence is no echo of a number that it happens to hold.
            let may_echo = || it.value.kind == stated.kind || stated.wording().len() <= 2;
            it.value.stance == Stance::Input
                && it.value.element != Element::Control
                && may_echo()
                && (is_equal(it.value, stated)
                    || is_made_up(it.value) && it.value.wording().is_within(stated.wording()))
        };
        let is_open_ended =
            stated.stance == Stance::Limit && matches!(stated.forms[..], [Form::Range(_, f64::INFINITY)]);
        let is_expected = matches!(stated.stance, Stance::Expected | Stance::Absent)
            || claim.assertion.is_none() && (stated.stance == Stance::Implied || is_open_ended);
        is_expected
            && stated.basis != Basis::Described
            && stated.moment != Moment::SetUp
            && !stated.is_damaged()
            && !(stated.kind == Kind::Text && (is_slashed(stated, self.statements) || self.claims.iter().any(is_typed)))
    }

    fn accounts_for(&self, known: &Value, aim: Aim, stated: &Value, is_cut: impl Fn() -> bool) -> bool {
        if known.kind != Kind::Text {
            // A page on the way is accounted for once, and can still be the wrong one to end on.
            let is_earlier =
                |it: &Claim| it.assertion.is_some() && it.value.moment < stated.moment && meets(known, it.value);
            let is_passed = || {
                self.is_of_scenario
                    && known.is_destination()
                    && known.moment < stated.moment
                    && self.claims.iter().any(is_earlier)
            };
            return known.kind == stated.kind
                && if known.is_stated() { meets(known, stated) } else { is_equal(known, stated) }
                && !is_passed();
        }
        let (words, given) = (known.wording(), stated.wording());
        let is_far = aim == Aim::Elsewhere && words.len() > 2 && words.shared(given) * 2 < words.len();
        // A bare name does not account for each text that has it.
        let is_bare = known.basis == Basis::Described || known.basis == Basis::Capitals && self.is_of_scenario;
        if is_far || is_bare && (words != given || aim == Aim::Elsewhere) {
            return false;
        }
        let is_same = stated.kind == Kind::Text && is_equal(known, stated)
            || known.is_stated() && words.len() * 2 >= given.len() && meets(known, stated) && !is_cut();
        // A record has one state in the end, so that of another criterion is as wrong as any.
        let is_state =
            |it: &Value| it.kind == Kind::Text && it.element != Element::Message && it.subject.has_any("status state");
        let is_rival = || is_state(stated) && self.demands.iter().any(|it| it.aim == Aim::Named && is_state(it.value));
        is_same && !(aim == Aim::Elsewhere && known.is_stated() && is_rival())
    }
}
