//! Hashes a piece of code, with what its outer variables stand for.

use super::{Fingerprints, Print, Unit};
use crate::facts::{Binding, Flags, Kind, Node, Operator};
use crate::model::proof::method_name;
use crate::playwright::Type;
use crate::resolve::{Closure, Role, Value, Verb};

/// The flags that change what a node does.
const MEANINGFUL: Flags =
    Flags::GENERATOR.union(Flags::STATIC).union(Flags::GETTER).union(Flags::SETTER).union(Flags::OPTIONAL);

/// What a test can read of its own identity, and so make its data or its set-up differ by.
const IDENTITY: [&str; 5] = ["title", "titlePath", "testId", "tags", "file"];

impl<'a> Fingerprints<'_, 'a> {
    pub(super) fn is_identity(&self, node: Node<'a>) -> bool {
        node.is(Kind::Member)
            && node.called().is_none()
            && IDENTITY.contains(&node.name())
            && self.model.value(node.first()).is_a(Type::TestInfo)
    }

    pub(super) fn print_of(&mut self, node: Node<'a>) -> Print {
        let mut unit = Unit::new(node);
        self.add_node(&mut unit, node);
        unit.finish()
    }

    /// Code that refers to itself finds an empty print.
    pub(super) fn remember(&mut self, key: Node<'a>, fill: impl FnOnce(&mut Self, &mut Unit<'a>)) -> Print {
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        self.known.insert(key, Print::default());
        let (model, mut unit) = (self.model, Unit::new(key));
        model.step(key, || fill(self, &mut unit));
        let print = unit.finish();
        self.known.insert(key, print);
        print
    }

    pub(super) fn add_node(&mut self, unit: &mut Unit<'a>, node: Node<'a>) {
        match node.kind() {
            Kind::Ident => self.add_variable(unit, node),
            Kind::Name => unit.add(node.name()),
            Kind::Text => unit.add_text(node),
            Kind::Number => unit.add(node.number().map(f64::to_bits)),
            // These have one child each, and are most of what remains.
            Kind::Statement if self.is_label(node.first().unawaited()) => {}
            Kind::Statement | Kind::Await => {
                unit.add(node.kind() as u8);
                self.add_node(unit, node.first());
            }
            Kind::Member => {
                unit.add((Kind::Member as u8, node.has(MEANINGFUL), node.name()));
                if self.is_identity(node) {
                    unit.note_identity(node.name());
                }
                let model = self.model;
                model.step(node, || self.add_node(unit, node.first()));
            }
            _ => self.add_compound(unit, node),
        }
    }

    fn add_compound(&mut self, unit: &mut Unit<'a>, node: Node<'a>) {
        let mut title = None;
        match node.kind() {
            Kind::Call => title = self.title_of(unit, node),
            // Braces around one statement are formatting.
            Kind::Block if node.child(0).is_some() && node.child(1).is_none() => {
                return self.add_node(unit, node.first());
            }
            // Fixtures may be asked for in any order.
            Kind::ObjectPattern if node.parent_of_kind(Kind::Function).is_some() => {
                let mut properties: Vec<_> = node.children().collect();
                properties.sort_by_key(|property| property.name());
                unit.add((Kind::ObjectPattern as u8, properties.len()));
                return properties.into_iter().for_each(|property| self.add_node(unit, property));
            }
            Kind::Require => unit.add(node.file().path().parent()),
            Kind::Regex => unit.add(node.code()),
            Kind::Other if node.code().starts_with("import") => unit.print.reads_file = true,
            Kind::Other | Kind::Update => unit.add(node.code()),
            _ if node.operator() == Operator::Other => unit.add(node.code()),
            _ => {}
        }
        unit.add((node.kind() as u8, node.operator() as u8, node.has(MEANINGFUL)));
        let (model, parts) = (self.model, node.children().filter(|&child| Some(child) != title));
        model.step(node, || parts.for_each(|child| self.add_node(unit, child)));
        unit.add(u8::MAX);
    }

    /// The title of a step or a hook. A group that is configured as serial is noted on the way.
    fn title_of(&self, unit: &mut Unit<'a>, node: Node<'a>) -> Option<Node<'a>> {
        let name = method_name(node);
        let may_have_one =
            name == "step" || name == "configure" || name.starts_with("before") || name.starts_with("after");
        let runner = may_have_one.then(|| self.model.call(node).runner())??;
        if runner.verb == Verb::Configure {
            let mode = self.model.member(self.model.argument(node.into(), 0), "mode");
            unit.print.is_ordered |= mode.forms().any(|form| form.as_str() == Some("serial"));
        }
        node.argument(0).filter(|_| node.argument(1).is_some())
    }

    /// Whether the call only labels the test, as `annotations.push(…)` does.
    fn is_label(&self, call: Node<'a>) -> bool {
        method_name(call) == "push" && call.receiver().is_some_and(|it| it.name() == "annotations")
    }

    fn add_variable(&mut self, unit: &mut Unit<'a>, name: Node<'a>) {
        let Some(variable) = name.binding() else {
            unit.print.reads_file |= name.name() == "__filename";
            return unit.add((name.name(), (name.name() == "__dirname").then(|| name.file().path().parent())));
        };
        let declaration = variable.declaration();
        if unit.root.contains(declaration) {
            let count = unit.locals.len();
            let number = *unit.locals.entry(declaration.id()).or_insert(count);
            unit.add((Kind::Ident as u8, number));
        } else {
            let print = self.remember(declaration, |this, inner| this.add_meaning(inner, variable));
            unit.include(print);
        }
    }

    /// What a variable from outside the code stands for.
    fn add_meaning(&mut self, unit: &mut Unit<'a>, variable: Binding<'a>) {
        let declaration = variable.declaration();
        let is_holder = |it: &Node| matches!(it.kind(), Kind::Imported | Kind::Declarator | Kind::Function);
        match declaration.ancestors().find(is_holder) {
            Some(imported) if imported.is(Kind::Imported) => {
                // A function or a class is the same through any barrel.
                if let Value::Function(&Closure { function: code, this: None }) | Value::Class(&code) =
                    self.model.value(declaration)
                    && code.env.is_none()
                {
                    return unit.add_place(code.node);
                }
                let specifier = imported.parent().map_or(imported, Node::first);
                let folder = specifier.name().starts_with('.').then(|| specifier.file().path().parent());
                match self.model.suite.import(specifier) {
                    Some(file) => unit.add(file.path()),
                    None => unit.add((specifier.name(), folder)),
                }
                unit.add((imported.first().name(), imported.has(Flags::NAMESPACE)));
            }
            Some(declarator) if declarator.is(Kind::Declarator) => {
                // Two variables with one recipe, such as `createMember()`, are two things.
                let value = variable.initializer().filter(|it| it.is(Kind::Function) || it.calls().len() == 0);
                if value.is_none_or(|it| matches!(it.kind(), Kind::Array | Kind::Object) && it.child(0).is_none()) {
                    unit.add(declaration.name());
                }
                unit.include(self.print_of(declarator));
                let is_in_test =
                    |write: Node<'a>| self.model.owner(write).is_some_and(|it| self.model.role(it) == Role::Test);
                unit.print.is_ordered |= variable.writes().any(is_in_test);
            }
            // A parameter. The loop or the wrapper that gives it is a part of the test's surroundings.
            _ => unit.add(declaration.name()),
        }
    }
}
