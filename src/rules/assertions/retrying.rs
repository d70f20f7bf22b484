//! What the two rules share that replace a single reading of the page with a matcher that retries.

use super::rewrite::{argument_code, narrow_subject, replace_links, spelt, with_arguments};
use crate::facts::{Kind, Node};
use crate::finding::Fix;
use crate::fix::{Fixer, can_await};
use crate::model::Model;
use crate::model::assertion::{Chain, Reading, is_caught, is_in_optional_chain};
use crate::playwright::Type;
use crate::rules::Context;
use crate::rules::proof::missing_playwright_await;
use crate::source::Span;

/// The call of a matcher that retries.
pub struct Retrying {
    pub is_negated: bool,
    pub matcher: &'static str,
    pub arguments: String,
    /// Whether it accepts what the old assertion did, and nothing else but by waiting.
    pub is_exact: bool,
}

/// The reading that `node`, the chain's subject or a part of it, stands for, if it is these rules' to report.
pub fn reading<'a>(model: &Model<'a>, cx: &Context, chain: &Chain<'a>, node: Node<'a>) -> Option<Reading<'a>> {
    let mut reading = model.reading(node).filter(|_| !chain.assertion.expect.is_poll)?;
    match chain.settle.map(Node::name) {
        Some("resolves") if !reading.is_awaited => reading.is_awaited = true,
        Some(_) => return None,
        None => {}
    }
    let is_left = !reading.is_awaited && cx.runs(&missing_playwright_await::RULE);
    let has_locator = matches!(reading.api.receiver.kind, Type::Locator | Type::Page | Type::Frame);
    let is_snapshot = || chain.expected().is_some_and(|expected| model.is_snapshot(&reading, expected));
    (has_locator && !is_left && !model.is_retried(chain.call) && !is_snapshot()).then_some(reading)
}

pub fn fix<'a>(model: &Model<'a>, chain: &Chain<'a>, reading: &Reading<'a>, new: &Retrying) -> Option<Fix> {
    let read = reading.api.expr.node;
    if is_in_optional_chain(read) || chain.call.argument(1).is_some() {
        return None;
    }
    let first = chain.settle.or(chain.not).unwrap_or(chain.call.first());
    let fixer = replace_links(chain, first, &spelt(new.is_negated, new.matcher))?;
    let fixer = with_arguments(with_locator(fixer, chain, reading)?, chain, &new.arguments);
    let is_awaited = chain.call.parent_of_kind(Kind::Await).is_some();
    let had_await = chain.subject.subtree().any(|node| node.is(Kind::Await) && node.function() == read.function());
    let fixer = match is_awaited || chain.settle.is_some() {
        true => fixer,
        false => (had_await || can_await(chain.call)).then(|| fixer.insert_await(chain.call))?,
    };

    // The message and the expected value were worked out after the reading, and now come before it.
    let mut awaits = chain
        .subject
        .later_siblings()
        .chain(chain.call.arguments())
        .flat_map(Node::subtree)
        .filter(|node| node.is(Kind::Await));
    fixer.safe_if(
        new.is_exact
            && reading.is_awaited
            && reading.is_certain
            && reading.variable.is_none()
            // `page.isVisible(selector)` takes the first match, where a locator refuses several.
            && reading.api.receiver.kind == Type::Locator
            && !chain.assertion.expect.is_guess
            // A failure that is caught would now come only after the timeout.
            && !is_caught(chain.call)
            && awaits.all(|awaited| model.reading(awaited).is_some()),
    )
}

/// Makes the locator that was read the subject.
fn with_locator<'a>(fixer: Fixer<'a>, chain: &Chain<'a>, reading: &Reading<'a>) -> Option<Fixer<'a>> {
    let (read, source) = (reading.api.expr.node, &chain.call.file().source);
    let receiver = read.receiver()?;
    let locator = match reading.api.method.selector_count() {
        0 if reading.variable.is_none() => return narrow_subject(fixer, chain, receiver),
        0 => argument_code(receiver).to_owned(),
        _ => format!("{}.locator({})", source.slice(receiver.outer_span()), argument_code(read.argument(0)?)),
    };
    let fixer = match reading.variable {
        Some(variable) => fixer.remove(sole_declaration(variable, chain)?),
        None => fixer,
    };
    let is_typed = chain.assertion.expect_call.node.type_arguments().next().is_some();
    (!is_typed).then(|| fixer.replace(chain.subject.outer_span(), locator))
}

/// The statement that declares a variable, if it comes right before the assertion and nothing else uses it.
fn sole_declaration(variable: Node, chain: &Chain) -> Option<Span> {
    let binding = variable.binding().filter(|it| it.reads().len() == 1 && it.initializer().is_some())?;
    let statement = binding.declaration().parent()?.parent().filter(|it| it.child(1).is_none())?;
    let next = statement.later_siblings().next().filter(|next| next.is(Kind::Statement))?;
    let source = &variable.file().source;
    // A comment between the two stays.
    let gap = source.slice(Span::new(statement.span().end, next.span().start));
    let end = next.span().start - gap.trim_start().len() as u32;
    let is_local = variable.function().is_some() && next.first().unawaited() == chain.call;
    is_local.then_some(Span::new(statement.span().start, end))
}
