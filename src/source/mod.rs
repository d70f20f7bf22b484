//! Files as text: where they are read from, how they are decoded, and positions in them.

mod files;
mod listed;
mod path;
mod text;
mod walk;

pub use files::{Disk, EntryKind, Files, Keep, Memory, write_atomically};
pub use listed::Listed;
pub use path::{is_within, normalize, relative, shared_depth};
pub use text::{Position, Source, Span, has_word};
