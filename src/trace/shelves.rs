//! Where tickets and plans are kept.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::documents::{EXTENSIONS, stem};
use super::{PLAN_FOLDERS, TICKET_FOLDERS};
use crate::config::{Config, Globs};
use crate::source::{EntryKind, Files, normalize};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Tickets,
    Plans,
}

/// Where documents are looked for.
pub struct Shelves<'a> {
    pub config: &'a Config,
    pub files: &'a dyn Files,
    tickets: Option<Globs>,
    plans: Option<Globs>,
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

fn is_document(path: &Path) -> bool {
    path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(&known[1..])))
}
