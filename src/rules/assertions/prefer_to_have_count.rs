use super::retrying::{self, Retrying};
use super::rewrite::{argument_code, matcher_place};
use crate::facts::Kind;
use crate::model::Model;
use crate::model::assertion::{Chain, Reading, Sort};
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-to-have-count",
    summary: "Count elements with toHaveCount, which retries.",
    default: Level::Warning,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-to-have-count"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(|it| it.is_equality() || it.matcher == "toHaveLength") {
        let (Some(reading), Some(expected)) = (counted(model, cx, &chain), chain.expected()) else { continue };
        let sort = model.sort_of(expected);
        if sort.is_some_and(|sort| sort != Sort::Number) {
            continue;
        }
        let message = format!(
            "`{}()` counts once, so this fails whenever the list is a moment late. Write `await expect(locator).toHaveCount(…)`, which retries.",
            reading.api.method.name
        );
        let new = Retrying {
            is_negated: chain.not.is_some(),
            matcher: "toHaveCount",
            arguments: argument_code(expected).to_owned(),
            is_exact: sort.is_some() || !chain.assertion.is_equality(),
        };
        let finding = cx.report(matcher_place(&chain), message);
        finding.fix = retrying::fix(model, &chain, &reading, &new);
        if reading.variable.is_some() {
            finding.relate(reading.api.expr.node, "counted here");
        }
    }
}

/// The `count()` or `all()` whose number the chain asserts.
pub(super) fn counted<'a>(model: &Model<'a>, cx: &Context, chain: &Chain<'a>) -> Option<Reading<'a>> {
    let length = Some(chain.subject.unawaited()).filter(|it| it.is(Kind::Member) && it.name() == "length");
    let (node, method) = match (length, chain.assertion.is_equality()) {
        (Some(length), true) if chain.settle.is_none() => (length.first(), "all"),
        (None, true) => (chain.subject, "count"),
        (None, false) => (chain.subject, "all"),
        _ => return None,
    };
    retrying::reading(model, cx, chain, node).filter(|reading| reading.api.method.name == method)
}
