//! Fixes: how a rule describes one, how they are applied in memory until none is left, and how files are saved.

mod apply;
mod builder;
mod diff;
mod overlay;
mod passes;
mod save;
mod syntax;

use std::sync::Arc;

pub use builder::Fixer;
pub use diff::unified_diff;
pub use passes::{Plan, plan};
pub use save::Unsaved;
pub use syntax::{can_await, is_operand, quote};

use crate::source::Source;

/// One file before and after its fixes.
pub struct Rewrite {
    pub original: Arc<Source>,
    pub text: String,
    /// How many fixes were applied.
    pub fixes: usize,
}
