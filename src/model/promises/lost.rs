//! The promises of Playwright and of the suite's own code that nothing waits for.

use super::{Fate, results};
use crate::facts::{Flags, Kind, Node};
use crate::model::{Call, Model};
use crate::playwright::{Effect, Method, Traits, Type};
use crate::resolve::{Role, Value, Verb};

/// What made a promise.
#[derive(Clone, Copy)]
pub enum Promiser<'a> {
    Matcher,
    Step,
    Method(&'static Method),
    /// One of the suite's own functions.
    Helper(Node<'a>),
    /// `Promise.all` and its kin.
    Combination,
    /// The callback of `forEach` or its kin.
    Callback,
}

pub struct LostPromise<'a> {
    pub call: Call<'a>,
    pub by: Promiser<'a>,
    pub fate: Fate<'a>,
}

impl<'a> Model<'a> {
    /// `is_async_matcher` names the custom matchers that give a promise although their code cannot be read.
    pub fn lost_promises(&self, is_async_matcher: impl Fn(&str) -> bool) -> impl Iterator<Item = LostPromise<'a>> {
        self.calls.iter().filter_map(move |&call| {
            let node = call.node();
            if !matches!(call.callee, Value::Method(_) | Value::Expect(_) | Value::Runner(_) | Value::Function(_))
                && let Some(callback) = node.argument(0).filter(|it| it.is(Kind::Function) && it.has(Flags::ASYNC))
                && let fate @ Fate::Ignored(_) = self.fate_of_result(callback)
            {
                let is_lost = self.works_later(callback) && !self.is_in_background(node, Promiser::Callback);
                return is_lost.then_some(LostPromise { call, by: Promiser::Callback, fate });
            }
            node.parent().filter(|parent| !parent.is(Kind::Await))?;
            let by = promiser(&call)?;
            let fate = self.fate(node);
            let is_lost = match fate {
                Fate::Kept => false,
                Fate::Mistaken => true,
                // A check must be waited for, whoever takes its failure.
                Fate::Detached => matches!(by, Promiser::Matcher | Promiser::Step),
                _ => !matches!(by, Promiser::Helper(function) if !self.works_later(function)),
            };
            let is_promise = || {
                call.assertion().is_some_and(|it| is_async_matcher(it.matcher)) || self.is_promise(node) == Some(true)
            };
            (is_lost && is_promise() && (fate == Fate::Mistaken || !self.is_in_background(node, by)))
                .then_some(LostPromise { call, by, fate })
        })
    }

    /// Whether a function leaves anything to its promise. An `async` one that never waits is done when it returns.
    fn works_later(&self, function: Node<'a>) -> bool {
        let waits = |node: Node<'a>| {
            node.is(Kind::Await) && node.function() == Some(function) && self.is_promise(node.first()) != Some(false)
        };
        function.body().subtree().any(waits)
            || results(function).any(|result| self.is_promise(result) == Some(true))
            || function.calls().any(|node| node.function() == Some(function) && self.call(node).is_assertion())
    }

    /// Whether the code is in a place where work is started for nobody to wait for.
    fn is_in_background(&self, node: Node<'a>, by: Promiser<'a>) -> bool {
        if matches!(by, Promiser::Matcher | Promiser::Step) {
            return false;
        }
        let mut functions = node.ancestors().filter(|it| it.is(Kind::Function)).peekable();
        // A script ends with `main()`.
        let is_entry = functions.peek().is_none() && matches!(by, Promiser::Helper(_));
        is_entry
            || functions.any(|function| {
                let callee = function.passed_to().map_or("", |(call, _)| call.first().name());
                match self.role(function) {
                    Role::Listener => callee != "addLocatorHandler",
                    Role::Browser | Role::Interceptor | Role::Executor => true,
                    Role::Callback => matches!(callee, "setTimeout" | "setInterval" | "setImmediate" | "on" | "once"),
                    _ => false,
                }
            })
    }

    /// Whether the code waits for something that only a later action may bring about, such as a response.
    pub fn waits_for_event(&self, code: Node<'a>) -> bool {
        self.first_reached(code.into(), |call| call.api().is_some_and(|it| is_event_wait(it.method))).is_some()
    }
}

fn is_event_wait(method: &Method) -> bool {
    method.effect == Effect::Wait
        && matches!(method.name, "waitForEvent" | "waitForRequest" | "waitForResponse" | "waitForNavigation")
}

fn promiser<'a>(call: &Call<'a>) -> Option<Promiser<'a>> {
    Some(match call.callee {
        Value::Method(&(_, method)) if !method.has(Traits::ASYNC) => return None,
        // The application waits for the answer to a route or a dialog, so the test need not.
        Value::Method(&(receiver, method)) if matches!(receiver.kind, Type::Route | Type::Dialog) => {
            (method.effect == Effect::Send).then_some(Promiser::Method(method))?
        }
        Value::Method(&(_, method)) => Promiser::Method(method),
        Value::Expect(_) => call.assertion().map(|_| Promiser::Matcher)?,
        Value::Runner(runner) if runner.verb == Verb::Step => Promiser::Step,
        // A function that is called where it is written is started in the background on purpose.
        Value::Function(closure) if !call.node().first().is(Kind::Function) => Promiser::Helper(closure.function.node),
        _ if matches!(call.external()?, ("Promise", "all" | "allSettled" | "any" | "race")) => Promiser::Combination,
        _ => return None,
    })
}
