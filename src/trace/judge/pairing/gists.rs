//! A message that a document only describes. Any wording may do, but not one that leaves out what it is to say.

use std::sync::LazyLock;

use super::fields::Fields;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::standing::Standing;
use crate::trace::judge::shape::{is_failure, is_message, tells_failure, tells_outcome};
use crate::trace::judge::situations::cases::SUCCESS;
use crate::trace::judge::{Aim, Change, Claim, Demand, Fate};
use crate::trace::values::words::{GAP, has_any};
use crate::trace::values::{Element, Kind, Moment, REFUSAL, Stance, Topic, Value};

/// Words that any message about a form may have.
static ANY_MESSAGE: LazyLock<Topic> = LazyLock::new(|| {
    REFUSAL.with(&Topic::of_words("message warning sorry oops required invalid missing field form input which what"))
});
/// How many claims, and how many described messages, one scenario or test is held to.
const MAX_CLAIMS: usize = 200;
const MAX_GISTS: usize = 16;

impl<'a> Hearing<'a> {
    pub fn pair_gists(&mut self, fates: &mut [Option<Fate<'a>>]) {
        let is_gist = |it: &Demand| it.value.kind == Kind::Gist;
        if !self.demands.iter().any(is_gist) || self.claims.len() > MAX_CLAIMS {
            return;
        }
        self.read_title();
        let is_said = |it: &&Claim| {
            let stated = it.value;
            (stated.kind, stated.stance) == (Kind::Text, Stance::Expected)
                && matches!(stated.element, Element::Message | Element::Heading | Element::Unknown)
                && self.is_result(it)
        };
        let said: Vec<&Claim> = self.claims.iter().filter(is_said).collect();
        for (at, demand) in self.demands.iter().enumerate().filter(|it| is_gist(it.1)).take(MAX_GISTS) {
            let (gist, is_about) = (Gist::new(demand), self.is_about(demand));
            // `is required` says by itself which message it is a part of.
            let is_part = |it: &Value| {
                it.element == Element::Message && is_gutted(it) && it.wording().is_within(demand.value.wording())
            };
            if !is_about && !said.iter().any(|it| is_part(it.value)) {
                continue;
            }
            let is_made_up_for = |claim: &Claim| {
                let says_it = |it: &Value| {
                    if is_of_success(demand.value) {
                        it.texts().any(tells_outcome) && !is_failure(it)
                    } else {
                        gist.is_in(it)
                    }
                };
                said.iter().any(|it| {
                    self.round(it) == self.round(claim) && says_it(it.value) && gist.change(it.value).is_none()
                })
            };
            let misnames = |it: &Value| {
                self.misnames(
                    demand,
                    gist.fields.as_ref().filter(|_| is_about)?,
                    it,
                    &it.wording().without(&ANY_MESSAGE),
                )
            };
            let described =
                self.claims.iter().filter(|it| (it.value.kind, it.value.stance) == (Kind::Gist, Stance::Expected));
            let mut messages = said.iter().copied().chain(described).filter(|it| !Self::is_taken(it, fates));
            let misnamed = messages.find_map(|it| Some(Fate::Changed(*it, misnames(it.value)?)));
            let changed = said.iter().find_map(|&claim| {
                let change = gist.change(claim.value).filter(|_| is_about || is_part(claim.value))?;
                let is_free = self.standing(claim) == Standing::Free && !Self::is_taken(claim, fates);
                (is_free && !is_made_up_for(claim)).then_some(Fate::Changed(*claim, change))
            });
            fates[at] = changed.or(misnamed);
        }
    }

    /// A criterion may have several cases, so one with a cause needs a title that has it too.
    fn is_about(&self, demand: &Demand) -> bool {
        let (wording, title) = (demand.value.wording(), &self.circumstances);
        let has_cause = !title.causes_in(wording).is_empty() || title.meets(wording) && wording.meets(&ANY_MESSAGE);
        let is_success = is_of_success(demand.value) && demand.aim == Aim::Whole && title.meets(&SUCCESS);
        has_cause || (is_success || demand.aim <= Aim::Inferred) && !self.is_other_case(demand)
    }
}

struct Gist<'a> {
    value: &'a Value,
    /// Those of its criterion, if it is to say which one of several things is meant.
    fields: Option<Fields>,
    /// The words by which a message can say it.
    keywords: Topic,
}

impl<'a> Gist<'a> {
    fn new(demand: &Demand<'a>) -> Self {
        let value = demand.value;
        let is_open = value.texts().any(|it| has_any(it, "which")) || value.subject.has_any("naming identifying");
        let fields = is_open.then(|| Fields::of(demand));
        let keywords = fields.as_ref().map_or(value.wording(), Fields::words).without(&ANY_MESSAGE);
        Self { value, fields, keywords }
    }

    fn is_in(&self, stated: &Value) -> bool {
        stated.wording().meets(&self.keywords) || self.keywords.is_empty() && !is_gutted(stated)
    }

    fn change(&self, stated: &Value) -> Option<Change> {
        let choices: Vec<Value> = stated.choices().collect();
        let has_gap = |it: &Value| it.texts().any(|text| text.trim_matches([GAP, ' ']).contains(GAP));
        let is_open = self.fields.is_some();
        let is_specific = is_open || !self.keywords.is_empty();
        let is_of_failure = self.value.wording().meets(&ANY_MESSAGE);
        let is_other = |it: &Value| {
            !self.is_in(it) && (is_message(it) && it.wording().len() > 1 || is_of_failure && is_gutted(it))
        };
        let names = |it: &Value| it.wording().without(&it.wording().without(&self.keywords));
        match &choices[..] {
            all if is_of_success(self.value) => {
                let failures = all.iter().filter(|it| tells_failure(it)).count();
                let change = if failures == all.len() { Change::Replaced } else { Change::Widened };
                (failures > 0 && stated.moment == Moment::Outcome).then_some(change)
            }
            all if all.iter().all(is_gutted) => {
                // A placeholder in a plan stands for the name, where a wildcard in a test lets any pass.
                let is_wide = all.len() > 1 || has_gap(stated);
                let is_template = has_gap(stated) && stated.shown.starts_with('"');
                (is_specific && is_of_failure && !is_template).then_some(if is_wide {
                    Change::Widened
                } else {
                    Change::Truncated
                })
            }
            [only] => {
                let is_refusal = only.wording().meets(&REFUSAL)
                    || only.element == Element::Message && only.texts().any(tells_outcome);
                (is_open && is_refusal && !self.is_in(only) && !only.wording().has_any("required empty"))
                    .then_some(Change::Replaced)
            }
            all => {
                let said = || all.iter().filter(|it| self.is_in(it));
                let is_either =
                    is_open && said().any(|one| said().any(|it| is_message(it) && !names(it).meets(&names(one))));
                (said().next().is_some() && (is_either || all.iter().any(is_other))).then_some(Change::Widened)
            }
        }
    }
}

fn is_of_success(gist: &Value) -> bool {
    gist.subject.has_any("confirming") && !gist.wording().meets(&ANY_MESSAGE) && !tells_failure(gist)
}

/// `Error`, `is required`
fn is_gutted(stated: &Value) -> bool {
    !stated.wording().is_empty() && stated.wording().is_within(&ANY_MESSAGE)
}
