//! The pool that every parallel stage runs on.

use std::sync::Once;

use crate::resolve::STACK_BYTES;

/// Starts the pool with stacks on which a file can be parsed and evaluated without a new one being mapped for it.
pub fn start() {
    static STARTED: Once = Once::new();
    // This fails only if a pool exists already, which works as well, a little slower.
    STARTED.call_once(|| _ = rayon::ThreadPoolBuilder::new().stack_size(2 * STACK_BYTES).build_global());
}
