//! The one place where the pass reads the suite model: each test, and all that it reaches.

use rustc_hash::FxHashMap;

use super::expected::{self, Expectation};
use super::steps::Definition;
use super::{Assertion, Spec, State, Suite, Test, literals, subject};
use crate::check::{self, Job, Scan};
use crate::facts::{Kind, Node};
use crate::finding::{Outcome, Place};
use crate::model::{self, Detail, Flow, Model, Reached, SkipForm};
use crate::playwright::{Effect, Type};
use crate::resolve::{ApiCall, Expr, Hook, Modifiers, Value as Known, Verb};
use crate::rules::house::require_xray_key;
use crate::trace::documents::ids;
use crate::trace::prose::Prose;
use crate::trace::values::{Element, Kind as ValueKind, Moment, Stance, Value};

/// What running some code does.
#[derive(Clone, Default)]
pub struct Run {
    pub assertions: Vec<Assertion>,
    pub inputs: Vec<Value>,
    /// How many of the assertions came before the last action that any of them follows.
    pub before_outcome: usize,
    /// Whether it has acted since its last assertion.
    pub has_acted: bool,
    pub modifiers: Modifiers,
}

/// The tests of the whole project, and its step definitions. What could not be read goes into `outcome`.
pub fn read(job: Job, scan: &Scan, outcome: &mut Outcome) -> anyhow::Result<(Suite, Vec<Definition>)> {
    let root = &job.config.root;
    let outside = job.paths.iter().filter(|it| !it.starts_with(root) && !root.starts_with(it));
    let sources = scan.sources(&outside.chain([root]).cloned().collect::<Vec<_>>())?;
    let records = |model: &Model| {
        let rules = job.config.rules_for(model.file.path());
        let mut hooks = FxHashMap::default();
        let tests = model.tests().filter(|it| !it.is_setup());
        let tests: Vec<Test> =
            tests.map(|it| test(model, it, require_xray_key::convention(&rules), &mut hooks)).collect();
        (tests, definitions(model))
    };
    let (mut suite, mut all_definitions) = (Suite::default(), Vec::new());
    for (file, (mut tests, mut definitions)) in check::analysed(scan.analyse(&sources, records), outcome) {
        suite.specs.push(Spec { source: file.source, comments: file.comments });
        suite.tests.append(&mut tests);
        all_definitions.append(&mut definitions);
    }
    Ok((suite, all_definitions))
}

fn test<'a>(
    model: &Model<'a>,
    test: &model::Test<'a>,
    convention: &model::KeyConvention,
    hooks: &mut FxHashMap<Expr<'a>, Run>,
) -> Test {
    let site = if model.owns(test.site) { test.site } else { test.entry };
    let own = test.body.map(|body| {
        let region = Some(body.function.node).filter(|&it| model.owns(it));
        run(model, model.body_of(body), region, site)
    });
    let own = own.unwrap_or_default().finish();
    let mut whole = Run::default();
    for hook in model.hooks_of(test).filter(|it| it.hook != Hook::AfterAll) {
        let Some(body) = hook.body else { continue };
        let run = hooks.entry(hook.call).or_insert_with(|| {
            let region = Some(body.function.node).filter(|&it| model.owns(it));
            run(model, model.body_of(body), region, site).into_set_up()
        });
        whole.assertions.extend_from_slice(&run.assertions);
        whole.inputs.extend_from_slice(&run.inputs);
        whole.modifiers |= run.modifiers;
    }
    whole.assertions.reserve_exact(own.assertions.len());
    whole.assertions.extend(own.assertions);
    whole.inputs.reserve_exact(own.inputs.len());
    whole.inputs.extend(own.inputs);
    let modifiers = test.modifiers() | own.modifiers | whole.modifiers | stated_above(model, site);
    let state = match () {
        () if modifiers.intersects(Modifiers::SKIP | Modifiers::FIXME) => State::Skipped,
        () if modifiers.contains(Modifiers::FAIL) => State::Fails,
        () => State::Runs,
    };
    let place_of = |call: Node<'a>| Place::from(if model.owns(call) { call.argument(0).unwrap_or(call) } else { site });
    let mut groups: Vec<_> =
        test.groups().filter_map(|it| Some((it.title.text()?.to_string(), place_of(it.call.node)))).collect();
    groups.reverse();
    let mut labels: Vec<String> = model.tags(test).into_iter().map(str::to_owned).collect();
    if convention.pattern.is_some() {
        labels.extend(model.keys(test, convention).iter().map(|it| it.key.to_owned()));
    }
    let mut requirements = Vec::new();
    let of_groups = test.groups().flat_map(|it| model.declared_annotations(it.details));
    for annotation in model.annotations(test).into_iter().chain(of_groups) {
        let Some(text) = annotation.description.text() else { continue };
        let origin = Some(text.origin()).filter(|&it| model.owns(it)).unwrap_or(site);
        match annotation.kind.as_str().unwrap_or_default().to_ascii_lowercase().as_str() {
            "requirements" | "requirement" | "covers" => {
                requirements.extend(ids::listed(&Prose::new(text.value, origin.span()), &model.file.source));
            }
            "issue" | "bug" | "skip" | "fixme" | "fail" | "test_description" | "description" | "note" => {}
            _ => labels.push(text.value.to_owned()),
        }
    }
    Test {
        title: test.title_text(),
        place: if model.owns(test.site) { test.anchor().into() } else { site.first().into() },
        extent: site.span(),
        groups,
        labels,
        requirements,
        state,
        assertions: whole.assertions,
        inputs: whole.inputs,
        made_from: None,
    }
}

