//! The places where a fixed wait is no fault.

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::Role;

impl<'a> Model<'a> {
    pub(super) fn has_purpose(&self, wait: Node<'a>) -> bool {
        let is_latency = |function: Node<'a>| {
            let call = function.parent_of_kind(Kind::Call).map(|call| call.first().name());
            self.role(function) == Role::Interceptor || matches!(call, Some("addInitScript" | "createServer"))
        };
        let functions = || wait.ancestors().filter(|node| node.is(Kind::Function));
        // The calls of a helper that only sleeps are reported, not its body.
        functions().any(|function| self.only_sleeps(function) || is_latency(function))
            || self.is_deadline(wait, 2)
            || self.is_pause(wait)
    }

    /// Whether the promise at `node` is a contestant of `Promise.race` or `Promise.any`.
    fn is_deadline(&self, node: Node<'a>, variables: usize) -> bool {
        if let Some(next) = node.chained().filter(|next| matches!(next.first().name(), "then" | "catch" | "finally")) {
            return self.is_deadline(next, variables);
        }
        let Some(parent) = node.parent() else { return false };
        match parent.kind() {
            Kind::Array => parent
                .passed_to()
                .is_some_and(|(call, _)| matches!(self.call(call).external(), Some(("Promise", "race" | "any")))),
            Kind::Await | Kind::Statement | Kind::Block if variables > 0 => {
                let called_in_place = node.function().and_then(Node::called);
                called_in_place.is_some_and(|call| self.is_deadline(call, variables - 1))
            }
            Kind::Declarator if variables > 0 => parent
                .first()
                .binding()
                .is_some_and(|name| name.reads().any(|used| self.is_deadline(used, variables - 1))),
            _ => false,
        }
    }
}
