//! The places where a scenario and its test state the same thing in two ways, whatever the ticket says of it.

mod kinship;
mod replacements;

use std::cell::OnceCell;

use kinship::{Kinship, kinship};

use super::alignment::{MAX_PAIRS, align};
use super::hearing::meeting::is_equal;
use super::shape::is_slashed;
use super::{Change, Claim};
use crate::trace::documents::Scenario;
use crate::trace::prose::Voice;
use crate::trace::suite::Test;
use crate::trace::values::words::{fixed_parts, has_phrase, normal};
use crate::trace::values::{Basis, Element, Kind, Moment, Stance, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Plan,
    Test,
}

#[derive(Clone, Copy)]
pub struct Difference<'a> {
    pub planned: &'a Value,
    pub asserted: Claim<'a>,
    /// The side that asks for less than the other, and how. `None` if the two have nothing in common.
    pub weaker: Option<(Side, Change)>,
}

struct Comparison<'a> {
    scenario: &'a Scenario,
    test: &'a Test,
    planned: Vec<&'a Value>,
    asserted: Vec<Claim<'a>>,
    /// Row by row, for each planned value with each asserted one.
    kinships: Vec<Kinship>,
    /// The words of the scenario, without its steps.
    results: OnceCell<String>,
}

pub fn between<'a>(scenario: &'a Scenario, test: &'a Test) -> Vec<Difference<'a>> {
    let is_compared = |it: &Value| {
        matches!(it.stance, Stance::Expected | Stance::Implied | Stance::Absent)
            && it.basis != Basis::Described
            && it.moment != Moment::SetUp
            && !it.is_damaged()
    };
    let planned: Vec<&Value> =
        scenario.values().filter(|it| is_compared(it) && !is_slashed(it, &scenario.statements)).collect();
    let asserted: Vec<Claim> = super::assertions(test).filter(|it| is_compared(it.value)).collect();
    if !(1..=MAX_PAIRS).contains(&(planned.len() * asserted.len())) {
        return Vec::new();
    }
    let kinships = planned.iter().flat_map(|left| asserted.iter().map(|right| kinship(left, right.value))).collect();
    Comparison { scenario, test, planned, asserted, kinships, results: OnceCell::new() }.differences()
}

impl<'a> Comparison<'a> {
    fn kinship(&self, row: usize, column: usize) -> Kinship {
        self.kinships[row * self.asserted.len() + column]
    }

    fn weight(&self, row: usize, column: usize) -> u8 {
        match self.kinship(row, column) {
            Kinship::None => 0,
            Kinship::Weaker(..) => 1,
            Kinship::Same(_) => 2,
        }
    }

    fn differences(&self) -> Vec<Difference<'a>> {
        let (rows, columns) = (self.planned.len(), self.asserted.len());
        let mut pairs = align(rows, columns, |row, column| self.weight(row, column));
        let in_order = pairs.len();
        // A test need not keep its scenario's order.
        for (weight, row) in [2, 1].into_iter().flat_map(|weight| (0..rows).map(move |row| (weight, row))) {
            let is_partner = |&column: &usize| {
                self.weight(row, column) == weight
                    && pairs.iter().all(|it| it.0 != row && it.1 != column)
                    && (0..rows).all(|other| self.weight(other, column) <= weight)
            };
            pairs.extend((0..columns).find(is_partner).map(|column| (row, column)));
        }
        let weakened =
            pairs.iter().enumerate().filter_map(|(at, &pair)| self.weakening(pair, at > 0 && at + 1 < in_order));
        weakened.chain(self.replacements(&pairs, in_order)).collect()
    }

    /// A side that has the whole value elsewhere has lost nothing, unless this is clearly another place for it.
    fn weakening(&self, (row, column): (usize, usize), is_inner: bool) -> Option<Difference<'a>> {
        let (side, change) = match self.kinship(row, column) {
            Kinship::Weaker(side, change) => (side, change),
            Kinship::Same(side) => (side?, Change::Truncated),
            Kinship::None => return None,
        };
        let (planned, asserted) = (self.planned[row], self.asserted[column]);
        let is_whole = |row, column| self.kinship(row, column) == Kinship::Same(None);
        let is_planned = (0..self.planned.len()).any(|row| is_whole(row, column));
        let is_asserted = (0..self.asserted.len()).any(|column| is_whole(row, column));
        let is_made_up_for = match side {
            _ if change == Change::Widened => is_planned && is_asserted,
            Side::Plan => is_asserted || (is_planned || self.is_in_results(asserted.value, |it| it)) && !is_inner,
            Side::Test => is_planned && !is_inner || is_asserted && (is_planned || !is_inner),
        };
        (!is_made_up_for && !self.is_typed(planned) && !self.is_typed(asserted.value)).then_some(Difference {
            planned,
            asserted,
            weaker: Some((side, change)),
        })
    }

    /// Whether a text is the data that the test puts in.
    fn is_typed(&self, value: &Value) -> bool {
        value.kind == Kind::Text
            && self.test.inputs.iter().any(|it| it.element == Element::Field && is_equal(it, value))
    }

    fn is_in_results(&self, value: &Value, cut: fn(&str) -> &str) -> bool {
        let results = self.scenario.statements.iter().filter(|it| it.voice != Voice::Step);
        let words = self.results.get_or_init(|| results.map(|it| normal(&it.text)).collect::<Vec<_>>().join(" . "));
        value.texts().any(|text| fixed_parts(text).all(|it| has_phrase(words, cut(it))))
    }
}
