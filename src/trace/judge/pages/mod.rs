//! A page that a document names in words, against the URL or the page that a plan or a test arrives at.

mod arrivals;
pub mod atlas;

use super::hearing::Hearing;
use super::hearing::meeting::{is_equal, meets};
use super::{Aim, Change, Claim, Demand, Fate};
use crate::trace::prose::Voice;
use crate::trace::values::{Element, Form, Kind, Moment, REFUSAL, Stance, Value};
use arrivals::{is_spoken_of, places_of};
use atlas::{Atlas, LOGIN, name_of};

impl<'a> Hearing<'a> {
    pub fn has_pages(&self) -> bool {
        self.pages().next().is_some()
    }

    pub fn pair_pages(&self, atlas: &Atlas, fates: &mut [Option<Fate<'a>>]) {
        for (at, demand) in self.pages() {
            let changed = self.other_page(demand, atlas).filter(|it| !Self::is_taken(&it.0, fates));
            fates[at] = changed.map(|(claim, change)| Fate::Changed(claim, change));
        }
    }

    fn other_page(&self, demand: &Demand, atlas: &Atlas) -> Option<(Claim<'a>, Change)> {
        let wanted = demand.value;
        let is_wanted = |form: &Form| wanted.forms.iter().any(|page| is_page(form, page, atlas));
        let is_asked_for = |form: &Form| {
            places_of(demand)
                .filter(|it| it.moment == wanted.moment)
                .flat_map(|it| &it.forms)
                .any(|it| is_page(form, it, atlas))
        };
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
            || self.ends_in_error() && !demand.passage.topic().meets(&REFUSAL)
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
            Form::Route(_) if name == LOGIN && !atlas.has_login() && name_of(form).is_none_or(|it| it == "index") => {
                false
            }
            Form::Route(route) => url.is_some_and(|url| !route.is_pathless() || url != name),
            _ => url.is_some() && name_of(form).is_some_and(|it| atlas.has_url(&it) || atlas.url_of(&it).is_some()),
        };
        let is_part = |form: &Form| {
            let is_in_url = url.unwrap_or_default().contains(&name_of(form).unwrap_or_default());
            is_in_url && matches!(form, Form::Route(route) if route.is_open())
        };
        let change = if claim.value.forms.iter().all(is_part) { Change::Truncated } else { Change::Replaced };
        let is_opened = |it: &Claim| it.value.stance == Stance::Input && is_equal(it.value, claim.value);
        let is_prompted_there = wanted.element == Element::Message && self.claims.iter().any(is_opened);
        // A test of several criteria may end where another of them says.
        let is_other_end = |it: &Demand| {
            it.aim == Aim::Named
                && it.owner != demand.owner
                && it.value.is_destination()
                && it.value.trigger == wanted.trigger
                && (meets(it.value, claim.value)
                    || it.value.forms.iter().any(|own| is_page(&claim.value.forms[0], own, atlas)))
        };
        (claim.value.forms.iter().all(is_named) && !is_prompted_there && !self.demands.iter().any(is_other_end))
            .then_some((*claim, change))
    }

    fn ends_in_error(&self) -> bool {
        let is_error =
            |it: &Value| it.kind == Kind::Text && it.stance == Stance::Expected && it.wording().has_any("error");
        self.claims.iter().any(|it| it.value.moment == Moment::Outcome && is_error(it.value))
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

/// Whether a stated place is the one that a document names.
fn is_page(form: &Form, page: &Form, atlas: &Atlas) -> bool {
    let Some(name) = name_of(page) else { return false };
    let is_alike = |own: &str| own.contains(name.trim_end_matches('s')) || own.len() > 3 && name.contains(own);
    let own = name_of(form).unwrap_or_default();
    let is_by_name = match form {
        Form::Route(route) => route.names().any(|it| is_alike(&it)) || route.asks_for(&name) || own == name,
        _ => is_alike(&own) || atlas.url_of(&own).is_some_and(is_alike),
    };
    is_by_name || atlas.url_of(&name).is_some_and(|url| url == own || atlas.url_of(&own) == Some(url))
}
