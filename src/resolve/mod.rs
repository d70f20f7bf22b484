//! What an expression is, across files, without running it.
//!
//! Values are worked out on demand and remembered. Each checked file gets its own [`Resolver`], so that its
//! findings cannot depend on what another thread evaluated first. `Value::Unknown` is an honest answer.

mod branches;
mod builtins;
mod calls;
mod classes;
mod expect;
mod expressions;
mod frame;
mod globals;
mod guesses;
mod imports;
mod members;
mod operators;
mod runner;
mod text;
mod types;
mod usage;
mod value;
mod variables;

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use branches::{Branch, always_leaves, branches, jump_target};
pub use classes::Instance;
pub use expect::{Expect, ExpectStage};
pub use frame::{Arguments, Closure, Env, Expr};
pub use operators::compare;
pub use runner::{Hook, Modifiers, Runner, Verb};
pub use text::Text;
pub use usage::Role;
pub use value::{ApiCall, Handle, Origin, Reads, Value};

use crate::facts::{File, Node};
use crate::suite::Suite;

/// How many evaluations one file may need, beyond so many for each of its bytes.
pub const MAX_STEPS: usize = 8_000_000;
const STEPS_PER_BYTE: usize = 20;
/// How many evaluations may wait for each other.
pub const MAX_NESTING: usize = 2_000;
/// The stack that a thread needs for that.
pub const STACK_BYTES: usize = 32 << 20;

/// Which question about a node an answer is remembered for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Value,
    /// Which assignments reach a use of a variable.
    Reaching,
    Export,
    OpenInstance,
    Type,
}

pub struct Resolver<'a> {
    pub suite: &'a Suite<'a>,
    arena: &'a Bump,
    values: RefCell<FxHashMap<(Expr<'a>, Question), Value<'a>>>,
    /// By the address of the object or instance, and the member's name.
    members: RefCell<FxHashMap<(usize, &'a str), Value<'a>>>,
    exports: RefCell<FxHashMap<(Node<'a>, &'a str), Value<'a>>>,
    usages: RefCell<FxHashMap<Expr<'a>, usage::Usage<'a>>>,
    /// The functions whose results are being worked out, innermost last.
    active: RefCell<Vec<Node<'a>>>,
    steps_left: Cell<usize>,
    nesting: Cell<usize>,
    outermost: Cell<Option<Node<'a>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(suite: &'a Suite<'a>, arena: &'a Bump, file: &'a File) -> Self {
        let calls = file.root().calls().len();
        Self {
            suite,
            arena,
            values: RefCell::new(FxHashMap::with_capacity_and_hasher(calls, Default::default())),
            members: Default::default(),
            exports: Default::default(),
            usages: Default::default(),
            active: Default::default(),
            steps_left: Cell::new(MAX_STEPS + file.source.text().len() * STEPS_PER_BYTE),
            nesting: Cell::new(0),
            outermost: Cell::new(None),
        }
    }

    /// The expression at which a limit was reached. From there on, every value is unknown.
    pub fn exhausted_at(&self) -> Option<Node<'a>> {
        self.outermost.get().filter(|_| self.steps_left.get() == 0)
    }

    /// Runs one step of work about `node`, unless a limit has been reached.
    #[inline]
    pub fn step<T>(&self, node: Node<'a>, work: impl FnOnce() -> T) -> Option<T> {
        let (steps_left, nesting) = (self.steps_left.get().checked_sub(1)?, self.nesting.get());
        if nesting == 0 {
            self.outermost.set(Some(node));
        }
        self.steps_left.set(if nesting < MAX_NESTING { steps_left } else { 0 });
        self.nesting.set(nesting + 1);
        let result = work();
        self.nesting.set(nesting);
        Some(result)
    }

    /// Counts work that is not evaluation, such as copying text.
    fn spend(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
    }

    /// Keeps a value for as long as this file is being checked. It is never dropped.
    pub fn keep<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub fn keep_all<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.spend(values.len() / 4);
        self.arena.alloc_slice_copy(values)
    }

    /// A question that comes back to itself finds `Unknown`.
    fn remember(&self, expr: Expr<'a>, question: Question, compute: impl FnOnce() -> Value<'a>) -> Value<'a> {
        self.remember_in(&self.values, (expr, question), expr.node, compute)
    }

    #[inline]
    fn remember_in<K: Copy + Eq + std::hash::Hash>(
        &self,
        memory: &RefCell<FxHashMap<K, Value<'a>>>,
        key: K,
        about: Node<'a>,
        compute: impl FnOnce() -> Value<'a>,
    ) -> Value<'a> {
        match memory.borrow_mut().entry(key) {
            std::collections::hash_map::Entry::Occupied(known) => return *known.get(),
            std::collections::hash_map::Entry::Vacant(slot) => slot.insert(Value::UNKNOWN),
        };
        let value = self.step(about, compute).unwrap_or(Value::UNKNOWN);
        memory.borrow_mut().insert(key, value);
        value
    }
}

fn address<T>(reference: &T) -> usize {
    std::ptr::from_ref(reference).addr()
}
