//! What shows that a scenario or a test, which expects something else than its criterion, is in another situation.

use std::sync::LazyLock;

use super::meeting::is_equal;
use super::shape::{tells_failure, tells_outcome};
use super::{Aim, Change, Demand, Fate};
use crate::trace::documents::ids;
use crate::trace::prose::number_word;
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Element, Form, Kind, Stance, Topic, Value};

/// How many inputs of a criterion are held against as many of a test.
const MAX_INPUTS: usize = 32;

/// Words by which a title sets its case apart from the usual one.
static CONTRASTS: LazyLock<Topic> = LazyLock::new(|| {
    Topic::of_words(
        "valid allow within else own fresh custom still already boundary limit exactly dismiss abandon recover filter undo \
         restore reopen resume malformed expired declined",
    )
});

/// From least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    None,
    /// Its title has words of its own, and its value is unlike the demanded one.
    Title,
    /// One of the two values is a success, and the other a failure.
    Outcome,
    Circumstance,
    /// It works with other figures than a criterion that it does not name.
    Figures,
}

struct Title {
    text: String,
    /// The words that the criterion lacks.
    own: Topic,
}

/// `values` are those of the scenario, or the inputs of the test.
pub fn sign<'a>(demand: &Demand, fate: &Fate, title: &str, values: impl Iterator<Item = &'a Value>) -> Sign {
    let Fate::Changed(claim, change @ (Change::Replaced | Change::Truncated | Change::Affirmed)) = *fate else {
        return Sign::None;
    };
    let (wanted, stated, title) = (demand.value, claim.value, Title::new(title, demand));
    let (is_set_apart, is_reverse) = (title.own.meets(&CONTRASTS), title.is_reverse(demand));
    let inputs: Vec<&Value> = values.filter(|it| it.stance == Stance::Input).take(MAX_INPUTS).collect();
    let is_put_in = || inputs.iter().any(|it| it.kind == stated.kind && is_equal(it, stated));
    let is_outdated = || given(demand).any(|it| it.stance == Stance::Outdated && is_equal(it, stated));
    let is_opposite = is_failure(wanted) && is_success(stated) || is_success(wanted) && is_failure(stated);
    let is_alike =
        change == Change::Replaced && wanted.kind == Kind::Text && wanted.wording().likeness(stated.wording()) >= 0.5;
    let has_figure = title.has_figure(demand.passage.topic());
    match (change, wanted.kind) {
        (Change::Truncated, _) if is_set_apart && is_failure(wanted) && !is_failure(stated) => Sign::Circumstance,
        (Change::Truncated, _) => Sign::None,
        _ if is_reverse => Sign::Circumstance,
        _ if title.own.is_empty() => Sign::None,
        _ if is_outdated() => Sign::Title,
        _ if varies(wanted, stated) && (has_figure || has_other_figures(demand, &inputs)) => {
            if demand.aim > Aim::Named { Sign::Figures } else { Sign::Circumstance }
        }
        (_, Kind::Number) if is_set_apart || is_put_in() || title.spells(stated) => Sign::Circumstance,
        (_, Kind::Url) if is_put_in() || stated.subject.has_any("stay remain") => Sign::Circumstance,
        (_, Kind::Url) if is_set_apart && wanted.wording().meets(stated.wording()) => Sign::Circumstance,
        (_, Kind::Status) if is_set_apart => Sign::Circumstance,
        (Change::Affirmed, _) if is_set_apart || has_figure => Sign::Circumstance,
        _ if title.is_reported_in(stated) || is_opposite && (is_set_apart || has_figure) => Sign::Circumstance,
        _ if is_opposite || is_alike && is_failure(wanted) != is_failure(stated) => Sign::Outcome,
        _ if !is_alike && title.has_other_number(demand) => Sign::Circumstance,
        (_, Kind::Text)
            if has_figure && wanted.shown.contains(char::is_numeric) && title.own.meets(stated.wording()) =>
        {
            Sign::Circumstance
        }
        (_, Kind::Text) if is_alike && demand.aim == Aim::Whole && varies(wanted, stated) => Sign::Circumstance,
        _ if is_alike || wanted.element == Element::Control => Sign::None,
        _ => Sign::Title,
    }
}

impl Title {
    fn new(written: &str, demand: &Demand) -> Self {
        let words = ids::rest_of_title(ids::outline_number(written).1).split(' ');
        let text = normal(&words.filter(|it| !it.starts_with('@') && !ids::starts(it)).collect::<Vec<_>>().join(" "));
        Self { own: Topic::of_normal(&text).without(demand.passage.topic()), text }
    }

