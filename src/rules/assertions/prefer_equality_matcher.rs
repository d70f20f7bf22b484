use super::rewrite::{matcher_place, operands, spelt, unfold};
use crate::facts::Operator;
use crate::model::assertion::Sort;
use crate::model::{Assertion, Model};
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-equality-matcher",
    summary: "Give both values to toBe, not the result of ===.",
    default: Level::Off,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-equality-matcher"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(Assertion::is_equality) {
        let operator = chain.subject.operator();
        let is_candidate = matches!(operator, Operator::StrictEqual | Operator::StrictNotEqual) && chain.is_direct();
        let Some(truth) = chain.asserted_truth().filter(|_| is_candidate) else { continue };
        let (are_equal, operands) = (truth == (operator == Operator::StrictEqual), operands(chain.subject));
        // `toBe` differs from `===` only where both sides are NaN, or are zeros of either sign.
        let is_exact = operands.iter().any(|&operand| match model.sort_of(operand) {
            Some(Sort::Number) => operand.number().is_some_and(|number| number != 0.0) || operand.name() == "length",
            sort => sort.is_some(),
        });
        let message = format!(
            "When this fails it shows only true and false. Write `{}(…)`, which shows both values.",
            spelt(!are_equal, "toBe")
        );
        let fixer = unfold(&chain, operands, are_equal, "toBe");
        cx.report(matcher_place(&chain), message).fix = fixer.and_then(|fixer| fixer.safe_if(is_exact));
    }
}
