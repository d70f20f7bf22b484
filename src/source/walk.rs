//! Walks a folder on disk, leaving out what git ignores.
//!
//! `ignore`'s own walker starts threads and probes each folder for ignore files, which takes as long as
//! checking a small suite does. Its matcher does the hard part here.

use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::Listed;
use super::files::{EntryKind, Keep, is_never_entered};

/// The ignore rules of one folder, and those of the folders above it.
struct Rules<'a> {
    own: Gitignore,
    above: Option<&'a Rules<'a>>,
}

impl Rules<'_> {
    fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut nearest_first = std::iter::successors(Some(self), |rules| rules.above);
        let verdict =
            nearest_first.find_map(|rules| Some(rules.own.matched(path, is_folder)).filter(|it| !it.is_none()));
        verdict.is_some_and(|verdict| verdict.is_ignore())
    }
}

/// A file that is missing, or a line that is no valid glob, hides nothing.
fn read_rules(folder: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    builder.add(folder.join(".git/info/exclude"));
    builder.add(folder.join(".gitignore"));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

pub fn walk(disk: &Listed, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>> {
    let is_parallel = crate::threads::may_fork();
    let repository = folder.ancestors().position(|above| above.join(".git").exists());
    let above: Vec<_> = folder.ancestors().skip(1).take(repository.unwrap_or(0)).collect();
    let mut found = below_rules(&above, None, &|rules| enter(disk, folder, rules, keep, is_parallel))?;
    found.sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    Ok(found)
}

/// Runs `then` with the rules of `folders`, which are listed nearest first.
fn below_rules<T>(folders: &[&Path], above: Option<&Rules>, then: &dyn Fn(Option<&Rules>) -> T) -> T {
    match folders.split_last() {
        Some((outermost, nearer)) => below_rules(nearer, Some(&Rules { own: read_rules(outermost), above }), then),
        None => then(above),
    }
}

fn enter(
    disk: &Listed,
    folder: &Path,
    above: Option<&Rules>,
    keep: Keep,
    is_parallel: bool,
) -> io::Result<Vec<PathBuf>> {
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", folder.display()));
    let (mut files, mut folders, mut has_rules) = (Vec::new(), Vec::new(), false);
    for entry in disk.entries(folder).map_err(named)?.iter() {
        has_rules |= entry.name == ".gitignore" || entry.name == ".git";
        let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + entry.name.len());
        path.extend([folder, entry.name.as_ref()]);
        // Playwright does not follow symbolic links either.
        match entry.kind {
            Some(EntryKind::Folder) if !is_never_entered(&path) && keep(&path, EntryKind::Folder) => folders.push(path),
            Some(EntryKind::File) if keep(&path, EntryKind::File) => files.push(path),
            _ => {}
        }
    }
    let own = has_rules.then(|| Rules { own: read_rules(folder), above });
    let rules = own.as_ref().or(above);
    files.retain(|file| rules.is_none_or(|rules| !rules.ignore(file, false)));
    folders.retain(|inner| rules.is_none_or(|rules| !rules.ignore(inner, true)));
    let descend = |inner: &PathBuf| enter(disk, inner, rules, keep, is_parallel);
    let below: io::Result<Vec<_>> =
        if is_parallel { folders.par_iter().map(descend).collect() } else { folders.iter().map(descend).collect() };
    files.extend(below?.into_iter().flatten());
    Ok(files)
}
