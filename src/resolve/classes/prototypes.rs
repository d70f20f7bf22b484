//! Classes that are written as a function and its `prototype`, and members that are added to a class that way.

use super::Level;
use crate::facts::{Flags, Kind, Node};
use crate::resolve::{Arguments, Closure, Expr, Resolver, Value};

/// Of the uses of a class's name, so many are searched for its prototype.
const MAX_USES: usize = 500;

/// The uses of the variable that a class or a function is declared as.
fn uses(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let variable = class.parent_of_kind(Kind::Declarator).and_then(|it| it.first().binding());
    variable.into_iter().flat_map(|it| it.reads().take(MAX_USES))
}

/// `Foo` in `Foo.prototype`.
fn owner_of(prototype: Node<'_>) -> Option<Node<'_>> {
    (prototype.is(Kind::Member) && prototype.name() == "prototype").then(|| prototype.first())
}

/// Each `Foo.prototype`.
fn prototypes(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    uses(class).filter_map(Node::parent).filter(|&it| owner_of(it).is_some())
}

/// The `Assign` that has `target` on its left.
fn assignment_to(target: Node<'_>) -> Option<Node<'_>> {
    target.parent_of_kind(Kind::Assign).filter(|_| target.is_first_child())
}

/// The call of this name whose first argument is `node`.
fn call_on<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.parent_of_kind(Kind::Call).filter(|call| call.argument(0) == Some(node) && call.first().name() == name)
}

/// What gives the prototype members: `Foo.prototype.name = …`, and the `Property`s of a literal that is assigned
/// to it or copied onto it.
fn entries(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    prototypes(class).flat_map(|prototype| {
        let copied = call_on(prototype, "assign").into_iter().flat_map(Node::arguments);
        let literals = copied.chain(assignment_to(prototype).map(Node::second)).filter(|it| it.is(Kind::Object));
        let properties = literals.flat_map(Node::children).filter(|it| it.is(Kind::Property) && !it.has(Flags::SETTER));
        properties.chain(prototype.parent_of_kind(Kind::Member).and_then(assignment_to))
    })
}

/// The name of what a constructor function inherits from.
pub(super) fn base_of(class: Node<'_>) -> Option<Node<'_>> {
    let by_prototype = prototypes(class).find_map(|prototype| match assignment_to(prototype).map(Node::second) {
        Some(made) if made.is(Kind::New) => Some(made.first()),
        Some(made) if made.is(Kind::Call) && made.first().name() == "create" => owner_of(made.argument(0)?),
        _ => owner_of(call_on(prototype, "setPrototypeOf")?.argument(1)?),
    });
    by_prototype.or_else(|| uses(class).find_map(|name| call_on(name, "inherits")?.argument(1)))
}

/// The class of `this` in a function that is put on a prototype, or that has one.
pub(super) fn class_of(function: Node<'_>) -> Option<Node<'_>> {
    let holder = function.parent()?;
    let prototype = match holder.kind() {
        Kind::Declarator => prototypes(function).next()?,
        Kind::Assign => holder.first().child(0)?,
        Kind::Property => {
            let user = holder.parent().filter(|it| it.is(Kind::Object))?.parent()?;
            if user.is(Kind::Call) { user.argument(0)? } else { user.first() }
        }
        _ => return None,
    };
    owner_of(prototype)
}

impl<'a> Resolver<'a> {
    /// What `new` gives for a plain function: what that returns, or else an instance of it.
    pub(in crate::resolve) fn construct_by_function(&self, constructor: &Closure<'a>, new: Expr<'a>) -> Value<'a> {
        let function = constructor.function.node;
        let gives_value =
            |jump: Node<'a>| jump.is(Kind::Return) && jump.child(0).is_some() && jump.function() == Some(function);
        if prototypes(function).next().is_none() && function.jumps().any(gives_value) {
            return self.returned(constructor, Arguments::Written(new));
        }
        Value::Instance(self.instantiate(constructor.function, Arguments::Written(new)))
    }

    /// The arguments of a constructor function's `Base.call(this, …)`.
    pub(super) fn handed_to_base(&self, constructor: Expr<'a>) -> Arguments<'a> {
        let hands_up = |call: &Node| {
            matches!(call.first().name(), "call" | "apply") && call.argument(0).is_some_and(|it| it.is(Kind::This))
        };
        let call = constructor.node.calls().find(hands_up);
        call.map_or(Arguments::Open, |call| self.forwarded_arguments(constructor.at(call)))
    }

    /// Adds the values that a level's prototype, or a constructor function's `this.name = …`, gives a member.
    /// Returns whether there were any.
    pub(super) fn add_prototype_members(
        &self,
        Level { class, constructor }: Level<'a>,
        this: Value<'a>,
        name: &str,
        values: &mut Vec<Value<'a>>,
    ) -> bool {
        let known = values.len();
        let is_named = |it: &Node| if it.is(Kind::Assign) { it.first().name() } else { it.name() } == name;
        if let Some(entry) = entries(class.node).filter(is_named).last() {
            values.push(self.property_value(class.at(entry), this));
        } else if let Some(constructor) = constructor.filter(|it| it.node == class.node) {
            let sets_it = |it: &Node| {
                it.is(Kind::Assign) && is_named(it) && it.first().child(0).is_some_and(|on| on.is(Kind::This))
            };
            for code in std::iter::once(constructor).chain(entries(class.node).map(|entry| class.at(entry))) {
                self.spend(code.node.subtree().len() / 32);
                values.extend(code.node.subtree().filter(sets_it).map(|it| self.property_value(code.at(it), this)));
            }
        }
        values.len() > known
    }
}
