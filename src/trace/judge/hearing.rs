//! Sets the values that are demanded of one scenario or test against those that it states.

use super::atlas::Atlas;
use super::meeting::{is_equal, meets};
use super::{Aim, Claim, Demand, Fate, Verdicts};
use crate::trace::documents::{Scenario, Statement, ids};
use crate::trace::suite::Assertion;
use crate::trace::values::Topic;
use crate::trace::values::{Basis, Element, Form, Kind, Moment, Stance, Value};

pub struct Hearing<'a> {
    pub demands: Vec<Demand<'a>>,
    /// The tickets' other values.
    pub asides: Vec<&'a Value>,
    pub claims: Vec<Claim<'a>>,
    written_title: &'a str,
    /// These two are empty until a demand turns out not to be met.
    pub title: Topic,
    /// The title without what it quotes, which may only repeat a changed value.
    pub circumstances: Topic,
    /// Those of the scenario or the test whose claims these are.
    pub statements: &'a [Statement],
    pub assertions: &'a [Assertion],
    /// Whether the demands are those of the test's scenario, and not a ticket's.
    pub is_of_scenario: bool,
    /// What the test's scenarios have made of the demands.
    pub planned: Vec<(&'a Value, Fate<'a>, &'a Scenario)>,
    /// The values of those scenarios that the test has changed.
    pub departures: Verdicts<'a>,
}

/// Whether the ticket has a place for a claim.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// It is nowhere in the ticket.
    Free,
    /// The ticket says that it is what the application has today.
    Outdated,
    /// Another criterion demands it.
    Borrowed,
    Explained,
}

impl<'a> Hearing<'a> {
    pub fn new(
        demands: Vec<Demand<'a>>,
        asides: Vec<&'a Value>,
        claims: Vec<Claim<'a>>,
        written_title: &'a str,
    ) -> Self {
        let (circumstances, title) = Default::default();
        Self {
            demands,
            asides,
            claims,
            written_title,
            title,
            circumstances,
            statements: &[],
            assertions: &[],
            is_of_scenario: false,
            planned: Vec::new(),
            departures: Vec::new(),
        }
    }

    /// A test is about whatever its scenario is seen to be about, though no criterion is named.
    pub fn follow(&mut self, scenario: &'a Scenario, verdicts: &Verdicts<'a>) {
        for &(planned, fate) in verdicts {
            let is_stated = matches!(fate, Fate::Met(it) | Fate::Changed(it, _) if it.value.stance != Stance::Input);
            let Some(demand) = self.demands.iter_mut().find(|it| is_stated && std::ptr::eq(it.value, planned.value))
            else {
                continue;
            };
            // A status or a number may agree by chance, where a text or a URL does not.
            demand.aim = demand.aim.min(match (demand.aim, demand.value.kind) {
                (Aim::Elsewhere, Kind::Text) => Aim::Whole,
                (Aim::Elsewhere, _) => Aim::Elsewhere,
                (_, Kind::Text | Kind::Url) => Aim::Named,
                _ => Aim::Inferred,
            });
            self.planned.push((planned.value, fate, scenario));
        }
    }

