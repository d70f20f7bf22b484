//! Whether the last thing that some code does is to assert.

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::{Expr, Role};

/// Through how many helpers and callbacks an ending is followed.
const MAX_CALLS: usize = 8;

struct Ending<'e, 'a> {
    model: &'e Model<'a>,
    also_asserts: &'e dyn Fn(Node) -> bool,
}

impl<'a> Model<'a> {
    /// `also_asserts` picks the calls that count as assertions whatever they do.
    pub fn ends_by_asserting(&self, code: Expr<'a>, also_asserts: &dyn Fn(Node) -> bool) -> bool {
        Ending { model: self, also_asserts }.asserts(code, MAX_CALLS)
    }
}

impl<'a> Ending<'_, 'a> {
    fn asserts(&self, code: Expr<'a>, calls: usize) -> bool {
        let (node, part) = (code.node, |part: Node<'a>| self.asserts(code.at(part), calls));
        let asserts = || match node.kind() {
            Kind::Block => node.children().last().is_some_and(part),
            Kind::Statement | Kind::Await | Kind::Return => node.child(0).is_some_and(part),
            // What `finally` does is cleaning up.
            Kind::Try => part(node.first()),
            Kind::If | Kind::Conditional => match self.model.value(code.at(node.first())).truth() {
                Some(truth) => node.child(if truth { 1 } else { 2 }).is_some_and(part),
                None => node.child(2).is_some_and(part) && part(node.second()),
            },
            Kind::Array => node.children().any(part),
            Kind::Call => self.call_asserts(code, calls),
            kind => kind.is_loop() && part(node.body()),
        };
        self.model.step(node, asserts).unwrap_or(true)
    }

    fn call_asserts(&self, code: Expr<'a>, calls: usize) -> bool {
        let (model, call) = (self.model, self.model.call(code));
        if call.is_assertion() || (self.also_asserts)(code.node) {
            return true;
        }
        let Some(fewer) = calls.checked_sub(1) else { return false };
        if call.external() == Some(("Promise", "all")) {
            return code.argument(0).is_some_and(|promises| self.asserts(promises, fewer));
        }
        let is_run = |&callback: &Node<'a>| {
            callback.is(Kind::Function)
                && matches!(model.role(code.at(callback)), Role::Step | Role::Each | Role::Then | Role::Callback)
        };
        let callbacks = code.node.arguments().filter(is_run).map(|callback| code.at(callback.body()));
        model.called_body(&call).into_iter().chain(callbacks).any(|body| self.asserts(body, fewer))
    }
}
