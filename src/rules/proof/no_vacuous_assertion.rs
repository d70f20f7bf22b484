use super::missing_playwright_await;
use crate::facts::Kind;
use crate::finding::Fix;
use crate::fix::{Fixer, can_await};
use crate::model::promises::Fate;
use crate::model::proof::Tautology;
use crate::model::{Call, Model};
use crate::rules::house::no_guarded_assertion;
use crate::rules::{Check, Context, Fixes, Level, Rule, excerpt, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "no-vacuous-assertion",
    summary: "Write assertions that can fail, and prove that a list has items before you check each one.",
    default: Level::Error,
    check: Check::File(check),
    fixes: Fixes::Unsafe,
    replaces: &["no-unnecessary-assertions"],
};

fn check(model: &Model, cx: &mut Context) {
    check_tautologies(model, cx);
    check_per_item(model, cx);
}

fn check_tautologies(model: &Model, cx: &mut Context) {
    for call in model.calls().iter().filter(|call| call.is_assertion()) {
        let Some(tautology) = model.tautology(call) else { continue };
        let (why, advice) = match tautology {
            Tautology::Promise if cx.runs(&missing_playwright_await::RULE) => continue,
            Tautology::Promise => ("a promise is always truthy", "Await it"),
            Tautology::Constant => ("it is about constants", "Assert something that the application shows or returns"),
            Tautology::Itself => ("it compares a value with itself", "Compare with the value that the ticket asks for"),
            Tautology::SortedInPlace => ("both sides are one array, which was sorted in place", "Sort a copy"),
            Tautology::Locator => (
                "a locator is truthy even if nothing matches it",
                "Use a web-first matcher, such as `await expect(locator).toBeVisible()`",
            ),
            Tautology::Method => ("the method is not called, and a function is always truthy", "Call it"),
            Tautology::AlwaysDefined => ("Playwright always gives a value here", "Assert what that value is"),
            Tautology::NotNegative => ("no length or count is below 0", "Assert the number, or that it is above 0"),
            Tautology::AdmitsAll => ("it accepts every answer", "Assert the one answer that is right"),
        };
        let node = call.node();
        let finding =
            cx.report(node.place_at(node.head_span()), format!("This assertion cannot fail: {why}. {advice}."));
        finding.fix = (tautology == Tautology::Locator).then(|| assert_attached(call)).flatten();
    }
}

fn check_per_item(model: &Model, cx: &mut Context) {
    for per_item in model.unproved_per_item() {
        let (node, collection) = (per_item.call.node(), per_item.collection);
        // `if (rows.length > 0)` around the loop is the same fault.
        if cx.runs(&no_guarded_assertion::RULE) && model.guard(&per_item.call).is_some() {
            continue;
        }
        // So is a `count()` that lacks its `await`.
        let read = collection.binding().and_then(|it| it.initializer()).unwrap_or(collection);
        if cx.runs(&missing_playwright_await::RULE)
            && model.is_promise(read) == Some(true)
            && model.fate(read) == Fate::Mistaken
        {
            continue;
        }
        let fault = if per_item.is_said_empty {
            "but the test asserts that there is none, so it checks nothing. Remove it, or correct that count"
        } else {
            "and nothing proves that there is any, so it passes on an empty list. Assert the count first"
        };
        let message = format!("This check is made once for each item (`{}`), {fault}.", excerpt(collection.code()));
        let span = if per_item.call.is_assertion() { node.head_span() } else { node.name_span() };
        cx.report(node.place_at(span), message).relate(collection.place_at(collection.head_span()), "may be empty");
    }
}

/// Unsafe, because the test may now fail. More than presence is not known: a `<link>` is never visible.
fn assert_attached(call: &Call) -> Option<Fix> {
    let (node, expect) = (call.node(), call.assertion()?.expect_call.node);
    let is_awaited = node.parent_of_kind(Kind::Await).is_some();
    (node.contains(expect) && can_await(node)).then_some(())?;
    let fixer = Fixer::new(node.file()).replace(Span::new(expect.outer_span().end, node.span().end), ".toBeAttached()");
    if is_awaited { fixer } else { fixer.insert_await(node) }.unsafe_()
}
