//! Reading properties and elements.

use super::{Closure, Expr, Few, Origin, Reads, Resolver, Value, address};
use crate::facts::{Flags, Kind, Node, Operator};
use crate::playwright::{Effect, Method, Returns, Type};

impl<'a> Resolver<'a> {
    /// `object.name` as it is written at `expr`, where what surrounds it can be evidence of Playwright.
    pub(super) fn access(&self, expr: Expr<'a>, object: Value<'a>, name: &'a str) -> Value<'a> {
        let value = self.member(object, name);
        if !value.is_unknown() && !value.is_nullish() {
            return value;
        }
        self.guess_method(expr, object).unwrap_or_else(|| self.guess_by_name(value, name, expr.node))
    }

    pub fn member(&self, object: Value<'a>, name: &'a str) -> Value<'a> {
        match object {
            Value::Handle(handle) => match Method::of(handle.kind, name) {
                Some(Method { effect: Effect::Property, returns: Returns::One(kind), .. }) => {
                    self.handle(*kind, Reads::empty())
                }
                Some(method) => Value::Method(self.keep((handle, method))),
                None if matches!(handle.kind, Type::TestInfo | Type::StepInfo) => self.info_member(name),
                None => Value::unknown(handle.reads),
            },
            Value::Runner(runner) => self.runner_member(runner, name),
            Value::Fixtures(runner) => self.fixture(runner, name),
            Value::Expect(expect) => self.expect_member(expect, name),
            Value::Instance(instance) => self.instance_member(instance, name),
            Value::Class(class) => self.static_member(object, class, name),
            Value::Module(&module) => self.export(module, name).unwrap_or(Value::UNKNOWN),
            Value::Object(literal) => self.remember_in(&self.members, (address(literal), name), literal.node, || {
                self.literal_member(literal, name)
            }),
            Value::Merged(layers) => self.topmost(layers.iter().rev().map(|&layer| self.member(layer, name))),
            Value::Function(closure) => self.own_member(closure.function, object, name).unwrap_or(Value::UNKNOWN),
            Value::Shape(reads, &shape) => self.shape_member(shape, name, reads),
            Value::List(&(items, _)) if name == "length" => Value::Number(items.len() as f64),
            Value::Text(text) if name == "length" && text.is_complete() => {
                Value::Number(text.value.encode_utf16().count() as f64)
            }
            Value::Regex(&(source, _)) if name == "source" => Value::Text(source),
            Value::OneOf(_) => self.map_forms(object, |form| self.member(form, name)),
            Value::Unknown(reads, Some(origin)) => self.external_member(reads, origin, name),
            Value::Unknown(reads, None) => Value::unknown(reads),
            Value::Undefined | Value::Null => Value::Undefined,
            _ => Value::unknown(object.reads() | Reads::NOT_PLAYWRIGHT),
        }
    }

    /// The first of `candidates` that is defined. One that may or may not be is kept beside those under it.
    fn topmost(&self, candidates: impl Iterator<Item = Value<'a>>) -> Value<'a> {
        let mut possible = Few::new();
        for candidate in candidates.filter(|candidate| !matches!(candidate, Value::Undefined)) {
            possible.push(candidate);
            if !candidate.forms().any(|form| matches!(form, Value::Unknown(..) | Value::Undefined)) {
                break;
            }
        }
        if possible.is_empty() { Value::Undefined } else { self.one_of(possible, Reads::empty()) }
    }

    fn literal_member(&self, literal: &'a Expr<'a>, name: &'a str) -> Value<'a> {
        let object = Value::Object(literal);
        let own = self.own_member(*literal, object, name);
        if !literal.node.has(Flags::COMPUTED) {
            // An empty literal is there to be filled, unless it is a parameter's default.
            let is_whole = literal.node.child(0).is_some() || literal.node.parent_of_kind(Kind::Default).is_some();
            let added = || added_through_this(literal.node, name).map(|value| self.value(literal.at(value)));
            return own.or_else(added).unwrap_or(if is_whole { Value::Undefined } else { Value::UNKNOWN });
        }
        let written_at = literal.node.members(name).rfind(|it| it.is(Kind::Property)).map_or(0, Node::id);
        let later: Few<_> = literal.node.children().filter(|entry| entry.id() > written_at).collect();
        let overrides = later.into_iter().rev().filter_map(|entry| match entry.kind() {
            Kind::Spread => Some(self.member(self.value(literal.at(entry.first())), name)),
            _ if !entry.has(Flags::COMPUTED) => None,
            _ => match self.value(literal.at(entry.first())).as_str() {
                Some(key) => (key == name).then(|| self.property_value(literal.at(entry), object)),
                None => Some(Value::UNKNOWN),
            },
        });
        self.topmost(overrides.chain(own))
    }

    /// What an object's or a function's own text says: its last property of this name, and later assignments.
    fn own_member(&self, owner: Expr<'a>, this: Value<'a>, name: &str) -> Option<Value<'a>> {
        let entries = owner.node.members(name).filter(|entry| !entry.has(Flags::SETTER));
        let written = entries.clone().rfind(|entry| entry.is(Kind::Property));
        let mut all = written.into_iter().chain(entries.filter(|entry| entry.is(Kind::Assign))).peekable();
        all.peek()?;
        Some(self.one_of(all.map(|entry| self.property_value(owner.at(entry), this)), Reads::empty()))
    }

    /// What a `Property` or an `Assign` gives to a member of `this`.
    pub(super) fn property_value(&self, entry: Expr<'a>, this: Value<'a>) -> Value<'a> {
        let node = entry.node.second();
        if node.is(Kind::Function) && !node.has(Flags::ARROW) {
            let closure = self.keep(Closure { function: entry.at(node).trimmed(), this: Some(this) });
            let is_getter = entry.node.has(Flags::GETTER);
            return if is_getter {
                self.returned(closure, super::Arguments::Given(&[]))
            } else {
                Value::Function(closure)
            };
        }
        match self.value(entry.at(node)) {
            value if entry.node.operator() != Operator::None && !entry.node.operator().is_logical() => {
                Value::unknown(value.reads().inherited())
            }
            // An empty array in a field is there to be filled.
            Value::List(&([], _)) if !matches!(this, Value::Object(_)) => self.many(Value::UNKNOWN, Reads::empty()),
            value => value,
        }
    }

