//! An assertion as it is written, for rules that say how to write it better.

use super::Assertion;
use crate::facts::{Kind, Node};
use crate::model::Model;

/// An assertion with one of Playwright's own matchers, written in one piece: `expect(subject).not.matcher(…)`.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    pub assertion: Assertion<'a>,
    /// The call of the matcher, which is the whole expression.
    pub call: Node<'a>,
    pub subject: Node<'a>,
    /// The access of `.not`.
    pub not: Option<Node<'a>>,
    /// The access of `.resolves` or `.rejects`.
    pub settle: Option<Node<'a>>,
}

impl<'a> Chain<'a> {
    /// Whether the matcher is given the subject as it stands, not what it resolves to or returns.
    pub fn is_direct(&self) -> bool {
        self.settle.is_none() && !self.assertion.expect.is_poll
    }

    /// The matcher's argument, if it has exactly one.
    pub fn expected(&self) -> Option<Node<'a>> {
        self.call.argument(0).filter(|first| !first.is(Kind::Spread) && self.call.argument(1).is_none())
    }

    /// What the chain says a boolean subject is, where it says so outright. `.not` is taken into account.
    pub fn asserted_truth(&self) -> Option<bool> {
        let truth = match (self.assertion.matcher, self.expected().map(Node::kind)) {
            ("toBeTruthy", _) => true,
            ("toBeFalsy", _) => false,
            (_, Some(kind @ (Kind::True | Kind::False))) if self.assertion.is_equality() => kind == Kind::True,
            _ => return None,
        };
        Some(truth == self.not.is_none())
    }
}

impl<'a> Model<'a> {
    /// The chains among the assertions that `is_wanted` takes.
    pub fn chains(&self, is_wanted: impl Fn(&Assertion<'a>) -> bool) -> impl Iterator<Item = Chain<'a>> {
        self.assertions().iter().filter(move |assertion| is_wanted(assertion)).filter_map(|it| self.chain(it))
    }

    fn chain(&self, &assertion: &Assertion<'a>) -> Option<Chain<'a>> {
        let call = assertion.node();
        let mut rest = call.receiver().filter(|_| call.first().name() == assertion.matcher)?;
        let mut take = |names: &[&str]| {
            let is_link = matches!(rest.kind(), Kind::Member | Kind::Index) && names.contains(&rest.name());
            Some(rest).filter(|_| is_link).inspect(|link| rest = link.first())
        };
        let (not, settle) = (take(&["not"]), take(&["resolves", "rejects"]));
        let subject = assertion.expect_call.node.argument(0).filter(|subject| !subject.is(Kind::Spread))?;
        let is_replaced =
            || assertion.expect.custom.iter().any(|&it| self.member(it, assertion.matcher).closure().is_some());
        (rest == assertion.expect_call.node && !is_replaced()).then_some(Chain {
            assertion,
            call,
            subject,
            not,
            settle,
        })
    }
}
