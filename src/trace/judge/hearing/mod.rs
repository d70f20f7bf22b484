//! Sets the values that are demanded of one scenario or test against those that it states.

pub mod meeting;
mod samples;
pub mod standing;

use super::conflicts::texts::is_widened_phrase;
use super::pages::atlas::Atlas;
use super::shape::is_message;
use super::{Aim, Claim, Demand, Fate, Verdicts};
use crate::trace::documents::{Scenario, Statement, ids};
use crate::trace::prose::Voice;
use crate::trace::suite::Assertion;
use crate::trace::values::words::normal;
use crate::trace::values::{Element, Kind, Moment, Stance, Topic, Value};
use meeting::meets;
use standing::Standing;

/// Among no more than these, it is quicker to try each than to sort them out first.
const FEW_VALUES: usize = 24;
const QUOTATION_MARKS: [char; 6] = ['"', '“', '”', '`', '「', '」'];

pub struct Hearing<'a> {
    pub demands: Vec<Demand<'a>>,
    /// The tickets' other values.
    pub asides: Vec<&'a Value>,
    pub claims: Vec<Claim<'a>>,
    has_damage: bool,
    pub written_title: &'a str,
    /// These two are empty until a demand turns out not to be met.
    pub title: Topic,
    /// The title without what it quotes, which may only repeat a changed value.
    pub circumstances: Topic,
    /// Those of the scenario or the test whose claims these are.
    pub statements: &'a [Statement],
    pub assertions: &'a [Assertion],
    /// Whether the demands are those of the test's scenario, and not a ticket's.
    pub is_of_scenario: bool,
    /// Whether a message of the criterion that this is about is stated faithfully.
    pub has_own_message: bool,
    /// What the test's scenarios have made of the demands.
    pub planned: Vec<(&'a Value, Fate<'a>, &'a Scenario)>,
    /// The values of those scenarios that the test has changed.
    pub departures: Verdicts<'a>,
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
            has_damage: claims.iter().any(|it| it.value.is_damaged()),
            claims,
            written_title,
            title,
            circumstances,
            statements: &[],
            assertions: &[],
            is_of_scenario: false,
            has_own_message: false,
            planned: Vec::new(),
            departures: Vec::new(),
        }
    }

    /// The demands' values, and the tickets' others.
    pub fn known_values(&self) -> impl Iterator<Item = &'a Value> {
        self.demands.iter().map(|it| it.value).chain(self.asides.iter().copied())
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

    /// A title that quotes a demanded text says which criterion this is, whatever the links say.
    fn heed_quotations(&mut self) {
        let title = Some(self.written_title).filter(|it| may_quote(it)).unwrap_or_default();
        let quoted = title.split(QUOTATION_MARKS).skip(1).step_by(2).map(normal);
        for quotation in quoted.filter(|it| it.contains(' ')).take(FEW_VALUES) {
            let is_it = |it: &&mut Demand| it.value.is_required() && it.value.texts().eq([quotation.as_str()]);
            self.demands.iter_mut().filter(is_it).for_each(|it| it.aim = Aim::Named);
        }
    }

    /// To allow another criterion's very message, among other texts, is to be about that criterion too.
    fn heed_choices(&mut self) {
        for claim in self.claims.iter().filter(|it| it.value.forms.len() > 1 && it.value.stance == Stance::Expected) {
            // Which of two of the ticket's messages comes may be another criterion's business.
            if claim.value.choices().all(|choice| self.demands.iter().any(|it| meets(it.value, &choice))) {
                continue;
            }
            let is_it = |it: &&mut Demand| {
                it.aim == Aim::Elsewhere
                    && it.value.is_required()
                    && is_message(it.value)
                    && is_widened_phrase(it.value, claim.value)
            };
            self.demands.iter_mut().filter(is_it).for_each(|it| it.aim = Aim::Whole);
        }
    }

    /// To end on a criterion's message is to be about the rest of its sentence too.
    fn heed_messages(&mut self, fates: &[Option<Fate>]) {
        for (at, fate) in fates.iter().enumerate() {
            let Demand { value, aim, passage, .. } = self.demands[at];
            let is_final = matches!(fate, Some(Fate::Met(it)) if it.value.moment == Moment::Outcome && it.value.stance == Stance::Expected);
            if is_final
                && aim == Aim::Whole
                && value.is_required()
                && value.kind == Kind::Text
                && value.wording().len() > 1
                && value.element != Element::Control
            {
                let Some(sentence) = passage.statements().iter().find(|it| it.holds(value)) else { continue };
                let fellows = self.demands.iter_mut().skip(at.saturating_sub(FEW_VALUES)).take(2 * FEW_VALUES);
                fellows
                    .filter(|it| it.value.is_required() && sentence.holds(it.value))
                    .for_each(|it| it.aim = it.aim.min(Aim::Inferred));
            }
        }
    }

    pub fn decide(mut self, atlas: &Atlas) -> Verdicts<'a> {
        if !self.is_of_scenario {
            self.heed_quotations();
            self.heed_choices();
        }
        self.drop_far_values();
        if self.demands.is_empty() {
            return Vec::new();
        }
        let mut fates: Vec<Option<Fate>> =
            self.demands.iter().map(|it| is_demand(it.value).then(|| self.fulfilment(it))?).collect();
        if !self.is_of_scenario {
            self.heed_messages(&fates);
        }
        let is_open = |at: &usize| {
            let Demand { value, aim, .. } = self.demands[*at];
            aim != Aim::Elsewhere && fates[*at].is_none() && is_demand(value) && !value.is_damaged()
        };
        let open: Vec<usize> = (0..self.demands.len()).filter(is_open).collect();
        let is_shaky = |&at: &usize| match fates[at] {
            Some(Fate::Met(claim)) => self.may_be_undone(&self.demands[at], &claim),
            fate => matches!(fate, Some(Fate::Guarded(_))),
        };
        let shaky: Vec<usize> = (0..self.demands.len()).filter(is_shaky).collect();
        let is_unaccounted =
            |claim: &Claim| claim.assertion.is_some() && !fates.iter().flatten().any(|it| it.is_met_by(claim.value));
        let may_repeat = self.is_of_scenario && self.demands.len() > 2 && self.claims.iter().any(is_unaccounted);
        if !open.is_empty() || !shaky.is_empty() || may_repeat {
            let standing =
                |it: &Claim| if self.meets_loosely(it, &fates) { Standing::Explained } else { self.standing(it) };
            let standings: Vec<Standing> = self.claims.iter().map(standing).collect();
            let mut spare: Vec<_> =
                self.claims.iter().copied().zip(standings).filter(|it| it.1 != Standing::Explained).collect();
            if !spare.is_empty() {
                let is_own = |it: &Demand| it.aim <= Aim::Inferred && it.value.is_required() && is_message(it.value);
                self.has_own_message =
                    self.demands.iter().zip(&fates).any(|it| matches!(it.1, Some(Fate::Met(_))) && is_own(it.0));
                self.read_title();
                self.pair_by_evidence(&open, &mut spare, &mut fates);
                self.pair_by_place(&open, &spare, &mut fates);
                if self.is_of_scenario {
                    self.pair_by_order(&spare, &mut fates);
                }
                self.pair_labels(&open, &spare, &mut fates);
                self.pair_only_texts(&open, &spare, &mut fates);
                self.pair_only_labels(&open, &spare, &mut fates);
                self.look_again(&shaky, &spare, &mut fates);
            }
            self.pair_names(&open, &mut fates);
            for &at in &open {
                fates[at] = fates[at].or_else(|| self.doubt(&self.demands[at]));
            }
        }
        if self.has_pages() {
            self.read_title();
            self.pair_pages(atlas, &mut fates);
        }
        self.pair_gists(&mut fates);
        if !self.is_of_scenario {
            self.pair_constants(&mut fates);
        }
        let mut verdicts = Vec::with_capacity(fates.iter().flatten().count());
        verdicts.extend(self.demands.iter().zip(fates).filter_map(|(demand, fate)| Some((*demand, fate?))));
        verdicts
    }

    /// A catalogue of messages or of routes holds for every test, and nearly all of it is nothing like what one of them states.
    fn drop_far_values(&mut self) {
        if self.demands.len() + self.asides.len() <= FEW_VALUES {
            return;
        }
        let is_stated = |it: &&Value| it.stance != Stance::Input || it.kind == Kind::Url;
        let stated: Topic =
            self.claims.iter().map(|it| it.value).filter(is_stated).flat_map(|it| it.wording().stems()).collect();
        let is_near = |wanted: &Topic, own: &Topic| wanted.shared(own) * 2 >= wanted.len().min(own.len()).max(1);
        let is_far = |it: &Value| match (it.kind, it.element) {
            (Kind::Text, Element::Message) if it.wording().len() > 2 => {
                !it.wording().meets(&stated)
                    || !self.claims.iter().any(|own| is_near(it.wording(), own.value.wording()))
            }
            (Kind::Url, _) => it.stance != Stance::Outdated && !it.wording().is_empty() && !it.wording().meets(&stated),
            _ => false,
        };
        self.demands.retain(|it| it.aim <= Aim::Inferred || !is_far(it.value));
        self.asides.retain(|it| !is_far(it));
    }

    /// Whether a claim meets a demand that it does not spell out: it is abridged, or has other data.
    fn meets_loosely(&self, claim: &Claim, fates: &[Option<Fate>]) -> bool {
        let is_it = |(demand, fate): (&Demand, &Option<Fate>)| {
            fate.is_some_and(|it| it.is_met_by(claim.value)) && !meets(demand.value, claim.value)
        };
        claim.value.kind == Kind::Text && self.demands.iter().zip(fates).any(is_it)
    }

    pub fn read_title(&mut self) {
        if !self.title.is_empty() {
            return;
        }
        let title = ids::rest_of_title(self.written_title);
        self.title = Topic::of(title);
        let unquoted = || title.split(QUOTATION_MARKS).step_by(2).collect::<Vec<_>>().join(" ");
        self.circumstances = if may_quote(title) { Topic::of(&unquoted()) } else { self.title.clone() };
    }

    /// Counts the actions before a claim, so that those which hold at one time have the same number.
    pub fn round(&self, claim: &Claim) -> usize {
        match claim.assertion {
            Some(own) => {
                let end = self.assertions.element_offset(own).map_or(0, |at| at + 1);
                self.assertions[..end].iter().filter(|it| it.follows_action).count()
            }
            None => self
                .statements
                .iter()
                .take_while(|it| !it.holds(claim.value))
                .filter(|it| it.voice == Voice::Step)
                .count(),
        }
    }

    /// Whether a claim, or one like it, has been paired with a demand already.
    pub fn is_taken(claim: &Claim, fates: &[Option<Fate>]) -> bool {
        fates.iter().any(|it| matches!(it, Some(Fate::Changed(own, _)) if own.value.forms == claim.value.forms))
    }

    pub fn doubt(&self, demand: &Demand) -> Option<Fate<'a>> {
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
            it.value.stance != Stance::Input && it.value.is_damaged() && it.value.wording().meets(wanted.wording())
        };
        let may_be_stated = demand.aim <= Aim::Inferred || wanted.element == Element::Control;
        let is_doubtful = may_be_stated
            && self.assertions.iter().any(|it| !it.is_guarded && (is_unresolved(it) || is_named(it)))
            || self.has_damage && self.claims.iter().any(is_damaged);
        is_doubtful.then_some(Fate::Unknown)
    }
}

fn may_quote(title: &str) -> bool {
    if title.is_ascii() {
        memchr::memchr2(b'"', b'`', title.as_bytes()).is_some()
    } else {
        title.contains(QUOTATION_MARKS)
    }
}

fn is_demand(value: &Value) -> bool {
    matches!(value.stance, Stance::Expected | Stance::Implied | Stance::Absent) && !value.is_notion()
}
