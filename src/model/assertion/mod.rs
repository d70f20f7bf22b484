//! Assertions: what they call, how they are written, and what they are given.

mod chain;
mod counterpart;
mod ending;
mod reading;
mod sort;

pub use chain::Chain;
pub use counterpart::{Counterpart, State};
pub use reading::Reading;
pub use sort::Sort;

use super::{Call, Model};
use crate::facts::{Flags, Kind, Node};
use crate::playwright::Matcher;
use crate::resolve::{Expect, ExpectStage, Expr, Role, Value};

/// `expect(subject).matcher(expected)`, under whatever name `expect` has.
#[derive(Clone, Copy)]
pub struct Assertion<'a> {
    /// The call of the matcher.
    pub call: Expr<'a>,
    /// The call of `expect`. It is elsewhere when a variable or a helper holds its result.
    pub expect_call: Expr<'a>,
    pub matcher: &'a str,
    pub expect: &'a Expect<'a>,
}

impl<'a> Assertion<'a> {
    pub(super) fn of(call: &Call<'a>) -> Option<Self> {
        let Value::Expect(expect) = call.callee else { return None };
        let ExpectStage::Matcher(expect_call, matcher) = expect.stage else { return None };
        Some(Self { call: call.expr, expect_call, matcher, expect })
    }

    pub fn node(&self) -> Node<'a> {
        self.call.node
    }

    pub fn subject(&self) -> Option<Expr<'a>> {
        self.expect_call.argument(0)
    }

    /// The matcher's first argument.
    pub fn expected(&self) -> Option<Expr<'a>> {
        self.call.argument(0)
    }

    pub fn kind(&self) -> Matcher {
        Matcher::named(self.matcher)
    }

    /// Whether the matcher is one of the three that mean the same on strings, numbers and booleans.
    pub fn is_equality(&self) -> bool {
        matches!(self.matcher, "toBe" | "toEqual" | "toStrictEqual")
    }
}

impl<'a> Model<'a> {
    /// The calls of `expect` itself, whether or not a matcher follows.
    pub fn expect_calls(&self) -> impl Iterator<Item = (Node<'a>, &'a Expect<'a>)> {
        self.calls().iter().filter_map(|call| match call.callee {
            Value::Expect(expect) if matches!(expect.stage, ExpectStage::Function) => Some((call.node(), expect)),
            _ => None,
        })
    }

    /// The assertion that is written around its subject: `expect(subject).not.matcher()`.
    pub fn assertion_on(&self, subject: impl Into<Expr<'a>>) -> Option<Assertion<'a>> {
        let subject = subject.into();
        let (expect, _) = subject.node.passed_to().filter(|&(_, index)| index == 0)?;
        let matcher = expect.ancestors().take_while(|it| it.is(Kind::Member)).last()?.called()?;
        self.call(subject.at(matcher)).assertion()
    }

    /// Whether `toPass` or `expect.poll` runs the node again when it throws.
    pub fn is_retried(&self, node: Node<'a>) -> bool {
        self.placements(node).any(|around| around.role == Some(Role::Retried))
    }
}

/// Whether a `catch` in the same file takes what the node throws.
pub fn is_caught(node: Node) -> bool {
    let is_link =
        |&(child, parent): &(Node, Node)| child.is_first_child() && matches!(parent.kind(), Kind::Member | Kind::Call);
    node.climb().take_while(is_link).any(|(_, link)| link.is(Kind::Member) && link.name() == "catch")
        || node
            .climb()
            .any(|(child, around)| around.is(Kind::Try) && child.is_first_child() && around.child(1).is_some())
}

/// Whether a `?.` in the chain that ends at the node can make all of it `undefined`.
pub fn is_in_optional_chain(node: Node) -> bool {
    let is_link = |node: &Node| matches!(node.kind(), Kind::Member | Kind::Index | Kind::Call);
    let mut links = std::iter::successors(Some(node).filter(is_link), |link| Some(link.first()).filter(is_link));
    links.any(|link| link.has(Flags::OPTIONAL))
}
