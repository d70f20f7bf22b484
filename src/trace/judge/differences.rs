//! The places where a scenario and its test state the same thing in two ways, whatever the ticket says of it.

use std::cell::OnceCell;

use super::alignment::{MAX_PAIRS, align, gaps};
use super::meeting::{is_abridged, is_equal};
use super::shape::{Fit, are_of_one_shape, fit, is_message, is_other_control, is_shown, is_slashed, without_figures};
use super::{Change, Claim};
use crate::trace::documents::Scenario;
use crate::trace::prose::Voice;
use crate::trace::suite::{Assertion, Test};
use crate::trace::values::words::{HOLE, fixed_parts, has_phrase, normal};
use crate::trace::values::{Basis, Element, Kind, Moment, Relation, Stance, Value, relate};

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

#[derive(Clone, Copy, PartialEq)]
enum Kinship {
    None,
    Weaker(Side, Change),
    /// With the side that leaves a figure out, if one does: `Tax:` for `Tax: $3.20`.
    Same(Option<Side>),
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

    /// The values that are left over on both sides, where each is the other's only best match.
    fn replacements(&self, pairs: &[(usize, usize)], in_order: usize) -> Vec<Difference<'a>> {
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

    /// Whether a text is the data that the scenario or the test puts in.
    fn is_typed(&self, value: &Value) -> bool {
        value.kind == Kind::Text
            && self.test.inputs.iter().any(|it| it.element == Element::Field && is_equal(it, value))
    }

    fn is_in_results(&self, value: &Value, cut: fn(&str) -> &str) -> bool {
        let results = self.scenario.statements.iter().filter(|it| it.voice != Voice::Step);
        let words = self.results.get_or_init(|| results.map(|it| normal(&it.text)).collect::<Vec<_>>().join(" . "));
        value.texts().any(|text| fixed_parts(text).all(|it| has_phrase(words, cut(it))))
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

fn kinship(planned: &Value, asserted: &Value) -> Kinship {
    let is_apart = planned.wording().len().min(asserted.wording().len()) > 0
        && !planned.wording().meets(asserted.wording())
        && planned.shown.is_ascii();
    if planned.kind != asserted.kind || planned.is_stated() != asserted.is_stated() || is_apart {
        return Kinship::None;
    }
    let adds_words = |whole: &Value, part: &Value| {
        let words = |it: &Value| it.texts().next().map_or(0, |it| it.matches(char::is_alphabetic).count());
        whole.kind == Kind::Url || words(whole) > words(part)
    };
    let weaker = |side, change| {
        let is_placed = match fit(planned, asserted) {
            Fit::Clash => false,
            Fit::Loose => {
                planned.moment == asserted.moment && ![planned.element, asserted.element].contains(&Element::Field)
            }
            _ => asserted.element != Element::Field || !is_message(planned),
        };
        let is_told = is_placed && planned.is_stated() && matches!(planned.kind, Kind::Text | Kind::Url);
        if is_told { Kinship::Weaker(side, change) } else { Kinship::None }
    };
    match (relate(planned, asserted), relate(asserted, planned)) {
        _ if is_abridged(asserted, planned) => Kinship::Same(None),
        (Relation::Wider, _) if asserted.forms.len() > planned.forms.len() => weaker(Side::Test, Change::Widened),
        (_, Relation::Wider)
            if planned.forms.len() > asserted.forms.len()
                && planned.choices().any(|it| is_equal(asserted, &it) && is_equal(&it, asserted)) =>
        {
            weaker(Side::Plan, Change::Widened)
        }
        (Relation::Wider, _) if planned.kind == Kind::Text => weaker(Side::Test, Change::Widened),
        (Relation::Fragment, _) if adds_words(planned, asserted) && !asserted.wording().is_empty() => {
            weaker(Side::Test, Change::Truncated)
        }
        (Relation::Same, Relation::Fragment) if adds_words(asserted, planned) => weaker(Side::Plan, Change::Truncated),
        (Relation::Same, Relation::Fragment) => Kinship::Same(Some(Side::Plan).filter(|_| planned.is_stated())),
        (Relation::Fragment, Relation::Same) => Kinship::Same(Some(Side::Test).filter(|_| planned.is_stated())),
        (Relation::Same, _) | (_, Relation::Same) => Kinship::Same(None),
        _ => Kinship::None,
    }
}
