use super::Call;
use crate::facts::Node;
use crate::playwright::Matcher;
use crate::resolve::{Expect, ExpectStage, Expr, Value};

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
}
