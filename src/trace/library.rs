//! Finds and reads the tickets and the plans.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::documents::{Plan, Ticket, Unreadable, stem};
use super::values::words::{has_any, normal};
use super::{PLAN_FOLDERS, TICKET_FOLDERS};
use crate::config::{Config, Globs};
use crate::source::{EntryKind, Files, Source, normalize, relative};
use crate::sync::record::Record;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Tickets,
    Plans,
}

/// Where documents are looked for.
pub struct Shelves<'a> {
    config: &'a Config,
    files: &'a dyn Files,
    tickets: Option<Globs>,
    plans: Option<Globs>,
}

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

impl<'a> Shelves<'a> {
    pub fn new(config: &'a Config, files: &'a dyn Files) -> anyhow::Result<Self> {
        let globs =
            |patterns: &Option<Vec<String>>| patterns.as_ref().map(|it| Globs::new(&config.root, it)).transpose();
        let tickets = globs(&config.trace.tickets).context("invalid glob for tickets")?;
        Ok(Self { config, files, tickets, plans: globs(&config.trace.plans).context("invalid glob for plans")? })
    }

    pub fn shelf_of(&self, path: &Path) -> Option<Shelf> {
        if !is_document(path) || self.config.excludes(path, EntryKind::File) {
            return None;
        }
        let name = stem(path).to_ascii_lowercase();
        let is_guide = name == "readme" || name.trim_matches('_') == "template" || name.ends_with("-template");
        let named = |globs: &Option<Globs>| {
            globs.as_ref().is_some_and(|it| it.matches(path)) && (!is_guide || self.is_spelled_out(path))
        };
        let usual = |globs: &Option<Globs>, folders| globs.is_none() && !is_guide && self.is_below(path, folders);
        let is_synced = || {
            !is_guide
                && path.starts_with(self.config.jira.folder_in(&self.config.root))
                && (self.tickets.is_none() || self.is_synced(path))
        };
        match () {
            () if named(&self.tickets) => Some(Shelf::Tickets),
            () if named(&self.plans) => Some(Shelf::Plans),
            () if usual(&self.tickets, TICKET_FOLDERS) || is_synced() => Some(Shelf::Tickets),
            () => usual(&self.plans, PLAN_FOLDERS).then_some(Shelf::Plans),
        }
    }

    /// What `sync` has fetched is a ticket wherever the others are said to be.
    fn is_synced(&self, path: &Path) -> bool {
        self.files.source(path).is_ok_and(|it| it.text().lines().take(3).any(|line| line == "generator: pwlint sync"))
    }

    /// Whether a pattern ends in the file's own name.
    fn is_spelled_out(&self, path: &Path) -> bool {
        let mut patterns = self.config.trace.tickets.iter().chain(&self.config.trace.plans).flatten();
        patterns.any(|it| Path::new(it).file_name() == path.file_name())
    }

    /// Whether the path is in one of these folders, at the root or beside a Playwright configuration.
    fn is_below(&self, path: &Path, folders: &[&str]) -> bool {
        let has_configuration = |home: &Path| {
            let names = ["ts", "js", "mts", "mjs", "cts", "cjs"].map(|it| format!("playwright.config.{it}"));
            names.iter().any(|name| self.files.kind(&home.join(name)).is_some())
        };
        path.ancestors().skip(1).any(|folder| {
            let is_named =
                folder.file_name().is_some_and(|name| folders.iter().any(|it| name.eq_ignore_ascii_case(it)));
            is_named
                && folder.starts_with(&self.config.root)
                && folder.parent().is_some_and(|home| home == self.config.root || has_configuration(home))
        })
    }

    /// Where it looked, for the message that nothing was there.
    pub fn describe(&self) -> String {
        let list = |patterns: &Option<Vec<String>>, folders: &[&str]| match patterns {
            Some(patterns) => patterns.join(", "),
            None => folders.iter().map(|it| format!("{it}/")).collect::<Vec<_>>().join(", "),
        };
        let (tickets, plans) =
            (list(&self.config.trace.tickets, TICKET_FOLDERS), list(&self.config.trace.plans, PLAN_FOLDERS));
        format!("In {} it looked for tickets in {tickets} and for plans in {plans}.", self.config.root.display())
    }

    pub fn walk(&self) -> anyhow::Result<Vec<PathBuf>> {
        let root = &self.config.root;
        let keep =
            |path: &Path, kind| (kind == EntryKind::Folder || is_document(path)) && !self.config.excludes(path, kind);
        let mut paths = self.files.walk(root, &keep).with_context(|| format!("cannot read {}", root.display()))?;
        // A walk of the root misses what git ignores and what lies outside, though it is asked for by name.
        let patterns = self.config.trace.tickets.iter().chain(&self.config.trace.plans).flatten();
        let fixed = |pattern: &String| {
            pattern.split(['/', '\\']).take_while(|it| !it.contains(['*', '?', '{', '['])).collect::<Vec<_>>().join("/")
        };
        let mut bases: Vec<PathBuf> = patterns.map(|it| normalize(&root.join(fixed(it)))).collect();
        bases.push(self.config.jira.folder_in(root));
        bases.extend(TICKET_FOLDERS.iter().chain(PLAN_FOLDERS).map(|it| root.join(it)));
        for base in bases {
            match self.files.kind(&base) {
                Some(EntryKind::File) => paths.push(base),
                Some(EntryKind::Folder) if !paths.iter().any(|it| it.starts_with(&base)) => {
                    paths.extend(
                        self.files.walk(&base, &keep).with_context(|| format!("cannot read {}", base.display()))?,
                    );
                }
                _ => {}
            }
        }
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }
}

/// A record of a run repeats the scenarios of its plan, and often lies beside it.
fn is_log(plan: &Plan) -> bool {
    let title = normal(&plan.document.title);
    has_any(&title, "testing results|test results|execution results|execution report|execution log")
        && !has_any(&title, "plan")
}

fn is_document(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["md", "markdown", "txt", "feature"].iter().any(|known| it.eq_ignore_ascii_case(known)))
}

impl Library {
    pub fn read(shelves: &Shelves) -> anyhow::Result<Self> {
        let paths = shelves.walk()?;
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
        let read = |(path, shelf): &(PathBuf, Shelf)| {
            let name = || relative(path, &shelves.config.root);
            let source: Arc<Source> =
                shelves.files.source(path).map_err(|error| format!("cannot read {}: {error}", name()))?.into();
            let document = match shelf {
                Shelf::Tickets => Ticket::read(&source).map(Read::Ticket),
                Shelf::Plans => Plan::read(&source).map(Read::Plan),
            };
            document.map_err(|Unreadable { span, reason }| {
                format!("cannot read {}:{}: {reason}", name(), source.line(span.start))
            })
        };
        for document in paths.par_iter().map(read).collect::<Vec<_>>() {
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
        let tail = normalize(&written);
        let mut ending_so = namesakes.iter().filter(|it| it.ends_with(&tail));
        let found = places()
            .find(|it| namesakes.binary_search(it).is_ok())
            .or_else(|| places().find(|it| files.kind(it) == Some(EntryKind::File)))
            .or_else(|| ending_so.next().filter(|_| ending_so.next().is_none()).cloned());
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
