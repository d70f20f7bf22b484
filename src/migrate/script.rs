//! A configuration that is code, read as data. The resolver gives the values, but arrays and objects are followed
//! through their text, because the order of their parts matters even where some cannot be known.

use std::cell::Cell;
use std::path::Path;

use bumpalo::Bump;
use serde_json::{Map, Value as Json, json};

use super::plugin;
use crate::config::Invalid;
use crate::facts::{Kind, Node, Unreadable};
use crate::model::Model;
use crate::resolve::{Expr, Origin, Value};
use crate::rules::excerpt;
use crate::source::relative;
use crate::suite::Suite;

/// The key under which an object says what it stands for, or holds a spread of, that could not be read.
pub const UNKNOWN: &str = "$unknown";
/// The key of a legacy configuration inside a flat one.
pub const LEGACY: &str = "$legacy";

const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 200_000;
/// Large, and without bearing on rules.
const SKIPPED_KEYS: [&str; 4] = ["languageOptions", "parserOptions", "processor", "globals"];

struct Reader<'m, 'a> {
    model: &'m Model<'a>,
    folder: &'m Path,
    depth: Cell<usize>,
    values: Cell<usize>,
}

/// What the module at `path` exports. Places are given as seen from `folder`.
pub fn read<'s>(suite: &'s Suite<'s>, path: &Path, folder: &Path) -> anyhow::Result<Json> {
    let file = suite.file(path).map_err(|error| anyhow::anyhow!("cannot read {}: {error}", path.display()))?;
    let root = file.root();
    let invalid = |span, message: &str| Invalid { place: root.place_at(span), message: message.to_owned() }.into();
    match &file.unreadable {
        Some(Unreadable::Syntax { span, message }) => return Err(invalid(*span, message)),
        Some(_) => return Err(invalid(Default::default(), "The file is too large or too deeply nested.")),
        None => {}
    }
    let Some(exported) = root.exported("default").next_back().or(file.whole_export()) else {
        return Err(invalid(Default::default(), "The file exports no configuration."));
    };
    let arena = Bump::new();
    let reader = Reader { model: &Model::new(suite, &arena, file), folder, depth: 0.into(), values: 0.into() };
    let read = reader.read(exported.into());
    if reader.values.get() > MAX_VALUES {
        return Err(invalid(exported.head_span(), &format!("This has more than {MAX_VALUES} values.")));
    }
    Ok(read)
}

fn items(value: Json) -> Vec<Json> {
    if let Json::Array(items) = value { items } else { vec![value] }
}

