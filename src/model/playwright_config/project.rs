//! A configuration's projects, with what they inherit, as plain data that all threads share.

use std::path::{Path, PathBuf};

use bumpalo::Bump;

use super::patterns::{Answer, Pattern};
use super::way::{self, Way};
use crate::facts::{File, Kind, Node};
use crate::finding::Place;
use crate::model::Model;
use crate::playwright::selector::HOLE;
use crate::resolve::{Reads, Value};
use crate::source::normalize;
use crate::suite::Suite;

pub const TEST_ID_ATTRIBUTE: &str = "data-testid";

pub struct Configuration {
    pub path: PathBuf,
    /// Where the files' part of a title starts.
    pub root: Option<PathBuf>,
    /// Those that it gives every test, each followed by a space.
    pub tags: String,
    /// One that cannot be known has unknown settings.
    pub projects: Vec<Project>,
    /// The pairs of them that run tests in the same way.
    pub alike: Vec<[usize; 2]>,
}

pub struct Project {
    /// A hole if it is not known.
    pub name: String,
    pub place: Place,
    /// Whether a plain `playwright test` runs it, whatever the environment.
    pub always_runs: bool,
    /// Each possible `testDir`.
    pub folders: Vec<Option<PathBuf>>,
    pub test_match: Pattern,
    pub test_ignore: Pattern,
    pub grep: Pattern,
    pub grep_invert: Pattern,
    pub dependencies: Option<Vec<String>>,
    pub way: Option<Way>,
    pub test_id_attributes: Option<Vec<String>>,
}

/// The objects that a setting may come from. The first that defines it wins.
pub struct Layers<'m, 'a> {
    pub model: &'m Model<'a>,
    pub objects: Vec<Value<'a>>,
    /// The settings that the file changes after writing them.
    changed: &'m [&'a str],
}

impl<'a> Layers<'_, 'a> {
    pub fn get(&self, key: &'a str) -> Value<'a> {
        if self.changed.contains(&key) {
            return Value::UNKNOWN;
        }
        first_defined(self.model, self.objects.iter().map(|&object| setting(self.model, object, key)))
    }

    fn under(&self, objects: &[Value<'a>]) -> Self {
        Self { objects: [objects, &self.objects].concat(), ..*self }
    }

    fn folders(&self, base: &Path) -> Vec<Option<PathBuf>> {
        let folder = |form: Value| if form.is_nullish() { Some(base.into()) } else { Some(base.join(form.as_str()?)) };
        self.get("testDir").forms().map(|form| folder(form).map(|path: PathBuf| normalize(&path))).collect()
    }

    fn strings(&self, key: &'a str) -> Option<Vec<String>> {
        let value = Some(self.get(key)).filter(|value| value.forms().count() == 1)?;
        self.model.one_or_many(value).map(|item| item.as_str().map(String::from)).collect()
    }

    fn test_id_attributes(&self) -> Option<Vec<String>> {
        let each = self.objects.iter().map(|&object| setting(self.model, object, "use"));
        let value = first_defined(self.model, each.map(|options| setting(self.model, options, "testIdAttribute")));
        let mut names = Vec::new();
        for form in value.forms() {
            names.push(match form {
                Value::Undefined => TEST_ID_ATTRIBUTE,
                _ => form.as_str()?,
            });
        }
        Some(names.into_iter().map(String::from).collect())
    }
}

fn first_defined<'a>(model: &Model<'a>, values: impl Iterator<Item = Value<'a>>) -> Value<'a> {
    let mut possible = Vec::new();
    for value in values {
        possible.extend(value.forms().filter(|form| !matches!(form, Value::Undefined)));
        if !value.forms().any(|form| matches!(form, Value::Undefined)) {
            return model.one_of(possible, Reads::empty());
        }
    }
    model.one_of(possible.into_iter().chain([Value::Undefined]), Reads::empty())
}

/// A member, knowing what the resolver does not: that `{}` sets nothing, and which options a device sets.
pub fn setting<'a>(model: &Model<'a>, object: Value<'a>, key: &'a str) -> Value<'a> {
    let value = model.member(object, key);
    if !value.forms().any(Value::is_unknown) {
        return value;
    }
    way::options(model, object).map_or(value, |all| all.get(key).copied().unwrap_or(Value::Undefined))
}

