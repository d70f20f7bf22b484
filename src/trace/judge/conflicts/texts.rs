//! Conflicts between two texts. The less the link says, the more their words must.

use super::Conflict;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::meeting::meets;
use crate::trace::judge::hearing::standing::Standing;
use crate::trace::judge::shape::{Fit, fit, is_error_code, is_message, is_name, letters};
use crate::trace::judge::{Aim, Change, Demand};
use crate::trace::values::words::{GAP, fixed_parts, is_unspaced};
use crate::trace::values::{Element, Moment, Relation, Stance, Value, relate};

impl Hearing<'_> {
    pub fn of_texts(&self, demand: &Demand, stated: &Value, standing: Standing) -> Conflict {
        let wanted = demand.value;
        let (fit, is_aimed) = (fit(wanted, stated), demand.aim <= Aim::Inferred);
        let (shared, likeness) =
            (wanted.wording().shared(stated.wording()), wanted.wording().likeness(stated.wording()));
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
        let relation = relate(wanted, stated);
        let is_sure = match relation {
            Relation::Same => false,
            Relation::Wider => is_widened(demand, stated),
            Relation::Fragment => self.is_truncated(demand, stated, fit),
            Relation::Different if is_aimed && extension(wanted).is_some() => {
                let is_only_file = |it: &str| demand.aim == Aim::Named && !self.title.has_any(it);
                extension(stated).is_some_and(|it| extension(wanted) == Some(it) || is_only_file(it))
            }
            Relation::Different => self.is_reworded(demand, stated, fit) && !self.is_sibling(demand, stated),
        };
        is_sure.then_some((Change::of(relation), 0.5 + likeness))
    }

    /// Whether a part of the demanded text is cut from it, and is no label in its own right.
    fn is_truncated(&self, demand: &Demand, stated: &Value, fit: Fit) -> bool {
        let (wanted, is_aimed) = (demand.value, demand.aim <= Aim::Inferred);
        let (is_telling, is_outcome) = (stated.wording().len() >= 2, stated.moment == Moment::Outcome);
        let is_in_message = stated.element == Element::Message;
        let is_sure = match fit {
            Fit::Same if wanted.element == Element::Control => {
                is_telling || demand.aim == Aim::Named || is_aimed && is_outcome
            }
            Fit::Same => {
                is_aimed
                    || is_telling
                    || wanted.element == Element::Message && (self.is_of_scenario || !is_prose(demand, stated))
            }
            Fit::Unknown if is_aimed && (is_outcome || is_in_message) => true,
            Fit::Unknown => (is_telling || is_aimed) && !is_prose(demand, stated),
            _ => is_telling && wanted.wording().likeness(stated.wording()) >= 0.6 && !is_prose(demand, stated),
        };
        // A message starts with the name of its field.
        let is_label =
            !is_aimed && (!is_in_message && is_message(wanted) && is_name(stated) || is_bent(wanted, stated));
        let is_own_word = || {
            (stated.wording().len() == 1 && wanted.wording().len() > 3 && !is_in_message)
                && stated.wording().is_within(&self.title)
                && is_prose(demand, stated)
        };
        is_sure && !stated.wording().is_empty() && !is_label && !is_own_word()
    }

    /// Whether a different text is enough like the demanded one to be another wording of it.
    fn is_reworded(&self, demand: &Demand, stated: &Value, fit: Fit) -> bool {
        let (wanted, is_aimed) = (demand.value, demand.aim <= Aim::Inferred);
        let (shared, likeness) =
            (wanted.wording().shared(stated.wording()), wanted.wording().likeness(stated.wording()));
        let is_outcome = stated.moment == Moment::Outcome;
        match fit {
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
            Fit::Unknown if wanted.element == Element::Control && first_word(wanted) != first_word(stated) => false,
            Fit::Unknown if is_aimed => likeness >= 0.5 && (shared >= 2 || is_outcome),
            _ => false,
        }
    }

    /// `/Lend|Return/` on the way finds a button by either of the names that the test's criteria give it.
    fn is_either_state(&self, demand: &Demand, stated: &Value) -> bool {
        let is_known = |choice: Value| {
            let is_it = |it: &Demand| it.aim <= demand.aim && choice.texts().all(|text| is_spelled(it.value, text));
            !is_message(&choice) && self.demands.iter().any(is_it)
        };
        (stated.forms.len(), stated.element) == (2, Element::Control)
            && stated.moment != Moment::Outcome
            && !self.is_of_scenario
            && stated.choices().all(is_known)
    }

    /// Whether the same sort of thing is looked at again in the end.
    fn is_superseded(&self, stated: &Value) -> bool {
        let is_later =
            |it: &Value| (it.element, it.stance, it.moment) == (stated.element, Stance::Expected, Moment::Outcome);
        stated.element == Element::Heading && self.claims.iter().any(|it| is_later(it.value))
    }
}

/// Whether a value that accepts the demanded text among others is about it.
fn is_widened(demand: &Demand, stated: &Value) -> bool {
    let (wanted, shared) = (demand.value, demand.value.wording().shared(stated.wording()));
    let has_all = shared == wanted.wording().len();
    // A message that has a button's name in it is not that button.
    let is_name_in_message = has_all
        && stated.forms.len() > 1
        && (wanted.element == Element::Control || is_name(wanted) && shared > 1)
        && stated.choices().filter(|it| meets(wanted, it)).all(|it| it.wording().len() > 2 * shared);
    (shared >= 2 || has_all && !stated.is_placeholder() || demand.aim <= Aim::Inferred && shared > 0)
        && !is_name_in_message
}

/// Whether one of a value's choices is the demanded text, no more and no less, and another is not.
pub fn is_widened_phrase(wanted: &Value, stated: &Value) -> bool {
    stated.forms.len() > 1
        && stated.texts().any(|it| is_spelled(wanted, it))
        && relate(wanted, stated) == Relation::Wider
}

fn is_spelled(wanted: &Value, text: &str) -> bool {
    wanted.texts().flat_map(fixed_parts).eq(fixed_parts(text))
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
