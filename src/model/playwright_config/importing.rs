//! The repository's files that some files import, at any depth.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::suite::{Suite, signs};

pub fn imports(suite: &Suite, files: Vec<PathBuf>) -> FxHashSet<PathBuf> {
    follow(suite, files, |path, found| {
        suite.file(path).into_iter().flat_map(|file| file.specifiers()).for_each(|specifier| found(specifier.name()));
    })
}

/// The same without parsing, and so with the imports in comments and strings too.
pub fn mentions(suite: &Suite, files: Vec<PathBuf>) -> FxHashSet<PathBuf> {
    follow(suite, files, |path, found| {
        suite.files.source(path).iter().flat_map(|source| signs::specifiers(source.text())).for_each(found);
    })
}

fn follow(
    suite: &Suite,
    mut waiting: Vec<PathBuf>,
    specifiers: impl Fn(&Path, &mut dyn FnMut(&str)),
) -> FxHashSet<PathBuf> {
    let mut imported = FxHashSet::default();
    while let Some(path) = waiting.pop() {
        specifiers(&path, &mut |specifier| {
            if let Some(target) = suite.resolve(&path, specifier).filter(|target| !imported.contains(*target))
                && !target.iter().any(|part| part == "node_modules")
            {
                imported.insert(target.to_owned());
                waiting.push(target.to_owned());
            }
        });
    }
    imported
}