impl Configuration {
    /// `None` if the file turns out to be no configuration. `is_named` says that its name claims it is one.
    pub fn evaluate<'s>(suite: &'s Suite<'s>, file: &'s File, is_named: bool) -> Option<Self> {
        // With a resolver of its own, so that the result does not depend on which checked file asked first.
        let arena = Bump::new();
        let model = Model::new(suite, &arena, file);
        let exported = if file.unreadable.is_some() { Value::UNKNOWN } else { model.export(file.root(), "default")? };
        let sets = |key| model.member(exported, key).forms().any(|it| !it.is_unknown() && !it.is_nullish());
        let is_configuration = ["testDir", "testMatch", "projects", "use"].into_iter().any(sets)
            || !matches!(exported, Value::Module(_) | Value::Function(_) | Value::Class(_)) && is_named;
        is_configuration.then_some(())?;

        let changed = changed_settings(file);
        let objects = match exported {
            Value::Merged(layers) if merges_configurations(file) => layers.iter().rev().copied().collect(),
            _ => vec![exported],
        };
        let top = Layers { model: &model, objects, changed: &changed };
        let folder = file.path().parent()?;
        let projects = projects(&top).into_iter().map(|(own, is_sure)| project(&top, &own, is_sure, file, folder));
        let projects: Vec<_> = projects.collect();
        let tags = top.strings("tag").unwrap_or_else(|| vec![HOLE.into()]);
        Some(Self {
            path: file.path().to_owned(),
            root: <[_; 1]>::try_from(top.folders(folder)).ok().and_then(|[only]| only),
            tags: tags.iter().flat_map(|tag| [tag, " "]).collect(),
            alike: way::alike(&projects),
            projects,
        })
    }
}

fn merges_configurations(file: &File) -> bool {
    file.root().calls().any(|call| call.first().code().ends_with("defineConfig") && call.argument(1).is_some())
}

/// As in `project.testMatch = …` and `config.projects.push(…)`.
fn changed_settings(file: &File) -> Vec<&str> {
    let is_changed = |member: &Node| {
        let is_assigned = member.is_first_child() && member.parent_of_kind(Kind::Assign).is_some();
        let is_deleted = member.parent_of_kind(Kind::Unary).is_some_and(|it| it.code().starts_with("delete"));
        let method = member.chained().map_or("", |call| call.first().name());
        is_assigned || is_deleted || matches!(method, "push" | "unshift" | "splice" | "pop" | "shift")
    };
    file.root().subtree().filter(|node| node.is(Kind::Member)).filter(is_changed).map(Node::name).collect()
}

/// Each project's own objects, and whether it is sure to exist. `defineConfig(a, b)` merges projects by name.
fn projects<'a>(top: &Layers<'_, 'a>) -> Vec<(Vec<Value<'a>>, bool)> {
    let model = top.model;
    if top.changed.contains(&"projects") {
        return vec![(vec![Value::UNKNOWN], false)];
    }
    let mut projects: Vec<(Vec<Value>, bool)> = Vec::new();
    for &object in top.objects.iter().rev() {
        let (listed, earlier) = (setting(model, object, "projects"), projects.len());
        if matches!(object, Value::Merged(_)) && listed.forms().any(|form| !form.is_nullish()) {
            // Whether another file replaced its projects or merged them is not known.
            return vec![(vec![Value::UNKNOWN], false)];
        }
        if listed.forms().count() > 1 && listed.forms().any(Value::is_nullish) {
            projects.push((Vec::new(), false));
        }
        let items = listed.as_list().map_or_else(|| model.one_or_many(listed).collect(), <[_]>::to_vec);
        for item in items {
            let is_sure = listed.as_list().is_some() && item.forms().count() == 1;
            for own in item.forms().filter(|form| form.truth() != Some(false)) {
                let name = |object| model.member(object, "name").as_str();
                match projects[..earlier].iter_mut().find(|it| it.0.first().is_some_and(|&it| name(it) == name(own))) {
                    Some(project) if is_sure => project.0.insert(0, own),
                    Some(_) => projects.push((vec![Value::UNKNOWN], false)),
                    None => projects.push((vec![own], is_sure)),
                }
            }
        }
    }
    if projects.is_empty() { vec![(Vec::new(), true)] } else { projects }
}

fn project<'a>(top: &Layers<'_, 'a>, own: &[Value<'a>], is_sure: bool, file: &'a File, folder: &Path) -> Project {
    let all = top.under(own);
    let pattern = |key, absent: Answer| Pattern::of(all.get(key), &|| Pattern::Always(absent));
    let name = all.get("name");
    let written = match own.first().or(top.objects.first()) {
        Some(Value::Object(literal)) => literal.node.members("name").next().unwrap_or(literal.node),
        _ => file.root(),
    };
    Project {
        name: if name.is_nullish() { String::new() } else { name.as_str().map_or(HOLE.into(), String::from) },
        place: written.place_at(written.head_span()),
        always_runs: is_sure && matches!(all.get("default"), Value::Undefined | Value::Bool(true)),
        folders: all.folders(folder),
        test_match: Pattern::of(all.get("testMatch"), &|| Pattern::TestFile),
        test_ignore: pattern("testIgnore", Answer::No),
        grep: pattern("grep", Answer::Yes),
        grep_invert: pattern("grepInvert", Answer::No),
        dependencies: all.strings("dependencies"),
        way: Way::of(top, own).filter(|_| !top.changed.contains(&"use")),
        test_id_attributes: all.test_id_attributes(),
    }
}
