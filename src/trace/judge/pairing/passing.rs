//! A demand that is met in one place may be contradicted in another, above all if it is met only in passing: by a
//! step, by a name without quotation marks, or by a test's set-up.

use super::labels::ANY_THING;
use crate::trace::documents::Statement;
use crate::trace::judge::conflicts::figures::is_same_request;
use crate::trace::judge::conflicts::texts::is_widened_phrase;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::meeting::is_equal;
use crate::trace::judge::hearing::standing::Standing;
use crate::trace::judge::shape::{Fit, fit, is_other_control};
use crate::trace::judge::{Aim, Change, Claim, Demand, Fate};
use crate::trace::prose::Voice;
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Basis, Element, Kind, Moment, Stance, Topic, Value, relate};

impl<'a> Hearing<'a> {
    pub fn is_in_passing(&self, demand: &Demand, claim: &Claim) -> bool {
        let (wanted, stated) = (demand.value, claim.value);
        match (wanted.kind, claim.assertion) {
            (Kind::Text, None) => stated.basis != Basis::Marked || self.steps().any(|it| it.1.holds(stated)),
            _ if demand.aim != Aim::Named => false,
            (Kind::Url, Some(_)) if self.is_of_scenario => {
                stated.moment < wanted.moment && !stated.trigger.meets(&wanted.trigger)
            }
            // That a hook's `goto` went where it was sent says nothing of where the application leads.
            (Kind::Url, Some(_)) => {
                let is_opened = |it: &Claim| it.value.stance == Stance::Input && is_equal(wanted, it.value);
                stated.moment == Moment::SetUp && self.claims.iter().any(is_opened)
            }
            (Kind::Status, Some(_)) => stated.moment == Moment::SetUp,
            _ => false,
        }
    }

    /// Whether a demand that a claim meets is worth a second look.
    pub fn may_be_undone(&self, demand: &Demand, met: &Claim) -> bool {
        let wanted = demand.value;
        // In a test the exact check settles it, unless that is of a longer text which happens to hold this one.
        let is_choice =
            |it: &Claim| it.value.forms.len() > 1 && (it.assertion.is_none() || !is_equal(wanted, met.value));
        let in_plan = || self.claims.iter().any(is_choice) || self.steps_naming(wanted).next().is_some();
        wanted.is_rate()
            || self.is_of_scenario && is_quoted_number(wanted) && !is_quoted_number(met.value)
            || wanted.kind == Kind::Number && self.claims.iter().any(|it| is_among_choices(wanted, it.value))
            || wanted.stance == Stance::Expected
                && (self.is_in_passing(demand, met) || wanted.kind == Kind::Text && in_plan())
    }

    pub fn look_again(&self, met: &[usize], spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        for &at in met {
            let (demand, Some(Fate::Met(met) | Fate::Guarded(met))) = (&self.demands[at], fates[at]) else { continue };
            let is_left = |it: &&(Claim, Standing)| {
                let is_chance = it.1 == Standing::Borrowed && it.0.value.kind == Kind::Number;
                (it.1 == Standing::Free || is_chance)
                    && it.0.value.stance != Stance::Absent
                    && !Self::is_taken(&it.0, fates)
            };
            let left: Vec<Claim> = spare.iter().filter(is_left).map(|it| it.0).collect();
            let changed = left.iter().find_map(|claim| Some(Fate::Changed(*claim, self.undoes(demand, &met, claim)?)));
            let changed = changed.or_else(|| self.under_step(demand, &left));
            fates[at] = changed.or_else(|| self.before_recap(demand, &met, &left)).or(fates[at]);
        }
    }

