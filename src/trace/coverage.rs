//! Looks at the links and the verdicts from the ticket's side: what became of each criterion and each of its values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{Fate, Judgement};
use super::links::{By, Part};
use super::project::Project;
use super::suite::State;
use super::values::{Stance, Value};

/// What the tests have made of a demanded value, from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    #[default]
    Unasserted,
    /// Only a skipped test asserts it.
    Skipped,
    Guarded,
    Contradicted,
    Unresolved,
    Asserted,
}

#[derive(Clone, Default)]
pub struct OfCriterion {
    pub scenarios: Vec<(Part, By)>,
    pub tests: Vec<(usize, By)>,
}

#[derive(Clone, Default)]
pub struct OfTicket {
    pub criteria: Vec<OfCriterion>,
    /// What answers to the whole ticket and to none of its criteria.
    pub whole: OfCriterion,
    pub plans: Vec<(usize, By)>,
    /// Whether a plan links criteria at all.
    pub is_mapped: bool,
    pub has_tests: bool,
}

pub struct Coverage {
    pub tickets: Vec<OfTicket>,
    /// For each plan, the tests of each scenario.
    pub scenarios: Vec<Vec<Vec<(usize, By)>>>,
    /// For each plan, its tests.
    pub plans: Vec<Vec<(usize, By)>>,
    /// With the test that shows it.
    proofs: FxHashMap<*const Value, (Proof, usize)>,
    contradicted: FxHashSet<*const Value>,
}

impl Coverage {
    pub fn new(project: &Project, judgement: &Judgement) -> Self {
        let Project { library, suite, links, .. } = project;
        let blank = |count| OfTicket { criteria: vec![OfCriterion::default(); count], ..OfTicket::default() };
        let mut tickets: Vec<OfTicket> = library.tickets.iter().map(|it| blank(it.criteria.len())).collect();
        for (plan, linked) in links.plans.iter().enumerate() {
            linked.tickets.iter().for_each(|&(ticket, by)| tickets[ticket].plans.push((plan, by)));
            for (at, cover) in linked.scenarios.iter().enumerate() {
                for &((ticket, criterion), by) in &cover.criteria {
                    tickets[ticket].criteria[criterion].scenarios.push(((plan, at), by));
                    tickets[ticket].is_mapped |= by != By::Wording
                        && !library.plans[plan].is_record
                        && !project.criterion((ticket, criterion)).is_general;
                }
                for &(ticket, by) in
                    cover.tickets.iter().filter(|it| cover.criteria.iter().all(|named| named.0.0 != it.0))
                {
                    tickets[ticket].whole.scenarios.push(((plan, at), by));
                }
            }
        }
        let mut scenarios: Vec<Vec<Vec<_>>> =
            library.plans.iter().map(|it| vec![Vec::new(); it.scenarios.len()]).collect();
        let mut plans = vec![Vec::new(); library.plans.len()];
        let (mut proofs, mut contradicted) = (FxHashMap::<_, (Proof, usize)>::default(), FxHashSet::default());
        for (test, linked) in links.tests.iter().enumerate() {
            linked.scenarios.iter().for_each(|&((plan, at), by)| scenarios[plan][at].push((test, by)));
            linked.plans.iter().for_each(|&(plan, by)| plans[plan].push((test, by)));
            for &((ticket, criterion), by) in &linked.cover.criteria {
                tickets[ticket].criteria[criterion].tests.push((test, by));
            }
            for &(ticket, by) in &linked.cover.tickets {
                tickets[ticket].has_tests = true;
                if linked.cover.criteria.iter().all(|it| it.0.0 != ticket) {
                    tickets[ticket].whole.tests.push((test, by));
                }
            }
            for (demand, fate) in &judgement.tests[test].of_tickets {
                let proof = match fate {
                    Fate::Changed(..) => Proof::Contradicted,
                    Fate::Met(_) | Fate::Guarded(_) if suite.tests[test].state == State::Skipped => Proof::Skipped,
                    Fate::Unknown if suite.tests[test].state == State::Skipped => continue,
                    Fate::Met(_) => Proof::Asserted,
                    Fate::Guarded(_) => Proof::Guarded,
                    Fate::Unknown => Proof::Unresolved,
                };
                contradicted.extend((proof == Proof::Contradicted).then_some(std::ptr::from_ref(demand.value)));
                // A test that only resembles the criterion proves nothing, but leaves the value in doubt.
                let proof = if demand.is_guess && proof > Proof::Guarded { Proof::Unresolved } else { proof };
                let known = proofs.entry(std::ptr::from_ref(demand.value)).or_default();
                *known = if proof > known.0 { (proof, test) } else { *known };
            }
        }
        Self { tickets, scenarios, plans, proofs, contradicted }
    }

    /// The best that any test does for a value of a criterion, and which test that is.
    pub fn proof(&self, value: &Value) -> (Proof, Option<usize>) {
        self.proofs.get(&std::ptr::from_ref(value)).map_or((Proof::Unasserted, None), |it| (it.0, Some(it.1)))
    }

    pub fn is_contradicted(&self, value: &Value) -> bool {
        self.contradicted.contains(&std::ptr::from_ref(value))
    }

    /// Whether a test that runs answers to a criterion, or asserts one of its texts.
    pub fn is_tested(&self, project: &Project, part: Part) -> bool {
        let runs = |test: usize| project.suite.tests[test].state != State::Skipped;
        let is_whole = |test: usize| project.links.tests[test].cover.is_whole(part.0, &project.library.tickets[part.0]);
        let is_shown = |value: &Value| {
            let (proof, test) = self.proof(value);
            let counts = |test| runs(test) && (is_whole(test) || project.criterion(part).is_general);
            value.stance == Stance::Expected
                && matches!(proof, Proof::Asserted | Proof::Contradicted)
                && test.is_some_and(counts)
        };
        self.tickets[part.0].criteria[part.1].tests.iter().any(|it| runs(it.0))
            || project.criterion(part).values().any(is_shown)
    }
}
