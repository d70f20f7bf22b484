//! Short texts, such as a button's name or a status. A changed one rarely keeps a word, so only its place gives it away.

use super::conflict::{Fit, fit, is_message, is_sentence_case};
use super::hearing::{Hearing, Standing, is_equal};
use super::{Aim, Change, Claim, Demand, Fate};
use crate::trace::documents::Passage;
use crate::trace::suite::Assertion;
use crate::trace::values::words::{Topic, fixed_parts, has_phrase, is_unspaced};
use crate::trace::values::{Element, Kind, Stance, Value};

/// Words around a value that do not say which thing has it.
const ANY_THING: &str = "button btn link text label page visible displayed display present appear read say contain \
    user click after message error div span data id item list row cell heading header title change available expect \
    first name value content body response json main container not no all each 1 2 3";

/// Among more pairs than this, place says nothing.
const MAX_PAIRS: usize = 200;

impl<'a> Hearing<'a> {
    /// Pairs a demanded text with the one text that is stated of the same thing and that nothing accounts for.
    pub(super) fn pair_labels(&self, open: &[usize], spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        let is_text = |it: &Value| it.kind == Kind::Text && it.stance == Stance::Expected && !it.wording.is_empty();
        let is_wanted = |&at: &usize| {
            let demand = &self.demands[at];
            fates[at].is_none() && demand.aim <= Aim::Inferred && is_text(demand.value) && !self.may_be_met(demand)
        };
        let wanted: Vec<usize> = open.iter().copied().filter(is_wanted).collect();
        if wanted.is_empty() || wanted.len() * spare.len() > MAX_PAIRS {
            return;
        }
        let is_taken = |claim: &Claim| {
            fates.iter().any(|it| matches!(it, Some(Fate::Changed(own, _)) if own.value.forms == claim.value.forms))
        };
        let is_free = |it: &&(Claim, Standing)| it.1 == Standing::Free && is_text(it.0.value) && !is_taken(&it.0);
        let mut stated: Vec<Claim> = spare.iter().filter(is_free).map(|it| it.0).collect();
        stated.dedup_by_key(|it| &it.value.forms);
        let any_thing = Topic::of(ANY_THING);
        let mut pairs = Vec::new();
        for &at in &wanted {
            let demand = &self.demands[at];
            let thing = demand.value.subject.without(&any_thing);
            let rank = |claim: &Claim| Some((self.closeness(demand, claim, &thing)?, self.is_planned(demand, claim)));
            let ranked = stated.iter().filter_map(|it| Some((rank(it)?, at, *it)));
            pairs.extend(ranked);
        }
        // Each of the two must be the other's only best match. Two criteria may demand the same text.
        let forms = |at: usize| &self.demands[at].value.forms;
        pairs.sort_by_key(|it| std::cmp::Reverse(it.0));
        for (index, &(rank, at, claim)) in pairs.iter().enumerate() {
            let is_rival = |(other, it): (usize, &(_, usize, Claim))| match (
                forms(it.1) == forms(at),
                std::ptr::eq(it.2.value, claim.value),
            ) {
                (true, true) => other < index,
                (false, false) => false,
                _ => it.0 >= rank,
            };
            if !pairs.iter().enumerate().any(is_rival) {
                fates[at] = Some(Fate::Changed(claim, Change::Replaced));
            }
        }
    }

    /// Whether an assertion that has no text, such as one on the test id `checkout`, may be about the demanded thing.
    fn may_be_met(&self, demand: &Demand) -> bool {
        let is_about = |it: &Assertion| it.values.is_empty() && it.subject.shared(&demand.value.wording) > 0;
        let is_named = |it: &Claim| it.value.stance == Stance::Absent && is_equal(demand.value, it.value);
        self.doubt(demand).is_some() || self.claims.iter().any(is_named) || self.assertions.iter().any(is_about)
    }

    fn closeness(&self, demand: &Demand, claim: &Claim, thing: &Topic) -> Option<Closeness> {
        let (wanted, stated) = (demand.value, claim.value);
        let fit = fit(wanted, stated);
        let is_in_title = wanted.wording.without(&self.title).is_empty();
        let is_placed = stated.moment >= wanted.moment || is_in_title || self.is_planned(demand, claim);
        // What the title or the document speaks of in its own words is another thing, checked in its own right.
        let is_spoken_of = || {
            stated.wording.without(&self.circumstances).is_empty()
                || stated.wording.without(demand.passage.topic()).is_empty()
                || stated.texts().flat_map(fixed_parts).any(|it| has_phrase(demand.document.words(), it))
        };
        if fit == Fit::Clash
            || is_other_control(wanted, stated)
            || has_accents(wanted) != has_accents(stated)
            || !is_placed
            || self.is_addition(demand, claim)
            || self.is_other_case(demand)
            || self.is_sibling(demand, stated)
            || is_spoken_of()
        {
            return None;
        }
        match () {
            // `signOutButton` still has its old name.
            () if wanted.wording.len() > 1 && wanted.wording.without(&stated.subject).is_empty() => {
                Some(Closeness::Subject)
            }
            // Without spaces, the words around a value are its whole clause.
            () if thing.shared(&stated.subject) > 0 && !wanted.shown.contains(is_unspaced) => Some(Closeness::Subject),
            () if fit == Fit::Same && wanted.element == Element::Control => Some(Closeness::Element),
            () => (self.is_planned(demand, claim) && (fit == Fit::Same || are_of_one_shape(wanted, stated)))
                .then_some(Closeness::Plan),
        }
    }

    /// Whether the test's scenario expects the demanded value, and has no word of the claim.
    fn is_planned(&self, demand: &Demand, claim: &Claim) -> bool {
        let is_new = |topic: &Topic| !claim.value.wording.without(topic).is_empty();
        self.is_of_scenario && demand.aim == Aim::Named
            || self.planned.iter().any(|(kept, fate, scenario)| {
                std::ptr::eq(*kept, demand.value) && matches!(fate, Fate::Met(_)) && is_new(scenario.topic())
            })
    }
}

/// Whether two texts of which little else is known could fill the same place: a book's name is not a notice.
fn are_of_one_shape(wanted: &Value, stated: &Value) -> bool {
    let length = |it: &Value| it.shown.split(' ').count();
    let is_name = |it: &Value| !is_message(it) && (length(it) == 1 || !is_sentence_case(&it.shown));
    length(wanted).max(length(stated)) <= 2 * length(wanted).min(length(stated))
        && wanted.element != Element::Control
        && !(is_message(wanted) && is_name(stated))
}

/// A text in another language is a translation, for all that can be told.
fn has_accents(value: &Value) -> bool {
    value.shown.contains(|it: char| it.is_alphabetic() && !it.is_ascii())
}

/// A link does not stand in for a button.
fn is_other_control(wanted: &Value, stated: &Value) -> bool {
    let roles = ["button btn", "link", "tab", "option", "checkbox", "radio", "menuitem"];
    let has_role = |it: &Value| it.element == Element::Control && roles.iter().any(|role| it.subject.has_any(role));
    let is_shared = |role: &&str| wanted.subject.has_any(role) && stated.subject.has_any(role);
    has_role(wanted) && has_role(stated) && !roles.iter().any(is_shared)
}

/// What shows that two texts are of the same thing, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Plan,
    Element,
    Subject,
}