    /// `unfreeze` beside `freeze`, `signed in` beside `signed out`, `with a card` beside `without a card`.
    fn is_reverse(&self, demand: &Demand) -> bool {
        let undoes = |word: &str| {
            let is_spoken_of = |verb: &str| verb.len() > 3 && has_any(demand.document.words(), verb);
            self.own.has_any(word) && word.strip_prefix("un").is_some_and(is_spoken_of)
        };
        let (inside, outside) = ("signed in|logged in", "signed out|logged out|anonymous|guest");
        let is_said = |phrases: &str| demand.passage.statements().iter().any(|it| has_any(&normal(&it.text), phrases));
        let is_with = |(_, what): (&str, &str)| is_said(&format!("without {what}"));
        self.text.split(' ').any(undoes)
            || has_any(&self.text, inside) && is_said(outside)
            || has_any(&self.text, outside) && is_said(inside)
            || self.text.split_once(" with ").is_some_and(is_with)
    }

    /// `day 22`, `three nights`, `the last copy`: a quantity that the criterion lacks, of something that it has.
    fn has_figure(&self, topic: &Topic) -> bool {
        let words: Vec<&str> = self.text.split(' ').collect();
        let is_known = |noun: &&str| topic.has_any(noun) || noun.get(..4).is_some_and(|it| topic.has_any(it));
        let is_quantity = |at: usize| match words[at] {
            word if word.starts_with(|it: char| it.is_ascii_digit()) => true,
            "single" | "first" | "second" | "third" | "last" | "all" => words.get(at + 1).is_some_and(is_known),
            word => number_word(word).is_some() && words.get(at + 1).is_some_and(is_known),
        };
        (0..words.len()).any(|at| is_quantity(at) && self.own.has_any(words[at]))
    }

    /// `14 minutes`, where the criterion starts at 15.
    fn has_other_number(&self, demand: &Demand) -> bool {
        let is_own = |word: &str| word.starts_with(|it: char| it.is_ascii_digit()) && self.own.has_any(word);
        self.text.split(' ').any(is_own) && given(demand).any(|it| it.stance == Stance::Limit)
    }

    fn spells(&self, number: &Value) -> bool {
        self.text.split(' ').filter_map(number_word).any(|it| number.forms == [Form::Range(it, it)])
    }

    /// "Alarm acknowledged" reports what the title does.
    fn is_reported_in(&self, stated: &Value) -> bool {
        stated.texts().flat_map(|it| it.split(' ')).any(|it| it.ends_with("ed") && self.own.has_any(it))
    }
}

fn given<'a>(demand: &Demand<'a>) -> impl Iterator<Item = &'a Value> {
    demand.passage.statements().iter().flat_map(|it| &it.values)
}

/// Whether two values differ as those do that are worked out from what was put in.
fn varies(wanted: &Value, stated: &Value) -> bool {
    let figures = |it: &Value| it.shown.replace(|it: char| !it.is_ascii_digit(), "");
    let are_other_figures = || !figures(stated).is_empty() && figures(wanted) != figures(stated);
    matches!(wanted.kind, Kind::Number | Kind::Status) || wanted.kind == Kind::Text && are_other_figures()
}

fn has_other_figures(demand: &Demand, inputs: &[&Value]) -> bool {
    let is_given = |it: &&Value| it.kind == Kind::Number && matches!(it.stance, Stance::Input | Stance::Mentioned);
    let given: Vec<&Value> = given(demand).filter(is_given).take(MAX_INPUTS).collect();
    let own = || inputs.iter().filter(|it| it.kind == Kind::Number);
    !given.is_empty() && own().next().is_some() && !own().any(|it| given.iter().any(|other| other.forms == it.forms))
}

fn is_failure(value: &Value) -> bool {
    let refusals = "must|required|invalid|incorrect|unavailable|not|no|already|only|up to|at least|too|reached|denied|\
        refused|rejected|locked|blocked|expired|exceeded|unsupported";
    match value.forms[0].range() {
        Some((code, _)) => value.kind == Kind::Status && code >= 400.0,
        None => {
            value.element != Element::Control && (tells_failure(value) || value.texts().any(|it| has_any(it, refusals)))
        }
    }
}

fn is_success(value: &Value) -> bool {
    !is_failure(value) && (value.kind == Kind::Status || value.texts().any(tells_outcome))
}
