//! A page that a document names in words, against the URL that a plan or a test ends on.

use rustc_hash::FxHashSet;

use super::hearing::Hearing;
use super::{Aim, Change, Claim, Demand, Fate, IsPage};
use crate::trace::library::Library;
use crate::trace::suite::Suite;
use crate::trace::values::{Form, Kind, Moment, Stance, Value};

/// The pages that have their names for URLs in this project. "The products page" may well be `/inventory`.
pub fn known(library: &Library, suite: &Suite) -> FxHashSet<String> {
    let in_plans = library.plans.iter().flat_map(|it| &it.scenarios).flat_map(|it| it.values());
    let in_tests = suite.tests.iter().flat_map(|it| it.assertions.iter().flat_map(|it| &it.values).chain(&it.inputs));
    let last_name = |form: &Form| if let Form::Route(route) = form { route.names().next_back() } else { None };
    in_plans.chain(in_tests).flat_map(|it| &it.forms).filter_map(last_name).collect()
}

impl<'a> Hearing<'a> {
    pub(super) fn pair_pages(&self, is_known: IsPage, fates: &mut [Option<Fate<'a>>]) {
        for (at, demand) in self.demands.iter().enumerate() {
            if demand.value.kind == Kind::Page && demand.aim <= Aim::Inferred {
                fates[at] = self
                    .other_page(demand, is_known)
                    .filter(|it| !it.claim().is_some_and(|it| Self::is_taken(&it, fates)));
            }
        }
    }

    fn other_page(&self, demand: &Demand, is_known: IsPage) -> Option<Fate<'a>> {
        let name = demand.value.texts().next()?;
        let is_stated = |it: &&Claim| is_place(it.value) && it.value.moment != Moment::SetUp;
        let stated = || self.claims.iter().filter(is_stated);
        let others = || demand.passage.statements().iter().flat_map(|it| &it.values).filter(|it| is_place(it));
        // Where the URL is given too, that is what counts.
        if others().any(|it| it.kind == Kind::Url)
            || stated().any(|it| it.value.forms.iter().all(|it| is_page(it, name)))
        {
            return None;
        }
        let is_asked_for = |form: &Form| others().flat_map(Value::texts).any(|name| is_page(form, name));
        if let Some(claim) = stated().find(|it| it.value.forms.iter().any(|it| is_page(it, name))) {
            return (!claim.value.forms.iter().all(is_asked_for)).then_some(Fate::Changed(*claim, Change::Widened));
        }
        let last = stated().next_back().filter(|it| it.value.moment == Moment::Outcome)?;
        let is_named = |form: &Form| match form {
            Form::Route(route) => !route.is_pathless(),
            Form::Words(name) => is_known(name),
            Form::Range(..) => false,
        };
        let is_other = demand.value.moment == Moment::Outcome
            && others().count() == 1
            && is_known(name)
            && last.value.forms.iter().all(is_named)
            && !self.assertions.iter().any(|it| it.may_expect(Kind::Url))
            && !self.is_other_case(demand);
        is_other.then_some(Fate::Changed(*last, Change::Replaced))
    }
}

fn is_place(value: &Value) -> bool {
    matches!(value.kind, Kind::Url | Kind::Page) && value.stance == Stance::Expected
}

fn is_page(form: &Form, name: &str) -> bool {
    let is_alike = |own: &str| own.contains(name.trim_end_matches('s')) || own.len() > 3 && name.contains(own);
    match form {
        Form::Route(route) => route.names().any(|it| is_alike(&it)),
        Form::Words(own) => is_alike(own),
        Form::Range(..) => false,
    }
}
