//! Which claim, if any, meets a demand.

use super::Hearing;
use crate::trace::judge::shape::{is_shortened, same_thing};
use crate::trace::judge::{Aim, Claim, Demand, Fate};
use crate::trace::values::words::{has_gaps, normal};
use crate::trace::values::{Element, Form, Kind, Relation, Stance, Topic, Value, is_same, relate};

impl<'a> Hearing<'a> {
    pub fn fulfilment(&self, demand: &Demand) -> Option<Fate<'a>> {
        let wanted = demand.value;
        // Most pairs are of another criterion's text with one that lacks some of its words.
        let lacks_words = |it: &Claim| {
            it.value.stance == Stance::Input && wanted.element != Element::Control
                || !wanted.wording().is_within(it.value.wording())
        };
        // That another criterion's status or number is met is chance.
        let is_unmet =
            || wanted.kind != Kind::Url && (wanted.kind != Kind::Text || self.claims.iter().all(lacks_words));
        if demand.aim == Aim::Elsewhere && is_unmet() {
            return None;
        }
        let counts = |claim: &&Claim| match (wanted.stance, claim.value.stance) {
            (Stance::Expected | Stance::Implied, Stance::Expected | Stance::Implied)
            | (Stance::Absent, Stance::Absent) => true,
            // To click a control by its name proves that name.
            (Stance::Expected, Stance::Input) => {
                wanted.element == Element::Control && claim.value.element != Element::Field
            }
            (Stance::Expected, Stance::Mentioned | Stance::Limit) => {
                claim.assertion.is_none() && is_equal(wanted, claim.value)
            }
            (Stance::Expected, Stance::Absent) => {
                wanted.forms == [Form::Range(0.0, 0.0)] && same_thing(wanted, claim.value)
            }
            _ => false,
        };
        let meets = |claim: &&Claim| {
            claim.value.stance != wanted.stance && wanted.kind == Kind::Number && claim.value.stance == Stance::Absent
                || meets(wanted, claim.value)
                || claim.assertion.is_none() && is_abridged(wanted, claim.value)
        };
        match self
            .claims
            .iter()
            .filter(counts)
            .filter(meets)
            .min_by_key(|it| (it.is_guarded(), self.is_in_passing(demand, it)))
        {
            Some(claim) if claim.is_guarded() => Some(Fate::Guarded(*claim)),
            Some(claim) => Some(Fate::Met(*claim)),
            None => self
                .met_in_parts(wanted)
                .or_else(|| self.met_as_one_of(demand))
                .or_else(|| self.met_with_other_data(demand))
                .map(Fate::Met),
        }
    }

    /// Where a criterion lists all the values that a thing can have, a test may allow each of them.
    fn met_as_one_of(&self, demand: &Demand) -> Option<Claim<'a>> {
        let is_listed =
            |form: &Form| demand.sentence_values().any(|it| it.stance == Stance::Expected && it.forms.contains(form));
        let is_choice = |it: &&Claim| {
            it.value.forms.len() > 2
                && it.value.forms.contains(&demand.value.forms[0])
                && it.value.forms.iter().all(is_listed)
        };
        self.claims.iter().find(is_choice).copied().filter(|_| demand.value.kind == Kind::Text)
    }

    /// A message may be asserted a piece at a time.
    fn met_in_parts(&self, wanted: &Value) -> Option<Claim<'a>> {
        if wanted.kind != Kind::Text || wanted.element == Element::Control || wanted.wording().len() < 2 {
            return None;
        }
        let is_template = wanted.texts().any(has_gaps);
        let is_piece = |it: &&Claim| {
            it.value.stance == wanted.stance
                && !it.value.wording().is_empty()
                && if is_template {
                    it.value.wording().meets(wanted.wording())
                } else {
                    it.value.wording().is_within(wanted.wording()) && relate(wanted, it.value) == Relation::Fragment
                }
        };
        let pieces: Vec<&Claim> = self.claims.iter().filter(is_piece).collect();
        pieces.get(1)?;
        let rest = pieces.iter().fold(wanted.wording().clone(), |rest, it| rest.without(it.value.wording()));
        let is_one_element = pieces
            .windows(2)
            .all(|it| it[0].value.subject == it[1].value.subject || it[0].value.element == it[1].value.element);
        let is_one_element = is_one_element || pieces.iter().all(|it| it.value.wording().len() > 1);
        (rest.is_empty() && is_one_element).then(|| *pieces[0])
    }
}

pub fn is_equal(left: &Value, right: &Value) -> bool {
    is_same(left, right) && relate(right, left) != Relation::Different && !is_shortened(left, right)
}

/// A plan may trail off, or put `[name]` where the ticket has a sample. A figure is no sample.
pub fn is_abridged(wanted: &Value, planned: &Value) -> bool {
    let trails_off = || ["…\"", "...\""].iter().any(|it| planned.shown.ends_with(it));
    let has_placeholder = || planned.shown.contains(['[', '{', '<']) && !wanted.shown.contains(char::is_numeric);
    (wanted.kind, planned.kind, planned.forms.len()) == (Kind::Text, Kind::Text, 1)
        && planned.texts().any(has_gaps)
        && (trails_off() || has_placeholder() && !planned.wording().is_empty())
        && matches!(relate(wanted, planned), Relation::Fragment | Relation::Wider)
}

/// The ticket's `Content-Type: text/csv` is asserted by looking that header up.
fn is_looked_up(wanted: &Value, stated: &Value) -> bool {
    let name = || Some(Topic::of(wanted.shown.split_once(' ')?.0.strip_suffix(':')?));
    let is_read =
        |name: Topic| name.is_within(&stated.subject) && wanted.wording().is_within(&stated.wording().with(&name));
    stated.subject.has_any("headers") && name().is_some_and(is_read)
}

pub fn meets(wanted: &Value, stated: &Value) -> bool {
    if wanted.kind == Kind::Flag {
        return wanted.forms == stated.forms && wanted.subject.is_within(&stated.subject);
    }
    // A sentence bends a state to its grammar: "needing review" for "Needs review".
    if wanted.element == Element::State && stated.forms.len() == 1 && wanted.wording() == stated.wording() {
        return true;
    }
    // A number in a text counts only if the text is about the same thing, or is little else.
    let is_apart = wanted.kind != stated.kind
        && stated.kind == Kind::Text
        && wanted.element == Element::Count
        && !same_thing(wanted, stated);
    let is_other_kind = wanted.kind != stated.kind && [wanted.kind, stated.kind].contains(&Kind::Url);
    if is_other_kind && wanted.kind == Kind::Url {
        return stated.shown.contains('/') && stated.texts().any(|text| text == normal(&wanted.shown));
    }
    // `response.ok()` is what a ticket means by 200.
    let is_ok = wanted.kind == Kind::Status
        && wanted.forms == [Form::Range(200.0, 200.0)]
        && stated.forms == [Form::Range(200.0, 299.0)];
    !is_apart
        && (is_ok
            || is_same(wanted, stated)
            || stated.wording().meets(wanted.wording()) && is_looked_up(wanted, stated))
}
