//! Where a scenario and its test differ, a ticket that has one of their two values says which of them has strayed.
//! That a plan or a test quotes some of a ticket's words shows that they are a value, in any language or layout.

use super::differences::{self, Difference, Side};
use super::hearing::meeting::is_equal;
use super::shape::without_figures;
use super::{Aim, Change, Claim, Demand, Fate, OnPlan, Verdicts};
use crate::finding::Place;
use crate::source::Span;
use crate::trace::documents::{Statement, Ticket};
use crate::trace::library::Library;
use crate::trace::links::{By, Part, TestLinks};
use crate::trace::prose::Voice;
use crate::trace::suite::Test;
use crate::trace::values::words::{fixed_parts, has_phrase, normal};
use crate::trace::values::{Form, Kind, Stance, Value};

/// Among more tickets than this, none describes the whole application.
const MAX_GENERAL: usize = 16;

pub struct Dispute<'a> {
    pub planned: &'a Value,
    pub asserted: Claim<'a>,
    pub strayed: Side,
    pub change: Change,
    /// Where a ticket has the other side's value.
    pub witness: Witness,
    /// Whether a ticket has the strayed side's value too, for some other purpose or for this one.
    pub is_open: bool,
}

pub struct Witness {
    pub ticket: usize,
    pub criterion: Option<usize>,
    pub place: Place,
}

/// Leaves out what `plans` and `of_tickets` have found to be against a criterion already.
pub fn of_test<'a>(
    library: &'a Library,
    plans: &[OnPlan],
    (test, links): (&'a Test, &TestLinks),
    (of_tickets, of_scenarios): (&Verdicts, &Verdicts<'a>),
) -> Vec<Dispute<'a>> {
    let (sources, mut disputes) = (Sources::new(library, links), Vec::new());
    let is_compared = |it: &&(Part, By)| !sources.tickets.is_empty() && !matches!(it.1, By::IdAlone | By::Steps);
    for &((plan, at), by) in links.scenarios.iter().filter(is_compared) {
        let is_told = |value: &Value| {
            let mut verdicts = plans[plan].scenarios[at].iter().chain(of_tickets);
            verdicts.any(|it| it.1.is_changed_to(value))
        };
        // A test may check another criterion on the way, and leave out something that only its scenario has.
        let is_of_another = |value: &Value| {
            of_tickets.iter().any(|(demand, fate)| {
                let is_apart =
                    demand.aim > Aim::Inferred && !library.tickets[demand.owner.0].criteria[demand.owner.1].is_general;
                is_apart && demand.value.is_required() && fate.rests_on(value)
            })
        };
        let is_new = |it: &Difference| {
            (it.weaker.is_some() || !by.is_weak() && !is_of_another(it.asserted.value))
                && !is_told(it.planned)
                && !is_told(it.asserted.value)
        };
        let found = differences::between(&library.plans[plan].scenarios[at], test);
        disputes.extend(found.into_iter().filter(is_new).filter_map(|it| sources.settle(it)));
        for (demand, fate) in of_scenarios.iter().filter(|it| it.0.owner == (plan, at) && !by.is_weak()) {
            let is_known = |it: &Dispute| std::ptr::eq(it.planned, demand.value) || fate.rests_on(it.asserted.value);
            if !is_told(demand.value) && !disputes.iter().any(is_known) {
                disputes.extend(of_faithful_test(demand.value, fate, of_tickets));
            }
        }
    }
    disputes
}

/// What a test has in place of a planned value may be just what a criterion demands.
fn of_faithful_test<'a>(planned: &'a Value, fate: &Fate<'a>, of_tickets: &Verdicts) -> Option<Dispute<'a>> {
    let Fate::Changed(asserted, change @ Change::Replaced) = *fate else { return None };
    let is_witness = |(demand, fate): &&(Demand, Fate)| {
        // A number may agree by chance.
        let is_same =
            planned.kind == Kind::Text || planned.kind == Kind::Number && demand.value.subject.meets(&planned.subject);
        is_same
            && demand.value.is_required()
            && demand.aim != Aim::Elsewhere
            && !demand.is_guess
            && fate.is_met_by(asserted.value)
            && is_equal(demand.value, asserted.value)
    };
    let (Demand { value, owner, .. }, _) = of_tickets.iter().find(is_witness)?;
    let witness = Witness { ticket: owner.0, criterion: Some(owner.1), place: value.place.clone() };
    Some(Dispute { planned, asserted, strayed: Side::Plan, change, witness, is_open: false })
}

