//! The calls that mark tests as slow.

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::{Branch, Modifiers, Role};

#[derive(Clone, Copy)]
pub struct Slow<'a> {
    pub node: Node<'a>,
    /// The branch or handler that it stands in, or else its own condition.
    pub condition: Option<Node<'a>>,
}

impl<'a> Model<'a> {
    /// `test.slow` and `testInfo.slow` in all their forms, in source order.
    pub fn slows(&self) -> impl Iterator<Item = Slow<'a>> {
        let calls =
            self.calls.iter().filter(|call| call.runner().is_some_and(|it| it.modifiers.contains(Modifiers::SLOW)));
        calls.map(|call| {
            let (node, scope) = (call.node(), self.placement(call.node()).scope);
            let is_conditional = |&(child, parent): &(Node<'a>, Node<'a>)| {
                Branch::between(child, parent).is_some()
                    || parent.is(Kind::Function) && self.role(parent) == Role::Catch
            };
            let arm = node.climb().take_while(|&(_, parent)| parent != scope).find(is_conditional).map(|(arm, _)| arm);
            let own = node.argument(0).filter(|&first| !first.is(Kind::True) && self.value(first).text().is_none());
            Slow { node, condition: arm.or(own) }
        })
    }
}
