//! Waits for a fixed time.

mod paging;
mod polling;
mod purposes;

use super::{Call, Model, Summary};
use crate::facts::{Binding, Kind, Node};
use crate::playwright::Effect;
use crate::resolve::{Role, Value, Verb};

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
    /// The call, or what makes the promise.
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
            (.., Some(("Promise", "withResolvers"))) if self.is_awaited_timer(node) => WaitKind::Timer,
            (None, None, None) if let Some(callee) = self.forwarded_to(call.expr) => {
                return self.wait(&Call { callee, ..*call });
            }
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
        timer.is_some_and(|timer| alone_settles(timer, resolve, reject))
    }

    /// The same with `const { promise, resolve } = Promise.withResolvers()`, if `promise` is only awaited or returned.
    fn is_awaited_timer(&self, making: Node<'a>) -> bool {
        let part = |name| {
            making
                .parent_of_kind(Kind::Declarator)?
                .first()
                .children()
                .find(|it| it.name() == name)?
                .child(1)?
                .binding()
        };
        let (Some(promise), Some(resolve)) = (part("promise"), part("resolve")) else { return false };
        let is_waited_for =
            |used: Node| used.parent().is_some_and(|it| matches!(it.kind(), Kind::Await | Kind::Return));
        let mut around = resolve.reads().take(1).flat_map(Node::ancestors).filter(|it| it.is(Kind::Call));
        let timer = around.find(|&call| call.function() == making.function() && self.is_timer(call));
        promise.reads().all(is_waited_for) && timer.is_some_and(|timer| alone_settles(timer, resolve, part("reject")))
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
            Kind::Return => node.child(0).map(Node::unawaited).is_none_or(|result| {
                let declarator =
                    || result.binding()?.declaration().ancestors().take(3).find(|it| it.is(Kind::Declarator));
                matches!(result.kind(), Kind::Call | Kind::New | Kind::This)
                    || declarator().and_then(|it| it.child(1)).is_some_and(is_wait)
            }),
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
}

/// Whether nothing but a timer with a delay settles a promise. With no delay it only lets other work run.
fn alone_settles<'a>(timer: Node<'a>, resolve: Binding<'a>, reject: Option<Binding<'a>>) -> bool {
    let only_there = |settler: Binding<'a>| settler.reads().all(|used| timer.contains(used));
    let waits = timer.argument(1).is_some_and(|delay| delay.number() != Some(0.0));
    waits && resolve.reads().len() > 0 && only_there(resolve) && reject.is_none_or(only_there)
}

/// `console`, `log`, `logger`, `logStep` and `testLog` are. `login`, `logOut` and `dialog` are not.
fn is_logger(name: &str) -> bool {
    let name = name.trim_start_matches(['_', '#']);
    let logs_something = name
        .strip_prefix("log")
        .is_some_and(|what| what.starts_with(char::is_uppercase) && !matches!(what, "In" | "Out" | "On" | "Off"));
    matches!(name, "console" | "log" | "logger") || logs_something || name.ends_with("Log") || name.ends_with("Logger")
}