    pub(super) fn index(&self, expr: Expr<'a>) -> Value<'a> {
        let object = self.value(expr.at(expr.node.first()));
        match self.value(expr.at(expr.node.second())) {
            Value::Text(key) if key.is_complete() => self.access(expr, object, key.value),
            key => self.lookup(object, key),
        }
    }

    /// `object[key]`. With a key that is not known, it is any of the members.
    pub(super) fn lookup(&self, object: Value<'a>, key: Value<'a>) -> Value<'a> {
        self.map_forms(key, |key| match (key.as_str(), key.as_number()) {
            (Some(name), _) => self.member(object, name),
            (_, Some(index)) if matches!(object, Value::Object(_)) => {
                self.member(object, self.arena.alloc_str(&index.to_string()))
            }
            (_, Some(index)) if index >= 0.0 => self.item(object, index as usize),
            _ => {
                let members = self.entries(object).map(|all| self.list(&all.iter().map(|it| it.1).collect::<Vec<_>>()));
                self.depending_on(self.element(members.unwrap_or(object)), key.reads())
            }
        })
    }

    pub(super) fn item(&self, list: Value<'a>, index: usize) -> Value<'a> {
        self.map_forms(list, |form| match form.as_list() {
            Some(items) => items.get(index).copied().unwrap_or(Value::Undefined),
            None => self.element(form),
        })
    }

    /// Any element of a collection.
    pub fn element(&self, list: Value<'a>) -> Value<'a> {
        // The fallback in `body.items ?? []` has no element to add.
        if let Value::OneOf(&(&[Value::List(&([], _)), other @ Value::Unknown(..)], reads)) = list {
            return self.depending_on(self.element(other), reads);
        }
        self.map_forms(list, |form| match form {
            Value::List(&(items, _)) => self.one_of(items.iter().copied(), Reads::empty()),
            Value::Many(&(item, reads)) => self.depending_on(item, reads),
            Value::Unknown(..) | Value::Shape(..) => self.member(form, Origin::ITEM),
            other => Value::unknown(other.reads().inherited()),
        })
    }

    /// An object's keys, as texts, with their values, if all of them are known.
    pub fn entries(&self, object: Value<'a>) -> Option<Vec<(Value<'a>, Value<'a>)>> {
        let mut keys = Vec::new();
        self.collect_keys(object, &mut keys)?;
        let mut seen = rustc_hash::FxHashSet::default();
        let entry = |key: Value<'a>| {
            key.as_str().filter(|&name| seen.insert(name)).map(|name| (key, self.member(object, name)))
        };
        Some(keys.into_iter().filter_map(entry).collect())
    }

    fn collect_keys(&self, object: Value<'a>, keys: &mut Vec<Value<'a>>) -> Option<()> {
        match object {
            Value::Merged(layers) => layers.iter().try_for_each(|&layer| self.collect_keys(layer, keys)),
            Value::Object(literal) => literal.node.children().try_for_each(|entry| {
                self.spend(1);
                let key = literal.at(entry.first());
                match entry.kind() {
                    Kind::Spread => return self.step(entry, || self.collect_keys(self.value(key), keys))?,
                    _ if entry.has(Flags::COMPUTED) => {
                        keys.push(Some(self.value(key)).filter(|it| it.as_str().is_some())?)
                    }
                    _ => keys.push(self.literal(entry.name(), key.node)),
                }
                Some(())
            }),
            Value::Undefined | Value::Null => Some(()),
            _ => None,
        }
    }

    /// `Object.keys(object)`.
    pub(super) fn keys(&self, object: Value<'a>, at: Node<'a>) -> Value<'a> {
        let index = |index: usize| self.computed(&index.to_string(), at, Reads::empty());
        let keys: Option<Vec<_>> = match object.as_list() {
            Some(items) => Some((0..items.len()).map(index).collect()),
            None => self.entries(object).map(|entries| entries.iter().map(|entry| entry.0).collect()),
        };
        keys.filter(|keys| !keys.is_empty()).map_or(Value::unknown(object.reads().inherited()), |keys| self.list(&keys))
    }
}

/// The value of `this.field.name = …` in the statements after `this.field = literal`.
fn added_through_this<'a>(literal: Node<'a>, name: &str) -> Option<Node<'a>> {
    let assignment = literal.parent_of_kind(Kind::Assign)?;
    let mut later =
        assignment.parent_of_kind(Kind::Statement)?.later_siblings().filter_map(|statement| statement.child(0));
    let sets_it = |target: Node| {
        target.is(Kind::Member) && target.name() == name && target.first().code() == assignment.first().code()
    };
    later.find(|it| it.is(Kind::Assign) && sets_it(it.first())).map(Node::second)
}
