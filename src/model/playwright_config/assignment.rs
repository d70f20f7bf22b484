//! Which projects run a test.

use std::cell::{LazyCell, OnceCell};
use std::ops::Deref;
use std::path::Path;

use super::patterns::{Answer, Pattern};
use super::project::{Configuration, Project};
use crate::facts::{File, Node};
use crate::model::{Model, Summary, Test};
use crate::playwright::selector::HOLE;
use crate::resolve::Value;
use crate::source::{has_word, is_within, relative};

/// The setting that keeps a test from a project, in the order that Playwright applies them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exclusion {
    TestDir,
    TestMatch,
    TestIgnore,
    Grep,
    GrepInvert,
}

/// A test, and what there is to say about the projects that run it.
pub struct Placed<'a, T> {
    pub test: Test<'a>,
    /// Where a finding about it sits in this file.
    pub at: Node<'a>,
    pub verdict: T,
}

/// A test's titles, worked out on demand: only a project with a `grep` asks for them.
type Titles<'t> = &'t dyn Deref<Target = String>;

/// The answer, unless a setting certainly says no.
type Taken = Result<Answer, Exclusion>;

fn require(answer: Answer, setting: Exclusion) -> Taken {
    if answer == Answer::No { Err(setting) } else { Ok(answer) }
}

impl Project {
    pub(super) fn takes(&self, file: &Path) -> Taken {
        let holds = self.folders.iter().map(|it| it.as_ref().map_or(Answer::Maybe, |it| is_within(file, it).into()));
        let held = require(Answer::agreed(holds), Exclusion::TestDir)?;
        let path = file.to_string_lossy();
        let path = if cfg!(windows) { path.replace('\\', "/").into() } else { path };
        let matched = require(self.test_match.matches(&path), Exclusion::TestMatch)?;
        Ok(held.min(matched).min(require(!self.test_ignore.matches(&path), Exclusion::TestIgnore)?))
    }
}

/// A project as it stands to one file. The first project settles most questions, so the others stay unmatched.
pub(super) struct Offer<'a> {
    configuration: &'a Configuration,
    project: &'a Project,
    file: &'a Path,
    taken: OnceCell<Taken>,
    /// What `grep` sees before the titles.
    prefix: OnceCell<String>,
}

impl<'a> Offer<'a> {
    fn all(configuration: &'a Configuration, file: &'a Path) -> impl Iterator<Item = Self> {
        configuration.projects.iter().map(move |project| Self {
            configuration,
            project,
            file,
            taken: OnceCell::new(),
            prefix: OnceCell::new(),
        })
    }

    fn runs(&self, titles: Titles) -> Taken {
        let (Configuration { root, tags, .. }, project) = (self.configuration, self.project);
        let file = (*self.taken.get_or_init(|| project.takes(self.file)))?;
        let title = match (&project.grep, &project.grep_invert) {
            (Pattern::Always(_), Pattern::Always(_)) => String::new(),
            _ => {
                let path = || root.as_ref().map_or(HOLE.into(), |root| relative(self.file, root));
                let prefix = self.prefix.get_or_init(|| format!("{} {} {tags}", project.name, path()));
                [prefix.as_str(), titles.as_str()].concat()
            }
        };
        let matched = require(project.grep.matches(&title), Exclusion::Grep)?;
        Ok(file.min(matched).min(require(!project.grep_invert.matches(&title), Exclusion::GrepInvert)?))
    }
}

impl<'a> Model<'a> {
    /// The projects of the near configurations, nearest first.
    fn offers(&self, root: &Path) -> &[Offer<'a>] {
        let all = || self.configurations_near(root).flat_map(|it| Offer::all(it, self.file.path())).collect();
        self.configured.offers.get_or_init(all)
    }

