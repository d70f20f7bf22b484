use rustc_hash::FxHashSet;

use crate::facts::{Kind, Node, Operator};
use crate::model::promises::Fate;
use crate::model::{Call, Model};
use crate::rules::proof::missing_playwright_await;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "valid-expect-in-promise",
    summary: "Await or return a promise whose callbacks assert.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["valid-expect-in-promise"],
};

const MESSAGE: &str = "Nothing is sure to wait for this promise, so the test can pass before its assertion is made. Await it or return it.";

fn is_link(call: Node) -> bool {
    call.receiver().is_some() && matches!(call.first().name(), "then" | "catch" | "finally")
}

fn check(model: &Model, cx: &mut Context) {
    let mut reported_elsewhere = None;
    let calls = model.calls().iter().filter(|call| call.api().is_none() && call.assertion().is_none()).map(Call::node);
    for last in calls.filter(|&call| is_link(call) && !call.chained().is_some_and(is_link)) {
        let is_lost = !matches!(model.fate(last), Fate::Kept | Fate::Mistaken)
            || last.parent().is_some_and(|it| it.operator() == Operator::Void)
            || is_only_raced(model, last);
        if !is_lost {
            continue;
        }
        let chain: Vec<_> =
            std::iter::successors(Some(last), |&link| link.receiver().filter(|_| is_link(link))).collect();
        let callbacks = chain.iter().filter(|&&link| is_link(link)).flat_map(|link| link.arguments());
        let mut bodies = callbacks.filter_map(|callback| model.value(callback).closure());
        let Some(assertion) = bodies.find_map(|callback| model.first_assertion(model.body_of(callback))) else {
            continue;
        };
        let is_left = cx.runs(&missing_playwright_await::RULE) && {
            let lost = || model.lost_promises(|_| false).map(|lost| lost.call.node()).collect::<FxHashSet<_>>();
            reported_elsewhere.get_or_insert_with(lost).contains(&chain[chain.len() - 1])
        };
        if !is_left {
            let start = last.parent().filter(|it| matches!(it.kind(), Kind::Declarator | Kind::Assign)).unwrap_or(last);
            cx.report(start.place_at(start.head_span()), MESSAGE).relate(assertion.node(), "the assertion");
        }
    }
}

/// `Promise.race` and `Promise.any` go on as soon as some other promise is done.
fn is_only_raced<'a>(model: &Model<'a>, promise: Node<'a>) -> bool {
    let is_raced = |node: Node<'a>| {
        let call = node.parent_of_kind(Kind::Array).and_then(Node::passed_to);
        call.is_some_and(|(call, _)| matches!(model.call(call).external(), Some(("Promise", "race" | "any"))))
    };
    let variable = promise.parent_of_kind(Kind::Declarator).and_then(|declarator| declarator.first().binding());
    is_raced(promise) || variable.is_some_and(|it| it.reads().len() > 0 && it.reads().all(is_raced))
}
