//! Short texts, such as a button's name or a status. A changed one rarely keeps a word, so only its place gives it away.

use std::sync::LazyLock;

use super::lists::is_listable;
use crate::trace::documents::{Passage, Statement};
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::meeting::is_equal;
use crate::trace::judge::hearing::standing::Standing;
use crate::trace::judge::shape::{Fit, are_of_one_shape, fit, is_other_control, is_shown};
use crate::trace::judge::{Aim, Change, Claim, Demand, Fate};
use crate::trace::prose::{Voice, is_click};
use crate::trace::suite::Assertion;
use crate::trace::values::Topic;
use crate::trace::values::words::{fixed_parts, has_phrase, is_unspaced, normal};
use crate::trace::values::{Basis, Element, Kind, Moment, Stance, Value, relate};

/// Words around a value that do not say which thing has it.
pub static ANY_THING: LazyLock<Topic> = LazyLock::new(|| {
    Topic::of_words(
        "button btn link text label page visible displayed display present appear read say contain \
    user click after message error div span data id item list row cell heading header title change available expect \
    first name value content body response json main container not no all each 1 2 3",
    )
});

/// Among more pairs than this, place says nothing.
const MAX_PAIRS: usize = 200;

impl<'a> Hearing<'a> {
    /// Pairs a demanded text with the one text that is stated of the same thing and that nothing accounts for.
    pub fn pair_labels(&self, open: &[usize], spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        let is_text = |it: &Value| it.kind == Kind::Text && it.is_stated() && !it.wording().is_empty();
        let is_wanted = |&at: &usize| {
            let demand = &self.demands[at];
            let is_nameless = demand.aim > Aim::Inferred
                && !is_listable(demand.value)
                && !demand.value.wording().is_within(&self.title);
            fates[at].is_none()
                && !is_nameless
                && (!self.is_of_scenario || is_shown(demand.value))
                && is_text(demand.value)
                && demand.value.element != Element::Property
                && !self.may_be_met(demand)
        };
        let wanted: Vec<usize> = open.iter().copied().filter(is_wanted).collect();
        if wanted.is_empty() || wanted.len() * spare.len() > MAX_PAIRS {
            return;
        }
        let is_free =
            |it: &&(Claim, Standing)| it.1 == Standing::Free && is_text(it.0.value) && !Self::is_taken(&it.0, fates);
        let mut stated: Vec<Claim> = spare.iter().filter(is_free).map(|it| it.0).collect();
        stated.dedup_by_key(|it| &it.value.forms);
        let mut pairs = Vec::new();
        for &at in &wanted {
            let demand = &self.demands[at];
            let thing = demand.value.subject.without(&ANY_THING);
            let rank = |claim: &Claim| {
                let closeness = match self.completes_list(demand, claim) {
                    true if self.is_in_sentence_with_fellow(demand, claim) => Closeness::Sentence,
                    true => Closeness::List,
                    false => self.closeness(demand, claim, &thing)?,
                };
                Some((closeness, self.is_planned(demand, claim)))
            };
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
                fates[at] = Some(Fate::Changed(claim, Change::of(relate(self.demands[at].value, claim.value))));
            }
        }
    }

    /// Whether an assertion that has no text, such as one on the test id `checkout`, may be about the demanded thing.
    pub fn may_be_met(&self, demand: &Demand) -> bool {
        let is_about = |it: &Assertion| {
            let name = demand.value.wording();
            // `firstName` is not the field "Last Name".
            let is_fellow = |other: &Demand| it.subject.shared(other.value.wording()) > it.subject.shared(name);
            it.values.is_empty() && it.subject.meets(name) && !self.fellows(demand).any(is_fellow)
        };
        let is_named = |it: &Claim| it.value.stance == Stance::Absent && is_equal(demand.value, it.value);
        let is_clicked = |it: &Statement| {
            let is_written = |name| has_phrase(&normal(&it.text), name);
            it.voice == Voice::Step
                && it.text.split(' ').next().is_some_and(|it| is_click(&it.to_lowercase()))
                && demand.value.texts().any(is_written)
        };
        let is_control = demand.value.element == Element::Control;
        is_control && self.statements.iter().any(is_clicked)
            || self.doubt(demand).is_some()
            || self.claims.iter().any(is_named)
            || self.assertions.iter().any(is_about)
    }

    fn closeness(&self, demand: &Demand, claim: &Claim, thing: &Topic) -> Option<Closeness> {
        let (wanted, stated) = (demand.value, claim.value);
        let fit = fit(wanted, stated);
        let is_in_title = wanted.wording().is_within(&self.title);
        // A title such as "Back Home button" says what it is about, though it names no criterion.
        let is_titled =
            is_in_title && fit == Fit::Same && self.title.without(wanted.wording()).without(&ANY_THING).len() <= 2;
        if demand.aim > Aim::Inferred && !is_titled {
            return None;
        }
        let is_placed = stated.moment >= wanted.moment
            || wanted.element != Element::State && (is_in_title || self.is_planned(demand, claim));
        // What the title or the document speaks of in its own words is another thing, checked in its own right.
        let is_spoken_of = || {
            stated.wording().is_within(&self.circumstances)
                || stated.wording().is_within(demand.passage.topic())
                || is_written_in(demand, stated)
        };
        // Without spaces, the words around a value are its whole clause.
        let is_same_thing = thing.meets(&stated.subject) && !wanted.shown.contains(is_unspaced);
        let is_other_value = |it: &Claim| {
            (it.value.stance, it.value.moment) == (Stance::Expected, Moment::Outcome)
                && !std::ptr::eq(it.value, stated)
                && it.value.subject.meets(thing)
                && !it.value.wording().is_empty()
                && it.value.wording().is_within(demand.passage.topic())
        };
        // A status is one thing, which has one value in the end, whatever else that word is used for.
        let is_sole_value = is_same_thing
            && demand.aim == Aim::Named
            && stated.moment == Moment::Outcome
            && thing.without(stated.wording()).meets(&stated.subject)
            && fit != Fit::Loose
            && !self.claims.iter().any(is_other_value);
        if fit == Fit::Clash
            || [wanted, stated].iter().any(|it| it.stance == Stance::Implied)
            || stated.basis == Basis::Capitals
            || wanted.basis == Basis::Described
            || wanted.basis == Basis::Capitals && !is_titled
            || is_other_control(wanted, stated)
            || has_accents(wanted) != has_accents(stated)
            || !is_placed
        {
            return None;
        }
        let is_apart = || {
            self.is_addition(demand, claim)
                || self.is_other_case(demand)
                || self.is_sibling(demand, stated)
                || !is_sole_value && is_spoken_of()
        };
        match () {
            // `signOutButton` still has its old name.
            () if wanted.wording().len() > 1 && wanted.wording().is_within(&stated.subject) => Some(Closeness::Subject),
            () if is_same_thing => Some(Closeness::Subject),
            () if fit == Fit::Same && wanted.element == Element::Control => Some(Closeness::Element),
            // The test id `back-to-list` finds the "Back Home" button.
            () if wanted.element == Element::Control
                && wanted.wording().meets(&stated.subject)
                && self.is_planned(demand, claim) =>
            {
                Some(Closeness::Plan)
            }
            () => (self.is_planned(demand, claim) && (fit == Fit::Same || are_of_one_shape(wanted, stated)))
                .then_some(Closeness::Plan),
        }
        .filter(|_| !is_apart())
    }

    /// Whether the test's scenario expects the demanded value, and has no word of the claim.
    pub fn is_planned(&self, demand: &Demand, claim: &Claim) -> bool {
        let is_new = |topic: &Topic| !claim.value.wording().is_within(topic);
        self.is_of_scenario && demand.aim == Aim::Named
            || self.planned.iter().any(|(kept, fate, scenario)| {
                std::ptr::eq(*kept, demand.value) && matches!(fate, Fate::Met(_)) && is_new(scenario.topic())
            })
    }
}

pub fn is_written_in(demand: &Demand, stated: &Value) -> bool {
    stated.texts().flat_map(fixed_parts).any(|it| has_phrase(demand.document.words(), it))
}

/// A text in another language is a translation, for all that can be told.
fn has_accents(value: &Value) -> bool {
    value.shown.contains(|it: char| it.is_alphabetic() && !it.is_ascii())
}

/// What shows that two texts are of the same thing, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Plan,
    Element,
    Subject,
    List,
    Sentence,
}
