use super::rewrite::with_matcher;
use crate::facts::Kind;
use crate::model::Model;
use crate::model::assertion::State;
use crate::resolve::Value;
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-useless-not",
    summary: "Write toBeHidden and toBeDisabled, not a negated opposite.",
    default: Level::Warning,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["no-useless-not"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(|it| it.expect.is_negated || it.expected().is_some()) {
        let written = chain.assertion.matcher;
        let Some(state) = State::with_opposite(written).filter(|_| chain.is_direct()) else { continue };
        let options = chain.call.argument(0);
        let flag = options.and_then(|options| options.members(state.option).next_back());
        let flag_says = match flag.map(|flag| flag.second().kind()) {
            None if chain.not.is_some() => true,
            // The opposite matcher has no such option.
            Some(kind @ (Kind::True | Kind::False)) if written == state.matcher => kind == Kind::True,
            _ => continue,
        };
        let holds = (written == state.matcher) ^ chain.not.is_some() ^ !flag_says;
        let (_, matcher) = state.matcher_for(holds);

        // Options that come from elsewhere may hold the flag too.
        let is_known = options.is_none_or(|options| {
            let mut others = options.children().filter(|&it| Some(it) != flag);
            options.is(Kind::Object) && others.all(|it| ![state.option, ""].contains(&it.name()))
                || flag.is_none() && matches!(model.member(model.value(options), state.option), Value::Undefined)
        });
        let fixer = with_matcher(&chain, false, matcher).filter(|_| is_known).map(|fixer| match (options, flag) {
            (Some(options), Some(_)) if options.child(1).is_none() => fixer.remove_item(options),
            (_, Some(flag)) => fixer.remove_item(flag),
            _ => fixer,
        });
        let (span, fault) = match (chain.not, flag) {
            (None, Some(flag)) => (flag.span(), format!("`{}: {flag_says}`", state.option)),
            (not, _) => (not.unwrap_or(chain.call).name_span().to(chain.call.name_span()), format!("`not.{written}`")),
        };
        let message = format!("{fault} makes the reader work out what is meant. Write `{matcher}()`, which says it.");
        cx.report(chain.call.place_at(span), message).fix = fixer.and_then(|fixer| fixer.safe());
    }
}
