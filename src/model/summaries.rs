//! What holds of a function whoever calls it. A summary is worked out once and shared by all threads.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::{Model, Sink};
use crate::facts::Node;

/// Each summary is a list of calls inside the function or class that it is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Summary {
    /// The calls that hand a parameter on to Playwright.
    HandsOn(Sink),
    /// The waits of a helper that does nothing else.
    OnlySleeps,
    /// A call that leads to an assertion which nothing guards.
    Asserts,
    /// A call that leads to an assertion which a parameter guards.
    GuardsByParameter,
    /// A call that leads to the push of an annotation.
    Annotates,
    /// A call that may lead to the declaration of a test, a group or a hook.
    Declares,
    /// For a model file's own question, under a name of its own.
    Other(&'static str),
}

/// The file's id, the node's id and the kind.
type SharedKey = (u32, u32, Summary);

#[derive(Default)]
struct Shared(RwLock<FxHashMap<SharedKey, Arc<[u32]>>>);

#[derive(Clone, Copy)]
enum State<'a> {
    Known(&'a [Node<'a>]),
    /// It is being worked out at this depth, or rests on one that is. The calls are those found so far.
    Pending(usize, &'a [Node<'a>]),
}

#[derive(Default)]
pub(super) struct Summaries<'a> {
    states: RefCell<FxHashMap<(Node<'a>, Summary), State<'a>>>,
    /// The unfinished ones, and those that rest on them, in the order in which they were begun.
    pending: RefCell<Vec<(Node<'a>, Summary)>>,
    /// The earliest of `pending` that the current one has used.
    rests_on: Cell<Option<usize>>,
    shared: OnceCell<&'a Shared>,
}

impl<'a> Model<'a> {
    /// `compute` must use no context but `owner`'s own code. In a recursion, it finds its own summary empty.
    pub fn summary(&self, kind: Summary, owner: Node<'a>, compute: impl FnOnce() -> Vec<Node<'a>>) -> &'a [Node<'a>] {
        let Summaries { states, pending, rests_on, .. } = &self.summaries;
        let lean_on = |depth: usize| rests_on.set(Some(rests_on.get().map_or(depth, |earlier| earlier.min(depth))));
        let key = (owner, kind);
        match states.borrow().get(&key) {
            Some(&State::Known(calls)) => return calls,
            Some(&State::Pending(depth, calls)) => return (lean_on(depth), calls).1,
            None => {}
        }
        let shared = &self.summaries.shared.get_or_init(|| self.suite.shared(Shared::default)).0;
        let shared_key = (owner.file().id, owner.id(), kind);
        let known = shared.read().unwrap().get(&shared_key).cloned();
        if let Some(ids) = known {
            let calls = self.keep_all(&ids.iter().map(|&id| owner.file().node(id)).collect::<Vec<_>>());
            states.borrow_mut().insert(key, State::Known(calls));
            return calls;
        }

        let depth = pending.borrow().len();
        pending.borrow_mut().push(key);
        states.borrow_mut().insert(key, State::Pending(depth, &[]));
        let outer = rests_on.take();
        let calls = self.keep_all(&self.step(owner, compute).unwrap_or_default());
        // A partial result would differ with the function at which a recursion is entered, so it is never shared.
        match rests_on.replace(outer).filter(|&earlier| earlier < depth) {
            Some(earlier) => {
                lean_on(earlier);
                states.borrow_mut().insert(key, State::Pending(earlier, calls));
            }
            None => {
                pending.borrow_mut().drain(depth..).for_each(|partial| _ = states.borrow_mut().remove(&partial));
                states.borrow_mut().insert(key, State::Known(calls));
                if self.exhausted_at().is_none() {
                    shared.write().unwrap().insert(shared_key, calls.iter().map(|call| call.id()).collect());
                }
            }
        }
        calls
    }
}
