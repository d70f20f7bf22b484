//! A criterion often has a second scenario or test for its other side, a boundary or what comes next. Where one has
//! the demanded value, another that expects something else can only pass in another situation. Its title has to show that.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::meeting::is_equal;
use super::shape::tells_failure;
use super::{Aim, Change, Demand, Fate, OnPlan, OnTest, Verdicts};
use crate::trace::documents::{Plan, ids};
use crate::trace::links::TestLinks;
use crate::trace::suite::{State, Test};
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Element, Kind, Stance, Topic, Value};

/// How many inputs of a criterion are held against as many of a test.
const MAX_FIGURES: usize = 32;

/// Words by which a title sets its case apart from the usual one.
static CONTRASTS: LazyLock<Topic> = LazyLock::new(|| {
    Topic::of_words(
        "valid allow within else own fresh custom still already boundary limit dismiss abandon recover filter undo \
         restore reopen resume malformed expired",
    )
});

/// What shows that a scenario or a test is in another situation than its criterion's, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Sign {
    None,
    /// Its title has words of its own, and its value is unlike the demanded one.
    Title,
    /// One of the two values is a success, and the other a failure.
    Outcome,
    Circumstance,
    /// It works with other figures than a criterion that it does not name.
    Figures,
}

type Kept = FxHashSet<*const Value>;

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
            !(planned.contains(&std::ptr::from_ref(demand.value))
                && as_planned(demand).is_none()
                && scenarios().any(|(it, _)| {
                    it.values().any(is_its_value) && sign(demand, fate, &it.title, it.values()) >= Sign::Outcome
                }))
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

/// The demanded values that are stated faithfully, or changed in what is plainly their own situation.
fn kept<'a, 'b: 'a>(all: impl Iterator<Item = (&'a Verdicts<'b>, &'a Vec<Sign>)>) -> Kept {
    let verdicts = all.flat_map(|(verdicts, signs)| verdicts.iter().zip(signs));
    let own = verdicts.filter(|((demand, fate), sign)| match fate {
        Fate::Met(_) => demand.aim != Aim::Elsewhere,
        Fate::Changed(..) => **sign == Sign::None,
        _ => false,
    });
    own.map(|((demand, _), _)| std::ptr::from_ref(demand.value)).collect()
}

/// Drops the changes that have `enough` to show, and marks those as doubtful that have less.
fn excuse(verdicts: &mut Verdicts, signs: Vec<Sign>, kept: &Kept, enough: Sign) {
    let mut signs = signs.into_iter();
    verdicts.retain_mut(|(demand, _)| {
        let sign = signs.next().unwrap_or(Sign::None);
        // What is ruled out is seldom asserted, so the rest of its sentence stands for it.
        let sentence = demand
            .passage
            .statements()
            .iter()
            .filter(|it| demand.value.stance == Stance::Absent && it.holds(demand.value));
        let is_kept = || {
            sentence.flat_map(|it| &it.values).chain([demand.value]).any(|it| kept.contains(&std::ptr::from_ref(it)))
        };
        demand.is_in_doubt = sign > Sign::None && is_kept();
        !(sign == Sign::Figures || demand.is_in_doubt && sign >= enough)
    });
}

