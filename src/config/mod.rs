//! `pwlint.json` and the selection of rules.

mod document;
mod file;
mod globs;
mod rule_set;
mod schema;
mod selection;

use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use anyhow::Context;
use rustc_hash::FxHashMap;

pub use document::Invalid;
pub use file::{ApiSettings, TestIdSettings};
pub use globs::Globs;
pub use rule_set::RuleSet;
pub use schema::schema;
pub use selection::{Selection, nearest, unknown_rule};

use crate::rules::Rule;
use crate::source::{EntryKind, Files, Source};
use rule_set::Layer;

pub const FILE_NAME: &str = "pwlint.json";

/// The configuration of one run, with `--only` applied.
pub struct Config {
    /// The folder of `pwlint.json`, or the working folder without one. Globs and paths start here.
    pub root: PathBuf,
    pub trace: crate::trace::Settings,
    pub jira: crate::sync::JiraSettings,
    pub xray: crate::sync::XraySettings,
    pub api: ApiSettings,
    pub test_ids: TestIdSettings,
    include: Option<Globs>,
    ignore: Option<Globs>,
    base: Layer,
    overrides: Vec<Override>,
    only: Option<Selection>,
    /// The rules of a file that no override matches.
    rules: Arc<RuleSet>,
    /// The rules of other files, by the indices of the overrides that match.
    overridden: RwLock<FxHashMap<Vec<usize>, Arc<RuleSet>>>,
}

struct Override {
    files: Globs,
    rules: Layer,
}

impl Config {
    pub fn defaults(root: PathBuf) -> Self {
        Self {
            root,
            trace: Default::default(),
            jira: Default::default(),
            xray: Default::default(),
            api: Default::default(),
            test_ids: Default::default(),
            include: None,
            ignore: None,
            base: Layer::new(),
            overrides: Vec::new(),
            only: None,
            rules: Arc::new(RuleSet::new(&[], None)),
            overridden: RwLock::default(),
        }
    }

    /// The nearest `pwlint.json` in `folder` or above it.
    pub fn find(files: &dyn Files, folder: &Path) -> Option<PathBuf> {
        folder.ancestors().map(|above| above.join(FILE_NAME)).find(|path| files.kind(path).is_some())
    }

    /// The configuration that applies in `folder`: the nearest file's, or the defaults.
    pub fn load(files: &dyn Files, folder: &Path) -> anyhow::Result<Self> {
        match Self::find(files, folder) {
            Some(path) => Self::read(files, &path),
            None => Ok(Self::defaults(folder.to_owned())),
        }
    }

    pub fn read(files: &dyn Files, path: &Path) -> anyhow::Result<Self> {
        let source = files.source(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::parse(source)?)
    }

    pub fn parse(source: Source) -> Result<Self, Invalid> {
        file::parse(&Arc::new(source))
    }

    /// Runs exactly these rules, whatever their levels. `None` goes by the levels.
    pub fn select(mut self, only: Option<Selection>) -> Self {
        self.rules = Arc::new(RuleSet::new(&[&self.base], only.as_ref()));
        Self { only, overridden: RwLock::default(), ..self }
    }

    /// The rules as they apply where no override does.
    pub fn base_rules(&self) -> &RuleSet {
        &self.rules
    }

    pub fn rules_for(&self, path: &Path) -> Arc<RuleSet> {
        let matching: Vec<_> = (0..self.overrides.len()).filter(|&at| self.overrides[at].files.matches(path)).collect();
        if matching.is_empty() {
            return Arc::clone(&self.rules);
        }
        if let Some(rules) = self.overridden.read().unwrap().get(&matching) {
            return Arc::clone(rules);
        }
        let overrides = matching.iter().map(|&at| &self.overrides[at].rules);
        let layers: Vec<_> = std::iter::once(&self.base).chain(overrides).collect();
        let rules = Arc::new(RuleSet::new(&layers, self.only.as_ref()));
        self.overridden.write().unwrap().insert(matching, Arc::clone(&rules));
        rules
    }

    /// Whether the rule runs on any file.
    pub fn may_run(&self, rule: &Rule) -> bool {
        let mut settings = self.overrides.iter().flat_map(|it| &it.rules);
        self.rules.severity(rule).is_some() || self.only.is_none() && settings.any(|setting| setting.turns_on(rule))
    }

    /// Whether the configuration leaves this file of code, or all code in this folder, out.
    pub fn ignores(&self, path: &Path, kind: EntryKind) -> bool {
        let is_included = |include: &Globs| match kind {
            EntryKind::File => include.matches(path),
            EntryKind::Folder => include.may_hold(path),
        };
        self.excludes(path, kind) || !self.include.as_ref().is_none_or(is_included) && path.starts_with(&self.root)
    }

    /// Whether `ignore` names this file or folder. Unlike `include`, it applies to tickets and plans too.
    pub fn excludes(&self, path: &Path, kind: EntryKind) -> bool {
        self.ignore.as_ref().is_some_and(|ignore| match kind {
            EntryKind::File => ignore.matches(path),
            EntryKind::Folder => ignore.covers(path),
        })
    }
}
