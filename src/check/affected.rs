//! Which files a change can alter the findings of.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Job, Scan};
use crate::facts::File;
use crate::source::normalize;

/// The source files under the job's paths that are in `changed` or import one that is, at any depth.
pub fn affected(job: Job, changed: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let scan = Scan::new(job);
    let mut sources = scan.sources(job.paths)?;
    // A deleted file no longer resolves, so a relative import also counts by what it spells.
    let stem = |path: &Path| normalize(path).with_extension("");
    let imports_of = |path: &Path| -> Vec<PathBuf> {
        let specifiers = scan.suite.file(path).into_iter().flat_map(File::specifiers);
        let target = |name: &str| {
            scan.suite
                .resolve(path, name)
                .map(Path::to_owned)
                .or_else(|| name.starts_with('.').then(|| stem(&path.with_file_name(name))))
        };
        specifiers.filter_map(|specifier| target(specifier.name())).collect()
    };

    let mut importers: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    let (mut seen, mut frontier): (FxHashSet<PathBuf>, _) = (sources.iter().cloned().collect(), sources.clone());
    while !frontier.is_empty() {
        let imports: Vec<_> = frontier.par_iter().map(|path| imports_of(path)).collect();
        for (importer, imported) in std::mem::take(&mut frontier).into_iter().zip(imports) {
            for target in imported {
                frontier.extend(seen.insert(target.clone()).then(|| target.clone()));
                importers.entry(target).or_default().push(importer.clone());
            }
        }
    }

    let deleted = changed.iter().filter(|path| job.files.kind(path).is_none()).map(|path| stem(path));
    let mut waiting: Vec<PathBuf> = changed.iter().cloned().chain(deleted).collect();
    let mut reached = FxHashSet::default();
    while let Some(path) = waiting.pop() {
        waiting.extend(importers.remove(&path).unwrap_or_default());
        reached.insert(path);
    }
    sources.retain(|source| reached.contains(source));
    Ok(sources)
}
