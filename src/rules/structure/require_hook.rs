use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Flags, Kind, Node};
use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::resolve::Value;
use crate::rules::{Check, Context, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-hook",
    summary: "Do set-up in a hook or a fixture, not while the file loads.",
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    replaces: &["require-hook"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// Functions that may be called there, as they are written: `loadEnv`, `dotenv.config`.
    allowed_function_calls: Vec<String>,
}

const COST: &str = "while the file loads: in every worker, and even when its tests are only listed or skipped";

fn check(model: &Model, cx: &mut Context) {
    let allowed = &cx.options::<Allowed>().allowed_function_calls;
    let groups = model.blocks().iter().filter(|block| block.kind == BlockKind::Group);
    let bodies = groups.filter_map(|group| model.callback(group)).filter(|&body| model.owns(body)).map(Node::body);
    let is_spec = model.tests().next().is_some() || model.blocks().iter().any(|block| block.placement.role.is_none());
    for statement in bodies.chain(is_spec.then(|| model.file.root())).flat_map(Node::children) {
        let place = || statement.place_at(statement.head_span());
        if statement.is(Kind::Statement) {
            let call = statement.first().unawaited();
            if call.is(Kind::Call) && !allowed.iter().any(|name| name == call.first().code()) && !declares(model, call)
            {
                cx.report(place(), format!("This runs {COST}. Move it into a hook or a fixture."));
            }
        } else if statement.is(Kind::Variables)
            && !statement.has(Flags::CONST)
            && statement.children().any(|it| is_state(model, it))
        {
            cx.report(place(), format!("This variable is set {COST}. Set it in a hook, or make it a constant."));
        }
    }
}

/// Whether the call declares or configures tests, itself or through helpers and callbacks.
fn declares<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let is_declaring = |callee: Value| {
        matches!(callee, Value::Runner(_)) || matches!(callee, Value::Expect(_) if call.first().name() == "extend")
    };
    is_declaring(model.call(call).callee) || model.first_reached(call.into(), |it| is_declaring(it.callee)).is_some()
}

fn is_state<'a>(model: &Model<'a>, declarator: Node<'a>) -> bool {
    declarator.child(1).is_some_and(|value| {
        let is_empty = value.is(Kind::Null) || value.is(Kind::Ident) && value.name() == "undefined";
        !is_empty && !value.is(Kind::Require) && !matches!(model.value(value), Value::Runner(_))
    })
}
