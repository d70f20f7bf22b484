//! What lets the application's own answer bypass a piece of code while the test still passes.

use super::{Call, Claims, Model};
use crate::facts::{Kind, Node, Operator};
use crate::resolve::{Branch, Expr, Reads, Role, branches, jump_target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardKind {
    /// An `if`, `switch`, ternary, `&&`, `||` or `??`.
    Branch,
    /// An earlier `return` or `continue`.
    EarlyExit,
    /// A `catch` or `.catch()` that lets the test go on.
    Swallowed,
    /// It runs only if something else has thrown.
    OnlyOnError,
}

#[derive(Clone, Copy)]
pub struct Guard<'a> {
    pub kind: GuardKind,
    /// The condition, the jump or the `catch`.
    pub at: Node<'a>,
}

/// A `return` or `continue` that the application can cause, and the branch in which it does.
#[derive(Clone, Copy)]
pub(super) struct Exit<'a> {
    jump: Node<'a>,
    branch: Branch<'a>,
}

/// What settles a fork's test.
#[derive(Clone, Copy)]
pub(super) enum Decision {
    /// The application's answer.
    Open,
    /// The application's answer, which an earlier assertion has shown to be this.
    Proved(bool),
    NotByApplication,
}

impl<'a> Model<'a> {
    /// The innermost guard of a call, within its function and the callbacks that are part of that.
    pub fn guard(&self, call: &Call<'a>) -> Option<Guard<'a>> {
        let code = call.expr;
        let guard = |kind, at| Some(Guard { kind, at });
        for (child, parent) in code
            .node
            .climb()
            .filter(|(_, parent)| !matches!(parent.kind(), Kind::Await | Kind::Statement | Kind::Block | Kind::Call))
        {
            let found = match (Branch::between(child, parent), parent.kind()) {
                (Some(branch), Kind::Try) if self.can_miss_catch(branch, call) => guard(GuardKind::OnlyOnError, child),
                (Some(_), Kind::Try) => None,
                (Some(branch), _) if self.can_miss_branch(branch, call) => guard(GuardKind::Branch, parent.first()),
                (None, Kind::Try) if child.is_first_child() && self.is_swallowed(parent, call) => {
                    guard(GuardKind::Swallowed, parent.second())
                }
                (None, Kind::Member | Kind::Array | Kind::Declarator) => {
                    self.swallowing_call(child, call).and_then(|it| guard(GuardKind::Swallowed, it))
                }
                (None, Kind::Function) => {
                    let role = self.role(code.at(parent));
                    match self.early_exit(code.at(parent), call) {
                        Some(jump) => guard(GuardKind::EarlyExit, jump),
                        None if role == Role::Catch && !self.fails(code.at(parent.body()), None) => {
                            guard(GuardKind::OnlyOnError, parent)
                        }
                        // One of the suite's own wrappers may call it under a guard.
                        None if role == Role::Callback && parent.called().is_none() => self
                            .invocation(code.at(parent))
                            .and_then(|inner| self.step(parent, || self.guard(&self.call(inner)))?),
                        None if role.is_inline() => None,
                        None => return None,
                    }
                }
                _ => None,
            };
            if found.is_some() {
                return found.filter(|_| !self.always_fails(call, None));
            }
        }
        None
    }

    fn decision(&self, branch: Branch<'a>, context: Expr<'a>) -> Decision {
        let fork = context.at(branch.fork);
        let known = self.decisions.borrow().get(&fork).copied();
        known.unwrap_or_else(|| {
            let decision = self.decide(branch, context);
            self.decisions.borrow_mut().insert(fork, decision);
            decision
        })
    }

    fn decide(&self, branch: Branch<'a>, context: Expr<'a>) -> Decision {
        if !self.is_taken(branch, context).is_err_and(|reads| reads.contains(Reads::APPLICATION)) {
            return Decision::NotByApplication;
        }
        let Some(test) = branch.test().filter(|_| !branch.fork.is(Kind::Switch)).map(|test| context.at(test)) else {
            return Decision::Open;
        };
        let claims = self.claims_before(context.at(branch.fork));
        match self.holds(test, &claims) {
            Some(truth) => Decision::Proved(truth),
            None if self.has_open_answer(test, &claims) => Decision::Open,
            None => Decision::NotByApplication,
        }
    }

    /// Whether the application can make the branch be taken, or be missed.
    fn can_be(&self, branch: Branch<'a>, context: Expr<'a>, taken: bool) -> bool {
        match self.decision(branch, context) {
            Decision::Open => true,
            // What a caller has proved of an argument picks a helper's way, as test data does.
            Decision::Proved(_) if context.env.is_some() => false,
            Decision::Proved(truth) => (branch.wants() == Some(truth)) == taken,
            Decision::NotByApplication => false,
        }
    }

    fn has_open_answer(&self, condition: Expr<'a>, claims: &Claims) -> bool {
        let node = condition.node;
        if node.is(Kind::Unary) && node.operator() == Operator::Not
            || node.is(Kind::Binary) && node.operator().is_logical()
        {
            return node.children().any(|side| self.has_open_answer(condition.at(side), claims));
        }
        self.value(condition).reads_application() && self.holds(condition, claims).is_none()
    }

    fn can_miss_branch(&self, branch: Branch<'a>, call: &Call<'a>) -> bool {
        let (Branch { fork, arm }, code) = (branch, call.expr);
        if !self.can_be(branch, code, false) {
            return false;
        }
        let premise = |is: bool| branch.wants().map(|wanted| (code.at(fork.first()), wanted == is));
        let other_way_fails = |other: Option<Node<'a>>| self.fails_from(other, code.at(fork), premise(false));
        let others_fail = match fork.kind() {
            Kind::Switch => {
                let has_default = fork.children().skip(1).any(|case| case.child(0).is_none());
                let mut others = fork.children().skip(1).filter(|&case| case != arm && case.child(1).is_some());
                others.all(|case| other_way_fails(Some(case))) && (has_default || other_way_fails(None))
            }
            _ => other_way_fails(fork.children().skip(1).find(|&other| other != arm)),
        };
        // In an arm that fails anyway, the assertion is the way to fail. One that notes that it ran may be held to that.
        let is_counted = || {
            (self.sets_flag(arm) || arm.subtree().any(|it| it.is(Kind::Update))) && self.is_judged_later(code.at(arm))
        };
        !others_fail && !self.fails(code.at(arm), premise(true)) && !is_counted()
    }

    fn early_exit(&self, function: Expr<'a>, call: &Call<'a>) -> Option<Node<'a>> {
        let node = call.node();
        let bypasses = |&&Exit { jump, branch }: &&Exit<'a>| {
            let is_same_way = branches(jump).all(|it| !it.fork.contains(node) || it.arm.contains(node));
            let is_skipped =
                jump_target(jump).is_some_and(|target| target.contains(node)) && !branch.fork.contains(node);
            // A loop that polls returns on success, and what follows it reports the failure.
            let polls = || {
                jump.ancestors()
                    .take_while(|it| !it.contains(node))
                    .any(|it| matches!(it.kind(), Kind::While | Kind::DoWhile | Kind::For))
            };
            let premise = branch.test().zip(branch.wants()).map(|(test, wanted)| (function.at(test), !wanted));
            is_same_way && is_skipped && !polls() && !self.fails_from(None, function.at(branch.fork), premise)
        };
        self.exits(function).iter().take_while(|exit| exit.jump.id() < node.id()).find(bypasses).map(|exit| exit.jump)
    }

    fn exits(&self, function: Expr<'a>) -> &'a [Exit<'a>] {
        if function.node.jumps().len() == 0 {
            return &[];
        } else if let Some(known) = self.early_exits.borrow().get(&function) {
            return known;
        }
        let jumps = function
            .node
            .jumps()
            .filter(|it| matches!(it.kind(), Kind::Return | Kind::Continue) && it.function() == Some(function.node));
        let exit = |jump: Node<'a>| {
            let branch = branches(jump).find(|&branch| self.can_be(branch, function, true))?;
            let premise = branch.test().map(|test| function.at(test)).zip(branch.wants());
            let is_live = self.are_taken(branches(jump), function) != Ok(false);
            let ends_test = jump.parent().is_some_and(|block| {
                self.fails(function.at(if block.is(Kind::Block) { block } else { jump }), premise)
            });
            (is_live && !ends_test).then_some(Exit { jump, branch })
        };
        let exits = self.keep_all(&jumps.filter_map(exit).collect::<Vec<_>>());
        self.early_exits.borrow_mut().insert(function, exits);
        exits
    }

    fn is_swallowed(&self, attempt: Node<'a>, call: &Call<'a>) -> bool {
        let Some(handler) = attempt.child(1) else { return false };
        let (code, block) = (call.expr, attempt.first());
        // A soft assertion does not throw, so only something before it can send the test to the `catch`.
        let follows_await = || block.subtree().any(|it| it.is(Kind::Await) && it.span().end <= code.node.span().start);
        if call.assertion().is_some_and(|it| it.expect.is_soft) && !follows_await() {
            return false;
        }
        let is_retried = || {
            let each = attempt.ancestors().take_while(|it| !it.is(Kind::Function)).find(|it| it.kind().is_loop());
            each.is_some_and(|each| {
                let throws = |node: Node| node.jumps().any(|jump| jump.is(Kind::Throw) && !block.contains(jump));
                let succeeds_early = block.jumps().any(|jump| matches!(jump.kind(), Kind::Return | Kind::Break))
                    || !each.is(Kind::ForOf) && self.sets_flag(block);
                succeeds_early
                    && (throws(each)
                        || each.later_siblings().any(|it| throws(it) || self.first_assertion(code.at(it)).is_some()))
            })
        };
        !self.fails_from(Some(handler), code.at(attempt), None)
            && !is_retried()
            && !repeats(handler, code.node)
            && !self.is_judged_later(code.at(handler))
    }

    fn sets_flag(&self, block: Node<'a>) -> bool {
        block.subtree().any(|node| node.is(Kind::Assign) && node.second().is(Kind::True))
    }

    fn can_miss_catch(&self, branch: Branch<'a>, call: &Call<'a>) -> bool {
        let (code, block) = (call.expr, branch.fork.first());
        // A helper that is not given the error is a fallback, not a check of what went wrong.
        let error = branch.arm.child(0).and_then(Node::binding);
        (call.is_assertion() || error.is_some_and(|error| error.reads_in(code.node).len() > 0))
            && !self.fails_from(Some(block), code.at(branch.fork), None)
            && !self.fails(code.at(branch.arm), None)
            && !repeats(block, code.node)
            && !self.is_judged_later(code.at(branch.arm))
    }

    /// Whether a handler notes the error in a variable that a later assertion or `throw` depends on.
    fn is_judged_later(&self, handler: Expr<'a>) -> bool {
        let changed = handler.node.subtree().filter_map(|node| match node.kind() {
            Kind::Assign | Kind::Update => node.first().binding(),
            Kind::Call if node.first().name() == "push" => node.receiver()?.binding(),
            _ => None,
        });
        let judges = |used: Node<'a>| {
            used.ancestors().take_while(|it| !it.is(Kind::Block)).any(|node| match node.kind() {
                Kind::Throw => true,
                Kind::If => node.children().skip(1).any(|arm| self.fails(handler.at(arm), None)),
                Kind::Call => self.call(handler.at(node)).is_assertion(),
                _ => false,
            })
        };
        changed
            .into_iter()
            .any(|variable| variable.reads().any(|used| used.span().start >= handler.node.span().end && judges(used)))
    }

    /// The `.catch()`, `.then(…, …)` or `Promise.allSettled` that absorbs the failure of the promise at `node`.
    fn swallowing_call(&self, node: Node<'a>, call: &Call<'a>) -> Option<Node<'a>> {
        let code = call.expr;
        if let Some((outer, _)) = node.parent_of_kind(Kind::Array).and_then(Node::passed_to) {
            let is_dropped =
                || outer.ancestors().find(|it| !it.is(Kind::Await)).is_some_and(|it| it.is(Kind::Statement));
            return match self.call(code.at(outer)).external()? {
                ("Promise", "any" | "race") => Some(outer.first()),
                ("Promise", "allSettled") if is_dropped() => Some(outer.first()),
                _ => None,
            };
        }
        let held =
            node.parent_of_kind(Kind::Declarator).and_then(|it| it.first().binding()).filter(|_| !node.is(Kind::Await));
        let only_use = held.filter(|promise| promise.reads().len() == 1).and_then(|promise| promise.reads().next());
        let next =
            only_use.unwrap_or(node).chained().filter(|_| !call.assertion().is_some_and(|it| it.expect.is_soft))?;
        let handler = match next.first().name() {
            "catch" => next.argument(0)?,
            "then" => next.argument(1)?,
            _ => return None,
        };
        let rethrows = self.value(code.at(handler)).closure().is_some_and(|closure| {
            let body = self.body_of(closure);
            self.fails(body, None) || repeats(body.node, code.node) || self.is_judged_later(body)
        });
        (!rethrows).then_some(handler)
    }
}

/// Whether `region` holds the same call again, as a second try does.
fn repeats(region: Node, call: Node) -> bool {
    let callee = || call.first().code().split_whitespace();
    let expected = |call: Node| call.argument(0).filter(|it| !it.is(Kind::Object)).map(|it| it.code().to_owned());
    region
        .calls()
        .any(|other| other.first().code().split_whitespace().eq(callee()) && expected(other) == expected(call))
}
