//! Works from the ticket down: takes each value that is demanded, and asks what became of it.
//!
//! The `court` gives each scenario and test a `hearing`, which finds the demands that it meets. For each of the others,
//! `conflicts` says which of its values may be that one changed, and `pairing` and `pages` decide which is. `situations` then
//! excuses a second test of another case. `disputes` settles the `differences` between a scenario and its test by the ticket,
//! and `guesses` hears what has no link.

mod alignment;
mod conflicts;
mod court;
mod differences;
mod disputes;
mod guesses;
mod hearing;
mod origins;
mod pages;
mod pairing;
mod shape;
mod situations;

use rayon::prelude::*;

pub use differences::Side;
pub use disputes::Dispute;
pub use origins::{Origin, Origins};

use super::documents::{Document, Passage, Statement};
use super::library::Library;
use super::links::{Links, Part};
use super::suite::{Assertion, Suite, Test};
use super::values::words::{has_any, is_foreign, normal};
use super::values::{Relation, Value};

use court::Court;

/// How surely a scenario or a test is about a criterion, from surest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    Named,
    /// Its title speaks of it.
    Inferred,
    /// It answers to the whole ticket.
    Whole,
    /// It names other criteria of that ticket.
    Elsewhere,
}

#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub value: &'a Value,
    /// The criterion or the scenario that makes it.
    pub owner: Part,
    pub aim: Aim,
    /// Whether nothing but resemblance ties the scenario or the test to its ticket.
    pub is_guess: bool,
    /// Whether the scenario or the test may be in another situation than the criterion's.
    pub is_in_doubt: bool,
    pub passage: &'a dyn Passage,
    document: &'a Document,
}

impl<'a> Demand<'a> {
    fn new(value: &'a Value, owner: Part, aim: Aim, passage: &'a dyn Passage, document: &'a Document) -> Self {
        Self { value, owner, aim, is_guess: false, is_in_doubt: false, passage, document }
    }

    /// Every value of the criterion or the scenario that makes it.
    pub fn passage_values(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.passage.statements().iter().flat_map(|it| &it.values)
    }

    /// The sentence that makes it.
    fn sentence(&self) -> Option<&'a Statement> {
        self.passage.statements().iter().find(|it| it.holds(self.value))
    }

    /// The values of the sentence that makes it, its own among them.
    fn sentence_values(&self) -> impl Iterator<Item = &'a Value> {
        self.sentence().into_iter().flat_map(|it| &it.values)
    }

    /// Whether the sentence that makes it is in a language whose cues are mostly not known.
    fn is_in_other_language(&self) -> bool {
        self.sentence().is_some_and(|it| is_foreign(it.text.split(' ').filter(|word| !self.value.shown.contains(word))))
    }

    /// Whether the sentence that makes it has one of some phrases, outside the value itself.
    fn is_said_with(&self, phrases: &str) -> bool {
        self.sentence()
            .is_some_and(|it| has_any(&normal(&it.text.replace(self.value.shown.trim_matches('"'), "")), phrases))
    }
}

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub value: &'a Value,
    /// `None` for a plan's.
    pub assertion: Option<&'a Assertion>,
}

impl Claim<'_> {
    fn is_guarded(&self) -> bool {
        self.assertion.is_some_and(|it| it.is_guarded)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Replaced,
    Truncated,
    Widened,
    /// The claim is that a demanded value is absent.
    Denied,
    /// The claim is that a forbidden value is there.
    Affirmed,
}

impl Change {
    fn of(relation: Relation) -> Self {
        match relation {
            Relation::Wider => Self::Widened,
            Relation::Fragment => Self::Truncated,
            _ => Self::Replaced,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Met(Claim<'a>),
    /// Only an assertion that the application can bypass checks it.
    Guarded(Claim<'a>),
    Changed(Claim<'a>, Change),
    /// An expected value that could not be resolved may be this one.
    Unknown,
}

impl<'a> Fate<'a> {
    pub fn claim(&self) -> Option<Claim<'a>> {
        match *self {
            Self::Met(claim) | Self::Guarded(claim) | Self::Changed(claim, _) => Some(claim),
            Self::Unknown => None,
        }
    }

    /// Whether this very value is the claim that decided it.
    pub fn rests_on(&self, value: &Value) -> bool {
        self.claim().is_some_and(|it| std::ptr::eq(it.value, value))
    }

    pub fn is_met_by(&self, value: &Value) -> bool {
        matches!(self, Self::Met(_)) && self.rests_on(value)
    }

    pub fn is_changed_to(&self, value: &Value) -> bool {
        matches!(self, Self::Changed(..)) && self.rests_on(value)
    }
}

/// Demands of which nothing became are left out.
pub type Verdicts<'a> = Vec<(Demand<'a>, Fate<'a>)>;

pub struct OnPlan<'a> {
    pub scenarios: Vec<Verdicts<'a>>,
    pub copies: Verdicts<'a>,
}

pub struct OnTest<'a> {
    pub of_tickets: Verdicts<'a>,
    pub of_scenarios: Verdicts<'a>,
    pub disputes: Vec<Dispute<'a>>,
    /// What the criteria that it resembles demand, and no test asserts.
    pub missed: Vec<Demand<'a>>,
}

pub struct Judgement<'a> {
    pub plans: Vec<OnPlan<'a>>,
    pub tests: Vec<OnTest<'a>>,
}

impl<'a> Judgement<'a> {
    pub fn new(library: &'a Library, suite: &'a Suite, links: &Links) -> Self {
        let court = Court::new(library, suite, links);
        let plans = library.plans.par_iter().zip(&links.plans);
        let mut plans: Vec<OnPlan> = plans.map(|(plan, linked)| court.on_plan(plan, linked)).collect();
        let planned = situations::excuse_scenarios(&library.plans, &mut plans);
        let tests = suite.tests.par_iter().zip(&links.tests);
        let mut tests: Vec<OnTest> = tests.map(|(test, linked)| court.on_test(&plans, test, linked)).collect();
        situations::excuse_tests(&suite.tests, &links.tests, &mut tests, (&library.plans, &plans), &planned);
        Self { plans, tests }
    }
}

fn assertions<'a>(test: &'a Test) -> impl Iterator<Item = Claim<'a>> {
    let of_assertion = |it: &'a Assertion| it.values.iter().map(move |value| Claim { value, assertion: Some(it) });
    test.assertions.iter().flat_map(of_assertion)
}
