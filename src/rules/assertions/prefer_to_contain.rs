use super::rewrite::{matcher_place, spelt, unfold};
use crate::facts::Kind;
use crate::model::assertion::{Sort, is_in_optional_chain};
use crate::model::{Assertion, Model};
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-to-contain",
    summary: "Assert with toContain, not on the result of includes.",
    default: Level::Off,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-to-contain"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(Assertion::is_equality) {
        let call = chain.subject;
        let Some(whole) = call.receiver().filter(|_| call.first().name() == "includes") else { continue };
        let item = call.argument(0).filter(|item| !item.is(Kind::Spread) && call.argument(1).is_none());
        let (Some(item), Some(holds)) = (item, chain.asserted_truth()) else { continue };
        if !chain.is_direct() || is_in_optional_chain(call) || model.call(call).function().is_some() {
            continue;
        }
        // `includes` turns a number into text for a string, and finds NaN in an array. `toContain` does neither.
        let is_exact = match (model.sort_of(whole), model.sort_of(item)) {
            (Some(Sort::Text), item) => item == Some(Sort::Text),
            (Some(Sort::Array), Some(Sort::Number)) => item.is(Kind::Number),
            (Some(Sort::Array), item) => item.is_some_and(|sort| sort != Sort::Nullish),
            _ => false,
        };
        let message = format!(
            "When this fails it shows only true and false. Write `{}(…)`, which shows what was searched.",
            spelt(!holds, "toContain")
        );
        let fixer = unfold(&chain, [whole, item], holds, "toContain");
        cx.report(matcher_place(&chain), message).fix = fixer.and_then(|fixer| fixer.safe_if(is_exact));
    }
}
