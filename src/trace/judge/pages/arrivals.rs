//! Which of the places that a plan or a test expects stands where a demanded page should.

use super::atlas::name_of;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::pairing::labels::ANY_THING;
use crate::trace::judge::{Aim, Claim, Demand};
use crate::trace::values::words::has_phrase;
use crate::trace::values::{Element, Form, Kind, Moment, Relation, Value, relate};

/// How many pages one scenario or test is held against, and how far a criterion is searched for them.
const MAX_PAGES: usize = 100;

impl<'a> Hearing<'a> {
    /// Each demanded page, with the place that this scenario or test takes it to be.
    pub fn sightings(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let usual = self.all_pages().map(|it| it.1).filter(|it| !self.is_other_case(it));
        usual.filter_map(|demand| {
            // A hook on its way to another page shows where an action leads as well as any test does.
            let is_triggered = |it: &&Claim| it.value.is_destination() && is_same_action(demand.value, it.value);
            let place = self.claims.iter().rfind(is_triggered).or_else(|| self.ending(demand))?.value;
            (!is_spoken_of(&place.forms[0], demand)).then_some((demand.value, place))
        })
    }

    pub fn pages(&self) -> impl Iterator<Item = (usize, &Demand<'a>)> {
        self.all_pages().filter(|it| it.1.aim != Aim::Elsewhere)
    }

    /// Where the URL is given too, that is what counts.
    fn all_pages(&self) -> impl Iterator<Item = (usize, &Demand<'a>)> {
        let pages = self.demands.iter().enumerate().filter(|it| it.1.value.kind == Kind::Page);
        pages.take(MAX_PAGES).filter(|it| places_of(it.1).all(|it| it.kind == Kind::Page))
    }

    pub fn places(&self) -> impl DoubleEndedIterator<Item = &Claim<'a>> {
        self.claims
            .iter()
            .filter(|it| is_visited(it.value) && it.value.moment != Moment::SetUp && !self.is_passed_through(it))
    }

    /// Whether the test goes on to expect another URL, without having done anything more.
    fn is_passed_through(&self, claim: &Claim) -> bool {
        let at = claim.assertion.and_then(|it| self.assertions.element_offset(it));
        let later =
            at.into_iter().flat_map(|at| self.assertions[at + 1..].iter().take(4).take_while(|it| !it.follows_action));
        let is_other = |it: &Value| {
            is_visited(it) && [relate(claim.value, it), relate(it, claim.value)] == [Relation::Different; 2]
        };
        later.flat_map(|it| &it.values).any(is_other)
    }

    /// The places that are expected right after the very action which leads to the demanded page.
    pub fn triggered(&self, demand: &Demand) -> impl DoubleEndedIterator<Item = &Claim<'a>> {
        let wanted = demand.value;
        self.places().filter(move |it| !self.is_of_scenario && is_same_action(wanted, it.value))
    }

    /// The place where it all ends, if this is about the demand and its last action may be the demand's.
    pub fn ending(&self, demand: &Demand) -> Option<&Claim<'a>> {
        let (wanted, last) = (demand.value, self.last_place(demand)?);
        let action = &last.value.trigger;
        let is_its_own = |other: &Demand| match other.value {
            it if it.is_destination() => it.trigger != wanted.trigger && is_same_action(it, last.value),
            it => {
                it.element == Element::Control
                    && *it.wording() != wanted.trigger
                    && it.wording().len() > 1
                    && it.wording().is_within(action)
            }
        };
        let may_lead = action.is_empty() || wanted.trigger.is_empty() || action.meets(&wanted.trigger);
        (may_lead && !self.demands.iter().any(is_its_own)).then_some(last)
    }

    fn last_place(&self, demand: &Demand) -> Option<&Claim<'a>> {
        let is_sole = demand.aim <= Aim::Inferred
            && demand.value.moment == Moment::Outcome
            && places_of(demand).filter(|it| it.moment == Moment::Outcome).count() == 1;
        // A scenario may list the results of all its steps together, and only the last says where it ends.
        let is_last = |claim: &Claim| {
            demand.passage.statements().last().is_some_and(|it| it.holds(demand.value))
                || is_same_action(demand.value, claim.value)
        };
        self.places()
            .next_back()
            .filter(|it| is_sole && (!self.is_of_scenario || is_last(it)) && it.value.moment == Moment::Outcome)
    }
}

pub fn places_of<'a>(demand: &Demand<'a>) -> impl Iterator<Item = &'a Value> {
    demand
        .passage
        .statements()
        .iter()
        .take(MAX_PAGES)
        .flat_map(|it| &it.values)
        .take(MAX_PAGES)
        .filter(|it| it.is_destination())
}

/// A link's target is not where the browser is.
fn is_visited(value: &Value) -> bool {
    value.is_destination() && !value.subject.has_any("href")
}

/// Whether the document has a page of this place's own name.
pub fn is_spoken_of(place: &Form, demand: &Demand) -> bool {
    let name = if let Form::Words(words) = place { Some(words.clone()) } else { name_of(place) };
    name.is_some_and(|name| has_phrase(demand.document.words(), &format!("{name} page")))
}

/// The test id `back-to-products` is the "Back Home" button that leads to the products page.
fn is_same_action(wanted: &Value, stated: &Value) -> bool {
    if !stated.trigger.meets(&wanted.trigger) {
        return false;
    }
    let action = stated.trigger.without(&ANY_THING);
    action.is_within(&wanted.trigger.with(wanted.wording()))
        && action.meets(&wanted.trigger)
        && (wanted.trigger.is_within(&action) || action.meets(wanted.wording()))
}