fn sign<'a>(demand: &Demand, fate: &Fate, title: &str, values: impl Iterator<Item = &'a Value>) -> Sign {
    let Fate::Changed(claim, change @ (Change::Replaced | Change::Truncated | Change::Affirmed)) = *fate else {
        return Sign::None;
    };
    let (wanted, stated, topic) = (demand.value, claim.value, demand.passage.topic());
    let words = ids::rest_of_title(ids::outline_number(title).1).split(' ');
    let title = normal(&words.filter(|it| !it.starts_with('@') && !ids::starts(it)).collect::<Vec<_>>().join(" "));
    let own = Topic::of_normal(&title).without(topic);
    let is_reverse =
        |word: &str| word.strip_prefix("un").is_some_and(|it| it.len() > 3 && own.has_any(word) && is_of(it, demand));
    let is_set_apart = own.meets(&CONTRASTS) || title.split(' ').any(is_reverse) || is_other_way(&title, demand);
    let has_figure = has_own_figure(&title, &own, topic);
    let is_opposite = is_failure(wanted) != is_failure(stated);
    let is_alike =
        change == Change::Replaced && wanted.kind == Kind::Text && wanted.wording().likeness(stated.wording()) >= 0.5;
    // "Alarm acknowledged" reports what the title does.
    let is_explained = stated.texts().flat_map(|it| it.split(' ')).any(|it| it.ends_with("ed") && own.has_any(it));
    match change {
        Change::Truncated if is_set_apart && (demand.aim > Aim::Named || is_opposite) => Sign::Circumstance,
        Change::Truncated => Sign::None,
        _ if own.is_empty() && !is_set_apart => Sign::None,
        _ if varies(wanted, stated) && (has_figure || puts_in_other_figures(demand, values)) => {
            if demand.aim > Aim::Named { Sign::Figures } else { Sign::Circumstance }
        }
        _ if is_explained || is_set_apart && (is_opposite || !is_alike) => Sign::Circumstance,
        _ if is_alike && demand.aim == Aim::Whole && varies(wanted, stated) => Sign::Circumstance,
        _ if has_figure && !is_alike => Sign::Circumstance,
        _ if is_opposite => Sign::Outcome,
        _ if is_alike => Sign::None,
        _ => Sign::Title,
    }
}

/// `freeze` is of a criterion on what is frozen.
fn is_of(verb: &str, demand: &Demand) -> bool {
    demand.passage.topic().has_any(verb) || has_any(demand.document.words(), verb)
}

/// `day 22`, `three nights`, `the last copy`: a quantity that the criterion lacks, of something that it has.
fn has_own_figure(title: &str, own: &Topic, topic: &Topic) -> bool {
    let words: Vec<&str> = title.split(' ').collect();
    let is_quantity = |at: usize| match words[at] {
        "zero" | "single" | "two" | "three" | "four" | "five" | "six" | "ten" | "first" | "second" | "third"
        | "last" | "all" => words
            .get(at + 1)
            .is_some_and(|noun| topic.has_any(noun) || noun.get(..4).is_some_and(|it| topic.has_any(it))),
        word => word.starts_with(|it: char| it.is_ascii_digit()),
    };
    (0..words.len()).any(|at| is_quantity(at) && own.has_any(words[at]))
}

/// Whether two values differ as those do that are worked out from what was put in.
fn varies(wanted: &Value, stated: &Value) -> bool {
    let figures = |it: &Value| it.shown.replace(|it: char| !it.is_ascii_digit(), "");
    matches!(wanted.kind, Kind::Number | Kind::Status)
        || wanted.kind == Kind::Text && figures(wanted) != figures(stated)
}

fn puts_in_other_figures<'a>(demand: &Demand, values: impl Iterator<Item = &'a Value>) -> bool {
    let is_given = |it: &&Value| it.kind == Kind::Number && matches!(it.stance, Stance::Input | Stance::Mentioned);
    let given = demand.passage.statements().iter().flat_map(|it| &it.values).filter(is_given);
    let given: Vec<&Value> = given.take(MAX_FIGURES).collect();
    let own: Vec<&Value> =
        values.filter(|it| it.kind == Kind::Number && it.stance == Stance::Input).take(MAX_FIGURES).collect();
    !given.is_empty() && !own.is_empty() && !own.iter().any(|it| given.iter().any(|other| other.forms == it.forms))
}

/// "Signed in", of a criterion on those who are signed out.
fn is_other_way(title: &str, demand: &Demand) -> bool {
    let (inside, outside) = ("signed in|logged in", "signed out|logged out|anonymous|guest");
    has_any(title, inside) && demand.is_said_with(outside) || has_any(title, outside) && demand.is_said_with(inside)
}

fn is_failure(value: &Value) -> bool {
    match value.forms[0].range() {
        Some((code, _)) => value.kind == Kind::Status && code >= 400.0,
        None => {
            let refuses =
                |it: &str| has_any(it, "must|required|invalid|unavailable|no longer|already|only|up to|at least|too");
            value.element != Element::Control && (tells_failure(value) || value.texts().any(refuses))
        }
    }
}
