//! Waits for a fixed time, and the places where one is no fault.

use super::{Call, Model, Summary};
use crate::facts::{Binding, Kind, Node, Operator};
use crate::playwright::Effect;
use crate::resolve::{Branch, Role, Value, Verb, always_leaves, branches, jump_target};

#[derive(Clone, Copy)]
pub enum WaitKind<'a> {
    /// `page.waitForTimeout`.
    Playwright,
    /// A promised `setTimeout`, or one of Node's.
    Timer,
    /// A call of this function, which only sleeps.
    Helper(Node<'a>),
}

#[derive(Clone, Copy)]
pub struct Wait<'a> {
    /// The call, or the `new Promise`.
    pub node: Node<'a>,
    pub kind: WaitKind<'a>,
}

impl<'a> Model<'a> {
    /// The waits that stand in for a condition.
    pub fn fixed_waits(&self) -> impl Iterator<Item = Wait<'a>> {
        self.calls.iter().filter_map(|call| self.wait(call)).filter(|wait| !self.has_purpose(wait.node))
    }

    pub fn wait(&self, call: &Call<'a>) -> Option<Wait<'a>> {
        let node = call.node();
        if matches!(call.callee, Value::Expect(_) | Value::Runner(_)) {
            return None;
        }
        let kind = match (call.api(), call.function(), call.external()) {
            (Some(api), ..) if api.method.effect == Effect::Sleep => WaitKind::Playwright,
            (Some(_), ..) => return None,
            (_, Some(helper), _) if self.only_sleeps(helper.function.node) => WaitKind::Helper(helper.function.node),
            (.., Some(("timers/promises", "setTimeout") | ("delay" | "sleep-promise", "") | ("Bun", "sleep"))) => {
                WaitKind::Timer
            }
            (.., Some(("Promise", ""))) if self.resolves_by_timer(node) => WaitKind::Timer,
            (None, None, None) if matches!(node.first().name(), "wait" | "setTimeout") => {
                let owner = self.value(node.receiver()?).origin()?.qualified()?;
                matches!(owner, ("timers/promises", "scheduler") | ("timers", "promises")).then_some(WaitKind::Timer)?
            }
            _ => return None,
        };
        Some(Wait { node, kind })
    }

    fn is_timer(&self, call: Node<'a>) -> bool {
        matches!(self.call(call).external(), Some(("setTimeout", "") | ("timers", "setTimeout")))
    }

    /// `new Promise(resolve => setTimeout(resolve, …))`. With another way to settle, the timer is a deadline.
    fn resolves_by_timer(&self, promise: Node<'a>) -> bool {
        let Some(executor) = promise.argument(0).filter(|it| it.is(Kind::Function)) else { return false };
        let mut settlers = executor.parameters().map(Node::binding);
        let (Some(Some(resolve)), reject) = (settlers.next(), settlers.next().flatten()) else { return false };
        let timer = executor.calls().find(|&call| call.function() == Some(executor) && self.is_timer(call));
        timer.is_some_and(|timer| {
            let only_there = |settler: Binding<'a>| settler.reads().all(|used| timer.contains(used));
            // With no delay it only lets other work run.
            let waits = timer.argument(1).is_some_and(|delay| delay.number() != Some(0.0));
            waits && resolve.reads().len() > 0 && only_there(resolve) && reject.is_none_or(only_there)
        })
    }

    /// Whether a helper does nothing but wait, logging and arithmetic aside.
    fn only_sleeps(&self, function: Node<'a>) -> bool {
        // Most functions are ruled out by their size.
        if function.subtree().len() > 80 || function.body().child(6).is_some() {
            return false;
        }
        let is_wait =
            |node: Node<'a>| matches!(node.kind(), Kind::Call | Kind::New) && self.wait(&self.call(node)).is_some();
        let is_idle = |node: Node<'a>| match node.kind() {
            Kind::Call | Kind::New => is_wait(node) || self.is_incidental(&self.call(node)),
            Kind::Return => node
                .child(0)
                .map(Node::unawaited)
                .is_none_or(|it| matches!(it.kind(), Kind::Call | Kind::New | Kind::This)),
            Kind::Assign | Kind::Update => node.first().binding().is_some_and(|it| function.contains(it.declaration())),
            kind => !kind.is_loop(),
        };
        let waits = || {
            let is_sleeper = function.calls().len() > 0
                && function.body().subtree().all(is_idle)
                && self.role(function) == Role::Helper;
            function.calls().filter(|&call| is_sleeper && is_wait(call)).collect()
        };
        !self.summary(Summary::OnlySleeps, function, waits).is_empty()
    }

    fn is_incidental(&self, call: &Call<'a>) -> bool {
        let callee = call.node().first();
        let is_logging =
            || callee.subtree().any(|part| matches!(part.kind(), Kind::Ident | Kind::Member) && is_logger(part.name()));
        let is_resolver = || {
            callee
                .binding()
                .and_then(|it| it.declaration().parent_of_kind(Kind::Function))
                .is_some_and(|it| self.role(it) == Role::Executor)
        };
        call.runner().is_some_and(|runner| runner.verb == Verb::Step)
            || call.api().is_some_and(|api| api.method.name == "page")
            || matches!(
                call.external(),
                Some(("Math" | "Number" | "parseInt" | "parseFloat" | "Error" | "setTimeout" | "Date", _))
            )
            || is_resolver()
            || is_logging()
    }

    fn has_purpose(&self, wait: Node<'a>) -> bool {
        let is_latency = |function: Node<'a>| {
            let call = function.passed_to().map(|(call, _)| call.first().name());
            self.role(function) == Role::Interceptor || matches!(call, Some("addInitScript" | "createServer"))
        };
        let functions = || wait.ancestors().filter(|node| node.is(Kind::Function));
        // The calls of a helper that only sleeps are reported, not its body.
        functions().any(|function| self.only_sleeps(function) || is_latency(function))
            || self.is_deadline(wait, 2)
            || self.is_pause(wait)
    }

    /// Whether the promise at `node` is a contestant of `Promise.race` or `Promise.any`.
    fn is_deadline(&self, node: Node<'a>, variables: usize) -> bool {
        if let Some(next) = node.chained().filter(|next| matches!(next.first().name(), "then" | "catch" | "finally")) {
            return self.is_deadline(next, variables);
        }
        let Some(parent) = node.parent() else { return false };
        match parent.kind() {
            Kind::Array => parent
                .passed_to()
                .is_some_and(|(call, _)| matches!(self.call(call).external(), Some(("Promise", "race" | "any")))),
            Kind::Await | Kind::Statement | Kind::Block if variables > 0 => {
                let called_in_place = node.function().and_then(Node::called);
                called_in_place.is_some_and(|call| self.is_deadline(call, variables - 1))
            }
            Kind::Declarator if variables > 0 => parent
                .first()
                .binding()
                .is_some_and(|name| name.reads().any(|used| self.is_deadline(used, variables - 1))),
            _ => false,
        }
    }

    /// Whether the wait is the pause between two tries of a loop or a recursion that ends on a condition.
    fn is_pause(&self, wait: Node<'a>) -> bool {
        let mut goes_round = false;
        for (child, parent) in wait.climb() {
            let later = || child.later_siblings().filter(|_| parent.is(Kind::Block));
            goes_round |= later().any(|it| it.is(Kind::Continue) || it.calls().any(|call| self.recurs(call)));
            // A wait on the way out comes after the last try.
            let is_loop_body = parent.parent().is_some_and(|it| it.kind().is_loop());
            if !goes_round && !is_loop_body && later().any(always_leaves) && branches(child).next().is_some() {
                return false;
            }
            if parent.kind().is_loop() && child == parent.body() {
                return self.polls(parent, wait);
            } else if parent.is(Kind::Function)
                && !matches!(self.role(parent), Role::Step | Role::Then | Role::Catch | Role::Callback)
            {
                return parent.calls().any(|call| call.id() > wait.id() && self.recurs(call));
            }
        }
        false
    }

    fn recurs(&self, call: Node) -> bool {
        let own = self
            .calls
            .binary_search_by_key(&call.id(), |it| it.node().id())
            .ok()
            .and_then(|at| self.calls[at].function());
        own.is_some_and(|callee| callee.function.node.contains(call))
    }

    fn polls(&self, each: Node<'a>, wait: Node<'a>) -> bool {
        let leaves = |jump: Node<'a>| match jump.kind() {
            Kind::Break | Kind::Return => {
                let mut tests = branches(jump).take_while(|it| each.contains(it.fork)).map(Branch::test).peekable();
                let has_reason =
                    tests.peek().is_none() || tests.any(|test| test.is_none_or(|it| self.awaits_change(it, each)));
                has_reason && jump_target(jump).is_some_and(|target| target.contains(each))
            }
            _ => false,
        };
        // Going through a collection is no polling, even if it can end early.
        let picks_item = |used: Node<'a>| {
            let is_key = used.parent_of_kind(Kind::Index).is_some() && !used.is_first_child();
            !wait.contains(used) && (is_key || used.passed_to().is_some_and(|(call, _)| call.first().name() == "nth"))
        };
        let variable =
            each.child(0).filter(|head| head.is(Kind::Variables)).and_then(|head| head.first().first().binding());
        let goes_through = match each.kind() {
            Kind::ForOf | Kind::ForIn => variable.is_none_or(|item| {
                item.reads().len() > 0 && item.reads_in(wait).len() == 0 && !self.counts_tries(each)
            }),
            _ => variable.is_some_and(|counter| counter.reads().any(picks_item)),
        };
        let test = match each.kind() {
            Kind::While => each.child(0),
            Kind::For | Kind::DoWhile => each.child(1),
            _ => None,
        };
        !goes_through && (each.jumps().any(leaves) || test.is_some_and(|test| self.awaits_change(test, each)))
    }

    /// `for (const attempt of [1, 2, 3])`.
    fn counts_tries(&self, each: Node<'a>) -> bool {
        self.iterated(each.into()).as_list().is_some_and(|items| items.iter().all(|item| item.as_number().is_some()))
    }

    /// Whether a loop's test asks anything but how far a counter has come.
    fn awaits_change(&self, test: Node<'a>, each: Node<'a>) -> bool {
        let is_counter = |side: Node<'a>| {
            let name = if side.is(Kind::Update) { side.first() } else { side };
            let steps = |write: Node| {
                write.parent().is_some_and(|it| {
                    it.is(Kind::Update) || matches!(it.operator(), Operator::Add | Operator::Subtract)
                })
            };
            let list = (name.is(Kind::Member) && name.name() == "length").then(|| name.first().binding()).flatten();
            let takes_item =
                |used: Node| used.chained().is_some_and(|call| matches!(call.first().name(), "pop" | "shift"));
            name.binding().is_some_and(|it| it.writes_in(each).len() > 0 && it.writes_in(each).all(steps))
                || list.is_some_and(|list| list.reads_in(each).any(takes_item))
        };
        match test.kind() {
            Kind::True => false,
            Kind::Binary if test.operator().is_logical() => test.children().any(|side| self.awaits_change(side, each)),
            Kind::Binary => !test.children().any(is_counter),
            _ => !is_counter(test),
        }
    }
}

/// `console`, `log`, `logger`, `logStep` and `testLog` are. `login`, `logOut` and `dialog` are not.
fn is_logger(name: &str) -> bool {
    let name = name.trim_start_matches(['_', '#']);
    let logs_something = name
        .strip_prefix("log")
        .is_some_and(|what| what.starts_with(char::is_uppercase) && !matches!(what, "In" | "Out" | "On" | "Off"));
    matches!(name, "console" | "log" | "logger") || logs_something || name.ends_with("Log") || name.ends_with("Logger")
}
