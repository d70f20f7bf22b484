//! The context in which an expression is evaluated.

use std::hash::{Hash, Hasher};

use super::{Resolver, Value, address};
use crate::facts::{Kind, Node};

/// The frames around an expression, innermost first. With none, parameters are whatever any caller may pass.
pub type Env<'a> = Option<&'a Frame<'a>>;

/// One call of a function, one turn of a loop, or the initialiser of one instance's field.
pub struct Frame<'a> {
    pub(super) scope: Node<'a>,
    pub(super) outer: Env<'a>,
    pub(super) this: Option<Value<'a>>,
    pub(super) arguments: Arguments<'a>,
}

#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    /// Those of this call, evaluated only when they are needed.
    Written(Expr<'a>),
    Given(&'a [Value<'a>]),
    /// Not known.
    Open,
}

/// A node in a context.
#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub node: Node<'a>,
    pub env: Env<'a>,
}

impl<'a> Expr<'a> {
    /// Another node in the same context.
    pub fn at(self, node: Node<'a>) -> Self {
        Self { node, env: self.env }
    }

    pub fn argument(self, index: usize) -> Option<Self> {
        self.node.argument(index).map(|argument| self.at(argument))
    }

    /// Without the frames that are not around the node, so that equal questions look equal.
    #[inline]
    pub(super) fn trimmed(mut self) -> Self {
        while let Some(frame) = self.env.filter(|frame| !frame.scope.contains(self.node)) {
            self.env = frame.outer;
        }
        self
    }

    /// What tells it from other expressions, in less room. The low three bits of the second number are free.
    #[inline]
    pub(super) fn key(self) -> (u64, usize) {
        (self.node.key(), self.env.map_or(0, address))
    }

    /// The call that gave `function` its arguments in this context.
    pub fn caller_of(self, function: Node<'a>) -> Option<Self> {
        if let Arguments::Written(call) = self.frame_of(function)?.arguments { Some(call) } else { None }
    }

    pub(super) fn frame_of(self, scope: Node<'a>) -> Env<'a> {
        std::iter::successors(self.env, |frame| frame.outer).find(|frame| frame.scope == scope)
    }
}

impl<'a> From<Node<'a>> for Expr<'a> {
    fn from(node: Node<'a>) -> Self {
        Self { node, env: None }
    }
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node && self.env.map(address) == other.env.map(address)
    }
}

impl Eq for Expr<'_> {}

impl Hash for Expr<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node.hash(state);
        state.write_usize(self.env.map_or(0, address));
    }
}

/// A function with the context that it was made in.
#[derive(Clone, Copy)]
pub struct Closure<'a> {
    pub function: Expr<'a>,
    pub this: Option<Value<'a>>,
}

impl<'a> Resolver<'a> {
    /// The context inside a call of `closure`.
    pub fn enter(&self, closure: &Closure<'a>, arguments: Arguments<'a>) -> Env<'a> {
        let Expr { node, env } = closure.function;
        let needs_frame = closure.this.is_some() || node.parameters().next().is_some();
        if needs_frame { self.frame(closure.function, closure.this, arguments) } else { env }
    }

    /// The context inside the turn of a `for` loop in which its variable is `item`.
    pub fn enter_turn(&self, each: Expr<'a>, item: Value<'a>) -> Env<'a> {
        self.frame(each, None, Arguments::Given(self.keep_all(&[item])))
    }

    pub(super) fn frame(&self, scope: Expr<'a>, this: Option<Value<'a>>, arguments: Arguments<'a>) -> Env<'a> {
        self.spend(1);
        Some(self.keep(Frame { scope: scope.node, outer: scope.env, this, arguments }))
    }

    /// All of a call's arguments, with spreads laid out. None at all if their number is not known.
    pub fn arguments(&self, call: Expr<'a>) -> &'a [Value<'a>] {
        self.sequence(call, call.node.arguments()).as_list().unwrap_or_default()
    }

    /// The value at `index`, with spreads laid out.
    pub fn argument(&self, call: Expr<'a>, index: usize) -> Value<'a> {
        for (position, argument) in call.node.arguments().enumerate() {
            if argument.is(Kind::Spread) {
                return self.item(self.sequence(call, call.node.arguments().skip(position)), index - position);
            } else if position == index {
                return self.value(call.at(argument));
            }
        }
        Value::Undefined
    }
}
