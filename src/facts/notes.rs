//! Room beside a file's facts for what later stages work out about it, once for all threads.
//!
//! Most answers are read without a lock, because every spec asks about the same few helpers.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{OnceLock, RwLock};

use rustc_hash::FxHashMap;

use super::Node;

pub(super) struct Notes {
    /// By specifier.
    links: Box<[OnceLock<Option<usize>>]>,
    /// By node, a bit for each question whose answer is an empty list.
    empty: OnceLock<Box<[AtomicU32]>>,
    /// The other answers, by node and question.
    lists: RwLock<FxHashMap<(u32, u32), Vec<u32>>>,
}

impl Notes {
    pub fn new(specifiers: usize) -> Self {
        Self { links: vec![OnceLock::new(); specifiers].into(), empty: OnceLock::new(), lists: Default::default() }
    }
}

impl<'a> Node<'a> {
    /// Where a specifier leads, as `find` says the first time.
    pub fn link(self, find: impl FnOnce() -> Option<usize>) -> Option<usize> {
        let rank = self.file().tables.specifiers.binary_search(&self.id()).ok()?;
        *self.file().notes.links[rank].get_or_init(find)
    }

    /// Notes the nodes of this file that answer one of 32 questions about this node.
    pub fn note(self, question: u32, answer: &[Node<'a>]) {
        let Notes { empty, lists, .. } = &self.file().notes;
        if answer.is_empty() {
            let empty = empty.get_or_init(|| self.file().root().subtree().map(|_| AtomicU32::new(0)).collect());
            empty[self.id() as usize].fetch_or(1 << question, Ordering::Relaxed);
        } else {
            lists.write().unwrap().insert((self.id(), question), answer.iter().map(|node| node.id()).collect());
        }
    }

    #[inline]
    pub fn has_empty_note(self, question: u32) -> bool {
        let empty = self.file().notes.empty.get();
        empty.is_some_and(|empty| empty[self.id() as usize].load(Ordering::Relaxed) & 1 << question != 0)
    }

    /// An answer that is not empty.
    pub fn noted(self, question: u32) -> Option<Vec<Node<'a>>> {
        let lists = self.file().notes.lists.read().unwrap();
        Some(lists.get(&(self.id(), question))?.iter().map(|&id| self.file().node(id)).collect())
    }
}
