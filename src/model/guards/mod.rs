//! What lets the application's own answer bypass a piece of code while the test still passes.

mod catches;
mod decisions;
mod exits;
mod notes;

pub(super) use decisions::Decision;
pub(super) use exits::Exit;

use super::{Call, Model};
use crate::facts::{Kind, Node};
use crate::resolve::{Branch, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardKind {
    /// An `if`, `switch`, ternary, `&&`, `||` or `??`.
    Branch,
    /// An earlier `return`, `continue` or `break`.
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
                (None, Kind::Try) if let Some(jump) = catches::overriding_return(parent, child) => {
                    guard(GuardKind::Swallowed, jump)
                }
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
                        None if role == Role::Catch && self.can_miss_handler(parent, call) => {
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
        // On a way that fails anyway, the assertion is the way to fail. One that notes that it ran may be held to that.
        !others_fail && !self.fails_from(Some(arm), code.at(fork), premise(true)) && !self.is_counted(code.at(arm))
    }
}
