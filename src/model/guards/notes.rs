//! Flags, counters and lists in which code notes what happened, to be judged later.

use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::resolve::Expr;

pub(super) fn sets_flag(code: Node) -> bool {
    code.subtree().any(|node| node.is(Kind::Assign) && node.second().is(Kind::True))
}

impl<'a> Model<'a> {
    /// Whether code notes that it ran, and is later held to that.
    pub(super) fn is_counted(&self, code: Expr<'a>) -> bool {
        let counts = |it: Node| {
            it.is(Kind::Update) || it.is(Kind::Assign) && it.operator() == Operator::Add && it.second().is(Kind::Number)
        };
        (sets_flag(code.node) || code.node.subtree().any(counts)) && self.is_judged_later(code)
    }

    /// Whether a handler or a branch changes a variable that a later assertion, `throw` or verdict depends on.
    pub(super) fn is_judged_later(&self, handler: Expr<'a>) -> bool {
        let changed = handler.node.subtree().filter_map(|node| match node.kind() {
            Kind::Assign | Kind::Update => node.first().binding(),
            Kind::Call if node.first().name() == "push" => node.receiver()?.binding(),
            _ => None,
        });
        let judges = |used: Node<'a>| {
            used.ancestors().take_while(|it| !it.is(Kind::Block)).any(|node| match node.kind() {
                Kind::Throw => true,
                // A custom matcher's verdict.
                Kind::Property => {
                    node.name() == "pass" && node.parent().is_some_and(|it| it.parent_of_kind(Kind::Return).is_some())
                }
                Kind::If => node.children().skip(1).any(|arm| self.fails(handler.at(arm), None)),
                Kind::Call => self.call(handler.at(node)).is_assertion(),
                _ => false,
            })
        };
        changed
            .into_iter()
            .any(|variable| variable.reads().any(|used| used.span().start >= handler.node.span().end && judges(used)))
    }
}
