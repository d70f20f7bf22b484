//! How a project runs a test: in which browser, and with which options.

use std::collections::BTreeMap;

use super::project::{Layers, Project, setting};
use crate::facts::{Flags, Kind};
use crate::model::Model;
use crate::playwright::PackageKind;
use crate::resolve::{Origin, Value};

/// What an entry of Playwright's `devices` sets.
const DEVICE_OPTIONS: [&str; 7] =
    ["userAgent", "viewport", "screen", "deviceScaleFactor", "isMobile", "hasTouch", "defaultBrowserType"];
/// The settings beside `use` that change what a run shows.
const TELLING: [&str; 7] =
    ["metadata", "repeatEach", "expect", "webServer", "snapshotDir", "snapshotPathTemplate", "ignoreSnapshots"];
const MAX_DEPTH: usize = 8;
/// Projects are compared in pairs.
const MAX_COMPARED: usize = 200;

/// All in which a project differs from its configuration's top level. Comparable within that configuration.
#[derive(PartialEq)]
pub struct Way(BTreeMap<String, String>);

impl Way {
    /// `None` if a difference cannot be known.
    pub fn of<'a>(top: &Layers<'_, 'a>, own: &[Value<'a>]) -> Option<Self> {
        let model = top.model;
        let mut differences = BTreeMap::new();
        let mut set = |key: &str, value: Value<'a>, inherited: Value<'a>| {
            let value = describe(model, value, 0)?;
            match describe(model, inherited, 0) {
                Some(inherited) if inherited == value => differences.remove(key),
                _ => differences.insert(key.to_owned(), value),
            };
            Some(())
        };
        for &object in own.iter().rev() {
            for (key, value) in options(model, setting(model, object, "use"))? {
                set(key, value, setting(model, top.get("use"), key))?;
            }
            for (key, value) in TELLING.map(|key| (key, setting(model, object, key))) {
                if !value.is_nullish() {
                    set(key, value, top.get(key))?;
                }
            }
        }
        Some(Self(differences))
    }
}

/// The pairs of projects that would run a test in the same way, by their indices.
pub fn alike(projects: &[Project]) -> Vec<[usize; 2]> {
    let known =
        (0..projects.len().min(MAX_COMPARED)).filter(|&at| projects[at].always_runs && projects[at].way.is_some());
    let pairs = known.clone().flat_map(|a| known.clone().filter(move |&b| a < b).map(move |b| [a, b]));
    pairs.filter(|&[a, b]| are_alike(projects, &projects[a], &projects[b])).collect()
}

/// Projects that follow different set-up projects may find the application in different states.
fn are_alike(projects: &[Project], left: &Project, right: &Project) -> bool {
    let prepared_by = |project: &Project| {
        let mut all = project.dependencies.clone()?;
        for next in 0.. {
            let Some(name) = all.get(next) else { break };
            let further = projects.iter().find(|it| it.name == *name)?.dependencies.as_ref()?;
            let new: Vec<_> = further.iter().filter(|it| !all.contains(it)).cloned().collect();
            all.extend(new);
        }
        all.retain(|name| *name != left.name && *name != right.name);
        all.sort_unstable();
        Some(all)
    };
    left.way == right.way && prepared_by(left).is_some_and(|first| Some(first) == prepared_by(right))
}

/// An object's members, if all their names are known. Each option of a device has the device as its value.
pub fn options<'a>(model: &Model<'a>, object: Value<'a>) -> Option<BTreeMap<&'a str, Value<'a>>> {
    let mut all = BTreeMap::new();
    collect(model, object, 0, &mut all).map(|()| all)
}

fn collect<'a>(
    model: &Model<'a>,
    object: Value<'a>,
    depth: usize,
    all: &mut BTreeMap<&'a str, Value<'a>>,
) -> Option<()> {
    match object {
        Value::Undefined | Value::Null => {}
        Value::Unknown(_, Some(Origin::Member { of, .. })) if is_devices(of) => {
            all.extend(DEVICE_OPTIONS.map(|key| (key, object)));
        }
        Value::Object(literal) if depth < MAX_DEPTH => {
            for entry in literal.node.children() {
                match entry.kind() {
                    Kind::Spread => model
                        .step(entry, || collect(model, model.value(literal.at(entry.first())), depth + 1, all))??,
                    _ if entry.has(Flags::COMPUTED | Flags::GETTER) => return None,
                    _ => drop(all.insert(entry.name(), model.value(literal.at(entry.second())))),
                }
            }
        }
        _ => return None,
    }
    Some(())
}

fn is_devices(origin: &Origin) -> bool {
    matches!(origin.qualified(), Some((package, "devices")) if PackageKind::of(package) == Some(PackageKind::Playwright))
}

/// A text that two values share only if they are equal in every run.
fn describe<'a>(model: &Model<'a>, value: Value<'a>, depth: usize) -> Option<String> {
    let inner = |value| model.step(model.file.root(), || describe(model, value, depth + 1))?;
    Some(match value {
        _ if depth > MAX_DEPTH => return None,
        Value::Undefined => "undefined".into(),
        Value::Null => "null".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(_) => format!("{:?}", value.as_str()?),
        Value::List(&(items, _)) => {
            format!("[{}]", items.iter().map(|&it| inner(it)).collect::<Option<Vec<_>>>()?.join(","))
        }
        Value::Object(_) => {
            let members = options(model, value)?.into_iter().map(|(key, it)| Some(format!("{key:?}:{},", inner(it)?)));
            format!("{{{}}}", members.collect::<Option<String>>()?)
        }
        _ => spell(value.origin()?)?,
    })
}

fn spell(origin: &Origin) -> Option<String> {
    match *origin {
        Origin::Global(name) | Origin::Package(name) => Some(name.to_owned()),
        Origin::Member { of, name } if name != Origin::ITEM => Some(format!("{}.{name}", spell(of)?)),
        _ => None,
    }
}
