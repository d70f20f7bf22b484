//! Where each value that a test asserts comes from.

use rustc_hash::FxHashMap;

use super::hearing::meeting::is_equal;
use super::{Fate, Verdicts};
use crate::trace::Evidence;
use crate::trace::documents::Ticket;
use crate::trace::links::By;
use crate::trace::project::Project;
use crate::trace::values::words::{HOLE, fixed_parts, has_phrase};
use crate::trace::values::{Element, Kind, Relation, Stance, Value, relate};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[serde(rename = "against-ticket")]
    Against,
    Ticket,
    #[serde(rename = "plan-only")]
    Plan,
    #[serde(rename = "own-input")]
    Input,
    Computed,
    Nowhere,
    Unresolved,
}

pub struct Origins<'a> {
    tickets: &'a [Ticket],
    /// For each word, the tickets that hold it.
    by_word: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Origins<'a> {
    pub fn new(project: &'a Project) -> Self {
        let tickets = &project.library.tickets[..];
        let mut by_word: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, ticket) in tickets.iter().enumerate().filter(|it| !it.1.is_plan) {
            for word in ticket.document.words().split(' ') {
                let holders = by_word.entry(word).or_default();
                holders.extend(Some(at).filter(|it| holders.last() != Some(it)));
            }
        }
        Self { tickets, by_word }
    }

    pub fn of(&self, evidence: &Evidence, test: usize, value: &Value) -> Origin {
        let Evidence { project, judgement, .. } = evidence;
        let (linked, verdicts) = (&project.links.tests[test], &judgement.tests[test]);
        let is_typed = |it: &Value| it.element != Element::Control && is_equal(it, value);
        let in_plan = |&(plan, _): &(usize, By)| {
            value.kind == Kind::Text && is_in(project.library.plans[plan].document.words(), value)
        };
        let in_ticket = linked.cover.tickets.iter().flat_map(|it| project.library.tickets[it.0].values());
        match self.judged(&verdicts.of_tickets, value) {
            Some(origin) => origin,
            None if project.suite.tests[test].inputs.iter().any(is_typed) => Origin::Input,
            None if self.is_in_a_ticket(value) || holds(in_ticket, value) => Origin::Ticket,
            None if value.texts().any(|it| it.contains(HOLE)) => Origin::Computed,
            None if linked.scenarios.iter().any(|it| holds(project.scenario(it.0).values(), value))
                || linked.plans.iter().any(in_plan) =>
            {
                Origin::Plan
            }
            None => Origin::Nowhere,
        }
    }

    /// For a value that a scenario expects.
    pub fn of_planned(&self, verdicts: &Verdicts, value: &Value) -> Origin {
        self.judged(verdicts, value)
            .unwrap_or_else(|| if self.is_in_a_ticket(value) { Origin::Ticket } else { Origin::Plan })
    }

    fn judged(&self, verdicts: &Verdicts, value: &Value) -> Option<Origin> {
        let (_, fate) = verdicts.iter().find(|it| it.1.rests_on(value))?;
        Some(if matches!(fate, Fate::Changed(..)) { Origin::Against } else { Origin::Ticket })
    }

    /// Whether any ticket holds a text.
    pub fn is_in_a_ticket(&self, value: &Value) -> bool {
        let words = value.texts().take(1).flat_map(fixed_parts).flat_map(|it| it.split(' '));
        let rarest = words.map(|word| self.by_word.get(word).map_or(&[][..], Vec::as_slice)).min_by_key(|it| it.len());
        rarest.unwrap_or_default().iter().any(|&at| is_in(self.tickets[at].document.words(), value))
    }
}

fn is_in(words: &str, value: &Value) -> bool {
    value.texts().any(|text| fixed_parts(text).all(|part| has_phrase(words, part)))
}

fn holds<'a>(mut values: impl Iterator<Item = &'a Value>, value: &Value) -> bool {
    values.any(|it| {
        it.stance != Stance::Outdated
            && it.kind == value.kind
            && (is_equal(it, value) || relate(it, value) == Relation::Fragment)
    })
}
