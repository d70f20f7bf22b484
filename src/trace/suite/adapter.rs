//! Takes the tests and the step definitions out of the suite model.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::run::{Depth, Run, run};
use super::steps::Definition;
use super::{Spec, State, Suite, Test};
use crate::check::{self, Job, Scan};
use crate::facts::{Kind, Node};
use crate::finding::{Outcome, Place};
use crate::model::{self, Model, SkipForm};
use crate::resolve::{Expr, Hook, Modifiers, Value as Known, Verb};
use crate::rules::house::require_xray_key;
use crate::trace::documents::ids;
use crate::trace::prose::Prose;

/// The tests of the whole project, and its step definitions. What could not be read goes into `outcome`.
pub fn read(job: Job, scan: &Scan, outcome: &mut Outcome) -> anyhow::Result<(Suite, Vec<Definition>)> {
    let root = &job.config.root;
    let outside = job.paths.iter().filter(|it| !it.starts_with(root) && !root.starts_with(it));
    let sources = scan.sources(&outside.chain([root]).cloned().collect::<Vec<_>>())?;
    let records = |model: &Model| (tests(job, model, Depth::Sketch), definitions(model));
    let (mut suite, mut all_definitions) = (Suite::default(), Vec::new());
    for (file, (mut tests, mut definitions)) in check::analysed(scan.analyse(&sources, records), outcome) {
        suite.specs.push(Spec { source: file.source, comments: file.comments });
        suite.tests.append(&mut tests);
        all_definitions.append(&mut definitions);
    }
    Ok((suite, all_definitions))
}

/// Follows the tests of these files to the end, where `read` has only sketched them.
pub fn complete(job: Job, scan: &Scan, suite: &mut Suite, paths: &[PathBuf], outcome: &mut Outcome) {
    let analysed = check::analysed(scan.analyse(paths, |model| tests(job, model, Depth::Full)), outcome);
    let mut complete: FxHashMap<_, _> = analysed.into_iter().map(|it| (it.0.source.path().to_owned(), it.1)).collect();
    for sketches in suite.tests.chunk_by_mut(Test::is_beside) {
        let tests = complete.remove(sketches[0].place.source.path()).unwrap_or_default();
        sketches.iter_mut().zip(tests).for_each(|(sketch, test)| *sketch = test);
    }
}

fn tests(job: Job, model: &Model, depth: Depth) -> Vec<Test> {
    let (rules, mut hooks) = (job.config.rules_for(model.file.path()), FxHashMap::default());
    let tests = model.tests().filter(|it| !it.is_setup());
    tests.map(|it| test(model, it, require_xray_key::convention(&rules), &mut hooks, depth)).collect()
}

fn test<'a>(
    model: &Model<'a>,
    test: &model::Test<'a>,
    convention: &model::KeyConvention,
    hooks: &mut FxHashMap<Expr<'a>, Run>,
    depth: Depth,
) -> Test {
    let site = if model.owns(test.site) { test.site } else { test.entry };
    let mut whole = test.body.map(|body| run(model, body, site, depth)).unwrap_or_default().finish();
    let mut set_up = Run::default();
    for hook in model.hooks_of(test).filter(|it| it.hook != Hook::AfterAll) {
        let Some(body) = hook.body else { continue };
        let run = hooks.entry(hook.call).or_insert_with(|| run(model, body, site, depth).into_set_up());
        set_up.assertions.extend_from_slice(&run.assertions);
        set_up.inputs.extend_from_slice(&run.inputs);
        whole.is_sketch |= run.is_sketch;
        whole.modifiers |= run.modifiers;
    }
    set_up.assertions.reserve_exact(whole.assertions.len());
    set_up.assertions.append(&mut whole.assertions);
    set_up.inputs.reserve_exact(whole.inputs.len());
    set_up.inputs.append(&mut whole.inputs);
    let modifiers = test.modifiers() | whole.modifiers | stated_above(model, site);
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
        assertions: set_up.assertions,
        inputs: set_up.inputs,
        is_sketch: whole.is_sketch,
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
        let run = run(model, body, call.node(), Depth::Full);
        match model.argument(call.expr, 0) {
            Known::Regex(&(source, flags)) => Definition::of_regex(source.value, flags, run),
            pattern => Definition::of_expression(pattern.as_str()?, run),
        }
    };
    steps.filter_map(definition).collect()
}
