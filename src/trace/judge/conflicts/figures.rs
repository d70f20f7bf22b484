//! Conflicts between statuses, URLs and numbers. These have no wording, so their place must say what they are about.

use super::Conflict;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::meeting::{is_equal, meets};
use crate::trace::judge::hearing::standing::Standing;
use crate::trace::judge::pairing::labels::ANY_THING;
use crate::trace::judge::shape::{is_sum, same_thing};
use crate::trace::judge::situations::cases::SUCCESS;
use crate::trace::judge::{Aim, Change, Claim, Demand};
use crate::trace::prose::REQUEST_METHODS;
use crate::trace::suite::Assertion;
use crate::trace::values::Topic;
use crate::trace::values::words::{GAP, fixed_parts};
use crate::trace::values::{
    Basis, CURRENCY_CODES, Element, Form, Kind, Moment, Relation, Route, Stance, Value, is_currency, relate,
};

impl Hearing<'_> {
    pub fn of_statuses(
        &self,
        demand: &Demand,
        claim: &Claim,
        standing: Standing,
        has_met_kin: impl Fn() -> bool,
    ) -> Conflict {
        let (wanted, stated) = (demand.value, claim.value);
        let request = is_same_request(demand, claim);
        let (Form::Range(code, _), Form::Range(given, _)) = (&wanted.forms[0], &stated.forms[0]) else { return None };
        let is_same_class = (code / 100.0).floor() == (given / 100.0).floor();
        let is_placed = stated.moment == Moment::Outcome || request == Some(true) || wanted.moment == Moment::Midway;
        let (change, is_sure) = match (relate(wanted, stated), demand.aim) {
            _ if request == Some(false) => return None,
            (relation, Aim::Whole) if self.is_its_only_success(demand, stated) => (Change::of(relation), true),
            (Relation::Wider, Aim::Whole) => {
                let is_listed = stated.forms.contains(&wanted.forms[0]);
                (
                    Change::Widened,
                    is_listed
                        && (request == Some(true) || demand.passage.topic().shared(&self.title) >= 2)
                        && !self.is_other_case(demand),
                )
            }
            (Relation::Wider, _) => (Change::Widened, is_placed || stated.forms.len() > 1),
            (_, Aim::Whole) => {
                let is_only = self
                    .demands
                    .iter()
                    .filter(|it| it.value.kind == Kind::Status && it.value.stance == Stance::Expected)
                    .count()
                    == 1;
                let is_alike = is_same_class
                    && request == Some(true)
                    && standing != Standing::Borrowed
                    && (*code < 400.0 || is_only);
                (Change::Replaced, is_alike && !self.is_other_case(demand))
            }
            _ if standing == Standing::Outdated && is_placed => (Change::Replaced, true),
            _ => {
                let is_other =
                    self.is_other_case(demand) && (!is_same_class || demand.aim == Aim::Inferred && *code >= 400.0);
                let is_borrowed = standing == Standing::Borrowed && demand.aim == Aim::Inferred;
                (
                    Change::Replaced,
                    is_placed && !is_other && !is_borrowed && (is_same_class && *code >= 400.0 || !has_met_kin()),
                )
            }
        };
        let signs = u8::from(is_same_class) + u8::from(change == Change::Widened) + u8::from(request == Some(true));
        is_sure.then_some((change, 0.5 + f32::from(signs) / 4.0))
    }

    /// A ticket about one request gives one status for success, and whatever ends in success is about that.
    fn is_its_only_success(&self, demand: &Demand, stated: &Value) -> bool {
        let is_success =
            |it: &Value| it.kind == Kind::Status && it.forms.iter().all(|it| it.range().is_some_and(|it| it.1 < 400.0));
        !self.is_of_scenario
            && demand.value.stance == Stance::Expected
            && is_success(demand.value)
            && is_success(stated)
            && stated.moment == Moment::Outcome
            && self.title.meets(&SUCCESS.with(&Topic::of(&demand.document.title)))
            && self.known_values().filter(|it| is_success(it)).all(|it| it.forms == demand.value.forms)
            && !self.is_other_case(demand)
    }

    pub fn of_urls(
        &self,
        demand: &Demand,
        stated: &Value,
        standing: Standing,
        has_met_kin: impl Fn() -> bool,
    ) -> Conflict {
        let wanted = demand.value;
        // Where one link leads says nothing of another.
        let is_target = wanted.basis == Basis::Suggested && wanted.subject.has_any("link href");
        if is_target && !wanted.subject.with(wanted.wording()).without(&ANY_THING).meets(&stated.subject) {
            return None;
        }
        let likeness = wanted.wording().likeness(stated.wording());
        let is_pathless = stated.forms.iter().all(|it| matches!(it, Form::Route(route) if route.is_pathless()));
        let is_final = stated.moment == Moment::Outcome;
        let is_new = standing != Standing::Borrowed;
        let is_cut_from = |it: &Demand| {
            it.aim == Aim::Named
                && it.value.kind == Kind::Url
                && it.value.wording() == stated.wording()
                && relate(it.value, stated) == Relation::Fragment
        };
        // To be still on the page that it opened is no check of a redirect to that page.
        let has_stayed = || {
            self.claims
                .iter()
                .any(|it| it.value.stance == Stance::Input && it.value.kind == Kind::Url && is_equal(it.value, stated))
        };
        let is_journey = || self.demands.iter().any(|it| it.aim == Aim::Named && it.owner > demand.owner);
        let (change, is_sure) = match (relate(wanted, stated), demand.aim) {
            (Relation::Wider, aim) => (
                Change::Widened,
                is_final || aim == Aim::Named && (wanted.moment == Moment::Midway || is_journey() || has_met_kin()),
            ),
            (Relation::Fragment, Aim::Whole) if has_stayed() => return None,
            (Relation::Fragment, aim) => {
                (Change::Truncated, is_new && !is_pathless && (aim <= Aim::Inferred || is_final && likeness >= 0.5))
            }
            _ if is_pathless && likeness == 0.0 && !wanted.shown.contains('=') || self.is_other_case(demand) => {
                return None;
            }
            (_, Aim::Whole) => (Change::Replaced, standing == Standing::Outdated),
            // A part of the URL of another of the test's criteria is about that one.
            _ if self.demands.iter().any(is_cut_from) => return None,
            (_, aim) => {
                let is_placed = if wanted.moment == Moment::Midway {
                    !is_final || likeness > 0.0
                } else {
                    is_final || is_journey() && is_new
                };
                (Change::Replaced, is_placed && (is_new || aim == Aim::Named) && (likeness >= 0.5 || !has_met_kin()))
            }
        };
        is_sure.then_some((change, 0.5 + likeness + f32::from(u8::from(is_final)) / 4.0))
    }

    pub fn of_numbers(&self, demand: &Demand, stated: &Value) -> Conflict {
        let wanted = demand.value;
        // A rate is the same at every step, where a count or a sum is not.
        let is_rate = wanted.is_rate();
        // "Group discount" beside a rate says which rate it is, in any test of the ticket.
        let is_aimed = demand.aim <= Aim::Inferred
            || is_rate && wanted.subject.shared(stated.wording()) >= 2
            || self.is_about_emptying(wanted) && self.title.meets(&wanted.subject);
        let is_early = || stated.moment < wanted.moment && !is_rate && !self.is_last_look(wanted, stated);
        if !is_aimed || meets(wanted, stated) || is_early() {
            return None;
        }
        if self.is_worked_out(demand, stated) {
            return None;
        }
        let is_bare = stated.element == Element::Unknown && !stated.shown.starts_with('"');
        let is_sure = match stated.kind {
            _ if is_rate && (stated.is_rate() || stated.shown.contains('%')) => same_thing(wanted, stated),
            Kind::Text if is_rate && !stated.wording().has_any("percent cent") => false,
            Kind::Text if wanted.element == Element::Amount => {
                (stated.shown.contains(is_currency) || CURRENCY_CODES.iter().any(|it| stated.shown.contains(it)))
                    && same_thing(wanted, stated)
            }
            Kind::Text if is_any_number(stated) => {
                wanted.is_required() && !self.is_of_scenario && same_thing(wanted, stated)
            }
            Kind::Text => stated.texts().any(|text| counts(text, &wanted.subject)),
            _ => {
                // A measure need not be asserted, but where it is all that is asked for, another of its unit is against it.
                let is_other =
                    |it: &Value| it.kind == Kind::Number && unit(it) == unit(wanted) && it.forms != wanted.forms;
                let is_rival = |it: &Value| it.stance == Stance::Implied && is_other(it);
                let is_all = || {
                    !demand.passage_values().any(Value::is_required)
                        && demand.passage_values().filter(|it| is_rival(it)).count() < 2
                        // A test of a layout takes many measures, and nothing says which of them is this one.
                        && self.claims.iter().filter(|it| is_other(it.value)).count() < 3
                };
                let is_measure = wanted.element == Element::Unknown && !is_rate && demand.aim == Aim::Named && is_all();
                // `4 steps` is a count after all, where the test counts steps.
                let is_counted = stated.element == Element::Count
                    && wanted.shown.contains(' ')
                    && wanted.subject.has_any("step attempt point");
                (wanted.stance == Stance::Expected || is_counted || is_measure && wanted.shown.contains(' '))
                    && (wanted.basis == Basis::Marked || stated.forms != [Form::Range(0.0, 0.0)])
                    && same_thing(wanted, stated)
                    && ((wanted.element == Element::Amount) == (stated.element == Element::Amount)
                        || is_bare && self.doubt(demand).is_none())
            }
        };
        let is_open = relate(wanted, stated) == Relation::Wider
            || is_any_number(stated)
            || stated.texts().any(|it| it.trim_matches([GAP, ' ']).contains(GAP));
        // `more than none` on the way to the real check is no claim about how many.
        let is_planned = self.planned.iter().any(|it| std::ptr::eq(it.0, wanted));
        let is_passing = is_open
            && stated.forms.len() == 1
            && (demand.aim == Aim::Inferred && !is_planned || stated.moment != Moment::Outcome);
        (is_sure && !is_passing && !self.is_other_case(demand))
            .then_some((if is_open { Change::Widened } else { Change::Replaced }, 0.4))
    }

    fn is_about_emptying(&self, wanted: &Value) -> bool {
        wanted.basis == Basis::Described && self.title.has_any("cleared emptied")
    }

    /// Whether a test that is about emptying something has acted and counts it, and never looks at it again.
    fn is_last_look(&self, wanted: &Value, stated: &Value) -> bool {
        let mut looks = self.assertions.iter().filter(|it| it.subject.meets(&wanted.subject));
        let is_it = |it: &Assertion| it.values.element_offset(stated).is_some();
        self.is_about_emptying(wanted) && looks.next_back().is_some_and(is_it) && looks.next().is_some()
    }

    /// Whether another figure follows from the demanded one.
    pub fn is_worked_out(&self, demand: &Demand, stated: &Value) -> bool {
        let figures = number(demand.value).zip(number(stated));
        match demand.value.element {
            // Several of a price, or a total that it is a part of.
            Element::Amount => {
                let is_multiple = figures.is_some_and(|(unit, sum)| ((sum / unit).round() * unit - sum).abs() < 0.001);
                (is_multiple || is_sum(&stated.subject.with(stated.wording())) && !is_sum(&demand.value.subject))
                    && demand.is_said_with("per|each|adds|added|deducted|off|extra|surcharge|voucher")
            }
            // A table's first row is its head, and the last page has what is left.
            Element::Count => {
                let is_any_row =
                    stated.subject.has_any("tr row") && stated.subject.is_within(&Topic::of_words("table tr row"));
                is_any_row && figures.is_some_and(|(rows, all)| all == rows + 1.0)
                    || self.title.has_any("last final remainder remaining") && demand.is_said_with("per page")
            }
            _ => false,
        }
    }
}

