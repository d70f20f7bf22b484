//! Holds a test or a scenario that has no ticket against the criteria that it resembles. Since that is a guess, the
//! whole project has a say: a text that any ticket has is no change, and one that any test asserts is not missed.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::hearing::Hearing;
use super::hearing::meeting::{is_equal, meets};
use super::pages::atlas::Atlas;
use super::{Aim, Change, Demand, Fate, Verdicts};
use crate::trace::documents::Ticket;
use crate::trace::suite::{Suite, Test};
use crate::trace::values::words::{has_phrase, is_unspaced, normal};
use crate::trace::values::{Basis, Kind, Stance, Topic, Value, ValueIndex};

pub struct Guesses<'a> {
    tickets: &'a [Ticket],
    suite: &'a Suite,
    written: OnceLock<ValueIndex<'a, ()>>,
    asserted: OnceLock<ValueIndex<'a, ()>>,
}

impl<'a> Guesses<'a> {
    pub fn new(tickets: &'a [Ticket], suite: &'a Suite) -> Self {
        Self { tickets, suite, written: OnceLock::new(), asserted: OnceLock::new() }
    }

    /// Adds the demands that are met or changed to `verdicts`. Returns those of the closest criteria that the whole suite lacks.
    pub fn decide(&self, mut hearing: Hearing<'a>, atlas: &Atlas, verdicts: &mut Verdicts<'a>) -> Vec<Demand<'a>> {
        let stated: Topic = hearing.claims.iter().flat_map(|it| it.value.wording().stems()).collect();
        let is_echoed = |it: &Value| it.kind == Kind::Text && it.wording().meets(&stated);
        hearing.demands.retain(|it| it.aim <= Aim::Inferred || is_echoed(it.value));
        hearing.demands.iter_mut().for_each(|it| it.is_guess = true);
        let is_close = |it: &&Demand| it.aim <= Aim::Inferred && it.value.is_required() && is_wording(it.value);
        let mut missed: Vec<Demand> = hearing.demands.iter().filter(is_close).copied().collect();
        let title = normal(hearing.written_title);
        // An epic repeats the criteria of its stories.
        let mut decided: FxHashSet<&str> = verdicts.iter().map(|it| it.0.value.shown.as_str()).collect();
        for (demand, fate) in hearing.decide(atlas) {
            let is_sure = match fate {
                Fate::Changed(claim, change) => self.is_change(&demand, claim.value, change, &title),
                _ => true,
            };
            let is_new = is_sure && decided.insert(&demand.value.shown);
            if is_new && matches!(fate, Fate::Changed(..)) || matches!(fate, Fate::Met(_)) {
                verdicts.push((demand, fate));
            }
        }
        missed.retain(|it| {
            !decided.contains(&*it.value.shown) && !self.is_asserted(it.value, |own| is_most_of(it.value, own))
        });
        missed
    }

    fn is_change(&self, demand: &Demand, stated: &Value, change: Change, title: &str) -> bool {
        let (wanted, is_close) = (demand.value, demand.aim <= Aim::Inferred);
        let (words, given) = (wanted.wording(), stated.wording());
        let is_lost = || !self.is_asserted(wanted, |own| meets(wanted, own));
        let is_titled = || is_close && has_phrase(title, &normal(&wanted.shown));
        match (wanted.kind, change) {
            (_, Change::Denied | Change::Affirmed) => false,
            _ if stated.is_bilingual() => false,
            (Kind::Text, _) if wanted.basis == Basis::Described && change != Change::Widened => false,
            (Kind::Text | Kind::Url | Kind::Status, Change::Widened) => {
                (is_close || wanted.shown.contains(' ') || words.len() > 1)
                    && stated.forms.len() > 1
                    && stated.choices().any(|it| meets(wanted, &it))
            }
            (Kind::Url, _) => is_titled(),
            (Kind::Text, _) if is_titled() => !self.is_written(stated) || is_lost(),
            (Kind::Text, _) if is_code(wanted) || self.is_written(stated) => false,
            (Kind::Text, Change::Truncated) => is_close || words.len() <= given.len() * 3 && is_lost(),
            (Kind::Text, _) if is_close => words.likeness(given) >= 0.6 || is_lost(),
            (Kind::Text, _) => words.shared(given) >= 3 && stated.shown.contains(' ') && is_lost(),
            _ => false,
        }
    }

    /// Whether any test asserts a text like this one, or finds a control by it.
    fn is_asserted(&self, wanted: &Value, is_it: impl Fn(&Value) -> bool) -> bool {
        let of_test = |it: &'a Test| it.assertions.iter().flat_map(|it| &it.values).chain(&it.inputs);
        let values = || self.suite.tests.iter().flat_map(of_test).map(|it| ((), it));
        let asserted = self.asserted.get_or_init(|| ValueIndex::new(values()));
        asserted.holding(wanted).iter().copied().chain(asserted.near(wanted)).any(|it| is_it(it.1))
    }

    fn is_written(&self, stated: &Value) -> bool {
        let values = || self.tickets.iter().flat_map(Ticket::values).filter(|it| it.stance != Stance::Outdated);
        let written = self.written.get_or_init(|| ValueIndex::new(values().map(|it| ((), it))));
        written.holding(stated).iter().any(|it| is_equal(it.1, stated))
    }
}

/// A notice and its button are quoted as one text, and asserted as two.
fn is_most_of(wanted: &Value, stated: &Value) -> bool {
    meets(wanted, stated) || wanted.wording().shared(stated.wording()) * 3 >= wanted.wording().len() * 2
}

/// Whether a text reads as something that a page shows. Stories quote keys, classes and queries too.
fn is_wording(value: &Value) -> bool {
    let text = value.shown.trim_matches('"');
    let is_phrase = value.forms.len() == 1 && text.contains(' ') && !text.starts_with(char::is_lowercase)
        || text.chars().count() > 6 && text.contains(is_unspaced);
    value.kind == Kind::Text && is_phrase && !is_code(value) && !value.wording().is_empty()
}

fn is_code(value: &Value) -> bool {
    value.shown.contains(['_', '=', '(', '`', '*', '/', '@'])
}
