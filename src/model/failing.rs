//! Whether a way through the code is sure to end the test: by failing it, or by a skip, which has its own rule.

use super::{Assertion, Call, Model};
use crate::facts::{Kind, Node, Operator};
use crate::playwright::Matcher;
use crate::resolve::{Expr, Modifiers, Role, Value, Verb, always_leaves, compare};

/// How many statements of a way are looked at.
const MAX_STATEMENTS: usize = 100;

/// A condition, and what it is on the way in question.
pub(super) type Premise<'a> = Option<(Expr<'a>, bool)>;

enum Ending {
    Fails,
    /// By `return`, `break` or `continue`.
    Leaves,
    RunsOn,
}

impl<'a> Model<'a> {
    /// Whether an assertion of constants passes.
    pub fn verdict(&self, assertion: &Assertion<'a>) -> Option<bool> {
        let subject = self.value(assertion.subject()?);
        let expected = || assertion.expected().map_or(Value::Undefined, |expected| self.value(expected));
        let passes = match assertion.matcher {
            "toBeTruthy" => subject.truth(),
            "toBeFalsy" => subject.truth().map(|truth| !truth),
            "toBeNull" => compare(Operator::StrictEqual, subject, Value::Null),
            "toBeUndefined" => compare(Operator::StrictEqual, subject, Value::Undefined),
            "toBeDefined" => compare(Operator::StrictNotEqual, subject, Value::Undefined),
            "toBe" | "toEqual" | "toStrictEqual" => compare(Operator::StrictEqual, subject, expected()),
            "toBeGreaterThan" => compare(Operator::Greater, subject, expected()),
            "toBeGreaterThanOrEqual" => compare(Operator::GreaterOrEqual, subject, expected()),
            "toBeLessThan" => compare(Operator::Less, subject, expected()),
            "toBeLessThanOrEqual" => compare(Operator::LessOrEqual, subject, expected()),
            _ => None,
        };
        passes
            .filter(|_| !assertion.expect.is_poll && !assertion.expect.is_settling)
            .map(|it| it != assertion.expect.is_negated)
    }

    /// Whether the call is a way to say "fail here", given the premise.
    pub(super) fn always_fails(&self, call: &Call<'a>, premise: Premise<'a>) -> bool {
        let node = call.node();
        if let Some(assertion) = call.assertion() {
            let denies = match assertion.matcher {
                "toBeNull" | "toBeUndefined" | "toBeFalsy" => !assertion.expect.is_negated,
                "toBeDefined" | "toBeTruthy" => assertion.expect.is_negated,
                _ => false,
            };
            let denies_error = denies && assertion.subject().is_some_and(|it| self.is_error_or_event(it));
            // One that retries may well pass, once the page has moved on from what the condition saw.
            let refutes = |(condition, is): (Expr<'a>, bool)| {
                let retries =
                    assertion.expect.is_poll || assertion.kind() == Matcher::WebFirst && assertion.matcher != "toBeOK";
                let claims = || match caller_of(condition) {
                    Some((helper, caller)) if !helper.contains(node) => {
                        self.claims_of(&assertion).inside(helper, caller.node)
                    }
                    _ => self.claims_of(&assertion),
                };
                !retries && self.holds(condition, &claims()) == Some(!is)
            };
            return denies_error || self.verdict(&assertion) == Some(false) || premise.is_some_and(refutes);
        }
        if let Some(runner) = call.runner() {
            let is_unconditional =
                node.argument(0).is_none_or(|first| matches!(first.kind(), Kind::True | Kind::Text | Kind::Template));
            let ends = runner.modifiers.intersects(Modifiers::SKIP | Modifiers::FIXME | Modifiers::FAIL)
                && runner.verb != Verb::Step;
            return runner.verb == Verb::Abort || ends && is_unconditional;
        }
        if let Some(helper) = call.function() {
            return self.only_fails(helper.function.node.body());
        }
        let rejects = || {
            let declaration = node.first().binding()?.declaration();
            let executor = declaration.parent_of_kind(Kind::Function).filter(|&it| self.role(it) == Role::Executor)?;
            Some(executor.parameters().nth(1) == Some(declaration))
        };
        matches!(call.external(), Some(("Promise", "reject") | ("process", "exit")))
            || node.first().name() == "fail"
                && (call.is_assertion() || node.receiver().is_none_or(|it| it.name() == "expect"))
            || call.is_assertion()
                && matches!(call.external(), Some((_, "" | "ok")))
                && node.argument(0).is_some_and(|it| it.is(Kind::False))
            || rejects() == Some(true)
    }

