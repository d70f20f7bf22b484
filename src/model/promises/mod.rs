//! Which expressions give a promise. The resolver sees through promises, so values cannot say.

mod fate;
mod lost;

pub use fate::Fate;
pub use lost::{LostPromise, Promiser};

use super::{Assertion, Call, Model};
use crate::facts::{Flags, Kind, Node};
use crate::playwright::{Matcher, Traits};
use crate::resolve::{Arguments, Closure, Expr, Value, Verb};

/// Through how many variables and functions a result is followed.
const MAX_HOPS: usize = 12;

/// The answer that all of `answers` give, if they agree.
pub(super) fn unanimous<T: Copy + PartialEq>(mut answers: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = answers.next()??;
    answers.all(|answer| answer == Some(first)).then_some(first)
}

fn is_promise_type(declared: Node) -> bool {
    declared.is(Kind::TypeName) && matches!(declared.first().name(), "Promise" | "PromiseLike")
}

/// What a function can return, `Missing` apart.
pub(super) fn results(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let body = function.body();
    let returns = body.jumps().filter(move |jump| jump.is(Kind::Return) && jump.function() == Some(function));
    let lone = Some(body).filter(|body| !matches!(body.kind(), Kind::Block | Kind::Missing));
    lone.into_iter().chain(returns.filter_map(|exit| exit.child(0)))
}

impl<'a> Model<'a> {
    /// Whether an expression gives a promise: certainly, certainly not, or `None` where that is not known.
    pub fn is_promise(&self, expr: impl Into<Expr<'a>>) -> Option<bool> {
        self.promised(expr.into(), MAX_HOPS)
    }

    fn promised(&self, expr: Expr<'a>, hops: usize) -> Option<bool> {
        let (node, fewer) = (expr.node, hops.checked_sub(1)?);
        let part = |part: Node<'a>| self.promised(expr.at(part), fewer);
        self.step(node, || match node.kind() {
            Kind::Call => self.call_promised(expr, fewer),
            Kind::New => match self.call(expr) {
                call if call.external() == Some(("Promise", "")) => Some(true),
                Call { callee: Value::Class(class), .. } => {
                    let is_plain = |class: Expr| class.node.members("then").next().is_none();
                    let base = self.lineage(*class).last()?;
                    (base.node.child(0).is_none() && self.lineage(*class).all(is_plain)).then_some(false)
                }
                _ => None,
            },
            Kind::Require => node.code().starts_with("import").then_some(true),
            Kind::Ident => part(node.binding()?.initializer()?),
            Kind::Conditional => unanimous(node.children().skip(1).map(part)),
            Kind::Binary if node.operator().is_logical() => unanimous(node.children().map(part)),
            Kind::Sequence | Kind::Assign => part(node.children().last()?),
            Kind::Object => (node.members("then").next().is_none() && !node.has(Flags::COMPUTED)).then_some(false),
            Kind::Await | Kind::Binary | Kind::Unary | Kind::Update => Some(false),
            Kind::Template | Kind::Array | Kind::Function => Some(false),
            kind => kind.is_literal().then_some(false),
        })?
    }

    fn call_promised(&self, expr: Expr<'a>, hops: usize) -> Option<bool> {
        let (call, node) = (self.call(expr), expr.node);
        if let Some(promise) = node.receiver().filter(|_| matches!(node.first().name(), "then" | "catch" | "finally")) {
            return self.promised(expr.at(promise), hops).filter(|&is_promise| is_promise);
        }
        let callees = self.value(expr.at(node.first())).forms().filter(|form| !form.is_nullish());
        // Beside a guess by name, the resolver keeps the unknown that it was made from.
        let is_guess = call.api().is_some_and(|api| api.receiver.is_guess);
        let callees = callees.filter(|form| !is_guess || !form.is_unknown());
        unanimous(callees.map(|callee| self.callee_promised(&Call { callee, ..call }, hops)))
    }

    fn callee_promised(&self, call: &Call<'a>, hops: usize) -> Option<bool> {
        match call.callee {
            Value::Method(&(_, method)) => Some(method.has(Traits::ASYNC)),
            Value::Runner(runner) => Some(runner.verb == Verb::Step),
            Value::Expect(_) => call.assertion().map_or(Some(false), |it| self.matcher_promised(&it, hops)),
            Value::Function(closure) => self.function_promised(closure, Arguments::Written(call.expr), hops),
            Value::Shape(_, shape) if shape.is(Kind::TypeFunction) => is_promise_type(shape.first()).then_some(true),
            _ => match call.external()? {
                ("Promise", "all" | "allSettled" | "any" | "race" | "resolve" | "reject") => Some(true),
                ("fetch", "") | ("timers/promises", "setTimeout") => Some(true),
                _ => None,
            },
        }
    }

    fn matcher_promised(&self, assertion: &Assertion<'a>, hops: usize) -> Option<bool> {
        if assertion.expect.is_poll || assertion.expect.is_settling {
            return Some(true);
        }
        match assertion.kind() {
            Matcher::WebFirst => Some(true),
            Matcher::Generic => Some(false),
            Matcher::Custom => {
                let mut matchers = assertion.expect.custom.iter().rev();
                let own = matchers.find_map(|&matchers| self.member(matchers, assertion.matcher).closure())?;
                self.function_promised(own, Arguments::Open, hops)
            }
        }
    }

    fn function_promised(&self, closure: &Closure<'a>, arguments: Arguments<'a>, hops: usize) -> Option<bool> {
        let function = closure.function.node;
        if function.has(Flags::GENERATOR) {
            return Some(false);
        } else if function.has(Flags::ASYNC) || function.annotation().is_some_and(is_promise_type) {
            return Some(true);
        } else if function.body().is(Kind::Missing) || function.later_siblings().any(|it| it.is(Kind::Decorator)) {
            return None;
        } else if results(function).next().is_none() {
            return Some(false);
        }
        let env = self.enter(closure, arguments);
        unanimous(results(function).map(|node| self.promised(Expr { node, env }, hops)))
    }
}
