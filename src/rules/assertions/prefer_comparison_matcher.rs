use super::rewrite::{matcher_place, operands, spelt, unfold};
use crate::facts::Operator;
use crate::model::assertion::Sort;
use crate::model::{Assertion, Model};
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-comparison-matcher",
    summary: "Compare numbers with toBeGreaterThan and its kin.",
    default: Level::Off,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-comparison-matcher"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(Assertion::is_equality) {
        let [forwards, backwards] = match chain.subject.operator() {
            Operator::Greater => ["toBeGreaterThan", "toBeLessThan"],
            Operator::GreaterOrEqual => ["toBeGreaterThanOrEqual", "toBeLessThanOrEqual"],
            Operator::Less => ["toBeLessThan", "toBeGreaterThan"],
            Operator::LessOrEqual => ["toBeLessThanOrEqual", "toBeGreaterThanOrEqual"],
            _ => continue,
        };
        let Some(holds) = chain.asserted_truth().filter(|_| chain.is_direct()) else { continue };
        let operands = operands(chain.subject);
        // The matchers throw on anything but numbers, where the operators compare strings and dates too.
        let sorts = operands.map(|operand| model.sort_of(operand));
        if sorts.iter().flatten().any(|&sort| sort != Sort::Number) {
            continue;
        }
        let matcher = if operands[0].is_first_child() { forwards } else { backwards };
        let message = format!(
            "When this fails it shows only true and false. Write `{}(…)`, which shows both numbers.",
            spelt(!holds, matcher)
        );
        let fixer = unfold(&chain, operands, holds, matcher);
        cx.report(matcher_place(&chain), message).fix =
            fixer.and_then(|it| it.safe_if(sorts.iter().all(Option::is_some)));
    }
}
