//! What shows that a scenario or a test, which expects something else than its criterion, is in another situation.

use std::sync::LazyLock;

use super::cases::{FAILURE, SUCCESS, number_of};
use crate::trace::documents::ids;
use crate::trace::judge::hearing::meeting::is_equal;
use crate::trace::judge::shape::{is_failure, tells_outcome};
use crate::trace::judge::{Aim, Change, Demand, Fate};
use crate::trace::prose::number_word;
use crate::trace::values::words::{has_any, has_phrase, normal};
use crate::trace::values::{Element, Form, Kind, Stance, Topic, Value};

/// How many inputs of a criterion are held against as many of a test.
const MAX_INPUTS: usize = 32;

/// What a title numbers that is no part of its case.
const RUNS: &str = "iphone ipad pixel galaxy android ios windows retry run shard variant part";

/// Words by which a title sets its case apart from the usual one.
static CONTRASTS: LazyLock<Topic> = LazyLock::new(|| {
    Topic::of_words(
        "else own fresh custom still already boundary limit dismiss abandon recover filter undo \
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

/// A demanded value, what a scenario or a test has in its place, and what that says of itself.
struct Case<'a> {
    demand: &'a Demand<'a>,
    stated: &'a Value,
    title: Title,
    inputs: Vec<&'a Value>,
    /// Whether the title says that this is not the usual case.
    is_set_apart: bool,
    /// Whether the title has a quantity that the criterion lacks.
    has_figure: bool,
}

/// `values` are those of the scenario, or the inputs of the test.
pub fn sign<'a>(demand: &Demand, fate: &Fate, title: &str, values: impl Iterator<Item = &'a Value>) -> Sign {
    let Fate::Changed(claim, change @ (Change::Replaced | Change::Truncated | Change::Affirmed)) = *fate else {
        return Sign::None;
    };
    let (wanted, stated, title) = (demand.value, claim.value, Title::new(title, demand));
    let is_set_apart = title.own.meets(&CONTRASTS) || is_failure(wanted) && title.own.meets(&SUCCESS);
    let is_outdated = || demand.passage_values().any(|it| it.stance == Stance::Outdated && is_equal(it, stated));
    match change {
        Change::Truncated if is_set_apart && is_failure(wanted) && !is_failure(stated) => Sign::Circumstance,
        Change::Truncated => Sign::None,
        _ if title.is_reverse(demand) => Sign::Circumstance,
        _ if title.own.is_empty() => Sign::None,
        _ if is_outdated() => Sign::Title,
        _ => {
            let inputs = values.filter(|it| it.stance == Stance::Input).take(MAX_INPUTS).collect();
            let has_figure = title.has_figure(demand.passage.topic(), stated);
            let case = Case { demand, stated, title, inputs, is_set_apart, has_figure };
            case.by_kind().unwrap_or_else(|| case.by_outcome(change))
        }
    }
}

impl Case<'_> {
    /// What only a status, a number, a URL or a text shows.
    fn by_kind(&self) -> Option<Sign> {
        let Self { demand, stated, ref title, is_set_apart, has_figure, .. } = *self;
        let wanted = demand.value;
        let is_put_in = || self.inputs.iter().any(|it| it.kind == stated.kind && is_equal(it, stated));
        let has_own_figures = || has_figure || has_other_figures(demand, &self.inputs);
        let is_other_circumstance = match wanted.kind {
            // 200 for 201 is what the application answers, unless the title repeats a request.
            Kind::Status if [wanted, stated].iter().all(|it| figures(it).starts_with('2')) => {
                let is_repeated = title.own.has_any("already again repeat replay twice same existing");
                return Some(if is_repeated { Sign::Title } else { Sign::None });
            }
            Kind::Status => is_set_apart || has_own_figures(),
            Kind::Number if has_figure && demand.aim > Aim::Named && !title.own.has_any("1 first all") => {
                return Some(Sign::Figures);
            }
            Kind::Number => is_set_apart || has_own_figures() || is_put_in() || title.counts_as_many(stated),
            Kind::Url => {
                is_put_in() && (is_set_apart || title.own.meets(&FAILURE))
                    || stated.subject.has_any("stay remain")
                    || is_set_apart && wanted.wording().meets(stated.wording())
            }
            // A message that has no figure of its own is not for a count of what is left.
            Kind::Text => has_figure && figures(wanted).is_empty() && !figures(stated).is_empty(),
            _ => false,
        };
        is_other_circumstance.then_some(Sign::Circumstance)
    }

    /// What the two values say has happened, and how far the title bears that out.
    fn by_outcome(&self, change: Change) -> Sign {
        let Self { demand, stated, ref title, is_set_apart, has_figure, .. } = *self;
        let (wanted, is_text, is_unusual) = (demand.value, demand.value.kind == Kind::Text, is_set_apart || has_figure);
        let is_opposite = is_failure(wanted) && is_success(stated) || is_success(wanted) && is_failure(stated);
        let is_alike = change == Change::Replaced && is_text && wanted.wording().likeness(stated.wording()) >= 0.5;
        // No list has every word for a failure, so the title has to agree.
        let is_turned = is_failure(wanted) != is_failure(stated)
            && if is_failure(stated) { title.own.meets(&FAILURE) } else { is_unusual };
        let repeats_figure =
            is_text && has_figure && wanted.shown.contains(char::is_numeric) && title.own.meets(stated.wording());
        match () {
            () if is_unusual && (change == Change::Affirmed || is_opposite) => Sign::Circumstance,
            () if title.is_reported_in(stated) && is_alike && !is_set_apart => Sign::Title,
            () if title.is_reported_in(stated) => Sign::Circumstance,
            () if is_opposite && !is_alike || is_alike && is_turned => Sign::Outcome,
            () if is_opposite || is_denial(wanted) != is_denial(stated) => Sign::Title,
            () if repeats_figure || !is_alike && title.has_other_number(demand, stated) => Sign::Circumstance,
            () if is_alike && demand.aim == Aim::Whole && figures(wanted) != figures(stated) => Sign::Title,
            () if is_alike && !is_set_apart || wanted.element == Element::Control => Sign::None,
            () => Sign::Title,
        }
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
            let is_spoken_of = |verb: &str| verb.len() > 3 && demand.passage.topic().has_any(verb);
            self.own.has_any(word) && word.strip_prefix("un").is_some_and(is_spoken_of)
        };
        let sides = [("signed in|logged in", "signed out|logged out|anonymous|guest"), ("inside", "outside")];
        let is_said = |phrases: &str| demand.passage.statements().iter().any(|it| has_any(&normal(&it.text), phrases));
        let is_across = |own, its| has_any(&self.text, own) && is_said(its) && !is_said(own);
        let is_with = |(_, what): (&str, &str)| is_said(&format!("without {what}"));
        self.text.split(' ').any(undoes)
            || sides.into_iter().any(|(one, other)| is_across(one, other) || is_across(other, one))
            || self.text.split_once(" with ").is_some_and(is_with)
    }

    /// `day 22`, `three nights`, `the last copy`: a quantity that the criterion lacks, of something that it has.
    fn has_figure(&self, topic: &Topic, stated: &Value) -> bool {
        let words: Vec<&str> = self.text.split(' ').collect();
        let is_known = |noun: &&str| topic.has_any(noun) || noun.get(..4).is_some_and(|it| topic.has_any(it));
        let is_quantity = |at: usize| match words[at] {
            // A title that gives the changed value only repeats it.
            word if is_spelling(word, stated) => false,
            word if word.starts_with(|it: char| it.is_ascii_digit()) => {
                !at.checked_sub(1).is_some_and(|it| has_any(words[it], RUNS))
            }
            "single" | "first" | "second" | "third" | "last" | "all" => words.get(at + 1).is_some_and(is_known),
            word => number_word(word).is_some() && words.get(at + 1).is_some_and(is_known),
        };
        (0..words.len()).any(|at| is_quantity(at) && self.own.has_any(words[at]))
    }

    /// `14 minutes`, where the criterion starts at 15.
    fn has_other_number(&self, demand: &Demand, stated: &Value) -> bool {
        let is_own = |word: &str| {
            word.starts_with(|it: char| it.is_ascii_digit()) && self.own.has_any(word) && !is_spelling(word, stated)
        };
        self.text.split(' ').any(is_own) && demand.passage_values().any(|it| it.stance == Stance::Limit)
    }

    /// `three attempts`, for 3 entries in a log.
    fn counts_as_many(&self, stated: &Value) -> bool {
        let mut pairs = self.text.split(' ').zip(self.text.split(' ').skip(1));
        pairs.any(|(word, noun)| is_spelling(word, stated) && noun.ends_with('s') && self.own.has_any(noun))
    }

    /// "Alarm acknowledged" reports what the title does. A title that has the whole text only repeats it.
    fn is_reported_in(&self, stated: &Value) -> bool {
        stated
            .texts()
            .filter(|it| !has_phrase(&self.text, it))
            .flat_map(|it| it.split(' '))
            .any(|it| it.ends_with("ed") && self.own.has_any(it))
    }
}

fn is_spelling(word: &str, value: &Value) -> bool {
    number_of(word).is_some_and(|it| {
        value.forms == [Form::Range(it, it)] || value.texts().any(|text| has_phrase(text, &it.to_string()))
    })
}

fn figures(value: &Value) -> String {
    value.shown.replace(|it: char| !it.is_ascii_digit(), "")
}

fn has_other_figures(demand: &Demand, inputs: &[&Value]) -> bool {
    let is_given = |it: &&Value| it.kind == Kind::Number && matches!(it.stance, Stance::Input | Stance::Mentioned);
    let given: Vec<&Value> = demand.passage_values().filter(is_given).take(MAX_INPUTS).collect();
    let own = || inputs.iter().filter(|it| it.kind == Kind::Number);
    !given.is_empty() && own().next().is_some() && !own().any(|it| given.iter().any(|other| other.forms == it.forms))
}

fn is_denial(value: &Value) -> bool {
    value.texts().any(|it| has_any(it, "not|cannot|can t|no longer"))
}

fn is_success(value: &Value) -> bool {
    !is_failure(value) && (value.kind == Kind::Status || value.texts().any(tells_outcome))
}
