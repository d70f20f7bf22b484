use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node};
use crate::model::proof::Proof;
use crate::model::{Call, Model};
use crate::resolve::{Modifiers, Value};
use crate::rules::assertions::valid_expect;
use crate::rules::regex::Regex;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "expect-expect",
    summary: "Make every test assert something.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Asserting>(),
    replaces: &["expect-expect"],
    biome: &["useExpect"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(in crate::rules) struct Asserting {
    /// Functions, methods and objects whose calls count as assertions.
    assert_function_names: Vec<String>,
    /// The same, as JavaScript regular expressions.
    assert_function_patterns: Vec<Regex>,
}

impl Asserting {
    /// Whether any name in the callee's chain is listed.
    pub(in crate::rules) fn covers(&self, call: Node) -> bool {
        let is_link = |node: &Node| matches!(node.kind(), Kind::Member | Kind::Index | Kind::Call);
        let chain = std::iter::successors(Some(call.first()), |node| is_link(node).then(|| node.first()));
        let mut names = chain.map(Node::name).filter(|name| !name.is_empty());
        (!self.assert_function_names.is_empty() || !self.assert_function_patterns.is_empty())
            && names.any(|name| {
                self.assert_function_names.iter().any(|it| it == name)
                    || self.assert_function_patterns.iter().any(|it| it.find(name).is_some())
            })
    }
}

/// `test.fail()` awaits an error, and a test that saves the browser's state is the set-up of others.
fn needs_no_assertion(call: &Call) -> bool {
    call.runner().is_some_and(|runner| runner.modifiers.contains(Modifiers::FAIL))
        || call.api().is_some_and(|api| api.method.name == "storageState" && call.node().argument(0).is_some())
}

fn check(model: &Model, cx: &mut Context) {
    let options = cx.options::<Asserting>();
    let leaves_bare_expect = cx.runs(&valid_expect::RULE);
    let counts = |call: &Call| {
        options.covers(call.node())
            || leaves_bare_expect && matches!(call.callee, Value::Expect(_))
            || needs_no_assertion(call)
    };
    let is_parked = model.parked();
    for test in model.authored_tests().filter(|test| !test.modifiers().contains(Modifiers::FAIL)) {
        if model.proof(test, &counts) == Proof::None && !test.is_setup() && !is_parked(test) {
            let message = "This test reaches no assertion, so it can pass while the feature is broken. Assert the outcome with expect().";
            cx.report(test.anchor(), message);
        }
    }
}
