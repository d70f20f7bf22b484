//! The pool that every parallel stage runs on.

use std::cell::Cell;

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
