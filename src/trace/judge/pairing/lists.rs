//! Names that a document lists. The others of its list show where each one should be.

use super::labels::is_written_in;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::meeting::meets;
use crate::trace::judge::shape::{Fit, fit, is_message, letters, without_figures};
use crate::trace::judge::{Aim, Change, Claim, Demand, Fate};
use crate::trace::prose::Voice;
use crate::trace::suite::Assertion;
use crate::trace::values::words::{fixed_parts, has_phrase, normal};
use crate::trace::values::{Basis, Element, Kind, Relation, Stance, Value, relate};

/// How far apart two claims or assertions may be to stand side by side.
const REACH: usize = 2;
/// Among more pairs than this, place says nothing.
const MAX_PAIRS: usize = 2_000;

pub fn is_listable(value: &Value) -> bool {
    value.basis >= Basis::Capitals || value.element == Element::Field
}

impl<'a> Hearing<'a> {
    /// Pairs a listed name with a text that has only a part of it, allows another, or is found by that very name.
    pub fn pair_names(&self, open: &[usize], fates: &mut [Option<Fate<'a>>]) {
        if self.is_of_scenario || open.len() * self.claims.len() > MAX_PAIRS {
            return;
        }
        // "Item total" holds the name "total", but need not be it.
        let is_met_in_passing = |&at: &usize| {
            let wanted = self.demands[at].value;
            matches!(fates[at], Some(Fate::Met(it)) if wanted.basis == Basis::Described && !is_labelled(wanted, it.value))
        };
        let doubtful: Vec<usize> =
            (0..self.demands.len()).filter(is_met_in_passing).take(MAX_PAIRS / self.claims.len().max(1)).collect();
        for &at in open.iter().chain(&doubtful) {
            let demand = &self.demands[at];
            let is_name = demand.value.kind == Kind::Text && demand.value.basis >= Basis::Capitals;
            let is_met = doubtful.contains(&at) && self.claims.iter().any(|it| is_labelled(demand.value, it.value));
            if is_met
                || matches!(fates[at], Some(Fate::Changed(..) | Fate::Guarded(_)))
                || !is_name
                || demand.value.stance != Stance::Expected
            {
                continue;
            }
            let is_choice = |it: &Claim| it.assertion.is_none() && it.value.is_stated() && it.value.forms.len() > 1;
            let texts = self
                .claims
                .iter()
                .filter(|it| it.value.kind == Kind::Text && (it.value.stance == Stance::Expected || is_choice(it)));
            let mut changes = texts.filter_map(|claim| Some((claim, self.change_of_name(demand, claim)?)));
            let changed =
                changes.find(|it| self.is_result(it.0) && !Self::is_taken(it.0, fates) && !self.may_be_met(demand));
            fates[at] = changed.map(|(claim, change)| Fate::Changed(*claim, change)).or(fates[at]);
        }
    }

    fn change_of_name(&self, demand: &Demand, claim: &Claim) -> Option<Change> {
        let (wanted, stated) = (demand.value, claim.value);
        let (name, is_found_by_it) = (wanted.wording(), wanted.wording().is_within(&stated.subject));
        if name.is_empty() || !name.meets(stated.wording()) && !is_found_by_it || fit(wanted, stated) == Fit::Clash {
            return None;
        }
        let is_fellow = |it: &Value| self.fellows(demand).any(|fellow| meets(fellow.value, it));
        let is_beside_fellow = || self.fellows(demand).any(|it| self.is_beside(it.value, claim));
        match relate(wanted, stated) {
            Relation::Wider => {
                let is_other = |it: &Value| relate(wanted, it) == Relation::Different && !name.is_within(it.wording());
                let is_sure = demand.aim <= Aim::Inferred || is_found_by_it || is_beside_fellow();
                (is_sure
                    && stated.choices().any(|it| is_labelled(wanted, &it))
                    && stated.choices().any(|it| is_other(&it)))
                .then_some(Change::Widened)
            }
            Relation::Fragment
                if stated.wording().is_within(name) && stated.wording() != name && !is_fellow(stated) =>
            {
                let is_in_title = || wanted.texts().any(|it| has_phrase(&normal(self.written_title), it));
                let is_its_control = || {
                    let is_own = |it: &Demand| it.aim <= Aim::Inferred && it.value.forms == stated.forms;
                    demand.aim == Aim::Named
                        && fit(wanted, stated) == Fit::Same
                        && wanted.element == Element::Control
                        && !self.demands.iter().any(is_own)
                };
                let is_prose = claim.assertion.is_none()
                    && stated.basis != Basis::Marked
                    && (stated.basis != wanted.basis || demand.aim > Aim::Inferred)
                    || wanted.element == Element::Control && stated.element != Element::Control && !is_in_title();
                (!is_prose && (is_in_title() || is_beside_fellow() || is_its_control())).then_some(Change::Truncated)
            }
            // `.tax-label` has "Service fee: $2".
            Relation::Different if claim.assertion.is_some() && is_found_by_it => {
                let is_label = stated.shown.contains(':') && !stated.shown.starts_with('/') && !is_fellow(stated);
                (is_label && !wanted.subject.with(name).meets(stated.wording()) && is_beside_fellow())
                    .then_some(Change::Replaced)
            }
            _ => None,
        }
    }

    /// The other names of a demand's list.
    pub fn fellows(&self, demand: &Demand) -> impl Iterator<Item = &Demand<'a>> {
        let (wanted, owner) = (demand.value, demand.owner);
        let sort = |it: &Value| (it.kind, it.element, it.stance, it.basis);
        self.demands.iter().filter(move |it| {
            let is_in_list =
                it.owner == owner && (wanted.basis != Basis::Described || it.value.subject == wanted.subject);
            is_in_list && sort(it.value) == sort(wanted) && it.value.forms != wanted.forms
        })
    }

