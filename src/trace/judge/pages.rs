//! A page that a document names in words, against the URL or the page that a plan or a test arrives at.

use super::atlas::{Atlas, name_of};
use super::hearing::Hearing;
use super::labels::ANY_THING;
use super::{Aim, Change, Claim, Demand, Fate};
use crate::trace::prose::Voice;
use crate::trace::values::words::has_phrase;
use crate::trace::values::{Element, Form, Kind, Moment, Stance, Value};

/// How many pages one scenario or test is held against, and how far a criterion is searched for them.
const MAX_PAGES: usize = 100;

impl<'a> Hearing<'a> {
    pub(super) fn has_pages(&self) -> bool {
        self.pages().next().is_some()
    }

    pub(super) fn pair_pages(&self, atlas: &Atlas, fates: &mut [Option<Fate<'a>>]) {
        for (at, demand) in self.pages() {
            let changed = self.other_page(demand, atlas).filter(|it| !Self::is_taken(&it.0, fates));
            fates[at] = changed.map(|(claim, change)| Fate::Changed(claim, change));
        }
    }

    /// Each demanded page, with the place that this scenario or test takes it to be.
    pub(super) fn sightings(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let usual = self.pages().map(|it| it.1).filter(|it| !self.is_other_case(it));
        usual.filter_map(|demand| {
            let place = self.triggered(demand).next_back().or_else(|| self.ending(demand))?.value;
            (!is_spoken_of(&place.forms[0], demand)).then_some((demand.value, place))
        })
    }

    /// Where the URL is given too, that is what counts.
    fn pages(&self) -> impl Iterator<Item = (usize, &Demand<'a>)> {
        let pages =
            self.demands.iter().enumerate().filter(|it| it.1.value.kind == Kind::Page && it.1.aim != Aim::Elsewhere);
        pages.take(MAX_PAGES).filter(|it| places_of(it.1).all(|it| it.kind == Kind::Page))
    }

    fn places(&self) -> impl DoubleEndedIterator<Item = &Claim<'a>> {
        let is_visited = |it: &Value| it.is_destination() && it.moment != Moment::SetUp && !it.subject.has_any("href");
        self.claims.iter().filter(move |it| is_visited(it.value))
    }