fn unit(value: &Value) -> Option<&str> {
    value.shown.split(' ').nth(1)
}

fn number(value: &Value) -> Option<f64> {
    Some(value.forms[0].range()?.0)
}

/// `/\d+/`
fn is_any_number(value: &Value) -> bool {
    value.shown.contains("\\d") && value.texts().all(|it| fixed_parts(it).next().is_none())
}

/// Whether a text holds a number of these things: `21 days`.
fn counts(text: &str, things: &Topic) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    let is_number = |at: usize| words[at].parse::<f64>().is_ok() || at > 0 && words[at].starts_with(GAP);
    (1..words.len()).any(|at| is_number(at - 1) && Topic::of_normal(words[at]).meets(things))
}

/// Whether the claim is about a request that the criterion names. `None` if either does not say.
pub fn is_same_request(demand: &Demand, claim: &Claim) -> Option<bool> {
    let (method, route) = claim.assertion?.request.as_ref()?;
    let statements = demand.passage.statements();
    let is_same = |value: &Value| match (&value.forms[0], value.stance) {
        (Form::Route(named), Stance::Input) => Some(named.is_same_endpoint(route)),
        // `DELETE /loans/{id}` in one pair of backticks.
        (Form::Words(_), _) => {
            let (verb, path) = value.shown.trim_matches('"').split_once(" /")?;
            REQUEST_METHODS.contains(&verb).then(|| Route::parse(&format!("/{path}")).is_same_endpoint(route))
        }
        _ => None,
    };
    let names = |method: &str| statements.iter().any(|it| it.text.contains(method));
    let is_other_method = !names(method) && REQUEST_METHODS.iter().any(|it| names(&format!("{it} ")));
    let is_named = || names(&format!("{method} ")) || method == "DELETE" && demand.passage.topic().has_any("delete");
    let by_route = demand.passage_values().filter_map(is_same).max();
    by_route.map(|it| it && !is_other_method).or((demand.aim <= Aim::Inferred && is_named()).then_some(true))
}
