//! Works from the ticket down: takes each value that is demanded, and asks what became of it.

mod alignment;
mod arrivals;
mod atlas;
mod cases;
mod conflict;
mod constants;
mod differences;
mod disputes;
mod fields;
mod figures;
mod gists;
mod guesses;
mod hearing;
mod labels;
mod lists;
mod meeting;
mod order;
mod origins;
mod pages;
mod pairing;
mod passing;
mod samples;
mod shape;
mod signs;
mod situations;
mod standing;

use rayon::prelude::*;

pub use differences::Side;
pub use disputes::Dispute;
pub use origins::{Origin, Origins};

use super::documents::{Document, Passage};
use super::library::Library;
use super::links::{By, Cover, Links, Part, TestLinks};
use super::prose::Voice;
use super::suite::{Assertion, State, Suite, Test};
use super::values::words::{has_any, normal};
use super::values::{Basis, Kind, Relation, Value};

use atlas::Atlas;
use guesses::Guesses;
use hearing::Hearing;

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

impl Demand<'_> {
    /// Whether the sentence that makes it has one of some phrases, outside the value itself.
    fn is_said_with(&self, phrases: &str) -> bool {
        let sentence = self.passage.statements().iter().find(|it| it.holds(self.value));
        sentence.is_some_and(|it| has_any(&normal(&it.text.replace(self.value.shown.trim_matches('"'), "")), phrases))
    }
}

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub value: &'a Value,
    /// `None` for a plan's.
    pub assertion: Option<&'a Assertion>,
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
        let (atlas, guesses) = (&Atlas::new(library, suite, links), &Guesses::new(&library.tickets, suite));
        let on_plan = |(plan, linked): (&'a super::documents::Plan, &super::links::PlanLinks)| {
            // The sections of a design document are no scenarios, though it lists criteria.
            let is_guessed = |it: &(usize, By)| matches!(it.1, By::OwnCriteria | By::OnlyTicket | By::SharedValues);
            let is_design = linked.tickets.iter().all(is_guessed) && !plan.is_about_tests();
            let scenarios = plan.scenarios.par_iter().with_min_len(16).zip(&linked.scenarios).enumerate().map(
                |(at, (scenario, cover))| {
                    let mut hearing = hearing(library, cover, &scenario.title, stated(scenario.values()));
                    hearing.statements = &scenario.statements;
                    // A title is no sign of what a section expects, if it has neither steps nor results.
                    let is_remark = !scenario.is_case() && !scenario.has(Voice::Result) && !scenario.has(Voice::Step);
                    let inferred = hearing.demands.iter_mut().filter(|it| is_remark && it.aim == Aim::Inferred);
                    inferred.for_each(|it| it.aim = Aim::Whole);
                    let mut verdicts = hearing.decide(atlas);
                    if let Some(resembled) = linked.resembled.get(at).filter(|it| !it.tickets.is_empty()) {
                        let mut hearing = self::hearing(library, resembled, &scenario.title, stated(scenario.values()));
                        hearing.statements = &scenario.statements;
                        verdicts.append(&mut guesses.decide(hearing, atlas).0);
                    }
                    let is_judged =
                        !is_design || scenario.has(Voice::Result) && (scenario.is_case() || !scenario.lists_messages);
                    verdicts.retain(|it| is_judged || !matches!(it.1, Fate::Changed(..)));
                    verdicts
                },
            );
            let copies = plan.criteria.iter().zip(&linked.originals).filter_map(|(copy, original)| {
                let (part, _) = (*original)?;
                let cover = Cover { tickets: vec![(part.0, By::Plan)], criteria: vec![(part, By::Covers)] };
                let mut hearing = hearing(library, &cover, "", stated(copy.values()));
                hearing.statements = &copy.statements;
                let verdicts = hearing.decide(atlas);
                Some(verdicts.into_iter().filter(move |it| it.0.owner == part))
            });
            OnPlan { scenarios: scenarios.collect(), copies: copies.flatten().collect() }
        };
        let mut plans: Vec<OnPlan> = library.plans.par_iter().zip(&links.plans).map(on_plan).collect();
        let planned = situations::excuse_scenarios(&library.plans, &mut plans);
        let mut tests: Vec<OnTest> = suite
            .tests
            .par_iter()
            .zip(&links.tests)
            .map(|(test, linked)| on_test(library, &plans, test, linked, (atlas, guesses)))
            .collect();
        situations::excuse_tests(&suite.tests, &links.tests, &mut tests, (&library.plans, &plans), &planned);
        Self { plans, tests }
    }
}

