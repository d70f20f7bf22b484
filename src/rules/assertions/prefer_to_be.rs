use super::rewrite::{matcher_place, spelt, with_arguments, with_matcher};
use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-to-be",
    summary: "Compare with a primitive by toBe, toBeNull, toBeUndefined, toBeDefined or toBeNaN.",
    default: Level::Off,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-to-be"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(|it| it.is_equality() || matches!(it.matcher, "toBeDefined" | "toBeUndefined")) {
        let (written, is_negated, expected) = (chain.assertion.matcher, chain.not.is_some(), chain.expected());
        let global = expected.filter(|it| it.is(Kind::Ident) && it.binding().is_none()).map(Node::name);
        let (stays_negated, matcher) = match (written, global) {
            ("toBeDefined", _) if is_negated => (false, "toBeUndefined"),
            ("toBeUndefined", _) if is_negated => (false, "toBeDefined"),
            ("toBeDefined" | "toBeUndefined", _) => continue,
            (_, Some("undefined")) => (false, if is_negated { "toBeDefined" } else { "toBeUndefined" }),
            (_, Some("NaN")) => (is_negated, "toBeNaN"),
            _ if expected.is_some_and(|it| it.is(Kind::Null)) => (is_negated, "toBeNull"),
            _ if written != "toBe" && expected.is_some_and(is_primitive_literal) => (is_negated, "toBe"),
            _ => continue,
        };
        let (old, new) = (spelt(is_negated, written), spelt(stays_negated, matcher));
        let fixer = with_matcher(&chain, stays_negated, matcher);
        let fixer = fixer.map(|it| if matcher == "toBe" { it } else { with_arguments(it, &chain, "") });
        let message = format!(
            "`{old}` is a roundabout way to check this value. Write `{new}`, which reads and fails more plainly."
        );
        cx.report(matcher_place(&chain), message).fix = fixer.and_then(|fixer| fixer.safe());
    }
}

fn is_primitive_literal(node: Node) -> bool {
    match node.kind() {
        Kind::Text | Kind::Template | Kind::Number | Kind::True | Kind::False => true,
        Kind::Unary => node.operator() == Operator::Subtract && is_primitive_literal(node.first()),
        // A BigInt has no kind of its own.
        _ => node.child(0).is_none() && node.code().starts_with(|it: char| it.is_ascii_digit()),
    }
}
