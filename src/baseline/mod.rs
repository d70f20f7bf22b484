//! The baseline: findings that a team has accepted for now, so that only new ones fail a run.

mod extent;
mod file;
mod fingerprint;
mod moves;
mod tokens;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rustc_hash::{FxHashMap, FxHashSet};

pub use fingerprint::{Entry, digest, entries, share_a_file};

use crate::check::Job;
use crate::config;
use crate::finding::{Finding, Outcome};
use crate::rules::{Check, Rule};
use crate::source::{EntryKind, Files, normalize, relative, write_atomically};
use crate::suppress::{self, Pass};

pub const FILE_NAME: &str = "pwlint-baseline.json";

/// Entries by the path of their file, as seen from the baseline's folder.
type ByFile = BTreeMap<String, Vec<Entry>>;

#[derive(Clone)]
pub struct Baseline {
    folder: PathBuf,
    files: ByFile,
}

/// What a run covered. Entries outside it are neither fixed nor dropped.
pub struct Coverage<'a> {
    pub job: Job<'a>,
    pub pass: Pass,
    /// Whether the run looked at everything under the job's paths, and not only at what changed.
    pub is_whole: bool,
}

#[derive(Debug, Default)]
pub struct Tally {
    /// Findings that the baseline took out of the report.
    pub baselined: usize,
    /// Of those, the ones that this run added.
    pub added: usize,
    /// The file and the rule of each entry whose finding is gone.
    pub fixed: Vec<(PathBuf, &'static str)>,
    /// Files whose entries were found under an old name.
    pub moved: usize,
}

/// The nearest folder at or above `path` that holds a baseline or a configuration.
pub fn home<'a>(files: &dyn Files, path: &'a Path) -> Option<&'a Path> {
    path.ancestors().find(|above| [FILE_NAME, config::FILE_NAME].iter().any(|it| files.kind(&above.join(it)).is_some()))
}

impl Baseline {
    /// The nearest baseline at or above `folder`, but not above `pwlint.json`. Empty if there is none yet.
    pub fn load(files: &dyn Files, folder: &Path) -> anyhow::Result<Self> {
        let mut baseline = Self { folder: home(files, folder).unwrap_or(folder).to_owned(), files: ByFile::new() };
        let path = baseline.path();
        if files.kind(&path).is_some() {
            let source = files.source(&path).with_context(|| format!("cannot read {}", path.display()))?;
            baseline.files = file::parse(source)?;
        }
        Ok(baseline)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    pub fn save(&self) -> anyhow::Result<()> {
        let path = self.path();
        write_atomically(&path, file::render(&self.files).as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Takes the accepted findings out of `outcome`, and the fixed entries out of this baseline.
    /// With `accept_new`, the other findings become entries too. Nothing is written.
    pub fn settle(&mut self, outcome: &mut Outcome, coverage: &Coverage, accept_new: bool, tally: &mut Tally) {
        if self.files.is_empty() && !accept_new {
            return;
        }
        let current = self.by_file(&outcome.findings);
        tally.moved += moves::follow(self, &current, coverage);

        let mut is_accepted = vec![false; outcome.findings.len()];
        let mut spare = std::mem::take(&mut self.files);
        for (name, found) in current {
            let mut kept = spare.get_mut(&name).map_or(Vec::new(), |known| pair(known, &found, &mut is_accepted));
            for (index, entry) in found {
                if accept_new && !std::mem::replace(&mut is_accepted[index], true) {
                    kept.push(entry);
                    tally.added += 1;
                }
            }
            self.files.insert(name, kept);
        }
        tally.fixed.extend(self.take_back_unjudged(spare, outcome, coverage));

        tally.baselined += is_accepted.iter().filter(|&&accepted| accepted).count();
        let mut is_accepted = is_accepted.into_iter();
        outcome.findings.retain(|_| is_accepted.next() == Some(false));
    }

    /// The entry of each finding that can have one, with the finding's index.
    fn by_file(&self, findings: &[Finding]) -> BTreeMap<String, Vec<(usize, Entry)>> {
        let mut entries = entries(findings).into_iter().enumerate();
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for group in findings.chunk_by(share_a_file) {
            let entries = entries.by_ref().take(group.len());
            let entries = entries.filter(|(index, _)| !matches!(findings[*index].rule.check, Check::Always));
            files.entry(relative(group[0].place.source.path(), &self.folder)).or_default().extend(entries);
        }
        files
    }

    /// Of the entries that met no finding, keeps those that the run cannot speak for. The others are fixed.
    fn take_back_unjudged(
        &mut self,
        spare: ByFile,
        outcome: &Outcome,
        coverage: &Coverage,
    ) -> Vec<(PathBuf, &'static str)> {
        // A file that could not be read or parsed also hides the findings of those that import it.
        let is_unreadable =
            |rule| matches!(rule, &Rule { check: Check::Always, .. }) && !suppress::RULES.contains(&rule);
        let is_sound = outcome.failures.is_empty() && !outcome.findings.iter().any(|it| is_unreadable(it.rule));
        let judged: FxHashSet<_> = outcome.files.iter().map(|source| source.path()).collect();
        let mut fixed = Vec::new();
        for (name, mut entries) in spare.into_iter().filter(|(_, entries)| !entries.is_empty()) {
            let path = self.absolute(&name);
            if is_sound && (judged.contains(&*path) || coverage.has_lost(&path)) {
                let ran = coverage.rules_on(&path);
                let gone = entries.extract_if(.., |entry| ran.contains_key(entry.rule()));
                fixed.extend(gone.map(|entry| (path.clone(), ran[entry.rule()].name)));
            }
            self.files.entry(name).or_default().append(&mut entries);
        }
        fixed
    }

    fn absolute(&self, name: &str) -> PathBuf {
        normalize(&self.folder.join(name))
    }
}

/// Pairs findings with known entries, which it takes out of `known` and returns.
/// Equal faults pair by their surroundings first, so that it is the copy that is new and not the original.
fn pair(known: &mut Vec<Entry>, found: &[(usize, Entry)], is_accepted: &mut [bool]) -> Vec<Entry> {
    let mut paired = Vec::new();
    for key in [Entry::as_str, Entry::fault] {
        let mut waiting = FxHashMap::<_, Vec<_>>::default();
        for (index, entry) in found.iter().rev().filter(|(index, _)| !is_accepted[*index]) {
            waiting.entry(key(entry)).or_default().push((*index, entry));
        }
        known.retain(|entry| {
            let Some((index, current)) = waiting.get_mut(key(entry)).and_then(Vec::pop) else { return true };
            is_accepted[index] = true;
            paired.push(current.clone());
            false
        });
    }
    paired
}

impl Coverage<'_> {
    fn rules_on(&self, path: &Path) -> FxHashMap<&'static str, &'static Rule> {
        let set = self.job.config.rules_for(path);
        let active = set.active.iter().map(|(rule, _)| *rule);
        active.filter(|rule| self.pass.runs(rule)).map(|rule| (rule.name, rule)).collect()
    }

    /// Whether the run would have judged this file, were it not deleted or free of Playwright code by now.
    fn has_lost(&self, path: &Path) -> bool {
        let Job { files, config, paths, .. } = self.job;
        let is_plain_code = || self.pass == Pass::Check && !config.ignores(path, EntryKind::File);
        self.is_whole
            && paths.iter().any(|named| path.starts_with(named))
            && (files.kind(path).is_none() || is_plain_code())
    }
}
