use super::prefer_to_have_count;
use super::rewrite::{matcher_place, narrow_subject, with_matcher};
use crate::facts::Kind;
use crate::model::assertion::{Sort, is_in_optional_chain};
use crate::model::{Assertion, Model};
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-to-have-length",
    summary: "Assert a length with toHaveLength.",
    default: Level::Warning,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-to-have-length"],
};

const MESSAGE: &str = "When this fails it shows two numbers, and not the items. Write `expect(list).toHaveLength(…)`.";

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(|it| it.is_equality() && is_about_length(it)) {
        let Some(expected) = chain.expected().filter(|_| chain.is_direct()) else { continue };
        let (list, sort) = (chain.subject.first(), model.sort_of(expected));
        // The `length` of a parcel is no count, and `toHaveLength` refuses it.
        let is_measure = sort.is_some_and(|sort| sort != Sort::Number)
            || model.value(expected).as_number().is_some_and(|number| number < 0.0 || number.fract() != 0.0);
        let is_count =
            || cx.runs(&prefer_to_have_count::RULE) && prefer_to_have_count::counted(model, cx, &chain).is_some();
        if is_measure || is_in_optional_chain(chain.subject) || is_count() {
            continue;
        }
        // `toHaveLength` fails on what has no length, even after `.not`.
        let is_exact =
            sort.is_some() && (chain.not.is_none() || matches!(model.sort_of(list), Some(Sort::Array | Sort::Text)));
        let fixer = with_matcher(&chain, chain.not.is_some(), "toHaveLength");
        cx.report(matcher_place(&chain), MESSAGE).fix =
            fixer.and_then(|it| narrow_subject(it, &chain, list)?.safe_if(is_exact));
    }
}

fn is_about_length(assertion: &Assertion) -> bool {
    let subject = assertion.subject().map(|subject| subject.node);
    subject.is_some_and(|it| matches!(it.kind(), Kind::Member | Kind::Index) && it.name() == "length")
}
