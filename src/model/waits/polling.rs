//! Loops and recursions that try again until something is so.

use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::resolve::{Branch, Role, always_leaves, branches, jump_target};

/// How many statements after a wait, or calls in a loop, are looked at.
pub(super) const MAX_LOOKED_AT: usize = 100;

/// Whether `name` is a variable that a loop only counts up or down.
pub(super) fn is_counter_of(each: Node, name: Node) -> bool {
    let steps = |write: Node| {
        write
            .parent()
            .is_some_and(|it| it.is(Kind::Update) || matches!(it.operator(), Operator::Add | Operator::Subtract))
    };
    name.binding().is_some_and(|it| it.writes_in(each).len() > 0 && it.writes_in(each).all(steps))
}

/// The condition on which a loop goes on.
pub(super) fn test_of(each: Node<'_>) -> Option<Node<'_>> {
    match each.kind() {
        Kind::While => each.child(0),
        Kind::For | Kind::DoWhile => each.child(1),
        _ => None,
    }
}

impl<'a> Model<'a> {
    /// Whether a loop pauses between its tries.
    pub(in crate::model) fn is_polling(&self, each: Node<'a>) -> bool {
        let is_own_pause = |node: Node<'a>| {
            self.wait(&self.call(node)).is_some() && self.repeater(node) == Some(each) && self.is_pause(node)
        };
        each.calls().take(MAX_LOOKED_AT).any(is_own_pause)
    }

    /// Whether the wait is the pause between two tries of a loop or a recursion that ends on a condition.
    pub(super) fn is_pause(&self, wait: Node<'a>) -> bool {
        let Some(repeater) = self.repeater(wait) else { return false };
        let tries_again = match repeater.kind() {
            Kind::Function if matches!(self.role(repeater), Role::Test | Role::Hook(_)) => false,
            Kind::Function => {
                let later = repeater.calls().rev().take_while(|call| call.id() > wait.id());
                later.take(MAX_LOOKED_AT).any(|call| self.comes_back_to(wait, call))
            }
            _ => self.polls(repeater, wait),
        };
        tries_again && !self.is_on_way_out(wait, repeater)
    }

    /// The loop or the function that a wait is a part of.
    fn repeater(&self, wait: Node<'a>) -> Option<Node<'a>> {
        let repeats = |&(child, parent): &(Node<'a>, Node<'a>)| match parent.kind() {
            Kind::Function => !matches!(self.role(parent), Role::Step | Role::Then | Role::Catch | Role::Callback),
            kind => kind.is_loop() && child == parent.body(),
        };
        wait.climb().find(repeats).map(|(_, parent)| parent)
    }

    /// Whether no further try follows `node`, because it is in a branch that leaves.
    fn is_on_way_out(&self, node: Node<'a>, repeater: Node<'a>) -> bool {
        let inside = node.climb().take_while(|&(child, _)| child != repeater);
        for (child, block) in inside.filter(|(_, parent)| parent.is(Kind::Block)) {
            let later = || child.later_siblings().take(MAX_LOOKED_AT);
            if later().any(|it| it.is(Kind::Continue) || it.calls().any(|call| self.comes_back_to(node, call))) {
                return false;
            }
            let is_loop_body = block.parent().is_some_and(|it| it.kind().is_loop());
            if !is_loop_body && later().any(always_leaves) && branches(child).next().is_some() {
                return true;
            }
        }
        false
    }

    /// Whether `call` runs the function that `wait` is in again.
    fn comes_back_to(&self, wait: Node<'a>, call: Node<'a>) -> bool {
        self.call(call).function().is_some_and(|callee| callee.function.node.contains(wait))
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
        let is_clock = |call: Node<'a>| matches!(self.call(call).external(), Some(("Date" | "performance", _)));
        let only_passes_time = |test: Node<'a>| {
            test.is(Kind::Binary)
                && !test.operator().is_logical()
                && test.calls().len() > 0
                && each.calls().all(|call| wait.contains(call) || is_clock(call))
        };
        let ends_on_change = |test: Node<'a>| self.awaits_change(test, each) && !only_passes_time(test);
        (each.jumps().any(leaves) || test_of(each).is_some_and(ends_on_change))
            && !self.goes_through_items(each, wait)
            && !self.goes_through_pages(each, wait)
    }

    /// Going through a collection is no polling, even if it can end early.
    fn goes_through_items(&self, each: Node<'a>, wait: Node<'a>) -> bool {
        let picks_item = |used: Node<'a>| {
            let is_key = used.parent_of_kind(Kind::Index).is_some() && !used.is_first_child();
            !wait.contains(used) && (is_key || used.passed_to().is_some_and(|(call, _)| call.first().name() == "nth"))
        };
        let variable =
            each.child(0).filter(|head| head.is(Kind::Variables)).and_then(|head| head.first().first().binding());
        match each.kind() {
            Kind::ForOf | Kind::ForIn => variable.is_none_or(|item| {
                item.reads().len() > 0 && item.reads_in(wait).len() == 0 && !self.counts_tries(each)
            }),
            _ => variable.is_some_and(|counter| counter.reads().any(picks_item)),
        }
    }

    /// `for (const attempt of [1, 2, 3])`.
    fn counts_tries(&self, each: Node<'a>) -> bool {
        self.iterated(each.into()).as_list().is_some_and(|items| items.iter().all(|item| item.as_number().is_some()))
    }

    /// Whether a loop's test asks anything but how far a counter has come.
    pub(in crate::model) fn awaits_change(&self, test: Node<'a>, each: Node<'a>) -> bool {
        let is_progress = |side: Node<'a>| {
            let name = if side.is(Kind::Update) { side.first() } else { side };
            let list = (name.is(Kind::Member) && name.name() == "length").then(|| name.first().binding()).flatten();
            let takes_item =
                |used: Node| used.chained().is_some_and(|call| matches!(call.first().name(), "pop" | "shift"));
            is_counter_of(each, name) || list.is_some_and(|list| list.reads_in(each).any(takes_item))
        };
        match test.kind() {
            Kind::True => false,
            Kind::Binary if test.operator().is_logical() => test.children().any(|side| self.awaits_change(side, each)),
            Kind::Binary => !test.children().any(is_progress),
            _ => !is_progress(test),
        }
    }
}
