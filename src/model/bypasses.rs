//! The assertions of a file, its own or its helpers', that a guard can bypass.

use super::{Call, Detail, Flow, Guard, GuardKind, Model, Summary};
use crate::facts::{Kind, Node};
use crate::resolve::{Branch, Expr, Reads, Role, Value, branches};

/// Once so many guarded assertions are found behind one call, no further helper is entered.
const MAX_GUARDED: usize = 16;

/// How many nodes of an argument are searched for an answer.
const MAX_LOOKED_AT: usize = 200;

pub struct Bypass<'a> {
    /// The assertion, or the call in this file that leads to it.
    pub call: Node<'a>,
    pub assertion: Node<'a>,
    pub guard: Guard<'a>,
}

impl<'a> Model<'a> {
    pub fn bypasses(&self) -> impl Iterator<Item = Bypass<'a>> {
        self.calls.iter().filter_map(|call| {
            let own_guard = || self.guard(call).filter(|_| !self.is_retried_by_another(call.node()));
            let (assertion, guard) = if call.is_assertion() {
                (call.node(), own_guard()?)
            } else {
                call.function()?;
                let under_guard = own_guard().and_then(|guard| Some((self.sure_assertion(call)?, guard)));
                under_guard.or_else(|| self.bypass_by_argument(call))?
            };
            Some(Bypass { call: call.node(), assertion, guard })
        })
    }

    /// Whether the assertion states what is already so on the way that bypasses it, as "hidden" does after
    /// "close it if it is visible".
    pub fn holds_either_way(&self, bypass: &Bypass<'a>) -> bool {
        let (call, at) = (bypass.call, bypass.guard.at);
        let branch = match bypass.guard.kind {
            GuardKind::Branch => branches(call).find(|it| it.test() == Some(at)),
            GuardKind::EarlyExit => branches(at).next(),
            _ => None,
        };
        let settles = |branch: Branch<'a>| {
            let on_bypass = branch.wants()? != branch.arm.contains(call);
            Some(self.holds(branch.test()?.into(), &self.claims_of(&self.call(call).assertion()?))? == on_bypass)
        };
        branch.and_then(settles) == Some(true)
    }

    /// The first assertion behind a call that no guard of its own, and no callback of the call, answers for.
    fn sure_assertion(&self, call: &Call<'a>) -> Option<Node<'a>> {
        self.asserts(call.function()?.function.node).then_some(())?;
        let mut found = None;
        self.reach(self.called_body(call)?, Detail::Any, |reached| {
            let counts = reached.call.is_assertion() && !call.node().contains(reached.call.node());
            let leads_on = reached.call.function().is_none_or(|callee| self.asserts(callee.function.node));
            found =
                Some(reached.call.node()).filter(|_| counts && reached.path().all(|step| self.guard(&step).is_none()));
            if found.is_some() {
                Flow::Stop
            } else if leads_on {
                Flow::Enter
            } else {
                Flow::Pass
            }
        });
        found
    }

    /// Whether a function reaches an assertion that the application cannot bypass, whoever calls it.
    fn asserts(&self, function: Node<'a>) -> bool {
        let first = || {
            let calls = || function.calls().map(|node| self.call(node));
            let through_helpers = calls().filter(|call| self.leads_to_assertion(call));
            let mut asserting = calls().filter(Call::is_assertion).chain(through_helpers);
            asserting.find(|call| self.guard(call).is_none()).iter().map(Call::node).collect()
        };
        !self.summary(Summary::Asserts, function, first).is_empty()
    }

    fn leads_to_assertion(&self, call: &Call<'a>) -> bool {
        call.is_assertion() || call.function().is_some_and(|callee| self.asserts(callee.function.node))
    }

    /// Whether one of a function's parameters decides if it, or a helper that it hands the parameter to, asserts.
    fn guards_by_parameter(&self, function: Node<'a>) -> bool {
        let first = || {
            let parameter = Reads::parameter_of(function);
            let reads_it =
                |branch: Branch<'a>| branch.test().is_some_and(|test| self.value(test).reads().intersects(parameter));
            let first_exit = function
                .jumps()
                .find(|jump| matches!(jump.kind(), Kind::Return | Kind::Continue) && branches(*jump).any(reads_it));
            let is_guarded = |node: Node<'a>| {
                let mut around = node
                    .climb()
                    .take_while(|&(_, parent)| parent != function)
                    .filter_map(|(arm, fork)| Branch::between(arm, fork));
                first_exit.is_some_and(|exit| exit.id() < node.id()) || around.any(reads_it)
            };
            let hands_it_on = |node: Node<'a>| {
                let is_lenient =
                    || self.call(node).function().is_some_and(|callee| self.guards_by_parameter(callee.function.node));
                node.arguments().any(|it| !it.kind().is_literal())
                    && is_lenient()
                    && node.arguments().any(|it| self.may_read(it, parameter))
            };
            function
                .calls()
                .find(|&node| is_guarded(node) && self.leads_to_assertion(&self.call(node)) || hands_it_on(node))
                .into_iter()
                .collect()
        };
        function.parameters().next().is_some() && !self.summary(Summary::GuardsByParameter, function, first).is_empty()
    }

    /// Inside a guarded `toPass`, the fault is that of the `toPass`.
    fn is_retried_by_another(&self, node: Node<'a>) -> bool {
        let Some(retried) = node.ancestors().find(|&it| it.is(Kind::Function) && self.role(it) == Role::Retried) else {
            return false;
        };
        let outer = retried.ancestors().filter(|it| it.is(Kind::Call)).map(|it| self.call(it)).find(Call::is_assertion);
        outer.is_some_and(|outer| self.guard(&outer).is_some())
    }

    /// An assertion in a helper whose guard reads a parameter, to which this call passes the application's answer.
    fn bypass_by_argument(&self, call: &Call<'a>) -> Option<(Node<'a>, Guard<'a>)> {
        let mut candidates = call.node().arguments().filter(|&argument| self.may_be_answer(argument, 3)).peekable();
        candidates.peek()?;
        let is_lenient = self.guards_by_parameter(call.function()?.function.node);
        (is_lenient && candidates.any(|argument| self.holds_answer(self.value(argument), 2))).then_some(())?;
        let body = self.called_body(call)?;
        let given = self.guarded_in(body, Detail::Any);
        given.first()?;
        // What is guarded whatever the arguments is reported in the helper.
        let anyway = self.guarded_in(self.body_of(call.function()?), Detail::Any);
        let is_new = |(assertion, guard): &(Node, Guard)| {
            !call.node().contains(*assertion) && !anyway.iter().any(|(_, known)| known.at == guard.at)
        };
        let found = given.into_iter().find(is_new)?;
        // Taken together, the rows of a table all seem to hold the answer that one of them does.
        let by_turn = self.guarded_in(body, Detail::Every);
        (by_turn.len() >= MAX_GUARDED || by_turn.iter().any(is_new)).then_some(found)
    }

    /// False for code that awaits nothing and names nothing that does, which spares evaluating most test data.
    fn may_be_answer(&self, code: Node<'a>, variables: usize) -> bool {
        let may_be = |node: Node<'a>| match (node.kind(), node.binding()) {
            (Kind::Await | Kind::This, _) => true,
            (Kind::Call, _) => self.call(node).api().is_some(),
            (_, Some(variable)) => match variable.initializer() {
                Some(value) => variables == 0 || self.may_be_answer(value, variables - 1),
                None => variable.declaration().parent_of_kind(Kind::Imported).is_none(),
            },
            _ => false,
        };
        !matches!(code.kind(), Kind::Function | Kind::Class) && code.subtree().take(MAX_LOOKED_AT).any(may_be)
    }

    fn holds_answer(&self, value: Value<'a>, depth: usize) -> bool {
        let in_members =
            || self.entries(value).is_some_and(|all| all.iter().any(|entry| self.holds_answer(entry.1, depth - 1)));
        // A large literal, or one from another file, is a table of test data.
        value.reads_application()
            || depth > 0
                && matches!(value, Value::Object(literal) if self.owns(literal.node) && literal.node.child(16).is_none())
                && in_members()
    }

    fn guarded_in(&self, body: Expr<'a>, detail: Detail) -> Vec<(Node<'a>, Guard<'a>)> {
        let mut guarded = Vec::new();
        self.reach(body, detail, |reached| {
            if reached.call.is_assertion() {
                guarded.extend(
                    reached.path().filter_map(|call| self.guard(&call)).map(|guard| (reached.call.node(), guard)),
                );
            }
            let is_worth = |callee: Node<'a>| {
                self.guards_by_parameter(callee)
                    || self.asserts(callee) && reached.path().any(|it| self.guard(&it).is_some())
            };
            if guarded.len() < MAX_GUARDED
                && reached.call.function().is_none_or(|callee| is_worth(callee.function.node))
            {
                Flow::Enter
            } else {
                Flow::Pass
            }
        });
        guarded
    }
}
