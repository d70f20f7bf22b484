//! Decides which claim, if any, stands in the place of each demand that is not met.

mod constants;
mod fields;
mod gists;
pub mod labels;
mod lists;
mod order;
mod passing;

use super::hearing::Hearing;
use super::hearing::meeting::{is_abridged, is_equal};
use super::hearing::standing::Standing;
use super::shape::{Fit, are_of_one_shape, fit, is_message, is_name, is_sentence_case, same_thing};
use super::{Aim, Change, Claim, Demand, Fate};
use labels::is_written_in;

use crate::trace::values::{Basis, Element, Kind, Moment, Relation, Stance, Value, is_currency, relate};

impl<'a> Hearing<'a> {
    /// Pairs the demands and claims that show by themselves that they are about the same thing, the surest first.
    pub fn pair_by_evidence(
        &self,
        open: &[usize],
        spare: &mut Vec<(Claim<'a>, Standing)>,
        fates: &mut [Option<Fate<'a>>],
    ) {
        let mut pairs = Vec::new();
        for (&at, demand) in open.iter().map(|at| (at, &self.demands[*at])) {
            let has_met_kin = || self.has_met_kin(demand, fates);
            for (index, (claim, standing)) in spare.iter().enumerate() {
                if is_spent(demand.value, claim.value, fates) {
                    continue;
                }
                let found =
                    self.conflict(demand, claim, *standing, has_met_kin).filter(|_| !self.is_addition(demand, claim));
                let found = found.or_else(|| Some((self.inherited(demand, claim)?, 0.5)));
                // Few statuses are in use, so another criterion may have this one by chance.
                let is_free = *standing == Standing::Free || claim.value.kind == Kind::Status;
                let found = found.or_else(|| Some((self.departure(demand, claim).filter(|_| is_free)?, 0.1)));
                pairs.extend(found.map(|(change, score)| {
                    (score - f32::from(demand.aim as u8) + index as f32 / 1e4, at, index, change)
                }));
            }
        }
        pairs.sort_by(|left, right| right.0.total_cmp(&left.0));
        let mut is_taken = vec![false; spare.len()];
        for (_, at, index, change) in pairs {
            if fates[at].is_none() && !std::mem::replace(&mut is_taken[index], true) {
                fates[at] = Some(Fate::Changed(spare[index].0, change));
            }
        }
        let mut is_taken = is_taken.into_iter();
        spare.retain(|_| is_taken.next() == Some(false));
    }

    /// Where one message is demanded and one other is stated in its place, the wording need not be alike.
    pub fn pair_by_place(&self, open: &[usize], spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        for element in [Element::Message, Element::Heading, Element::Title, Element::Count, Element::Amount] {
            let is_there = |it: &Value| {
                it.stance == Stance::Expected
                    && it.basis < Basis::Capitals
                    && if element == Element::Message { is_message(it) } else { it.element == element }
            };
            let mut stated: Vec<_> = spare.iter().filter(|it| is_there(it.0.value)).collect();
            let left =
                || open.iter().copied().filter(|&at| fates[at].is_none() && self.demands[at].aim <= Aim::Inferred);
            let mut wanted: Vec<usize> = left().filter(|&at| is_there(self.demands[at].value)).collect();
            // A short text that the ticket does not label is a message if the test finds it in one.
            if wanted.is_empty() && element == Element::Message && stated.iter().all(|it| it.0.value.element == element)
            {
                let is_bare = |it: &Value| it.is_required() && it.kind == Kind::Text && it.element == Element::Unknown;
                let may_be_button = |it: &Demand| is_name(it.value) && it.is_in_other_language();
                wanted
                    .extend(left().filter(|&at| is_bare(self.demands[at].value) && !may_be_button(&self.demands[at])));
            }
            if stated.len() > wanted.len() {
                stated.retain(|it| it.0.value.moment == Moment::Outcome);
            }
            if stated.len() > wanted.len() {
                stated.retain(|it| it.0.value.element == element);
            }
            // Two rules may demand the same message, and an unresolved value may be the demanded one.
            wanted.dedup_by_key(|at| &self.demands[*at].value.forms);
            wanted.retain(|&at| !self.assertions.iter().any(|it| it.may_expect(self.demands[at].value.kind)));
            // Of a criterion's several cases, the title may say which this is.
            let overlap = |at: usize| {
                self.demands[at].value.wording().with(&self.demands[at].value.subject).shared(&self.circumstances)
            };
            if let (1, Some(most @ 1..)) = (stated.len(), wanted.iter().map(|&at| overlap(at)).max()) {
                wanted.retain(|&at| overlap(at) == most);
            }
            for (&at, (claim, standing)) in wanted.iter().zip(&stated).filter(|_| wanted.len() == stated.len()) {
                let demand = &self.demands[at];
                let is_another_case = claim.value.element != element && self.has_met_kin(demand, fates);
                if self.takes_place_of(demand, claim, *standing, wanted.len() > 1)
                    && !is_another_case
                    && !self.is_addition(demand, claim)
                {
                    let is_open_ended = relate(demand.value, claim.value) == Relation::Wider;
                    fates[at] =
                        Some(Fate::Changed(*claim, if is_open_ended { Change::Widened } else { Change::Replaced }));
                }
            }
        }
    }

    /// A test that names its criterion, and ends on one text that is not the criterion's one text, has replaced it.
    pub fn pair_only_texts(&self, open: &[usize], spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        let ([assertion], [(claim, Standing::Free)]) = (self.assertions, spare) else { return };
        let Some(at) = self.only_asked(open, fates) else { return };
        let (demand, stated) = (&self.demands[at], claim.value);
        let is_phrase = |it: &Value| {
            (it.kind, it.stance, it.element) == (Kind::Text, Stance::Expected, Element::Unknown)
                && it.shown.contains(' ')
        };
        let is_echo = || stated.wording().is_within(&self.title.with(demand.passage.topic()));
        if assertion.values.len() == 1
            && [demand.value, stated].into_iter().all(|it| {
                is_phrase(it) && (is_sentence_case(&it.shown) || demand.value.wording().meets(stated.wording()))
            })
            && !is_echo()
            && self.stands_in(demand, claim, fates)
        {
            fates[at] = Some(Fate::Changed(*claim, Change::Replaced));
        }
    }

    /// One label is all that a named criterion asks for, and one other is all that is stated.
    pub fn pair_only_labels(&self, open: &[usize], spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        let mut results =
            self.claims.iter().filter(|it| it.value.stance == Stance::Expected && it.value.moment != Moment::SetUp);
        let (Some(_), None, [(claim, Standing::Free)]) = (results.next(), results.next(), spare) else { return };
        let Some(at) = self.only_asked(open, fates) else { return };
        let (demand, stated) = (&self.demands[at], claim.value);
        let is_label = |it: &Value| (it.kind, it.basis, it.stance) == (Kind::Text, Basis::Marked, Stance::Expected);
        let is_alike = match fit(demand.value, stated) {
            Fit::Same => demand.value.element != Element::Control,
            Fit::Unknown => {
                demand.value.element != Element::Field
                    && are_of_one_shape(demand.value, stated)
                    && !stated.wording().meets(&self.title)
            }
            _ => false,
        };
        if is_alike
            && is_label(demand.value)
            && is_label(stated)
            && !is_written_in(demand, stated)
            && !self.may_be_met(demand)
            && self.stands_in(demand, claim, fates)
        {
            fates[at] = Some(Fate::Changed(*claim, Change::Replaced));
        }
    }

    /// The one value that the named criteria ask for, if it is not accounted for yet.
    fn only_asked(&self, open: &[usize], fates: &[Option<Fate>]) -> Option<usize> {
        let is_asked = |it: &Demand| it.aim == Aim::Named && it.value.is_required();
        let at = open.iter().copied().find(|&at| is_asked(&self.demands[at]) && fates[at].is_none())?;
        (!self.is_of_scenario && self.demands.iter().filter(|it| is_asked(it)).count() == 1).then_some(at)
    }

    /// Whether a claim that the ticket has no place for is free to replace a demand, and stands where it should.
    fn stands_in(&self, demand: &Demand, claim: &Claim, fates: &[Option<Fate>]) -> bool {
        !Self::is_taken(claim, fates)
            && !self.is_addition(demand, claim)
            && self.takes_place_of(demand, claim, Standing::Free, false)
    }

    /// Whether the demand's criterion has another value of its kind that is accounted for.
    fn has_met_kin(&self, demand: &Demand, fates: &[Option<Fate>]) -> bool {
        let is_kin = |it: &Demand| {
            it.owner == demand.owner
                && it.value.kind == demand.value.kind
                && it.value.is_required()
                && (it.value.element == demand.value.element
                    || demand.value.element != Element::Message && it.value.element != Element::Control)
        };
        self.demands.iter().zip(fates).any(|(it, fate)| fate.is_some() && is_kin(it))
    }

    /// What a scenario expects beside a demanded value is no replacement for it.
    pub fn is_addition(&self, demand: &Demand, claim: &Claim) -> bool {
        let expects = |it: &Value| {
            it.basis < Basis::Capitals
                && it.stance == claim.value.stance
                && is_equal(it, claim.value)
                && !is_abridged(demand.value, it)
        };
        self.planned.iter().any(|(kept, fate, scenario)| {
            std::ptr::eq(*kept, demand.value) && matches!(fate, Fate::Met(_)) && scenario.values().any(expects)
        })
    }

    /// The change that a test makes to a value that its scenario has from the ticket.
    fn departure(&self, demand: &Demand, claim: &Claim) -> Option<Change> {
        let wanted = demand.value;
        let kept = self.planned.iter().find(|it| std::ptr::eq(it.0, wanted) && matches!(it.1, Fate::Met(_)))?;
        let is_telling = match wanted.kind {
            _ if wanted.element == Element::Property => true,
            Kind::Text => wanted.stance == Stance::Expected,
            Kind::Status => wanted.stance == Stance::Expected && demand.aim == Aim::Named,
            // A number may agree by chance.
            Kind::Number => {
                wanted.is_stated()
                    && kept
                        .1
                        .claim()
                        .is_some_and(|it| wanted.element == Element::Amount || same_thing(wanted, it.value))
            }
            _ => false,
        };
        // A message is not a listed name for holding it.
        let is_whole = |it: &Claim| wanted.basis < Basis::Capitals || it.value.wording() == wanted.wording();
        let kept = kept.1.claim().filter(|it| is_telling && is_whole(it))?;
        self.departures.iter().find_map(|(planned, fate)| match *fate {
            Fate::Changed(own, change)
                if (change == Change::Replaced || wanted.kind == Kind::Number)
                    && is_equal(planned.value, kept.value) =>
            {
                std::ptr::eq(own.value, claim.value).then_some(change)
            }
            _ => None,
        })
    }

    /// The change that a test takes over from its scenario.
    fn inherited(&self, demand: &Demand, claim: &Claim) -> Option<Change> {
        self.planned.iter().find_map(|&(wanted, fate, _)| match fate {
            Fate::Changed(own, change)
                if std::ptr::eq(wanted, demand.value)
                    && own.value.stance == claim.value.stance
                    && is_equal(own.value, claim.value) =>
            {
                Some(change)
            }
            _ => None,
        })
    }
}

/// A text with one price, which is one that the ticket demands, has none left to replace another with.
fn is_spent(wanted: &Value, stated: &Value, fates: &[Option<Fate>]) -> bool {
    (wanted.element, stated.kind) == (Element::Amount, Kind::Text)
        && stated.shown.matches(is_currency).count() == 1
        && fates.iter().flatten().any(|it| it.is_met_by(stated))
}