/// A test's tickets, and the documents about the whole application.
struct Sources<'a> {
    tickets: Vec<(usize, &'a Ticket)>,
}

impl<'a> Sources<'a> {
    fn new(library: &'a Library, links: &TestLinks) -> Self {
        let count = Some(library.tickets.len()).filter(|&it| it <= MAX_GENERAL).unwrap_or(0);
        let is_linked = |at: usize| links.cover.tickets.iter().any(|it| it.0 == at);
        let general = (0..count).filter(|&at| library.tickets[at].key.is_none() && !is_linked(at));
        let tickets = links.cover.tickets.iter().map(|it| it.0).chain(general).map(|at| (at, &library.tickets[at]));
        Self { tickets: tickets.filter(|it| !it.1.is_plan).collect() }
    }

    fn settle<'b>(&self, Difference { planned, asserted, weaker }: Difference<'b>) -> Option<Dispute<'b>> {
        let (strayed, change, witness, is_open) = match weaker {
            Some((side, change)) => {
                let (kept, changed) =
                    if side == Side::Plan { (asserted.value, planned) } else { (planned, asserted.value) };
                (side, change, self.witness(kept, change).filter(|_| !self.allows(changed, change))?, false)
            }
            None => match (self.witness(planned, Change::Replaced), self.witness(asserted.value, Change::Replaced)) {
                (Some(witness), other) => (Side::Test, Change::Replaced, witness, other.is_some()),
                (None, witness) => (Side::Plan, Change::Replaced, witness?, false),
            },
        };
        Some(Dispute { planned, asserted, strayed, change, witness, is_open })
    }

    /// Whether a ticket itself offers each of a value's choices beside another.
    fn allows(&self, value: &Value, change: Change) -> bool {
        let offers = |it: &Value| it.forms.len() > 1 && is_equal(it, value);
        change == Change::Widened && self.tickets.iter().flat_map(|it| it.1.values()).any(offers)
    }

    /// A ticket that has a label need not have the figure after it, unless that may be what is cut off.
    fn witness(&self, value: &Value, change: Change) -> Option<Witness> {
        self.tickets.iter().find_map(|&(at, ticket)| {
            let (criterion, place) = if value.kind == Kind::Url {
                url_in(ticket, value)
            } else {
                text_in(ticket, value, change == Change::Truncated)
            }?;
            Some(Witness { ticket: at, criterion, place })
        })
    }
}

fn url_in(ticket: &Ticket, value: &Value) -> Option<(Option<usize>, Place)> {
    let is_it = |it: &&Value| it.kind == Kind::Url && !is_unwanted(it) && is_equal(it, value);
    let mut criteria = ticket.criteria.iter().enumerate();
    let in_criterion = criteria.find_map(|(at, it)| Some((Some(at), it.values().find(is_it)?)));
    let in_aside = || Some((None, ticket.asides.iter().find(is_it).filter(|_| ticket.key.is_none())?));
    in_criterion.or_else(in_aside).map(|(at, it)| (at, it.place.clone()))
}

/// Only its criteria speak for a ticket. A document about the whole application has its texts in tables and sketches too.
fn text_in(ticket: &Ticket, value: &Value, needs_figures: bool) -> Option<(Option<usize>, Place)> {
    let [Form::Words(text)] = &value.forms[..] else { return None };
    let text = fixed_parts(text).max_by_key(|it| it.len())?;
    let text = if needs_figures { text } else { without_figures(text) };
    let mut namesakes = ticket.values().filter(|it| it.kind == Kind::Text && is_equal(it, value)).peekable();
    if !has_phrase(ticket.document.words(), text) || namesakes.peek().is_some() && namesakes.all(is_unwanted) {
        return None;
    }
    let has_it = |it: &&Statement| it.voice != Voice::Aside && has_phrase(&normal(&it.text), text);
    let mut criteria = ticket.criteria.iter().enumerate();
    let in_criterion = criteria.find_map(|(at, it)| Some((Some(at), it.statements.iter().find(has_it)?.place.clone())));
    let anywhere = || {
        let (source, written) = (ticket.document.source(), value.shown.trim_matches(['"', '/', '*', '+', ':', ' ']));
        let start = source.text().find(written).filter(|_| ticket.key.is_none())?;
        Some((None, Place::new(source, Span::from(start..start + written.len()))))
    };
    in_criterion.or_else(anywhere)
}

fn is_unwanted(value: &Value) -> bool {
    matches!(value.stance, Stance::Outdated | Stance::Absent)
}
