//! Checks and fixes in turn, in memory, until no fix is left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::apply::apply;
use super::overlay::Overlay;
use super::{Rewrite, Unsaved};
use crate::check::{self, Job};
use crate::facts::File;
use crate::finding::{Finding, Outcome};
use crate::source::Source;

/// Only fixes that overlap need another pass, so a file that is still changing after so many never settles.
const MAX_PASSES: usize = 64;

pub struct Plan {
    /// By path.
    pub rewrites: Vec<Rewrite>,
    /// Files that have fixes and stay as they are.
    pub refused: BTreeMap<PathBuf, Unsaved>,
    /// What a check finds once the rewrites are saved.
    pub remaining: Outcome,
}

/// Works out what fixing makes of the files of `first`, the outcome of a check of `job`. Nothing is written.
/// `wanted` picks the findings whose fixes are to be applied.
pub fn plan(job: Job, first: Outcome, wanted: impl Fn(&Outcome) -> Vec<Finding>) -> anyhow::Result<Plan> {
    let all: Vec<_> = first.files.iter().map(|source| source.path().to_owned()).collect();
    let mut overlay = Overlay { below: job.files, rewrites: BTreeMap::new() };
    let mut refused = BTreeMap::new();
    let first_failures = first.failures.clone();
    let (mut outcome, mut covers_all, mut pass) = (first, true, 0);
    loop {
        pass += 1;
        let findings = wanted(&outcome);
        let by_file = findings.chunk_by(|left, right| Arc::ptr_eq(&left.place.source, &right.place.source));
        let by_file: Vec<_> = by_file.filter(|file| !refused.contains_key(file[0].place.source.path())).collect();
        let results: Vec<_> = by_file.par_iter().map(|file| (&file[0].place.source, fix_once(file, pass))).collect();

        let mut changed = Vec::new();
        for (source, result) in results {
            let path = source.path().to_owned();
            match result {
                Ok((text, fixes)) => {
                    let blank = || Rewrite { original: Arc::clone(source), text: String::new(), fixes: 0 };
                    let rewrite = overlay.rewrites.entry(path.clone()).or_insert_with(blank);
                    (rewrite.text, rewrite.fixes) = (text, rewrite.fixes + fixes);
                    changed.push(path);
                }
                Err(reason) => {
                    changed.extend(overlay.rewrites.remove(&path).map(|_| path.clone()));
                    refused.insert(path, reason);
                }
            }
        }
        if changed.is_empty() && covers_all {
            break;
        }
        // A fix can alter the findings of the files that import it, so the last pass covers them all again.
        covers_all = changed.is_empty() || changed.len() == all.len();
        outcome = check::run(Job { files: &overlay, paths: if covers_all { &all } else { &changed }, ..job })?;
    }
    // A file that could not be read is not among those that were checked again.
    outcome.failures = Vec::from_iter(BTreeSet::from_iter(outcome.failures.into_iter().chain(first_failures)));
    Ok(Plan { rewrites: overlay.rewrites.into_values().collect(), refused, remaining: outcome })
}

/// The new text of the file that these findings are in, and how many of their fixes it holds.
fn fix_once(findings: &[Finding], pass: usize) -> Result<(String, usize), Unsaved> {
    let source = &findings[0].place.source;
    let rules = || Vec::from_iter(BTreeSet::from_iter(findings.iter().map(|finding| finding.rule.name))).join(", ");
    if source.is_lossy() {
        return Err(Unsaved::InvalidBytes);
    }
    if pass > MAX_PASSES {
        return Err(Unsaved::NeverSettles(rules()));
    }
    let (text, fixes) = apply(source.text(), findings.iter().filter_map(|finding| finding.fix.as_ref()).collect());
    match File::parse(Source::decode(source.path().to_owned(), text.as_bytes())).unreadable {
        Some(_) => Err(Unsaved::WouldNotParse(rules())),
        None => Ok((text, fixes)),
    }
}
