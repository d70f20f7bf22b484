//! The pool that every parallel stage runs on.

use std::cell::Cell;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::resolve::STACK_BYTES;

/// Enough to parse and evaluate a file without a new stack being mapped for it.
const POOL_STACK_BYTES: usize = 2 * STACK_BYTES;

thread_local!(static IS_AWAITED: Cell<bool> = const { Cell::new(false) });

/// Runs a command with this thread as one of the pool's, so that no stage waits to be handed over.
pub fn run<T>(command: impl FnOnce() -> T) -> T {
    // This fails only if a pool exists already, which works as well, a little slower.
    _ = rayon::ThreadPoolBuilder::new().stack_size(POOL_STACK_BYTES).use_current_thread().build_global();
    stacker::grow(POOL_STACK_BYTES, command)
}

/// Maps items in parallel, and keeps their order. They are begun by rising `rank`, so that long work need not come last.
pub fn map_ranked<I: Send, T: Send, R: Ord>(
    items: impl IntoIterator<Item = I>,
    rank: impl Fn(&I) -> R,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut queue: Vec<_> = items.into_iter().enumerate().collect();
    let results: Vec<_> = queue.iter().map(|_| Mutex::new(None)).collect();
    queue.sort_by_cached_key(|(_, item)| rank(item));
    queue.into_iter().par_bridge().for_each(|(index, item)| *results[index].lock().unwrap() = Some(work(item)));
    results.into_iter().filter_map(|result| result.into_inner().unwrap()).collect()
}

/// Runs work that other threads may be blocked on.
pub fn awaited<T>(work: impl FnOnce() -> T) -> T {
    let was_awaited = IS_AWAITED.replace(true);
    let result = work();
    IS_AWAITED.set(was_awaited);
    result
}

/// Awaited work must not fork: while it waited for its parts, rayon could hand it a task that waits for it.
pub fn may_fork() -> bool {
    !IS_AWAITED.get()
}