    pub fn decide(mut self, atlas: &Atlas) -> Verdicts<'a> {
        if self.demands.is_empty() {
            return Vec::new();
        }
        let mut fates: Vec<Option<Fate>> =
            self.demands.iter().map(|it| is_demand(it.value).then(|| self.fulfilment(it))?).collect();
        let is_open = |at: &usize| {
            let Demand { value, aim, .. } = self.demands[*at];
            aim != Aim::Elsewhere && fates[*at].is_none() && is_demand(value) && !value.is_damaged()
        };
        let open: Vec<usize> = (0..self.demands.len()).filter(is_open).collect();
        let is_shaky =
            |&at: &usize| matches!(fates[at], Some(Fate::Met(claim)) if self.may_be_undone(&self.demands[at], &claim));
        let shaky: Vec<usize> = (0..self.demands.len()).filter(is_shaky).collect();
        let is_unaccounted = |claim: &Claim| {
            let is_met = |it: &Option<Fate>| matches!(it, Some(Fate::Met(own)) if std::ptr::eq(own.value, claim.value));
            claim.assertion.is_some() && !fates.iter().any(is_met)
        };
        let may_repeat = self.is_of_scenario && self.demands.len() > 2 && self.claims.iter().any(is_unaccounted);
        if !open.is_empty() || !shaky.is_empty() || may_repeat {
            let standings: Vec<Standing> = self.claims.iter().map(|it| self.standing(it)).collect();
            let mut spare: Vec<_> =
                self.claims.iter().copied().zip(standings).filter(|it| it.1 != Standing::Explained).collect();
            if !spare.is_empty() {
                self.read_title();
                self.pair_by_evidence(&open, &mut spare, &mut fates);
                self.pair_by_place(&open, &spare, &mut fates);
                if self.is_of_scenario {
                    self.pair_by_order(&spare, &mut fates);
                }
                self.pair_labels(&open, &spare, &mut fates);
                self.look_again(&shaky, &spare, &mut fates);
            }
            for &at in &open {
                fates[at] = fates[at].or_else(|| self.doubt(&self.demands[at]));
            }
        }
        if self.has_pages() {
            self.read_title();
            self.pair_pages(atlas, &mut fates);
        }
        if !self.is_of_scenario {
            self.pair_constants(&mut fates);
        }
        let mut verdicts = Vec::with_capacity(fates.iter().flatten().count());
        verdicts.extend(self.demands.iter().zip(fates).filter_map(|(demand, fate)| Some((*demand, fate?))));
        verdicts
    }

    pub(super) fn read_title(&mut self) {
        let title = ids::rest_of_title(self.written_title);
        self.title = Topic::of(title);
        let unquoted: Vec<&str> = title.split(['"', '“', '”', '`', '「', '」']).step_by(2).collect();
        self.circumstances = if unquoted.len() > 1 { Topic::of(&unquoted.join(" ")) } else { self.title.clone() };
    }

    fn standing(&self, claim: &Claim) -> Standing {
        let stated = claim.value;
        let is_typed = |it: &Claim| {
            // A sentence is no echo of a number that it happens to hold.
            let may_echo = it.value.kind == stated.kind || stated.wording().len() <= 2;
            it.value.stance == Stance::Input
                && it.value.element != Element::Control
                && may_echo
                && is_equal(it.value, stated)
        };
        let is_claim = matches!(stated.stance, Stance::Expected | Stance::Absent)
            || claim.assertion.is_none() && (stated.stance == Stance::Implied || is_open_ended(stated));
        // `"Lend" / "Return"` in a plan lists two things as often as it allows either.
        let is_slashed = |it: &Statement| it.holds(stated) && it.text.contains('/') && !it.text.contains(" or ");
        if !is_claim
            || stated.kind == Kind::Text && stated.forms.len() > 1 && self.statements.iter().any(is_slashed)
            || stated.basis == Basis::Described
            || stated.moment == Moment::SetUp
            || stated.is_damaged()
            || stated.kind == Kind::Text && self.claims.iter().any(is_typed)
        {
            return Standing::Explained;
        }
        if stated.kind == Kind::Flag {
            let is_demanded = self.demands.iter().any(|it| it.aim <= Aim::Inferred && meets(it.value, stated));
            return if is_demanded { Standing::Explained } else { Standing::Free };
        }
        if stated.stance == Stance::Absent {
            return Standing::Free;
        }
        let is_aimed = self.demands.iter().any(|it| it.aim <= Aim::Inferred);
        // A page on the way is accounted for once, and can still be the wrong one to end on.
        let is_passed = |page: &Value| {
            self.claims
                .iter()
                .any(|it| it.assertion.is_some() && it.value.moment < stated.moment && meets(page, it.value))
        };
        let mut standing = Standing::Free;
        let others = self.asides.iter().map(|&it| (it, Aim::Elsewhere));
        for (known, aim) in self.demands.iter().map(|it| (it.value, it.aim)).chain(others) {
            if known.kind == Kind::Text
                && known.wording().len() > 2
                && known.wording().shared(stated.wording()) * 2 < known.wording().len()
                && aim == Aim::Elsewhere
            {
                continue;
            }
            let is_demanded = matches!(known.stance, Stance::Expected | Stance::Implied);
            // A bare name does not account for each text that has it, nor a state for each record.
            let is_bare = known.basis >= Basis::Capitals && known.kind == Kind::Text;
            if is_bare
                && (known.basis == Basis::Described || self.is_of_scenario)
                && known.wording() != stated.wording()
                || known.element == Element::State && aim == Aim::Elsewhere
                || self.is_of_scenario && known.is_place() && known.moment < stated.moment && is_passed(known)
            {
                continue;
            }
            if !(known.kind == stated.kind
                && if is_demanded && known.kind != Kind::Text { meets(known, stated) } else { is_equal(known, stated) }
                || is_demanded
                    && known.kind == Kind::Text
                    && known.wording().len() * 2 >= stated.wording().len()
                    && meets(known, stated))
            {
                continue;
            }
            match known.stance {
                Stance::Outdated => standing = Standing::Outdated,
                Stance::Absent => {}
                // The page that a step opens can still be the wrong one to end on.
                Stance::Input | Stance::Mentioned | Stance::Limit
                    if stated.kind != Kind::Text
                        && (!self.is_of_scenario || known.stance != Stance::Mentioned)
                        && stated.moment == Moment::Outcome
                        && (stated.kind == Kind::Url || aim > Aim::Inferred) => {}
                _ if aim > Aim::Inferred && is_aimed && (is_demanded || stated.kind != Kind::Text) => {
                    standing = if standing == Standing::Free { Standing::Borrowed } else { standing };
                }
                _ => return Standing::Explained,
            }
        }
        standing
    }

    /// Whether a claim, or one like it, has been paired with a demand already.
    pub(super) fn is_taken(claim: &Claim, fates: &[Option<Fate>]) -> bool {
        fates.iter().any(|it| matches!(it, Some(Fate::Changed(own, _)) if own.value.forms == claim.value.forms))
    }

    pub(super) fn doubt(&self, demand: &Demand) -> Option<Fate<'a>> {
        let wanted = demand.value;
        let is_unresolved = |it: &Assertion| it.may_expect(wanted.kind) && demand.aim <= Aim::Inferred;
        // A test id such as `continue-shopping` names its control well enough, unless the locator gives another name.
        let is_named = |it: &Assertion| {
            wanted.element == Element::Control
                && !wanted.wording().is_empty()
                && wanted.wording().is_within(&it.subject)
                && !it.values.iter().any(|own| own.element == Element::Control && own.stance == Stance::Expected)
        };
        let is_damaged = |it: &Claim| {
            it.value.stance != Stance::Input && it.value.wording().meets(wanted.wording()) && it.value.is_damaged()
        };
        let is_doubtful = self.assertions.iter().any(|it| !it.is_guarded && (is_unresolved(it) || is_named(it)))
            || self.claims.iter().any(is_damaged);
        is_doubtful.then_some(Fate::Unknown)
    }
}

fn is_demand(value: &Value) -> bool {
    matches!(value.stance, Stance::Expected | Stance::Implied | Stance::Absent) && value.kind != Kind::Page
}

/// `at least 3`
fn is_open_ended(value: &Value) -> bool {
    value.stance == Stance::Limit && matches!(value.forms[..], [Form::Range(_, f64::INFINITY)])
}
