//! Handlers that swallow an assertion's failure, and assertions that run only in a handler.

use super::notes::sets_flag;
use crate::facts::{Kind, Node, Operator};
use crate::model::{Call, Model};
use crate::resolve::{Branch, Expr};

impl<'a> Model<'a> {
    pub(super) fn is_swallowed(&self, attempt: Node<'a>, call: &Call<'a>) -> bool {
        let Some(handler) = attempt.child(1) else { return false };
        let (code, block) = (call.expr, attempt.first());
        // A soft assertion does not throw, so only something before it can send the test to the `catch`.
        let follows_await = || block.subtree().any(|it| it.is(Kind::Await) && it.span().end <= code.node.span().start);
        if call.assertion().is_some_and(|it| it.expect.is_soft) && !follows_await() {
            return false;
        }
        !self.fails_from(Some(handler), code.at(attempt), None)
            && !self.is_tried_again(attempt, call)
            && !repeats(handler, code.node)
            && !self.is_judged_later(code.at(handler))
            && !self.notes_success(code, block)
    }

    /// Whether the block of a `try` ends by setting a flag, which is then judged.
    fn notes_success(&self, code: Expr<'a>, block: Node<'a>) -> bool {
        let last = block.children().last().filter(|last| last.is(Kind::Statement) && !last.contains(code.node));
        last.is_some_and(|last| sets_flag(last) && self.is_judged_later(code.at(last)))
    }

    /// Whether the `try` is in a loop that ends once it succeeds, and something fails if it never does.
    fn is_tried_again(&self, attempt: Node<'a>, call: &Call<'a>) -> bool {
        let (code, block) = (call.expr, attempt.first());
        let mut around = attempt.ancestors().take_while(|it| !it.is(Kind::Function));
        let Some(each) = around.find(|it| it.kind().is_loop()) else { return false };
        let jumps_by = |kind: Kind| block.jumps().any(|jump| jump.is(kind));
        let ends_while = || {
            each.is(Kind::While)
                && each.first().subtree().filter_map(Node::binding).any(|it| {
                    it.writes_in(block)
                        .filter_map(Node::parent)
                        .any(|write| write.is(Kind::Assign) && write.operator() == Operator::None)
                })
        };
        let succeeds_early = jumps_by(Kind::Return)
            || jumps_by(Kind::Break)
            || !each.is(Kind::ForOf) && sets_flag(block)
            || ends_while();
        let throws = |node: Node| node.jumps().any(|jump| jump.is(Kind::Throw) && !block.contains(jump));
        // Any assertion may check what a helper has done, or be there for the way on which no try returned.
        let is_checked_by = |later: Node<'a>| {
            if call.is_assertion() && !jumps_by(Kind::Return) {
                repeats(later, code.node)
            } else {
                self.first_assertion(code.at(later)).is_some()
            }
        };
        succeeds_early
            && (throws(each)
                || each.later_siblings().any(|it| throws(it) || is_checked_by(it))
                || self.is_judged_later(code.at(block)))
    }

    /// The same as [`Self::can_miss_catch`], for the function that is given to `.catch()`.
    pub(super) fn can_miss_handler(&self, handler: Node<'a>, call: &Call<'a>) -> bool {
        !is_fallback(call, handler.parameters().next()) && !self.fails(call.expr.at(handler.body()), None)
    }

    pub(super) fn can_miss_catch(&self, branch: Branch<'a>, call: &Call<'a>) -> bool {
        let (code, block) = (call.expr, branch.fork.first());
        !is_fallback(call, branch.arm.child(0))
            && !self.fails_from(Some(block), code.at(branch.fork), None)
            && !self.fails(code.at(branch.arm), None)
            && !repeats(block, code.node)
            && !self.is_judged_later(code.at(branch.arm))
    }

    /// The `.catch()`, `.then(…, …)` or `Promise.allSettled` that absorbs the failure of the promise at `node`.
    pub(super) fn swallowing_call(&self, node: Node<'a>, call: &Call<'a>) -> Option<Node<'a>> {
        let code = call.expr;
        if let Some((outer, _)) = node.parent_of_kind(Kind::Array).and_then(Node::passed_to) {
            let is_dropped =
                || outer.ancestors().find(|it| !it.is(Kind::Await)).is_some_and(|it| it.is(Kind::Statement));
            return match self.call(code.at(outer)).external()? {
                ("Promise", "any" | "race") => Some(outer.first()),
                ("Promise", "allSettled") if is_dropped() => Some(outer.first()),
                _ => None,
            };
        }
        let held =
            node.parent_of_kind(Kind::Declarator).and_then(|it| it.first().binding()).filter(|_| !node.is(Kind::Await));
        let only_use = held.filter(|promise| promise.reads().len() == 1).and_then(|promise| promise.reads().next());
        let next =
            only_use.unwrap_or(node).chained().filter(|_| !call.assertion().is_some_and(|it| it.expect.is_soft))?;
        let handler = match next.first().name() {
            "catch" => next.argument(0)?,
            "then" => next.argument(1)?,
            _ => return None,
        };
        let rethrows = self.value(code.at(handler)).closure().is_some_and(|closure| {
            let body = self.body_of(closure);
            self.fails(body, None) || repeats(body.node, code.node) || self.is_judged_later(body)
        });
        (!rethrows).then_some(handler)
    }
}

/// A `return` in the `finally` of `attempt`, which drops whatever an earlier `part` throws.
pub(super) fn overriding_return<'a>(attempt: Node<'a>, part: Node<'a>) -> Option<Node<'a>> {
    attempt.child(2).filter(|&finalizer| finalizer != part)?.children().find(|it| it.is(Kind::Return))
}

/// A helper that a handler calls without the error is another way to the goal, not a check of what went wrong.
fn is_fallback(call: &Call, error: Option<Node>) -> bool {
    !call.is_assertion() && error.and_then(Node::binding).is_none_or(|error| error.reads_in(call.node()).len() == 0)
}

/// Whether `region` holds the same call again, as a second try does.
fn repeats(region: Node, call: Node) -> bool {
    let callee = || call.first().code().split_whitespace();
    let expected = |call: Node| call.argument(0).filter(|it| !it.is(Kind::Object)).map(|it| it.code().to_owned());
    region
        .calls()
        .any(|other| other.first().code().split_whitespace().eq(callee()) && expected(other) == expected(call))
}
