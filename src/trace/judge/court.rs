//! Which hearings each plan and each test gets: against its tickets, its scenarios, and the criteria that it resembles.

use rayon::prelude::*;

use super::guesses::Guesses;
use super::hearing::Hearing;
use super::pages::atlas::Atlas;
use super::{Aim, Claim, Demand, Fate, OnPlan, OnTest, Verdicts, assertions, disputes};
use crate::trace::documents::{Plan, Scenario, Statement};
use crate::trace::library::Library;
use crate::trace::links::{By, Cover, Links, Part, PlanLinks, TestLinks};
use crate::trace::prose::Voice;
use crate::trace::suite::{State, Suite, Test};
use crate::trace::values::{Basis, Kind, Value};

pub struct Court<'a> {
    library: &'a Library,
    atlas: Atlas,
    guesses: Guesses<'a>,
}

impl<'a> Court<'a> {
    pub fn new(library: &'a Library, suite: &'a Suite, links: &Links) -> Self {
        Self { library, atlas: Atlas::new(library, suite, links), guesses: Guesses::new(&library.tickets, suite) }
    }

    pub fn on_plan(&self, plan: &'a Plan, linked: &PlanLinks) -> OnPlan<'a> {
        // The sections of a design document are no scenarios, though it lists criteria.
        let is_guessed = |it: &(usize, By)| matches!(it.1, By::OwnCriteria | By::OnlyTicket | By::SharedValues);
        let is_design = linked.tickets.iter().all(is_guessed) && !plan.is_about_tests();
        let scenarios = plan.scenarios.par_iter().with_min_len(16).enumerate().map(|(at, scenario)| {
            let mut verdicts = self.on_scenario(scenario, &linked.scenarios[at], linked.resembled.get(at));
            let is_judged =
                !is_design || scenario.has(Voice::Result) && (scenario.is_case() || !scenario.lists_messages);
            verdicts.retain(|it| is_judged || !matches!(it.1, Fate::Changed(..)));
            verdicts
        });
        let copies = plan.criteria.iter().zip(&linked.originals).filter_map(|(copy, original)| {
            let (part, _) = (*original)?;
            let cover = Cover { tickets: vec![(part.0, By::Plan)], criteria: vec![(part, By::Covers)] };
            let verdicts = of_passage(self.library, &cover, "", &copy.statements).decide(&self.atlas);
            Some(verdicts.into_iter().filter(move |it| it.0.owner == part))
        });
        OnPlan { scenarios: scenarios.collect(), copies: copies.flatten().collect() }
    }

    fn on_scenario(&self, scenario: &'a Scenario, cover: &Cover, resembled: Option<&Cover>) -> Verdicts<'a> {
        let against = |cover| of_passage(self.library, cover, &scenario.title, &scenario.statements);
        let mut hearing = against(cover);
        // A title is no sign of what a section expects, if it has neither steps nor results.
        let is_remark = !scenario.is_case() && !scenario.has(Voice::Result) && !scenario.has(Voice::Step);
        hearing.demands.iter_mut().filter(|it| is_remark && it.aim == Aim::Inferred).for_each(|it| it.aim = Aim::Whole);
        let mut verdicts = hearing.decide(&self.atlas);
        let is_by_place = |(demand, fate): &(Demand, Fate)| matches!(fate, Fate::Changed(claim, _) if demand.value.kind == Kind::Text && !demand.value.wording().meets(claim.value.wording()));
        verdicts.retain(|it| !(is_remark && it.0.aim == Aim::Whole && is_by_place(it)));
        if let Some(resembled) = resembled.filter(|it| !it.tickets.is_empty()) {
            self.guesses.decide(against(resembled), &self.atlas, &mut verdicts);
        }
        verdicts
    }

    pub fn on_test(&self, plans: &[OnPlan<'a>], test: &'a Test, links: &TestLinks) -> OnTest<'a> {
        let mut against_tickets = of_test(self.library, &links.cover, test);
        for &((plan, at), _) in links.scenarios.iter().filter(|it| !it.1.is_weak()) {
            against_tickets.follow(&self.library.plans[plan].scenarios[at], &plans[plan].scenarios[at]);
        }
        let of_scenarios = links.scenarios.iter().map(|&link| self.against_scenario(test, link, &against_tickets));
        let of_scenarios = of_scenarios.reduce(|all, next| [all, next].concat()).unwrap_or_default();
        against_tickets.departures =
            of_scenarios.iter().filter(|it| matches!(it.1, Fate::Changed(..))).copied().collect();
        let (mut of_tickets, mut missed) = (against_tickets.decide(&self.atlas), Vec::new());
        if !links.resembled.tickets.is_empty() && test.state != State::Skipped {
            missed = self.guesses.decide(of_test(self.library, &links.resembled, test), &self.atlas, &mut of_tickets);
        }
        let disputes = disputes::of_test(self.library, plans, (test, links), (&of_tickets, &of_scenarios));
        OnTest { of_tickets, of_scenarios, disputes, missed }
    }

    /// Whatever the test's tickets have accounts for a value that its scenario lacks.
    fn against_scenario(&self, test: &'a Test, (part, by): (Part, By), tickets: &Hearing<'a>) -> Verdicts<'a> {
        let (plan, aim) = (&self.library.plans[part.0], if by.is_weak() { Aim::Whole } else { Aim::Named });
        let scenario = &plan.scenarios[part.1];
        let is_given = |it: &&Value| it.kind != Kind::Text || it.basis != Basis::Described && !it.is_placeholder();
        let demands = scenario.values().filter(is_given).map(|it| Demand::new(it, part, aim, scenario, &plan.document));
        let asides = tickets.known_values();
        let mut hearing = Hearing::new(demands.collect(), asides.collect(), claims(test), &test.title);
        (hearing.assertions, hearing.is_of_scenario) = (&test.assertions, true);
        hearing.decide(&self.atlas)
    }
}

/// The hearing of a scenario, or of a plan's copy of a criterion.
pub fn of_passage<'a>(library: &'a Library, cover: &Cover, title: &'a str, statements: &'a [Statement]) -> Hearing<'a> {
    let mut hearing = hearing(library, cover, title, stated(statements.iter().flat_map(|it| &it.values)).collect());
    hearing.statements = statements;
    hearing
}

pub fn of_test<'a>(library: &'a Library, cover: &Cover, test: &'a Test) -> Hearing<'a> {
    let mut hearing = hearing(library, cover, &test.title, claims(test));
    hearing.assertions = &test.assertions;
    hearing
}

fn claims(test: &Test) -> Vec<Claim<'_>> {
    assertions(test).chain(stated(test.inputs.iter())).collect()
}

fn stated<'a>(values: impl Iterator<Item = &'a Value>) -> impl Iterator<Item = Claim<'a>> {
    values.map(|value| Claim { value, assertion: None })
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
                let values = statement.values.iter();
                demands.extend(values.map(|it| Demand::new(it, (index, at), aim, criterion, &ticket.document)));
            }
        }
        asides.extend(&ticket.asides);
    }
    Hearing::new(demands, asides, claims, title)
}
