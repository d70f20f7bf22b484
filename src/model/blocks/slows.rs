//! The calls that mark tests as slow.

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::{Branch, Modifiers, Role};

pub struct Slow<'a> {
    pub node: Node<'a>,
    /// Its own condition, and those of the branches and handlers that it stands in.
    pub conditions: Vec<Condition<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Condition<'a> {
    /// A test as it is written, and what it must give.
    Test(&'a str, bool),
    /// A `case` or a handler, which is like no other.
    Arm(Node<'a>),
}

impl<'a> Model<'a> {
    /// `test.slow` and `testInfo.slow` in all their forms, in source order.
    pub fn slows(&self) -> impl Iterator<Item = Slow<'a>> {
        let calls =
            self.calls.iter().filter(|call| call.runner().is_some_and(|it| it.modifiers.contains(Modifiers::SLOW)));
        calls.map(|call| {
            let (node, scope) = (call.node(), self.placement(call.node()).scope);
            let condition = |(arm, parent): (Node<'a>, Node<'a>)| match Branch::between(arm, parent) {
                Some(branch) => {
                    Some(branch.wants().map_or(Condition::Arm(arm), |it| Condition::Test(parent.first().code(), it)))
                }
                None => (parent.is(Kind::Function) && self.role(parent) == Role::Catch).then_some(Condition::Arm(arm)),
            };
            let around = node.climb().take_while(|&(_, parent)| parent != scope).filter_map(condition);
            let own = node.argument(0).filter(|&first| !first.is(Kind::True) && self.value(first).text().is_none());
            Slow {
                node,
                conditions: own.map(|it| Condition::Test(it.code(), true)).into_iter().chain(around).collect(),
            }
        })
    }
}
