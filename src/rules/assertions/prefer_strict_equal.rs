use super::rewrite::{matcher_place, with_matcher};
use crate::model::Model;
use crate::model::assertion::Sort;
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-strict-equal",
    summary: "Compare with toStrictEqual, not toEqual.",
    default: Level::Off,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-strict-equal"],
};

const MESSAGE: &str =
    "`toEqual` overlooks undefined properties, holes in arrays and the class of an object. Write `toStrictEqual`.";

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(|it| it.matcher == "toEqual") {
        let is_same = chain.expected().and_then(|expected| model.sort_of(expected)).is_some_and(Sort::is_primitive);
        let fixer = with_matcher(&chain, chain.not.is_some(), "toStrictEqual");
        cx.report(matcher_place(&chain), MESSAGE).fix = fixer.and_then(|fixer| fixer.safe_if(is_same));
    }
}