impl<'a> Reader<'_, 'a> {
    fn read(&self, expr: Expr<'a>) -> Json {
        self.nested(expr.node, || self.follow(expr))
    }

    fn nested(&self, at: Node, read: impl FnOnce() -> Option<Json>) -> Json {
        self.values.update(|count| count + 1);
        self.depth.update(|depth| depth + 1);
        let found = (self.depth.get() <= MAX_DEPTH && self.values.get() <= MAX_VALUES).then(read).flatten();
        self.depth.update(|depth| depth - 1);
        found.unwrap_or_else(|| self.unknown(at))
    }

    fn unknown(&self, node: Node) -> Json {
        let (path, line) = (relative(node.file().path(), self.folder), node.file().source.line(node.span().start));
        json!({ UNKNOWN: [format!("`{}` at {path}:{line}", excerpt(node.code()))] })
    }

    fn follow(&self, expr: Expr<'a>) -> Option<Json> {
        let (model, node) = (self.model, expr.node);
        match node.kind() {
            Kind::Array => return Some(self.sequence(expr, node.children()).into()),
            Kind::Object => return Some(self.object(expr)),
            Kind::Call if let Some(known) = self.call(expr) => return Some(known),
            Kind::Conditional if let Some(truth) = model.value(expr.at(node.first())).truth() => {
                return Some(self.read(expr.at(node.child(if truth { 1 } else { 2 })?)));
            }
            _ => {}
        }
        if let Some(written) = model.written(expr) {
            return Some(self.with_changes(expr, self.read(written)));
        }
        let value = model.value(expr);
        if matches!(node.kind(), Kind::Member | Kind::Index) && value.forms().any(Value::is_unknown) {
            let object = self.read(expr.at(node.first()));
            if let Some(member) = object.get(node.name()) {
                return Some(member.clone());
            }
        }
        self.convert(value, node)
    }

    fn convert(&self, value: Value<'a>, at: Node<'a>) -> Option<Json> {
        let each = |values: &[Value<'a>]| {
            values.iter().map(|&it| self.nested(at, || self.convert(it, at))).collect::<Vec<_>>()
        };
        Some(match value {
            Value::Undefined | Value::Null => Json::Null,
            Value::Bool(truth) => truth.into(),
            Value::Number(number) if number.fract() == 0.0 => (number as i64).into(),
            Value::Number(number) => number.into(),
            Value::Text(_) => value.as_str()?.into(),
            Value::Regex(&(source, "")) if source.is_complete() => json!({ "source": source.value }),
            Value::Regex(&(source, flags)) if source.is_complete() => json!({ "source": source.value, "flags": flags }),
            Value::Object(&literal) => self.object(literal),
            Value::List(&(items, _)) => each(items).into(),
            Value::Merged(layers) => each(layers).into_iter().fold(Map::new(), spread).into(),
            Value::Unknown(_, Some(origin)) => external(origin)?,
            _ => return None,
        })
    }

    fn sequence(&self, context: Expr<'a>, elements: impl Iterator<Item = Node<'a>>) -> Vec<Json> {
        let each = |node: Node<'a>| match node.kind() {
            Kind::Spread => items(self.read(context.at(node.first()))),
            _ => vec![self.read(context.at(node))],
        };
        elements.flat_map(each).collect()
    }

    fn object(&self, literal: Expr<'a>) -> Json {
        let mut all = Map::new();
        for entry in literal.node.children() {
            if entry.is(Kind::Spread) {
                all = spread(all, self.read(literal.at(entry.first())));
                continue;
            }
            let written = Some(entry.name()).filter(|name| !name.is_empty());
            match written.or_else(|| self.model.value(literal.at(entry.first())).as_str()) {
                Some(key) if SKIPPED_KEYS.contains(&key) => drop(all.insert(key.to_owned(), Json::Null)),
                Some("plugins") => drop(all.insert("plugins".to_owned(), self.plugins(literal.at(entry.second())))),
                Some(key) => drop(all.insert(key.to_owned(), self.read(literal.at(entry.second())))),
                None => all = spread(all, self.unknown(entry)),
            }
        }
        all.into()
    }

    /// Other plugins are left unread, as they are whole programs.
    fn plugins(&self, expr: Expr<'a>) -> Json {
        let entries = self.model.entries(self.model.value(expr)).unwrap_or_default().into_iter();
        entries.filter_map(|(name, plugin)| Some((name.as_str()?, external(plugin.origin()?)?))).collect()
    }

    /// Adds what is pushed to a constant, and marks other changes as unread.
    fn with_changes(&self, name: Expr<'a>, mut value: Json) -> Json {
        for used in name.node.binding().into_iter().flat_map(|binding| binding.reads()) {
            let mut chain = used
                .climb()
                .take_while(|(child, it)| child.is_first_child() && matches!(it.kind(), Kind::Member | Kind::Index));
            let Some((_, last)) = chain.by_ref().last() else { continue };
            let pushed = last.called().filter(|_| matches!(last.name(), "push" | "unshift" | "splice"));
            let assigned = last.parent_of_kind(Kind::Assign).filter(|_| last.is_first_child());
            let Some(change) = pushed.or(assigned).filter(|it| !it.contains(name.node)) else { continue };
            let is_plain = last.first() == used && last.name() == "push" && change.ancestors().count() == 2;
            match &mut value {
                Json::Array(all) if is_plain => all.extend(self.sequence(name, change.arguments())),
                Json::Array(all) => all.push(self.unknown(change)),
                Json::Object(all) => *all = spread(std::mem::take(all), self.unknown(change)),
                _ => {}
            }
        }
        value
    }

    /// ESLint's helpers, array methods and the project's own functions.
    fn call(&self, expr: Expr<'a>) -> Option<Json> {
        let (model, node) = (self.model, expr.node);
        let (call, arguments) = (model.call(expr), || self.sequence(expr, node.arguments()));
        let receiver = || Some(self.read(expr.at(node.receiver()?)));
        let is_compat = || {
            let made = std::iter::successors(Some(expr.at(node.receiver()?)), |&it| model.written(it))
                .take(MAX_DEPTH)
                .last()?;
            (made.node.is(Kind::New) && made.node.first().name() == "FlatCompat").then_some(())
        };
        let imported =
            call.callee.origin().and_then(|it| if let Origin::Member { name, .. } = it { Some(*name) } else { None });
        Some(match imported.unwrap_or(node.first().name()) {
            "defineConfig" | "defineFlatConfig" | "fixupConfigRules" => arguments().into(),
            "globalIgnores" => json!({ "ignores": arguments().first()? }),
            "extends" if is_compat().is_some() => json!([{ LEGACY: { "extends": arguments() } }]),
            "config" if is_compat().is_some() => json!([{ LEGACY: arguments().first()? }]),
            "config" if call.function().is_none() || node.first().code().contains("eslint") => arguments().into(),
            "concat" => [receiver()?].into_iter().chain(arguments()).flat_map(items).collect(),
            "flat" => receiver()?,
            "filter" if node.argument(0)?.code() == "Boolean" => receiver()?,
            // `.map((config) => ({ ...config, files }))`.
            "map"
                if let Value::Object(&made) = model.invoke(model.argument(expr, 0), &[Value::UNKNOWN])
                    && made.node.child(0).is_some_and(|first| first.is(Kind::Spread)) =>
            {
                let mut laid_over = self.object(made);
                laid_over.as_object_mut()?.remove(UNKNOWN);
                let lay = |config| Json::from([config, laid_over.clone()].into_iter().fold(Map::new(), spread));
                items(receiver()?).into_iter().map(lay).collect()
            }
            _ => match model.called_body(&call) {
                Some(body) if !body.node.is(Kind::Block) => self.read(body),
                Some(body) => {
                    let mut exits =
                        body.node.jumps().filter(|it| it.is(Kind::Return) && it.function() == body.node.parent());
                    self.read(body.at(exits.next().filter(|_| exits.next().is_none())?.child(0)?))
                }
                // A framework's wrapper, such as `withNuxt(…)`, appends its arguments to configurations of its own.
                None if model.value(expr).is_unknown() && node.receiver().is_none() => {
                    let own = call.callee.origin().and_then(external).unwrap_or_else(|| self.unknown(node.first()));
                    let given = arguments().into_iter().flat_map(items).filter(|it| it.get("rules").is_some());
                    std::iter::once(own).chain(given).collect()
                }
                None => return None,
            },
        })
    }
}

/// `{ ...all, ...more }`.
fn spread(mut all: Map<String, Json>, more: Json) -> Map<String, Json> {
    for (key, value) in if let Json::Object(more) = more { more } else { Map::new() } {
        match all.get_mut(&key) {
            Some(Json::Array(earlier)) if key == UNKNOWN => earlier.extend(items(value)),
            _ => drop(all.insert(key, value)),
        }
    }
    all
}

/// A part of the plugin, or nothing for a package that has no bearing on it.
fn external(origin: &Origin) -> Option<Json> {
    match *origin {
        Origin::Package(plugin::PACKAGE) => Some(plugin::exports()),
        Origin::Package(name) => plugin::is_unrelated(name).then_some(Json::Null),
        Origin::Member { of, name } => {
            external(of).and_then(|it| if it.is_null() { Some(it) } else { it.get(name).cloned() })
        }
        _ => None,
    }
}
