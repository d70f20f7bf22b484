//! Looking at a repository, without changing it.

mod documents;
mod hooks;
mod keys;
mod project;
mod suite;

pub use documents::{Documents, traced};
pub use hooks::{Hooks, Husky};
pub use keys::Convention;
pub use project::{Manager, Project};
pub use suite::Suite;

use std::collections::BTreeSet;
use std::path::Path;

/// The places that lie inside no other, sorted.
fn outermost(places: impl IntoIterator<Item = String>) -> Vec<String> {
    let places: BTreeSet<String> = places.into_iter().collect();
    let is_inner = |place: &str| place.match_indices('/').any(|(at, _)| places.contains(&place[..at]));
    places.iter().filter(|place| !is_inner(place)).cloned().collect()
}

/// A relative file path up to its first folder that has one of these names.
fn up_to_folder<'a>(path: &'a str, names: &[&str]) -> Option<&'a str> {
    let is_named = |folder: &&str| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        names.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    path.match_indices('/').map(|(at, _)| &path[..at]).find(is_named)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|it| extension.eq_ignore_ascii_case(it)))
}
