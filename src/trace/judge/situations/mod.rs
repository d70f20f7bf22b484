//! A criterion often has a second scenario or test for its other side, a boundary or what comes next. Where one has
//! the demanded value, another that expects something else can only pass in another situation. Its title has to show that.

pub mod cases;
mod signs;

use rustc_hash::FxHashMap;

use super::hearing::meeting::is_equal;
use super::{Aim, Demand, Fate, OnPlan, OnTest, Verdicts};
use crate::trace::documents::{Plan, Scenario};
use crate::trace::links::TestLinks;
use crate::trace::suite::{State, Test};
use crate::trace::values::{Stance, Value};
use signs::{Sign, sign};

/// For each demanded value, the least sign of any scenario or test that states it, changed or not.
type Kept = FxHashMap<*const Value, Sign>;

/// A plan that has one scenario with the value, and one with the opposite outcome, means two situations.
pub fn excuse_scenarios(plans: &[Plan], verdicts: &mut [OnPlan]) -> Kept {
    let scenarios = || plans.iter().flat_map(|it| &it.scenarios);
    let signs = scenarios().zip(verdicts.iter().flat_map(|it| &it.scenarios));
    let signs: Vec<_> = signs.map(|(it, verdicts)| signs_of(verdicts, &it.title, || it.values())).collect();
    let kept = kept(verdicts.iter().flat_map(|it| &it.scenarios).zip(&signs));
    for (verdicts, signs) in verdicts.iter_mut().flat_map(|it| &mut it.scenarios).zip(signs) {
        excuse(verdicts, signs, &kept, Sign::Outcome);
    }
    kept
}

/// `planned` has the values that some scenario keeps.
pub fn excuse_tests(
    tests: &[Test],
    links: &[TestLinks],
    verdicts: &mut [OnTest],
    plans: (&[Plan], &[OnPlan]),
    planned: &Kept,
) {
    let mut all_signs = Vec::with_capacity(tests.len());
    for ((test, linked), verdicts) in tests.iter().zip(links).zip(&mut *verdicts) {
        let scenarios = || {
            linked.scenarios.iter().map(|&((plan, at), _)| (&plans.0[plan].scenarios[at], &plans.1[plan].scenarios[at]))
        };
        let as_planned =
            |demand: &Demand| scenarios().flat_map(|it| it.1).find(|it| std::ptr::eq(it.0.value, demand.value));
        // What its scenario has been excused for, so is the test.
        verdicts.of_tickets.retain(|(demand, fate)| {
            let Fate::Changed(claim, _) = fate else { return true };
            let is_its_value =
                |it: &Value| it.stance == claim.value.stance && is_equal(it, claim.value) && is_equal(claim.value, it);
            let is_excused = |it: &Scenario| {
                let sign = sign(demand, fate, &it.title, it.values());
                sign >= Sign::Outcome && is_kept(demand, sign, planned)
            };
            as_planned(demand).is_some() || !scenarios().any(|it| it.0.values().any(is_its_value) && is_excused(it.0))
        });
        let mut signs = signs_of(&verdicts.of_tickets, &test.title, || test.inputs.iter());
        for (sign, (demand, _)) in signs.iter_mut().zip(&verdicts.of_tickets) {
            if *sign > Sign::None && as_planned(demand).is_some_and(|it| matches!(it.1, Fate::Met(_))) {
                *sign = Sign::None;
            }
        }
        all_signs.push(signs);
    }
    let running = verdicts.iter().zip(&all_signs).zip(tests).filter(|it| it.1.state != State::Skipped);
    let kept = kept(running.map(|((verdicts, signs), _)| (&verdicts.of_tickets, signs)));
    for (verdicts, signs) in verdicts.iter_mut().zip(all_signs) {
        excuse(&mut verdicts.of_tickets, signs, &kept, Sign::Circumstance);
    }
}

fn signs_of<'a, I: Iterator<Item = &'a Value>>(verdicts: &Verdicts, title: &str, values: impl Fn() -> I) -> Vec<Sign> {
    verdicts.iter().map(|(demand, fate)| sign(demand, fate, title, values())).collect()
}

fn kept<'a, 'b: 'a>(all: impl Iterator<Item = (&'a Verdicts<'b>, &'a Vec<Sign>)>) -> Kept {
    let mut kept = Kept::default();
    for ((demand, fate), &sign) in all.flat_map(|(verdicts, signs)| verdicts.iter().zip(signs)) {
        if matches!(fate, Fate::Met(_) | Fate::Changed(..)) && demand.aim != Aim::Elsewhere {
            // Two that both change it do not speak for each other, unless one shows more than a title.
            let sign = if matches!(fate, Fate::Met(_)) { sign } else { sign.max(Sign::Title) };
            kept.entry(demand.value).and_modify(|least| *least = sign.min(*least)).or_insert(sign);
        }
    }
    kept
}

/// Drops the changes that have `enough` to show, and marks those as doubtful that have less.
fn excuse(verdicts: &mut Verdicts, signs: Vec<Sign>, kept: &Kept, enough: Sign) {
    let mut signs = signs.into_iter();
    verdicts.retain_mut(|(demand, _)| {
        let sign = signs.next().unwrap_or(Sign::None);
        demand.is_in_doubt = sign > Sign::None && is_kept(demand, sign, kept);
        !(sign == Sign::Figures || demand.is_in_doubt && sign >= enough)
    });
}

/// Whether another is more surely in the criterion's own situation.
fn is_kept(demand: &Demand, sign: Sign, kept: &Kept) -> bool {
    // What is ruled out is seldom asserted, so the rest of its sentence stands for it.
    let fellows = demand.sentence_values().filter(|_| demand.value.stance == Stance::Absent);
    fellows.chain([demand.value]).any(|it| kept.get(&std::ptr::from_ref(it)).is_some_and(|&least| least < sign))
}
