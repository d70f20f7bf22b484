//! Answers whose range is known: a count is 0 or more, and `isVisible()` is true or false.

use super::tautologies::{MAX_DEPTH, is_constant};
use super::{method_name, written_value};
use crate::facts::{Flags, Kind, Node, Operator};
use crate::model::Model;
use crate::resolve::{ApiCall, Origin, Value, compare};

impl<'a> Model<'a> {
    /// The call of Playwright that is written at `node`.
    pub(super) fn call_made(&self, node: Node<'a>) -> Option<ApiCall<'a>> {
        node.is(Kind::Call).then(|| self.call(node).api())?
    }

    pub(super) fn is_yes_or_no(&self, node: Node<'a>) -> bool {
        let node = written_value(node);
        let read = if method_name(node) == "catch" { node.receiver() } else { Some(node) };
        read.and_then(|it| self.call_made(it)).is_some_and(|call| call.method.name.starts_with("is"))
    }

    /// Whether `size OPERATOR bound` holds for a length or a count of 0, and so for any.
    pub(super) fn is_below_any_size(&self, size: Node<'a>, operator: Operator, bound: Node<'a>) -> bool {
        matches!(operator, Operator::Greater | Operator::GreaterOrEqual)
            && is_constant(bound, MAX_DEPTH)
            && compare(operator, Value::Number(0.0), self.value(bound)) == Some(true)
            && self.is_sure_size(size)
    }

    /// A length or a count that is a number whatever the application says.
    fn is_sure_size(&self, size: Node<'a>) -> bool {
        let node = written_value(size);
        let has_fallback =
            matches!(node.operator(), Operator::Or | Operator::Nullish) && node.second().is(Kind::Number);
        let node = if has_fallback { node.first() } else { node };
        let is_count = |origin: &Origin| matches!(origin, Origin::Answer(call) if call.method.name == "count");
        let is_set =
            |made: Node<'a>| made.is(Kind::New) && matches!(self.call(made).external(), Some(("Set" | "Map", "")));
        match (node.kind(), node.name()) {
            (Kind::Member, "length") => has_fallback || !node.has(Flags::OPTIONAL),
            (Kind::Member, "size") => is_set(written_value(node.first())),
            _ => self.value(size).origin().is_some_and(is_count),
        }
    }

    /// Whether any count, or any yes or no, satisfies one of two comparisons: `count === 0 || count > 0`.
    pub(super) fn covers_every_answer(&self, left: Node<'a>, right: Node<'a>) -> bool {
        let sides = [left, right];
        let is_comparison = |side: &Node| side.is(Kind::Binary) && is_constant(side.second(), MAX_DEPTH);
        if !sides.iter().all(is_comparison) || !self.is_same_value(left.first(), right.first()) {
            return false;
        }
        let bounds = sides.map(|side| self.value(side.second()));
        let is_admitted = |answer: Value| {
            sides.iter().zip(bounds).any(|(side, bound)| compare(side.operator(), answer, bound) == Some(true))
        };
        // A comparison can change its result only at its bound.
        let near_bounds = bounds.iter().filter_map(|it| it.as_number()).flat_map(|it| [it.floor(), it.floor() + 1.0]);
        let mut counts = near_bounds.chain([0.0]).filter(|&count| count >= 0.0).map(Value::Number);
        self.is_yes_or_no(left.first()) && [true, false].map(Value::Bool).into_iter().all(is_admitted)
            || self.is_sure_size(left.first()) && counts.all(is_admitted)
    }
}
