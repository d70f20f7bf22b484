//! Jumps that the application can cause before an assertion is reached.

use crate::facts::{Kind, Node};
use crate::model::{Call, Model};
use crate::resolve::{Branch, Expr, branches, jump_target};

/// A `return`, `continue` or `break` that the application can cause.
#[derive(Clone, Copy)]
pub(in crate::model) struct Exit<'a> {
    jump: Node<'a>,
    /// The function, loop or switch whose rest it leaves out.
    target: Node<'a>,
    branch: Branch<'a>,
}

impl<'a> Model<'a> {
    pub(super) fn early_exit(&self, function: Expr<'a>, call: &Call<'a>) -> Option<Node<'a>> {
        let node = call.node();
        let mut earlier = self.exits(function).iter().take_while(|exit| exit.jump.id() < node.id());
        earlier.find(|exit| self.leaves_out(exit, function.at(node))).map(|exit| exit.jump)
    }

    fn leaves_out(&self, &Exit { jump, target, branch }: &Exit<'a>, code: Expr<'a>) -> bool {
        let (node, fork) = (code.node, branch.fork);
        let is_same_way = || branches(jump).all(|it| !it.fork.contains(node) || it.arm.contains(node));
        // A loop that polls leaves on success. What comes after that is about a failure, or about the next try.
        let is_success = || {
            let mut loops = jump.ancestors().take_while(|it| !it.is(Kind::Function)).filter(|it| it.kind().is_loop());
            loops.any(|each| match each.kind() {
                _ if each.contains(node) => !jump.is(Kind::Continue) && self.is_polling(each),
                kind => jump.is(Kind::Return) && !matches!(kind, Kind::ForOf | Kind::ForIn),
            })
        };
        // A search that fails if it finds nothing, or a count of the turns that got through.
        let is_held_to_account = || {
            target.kind().is_loop()
                && (self.fails_from(None, code.at(target), None)
                    || fork.later_siblings().any(|it| self.is_counted(code.at(it))))
        };
        let premise = branch.test().zip(branch.wants()).map(|(test, wanted)| (code.at(test), !wanted));
        target.contains(node)
            && !fork.contains(node)
            && is_same_way()
            && !is_success()
            && !self.fails_from(None, code.at(fork), premise)
            && !is_held_to_account()
    }

    fn exits(&self, function: Expr<'a>) -> &'a [Exit<'a>] {
        if function.node.jumps().len() == 0 {
            return &[];
        } else if let Some(known) = self.early_exits.borrow().get(&function) {
            return known;
        }
        let jumps = function.node.jumps().filter(|it| !it.is(Kind::Throw) && it.function() == Some(function.node));
        let exit = |jump: Node<'a>| {
            // Judging a fork is costly, and needless where no call is left to bypass.
            let is_followed = |target: &Node<'a>| {
                let (fork, last) = (branches(jump).next().map(|it| it.fork), target.calls().next_back());
                fork.zip(last).is_some_and(|(fork, last)| last.id() > jump.id() && !fork.contains(last))
            };
            let target = jump_target(jump).filter(is_followed)?;
            let branch = branches(jump)
                .take_while(|it| it.fork.id() > target.id())
                .find(|&it| self.can_be(it, function, true))?;
            // `if (++seen > 5) break` takes a sample, whatever the items say.
            let is_cap = |test: Node<'a>| !self.awaits_change(test, target);
            if jump.is(Kind::Break) && target.kind().is_loop() && branch.test().is_some_and(is_cap) {
                return None;
            }
            let premise = branch.test().map(|test| function.at(test)).zip(branch.wants());
            let is_live = self.are_taken(branches(jump), function) != Ok(false);
            let ends_test = jump.parent().is_some_and(|block| {
                self.fails(function.at(if block.is(Kind::Block) { block } else { jump }), premise)
            });
            (is_live && !ends_test).then_some(Exit { jump, target, branch })
        };
        let exits = self.keep_all(&jumps.filter_map(exit).collect::<Vec<_>>());
        self.early_exits.borrow_mut().insert(function, exits);
        exits
    }
}
