//! Whether a test checks anything.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use crate::facts::{Kind, Node};
use crate::model::{Call, Detail, Flow, Model, Reached, Summary, Test};
use crate::playwright::{Effect, builtin_fixture};
use crate::resolve::{Expr, Hook, Reads, Value, Verb, branches};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    None,
    /// Something that cannot be followed might assert.
    Possible,
    Asserted,
}

const MAX_HELPERS: usize = 32;

/// False for a node in a closure that `function` only declares, which may never be called.
fn runs_with(function: Node, node: Node) -> bool {
    let mut around = node.ancestors().take_while(|it| it.id() != function.id());
    around.all(|it| {
        !it.is(Kind::Function) || it.parent().is_some_and(|call| matches!(call.kind(), Kind::Call | Kind::New))
    })
}

impl<'a> Model<'a> {
    /// What the test's body proves, with what its hooks and fixtures assert once it has ended. What they assert
    /// before it is about the set-up. `counts` names more calls that are to count as assertions.
    pub fn proof(&self, test: &Test<'a>, counts: &dyn Fn(&Call<'a>) -> bool) -> Proof {
        let Some(body) = test.body else { return Proof::Possible };
        let function = body.function.node;
        if self.owns(function) && self.has_matcher(function) || self.last_check(function, MAX_HELPERS).is_some() {
            return Proof::Asserted;
        }
        let own = self.proof_in(self.body_of(body), counts, Proof::Possible);
        let asserts = |code: Expr<'a>| self.proof_in(code, counts, Proof::Asserted) == Proof::Asserted;
        if own == Proof::None && self.epilogues(test, function).any(asserts) { Proof::Asserted } else { own }
    }

    fn has_matcher(&self, region: Node<'a>) -> bool {
        let from = self.assertions.partition_point(|it| it.node().id() < region.id());
        self.assertions.get(from).is_some_and(|it| region.contains(it.node()) && runs_with(region, it.node()))
    }

    /// The last assertion that a function can make whatever it is given, itself or through so many helpers.
    pub(super) fn last_check(&self, function: Node<'a>, helpers: usize) -> Option<Call<'a>> {
        let first = self.call(self.last_checking_call(function)?);
        let inner = |call: &Call<'a>| Some(self.call(self.checking_call_behind(call)?));
        std::iter::successors(Some(first), inner).take(helpers + 1).find(Call::is_assertion)
    }

    fn last_checking_call(&self, function: Node<'a>) -> Option<Node<'a>> {
        let is_exit = |jump: &Node<'a>| jump.is(Kind::Return) && jump.function() == Some(function);
        let exit = function.jumps().filter(is_exit).find(|&exit| self.outside_choice(exit) != Some(true));
        let end = exit.map_or(u32::MAX, |exit| exit.span().end);
        function.calls().rev().filter(|node| node.span().start < end).find(|&node| {
            let call = self.call(node);
            (call.is_assertion() || self.checking_call_behind(&call).is_some())
                && runs_with(function, node)
                && self.outside_choice(node) != Some(false)
        })
    }

    /// Whether only the settings and the application choose the branches around a node, and no caller can.
    /// `None` if it is in no branch.
    fn outside_choice(&self, node: Node<'a>) -> Option<bool> {
        let outside = Reads::SETTINGS | Reads::APPLICATION | Reads::LIBRARY | Reads::NOT_PLAYWRIGHT;
        let mut around = branches(node).peekable();
        around.peek()?;
        Some(around.all(|branch| self.is_taken(branch, node.into()).is_err_and(|reads| outside.contains(reads))))
    }

    fn checking_call_behind(&self, call: &Call<'a>) -> Option<Node<'a>> {
        let helper = call.function()?.function.node;
        let find = || Vec::from_iter(self.last_checking_call(helper));
        self.summary(Summary::LastCheckingCall, helper, find).first().copied()
    }

    /// The `afterEach` hooks, and what follows `use` in the suite's own fixtures that the test asks for.
    fn epilogues(&self, test: &Test<'a>, function: Node<'a>) -> impl Iterator<Item = Expr<'a>> {
        let hooks = self.hooks_of(test).filter(|it| it.hook == Hook::AfterEach).filter_map(|it| it.body);
        let wanted = function.parameters().take(1).flat_map(Node::children).map(Node::name);
        let own = wanted.filter(|name| builtin_fixture(name).is_none());
        let teardowns = own.filter_map(|name| self.fixture_function(test.runner, name)).flat_map(|fixture| {
            let body = self.body_of(fixture);
            let provide = fixture.function.node.parameters().nth(1).and_then(Node::binding);
            let provided = provide.and_then(|it| it.reads().next()).map_or(u32::MAX, |it| it.span().end);
            body.node.calls().filter(move |it| it.span().start >= provided).map(move |it| body.at(it))
        });
        hooks.map(|hook| self.body_of(hook)).chain(teardowns)
    }

    /// Looks no further once the proof is `enough`.
    fn proof_in(&self, code: Expr<'a>, counts: &dyn Fn(&Call<'a>) -> bool, enough: Proof) -> Proof {
        let mut proof = if self.throws_on_answer(code, true) { Proof::Possible } else { Proof::None };
        // Checks come last, so the search starts there.
        let parts: Vec<_> = if code.node.is(Kind::Block) { code.node.children().collect() } else { vec![code.node] };
        let mut entered = FxHashSet::default();
        for part in parts.into_iter().rev() {
            if proof >= enough {
                break;
            }
            let is_complete = self.reach(code.at(part), Detail::Every, |reached| {
                let call = &reached.call;
                proof = proof.max(if counts(call) { Proof::Asserted } else { self.proof_of(call) });
                match self.plain_invocation(call).is_none_or(|it| entered.insert(it))
                    && !self.is_idle_recursion(reached)
                {
                    _ if proof >= enough => Flow::Stop,
                    true => Flow::Enter,
                    false => Flow::Pass,
                }
            });
            proof = proof.max(if is_complete { Proof::None } else { Proof::Possible });
        }
        proof
    }

    /// Whether a helper calls itself, and would check nothing whatever it were given.
    fn is_idle_recursion(&self, reached: &Reached<'_, 'a>) -> bool {
        let Some(helper) = reached.call.function() else { return false };
        let function = helper.function.node;
        let find = || {
            let throw = function.jumps().find(|jump| jump.is(Kind::Throw));
            let check = || self.first_reached(function.body().into(), |inner| self.proof_of(inner) != Proof::None);
            Vec::from_iter(throw.or_else(|| check().map(|_| function)))
        };
        let is_open = reached.trail.iter().filter_map(Call::function).any(|it| it.function.node == function);
        is_open && self.summary(Summary::MayCheck, function, find).is_empty()
    }

    /// A hash that calls share if they give one helper the same plain values, and so reach the same code.
    fn plain_invocation(&self, call: &Call<'a>) -> Option<u64> {
        let mut hasher = FxHasher::default();
        std::ptr::hash(call.function()?, &mut hasher);
        for argument in self.arguments(call.expr) {
            std::mem::discriminant(argument).hash(&mut hasher);
            match argument {
                Value::Undefined | Value::Null => {}
                Value::Bool(truth) => truth.hash(&mut hasher),
                Value::Number(number) => number.to_bits().hash(&mut hasher),
                Value::Text(text) => text.value.hash(&mut hasher),
                Value::Handle(handle) => (handle.kind as u8).hash(&mut hasher),
                _ => return None,
            }
        }
        Some(hasher.finish())
    }

    /// What a call proves by itself, apart from the calls that it leads to.
    pub(super) fn proof_of(&self, call: &Call<'a>) -> Proof {
        if call.is_assertion() {
            return Proof::Asserted;
        }
        let is_unread = |index| {
            let callback = self.argument(call.expr, index);
            callback.closure().is_none() && !callback.reads().contains(Reads::LIBRARY)
        };
        let might = match call.callee {
            Value::Function(closure) => {
                let body = closure.function.node.body();
                let throws = || self.called_body(call).is_some_and(|body| self.throws_on_answer(body, false));
                call.is_chosen || body.is(Kind::Missing) || body.jumps().any(|it| it.is(Kind::Throw)) && throws()
            }
            Value::Method(&(_, method)) => {
                method.effect == Effect::Evaluate && call.node().jumps().any(|jump| jump.is(Kind::Throw))
            }
            Value::Runner(runner) => runner.verb == Verb::Abort || runner.verb == Verb::Step && is_unread(1),
            Value::Expect(_) | Value::Class(_) => false,
            _ if call.node().is(Kind::New) => false,
            _ if matches!(call.node().first().name(), "forEach" | "map" | "then") => is_unread(0),
            _ => !self.cannot_assert(call),
        };
        if might { Proof::Possible } else { Proof::None }
    }

    /// Whether the code has a check written by hand: any `throw` in a test, and elsewhere one that the
    /// application may cause. In a helper, a `catch` that throws after an action only rewords its failure.
    fn throws_on_answer(&self, code: Expr<'a>, is_test: bool) -> bool {
        let is_check = |throw: Node<'a>| {
            if let Some(handler) = branches(throw).find(|branch| branch.fork.is(Kind::Try)) {
                return !self.acts(code.at(handler.fork.first()));
            }
            let about_setup = Reads::SETTINGS | Reads::CONSTRUCTION;
            match self.are_taken(branches(throw), code) {
                Ok(is_taken) => is_taken && self.can_run(code.at(throw)),
                Err(reads) => reads.contains(Reads::APPLICATION) || !reads.intersects(about_setup),
            }
        };
        code.node.jumps().filter(|jump| jump.is(Kind::Throw)).any(|throw| is_test || is_check(throw))
    }
}
