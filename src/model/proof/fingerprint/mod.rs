//! Hashes of what code does, apart from titles, local names, comments and formatting.
//!
//! They are made from the tree and evaluate next to nothing, because the whole suite is hashed when one file is checked.

mod code;

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::facts::{Kind, Node};
use crate::model::{Clues, HookUse, Model, Summary, Test};
use crate::resolve::{Hook, Modifiers, Role, Runner};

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
    longest_texts: Clues,
    print: Print,
}

impl<'a> Unit<'a> {
    fn new(root: Node<'a>) -> Self {
        Self {
            root,
            hasher: FxHasher::default(),
            locals: FxHashMap::default(),
            longest_texts: Clues::default(),
            print: Print::default(),
        }
    }

    fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    /// A node's own hash will not do across files: a file that is dropped leaves its address to the next.
    fn add_place(&mut self, node: Node) {
        self.add((node.file().id, node.id()));
    }

    fn add_text(&mut self, text: Node) {
        self.add(text.name());
        self.longest_texts.offer(text.span());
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
    pub fn of_test(&mut self, test: &Test<'a>) -> Option<(u64, Clues)> {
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
        let (clues, print) = (unit.longest_texts, unit.finish());
        (!print.is_ordered && !modifiers.contains(Modifiers::SERIAL)).then_some((print.hash, clues))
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
}

/// Declarations count where their names are used.
fn is_declaration(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Import | Kind::Variables | Kind::Declarator)
}
