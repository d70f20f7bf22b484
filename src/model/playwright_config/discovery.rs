//! Finding a repository's configurations. Those near a file cost a few folder listings, and all of them a walk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::DEFAULT_NAMES;
use super::importing::{imports, mentions};
use super::project::Configuration;
use crate::facts::{File, is_source};
use crate::model::Model;
use crate::source::EntryKind;
use crate::suite::{Memo, Suite};

/// Where configurations are kept under any name.
const FOLDERS: [&str; 3] = ["config", "configs", ".config"];
/// Other tools, whose configurations have `projects` or `testMatch` too.
const TOOLS: [&str; 7] = ["jest", "vite", "eslint", "cypress", "karma", "wdio", "webpack"];

/// Each by a folder.
#[derive(Default)]
struct Found {
    nearest: Memo<OsString, Option<PathBuf>>,
    repository: Memo<OsString, PathBuf>,
    within: Memo<OsString, Vec<Configuration>>,
    below: Memo<OsString, Vec<Configuration>>,
    mentioned: Memo<OsString, FxHashSet<PathBuf>>,
    imported: Memo<OsString, FxHashSet<PathBuf>>,
}

impl<'a> Model<'a> {
    fn found(&self) -> &'a Found {
        self.suite.shared(Found::default)
    }

    /// The nearest `playwright.config` above this file.
    pub(super) fn default_configuration(&self) -> Option<&'a File> {
        let configures = |path: &PathBuf| self.suite.files.kind(path) == Some(EntryKind::File);
        let within = |folder: &Path| {
            let find = || DEFAULT_NAMES.iter().map(|name| folder.join(name)).find(configures);
            self.found().nearest.get(folder.as_os_str(), find).as_deref()
        };
        self.suite.file(self.file.path().ancestors().skip(1).find_map(within)?).ok()
    }

    /// `root` is pwlint's own. Without git, the repository reaches as far up as there are configurations.
    fn repository(&self, root: &Path) -> &'a Path {
        let is_configured =
            |it: &&Path| DEFAULT_NAMES.iter().any(|name| self.suite.files.kind(&it.join(name)).is_some());
        let outermost = || root.ancestors().filter(is_configured).last().unwrap_or(root).to_owned();
        self.found().repository.get(root.as_os_str(), || crate::git::root(root).unwrap_or_else(outermost))
    }

    /// Those in the folders above this file, and in their `config` folders, nearest first.
    pub(super) fn configurations_near(&self, root: &Path) -> impl Iterator<Item = &'a Configuration> + use<'a> {
        let (suite, found, repository) = (self.suite, self.found(), self.repository(root));
        let folders = self.file.path().ancestors().skip(1).take_while(move |folder| folder.starts_with(repository));
        folders.flat_map(move |folder| {
            found.within.get(folder.as_os_str(), || {
                let inner = FOLDERS.iter().flat_map(|name| suite.files.list(&folder.join(name)));
                evaluate(
                    suite,
                    suite.files.list(folder).into_iter().chain(inner).filter(|it| may_configure(it)).collect(),
                )
            })
        })
    }

    pub(super) fn all_configurations(&self, root: &Path) -> &'a [Configuration] {
        let repository = self.repository(root);
        self.found().below.get(repository.as_os_str(), || evaluate(self.suite, self.walk(repository, may_configure)))
    }

    /// Whether a file that some project may take imports this one, and so declares its tests.
    pub(super) fn is_imported_by_tests(&self, root: &Path) -> bool {
        let repository = self.repository(root);
        let tests = || {
            let projects = || self.all_configurations(root).iter().flat_map(|it| &it.projects);
            let mut files = self.walk(repository, is_source);
            files.retain(|path| projects().any(|project| project.takes(path).is_ok()));
            files
        };
        // Parsing every test again is the cost, so their text is asked first.
        let (found, key) = (self.found(), repository.as_os_str());
        found.mentioned.get(key, || mentions(self.suite, tests())).contains(self.file.path())
            && found.imported.get(key, || imports(self.suite, tests())).contains(self.file.path())
    }

    fn walk(&self, folder: &Path, takes: fn(&Path) -> bool) -> Vec<PathBuf> {
        self.suite.files.walk(folder, &|path, kind| kind == EntryKind::Folder || takes(path)).unwrap_or_default()
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn may_configure(path: &Path) -> bool {
    let name = name(path);
    let is_filed = path.parent().is_some_and(|folder| FOLDERS.iter().any(|it| folder.ends_with(it)));
    let is_other = || [".spec.", ".test.", ".d."].iter().any(|it| name.contains(it)) && !name.contains(".config.");
    (name.contains("conf") || name.starts_with("playwright") || is_filed)
        && is_source(path)
        && !is_other()
        && !TOOLS.iter().any(|tool| name.starts_with(tool))
}

fn evaluate<'s>(suite: &'s Suite<'s>, candidates: Vec<PathBuf>) -> Vec<Configuration> {
    let one = |path: &PathBuf| {
        let is_named = name(path).contains("playwright") && name(path).contains("conf");
        // Parsing is the cost, and an application has many files of its own with such names.
        let source = suite.files.source(path).ok()?;
        let has = |words: &[&str]| words.iter().any(|word| source.text().contains(word));
        let is_typed = has(&["playwright/"]) && has(&["defineConfig", "PlaywrightTestConfig"]);
        (is_named || has(&["playwright", "testDir"])).then_some(())?;
        Configuration::evaluate(suite, suite.file(path).ok()?, is_named || is_typed)
    };
    let mut all: Vec<_> = candidates.iter().filter_map(one).collect();
    // A base that others build on, or the one for `merge-reports`, would seem to run every test.
    let is_called =
        |it: &Configuration, words: &[&str]| name(&it.path).split(['.', '-', '_']).any(|it| words.contains(&it));
    let is_base = |it: &Configuration| is_called(it, &["base", "shared", "common"]);
    let paths = if all.iter().any(is_base) { all.iter().map(|it| it.path.clone()).collect() } else { Vec::new() };
    let built_on = imports(suite, paths);
    all.retain(|it| {
        !(is_called(it, &["merge"]) && it.projects.len() == 1 || is_base(it) && built_on.contains(&it.path))
    });
    all
}
