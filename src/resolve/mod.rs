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
mod seeding;
mod text;
mod types;
mod usage;
mod value;
mod variables;

use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;
use std::hash::Hash;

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
/// The same for the bytes that its values take.
const MAX_MEMORY: usize = 100 << 20;
const MEMORY_PER_BYTE: usize = 50;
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

/// `Unknown` while it is being worked out, so that a question that comes back to itself ends.
type Answer<'a> = &'a Cell<Value<'a>>;
type Memory<'a, K> = RefCell<FxHashMap<K, Answer<'a>>>;

pub struct Resolver<'a> {
    pub suite: &'a Suite<'a>,
    arena: &'a Bump,
    pub file: &'a File,
    /// The commonest question, by node: the value of something in this file, in no particular call.
    own_values: Vec<Cell<Option<Answer<'a>>>>,
    /// By the rank of a call in this file.
    own_callees: Vec<Cell<Option<Value<'a>>>>,
    /// By an expression's key, with the question in its free bits.
    values: Memory<'a, (u64, usize)>,
    /// By the address of the object or instance, and the member's name.
    members: Memory<'a, (usize, &'a str)>,
    exports: Memory<'a, (u64, &'a str)>,
    usages: RefCell<FxHashMap<(u64, usize), &'a Cell<usage::Usage<'a>>>>,
    /// The functions whose results are being worked out, innermost last.
    active: RefCell<Vec<Node<'a>>>,
    /// How often one of them has been entered again.
    returns: Cell<usize>,
    steps_left: Cell<usize>,
    nesting: Cell<usize>,
    outermost: Cell<Option<Node<'a>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(suite: &'a Suite<'a>, arena: &'a Bump, file: &'a File) -> Self {
        let calls = file.root().calls().len().min(1_000);
        Self {
            suite,
            arena,
            file,
            own_values: vec![Cell::new(None); file.root().subtree().len()],
            own_callees: vec![Cell::new(None); file.root().calls().len()],
            values: RefCell::new(FxHashMap::with_capacity_and_hasher(calls.max(200), Default::default())),
            members: RefCell::new(FxHashMap::with_capacity_and_hasher(calls.max(200) / 2, Default::default())),
            exports: Default::default(),
            usages: Default::default(),
            active: Default::default(),
            steps_left: Cell::new(MAX_STEPS + file.source.text().len() * STEPS_PER_BYTE),
            returns: Cell::new(0),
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

    /// Counts work that is not evaluation, such as copying text, and checks the memory used so far.
    fn spend(&self, steps: usize) {
        let used = self.arena.allocated_bytes().saturating_sub(self.arena.chunk_capacity());
        let has_room = used < MAX_MEMORY + self.file.source.text().len() * MEMORY_PER_BYTE;
        self.steps_left.set(if has_room { self.steps_left.get().saturating_sub(steps) } else { 0 });
    }

    /// Keeps a value for as long as this file is being checked. It is never dropped.
    pub fn keep<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub fn keep_all<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.spend(values.len() / 4);
        self.arena.alloc_slice_copy(values)
    }

    /// Whether the expression is in this file, and in no particular call.
    #[inline]
    pub fn is_own(&self, expr: Expr<'a>) -> bool {
        expr.env.is_none() && std::ptr::eq(expr.node.file(), self.file)
    }

    /// A shortcut past `remember`, for the commonest question.
    #[inline]
    fn known_value(&self, expr: Expr<'a>) -> Option<Value<'a>> {
        Some(self.own_values.get(expr.node.id() as usize).filter(|_| self.is_own(expr))?.get()?.get())
    }

    #[inline]
    fn remember(&self, expr: Expr<'a>, question: Question, compute: impl FnOnce() -> Value<'a>) -> Value<'a> {
        let (answer, is_new) = if question == Question::Value && self.is_own(expr) {
            let slot = &self.own_values[expr.node.id() as usize];
            let known = slot.get();
            let answer = known.unwrap_or_else(|| self.keep(Cell::new(Value::UNKNOWN)));
            slot.set(Some(answer));
            (answer, known.is_none())
        } else {
            let (node, env) = expr.key();
            self.look_up(&self.values, (node, env | question as usize))
        };
        self.settle((answer, is_new), expr.node, compute)
    }

    #[inline]
    fn remember_in<K: Eq + Hash>(
        &self,
        memory: &Memory<'a, K>,
        key: K,
        about: Node<'a>,
        compute: impl FnOnce() -> Value<'a>,
    ) -> Value<'a> {
        self.settle(self.look_up(memory, key), about, compute)
    }

    /// The answer, and whether it has yet to be worked out.
    #[inline]
    fn look_up<K: Eq + Hash>(&self, memory: &Memory<'a, K>, key: K) -> (Answer<'a>, bool) {
        match memory.borrow_mut().entry(key) {
            Entry::Occupied(known) => (known.get(), false),
            Entry::Vacant(slot) => (slot.insert(self.keep(Cell::new(Value::UNKNOWN))), true),
        }
    }

    #[inline]
    fn settle(
        &self,
        (answer, is_new): (Answer<'a>, bool),
        about: Node<'a>,
        compute: impl FnOnce() -> Value<'a>,
    ) -> Value<'a> {
        if is_new {
            answer.set(self.step(about, compute).unwrap_or(Value::UNKNOWN));
        }
        answer.get()
    }
}

/// A list that is nearly always short, and so spares the heap.
type Few<T> = smallvec::SmallVec<[T; 8]>;

fn address<T>(reference: &T) -> usize {
    std::ptr::from_ref(reference).addr()
}
