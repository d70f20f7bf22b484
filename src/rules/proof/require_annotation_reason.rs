use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node};
use crate::model::{Call, Model, Test};
use crate::resolve::{Modifiers, Role, Value, Verb};
use crate::rules::regex::Regex;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-annotation-reason",
    summary: "Say why a test is parked with fixme.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Reasons>(),
    replaces: &["require-annotation-reason"],
};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Marking {
    Fail,
    Fixme,
    Skip,
    Slow,
}

impl Marking {
    fn modifier(self) -> (Modifiers, &'static str) {
        match self {
            Marking::Fail => (Modifiers::FAIL, "fail"),
            Marking::Fixme => (Modifiers::FIXME, "fixme"),
            Marking::Skip => (Modifiers::SKIP, "skip"),
            Marking::Slow => (Modifiers::SLOW, "slow"),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Reasons {
    /// The annotations that need a reason.
    annotations: Vec<Marking>,
    /// A JavaScript regular expression that the reason must match, such as that of an issue's key.
    pattern: Option<Regex>,
}

impl Default for Reasons {
    fn default() -> Self {
        Self { annotations: vec![Marking::Fixme], pattern: None }
    }
}

/// The annotations that link a test to Xray, which say nothing of why it is parked.
const LINKS: [&str; 6] = ["test_key", "test_id", "requirements", "tags", "test_summary", "test_description"];

fn check(model: &Model, cx: &mut Context) {
    let options = cx.options::<Reasons>();
    let tests = LazyCell::new(|| model.outline().tests.iter().map(|test| (test.call.node, test)).collect());
    for call in model.calls().iter().filter(|call| !call.is_chosen) {
        let Some(runner) = call.runner() else { continue };
        let mut markings = options.annotations.iter().map(|it| it.modifier());
        let Some((_, name)) = markings.find(|&(modifier, _)| runner.modifiers.contains(modifier)) else { continue };
        let Some(reasons) = reasons(model, call, &tests) else { continue };
        let message = match &options.pattern {
            _ if reasons.is_empty() => format!(
                "This `{name}` gives no reason, so nobody can tell when to take it off. Say what is wrong and what was tried, in an argument, an annotation or a comment."
            ),
            Some(pattern) if !reasons.iter().any(|reason| pattern.find(reason).is_some()) => {
                format!("The reason for this `{name}` does not match {pattern}. Add what the team asks for.")
            }
            _ => continue,
        };
        cx.report(call.node().place_at(call.node().name_span()), message);
    }
}

/// All that may be the reason. `None` if some of that cannot be computed.
fn reasons<'a>(model: &Model<'a>, call: &Call<'a>, tests: &FxHashMap<Node<'a>, &Test<'a>>) -> Option<Vec<String>> {
    let node = call.node();
    let is_declared = matches!(call.runner()?.verb, Verb::Describe | Verb::Step) || model.declares_test(call);
    let mut given: Vec<Value> = Vec::new();
    if !is_declared {
        let lone_text =
            node.argument(0).map(|it| model.value(it)).filter(|it| it.forms().all(|it| it.text().is_some()));
        given.extend(node.argument(1).map(|it| model.value(it)).or(lone_text));
        node.arguments().all(|it| !it.is(Kind::Spread)).then_some(())?;
    }
    // What is said of a test holds for a `test.fixme()` in its body.
    let around = node.function().filter(|&it| !is_declared && matches!(model.role(it), Role::Test | Role::Group));
    let declaration = if is_declared { Some(node) } else { around.and_then(Node::passed_to).map(|(it, _)| it) };
    let annotations = match declaration.and_then(|it| tests.get(&it)) {
        Some(test) => model.annotations(test),
        None => declaration
            .and_then(|it| it.argument(2).and(it.argument(1)))
            .map_or(Vec::new(), |details| model.declared_annotations(model.value(details))),
    };
    let notes = annotations.iter().filter(|it| it.kind.as_str().is_none_or(|kind| !LINKS.contains(&kind)));
    given.extend(notes.map(|it| it.description));

    let mut reasons = Vec::new();
    for form in given.into_iter().flat_map(Value::forms).filter(|form| !form.is_nullish()) {
        reasons.push(form.as_str()?.trim().to_owned());
    }
    // A comment on a declaration may also open its body.
    let body = node.arguments().last().filter(|it| is_declared && it.is(Kind::Function)).map(Node::body);
    let until = body.map_or(node.span().end, |body| body.child(0).map_or(body.span().end, |it| it.span().start - 1));
    let is_first = around.is_some_and(|it| it.body().child(0).is_some_and(|first| first.contains(node)));
    let above_test = declaration.filter(|_| is_first).map(|it| model.remark(it, it.span().start));
    let remarks = std::iter::once(model.remark(node, until)).chain(above_test);
    reasons.extend(remarks.filter(|it| it.says_something()).map(|it| it.text().to_owned()));
    reasons.retain(|reason| !reason.is_empty());
    Some(reasons)
}
