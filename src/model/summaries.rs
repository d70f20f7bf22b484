//! What holds of a function whoever calls it. A summary is worked out once and shared by all threads.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Model;
use crate::facts::Node;

/// Each summary is a list of nodes, most often calls, in the file of the code that it is about. There is room for 32.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Summary {
    /// The calls that hand a parameter on to Playwright, by what it is taken for.
    HandsOnSelector,
    HandsOnTestId,
    HandsOnMode,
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
    /// A call that only Playwright code makes.
    UsesPlaywright,
    LastCheckingCall,
    MayCheck,
    HintsAtNarrowing,
    /// Of a variable.
    Pushes,
    /// Of a group or a file.
    Hooks,
    /// Of a file.
    AsksForProject,
    ReadsIdentity,
    UsesTitle,
    /// These three are about a Playwright configuration.
    SelectsByTitle,
    MayReportKeys,
    LimitsToPass,
}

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
}

impl<'a> Model<'a> {
    /// `compute` must use no context but `owner`'s own code. In a recursion, it finds its own summary empty.
    #[inline]
    pub fn summary(&self, kind: Summary, owner: Node<'a>, compute: impl FnOnce() -> Vec<Node<'a>>) -> &'a [Node<'a>] {
        if owner.has_empty_note(kind as u32) { &[] } else { self.summarise(kind, owner, compute) }
    }

    #[inline(never)]
    fn summarise(&self, kind: Summary, owner: Node<'a>, compute: impl FnOnce() -> Vec<Node<'a>>) -> &'a [Node<'a>] {
        let Summaries { states, pending, rests_on } = &self.summaries;
        let lean_on = |depth: usize| rests_on.set(Some(rests_on.get().map_or(depth, |earlier| earlier.min(depth))));
        let key = (owner, kind);
        match states.borrow().get(&key) {
            Some(&State::Known(calls)) => return calls,
            Some(&State::Pending(depth, calls)) => return (lean_on(depth), calls).1,
            None => {}
        }
        if let Some(calls) = owner.noted(kind as u32) {
            let calls = self.keep_all(&calls);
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
                if !calls.is_empty() || self.exhausted_at().is_some() {
                    states.borrow_mut().insert(key, State::Known(calls));
                }
                if self.exhausted_at().is_none() {
                    owner.note(kind as u32, calls);
                }
            }
        }
        calls
    }
}
