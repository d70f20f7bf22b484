//! The edits that several of these rules make to an assertion.

use crate::facts::{Kind, Node};
use crate::finding::Place;
use crate::fix::Fixer;
use crate::model::assertion::Chain;
use crate::source::Span;

/// Where a finding about the choice of matcher sits.
pub fn matcher_place(chain: &Chain) -> Place {
    chain.call.place_at(chain.call.name_span())
}

/// A matcher as a message names it, such as `not.toBe`.
pub fn spelt(is_negated: bool, matcher: &str) -> String {
    format!("{}{matcher}", if is_negated { "not." } else { "" })
}

/// The span that an expression needs as an argument: with its casts, and without parentheses around it all.
fn argument_span(node: Node) -> Span {
    let (inner, mut span, source) = (node.span(), node.outer_span(), &node.file().source);
    loop {
        let before = source.slice(Span::new(span.start, inner.start)).strip_prefix('(').map(str::trim_start);
        let after = source.slice(Span::new(inner.end, span.end)).strip_suffix(')').map(str::trim_end);
        // In `(a) as (T)`, the first and the last parenthesis are no pair. A comment may hold any.
        let is_pair = |&(_, after): &(&str, &str)| !after.contains(['(', '/']) && !node.is(Kind::Sequence);
        let Some((before, after)) = before.zip(after).filter(is_pair) else { return span };
        span = Span::new(inner.start - before.len() as u32, inner.end + after.len() as u32);
    }
}

pub fn argument_code(node: Node<'_>) -> &str {
    node.file().source.slice(argument_span(node))
}

/// Starts a fix that changes the matcher and whether `.not` comes before it. The line breaks stay where they can.
pub fn with_matcher<'a>(chain: &Chain<'a>, is_negated: bool, matcher: &str) -> Option<Fixer<'a>> {
    let keeps_not = is_negated && chain.not.is_some();
    let first = chain.not.filter(|_| !keeps_not).unwrap_or(chain.call.first());
    replace_links(chain, first, &spelt(is_negated && !keeps_not, matcher))
}

/// Starts a fix that replaces everything from the link `first` to the matcher's name.
pub fn replace_links<'a>(chain: &Chain<'a>, first: Node<'a>, links: &str) -> Option<Fixer<'a>> {
    let callee = chain.call.first();
    // Parentheses or a cast around a part of the chain would be cut in two.
    if chain.not.into_iter().chain(chain.settle).chain([callee]).any(|link| link.outer_span() != link.span()) {
        return None;
    }
    let fixer = Fixer::new(chain.call.file());
    Some(match first.kind() {
        Kind::Member => fixer.replace(first.name_span().to(callee.span()), links),
        _ => fixer.replace(Span::new(first.first().outer_span().end, callee.span().end), format!(".{links}")),
    })
}

/// Cuts the subject down to one of its parts. Not where `expect<T>(…)` states the old subject's type.
pub fn narrow_subject<'a>(fixer: Fixer<'a>, chain: &Chain<'a>, part: Node<'a>) -> Option<Fixer<'a>> {
    if part.is(Kind::Super) || chain.assertion.expect_call.node.type_arguments().next().is_some() {
        return None;
    }
    let (whole, kept) = (chain.subject.outer_span(), argument_span(part));
    Some(fixer.remove(Span::new(whole.start, kept.start)).remove(Span::new(kept.end, whole.end)))
}

/// Gives a matcher that has one argument or none these arguments instead.
pub fn with_arguments<'a>(fixer: Fixer<'a>, chain: &Chain<'a>, arguments: &str) -> Fixer<'a> {
    match chain.call.argument(0) {
        Some(old) if arguments.is_empty() => fixer.remove_item(old),
        Some(old) => fixer.replace(old.outer_span(), arguments),
        None => fixer.insert(chain.call.span().end - 1, arguments),
    }
}

/// Turns an assertion that a test of two operands is true or false into `expect(subject).matcher(expected)`.
pub fn unfold<'a>(
    chain: &Chain<'a>,
    [subject, expected]: [Node<'a>; 2],
    holds: bool,
    matcher: &str,
) -> Option<Fixer<'a>> {
    let fixer = narrow_subject(with_matcher(chain, !holds, matcher)?, chain, subject)?;
    Some(with_arguments(fixer, chain, argument_code(expected)))
}

/// The subject and the expected value of a comparison. In `0 < count`, the subject is on the right.
pub fn operands(comparison: Node<'_>) -> [Node<'_>; 2] {
    let (left, right) = (comparison.first(), comparison.second());
    if left.kind().is_literal() && !right.kind().is_literal() { [right, left] } else { [left, right] }
}
