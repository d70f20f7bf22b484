//! What running a test, a hook or a step does: what it enters and opens, and what it asserts.

use super::expected::{self, Expectation};
use super::{Assertion, literals, subject};
use crate::facts::{Kind, Node};
use crate::finding::Place;
use crate::model::{self, Detail, Flow, Model, Reached, SkipForm};
use crate::playwright::{Effect, Type};
use crate::resolve::{ApiCall, Closure, Modifiers, Verb};
use crate::trace::values::{Element, Form, Kind as ValueKind, Moment, Stance, Value};

/// How many calls a sketch follows. Some suites make a hundred times as many in each test.
const SKETCH_CALLS: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Enough for most tests, and quick for all.
    Sketch,
    Full,
}

#[derive(Clone, Default)]
pub struct Run {
    pub assertions: Vec<Assertion>,
    pub inputs: Vec<Value>,
    /// How many of the assertions came before the last action that any of them follows.
    pub before_outcome: usize,
    /// Whether it has acted since its last assertion.
    pub has_acted: bool,
    /// Whether a helper was left out.
    pub is_sketch: bool,
    pub modifiers: Modifiers,
}

/// A finding sits at the innermost call inside `body` if that is in this file, or else at `fallback`.
pub fn run<'a>(model: &Model<'a>, body: &Closure<'a>, fallback: Node<'a>, depth: Depth) -> Run {
    let region = Some(body.function.node).filter(|&it| model.owns(it));
    let (mut run, mut calls, mut last_action) = (Run::default(), 0, None);
    model.reach(model.body_of(body), Detail::Every, |reached| {
        let call = reached.call;
        // A helper's recovery, such as logging in anew and trying again, is most of the calls of some frameworks.
        if call.function().is_some() && !reached.trail.is_empty() && is_recovery(call.node(), region) {
            return Flow::Pass;
        }
        calls += 1;
        if depth == Depth::Sketch && calls > SKETCH_CALLS && call.function().is_some() {
            run.is_sketch = true;
            return Flow::Pass;
        }
        let is_guarded = || reached.path().any(|it| model.guard(&it).is_some());
        let expectation = match (call.assertion(), call.api(), call.runner()) {
            (Some(assertion), ..) => expected::of_assertion(model, &assertion),
            (_, Some(api), _) if matches!(api.method.effect, Effect::Intercept | Effect::Evaluate) => {
                return Flow::Pass;
            }
            (_, Some(api), _) if api.method.effect == Effect::Wait => expected::of_wait(model, &api),
            (_, Some(api), _) => {
                if run.act(model, &api) {
                    last_action = Some(api);
                }
                None
            }
            (.., Some(runner)) if runner.verb == Verb::Step && runner.modifiers.contains(Modifiers::SKIP) => {
                return Flow::Pass;
            }
            (.., Some(runner)) => {
                let is_bare = |it: model::Skip| {
                    it.form == SkipForm::Unconditional && !matches!(it.hidden, Some(model::Hidden::Branch(_)))
                };
                let is_skipped = model.skip(&call).is_some_and(is_bare) && !is_guarded();
                run.modifiers |= if is_skipped { Modifiers::SKIP } else { runner.modifiers & Modifiers::FAIL };
                None
            }
            _ => None,
        };
        if let Some(mut expectation) = expectation {
            for (place, action) in expectation.values.iter_mut().filter(|it| it.is_destination()).zip(&last_action) {
                place.trigger = subject::Subject::name_of(model, action);
            }
            let site = region.and_then(|it| reached.site_in(it));
            run.add(expectation, reached, site.map_or_else(|| fallback.first().into(), Place::from), is_guarded());
        }
        Flow::Enter
    });
    run
}

/// Whether a call is in the `catch` of a function other than the test's `own`.
fn is_recovery(call: Node, own: Option<Node>) -> bool {
    let mut around = call.ancestors().take_while(|it| !it.is(Kind::Function));
    around.any(|it| it.is(Kind::Catch)) && !own.is_some_and(|it| it.contains(call))
}

