use super::telling_returns;
use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::rules::{Check, Context, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-test-return-statement",
    summary: "Do not return from a test.",
    check: Check::File(check),
    replaces: &["no-test-return-statement"],
    biome: &["noReturnInTest"],
};

fn check(model: &Model, cx: &mut Context) {
    let tests = model.blocks().iter().filter(|block| block.kind == BlockKind::Test);
    let mut bodies: Vec<_> = tests.filter_map(|test| model.callback(test)).filter(|&body| model.owns(body)).collect();
    bodies.sort_by_key(|body| body.id());
    bodies.dedup();
    for exit in bodies.into_iter().flat_map(telling_returns) {
        let message = "Playwright ignores what a test returns, and nothing after this runs. Use `await` for a promise, and drop the `return`.";
        cx.report(exit.place_at(exit.head_span()), message);
    }
}
