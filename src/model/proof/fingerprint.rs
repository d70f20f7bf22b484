//! Hashes of what code does, apart from titles, local names, comments and formatting.
//!
//! They are made from the tree and evaluate next to nothing, because the whole suite is hashed when one file is checked.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::method_name;
use crate::facts::{Binding, Flags, Kind, Node, Operator};
use crate::model::{HookUse, Model, Summary, Test};
use crate::playwright::Type;
use crate::resolve::{Closure, Hook, Modifiers, Role, Runner, Value, Verb};

/// The flags that change what a node does.
const MEANINGFUL: Flags =
    Flags::GENERATOR.union(Flags::STATIC).union(Flags::GETTER).union(Flags::SETTER).union(Flags::OPTIONAL);

/// What a test can read of its own identity, and so make its data or its set-up differ by.
const IDENTITY: [&str; 5] = ["title", "titlePath", "testId", "tags", "file"];

#[derive(Clone, Copy, Default)]
struct Print {
    hash: u64,
    reads_file: bool,
    reads_title: bool,
    /// What it does may depend on the tests that ran before it.
    is_ordered: bool,
}

/// One piece of code being hashed.
struct Unit<'a> {
    root: Node<'a>,
    hasher: FxHasher,
    /// The variables that it declares, numbered in the order in which they are met.
    locals: FxHashMap<u32, usize>,
    print: Print,
}

impl<'a> Unit<'a> {
    fn new(root: Node<'a>) -> Self {
        Self { root, hasher: FxHasher::default(), locals: FxHashMap::default(), print: Print::default() }
    }

    fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    /// A node's own hash will not do across files: a file that is dropped leaves its address to the next.
    fn add_place(&mut self, node: Node) {
        self.add((node.file().id, node.id()));
    }

    fn include(&mut self, other: Print) {
        self.add(other.hash);
        self.print.reads_file |= other.reads_file;
        self.print.reads_title |= other.reads_title;
        self.print.is_ordered |= other.is_ordered;
    }

    fn note_identity(&mut self, name: &str) {
        self.print.reads_file |= matches!(name, "file" | "titlePath" | "testId");
        self.print.reads_title |= name != "file";
    }

    fn finish(self) -> Print {
        Print { hash: self.hasher.finish(), ..self.print }
    }
}

pub struct Fingerprints<'m, 'a> {
    model: &'m Model<'a>,
    /// Of outer variables by their declaration, and of the set-up in a block.
    known: FxHashMap<Node<'a>, Print>,
    /// By the last extension of their `test`, and their name.
    fixtures: FxHashMap<(Node<'a>, &'a str), Print>,
    /// The calls that declare tests and groups, sorted.
    declarations: Vec<u32>,
}

impl<'m, 'a> Fingerprints<'m, 'a> {
    pub fn new(model: &'m Model<'a>) -> Self {
        let outline = model.outline();
        let groups = outline.groups.iter().map(|group| group.call.node);
        let calls = outline.tests.iter().flat_map(|test| [test.entry, test.site]).chain(groups);
        let mut declarations: Vec<_> = calls.filter(|&call| model.owns(call)).map(Node::id).collect();
        declarations.sort_unstable();
        Self { model, known: FxHashMap::default(), fixtures: FxHashMap::default(), declarations }
    }

    /// The test with its set-up. `None` where equal code need not do the same, as in a serial group.
    pub fn of_test(&mut self, test: &Test<'a>) -> Option<u64> {
        let (site, modifiers) = (test.site, test.modifiers());
        let body = site.arguments().skip(1).last().filter(|it| it.is(Kind::Function) || site == test.call.node)?;
        let mut unit = Unit::new(site);
        unit.add(modifiers & Modifiers::FAIL);
        if site == test.call.node {
            test.runner.extensions.iter().for_each(|extension| unit.add_place(extension.node));
            self.add_node(&mut unit, body);
        } else {
            // A wrapper may do anything with its arguments.
            site.children().filter(|&it| Some(it) != site.argument(0)).for_each(|it| self.add_node(&mut unit, it));
        }
        self.add_fixtures(&mut unit, test.runner, body);
        for hook in self.model.hooks_of(test).filter_map(|hook| hook.body) {
            self.add_fixtures(&mut unit, test.runner, hook.function.node);
        }
        for (child, parent) in site.climb() {
            self.add_surrounding(&mut unit, child, parent);
        }
        if unit.print.reads_file {
            unit.add(site.file().path());
        }
        if unit.print.reads_title {
            site.arguments().filter(|&it| it != body).for_each(|it| unit.add(it.code()));
            test.groups().for_each(|group| unit.add(group.call.node.argument(0).map(Node::code)));
        }
        let print = unit.finish();
        (!print.is_ordered && !modifiers.contains(Modifiers::SERIAL)).then_some(print.hash)
    }

