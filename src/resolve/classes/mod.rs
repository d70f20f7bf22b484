//! Classes and their instances: fields, getters, constructors and inheritance.

mod prototypes;

use std::cell::OnceCell;

use super::{Arguments, Env, Expr, Question, Reads, Resolver, Value, address};
use crate::facts::{Flags, Kind, Node};

/// A longer chain of superclasses is a cycle.
const MAX_LEVELS: usize = 32;

pub struct Instance<'a> {
    /// A `Class`, or a `Function` that is used as one.
    pub class: Expr<'a>,
    arguments: Arguments<'a>,
    levels: OnceCell<&'a [Level<'a>]>,
    /// For `super.name`: the instance that this is a view of.
    view_of: Option<&'a Instance<'a>>,
}

/// A class in an instance's chain, and the context inside its constructor.
#[derive(Clone, Copy)]
struct Level<'a> {
    class: Expr<'a>,
    constructor: Option<Expr<'a>>,
}

impl Instance<'_> {
    /// Whether it stands for any instance of its class or of a subclass.
    pub fn is_open(&self) -> bool {
        matches!(self.arguments, Arguments::Open)
    }
}

fn constructor_of(class: Node<'_>) -> Option<Node<'_>> {
    if class.is(Kind::Function) {
        return Some(class);
    }
    class
        .members("constructor")
        .rfind(|member| member.is(Kind::Property))
        .map(Node::second)
        .filter(|it| it.is(Kind::Function))
}

/// The objects in a constructor's `Object.assign(this, …)`.
fn copied_onto_this(constructor: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let copies =
        |call: &Node| call.argument(0).is_some_and(|it| it.is(Kind::This)) && call.first().code() == "Object.assign";
    constructor.calls().filter(copies).flat_map(|call| call.arguments().skip(1))
}

impl<'a> Resolver<'a> {
    pub fn instantiate(&self, class: Expr<'a>, arguments: Arguments<'a>) -> &'a Instance<'a> {
        self.keep(Instance { class, arguments, levels: OnceCell::new(), view_of: None })
    }

    pub fn open_instance(&self, class: Expr<'a>) -> Value<'a> {
        let class = class.trimmed();
        self.remember(class, Question::OpenInstance, || Value::Instance(self.instantiate(class, Arguments::Open)))
    }

    pub fn superclass(&self, class: Expr<'a>) -> Option<Expr<'a>> {
        let base = if class.node.is(Kind::Function) { prototypes::base_of(class.node) } else { class.node.child(0) };
        self.class_named(class.at(base?))
    }

    fn class_named(&self, name: Expr<'a>) -> Option<Expr<'a>> {
        match self.value(name) {
            Value::Class(&class) => Some(class),
            Value::Function(constructor) => Some(constructor.function),
            _ => None,
        }
    }

    /// The class and those that it inherits from.
    pub fn lineage(&self, class: Expr<'a>) -> impl Iterator<Item = Expr<'a>> {
        std::iter::successors(Some(class), |&class| self.superclass(class)).take(MAX_LEVELS)
    }

    fn levels(&self, instance: &'a Instance<'a>) -> &'a [Level<'a>] {
        if let Some(levels) = instance.levels.get() {
            return levels;
        }
        let mut arguments = instance.arguments;
        let level = |class: Expr<'a>| {
            let constructor = constructor_of(class.node).map(|node| {
                let inside = Expr { node, env: self.frame(class.at(node), Some(Value::Instance(instance)), arguments) };
                arguments = match node.calls().find(|call| call.first().is(Kind::Super)) {
                    Some(call) => Arguments::Written(inside.at(call)),
                    None if node == class.node => self.handed_to_base(inside),
                    None => Arguments::Open,
                };
                inside
            });
            Level { class, constructor }
        };
        let levels = self.keep_all(&self.lineage(instance.class).map(level).collect::<Vec<_>>());
        instance.levels.get_or_init(|| levels)
    }

    /// The context of `node`, somewhere in the instance's classes, when `this` is the instance.
    pub fn inside_instance(&self, instance: &'a Instance<'a>, node: Node<'a>) -> Env<'a> {
        let level = self.levels(instance).iter().find(|level| level.class.node.contains(node))?;
        if let Some(constructor) = level.constructor.filter(|constructor| constructor.node.contains(node)) {
            return constructor.env;
        }
        let (member, _) = node.climb().find(|&(_, parent)| parent == level.class.node)?;
        let method = member.child(1).filter(|value| value.is(Kind::Function) && !value.has(Flags::ARROW));
        let this = Value::Instance(instance.view_of.unwrap_or(instance));
        self.frame(level.class.at(method.unwrap_or(member)), Some(this), Arguments::Open)
    }

    /// The constructors that `new` runs, the subclass's first, each in the context of that run.
    pub fn constructors(&self, instance: &'a Instance<'a>) -> impl Iterator<Item = Expr<'a>> {
        self.levels(instance).iter().filter_map(|level| level.constructor)
    }

    pub(super) fn instance_member(&self, instance: &'a Instance<'a>, name: &'a str) -> Value<'a> {
        self.remember_in(&self.members, (address(instance), name), instance.class.node, || {
            let this = Value::Instance(instance.view_of.unwrap_or(instance));
            if name == "constructor" {
                return Value::Class(self.keep(instance.view_of.unwrap_or(instance).class));
            }
            let (mut declared_type, mut values) = (None, Vec::new());
            for level in self.levels(instance) {
                let is_class = level.class.node.is(Kind::Class);
                let entries = level.class.node.members(name);
                let entries = entries.filter(|entry| is_class && !entry.has(Flags::STATIC | Flags::SETTER));
                let is_method = |entry: &Node| {
                    entry.is(Kind::Property) && entry.second().is(Kind::Function) && !entry.second().has(Flags::ARROW)
                };
                if let Some(method) = entries.clone().rfind(is_method) {
                    values.push(self.property_value(level.class.at(method), this));
                    break;
                }
                let mut is_settled = false;
                for entry in entries {
                    declared_type = declared_type.or(entry.annotation());
                    let entry = Expr { node: entry, env: self.inside_instance(instance, entry) };
                    match entry.node.kind() {
                        Kind::Ident => values.push(self.value(entry)),
                        _ if entry.node.second().is(Kind::Missing) => continue,
                        _ => values.push(self.property_value(entry, this)),
                    }
                    is_settled |= !entry.node.is(Kind::Assign)
                        || level.constructor.is_some_and(|it| it.node.contains(entry.node));
                }
                if is_settled || self.add_prototype_members(*level, this, name, &mut values) {
                    break;
                }
            }
            if values.is_empty() {
                let copied = self
                    .constructors(instance)
                    .flat_map(|inside| copied_onto_this(inside.node).map(move |it| inside.at(it)));
                values.extend(copied.map(|source| self.member(self.value(source), name)));
            }
            // A field that is only ever `null` here is set from outside.
            if values.iter().all(|value| value.is_nullish()) {
                values.push(Value::unknown(Reads::CONSTRUCTION));
            }
            self.map_forms(self.one_of(values, Reads::empty()), |form| self.typed(form, declared_type))
        })
    }

    pub(super) fn static_member(&self, this: Value<'a>, class: &'a Expr<'a>, name: &'a str) -> Value<'a> {
        self.remember_in(&self.members, (address(class), name), class.node, || {
            let is_static = |entry: &Node<'a>| match entry.kind() {
                Kind::Assign => {
                    !entry.first().first().is(Kind::This) || entry.ancestors().any(|it| it.has(Flags::STATIC))
                }
                _ => entry.has(Flags::STATIC) && !entry.has(Flags::SETTER),
            };
            let in_class = |class: Expr<'a>| {
                let entries = class.node.members(name).filter(is_static);
                let declared_type = entries.clone().find_map(Node::annotation);
                entries.clone().next()?;
                let given = entries.filter(|entry| !entry.second().is(Kind::Missing));
                let value = self.one_of(given.map(|entry| self.property_value(class.at(entry), this)), Reads::empty());
                Some(self.typed(value, declared_type))
            };
            self.lineage(*class).find_map(in_class).unwrap_or(Value::UNKNOWN)
        })
    }

    pub(super) fn this(&self, expr: Expr<'a>) -> Value<'a> {
        let Some(scope) = expr.node.this_scope() else { return Value::UNKNOWN };
        if let Some(this) = expr.frame_of(scope).and_then(|frame| frame.this) {
            return this;
        }
        if let Some(class) = prototypes::class_of(scope).and_then(|name| self.class_named(expr.at(name))) {
            return self.open_instance(class);
        }
        let member = if scope.is(Kind::Function) { scope.parent_of_kind(Kind::Property) } else { Some(scope) };
        match member.and_then(|member| Some((member, member.parent()?))) {
            Some((member, owner)) if owner.is(Kind::Class) && !member.has(Flags::STATIC) => {
                self.open_instance(expr.at(owner))
            }
            Some((_, owner)) => self.remember(expr.at(owner).trimmed(), Question::Value, || self.value(expr.at(owner))),
            None => Value::UNKNOWN,
        }
    }

    /// What `super` is: the superclass where it is called, and otherwise `this` without its lower classes.
    pub(super) fn superclass_view(&self, expr: Expr<'a>) -> Value<'a> {
        let class = expr.node.ancestors().find(|node| node.is(Kind::Class));
        let Some(superclass) = class.and_then(|class| self.superclass(expr.at(class))) else { return Value::UNKNOWN };
        match self.this(expr) {
            Value::Instance(instance) if expr.node.called().is_none() => {
                let levels = self.levels(instance);
                let upper = levels.iter().position(|level| level.class.node == superclass.node).unwrap_or(0);
                let levels = OnceCell::from(&levels[upper..]);
                Value::Instance(self.keep(Instance {
                    class: superclass,
                    arguments: instance.arguments,
                    levels,
                    view_of: Some(instance),
                }))
            }
            _ => Value::Class(self.keep(superclass)),
        }
    }
}
