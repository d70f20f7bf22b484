//! Reads the tickets and the plans.

use std::cmp::Reverse;
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::documents::{Plan, Ticket, Unreadable};
use super::shelves::{Shelf, Shelves};
use super::values::words::{has_any, normal};
use crate::source::{EntryKind, Files, Source, normalize, relative, shared_depth};
use crate::sync::record::Record;
use crate::threads::map_ranked;

#[derive(Default)]
pub struct Library {
    pub tickets: Vec<Ticket>,
    pub plans: Vec<Plan>,
    /// The keys that the Xray record knows as tests.
    pub test_keys: Vec<String>,
    pub failures: Vec<String>,
    /// Every document of the project by its file's name, whether or not it is on a shelf.
    by_name: FxHashMap<std::ffi::OsString, Vec<PathBuf>>,
}

/// What a path in a comment or a source line leads to.
pub enum Located {
    At(PathBuf),
    /// Nothing is there, but one file elsewhere has that name.
    Moved(PathBuf),
    Nowhere,
}

/// A record of a run repeats the scenarios of its plan, and often lies beside it.
fn is_log(plan: &Plan) -> bool {
    let title = normal(&plan.document.title);
    has_any(&title, "testing results|test results|execution results|execution report|execution log")
        && !has_any(&title, "plan")
}

impl Library {
    /// `paths` are those of all the project's documents.
    pub fn read(shelves: &Shelves, paths: Vec<PathBuf>) -> anyhow::Result<Self> {
        let mut library = Self::default();
        let shelved: Vec<_> =
            paths.par_iter().filter_map(|path| Some((path.clone(), shelves.shelf_of(path)?))).collect();
        library.add(shelves, &shelved);
        for path in paths {
            library.by_name.entry(path.file_name().unwrap_or_default().to_owned()).or_default().push(path);
        }
        if let Some(record) = Record::load(shelves.config, shelves.files)? {
            let is_test = |it: &crate::sync::record::Entry| matches!(it, crate::sync::record::Entry::Test(_));
            library.test_keys =
                record.entries.iter().filter(|it| is_test(it.1)).map(|it| it.0.as_str().to_owned()).collect();
            library.plans.extend(Some(Plan::of_record(&record)).filter(|it| !it.scenarios.is_empty()));
        }
        Ok(library)
    }

    /// Reads the files that tests and plans name, unless they are read already.
    pub fn add_named(&mut self, shelves: &Shelves, mut paths: Vec<PathBuf>, shelf: Shelf) {
        paths.sort_unstable();
        paths.dedup();
        let is_new = |path: &PathBuf| {
            let is_read = shelves.shelf_of(path).is_some() && self.named_like(path).contains(path);
            !is_read && !shelves.config.excludes(path, EntryKind::File)
        };
        let mut new: Vec<_> = paths.into_par_iter().filter(is_new).map(|path| (path, shelf)).collect();
        new.retain(|(path, _)| self.plans.iter().all(|it| it.document.path() != path));
        self.add(shelves, &new);
    }

    fn add(&mut self, shelves: &Shelves, paths: &[(PathBuf, Shelf)]) {
        enum Read {
            Ticket(Ticket),
            Plan(Plan),
        }
        let name = |path: &Path| relative(path, &shelves.config.root);
        let sources: Vec<_> = paths.par_iter().map(|it| shelves.files.source(&it.0).map(Arc::new)).collect();
        let read = |((path, shelf), source): (&(PathBuf, Shelf), io::Result<Arc<Source>>)| {
            let source = source.map_err(|error| format!("cannot read {}: {error}", name(path)))?;
            let document = match shelf {
                Shelf::Tickets => Ticket::read(&source).map(Read::Ticket),
                Shelf::Plans => Plan::read(&source).map(Read::Plan),
            };
            document.map_err(|Unreadable { span, reason }| {
                format!("cannot read {}:{}: {reason}", name(path), source.line(span.start))
            })
        };
        let largest_first = |it: &(_, io::Result<Arc<Source>>)| Reverse(it.1.as_ref().map_or(0, |it| it.text().len()));
        for document in map_ranked(paths.iter().zip(sources), largest_first, read) {
            match document {
                Ok(Read::Ticket(ticket)) => self.tickets.push(ticket),
                Ok(Read::Plan(plan)) if is_log(&plan) => {}
                Ok(Read::Plan(plan)) => self.plans.push(plan),
                Err(failure) => self.failures.push(failure),
            }
        }
    }

    fn named_like(&self, path: &Path) -> &[PathBuf] {
        path.file_name().and_then(|name| self.by_name.get(name)).map_or(&[], Vec::as_slice)
    }

    /// A written path may start at any folder above the file that holds it, or at another project's root.
    pub fn locate(&self, files: &dyn Files, written: &str, from: &Path) -> Located {
        let written = PathBuf::from(written.replace('\\', "/").replace("%20", " ").trim_start_matches('/'));
        let namesakes = self.named_like(&written);
        let places = || from.ancestors().skip(1).map(|folder| normalize(&folder.join(&written)));
        let nearest = || {
            let tail = normalize(&written);
            let ending_so = || namesakes.iter().filter(|it| it.ends_with(&tail));
            let most = ending_so().map(|it| shared_depth(it, from)).max()?;
            let mut nearest = ending_so().filter(|it| shared_depth(it, from) == most);
            nearest.next().filter(|_| nearest.next().is_none()).cloned()
        };
        // Nearly every path is the end of a document's, which is quicker to see than to put each place together.
        let is_above = |home: &&str| home.ends_with(MAIN_SEPARATOR) && from.to_string_lossy().starts_with(home);
        let home = |it: &PathBuf| Some(it.to_str()?.strip_suffix(written.to_str()?).filter(is_above)?.len());
        let found =
            (namesakes.iter().filter_map(|it| Some((home(it)?, it))).max_by_key(|it| it.0).map(|it| it.1.clone()))
                .or_else(|| places().find(|it| files.kind(it) == Some(EntryKind::File)))
                .or_else(nearest);
        match (found, namesakes) {
            (Some(path), _) => Located::At(path),
            (None, [only]) => Located::Moved(only.clone()),
            (None, _) => Located::Nowhere,
        }
    }
}

impl Located {
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::At(path) | Self::Moved(path) => Some(path),
            Self::Nowhere => None,
        }
    }
}
