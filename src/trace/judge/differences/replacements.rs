//! Values that have nothing in common, of which only their place says that one stands in for the other.

use super::{Comparison, Difference, Kinship};
use crate::trace::judge::alignment::gaps;
use crate::trace::judge::hearing::meeting::is_equal;
use crate::trace::judge::shape::{Fit, are_of_one_shape, fit, is_other_control, is_shown, without_figures};
use crate::trace::suite::Assertion;
use crate::trace::values::words::HOLE;
use crate::trace::values::{Element, Kind, Moment, Value};

impl<'a> Comparison<'a> {
    /// The values that are left over on both sides, where each is the other's only best match.
    pub(super) fn replacements(&self, pairs: &[(usize, usize)], in_order: usize) -> Vec<Difference<'a>> {
        let (rows, columns) = (self.planned.len(), self.asserted.len());
        let added: Vec<usize> =
            (0..columns).filter(|&at| pairs.iter().all(|it| it.1 != at) && self.is_added(at)).collect();
        let missed: Vec<usize> = (0..rows).filter(|&at| !added.is_empty() && self.is_missed(at)).collect();
        let texts = missed.iter().map(|&at| self.planned[at]).chain(added.iter().map(|&at| self.asserted[at].value));
        let is_sole = !pairs.is_empty() && texts.filter(|it| it.kind == Kind::Text).count() == 2;
        let gaps = gaps(rows, columns, &pairs[..in_order]);
        let placing = |row: usize, column: usize| match gaps
            .iter()
            .position(|it| it.0.contains(&row) && it.1.contains(&column))
        {
            _ if pairs.iter().any(|&pair| self.is_listed_with((row, column), pair)) => Placing::Listed,
            Some(_) if self.precedes_selected(row, column) => Placing::Listed,
            Some(at) if at > 0 && at < in_order => Placing::Inner,
            Some(_) if in_order > 0 => Placing::Edge,
            _ => Placing::Anywhere,
        };
        let rank = |(row, column): (usize, usize)| {
            let placing = placing(row, column);
            Some(((row, column), (placing, self.closeness(row, column, placing, is_sole)?)))
        };
        let ranked: Vec<_> =
            missed.iter().flat_map(|&row| added.iter().map(move |&it| (row, it))).filter_map(rank).collect();
        let is_best = |&&((row, column), rank): &&((usize, usize), (Placing, u8))| {
            // A rival has one of the two. A scenario that repeats a value is no rival of itself.
            let is_rival = |&(other, its): &((usize, usize), _)| {
                (self.planned[other.0].forms == self.planned[row].forms) != (other.1 == column) && its >= rank
            };
            rank.1 > 0 && !ranked.iter().any(is_rival)
        };
        let mut best: Vec<_> = ranked.iter().filter(is_best).map(|it| it.0).collect();
        best.dedup_by_key(|it| it.1);
        best.into_iter()
            .map(|it| Difference { planned: self.planned[it.0], asserted: self.asserted[it.1], weaker: None })
            .collect()
    }

    /// Whether two values stand next to a pair that agrees, in one sentence of the plan and in assertions of one sort.
    fn is_listed_with(&self, (row, column): (usize, usize), pair: (usize, usize)) -> bool {
        let (asserted, fellow) = (self.asserted[column].value, self.asserted[pair.1].value);
        row.abs_diff(pair.0) == 1
            && row + pair.1 == column + pair.0
            && (asserted.kind, asserted.element, &asserted.subject) == (fellow.kind, fellow.element, &fellow.subject)
            && asserted.kind == Kind::Text
            && self.scenario.statements.iter().any(|it| it.holds(self.planned[row]) && it.holds(self.planned[pair.0]))
    }

    /// Whether the next control of the scenario is what the next assertion finds by its test id.
    fn precedes_selected(&self, row: usize, column: usize) -> bool {
        let at = self.asserted[column].assertion.and_then(|it| self.test.assertions.element_offset(it));
        let next = self.planned.get(row + 1).zip(at.and_then(|at| self.test.assertions.get(at + 1)));
        next.is_some_and(|(planned, it)| {
            [planned.element, self.planned[row].element] == [Element::Control; 2] && selects(it, planned)
        })
    }

    /// Whether the test has no word of a value of its scenario, not even in a selector or in what it clicks.
    fn is_missed(&self, row: usize) -> bool {
        let planned = self.planned[row];
        is_label_or_url(planned)
            && (0..self.asserted.len()).all(|column| self.kinship(row, column) == Kinship::None)
            && !self.is_typed(planned)
            && (planned.kind == Kind::Url
                || !self.test.assertions.iter().any(|it| selects(it, planned))
                    && !self.test.inputs.iter().any(|it| is_equal(planned, it)))
    }

    /// Whether the scenario's results have no word of a value of the test.
    fn is_added(&self, column: usize) -> bool {
        let asserted = self.asserted[column].value;
        let is_unplanned = || (0..self.planned.len()).all(|row| self.kinship(row, column) == Kinship::None);
        let is_repeated = self.asserted[..column].iter().any(|it| it.value.forms == asserted.forms);
        is_label_or_url(asserted)
            && (asserted.kind == Kind::Url || !is_repeated)
            && if asserted.kind == Kind::Url {
                !asserted.trigger.has_any("goto")
            } else {
                is_unplanned() && !self.is_typed(asserted) && !self.is_in_results(asserted, without_figures)
            }
    }

    /// How well two unrelated values fill the same place: zero if they only might, and `None` if they cannot.
    /// `is_sole` says whether all the other texts agree.
    fn closeness(&self, row: usize, column: usize, placing: Placing, is_sole: bool) -> Option<u8> {
        let (planned, asserted) = (self.planned[row], self.asserted[column].value);
        let fit = fit(planned, asserted);
        if planned.kind != asserted.kind || fit == Fit::Clash || is_other_control(planned, asserted) {
            return None;
        }
        let is_timely = planned.moment == asserted.moment;
        let is_unlabelled = |it: &Value| matches!(it.element, Element::Unknown | Element::State | Element::Message);
        let is_alike = fit == Fit::Same || are_of_one_shape(planned, asserted);
        let is_sure = match (planned.kind, placing) {
            (Kind::Url, Placing::Inner) => true,
            (Kind::Url, Placing::Edge)
                if planned.wording().meets(asserted.wording()) && planned.moment == Moment::Outcome =>
            {
                true
            }
            (Kind::Url, _) => is_timely && planned.moment == Moment::Outcome,
            (_, Placing::Listed) if planned.element == Element::Control => true,
            (_, Placing::Inner | Placing::Listed) => is_alike,
            _ => {
                is_timely
                    && (fit == Fit::Same || is_sole && is_alike && is_unlabelled(planned) && is_unlabelled(asserted))
            }
        };
        Some(u8::from(is_sure) * (1 + u8::from(fit == Fit::Same)))
    }
}

/// Where two values stand among those that agree, from least to most telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Placing {
    Anywhere,
    /// Before the first, or after the last.
    Edge,
    /// Between the same two.
    Inner,
    Listed,
}

fn selects(assertion: &Assertion, value: &Value) -> bool {
    assertion.values.is_empty() && !value.wording().is_empty() && value.wording().is_within(&assertion.subject)
}

fn is_label_or_url(value: &Value) -> bool {
    let is_known = !value.texts().any(|it| it.contains(HOLE)) && value.shown.matches(char::is_alphabetic).count() > 1;
    value.is_stated() && is_known && (value.kind == Kind::Url || value.kind == Kind::Text && is_shown(value))
}
