//! Following a file that was moved or renamed, so that its debt does not come back as new findings.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Baseline, Coverage, Entry};

/// Gives each file that has findings but no entries those of a deleted file: one with the very same faults in the
/// same surroundings, or else the only one with the same file name. Returns how many files it followed.
pub fn follow(baseline: &mut Baseline, current: &BTreeMap<String, Vec<(usize, Entry)>>, coverage: &Coverage) -> usize {
    let is_newcomer = |(name, found): &(&String, &Vec<_>)| !found.is_empty() && !baseline.files.contains_key(*name);
    let newcomers: Vec<_> = current.iter().filter(is_newcomer).collect();
    if newcomers.is_empty() {
        return 0;
    }
    let (mut by_faults, mut by_name) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for (name, entries) in baseline.files.iter().rev() {
        let path = baseline.absolute(name);
        if coverage.job.files.kind(&path).is_none() {
            let ran = coverage.rules_on(&path);
            by_faults.entry(sorted(entries.iter().filter(|it| ran.contains_key(it.rule())))).or_default().push(name);
            by_name.entry(file_name(name)).or_default().push(name);
        }
    }
    let mut moves = Vec::new();
    for (name, found) in newcomers {
        let same_faults = by_faults.get_mut(&sorted(found.iter().map(|(_, entry)| entry))).and_then(Vec::pop);
        let same_name = by_name.get(file_name(name)).filter(|old| old.len() == 1).map(|old| old[0]);
        moves.extend(same_faults.or(same_name).map(|old| (same_faults.is_none(), old.clone(), name.clone())));
    }
    // Where two files claim one, the match by faults comes first.
    moves.sort();
    let mut count = 0;
    for (_, old, new) in moves {
        if let Some(entries) = baseline.files.remove(&old) {
            baseline.files.insert(new, entries);
            count += 1;
        }
    }
    count
}

fn sorted<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<&'a str> {
    let mut entries: Vec<_> = entries.map(Entry::as_str).collect();
    entries.sort_unstable();
    entries
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
