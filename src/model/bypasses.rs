//! The assertions of a file, its own or its helpers', that a guard can bypass.

use super::{Call, Detail, Flow, Guard, Model};
use crate::facts::{Kind, Node};
use crate::resolve::{Expr, Role, Value};

pub struct Bypass<'a> {
    /// The assertion, or the call in this file that leads to it.
    pub call: Node<'a>,
    pub assertion: Node<'a>,
    pub guard: Guard<'a>,
}

impl<'a> Model<'a> {
    pub fn bypasses(&self) -> impl Iterator<Item = Bypass<'a>> {
        self.calls.iter().filter_map(|call| {
            let bypass = |assertion: Node<'a>, guard| Bypass { call: call.node(), assertion, guard };
            if call.is_assertion() {
                let guard = self.guard(call).filter(|_| !self.is_retried_by_another(call.node()))?;
                return Some(bypass(call.node(), guard));
            }
            call.function()?;
            let under_guard = || {
                let guard = self.guard(call).filter(|_| !self.is_retried_by_another(call.node()))?;
                Some((self.sure_assertion(call)?, guard))
            };
            under_guard().or_else(|| self.bypass_by_argument(call)).map(|(assertion, guard)| bypass(assertion, guard))
        })
    }

    /// The first assertion behind a call that no guard of its own, and no callback of the call, answers for.
    fn sure_assertion(&self, call: &Call<'a>) -> Option<Node<'a>> {
        let mut found = None;
        self.reach(self.called_body(call)?, Detail::Any, |reached| {
            let counts = reached.call.is_assertion() && !call.node().contains(reached.call.node());
            found =
                Some(reached.call.node()).filter(|_| counts && reached.path().all(|step| self.guard(&step).is_none()));
            if found.is_some() { Flow::Stop } else { Flow::Enter }
        });
        found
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
        call.node().arguments().any(|argument| self.holds_answer(self.value(argument), 2)).then_some(())?;
        let given = self.guarded_in(self.called_body(call)?);
        given.first()?;
        // What is guarded whatever the arguments is reported in the helper.
        let anyway = self.guarded_in(self.body_of(call.function()?));
        let is_new = |(assertion, guard): &(Node, Guard)| {
            !call.node().contains(*assertion) && !anyway.iter().any(|(_, known)| known.at == guard.at)
        };
        given.into_iter().find(is_new)
    }

    fn holds_answer(&self, value: Value<'a>, depth: usize) -> bool {
        let in_members =
            || self.entries(value).is_some_and(|all| all.iter().any(|entry| self.holds_answer(entry.1, depth - 1)));
        // A large literal is a table of constants.
        value.reads_application()
            || depth > 0 && matches!(value, Value::Object(literal) if literal.node.child(16).is_none()) && in_members()
    }

    fn guarded_in(&self, body: Expr<'a>) -> Vec<(Node<'a>, Guard<'a>)> {
        let mut guarded = Vec::new();
        self.reach(body, Detail::Any, |reached| {
            if reached.call.is_assertion() {
                guarded.extend(
                    reached.path().filter_map(|call| self.guard(&call)).map(|guard| (reached.call.node(), guard)),
                );
            }
            Flow::Enter
        });
        guarded
    }
}