/// What a bare `test.skip()` or `test.fail()` in a group or a file says of the tests in it.
fn stated_above<'a>(model: &Model<'a>, site: Node<'a>) -> Modifiers {
    let skips = model.skips().iter().filter(|it| it.form == SkipForm::Unconditional && it.hidden.is_none());
    let covers = |node: Node<'a>| node.function().is_none_or(|scope| scope.contains(site));
    if skips.map(|it| it.node).any(covers) { Modifiers::SKIP } else { Modifiers::empty() }
}

fn definitions<'a>(model: &Model<'a>) -> Vec<Definition> {
    let steps = model.calls().iter().filter(|call| call.runner().is_some_and(|it| it.verb == Verb::BddStep));
    let definition = |call: &model::Call<'a>| {
        let decorated = call.node().parent_of_kind(Kind::Decorator).and_then(Node::parent).map(Node::second);
        let body = model.value(decorated.or(call.node().arguments().last())?).closure()?;
        let region = Some(body.function.node).filter(|&it| model.owns(it));
        let run = run(model, model.body_of(body), region, call.node());
        match model.argument(call.expr, 0) {
            Known::Regex(&(source, flags)) => Definition::of_regex(source.value, flags, run),
            pattern => Definition::of_expression(pattern.as_str()?, run),
        }
    };
    steps.filter_map(definition).collect()
}

/// A finding sits at the innermost call inside `region`, or else at `fallback`.
fn run<'a>(model: &Model<'a>, code: Expr<'a>, region: Option<Node<'a>>, fallback: Node<'a>) -> Run {
    let mut run = Run::default();
    model.reach(code, Detail::Every, |reached| {
        let call = reached.call;
        let is_guarded = || reached.path().any(|it| model.guard(&it).is_some());
        let expectation = match (call.assertion(), call.api(), call.runner()) {
            (Some(assertion), ..) => expected::of_assertion(model, &assertion),
            (_, Some(api), _) if matches!(api.method.effect, Effect::Intercept | Effect::Evaluate) => {
                return Flow::Pass;
            }
            (_, Some(api), _) if api.method.effect == Effect::Wait => expected::of_wait(model, &api),
            (_, Some(api), _) => {
                run.act(model, &api);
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
        if let Some(expectation) = expectation {
            let site = region.and_then(|it| reached.site_in(it));
            run.add(expectation, reached, site.map_or_else(|| fallback.first().into(), Place::from), is_guarded());
        }
        Flow::Enter
    });
    run
}

impl Run {
    fn add(
        &mut self,
        Expectation { mut values, unknown, subject, request }: Expectation,
        reached: &Reached,
        call: Place,
        is_guarded: bool,
    ) {
        // `expectError(text)` says what sort of text it is, where its locator does not.
        let helper = reached
            .trail
            .iter()
            .rev()
            .filter(|it| it.function().is_some())
            .find_map(|it| subject::element_in(it.node().first().name()));
        for value in values.iter_mut().filter(|it| it.kind == ValueKind::Text && it.element == Element::Unknown) {
            value.element = helper.unwrap_or(Element::Unknown);
        }
        // To find that `goto` went where it was sent says nothing of where the test ends.
        let opened = self.inputs.last().filter(|it| it.kind == ValueKind::Url);
        for value in values
            .iter_mut()
            .filter(|it| opened.is_some_and(|opened| it.kind == ValueKind::Url && opened.forms == it.forms))
        {
            value.moment = Moment::Midway;
        }
        // A helper that logs in waits for whichever page comes next.
        let logs_in = |call: &model::Call| {
            ["login", "signin"].iter().any(|it| call.node().first().name().to_ascii_lowercase().starts_with(it))
        };
        if reached.call.assertion().is_none() && reached.trail.iter().any(logs_in) {
            values.iter_mut().for_each(|it| it.moment = Moment::SetUp);
        }
        if !values.is_empty() && std::mem::take(&mut self.has_acted) {
            self.before_outcome = self.assertions.len();
        }
        values.shrink_to_fit();
        self.assertions.push(Assertion {
            call,
            code: reached.call.node().into(),
            is_guarded,
            values,
            unknown,
            subject,
            request,
        });
    }

    fn act<'a>(&mut self, model: &Model<'a>, call: &ApiCall<'a>) {
        let (effect, name) = (call.method.effect, call.method.name);
        let is_passive =
            matches!(name, "hover" | "focus" | "scrollIntoViewIfNeeded") || call.receiver.kind == Type::Dialog;
        self.has_acted |= matches!(effect, Effect::Act | Effect::Navigate | Effect::Send) && !is_passive;
        let argument = |index| call.expr.argument(index).map(|it| (model.value(it), it.node));
        let (given, element) = match name {
            "fill" | "type" | "pressSequentially" | "insertText" | "selectOption" | "accept" => {
                (argument(call.method.selector_count()), Element::Field)
            }
            "goto" => (argument(0), Element::Unknown),
            _ if effect == Effect::Send => (argument(1), Element::Field),
            _ if effect == Effect::Act => {
                let names = subject::Subject::of_call(model, call).texts.into_iter();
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