    /// Whether a name is that of what a `catch` or a listener is given, which is always there.
    fn is_error_or_event(&self, name: Expr<'a>) -> bool {
        let parameter = name.node.binding().map(|it| it.declaration()).filter(|it| it.is_first_child());
        parameter.and_then(Node::parent).is_some_and(|handler| match handler.kind() {
            Kind::Function => matches!(self.role(name.at(handler)), Role::Catch | Role::Listener),
            kind => kind == Kind::Catch,
        })
    }

    /// Whether a helper's body ends in a `throw` or an assertion that cannot pass, with no way out before it.
    fn only_fails(&self, body: Node<'a>) -> bool {
        let last = if body.is(Kind::Block) { body.children().last() } else { Some(body) };
        let is_failure = |last: Node<'a>| {
            let call = self.statement_call(last.into()).filter(|call| call.function().is_none());
            last.is(Kind::Throw) || call.is_some_and(|call| self.always_fails(&call, None))
        };
        body.jumps().all(|jump| jump.is(Kind::Throw)) && last.is_some_and(is_failure)
    }

    /// Whether a statement, a block or an expression is sure to end the test.
    pub(super) fn fails(&self, code: Expr<'a>, mut premise: Premise<'a>) -> bool {
        matches!(self.ending(code, &mut premise), Ending::Fails)
    }

    /// The same for `start`, if any, and then for whatever runs after `after` in its function. What a helper's caller
    /// asserts next may still refute the premise.
    pub(super) fn fails_from(&self, start: Option<Node<'a>>, after: Expr<'a>, mut premise: Premise<'a>) -> bool {
        let ending =
            match self.ending_of_all(start.into_iter().chain(statements_after(after.node)), after, &mut premise) {
                Ending::RunsOn if let Some((_, caller)) = premise.and(caller_of(after)) => {
                    self.ending_of_all(statements_after(caller.node), caller, &mut premise)
                }
                ending => ending,
            };
        matches!(ending, Ending::Fails)
    }

    fn ending_of_all(
        &self,
        statements: impl Iterator<Item = Node<'a>>,
        context: Expr<'a>,
        premise: &mut Premise<'a>,
    ) -> Ending {
        let mut may_have_left = false;
        for statement in statements.take(MAX_STATEMENTS) {
            match self.ending(context.at(statement), premise) {
                Ending::RunsOn => {
                    may_have_left |=
                        statement.jumps().any(|it| it.is(Kind::Return) && it.function() == statement.function())
                }
                Ending::Fails if may_have_left => return Ending::RunsOn,
                ending => return ending,
            }
        }
        Ending::RunsOn
    }

    fn ending(&self, code: Expr<'a>, premise: &mut Premise<'a>) -> Ending {
        let node = code.node;
        match node.kind() {
            Kind::Throw => Ending::Fails,
            // A custom matcher fails by returning.
            Kind::Return
                if node.child(0).is_some_and(|result| {
                    result.members("pass").any(|it| it.child(1).is_some_and(|it| it.is(Kind::False)))
                }) =>
            {
                Ending::Fails
            }
            Kind::Block => self.ending_of_all(node.children(), code, premise),
            Kind::Case => self.ending_of_all(node.children().skip(1), code, premise),
            Kind::Catch => self.ending(code.at(node.second()), premise),
            Kind::If
                if node.child(2).is_some() && node.children().skip(1).all(|arm| self.fails(code.at(arm), *premise)) =>
            {
                Ending::Fails
            }
            _ if self.statement_call(code).is_some_and(|call| self.always_fails(&call, *premise)) => Ending::Fails,
            _ if always_leaves(node) => Ending::Leaves,
            _ => {
                // After an action or an assignment, the premise may no longer hold.
                if premise.is_some_and(|(condition, _)| changes(node, condition.node) || self.may_act(code)) {
                    *premise = None;
                }
                Ending::RunsOn
            }
        }
    }
}

/// The function around the code, and the call that runs it in this context.
fn caller_of(code: Expr<'_>) -> Option<(Node<'_>, Expr<'_>)> {
    let function = code.node.function()?;
    Some((function, code.caller_of(function)?))
}

fn statements_after(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let outwards = node.climb().take_while(|(_, parent)| !parent.is(Kind::Function));
    outwards
        .filter(|(_, parent)| matches!(parent.kind(), Kind::Block | Kind::Case))
        .flat_map(|(child, _)| child.later_siblings())
}

/// Whether a statement assigns to a variable that the condition reads, or to a part of one.
fn changes(statement: Node, condition: Node) -> bool {
    let targets = statement.subtree().filter(|it| matches!(it.kind(), Kind::Assign | Kind::Update)).map(Node::first);
    let mut assigned = targets.flat_map(Node::subtree).filter_map(Node::binding);
    assigned.any(|variable| variable.reads_in(condition).len() > 0)
}