    fn undoes(&self, demand: &Demand, met: &Claim, claim: &Claim) -> Option<Change> {
        let (wanted, stated) = (demand.value, claim.value);
        let (change, _) = self.conflict(demand, claim, Standing::Free, || false)?;
        let is_sure = match (wanted.kind, change) {
            _ if demand.aim == Aim::Elsewhere => false,
            // The exact check can be bypassed, which leaves the loose one.
            _ if met.is_guarded() => change != Change::Replaced && !claim.is_guarded(),
            (Kind::Text, Change::Widened) => is_among_choices(wanted, stated) || is_widened_phrase(wanted, stated),
            (Kind::Text, Change::Truncated) => {
                self.is_in_passing(demand, met) && stated.basis == Basis::Marked && fit(wanted, stated) == Fit::Same
            }
            (Kind::Text, _) => false,
            // The count is right, and the badge that shows it is not.
            (Kind::Number, Change::Replaced) if !wanted.is_rate() => {
                is_quoted_number(stated)
                    && wanted.subject.shared(&stated.subject) >= 2
                    && self.round(claim) == self.round(met)
            }
            (Kind::Number, Change::Widened) if is_among_choices(wanted, stated) => self.round(claim) >= self.round(met),
            (Kind::Number, _) => wanted.subject.shared(stated.wording()) >= 2,
            (Kind::Status, _) => is_same_request(demand, claim) == Some(true),
            _ => stated.moment == Moment::Outcome,
        };
        is_sure.then_some(change)
    }

    /// A step looks at the demanded thing, or chooses it, and its one result gives that thing another name.
    fn under_step(&self, demand: &Demand, left: &[Claim<'a>]) -> Option<Fate<'a>> {
        self.steps_naming(demand.value).find_map(|(at, step)| {
            let results = || self.statements[at + 1..].iter().take_while(|it| it.voice == Voice::Result);
            let is_choice = ["Select ", "Choose ", "Apply "].iter().any(|it| step.text.starts_with(it));
            let is_same_thing = |stated: &Value| match fit(demand.value, stated) {
                Fit::Same => step.is_observation() && !is_other_control(demand.value, stated),
                Fit::Unknown if is_choice => stated.subject.without(&ANY_THING).meets(&Topic::of(&step.text)),
                _ => false,
            };
            let is_result = |it: &Value| {
                it.kind == Kind::Text && results().any(|result| result.holds(it) && !is_of_neighbour(result))
            };
            let is_kept = results().flat_map(|it| &it.values).any(|it| is_equal(demand.value, it));
            let only = only(left.iter().filter(|it| !is_kept && is_result(it.value) && is_same_thing(it.value)))?;
            let change = Change::of(relate(demand.value, only.value));
            // Prose may shorten a name that it has just given in full.
            (change != Change::Truncated || only.value.basis == Basis::Marked).then_some(Fate::Changed(only, change))
        })
    }

    /// The results quote one other button, and only a recap below them has the demanded one.
    fn before_recap(&self, demand: &Demand, met: &Claim, left: &[Claim<'a>]) -> Option<Fate<'a>> {
        let is_recap = demand.aim == Aim::Named
            && demand.value.basis == Basis::Marked
            && (met.value.basis, met.value.stance) == (Basis::Unquoted, Stance::Expected);
        let is_quoted = |it: &Value| {
            (it.element, it.basis, it.moment) == (Element::Control, Basis::Marked, met.value.moment)
                && it.subject.meets(&met.value.subject)
                && it.place.span < met.value.place.span
        };
        Some(Fate::Changed(only(left.iter().filter(|it| is_recap && is_quoted(it.value)))?, Change::Replaced))
    }

    fn steps(&self) -> impl Iterator<Item = (usize, &Statement)> {
        self.statements.iter().enumerate().filter(|it| it.1.voice == Voice::Step)
    }

    /// The steps that name this value and no other.
    fn steps_naming(&self, wanted: &Value) -> impl Iterator<Item = (usize, &Statement)> {
        self.steps().filter(move |(_, step)| matches!(&step.values[..], [only] if only.forms == wanted.forms))
    }
}

fn is_among_choices(wanted: &Value, stated: &Value) -> bool {
    stated.forms.len() > 1 && stated.forms.contains(&wanted.forms[0])
}

fn is_quoted_number(value: &Value) -> bool {
    value.kind == Kind::Number && value.shown.starts_with('"')
}

/// `The "Cancel" button is next to it.`
fn is_of_neighbour(result: &Statement) -> bool {
    let unquoted =
        result.values.iter().fold(result.text.clone(), |text, it| text.replace(it.shown.trim_matches('"'), ""));
    has_any(&normal(&unquoted), "it|its|next to|beside|left|right|below|above|after|before|also|other|too|and")
}

fn only<'a: 'b, 'b>(mut claims: impl Iterator<Item = &'b Claim<'a>>) -> Option<Claim<'a>> {
    claims.next().filter(|_| claims.next().is_none()).copied()
}
