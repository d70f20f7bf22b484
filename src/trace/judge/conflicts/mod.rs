//! Whether a stated value that differs from a demanded one is about the same thing. In doubt it is not.

pub mod figures;
pub mod texts;

use super::hearing::Hearing;
use super::hearing::meeting::is_equal;
use super::hearing::standing::Standing;
use super::shape::{Fit, ITEMS, fit, is_error_code, is_failure, is_sum, letters, same_thing, tells_outcome};
use super::situations::cases::ABSENCE;
use super::{Aim, Change, Claim, Demand};
use crate::trace::values::words::fixed_parts;
use crate::trace::values::{Basis, Element, Form, Kind, Moment, Relation, Stance, Topic, Value, relate};

/// A change, and how sure it is.
pub type Conflict = Option<(Change, f32)>;

impl Hearing<'_> {
    /// `has_met_kin` says whether the same criterion has another value of this kind that is met.
    pub fn conflict(
        &self,
        demand: &Demand,
        claim: &Claim,
        standing: Standing,
        has_met_kin: impl Fn() -> bool,
    ) -> Conflict {
        let (wanted, stated) = (demand.value, claim.value);
        if wanted.stance == Stance::Absent || stated.stance == Stance::Absent {
            return self.inversion(demand, claim);
        }
        match (wanted.kind, stated.kind) {
            _ if wanted.element == Element::Property => self.of_properties(demand, stated),
            (Kind::Number, Kind::Number | Kind::Text) => self.of_numbers(demand, stated),
            _ if wanted.stance == Stance::Implied => None,
            // `Back button is shown` has a capital only for being first, but is a name all the same.
            (Kind::Text, Kind::Text) if stated.basis == Basis::Capitals => {
                let is_button = [wanted.element, stated.element] == [Element::Control; 2];
                let is_plain =
                    |change| change == Change::Widened || change == Change::Truncated && wanted.basis < Basis::Capitals;
                is_button
                    .then(|| self.of_texts(demand, stated, standing))?
                    .filter(|it| is_plain(it.0))
                    .map(|it| (it.0, 0.1))
            }
            // The ticket may only describe the thing, and a locator need not spell out all of a field's label.
            (Kind::Text, Kind::Text) if wanted.basis >= Basis::Capitals => {
                let is_its_name = |text: &str| wanted.texts().eq(fixed_parts(text));
                let is_other =
                    |text: &str| claim.assertion.is_some() && !Topic::of_normal(text).meets(wanted.wording());
                let is_named = stated.texts().any(is_its_name)
                    && (wanted.basis == Basis::Capitals || stated.texts().any(is_other));
                self.of_texts(demand, stated, standing).filter(|it| is_named && it.0 == Change::Widened)
            }
            (Kind::Text, Kind::Text) => self.of_texts(demand, stated, standing),
            (Kind::Text, Kind::Number)
                if demand.aim == Aim::Named && same_thing(wanted, stated) && stated.element != Element::Count =>
            {
                (relate(wanted, stated) == Relation::Fragment).then_some((Change::Truncated, 0.3))
            }
            (Kind::Status, Kind::Status) => self.of_statuses(demand, claim, standing, has_met_kin),
            (Kind::Url, Kind::Url) => self.of_urls(demand, stated, standing, has_met_kin),
            _ => None,
        }
    }

    fn inversion(&self, demand: &Demand, claim: &Claim) -> Conflict {
        let (wanted, stated) = (demand.value, claim.value);
        let change = match (wanted.stance, stated.stance) {
            // "Anything but 500" lets through much more than the status that is demanded.
            (Stance::Expected, Stance::Absent)
                if [wanted.kind, stated.kind] == [Kind::Status; 2] && !is_equal(wanted, stated) =>
            {
                let is_direct = demand.aim <= Aim::Inferred && stated.moment == Moment::Outcome;
                return (is_direct && !self.is_other_case(demand)).then_some((Change::Widened, 0.1));
            }
            (Stance::Expected, Stance::Absent) if !self.adds(demand, &ABSENCE) => Change::Denied,
            // `200 (not 201)` is of one request, and another may well give 201.
            (Stance::Absent, Stance::Expected) if wanted.kind == Kind::Status && self.has_own_status(demand) => {
                return None;
            }
            (Stance::Absent, Stance::Expected) => Change::Affirmed,
            _ => return None,
        };
        let is_direct =
            demand.aim == Aim::Named && stated.moment == Moment::Outcome && wanted.moment == Moment::Outcome;
        let says_both = || {
            // One step may rule out `/checkout`, and a later one end on `/checkout?step=2`.
            let is_same_page = |it: &Value| {
                it.kind == Kind::Url && !wanted.wording().is_empty() && wanted.wording().is_within(it.wording())
            };
            let mut named = self.demands.iter().filter(|it| it.aim == Aim::Named && it.value.stance == stated.stance);
            named.any(|it| is_equal(it.value, stated) || is_same_page(it.value))
        };
        let is_inverse =
            is_direct && wanted.kind != Kind::Number && is_equal(wanted, stated) && fit(wanted, stated) != Fit::Clash;
        // Such a sentence has two sides, and a test may try either.
        let has_other_side = || demand.is_said_with("only|until|unless|except|nobody|dismiss|dismisses|clears|away");
        (is_inverse && !has_other_side() && !says_both() && !self.is_other_case(demand)).then_some((change, 0.2))
    }

    fn has_own_status(&self, demand: &Demand) -> bool {
        let mut statuses = demand.sentence_values().filter(|it| it.kind == Kind::Status && it.is_stated());
        statuses.any(|wanted| self.claims.iter().any(|it| it.value.is_stated() && is_equal(wanted, it.value)))
    }

    fn of_properties(&self, demand: &Demand, stated: &Value) -> Conflict {
        let wanted = demand.value;
        let is_same_field = wanted.kind == stated.kind && wanted.subject.is_within(&stated.subject);
        let is_placed =
            wanted.stance == Stance::Expected && demand.aim <= Aim::Inferred && stated.moment == Moment::Outcome;
        (is_same_field && is_placed && !self.is_other_case(demand)).then(|| (Change::of(relate(wanted, stated)), 0.6))
    }

    /// Whether a claim stands where a demanded value should, though nothing in it says so.
    pub fn takes_place_of(&self, demand: &Demand, claim: &Claim, standing: Standing, is_one_of_several: bool) -> bool {
        let (wanted, stated) = (demand.value, claim.value);
        let is_placed = stated.moment == Moment::Outcome && wanted.moment == Moment::Outcome
            || is_one_of_several && demand.aim == Aim::Named;
        let is_listing = |it: &Value| it.subject.meets(&ITEMS);
        let is_kin = match wanted.element {
            Element::Count => {
                stated.forms != [Form::Range(0.0, 0.0)]
                    && is_listing(stated)
                    && (is_listing(wanted)
                        || stated.subject.without(&ITEMS).without(&Topic::of_words("table tbody ul selector")).len()
                            <= 1)
            }
            // A total is not the price of one of its parts.
            Element::Amount => {
                (demand.aim == Aim::Named || self.title.is_within(demand.passage.topic()))
                    && (!is_sum(&stated.subject) || is_sum(demand.passage.topic()))
            }
            // A title that only resembles the criterion needs the page, or the wording, to say that this is its message.
            _ if demand.aim == Aim::Inferred => {
                standing == Standing::Free
                    && (stated.element == wanted.element
                        || stated.element == Element::Message
                        || stated.texts().any(tells_outcome)
                        || is_failure(wanted) && is_failure(stated)
                        || stated.shown.ends_with("!\""))
            }
            _ => true,
        };
        let is_text_for_code = is_error_code(wanted) && fit(wanted, stated) == Fit::Clash;
        let is_figure = wanted.element == Element::Unknown && letters(stated).next().is_none();
        is_placed
            && is_kin
            && !is_figure
            && !is_text_for_code
            && !self.is_worked_out(demand, stated)
            && !self.is_other_case(demand)
            && !self.is_sibling(demand, stated)
    }
}