    /// Whether a name is stated, or selected, close to a claim.
    fn is_beside(&self, name: &Value, claim: &Claim) -> bool {
        let at = self.claims.iter().position(|it| std::ptr::eq(it.value, claim.value));
        let is_it = |it: &Claim| it.value.is_stated() && !std::ptr::eq(it.value, claim.value) && meets(name, it.value);
        around(&self.claims, at).iter().any(is_it) || self.is_selected_beside(name, claim)
    }

    /// Whether an assertion close to a claim has a name only in its selector, as the test id `lastName` does.
    fn is_selected_beside(&self, name: &Value, claim: &Claim) -> bool {
        let at = claim.assertion.and_then(|own| self.assertions.element_offset(own));
        let is_it =
            |it: &Assertion| it.values.is_empty() && it.subject.shared(name.wording()) * 2 > name.wording().len();
        name.element == claim.value.element && around(self.assertions, at).iter().any(is_it)
    }

    /// Whether a claim is in one sentence with another name of the demand's list.
    pub fn is_in_sentence_with_fellow(&self, demand: &Demand, claim: &Claim) -> bool {
        let mut values = self.statements.iter().filter(|it| it.holds(claim.value)).flat_map(|it| &it.values);
        values.any(|it| self.fellows(demand).any(|fellow| meets(fellow.value, it)))
    }

    /// Whether all the other names of the demand's list are stated, and the claim is stated just as they are.
    pub fn completes_list(&self, demand: &Demand, claim: &Claim) -> bool {
        let (wanted, stated) = (demand.value, claim.value);
        let is_alike = |other: &Claim| {
            let sort = |it: &Value| (it.element, it.stance, it.moment, it.basis);
            // A test proves a field by filling it in too, so only one assertion that goes through them all is a list.
            let code = |it: &Claim| it.assertion.map(|it| it.code.span).filter(|_| wanted.element == Element::Field);
            sort(other.value) == sort(stated)
                && code(other) == code(claim)
                && (stated.element != Element::Unknown
                    || other.value.subject == stated.subject
                    || self.statements.iter().any(|it| it.holds(stated) && it.holds(other.value)))
        };
        let is_planned_field = claim.assertion.is_none() && [wanted.element, stated.element] == [Element::Field; 2];
        let is_in_results = |name: &Value| {
            let mut results = self.statements.iter().filter(|it| it.voice == Voice::Result);
            is_planned_field && results.any(|it| name.texts().any(|name| has_phrase(&normal(&it.text), name)))
        };
        let is_stated = |name: &Value| {
            self.claims.iter().any(|it| is_alike(it) && meets(name, it.value))
                || is_in_results(name)
                || self.is_selected_beside(name, claim)
        };
        let fellows = || self.fellows(demand);
        is_listable(wanted)
            && (!is_message(stated) || is_message(wanted))
            && fellows().count() > usize::from(demand.aim != Aim::Named && wanted.element != Element::Control)
            && fellows().all(|it| is_stated(it.value))
            && !is_in_results(wanted)
            && !String::from_iter(letters(stated)).contains(&String::from_iter(letters(wanted)))
            && !self.is_addition(demand, claim)
            && (wanted.basis != Basis::Described || self.stands_among(demand, claim))
            && match relate(wanted, stated) {
                Relation::Fragment => is_planned_field && stated.wording().len() * 2 < wanted.wording().len(),
                relation => relation == Relation::Different && !is_written_in(demand, stated),
            }
    }

    /// Whether a bare name stands among those of a list that is only described, and is no other word for what it lacks.
    /// Separate assertions may as well be of the data, unless the scenario has the name.
    fn stands_among(&self, demand: &Demand, claim: &Claim) -> bool {
        let (wanted, stated) = (demand.value, claim.value);
        let is_listed = |it: &Claim| !it.value.wording().is_empty() && it.value.wording().is_within(&wanted.subject);
        let is_beside =
            |pair: &[Claim]| pair.iter().any(|it| std::ptr::eq(it.value, stated)) && pair.iter().any(is_listed);
        // `Billing details:` stands as `Shipping details:` does, with a value under each.
        let is_caption = |it: &Claim| it.value.shown.ends_with(":\"");
        let is_captioned = || is_caption(claim) && self.claims.iter().any(|it| is_caption(it) && is_listed(it));
        let (name, given): (String, String) = (letters(wanted).collect(), letters(stated).collect());
        let mut rest = name.chars();
        let is_abbreviation = given.chars().all(|letter| rest.any(|it| it == letter));
        (claim.assertion.is_none_or(|it| it.values.len() > 2)
            || self.is_planned(demand, claim)
            || fit(wanted, stated) == Fit::Same
            || stated.shown.ends_with(":\""))
            && stated.wording().len() <= 2
            && !stated.shown.contains(|it: char| it.is_ascii_digit())
            && !is_abbreviation
            && !wanted.subject.without(wanted.wording()).meets(stated.wording())
            && (wanted.element != Element::Control || stated.element == Element::Control)
            && !wanted.wording().meets(&stated.subject)
            && (self.claims.windows(2).any(is_beside) || is_captioned())
    }
}

/// Whether a text is a name, with nothing after it but figures.
fn is_labelled(name: &Value, text: &Value) -> bool {
    let is_it = |text: &str| name.texts().any(|it| it == without_figures(text));
    text.texts().flat_map(fixed_parts).any(is_it)
}

fn around<T>(items: &[T], at: Option<usize>) -> &[T] {
    at.map_or(&[], |at| &items[at.saturating_sub(REACH)..items.len().min(at + REACH + 1)])
}
