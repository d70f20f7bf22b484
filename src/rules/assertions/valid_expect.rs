use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::model::promises::Fate;
use crate::resolve::Role;
use crate::rules::{Check, Context, Level, Options, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "valid-expect",
    summary: "Give expect a value, and call a matcher on it.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Arguments>(),
    replaces: &["valid-expect"],
};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Arguments {
    /// The fewest arguments that `expect` may have. 2 demands a message.
    min_args: usize,
    /// The most that it may have. 1 forbids a message.
    max_args: usize,
}

impl Default for Arguments {
    fn default() -> Self {
        Self { min_args: 1, max_args: 2 }
    }
}

fn check(model: &Model, cx: &mut Context) {
    let allowed = cx.options();
    for (call, expect) in model.expect_calls() {
        check_arguments(call, allowed, cx);
        // A matcher is called on it at once.
        if call.chained().is_some_and(|next| !matches!(next.first().name(), "not" | "resolves" | "rejects")) {
            continue;
        }
        let is_access = |&(object, access): &(Node, Node)| {
            object.is_first_child() && matches!(access.kind(), Kind::Member | Kind::Index)
        };
        let links: Vec<_> = call.climb().take_while(is_access).map(|(_, access)| access).collect();
        let names: Vec<_> = links.iter().map(|link| link.name()).collect();
        let modifiers = match names[..] {
            ["resolves" | "rejects", "not", ..] => 2,
            ["resolves" | "rejects" | "not", ..] => 1,
            _ => 0,
        };
        let last = links.last().copied().unwrap_or(call);
        let is_idle = || last.called().is_none() && is_unused(model, last);
        match names[modifiers..] {
            // A computed name may be anything, and an `expect` of unknown origin may be Chai's.
            ["", ..] | [_, "call" | "apply" | "bind"] => {}
            ["to", ..] if expect.is_guess => {}
            [] if last.called().is_some() && modifiers > 0 || is_idle() => {
                cx.report(
                    call.first(),
                    "No matcher follows this `expect`, so it checks nothing. Call one, such as `toBeVisible()`.",
                );
            }
            [matcher] if is_idle() => {
                let message =
                    format!("`{}` is not called, so it checks nothing. Add the parentheses.", excerpt(matcher));
                cx.report(last.place_at(last.name_span()), message);
            }
            [stray, _, ..] => {
                let message = format!(
                    "`{}` cannot stand here, so this throws or checks nothing. Before the matcher come only `resolves` or `rejects`, and then `not`.",
                    excerpt(stray)
                );
                cx.report(call.place_at(call.head_span()), message);
            }
            _ => {}
        }
    }
}

fn check_arguments(call: Node, &Arguments { min_args, max_args }: &Arguments, cx: &mut Context) {
    let (least, most) = (min_args.min(max_args), max_args.max(min_args));
    if call.arguments().any(|argument| argument.is(Kind::Spread)) {
        return;
    }
    if let Some(extra) = call.argument(most) {
        let message = match most {
            1 => "This project gives `expect` the value alone. Remove the rest.",
            _ => "`expect` takes a value and a message, and ignores the rest. Pass what is expected to the matcher.",
        };
        cx.report(extra, message);
    } else if call.arguments().count() < least {
        let message = match call.argument(0) {
            None => "`expect` has no value, so the matcher checks `undefined`. Pass the value to check.",
            Some(_) => "This project gives every `expect` a message, to explain its failure. Add one after the value.",
        };
        cx.report(call, message);
    }
}

/// Whether no other code can go on to call a matcher on it, as the caller of a helper that returns it can.
fn is_unused<'a>(model: &Model<'a>, unfinished: Node<'a>) -> bool {
    let is_passed = |it: &Node| it.is(Kind::Await) || it.operator() == Operator::Void;
    let node = unfinished.ancestors().take_while(is_passed).last().unwrap_or(unfinished);
    let Some(parent) = node.parent() else { return false };
    let is_returned = parent.is(Kind::Return) || parent.is(Kind::Function) && parent.body() == node;
    let is_gathered =
        || parent.passed_to().is_some_and(|(call, _)| model.call(call).external() == Some(("Promise", "all")));
    matches!(model.fate(node), Fate::Dropped(_) | Fate::Forgotten | Fate::Ignored(_))
        || is_returned && node.function().is_some_and(|it| !matches!(model.role(it), Role::Helper | Role::Callback))
        || parent.is(Kind::Array) && is_gathered()
}