fn on_test<'a>(
    library: &'a Library,
    plans: &[OnPlan<'a>],
    test: &'a Test,
    links: &TestLinks,
    (atlas, guesses): (&Atlas, &Guesses<'a>),
) -> OnTest<'a> {
    let scenario = |(plan, at): Part| &library.plans[plan].scenarios[at];
    let mut against_tickets = hearing(library, &links.cover, &test.title, claims(test));
    against_tickets.assertions = &test.assertions;
    for &((plan, at), _) in links.scenarios.iter().filter(|it| !it.1.is_weak()) {
        against_tickets.follow(scenario((plan, at)), &plans[plan].scenarios[at]);
    }
    let of_scenarios = links.scenarios.iter().map(|&(part, by)| {
        let aim = if by.is_weak() { Aim::Whole } else { Aim::Named };
        let passage = scenario(part);
        let document = &library.plans[part.0].document;
        let is_given = |it: &&Value| it.kind != Kind::Text || it.basis != Basis::Described;
        let demands = scenario(part).values().filter(is_given).map(|value| Demand {
            value,
            owner: part,
            aim,
            is_guess: false,
            is_in_doubt: false,
            passage,
            document,
        });
        let asides = against_tickets.demands.iter().map(|it| it.value).chain(against_tickets.asides.iter().copied());
        let mut against_scenario = Hearing::new(demands.collect(), asides.collect(), claims(test), &test.title);
        against_scenario.assertions = &test.assertions;
        against_scenario.is_of_scenario = true;
        against_scenario.decide(atlas)
    });
    let of_scenarios = of_scenarios.reduce(|all, next| [all, next].concat()).unwrap_or_default();
    against_tickets.departures = of_scenarios.iter().filter(|it| matches!(it.1, Fate::Changed(..))).copied().collect();
    let (mut of_tickets, mut missed) = (against_tickets.decide(atlas), Vec::new());
    if !links.resembled.tickets.is_empty() {
        let mut against_resembled = hearing(library, &links.resembled, &test.title, claims(test));
        against_resembled.assertions = &test.assertions;
        let mut guessed;
        (guessed, missed) = guesses.decide(against_resembled, atlas);
        let is_decided = |it: &Demand| of_tickets.iter().any(|own| own.0.value.forms == it.value.forms);
        missed.retain(|it| test.state != State::Skipped && !is_decided(it));
        guessed.retain(|it| !is_decided(&it.0));
        of_tickets.append(&mut guessed);
    }
    let disputes = disputes::of_test(library, plans, (test, links), (&of_tickets, &of_scenarios));
    OnTest { of_tickets, of_scenarios, disputes, missed }
}

fn claims(test: &Test) -> Vec<Claim<'_>> {
    assertions(test).chain(stated(test.inputs.iter())).collect()
}

fn assertions<'a>(test: &'a Test) -> impl Iterator<Item = Claim<'a>> {
    let of_assertion = |it: &'a Assertion| it.values.iter().map(move |value| Claim { value, assertion: Some(it) });
    test.assertions.iter().flat_map(of_assertion)
}

fn stated<'a>(values: impl Iterator<Item = &'a Value>) -> Vec<Claim<'a>> {
    values.map(|value| Claim { value, assertion: None }).collect()
}

fn hearing<'a>(library: &'a Library, cover: &Cover, title: &'a str, claims: Vec<Claim<'a>>) -> Hearing<'a> {
    let criteria = cover.tickets.iter().flat_map(|it| &library.tickets[it.0].criteria);
    let (mut demands, mut asides) = (Vec::with_capacity(criteria.count() * 2), Vec::new());
    for &(index, _) in &cover.tickets {
        let ticket = &library.tickets[index];
        let is_whole = cover.is_whole(index, ticket);
        for (at, criterion) in ticket.criteria.iter().enumerate() {
            let aim = match cover.criteria.iter().find(|it| it.0 == (index, at)) {
                Some((_, By::Wording)) => Aim::Inferred,
                Some(_) => Aim::Named,
                None if is_whole || criterion.is_general => Aim::Whole,
                None => Aim::Elsewhere,
            };
            for statement in &criterion.statements {
                let (owner, document) = ((index, at), &ticket.document);
                demands.extend(statement.values.iter().map(|value| Demand {
                    value,
                    owner,
                    aim,
                    is_guess: false,
                    is_in_doubt: false,
                    passage: criterion,
                    document,
                }));
            }
        }
        asides.extend(&ticket.asides);
    }
    Hearing::new(demands, asides, claims, title)
}