    /// The places that are expected right after the very action which leads to the demanded page.
    fn triggered(&self, demand: &Demand) -> impl DoubleEndedIterator<Item = &Claim<'a>> {
        let wanted = demand.value;
        self.places().filter(move |it| !self.is_of_scenario && is_same_action(wanted, it.value))
    }

    /// The place where it all ends, if this is about the demand and its last action may be the demand's.
    fn ending(&self, demand: &Demand) -> Option<&Claim<'a>> {
        let (wanted, last) = (demand.value, self.last_place(demand)?);
        let action = &last.value.trigger;
        let is_its_own = |other: &Demand| match other.value {
            it if it.is_destination() => it.trigger != wanted.trigger && is_same_action(it, last.value),
            it => {
                it.element == Element::Control
                    && *it.wording() != wanted.trigger
                    && it.wording().len() > 1
                    && it.wording().is_within(action)
            }
        };
        let may_lead = action.is_empty() || wanted.trigger.is_empty() || action.meets(&wanted.trigger);
        (may_lead && !self.demands.iter().any(is_its_own)).then_some(last)
    }

    fn last_place(&self, demand: &Demand) -> Option<&Claim<'a>> {
        let is_sole =
            demand.aim <= Aim::Inferred && demand.value.moment == Moment::Outcome && places_of(demand).count() == 1;
        // A scenario may list the results of all its steps together, and only the last says where it ends.
        let is_last = |claim: &Claim| {
            demand.passage.statements().last().is_some_and(|it| it.holds(demand.value))
                || is_same_action(demand.value, claim.value)
        };
        self.places()
            .next_back()
            .filter(|it| is_sole && (!self.is_of_scenario || is_last(it)) && it.value.moment == Moment::Outcome)
    }

    fn other_page(&self, demand: &Demand, atlas: &Atlas) -> Option<(Claim<'a>, Change)> {
        let wanted = demand.value;
        let is_wanted = |form: &Form| wanted.forms.iter().any(|page| is_page(form, page, atlas));
        let is_asked_for = |form: &Form| places_of(demand).flat_map(|it| &it.forms).any(|it| is_page(form, it, atlas));
        let is_met = self.places().any(|it| it.value.forms.iter().all(is_wanted));
        let is_wider = |it: &&Claim| it.value.forms.iter().any(is_wanted) && !it.value.forms.iter().all(is_asked_for);
        let triggered = || self.triggered(demand).filter(|_| !self.is_other_case(demand));
        let anywhere = self.places().filter(|_| demand.aim <= Aim::Inferred && !is_met);
        if let Some(claim) = triggered().chain(anywhere).find(is_wider) {
            return Some((*claim, Change::Widened));
        }
        if self.places().any(|it| it.value.forms.iter().any(is_wanted))
            || self.assertions.iter().any(|it| it.may_expect(Kind::Url))
            || self.is_other_case(demand)
        {
            return None;
        }
        let name = name_of(&wanted.forms[0])?;
        let is_sure = |url: &&str| atlas.count(&name, url) > 1;
        let url = atlas.url_of(&name).filter(is_sure).or(atlas.has_url(&name).then_some(&name));
        let claim =
            self.triggered(demand).rfind(|it| self.has_left(demand, it, atlas)).or_else(|| self.ending(demand))?;
        let is_named = |form: &Form| match form {
            Form::Words(_) if is_spoken_of(form, demand) => true,
            Form::Route(route) => url.is_some_and(|url| !route.is_pathless() || url != name),
            _ => url.is_some() && name_of(form).is_some_and(|it| atlas.has_url(&it) || atlas.url_of(&it).is_some()),
        };
        let is_part = |form: &Form| matches!(form, Form::Route(it) if it.is_open() && url.unwrap_or_default().contains(&name_of(form).unwrap_or_default()));
        let change = if claim.value.forms.iter().all(is_part) { Change::Truncated } else { Change::Replaced };
        claim.value.forms.iter().all(is_named).then_some((*claim, change))
    }

    /// Whether the action has led somewhere that it should not. A refused form stays where it was, and a button of
    /// the same name on another page rightly leads elsewhere.
    fn has_left(&self, demand: &Demand, claim: &Claim, atlas: &Atlas) -> bool {
        let (page, url) = (name_of(&demand.value.forms[0]), name_of(&claim.value.forms[0]));
        let is_same = |it: &Value| matches!(it.kind, Kind::Url | Kind::Page) && name_of(&it.forms[0]) == url;
        let was_there = self.claims.iter().any(|it| {
            !std::ptr::eq(it.value, claim.value)
                && it.value.stance != Stance::Absent
                && is_same(it.value)
                && it.value.moment != Moment::SetUp
                && it.value.trigger != claim.value.trigger
        });
        let is_demanded = |it: &Demand| {
            it.value.is_destination()
                && it.value.trigger == demand.value.trigger
                && it.value.forms.iter().any(|own| is_page(&claim.value.forms[0], own, atlas))
        };
        let is_anywhere = demand.passage.statements().iter().all(|it| it.voice != Voice::Step);
        let is_rare = page.zip(url.clone()).is_none_or(|(page, url)| atlas.count(&page, &url) <= 1);
        !was_there && !self.demands.iter().any(is_demanded) && (demand.aim <= Aim::Inferred || is_anywhere || is_rare)
    }
}

fn places_of<'a>(demand: &Demand<'a>) -> impl Iterator<Item = &'a Value> {
    demand
        .passage
        .statements()
        .iter()
        .take(MAX_PAGES)
        .flat_map(|it| &it.values)
        .take(MAX_PAGES)
        .filter(|it| it.is_destination())
}

/// Whether the document has a page of this place's own name.
fn is_spoken_of(place: &Form, demand: &Demand) -> bool {
    let name = if let Form::Words(words) = place { Some(words.clone()) } else { name_of(place) };
    name.is_some_and(|name| has_phrase(demand.document.words(), &format!("{name} page")))
}

/// The test id `back-to-products` is the "Back Home" button that leads to the products page.
fn is_same_action(wanted: &Value, stated: &Value) -> bool {
    if !stated.trigger.meets(&wanted.trigger) {
        return false;
    }
    let action = stated.trigger.without(&ANY_THING);
    action.is_within(&wanted.trigger.with(wanted.wording()))
        && action.meets(&wanted.trigger)
        && (wanted.trigger.is_within(&action) || action.meets(wanted.wording()))
}

/// Whether a stated place is the one that a document names.
fn is_page(form: &Form, page: &Form, atlas: &Atlas) -> bool {
    let Some(name) = name_of(page) else { return false };
    let is_alike = |own: &str| own.contains(name.trim_end_matches('s')) || own.len() > 3 && name.contains(own);
    let own = name_of(form).unwrap_or_default();
    let is_by_name = match form {
        Form::Route(route) => route.names().any(|it| is_alike(&it)) || route.asks_for(&name),
        _ => is_alike(&own) || atlas.url_of(&own).is_some_and(is_alike),
    };
    is_by_name || atlas.url_of(&name).is_some_and(|url| url == own || atlas.url_of(&own) == Some(url))
}
