//! `--staged` and `--since`: from what git says has changed to what is checked and reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::check::{self, Job};
use crate::finding::{Finding, Outcome};
use crate::playwright::has_spec_name;
use crate::source::{EntryKind, Files, Listed};
use crate::suppress::Pass;
use crate::{baseline, config, git};

pub struct Changes {
    /// Deleted files too.
    paths: BTreeSet<PathBuf>,
    is_commit: bool,
}

impl Changes {
    /// What the next commit changes, and the files as it will hold them.
    pub fn staged(folder: &Path) -> anyhow::Result<(Self, Box<dyn Files>)> {
        // Right after `pwlint init`, neither file is tracked yet.
        let (index, paths) = git::Index::open(root(folder, "--staged")?, &[config::FILE_NAME, baseline::FILE_NAME])?;
        Ok((Self { paths: paths.into_iter().collect(), is_commit: true }, Box::new(index)))
    }

    pub fn since(folder: &Path, revision: &str) -> anyhow::Result<(Self, Box<dyn Files>)> {
        let paths = git::changed_since(&root(folder, "--since")?, revision)?;
        Ok((Self { paths: paths.into_iter().collect(), is_commit: false }, Box::new(Listed::default())))
    }

    /// The changed files under the job's paths, and the files that import them.
    pub fn files_to_check(&self, job: Job) -> anyhow::Result<Vec<PathBuf>> {
        let changed = Vec::from_iter(self.paths.iter().cloned());
        // Playwright refuses to import a spec, so the usual commit needs no search for importers.
        let mut files =
            if changed.iter().all(|path| has_spec_name(path)) { changed } else { check::affected(job, &changed)? };
        files.retain(|file| {
            job.paths.iter().any(|named| file.starts_with(named)) && job.files.kind(file) == Some(EntryKind::File)
        });
        Ok(files)
    }

    /// Drops the findings that these changes have no part in.
    pub fn narrow(&self, outcome: &mut Outcome, pass: Pass, files: &dyn Files) {
        let is_involved = |finding: &Finding| {
            let mut places = finding.related.iter().map(|related| &related.place).chain([&finding.place]);
            places.any(|place| self.paths.contains(place.source.path()))
        };
        match pass {
            // A commit answers for a file that only imports it where the finding's trail leads into the commit.
            Pass::Check if self.is_commit => outcome.findings.retain(is_involved),
            Pass::Check => {}
            // One edit to a ticket can break links anywhere, so trace findings are reported all or not at all.
            Pass::Trace => {
                let is_concerned = outcome.files.iter().any(|file| self.paths.contains(file.path()))
                    || outcome.findings.iter().any(is_involved)
                    || self.paths.iter().any(|path| files.kind(path).is_none());
                if !is_concerned {
                    outcome.findings.clear();
                }
            }
        }
    }
}

fn root(folder: &Path, option: &str) -> anyhow::Result<PathBuf> {
    git::root(folder)
        .with_context(|| format!("{option} needs git, and {} is not in a git repository", folder.display()))
}
