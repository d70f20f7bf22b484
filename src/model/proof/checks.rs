//! Whether a test checks anything.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use crate::facts::{Kind, Node};
use crate::model::{Call, Detail, Flow, Model, Reached, SkipForm, Summary, Test};
use crate::playwright::{Effect, PackageKind, builtin_fixture};
use crate::resolve::{Expr, Hook, Modifiers, Origin, Reads, Role, Value, Verb, branches};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    None,
    /// Something that cannot be followed might assert.
    Possible,
    Asserted,
}

const MAX_HELPERS: usize = 32;

const STANDARD_GLOBALS: &str = "Array BigInt Blob Boolean Buffer Date Error File FormData Intl JSON Map Math Number \
    Object Promise RegExp Set String Symbol TextDecoder TextEncoder URL URLSearchParams atob btoa clearInterval \
    clearTimeout console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent fetch isNaN parseFloat \
    parseInt performance process setInterval setTimeout structuredClone";

/// Methods of JavaScript's strings, numbers, arrays, dates and promises.
const STANDARD_METHODS: &str = "at catch charAt concat endsWith entries every filter finally find findIndex flat \
    flatMap forEach getTime includes indexOf join keys lastIndexOf map match padEnd padStart pop push reduce replace \
    replaceAll reverse shift slice some sort splice split startsWith substring then toFixed toISOString \
    toLocaleString toLowerCase toString toUpperCase trim unshift values";

fn is_among(names: &str, name: &str) -> bool {
    names.as_bytes().split(|&it| it == b' ').any(|it| it == name.as_bytes())
}

/// False for a node in a closure that `function` only declares, which may never be called.
fn runs_with(function: Node, node: Node) -> bool {
    let mut around = node.ancestors().take_while(|it| it.id() != function.id());
    around.all(|it| {
        !it.is(Kind::Function) || it.parent().is_some_and(|call| matches!(call.kind(), Kind::Call | Kind::New))
    })
}

impl<'a> Model<'a> {
    /// Tells whether a test is skipped or marked fixme on every run.
    pub fn parked(&self) -> impl Fn(&Test<'a>) -> bool {
        let root = self.file.root();
        let scope = |skip: Node<'a>| match skip.function() {
            Some(hook) if matches!(self.role(hook), Role::Hook(_)) => hook.function().unwrap_or(root),
            function => function.unwrap_or(root),
        };
        let skips = self.skips().iter().filter(|it| it.form == SkipForm::Unconditional && it.hidden.is_none());
        let scopes: FxHashSet<_> = skips.map(|skip| scope(skip.node)).collect();
        move |test| {
            let mut around = test.body.map(|body| body.function.node).into_iter().chain(test.entry.ancestors());
            test.modifiers().intersects(Modifiers::SKIP | Modifiers::FIXME)
                || !scopes.is_empty() && around.any(|node| scopes.contains(&node))
        }
    }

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

    /// Each `try` in a test's own body whose `finally` does more than log, with that block.
    pub fn cleanups_in_tests(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let is_work = |node: Node<'a>| {
            let call = self.call(node);
            let is_record =
                call.api().is_some_and(|it| matches!(it.method.name, "screenshot" | "attach" | "outputPath"));
            !is_record && !matches!(call.callee, Value::Expect(_)) && !matches!(call.external(), Some(("console", _)))
        };
        let may_have_any = self.file.source.text().contains("finally");
        let attempts = may_have_any.then(|| self.file.root().subtree().filter(|node| node.is(Kind::Try)));
        let attempts = attempts.into_iter().flatten();
        attempts.filter_map(|attempt| Some((attempt, attempt.child(2)?))).filter(move |&(attempt, finalizer)| {
            self.owner(attempt).is_some_and(|it| self.role(it) == Role::Test) && finalizer.calls().any(is_work)
        })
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
            let mut check = function.jumps().find(|jump| jump.is(Kind::Throw));
            self.reach(function.body().into(), Detail::Any, |inner| {
                check = check.or((self.proof_of(&inner.call) != Proof::None).then_some(function));
                if check.is_some() { Flow::Stop } else { Flow::Enter }
            });
            Vec::from_iter(check)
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
            _ => !is_plain_library_call(call) && !self.only_computes(call) && !self.is_resolve(call.node().first()),
        };
        if might { Proof::Possible } else { Proof::None }
    }

    /// Whether a package's function is called for its result at once, with nothing of the application's.
    fn only_computes(&self, call: &Call<'a>) -> bool {
        let is_used =
            |parent: Node| matches!(parent.kind(), Kind::Declarator | Kind::Assign | Kind::Template | Kind::Property);
        let is_own_data =
            |value: &Value| !value.reads_application() && value.handle().is_none() && value.closure().is_none();
        matches!(call.callee.origin().map(Origin::root), Some(Origin::Package(_)))
            && call.node().parent().is_some_and(is_used)
            && self.arguments(call.expr).iter().all(is_own_data)
    }

    /// The first parameter of the function given to `new Promise`.
    fn is_resolve(&self, callee: Node<'a>) -> bool {
        let parameter = callee.binding().map(|it| it.declaration()).filter(|it| it.is_first_child());
        parameter.and_then(|it| it.parent_of_kind(Kind::Function)).is_some_and(|it| self.role(it) == Role::Executor)
    }

    /// Whether the code has a check written by hand: any `throw` in a test, and elsewhere one that the
    /// application may cause. In a helper, a `catch`
    /// that throws after an action only rewords its failure.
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

/// Whether a callee that is not the suite's own is known to assert nothing.
fn is_plain_library_call(call: &Call) -> bool {
    let name = call.node().first().name();
    match call.callee.origin().map(Origin::root) {
        // `console.assert` only logs.
        Some(Origin::Global("console")) => true,
        _ if name == "expect" || name == "assert" => false,
        Some(Origin::Global(global)) => is_among(STANDARD_GLOBALS, global),
        Some(Origin::Package(package)) => PackageKind::of(package).is_some_and(|kind| kind != PackageKind::Rival),
        Some(_) => true,
        // A schema's `parse` throws at what does not fit.
        None if name == "parse" => false,
        None => {
            call.callee.reads().intersects(Reads::LIBRARY | Reads::NOT_PLAYWRIGHT)
                || call.node().receiver().is_some() && is_among(STANDARD_METHODS, name)
        }
    }
}
