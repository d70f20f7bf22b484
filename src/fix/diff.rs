//! Showing a change instead of making it.

use std::path::Path;
use std::time::Duration;

use similar::{Algorithm, TextDiff};

use super::Rewrite;
use crate::source::relative;

impl Rewrite {
    /// A unified diff that `git apply` and `patch -p1` take in `folder`.
    pub fn diff(&self, folder: &Path) -> String {
        let mark = if self.original.byte_order_mark().is_some() { "\u{feff}" } else { "" };
        let (old, new) = (format!("{mark}{}", self.original.text()), format!("{mark}{}", self.text));
        let name = relative(self.original.path(), folder);
        // A tab tells `patch` where a name with spaces ends.
        let end = if name.contains(' ') { "\t" } else { "" };
        unified_diff((&format!("a/{name}{end}"), &old), (&format!("b/{name}{end}"), &new))
    }
}

/// From one name and text to another.
pub fn unified_diff((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    // Past the deadline the diff is still right, only not the shortest.
    let mut settings = TextDiff::configure();
    let lines = settings.algorithm(Algorithm::Patience).timeout(Duration::from_secs(2)).diff_lines(old, new);
    lines.unified_diff().header(old_name, new_name).to_string()
}