    pub fn of_hook(&mut self, hook: &HookUse<'a>) -> Option<u64> {
        let mut unit = Unit::new(hook.call.node);
        unit.add(hook.hook == Hook::BeforeAll);
        self.add_node(&mut unit, hook.call.node.arguments().last()?);
        Some(unit.finish().hash)
    }

    /// Adds what one of the nodes around a test contributes to its set-up.
    fn add_surrounding(&mut self, unit: &mut Unit<'a>, child: Node<'a>, parent: Node<'a>) {
        match parent.kind() {
            Kind::Block | Kind::Module | Kind::Case => {
                let setup = self.remember(parent, |this, inner| {
                    for statement in parent.children().filter(|it| !is_declaration(*it)) {
                        if !this.declares_tests(statement) {
                            inner.include(this.print_of(statement));
                        }
                    }
                });
                // A group without set-up changes nothing.
                if setup.hash != Unit::new(parent).finish().hash {
                    unit.include(setup);
                }
            }
            Kind::Statement => {}
            Kind::Function if self.model.role(parent) != Role::Helper => {}
            Kind::Call if self.model.call(parent).runner().is_some() => {}
            // Loop data, a condition, or the other arguments of a wrapper around a group.
            Kind::Call | Kind::If | Kind::For | Kind::ForOf | Kind::ForIn => {
                unit.add(parent.children().position(|it| it == child));
                let given = parent.children().take_while(|&it| it != child);
                for node in given.filter(|it| !parent.is(Kind::If) || it.is_first_child()) {
                    let print = self.remember(node, |this, inner| this.add_node(inner, node));
                    unit.include(print);
                }
            }
            _ => unit.add_place(parent),
        }
    }

    fn declares_tests(&self, statement: Node<'a>) -> bool {
        let next = self.declarations.get(self.declarations.partition_point(|&id| id < statement.id()));
        next.zip(statement.calls().next_back()).is_some_and(|(&next, last)| next <= last.id())
    }

    /// Fixtures are the same for the same `test`, unless they look at which test they serve.
    fn add_fixtures(&mut self, unit: &mut Unit<'a>, runner: &'a Runner<'a>, function: Node<'a>) {
        let Some(last) = runner.extensions.last().filter(|_| function.is(Kind::Function)) else { return };
        for name in function.parameters().take(1).flat_map(Node::children).map(Node::name) {
            let key = (last.node, name);
            let print = self.fixtures.get(&key).copied().unwrap_or_else(|| {
                // A fixture that overrides another asks for its own name.
                self.fixtures.insert(key, Print::default());
                let (model, mut inner) = (self.model, Unit::new(function));
                if let Some(fixture) = model.fixture_function(runner, name).map(|it| it.function.node) {
                    let find = || fixture.subtree().filter(|&node| self.is_identity(node)).collect();
                    let reads = model.summary(Summary::ReadsIdentity, fixture, find);
                    reads.iter().for_each(|read| inner.note_identity(read.name()));
                    model.step(fixture, || self.add_fixtures(&mut inner, runner, fixture));
                }
                self.fixtures.insert(key, inner.print);
                inner.print
            });
            unit.print.reads_file |= print.reads_file;
            unit.print.reads_title |= print.reads_title;
        }
    }

    fn is_identity(&self, node: Node<'a>) -> bool {
        node.is(Kind::Member)
            && node.called().is_none()
            && IDENTITY.contains(&node.name())
            && self.model.value(node.first()).is_a(Type::TestInfo)
    }

    fn print_of(&mut self, node: Node<'a>) -> Print {
        let mut unit = Unit::new(node);
        self.add_node(&mut unit, node);
        unit.finish()
    }

    /// Code that refers to itself finds an empty print.
    fn remember(&mut self, key: Node<'a>, fill: impl FnOnce(&mut Self, &mut Unit<'a>)) -> Print {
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

    fn add_node(&mut self, unit: &mut Unit<'a>, node: Node<'a>) {
        match node.kind() {
            Kind::Ident => self.add_variable(unit, node),
            Kind::Name | Kind::Text => unit.add(node.name()),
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

/// Declarations count where their names are used.
fn is_declaration(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Import | Kind::Variables | Kind::Declarator)
}
