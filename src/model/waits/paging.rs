//! Loops that move on with each turn. They end on a condition too, but their wait stands in for the next page's arrival.

use super::polling::{MAX_LOOKED_AT, is_counter_of, test_of};
use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::playwright::Effect;
use crate::resolve::{always_leaves, branches};

impl<'a> Model<'a> {
    pub(super) fn goes_through_pages(&self, each: Node<'a>, wait: Node<'a>) -> bool {
        each.calls().take(MAX_LOOKED_AT).any(|node| {
            let call = self.call(node);
            // A step that is checked before the wait is a try, whatever it is called.
            let is_forward = |name: Node| says_forward(name) && !has_exit_between(node, wait, each);
            let moves_on = match (call.api().map(|api| (api.method.effect, api.method.name)), node.receiver()) {
                (Some((Effect::Navigate, _) | (Effect::Send, "get" | "fetch")), _) => has_changing_address(node, each),
                (Some((Effect::Locate, _)), _) => {
                    node.arguments().flat_map(Node::subtree).any(|name| is_counter_of(each, name))
                }
                (Some((Effect::Act, "click" | "tap")), Some(control)) => {
                    let definition = control.binding().and_then(|it| it.initializer());
                    ends_without(control, node, each) || is_forward(node) || definition.is_some_and(is_forward)
                }
                (Some(_), _) => false,
                (None, _) => {
                    let is_step = node.parent().and_then(|it| it.parent_of_kind(Kind::Statement)).is_some();
                    call.function().is_some() && is_step && is_forward(node.first())
                }
            };
            moves_on && leads_to(node, wait, each)
        })
    }
}

fn is_exit(jump: Node) -> bool {
    matches!(jump.kind(), Kind::Break | Kind::Return)
}

/// Whether the loop goes on after `step`, on a way that has the wait.
fn leads_to(step: Node, wait: Node, each: Node) -> bool {
    let mut inside = step.climb().take_while(|&(_, parent)| parent != each);
    branches(wait).all(|it| {
        !it.fork.contains(step) || it.arm.contains(step) || it.fork.first().contains(step) && it.test().is_some()
    }) && !inside.any(|(child, _)| child.later_siblings().take(MAX_LOOKED_AT).any(is_exit))
}

/// From `step` to the wait, which may be in the next turn.
fn has_exit_between(step: Node, wait: Node, each: Node) -> bool {
    each.jumps().filter(|&jump| is_exit(jump)).any(|jump| {
        let (is_after_step, is_before_wait) = (jump.id() > step.id(), jump.id() < wait.id());
        if step.id() < wait.id() { is_after_step && is_before_wait } else { is_after_step || is_before_wait }
    })
}

/// Whether a URL or its `params` hold a page number or a cursor: a variable that the loop changes.
fn has_changing_address(request: Node, each: Node) -> bool {
    let params = request.argument(1).into_iter().flat_map(|options| options.members("params"));
    let mut parts = request.argument(0).into_iter().chain(params).flat_map(Node::subtree);
    parts.any(|name| name.binding().is_some_and(|it| it.writes_in(each).len() > 0))
}

/// Whether the loop asks if a control is there before it clicks it, and ends on the answer.
fn ends_without(control: Node, click: Node, each: Node) -> bool {
    fn unpicked(locator: Node<'_>) -> &str {
        locator.receiver().filter(|_| matches!(locator.first().name(), "first" | "last")).unwrap_or(locator).code()
    }
    each.calls().take(MAX_LOOKED_AT).any(|question| {
        let subject = match question.first().name() {
            "isVisible" | "isHidden" | "isEnabled" | "isDisabled" | "count" | "waitFor" => question.receiver(),
            "expect" => question.argument(0),
            _ => None,
        };
        subject.is_some_and(|it| unpicked(it) == unpicked(control))
            && (question.id() < click.id() || test_of(each).is_some_and(|test| test.contains(question)))
            && decides_exit(question, each, 2)
    })
}

fn decides_exit(answer: Node, each: Node, variables: usize) -> bool {
    let exits = |arm: Node| always_leaves(arm) && arm.jumps().any(is_exit);
    answer.climb().take_while(|&(child, _)| child != each).any(|(child, parent)| match parent.kind() {
        Kind::If | Kind::Try => child.is_first_child() && child.later_siblings().any(exits),
        Kind::Declarator | Kind::Assign if variables > 0 => {
            let mut uses = parent.first().binding().into_iter().flat_map(|it| it.reads_in(each));
            uses.any(|used| decides_exit(used, each, variables - 1))
        }
        _ => Some(child) == test_of(each),
    })
}

/// Whether code has the word "next" or "more", alone or as a part of a name.
fn says_forward(node: Node) -> bool {
    let code = node.code();
    ["next", "Next", "NEXT", "more", "More", "MORE"].iter().flat_map(|word| code.match_indices(word)).any(
        |(at, word)| {
            let starts = word.starts_with(char::is_uppercase) || !code[..at].ends_with(char::is_alphabetic);
            starts && !code[at + word.len()..].starts_with(char::is_lowercase)
        },
    )
}