impl Run {
    fn add(
        &mut self,
        Expectation { mut values, unknown, subject, request, constants }: Expectation,
        reached: &Reached,
        call: Place,
        is_guarded: bool,
    ) {
        // `expectError(text)` says what sort of text it is, where its locator does not.
        let helpers = || reached.trail.iter().rev().filter(|it| it.function().is_some());
        for value in values.iter_mut().filter(|it| it.kind == ValueKind::Text && it.element == Element::Unknown) {
            value.element =
                helpers().find_map(|it| subject::element_in(it.node().first().name())).unwrap_or(Element::Unknown);
        }
        // To find that `goto` went where it was sent says nothing of where the test ends.
        let opened = self.inputs.last().filter(|it| it.kind == ValueKind::Url);
        for value in values
            .iter_mut()
            .filter(|it| opened.is_some_and(|opened| it.kind == ValueKind::Url && opened.forms == it.forms))
        {
            value.moment = Moment::Midway;
        }
        // A helper that logs in waits for whichever page comes next. What it asserts counts if the test calls it itself.
        let logs_in = |call: &model::Call| {
            let name = call.node().first().name();
            ["login", "signin"]
                .iter()
                .any(|it| name.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)))
        };
        let mut helpers = reached.trail.iter().filter(|it| it.function().is_some());
        if helpers.nth(usize::from(reached.call.assertion().is_some())).into_iter().chain(helpers).any(logs_in) {
            values.iter_mut().for_each(|it| it.moment = Moment::SetUp);
        }
        if !self.has_acted {
            self.narrow(&mut values);
        }
        let follows_action = !values.is_empty() && std::mem::take(&mut self.has_acted);
        if follows_action {
            self.before_outcome = self.assertions.len();
        }
        values.shrink_to_fit();
        self.assertions.push(Assertion {
            call,
            code: reached.call.node().into(),
            is_guarded,
            follows_action,
            values,
            unknown,
            subject,
            request,
            constants,
        });
    }

    /// Two assertions on one status pass only together, so `less than 500` beside `400` adds nothing.
    fn narrow(&mut self, values: &mut [Value]) {
        let last = self.assertions.last_mut().filter(|it| !it.is_guarded);
        let (Some([earlier]), [later]) = (last.map(|it| &mut it.values[..]), values) else { return };
        let is_status = |it: &Value| it.kind == ValueKind::Status && it.stance == Stance::Expected;
        let is_same = earlier.subject.is_within(&later.subject) || later.subject.is_within(&earlier.subject);
        let open = |it: &Value| it.forms[0].range().filter(|(low, high)| low.is_infinite() || high.is_infinite());
        match (open(earlier), open(later)) {
            _ if !is_status(earlier) || !is_status(later) || !is_same => {}
            (Some(first), Some(second)) => {
                later.forms = vec![Form::Range(first.0.max(second.0), first.1.min(second.1))];
                later.shown = format!("{} and {}", earlier.shown, later.shown);
                earlier.stance = Stance::Mentioned;
            }
            (Some(_), None) => earlier.stance = Stance::Mentioned,
            (None, Some(_)) => later.stance = Stance::Mentioned,
            (None, None) => {}
        }
    }

    /// Returns whether the call can change what the application shows.
    fn act<'a>(&mut self, model: &Model<'a>, call: &ApiCall<'a>) -> bool {
        let is_passive = matches!(call.method.name, "hover" | "focus" | "scrollIntoViewIfNeeded")
            || call.receiver.kind == Type::Dialog;
        let is_action = matches!(call.method.effect, Effect::Act | Effect::Navigate | Effect::Send) && !is_passive;
        self.has_acted |= is_action;
        self.note_inputs(model, call);
        is_action
    }

    fn note_inputs<'a>(&mut self, model: &Model<'a>, call: &ApiCall<'a>) {
        let (effect, name) = (call.method.effect, call.method.name);
        let argument = |index| call.expr.argument(index).map(|it| (model.value(it), it.node));
        let (given, element) = match name {
            "fill" | "type" | "pressSequentially" | "insertText" | "selectOption" | "accept" => {
                (argument(call.method.selector_count()), Element::Field)
            }
            "goto" => (argument(0), Element::Unknown),
            _ if effect == Effect::Send => (argument(1), Element::Field),
            _ if effect == Effect::Act => {
                let names = subject::Subject::texts_of(model, call).into_iter();
                return self.inputs.extend(names.map(|it| Value {
                    stance: Stance::Input,
                    element: Element::Control,
                    ..it
                }));
            }
            _ => return,
        };
        let Some((given, node)) = given else { return };
        let values = literals::plain(model, given, node, name == "goto").into_iter();
        self.inputs.extend(values.map(|it| Value { stance: Stance::Input, element, ..it }));
    }

    /// Marks what is asserted on the way to the outcome.
    pub fn finish(mut self) -> Self {
        // After a last action, a bare `toBeVisible()` is the outcome, though it states no value.
        let is_followed = self.has_acted && self.assertions.last().is_some_and(|it| it.values.is_empty());
        let count = if is_followed { self.assertions.len() } else { self.before_outcome };
        self.assertions[..count]
            .iter_mut()
            .flat_map(|it| &mut it.values)
            .for_each(|it| it.moment = it.moment.min(Moment::Midway));
        self
    }

    pub fn into_set_up(mut self) -> Self {
        self.assertions.iter_mut().flat_map(|it| &mut it.values).for_each(|it| it.moment = Moment::SetUp);
        self
    }
}
