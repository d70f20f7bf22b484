//! Whether a stated value that differs from a demanded one is about the same thing. In doubt it is not.

use super::cases::ABSENCE;
use super::hearing::Hearing;
use super::meeting::{is_equal, meets};
use super::shape::{
    Fit, ITEMS, fit, is_error_code, is_failure, is_message, is_name, is_sum, letters, same_thing, tells_outcome,
};
use super::standing::Standing;
use super::{Aim, Change, Claim, Demand};
use crate::trace::values::words::{GAP, fixed_parts, is_unspaced};
use crate::trace::values::{Basis, Element, Form, Kind, Moment, Relation, Stance, Topic, Value, relate};

/// A change, and how sure it is.
pub(super) type Conflict = Option<(Change, f32)>;

impl Hearing<'_> {
    /// `has_met_kin` says whether the same criterion has another value of this kind that is met.
    pub(super) fn conflict(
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

    fn of_texts(&self, demand: &Demand, stated: &Value, standing: Standing) -> Conflict {
        let wanted = demand.value;
        let (fit, is_aimed) = (fit(wanted, stated), demand.aim <= Aim::Inferred);
        let (shared, likeness) =
            (wanted.wording().shared(stated.wording()), wanted.wording().likeness(stated.wording()));
        let is_outcome = stated.moment == Moment::Outcome;
        if self.is_either_state(demand, stated) {
            return None;
        }
        if fit == Fit::Clash || standing == Standing::Borrowed {
            // A choice that is the very phrase says what it is about, wherever the test looks for it.
            let is_widened = wanted.wording().len() > 1 && is_widened_phrase(wanted, stated);
            return is_widened.then_some((Change::Widened, 0.5));
        }
        // A status that changes from one value to another rightly has the first on the way.
        if standing == Standing::Outdated
            && stated.moment < wanted.moment
            && (!is_message(stated) || demand.is_said_with("from"))
        {
            return None;
        }
        let is_titled = || is_message(wanted) && demand.passage.topic().shared(&self.title) >= 2;
        if standing == Standing::Outdated && (is_aimed || shared > 0 || is_titled()) {
            return Some((Change::Replaced, 1.0 + likeness));
        }
        if !is_aimed && shared * 4 < stated.wording().len().max(1) {
            return None;
        }
        let (change, is_sure) = match relate(wanted, stated) {
            Relation::Same => return None,
            Relation::Wider => {
                let is_all = shared == wanted.wording().len() && !stated.is_placeholder();
                // A message that has a button's name in it is not that button.
                let is_name_in_message = wanted.wording().len() == shared
                    && (wanted.element == Element::Control || is_name(wanted) && shared > 1)
                    && stated.choices().filter(|it| meets(wanted, it)).all(|it| it.wording().len() > 2 * shared)
                    && stated.forms.len() > 1;
                (Change::Widened, (shared >= 2 || is_all || is_aimed && shared > 0) && !is_name_in_message)
            }
            Relation::Fragment => {
                let is_telling = stated.wording().len() >= 2;
                let is_sure = match fit {
                    Fit::Same if wanted.element == Element::Control => {
                        is_telling || demand.aim == Aim::Named || is_aimed && is_outcome
                    }
                    Fit::Same => {
                        is_aimed
                            || is_telling
                            || wanted.element == Element::Message && (self.is_of_scenario || !is_prose(demand, stated))
                    }
                    Fit::Unknown if is_aimed && (is_outcome || stated.element == Element::Message) => true,
                    Fit::Unknown => (is_telling || is_aimed) && !is_prose(demand, stated),
                    _ => is_telling && likeness >= 0.6 && !is_prose(demand, stated),
                };
                // A message starts with the name of its field, which is a label in its own right.
                let is_label = !is_aimed && stated.element != Element::Message && is_message(wanted) && is_name(stated);
                // So is one word of a sentence, and the same words in the singular.
                let is_word =
                    stated.wording().len() == 1 && wanted.wording().len() > 3 && stated.element != Element::Message;
                let is_other_name = is_word
                    && (demand.aim != Aim::Named
                        || stated.wording().is_within(&self.title) && is_prose(demand, stated))
                    || !is_aimed && is_bent(wanted, stated);
                let is_sure = is_sure && !is_label && !is_other_name;
                (Change::Truncated, is_sure && !stated.wording().is_empty())
            }
            Relation::Different if is_aimed && extension(wanted).is_some() => {
                let is_only_file = |it: &str| demand.aim == Aim::Named && !self.title.has_any(it);
                (
                    Change::Replaced,
                    extension(stated).is_some_and(|it| extension(wanted) == Some(it) || is_only_file(it)),
                )
            }
            Relation::Different => {
                let is_alike = match fit {
                    // Another case of the same ticket may well show other numbers.
                    _ if !is_aimed && shared < 3 && differs_in_numbers_only(wanted, stated) => false,
                    _ if is_aimed && shared > 0 && differs_in_numbers_only(wanted, stated) => true,
                    _ if is_misspelt(wanted, stated) => true,
                    _ if stated.moment < wanted.moment && likeness < 0.6 && self.is_superseded(stated) => false,
                    _ if !is_aimed && likeness < 0.75 && self.has_own_message => false,
                    _ if is_aimed && is_outcome && is_error_code(wanted) && is_error_code(stated) => true,
                    // One word of Japanese or Chinese has several stems.
                    _ if !is_aimed && wanted.shown.contains(is_unspaced) => {
                        let lengths = [wanted.shown.len(), stated.shown.len()];
                        lengths[0].min(lengths[1]) * 2 >= lengths[0].max(lengths[1])
                            && strsim::normalized_levenshtein(&wanted.shown, &stated.shown) >= 0.6
                    }
                    Fit::Loose => shared >= 2 && likeness >= if is_aimed { 0.6 } else { 0.85 },
                    _ if shared >= 2 && likeness >= 0.6 => true,
                    Fit::Same if is_aimed => likeness >= 0.4,
                    Fit::Same if self.is_of_scenario => shared >= 2 && likeness >= 0.5,
                    // "Your Cart" is not a changed "Add to Cart" button: a control's name starts with what it does.
                    Fit::Unknown if wanted.element == Element::Control && first_word(wanted) != first_word(stated) => {
                        false
                    }
                    Fit::Unknown if is_aimed => likeness >= 0.5 && (shared >= 2 || is_outcome),
                    _ => false,
                };
                (Change::Replaced, is_alike && !self.is_sibling(demand, stated))
            }
        };
        is_sure.then_some((change, 0.5 + likeness))
    }

    /// `/Lend|Return/` finds a thing by either of the names that the ticket gives it, where it does not matter which it has.
    fn is_either_state(&self, demand: &Demand, stated: &Value) -> bool {
        let is_known = |choice: Value| {
            !is_message(&choice)
                && self.demands.iter().any(|it| {
                    it.aim <= demand.aim
                        && it.value.texts().flat_map(fixed_parts).eq(choice.texts().flat_map(fixed_parts))
                })
        };
        let is_on_the_way = stated.element == Element::Control && stated.moment != Moment::Outcome;
        (stated.forms.len(), stated.kind) == (2, Kind::Text)
            && !self.is_of_scenario
            && is_on_the_way
            && stated.choices().all(is_known)
    }

    /// Whether the same sort of thing is looked at again in the end.
    fn is_superseded(&self, stated: &Value) -> bool {
        let is_later =
            |it: &Value| (it.element, it.stance, it.moment) == (stated.element, Stance::Expected, Moment::Outcome);
        stated.element == Element::Heading && self.claims.iter().any(|it| is_later(it.value))
    }

    /// Whether a claim stands where a demanded value should, though nothing in it says so.
    pub(super) fn takes_place_of(
        &self,
        demand: &Demand,
        claim: &Claim,
        standing: Standing,
        is_one_of_several: bool,
    ) -> bool {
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

/// Whether one of a value's choices is the demanded text, no more and no less, and another is not.
pub(super) fn is_widened_phrase(wanted: &Value, stated: &Value) -> bool {
    let is_it = |it: &str| wanted.texts().flat_map(fixed_parts).eq(fixed_parts(it));
    stated.forms.len() > 1 && stated.texts().any(is_it) && relate(wanted, stated) == Relation::Wider
}

/// `View loan` and `View loans`
fn is_bent(wanted: &Value, stated: &Value) -> bool {
    wanted.texts().zip(stated.texts()).any(|(whole, part)| whole.strip_suffix('s') == Some(part))
}

fn first_word(value: &Value) -> Option<&str> {
    value.texts().flat_map(fixed_parts).next()?.split(' ').next()
}

/// That of a file's name.
fn extension(value: &Value) -> Option<&str> {
    let (name, extension) = value.shown.trim_matches('"').rsplit_once('.')?;
    let is_known =
        matches!(extension, "csv" | "pdf" | "xlsx" | "zip" | "json" | "txt" | "xml" | "png" | "docx" | "ics");
    (is_known && !name.contains(' ')).then_some(extension)
}

fn is_misspelt(wanted: &Value, stated: &Value) -> bool {
    let is_near = |left: &str, right: &str| {
        let is_comparable = (6..200).contains(&left.len())
            && left.len().abs_diff(right.len()) <= 4
            && wanted.wording().without(stated.wording()).len() <= 2;
        is_comparable && strsim::normalized_levenshtein(left, right) >= 0.8
    };
    wanted.texts().any(|left| stated.texts().any(|right| is_near(left, right.trim_matches([GAP, ' ']))))
}

fn differs_in_numbers_only(wanted: &Value, stated: &Value) -> bool {
    letters(wanted).eq(letters(stated))
}

/// Whether the document uses a text in its own sentences too, as it does the name of a field.
fn is_prose(demand: &Demand, stated: &Value) -> bool {
    let Some(phrase) = stated.texts().flat_map(fixed_parts).next() else { return false };
    let words = demand.document.words();
    let quoted: usize = demand
        .value
        .texts()
        .flat_map(fixed_parts)
        .map(|it| words.matches(it).count() * it.matches(phrase).count())
        .sum();
    words.matches(phrase).count() > quoted
}