    /// The tests that no project of any configuration runs, each with the project that comes closest.
    pub fn orphans(&self, root: &Path) -> Vec<Placed<'a, (&'a Project, Exclusion)>> {
        let file = self.file.path();
        let left_by = |further: &[Offer<'a>]| {
            self.place_tests(|titles| {
                let refusals = self
                    .offers(root)
                    .iter()
                    .chain(further)
                    .map(|offer| Some((offer.project, offer.runs(titles).err()?)));
                refusals.collect::<Option<Vec<_>>>()?.into_iter().rev().max_by_key(|refusal| refusal.1)
            })
        };
        if self.tests().next().is_none() {
            return Vec::new();
        }
        // The near ones settle nearly every file, and spare a one-file run the walk.
        let nearest = self.offers(root).first().map(|offer| offer.configuration);
        if nearest.is_some() && left_by(&[]).is_empty() {
            return Vec::new();
        }
        let mut orphans =
            left_by(&Vec::from_iter(self.all_configurations(root).iter().flat_map(|it| Offer::all(it, file))));
        let furthest = orphans.iter().map(|it| it.verdict.1).max();
        if furthest == Some(Exclusion::TestDir) && nearest.is_none_or(|it| self.has_own_package(&it.path))
            || furthest.is_some_and(|it| it < Exclusion::Grep) && self.is_imported_by_tests(root)
        {
            orphans.clear();
        }
        orphans
    }

    /// For each test of this file, the projects of the near configurations that may run it.
    pub fn projects_running(&self, root: &Path) -> impl Fn(&Test<'a>) -> Vec<&'a Project> {
        let offers = self.offers(root);
        move |test| {
            let titles = LazyCell::new(|| self.titles(test));
            offers.iter().filter(|offer| offer.runs(&titles).is_ok()).map(|offer| offer.project).collect()
        }
    }

    /// A package without a configuration can be run with Playwright's defaults.
    fn has_own_package(&self, configuration: &Path) -> bool {
        let mut between = self.file.path().ancestors().skip(1).take_while(|folder| !configuration.starts_with(folder));
        between.any(|folder| self.suite.files.kind(&folder.join("package.json")).is_some())
    }

    /// The tests that two projects of one configuration run in the same way.
    pub fn double_runs(&self, root: &Path) -> Vec<Placed<'a, [&'a Project; 2]>> {
        if self.tests().next().is_none() {
            return Vec::new();
        }
        let mut found = Vec::new();
        let by_configuration = self.offers(root).chunk_by(|a, b| std::ptr::eq(a.configuration, b.configuration));
        for offers in by_configuration.filter(|offers| !offers[0].configuration.alike.is_empty()) {
            found.extend(self.place_tests(|titles| {
                let runs = |at: &usize| offers[*at].runs(titles) == Ok(Answer::Yes);
                let both = offers[0].configuration.alike.iter().find(|pair| pair.iter().all(runs))?;
                Some(both.map(|at| offers[at].project))
            }));
        }
        if found.is_empty() || self.asks_for_its_project(self.file) { Vec::new() } else { found }
    }

    /// Code that reads the project's name can do something else in each.
    fn asks_for_its_project(&self, file: &'a File) -> bool {
        let is_own = |file: &&File| !file.path().iter().any(|part| part == "node_modules");
        let asks = || {
            let mut imported = file.specifiers().filter_map(|specifier| self.suite.import(specifier)).filter(is_own);
            has_word(file.source.text(), "project.name") || imported.any(|it| self.asks_for_its_project(it))
        };
        !self.summary(Summary::AsksForProject, file.root(), || Vec::from_iter(asks().then(|| file.root()))).is_empty()
    }

    fn place_tests<T>(&self, judge: impl Fn(Titles) -> Option<T>) -> Vec<Placed<'a, T>> {
        let place = |&test: &Test<'a>| {
            let verdict = judge(&LazyCell::new(|| self.titles(&test)))?;
            let at = if self.owns(test.site) { test.anchor() } else { test.entry.first() };
            Some(Placed { test, at, verdict })
        };
        self.tests().filter_map(place).collect()
    }

    /// As `grep` sees them: outermost first, each followed by its declared tags.
    fn titles(&self, test: &Test<'a>) -> String {
        let mut levels = vec![(test.title, test.details)];
        levels.extend(test.groups().map(|group| (group.title, group.details)));
        let mut words = Vec::new();
        for (title, details) in levels.into_iter().rev() {
            let tags = self.member(details, "tag");
            let parts = std::iter::once(title).chain(tags.as_list().unwrap_or(std::slice::from_ref(&tags)).to_vec());
            let written = |part: Value| part.text().map_or(HOLE.into(), |text| text.value.to_owned());
            words.extend(parts.filter(|part| !part.is_nullish()).map(written));
        }
        words.join(" ")
    }
}
