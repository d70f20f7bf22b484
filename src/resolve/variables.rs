//! Variables: their declarations, the assignments that can reach a use, patterns and parameters.

use super::{Arguments, Branch, Expr, Few, Origin, Question, Reads, Resolver, Value, branches};
use crate::facts::{Binding, Flags, Kind, Node, Operator};

/// Of a variable that is assigned more often, the nearest so many assignments count.
const MAX_ASSIGNMENTS: usize = 32;

const GROWING: [&str; 4] = ["push", "unshift", "add", "set"];
const SHRINKING: [&str; 5] = ["pop", "shift", "splice", "delete", "clear"];

impl<'a> Resolver<'a> {
    #[inline]
    pub(super) fn variable(&self, used: Expr<'a>) -> Value<'a> {
        let Some(binding) = used.node.binding() else { return self.global(used.node) };
        let declaration = binding.declaration();
        if let Some(known) = self.known_value(used.at(declaration)).filter(|_| binding.writes().len() == 0) {
            return known;
        }
        let is_apart = |function: Node<'a>| !function.contains(declaration) && binding.writes_in(function).len() == 0;
        match declaration.kind() {
            Kind::Ident if binding.writes().len() == 0 => self.definition(used.at(declaration)),
            // For a variable that only other functions assign, as hooks do, every use has the same value.
            Kind::Ident if used.env.is_none() && used.node.function().is_some_and(is_apart) => {
                self.remember(declaration.into(), Question::Reaching, || self.reaching(used, binding))
            }
            Kind::Ident => self.remember(used.trimmed(), Question::Reaching, || self.reaching(used, binding)),
            _ => self.value(used.at(declaration)),
        }
    }

    /// The value that an `Ident` is given where it is declared or assigned.
    pub(super) fn definition(&self, name: Expr<'a>) -> Value<'a> {
        let name = name.trimmed();
        self.remember(name, Question::Value, || {
            let declaration = name.node.binding().map_or(name.node, Binding::declaration);
            let value = self.with_mutations(name, self.bound(name));
            self.guess_by_name(
                self.documented(self.typed(value, declaration.annotation()), declaration),
                name.node.name(),
                name.node,
            )
        })
    }

    fn reaching(&self, used: Expr<'a>, binding: Binding<'a>) -> Value<'a> {
        let (declaration, function) = (binding.declaration(), used.node.function());
        if let Some(turn) =
            declaration.ancestors().nth(2).filter(|it| it.is(Kind::For)).and_then(|it| used.frame_of(it))
            && let Arguments::Given(&[counter]) = turn.arguments
        {
            return counter;
        }
        let [before, after] = binding.writes_around(used.node);
        let mut reaching = Few::new();
        let mut settled_by = None;
        for write in before.rev().take(MAX_ASSIGNMENTS) {
            let statement = write.ancestors().find(|it| {
                matches!(it.kind(), Kind::Assign | Kind::Update | Kind::Declarator | Kind::ForOf | Kind::ForIn)
            });
            let statement = statement.unwrap_or(write);
            // In `a = f(a)`, the assignment comes after the use.
            if statement.contains(used.node) && !statement.kind().is_loop() {
                continue;
            }
            reaching.push(write);
            let block = statement.parent().filter(|it| matches!(it.kind(), Kind::Statement | Kind::Variables));
            if block.and_then(Node::parent).is_some_and(|block| block.contains(used.node))
                && write.function() == function
            {
                settled_by = Some(write);
                break;
            }
        }
        let start = settled_by.unwrap_or(declaration);
        let comes_round = |write: &Node<'a>| {
            let mut loops = used.node.ancestors().filter(|it| it.kind().is_loop() && !it.first().contains(start));
            let repeats = loops.any(|it| it.contains(*write) && !it.body().contains(start));
            repeats || settled_by.is_none() && (write.function() != function || declaration.function() != function)
        };
        reaching.extend(after.take(MAX_ASSIGNMENTS).filter(comes_round));

        let own_branches = |write: Node<'a>| branches(write).take_while(|branch| !branch.fork.contains(used.node));
        let (mut values, mut chosen_by, mut is_always_set) = (Few::new(), Reads::empty(), settled_by.is_some());
        for write in reaching {
            match self.are_taken(own_branches(write), used) {
                Ok(false) => continue,
                Ok(true) => {
                    is_always_set |= !write.ancestors().any(|it| it.kind().is_loop() && !it.contains(used.node))
                }
                Err(reads) if own_branches(write).all(picks_overload) => chosen_by |= reads - Reads::APPLICATION,
                Err(reads) => chosen_by |= reads,
            }
            chosen_by |= self.timing_of(used.at(write), declaration);
            values.push(self.definition(used.at(write)));
        }
        values.reverse();
        let has_no_value = declaration.parent_of_kind(Kind::Declarator).is_some_and(|it| it.child(1).is_none());
        if settled_by.is_none() && !(has_no_value && is_always_set) {
            values.insert(0, self.definition(used.at(declaration)));
        }
        // A counter or a sum has no form worth knowing: its start is only one of many values.
        if values.iter().any(|value| value.is_unknown()) {
            values.retain(|value| value.as_number().is_none());
        }
        self.one_of(values, chosen_by)
    }

    /// What decides whether, and how often, a change to the variable of `declaration` runs, branches apart.
    fn timing_of(&self, change: Expr<'a>, declaration: Node<'a>) -> Reads {
        let around = change.node.ancestors().take_while(|node| !node.contains(declaration));
        around.fold(Reads::empty(), |reads, node| match node.kind() {
            Kind::Function if self.role(change.at(node)).runs_when_the_application_says() => reads | Reads::APPLICATION,
            // The change is skipped if something before it throws.
            Kind::Try if node.child(1).is_some() && node.first().contains(change.node) => {
                reads | self.can_throw_by(change.at(node.first()))
            }
            Kind::ForOf | Kind::ForIn => reads | self.value(change.at(node.second())).reads(),
            _ => reads,
        })
    }

    /// An array that code adds to or takes from is no longer its literal.
    fn with_mutations(&self, name: Expr<'a>, value: Value<'a>) -> Value<'a> {
        let (Some(items), Some(binding)) = (value.as_list(), name.node.binding()) else { return value };
        let (mut items, mut reads, mut changes) = (items.to_vec(), Reads::empty(), false);
        for call in binding.reads().filter_map(Node::chained) {
            let method = call.first().name();
            if GROWING.contains(&method) && items.len() < MAX_ASSIGNMENTS {
                items.push(self.element(self.sequence(name, call.arguments())));
                reads |= self.are_taken(branches(call), name).err().unwrap_or_default();
                reads |= self.timing_of(name.at(call), binding.declaration());
            }
            changes |= GROWING.contains(&method) || SHRINKING.contains(&method);
        }
        // An empty literal is there to be filled, if not here then by a function that it is handed to.
        let starts_empty = name.node.parent_of_kind(Kind::Declarator).is_some() && items.is_empty();
        if changes || starts_empty { self.many(self.one_of(items, Reads::empty()), reads) } else { value }
    }

    /// The value that a pattern is matched against.
    fn bound(&self, pattern: Expr<'a>) -> Value<'a> {
        let node = pattern.node;
        let Some(parent) = node.parent() else { return Value::UNKNOWN };
        let whole = |pattern_node: Node<'a>| {
            let whole = pattern.at(pattern_node).trimmed();
            self.remember(whole, Question::Value, || self.typed(self.bound(whole), pattern_node.annotation()))
        };
        let position = || parent.children().position(|sibling| sibling == node).unwrap_or(0);
        match parent.kind() {
            Kind::Declarator => match (parent.child(1), parent.parent().and_then(Node::parent)) {
                (Some(declared), _) if node.has(Flags::TYPE) => self.of_type(declared, Reads::empty()),
                (Some(value), _) => self.value(pattern.at(value)),
                (None, Some(each)) if matches!(each.kind(), Kind::ForOf | Kind::ForIn) => self.turn(pattern.at(each)),
                // `declare const` and a variable that is never assigned get their value from outside.
                (None, _) if node.binding().is_some_and(|it| it.writes().len() == 0) => Value::UNKNOWN,
                (None, _) => Value::Undefined,
            },
            Kind::Imported => self.imported(parent),
            Kind::Function => self.parameter(pattern.at(parent), position()),
            Kind::Property => {
                let object = parent.parent().map_or(Value::UNKNOWN, whole);
                match parent.name() {
                    "" => self.lookup(object, self.value(pattern.at(parent.first()))),
                    name => self.guess_by_name(self.member(object, name), name, parent),
                }
            }
            Kind::ArrayPattern => self.item(whole(parent), position()),
            Kind::Default => {
                let given = self.bound(pattern.at(parent));
                let may_be_absent = |form: Value| matches!(form, Value::Undefined | Value::Unknown(..));
                let default = given.forms().any(may_be_absent).then(|| self.value(pattern.at(parent.second())));
                let present = given.forms().filter(|form| !matches!(form, Value::Undefined));
                self.one_of(
                    default.into_iter().chain(present.map(|it| self.typed(it, node.annotation()))),
                    given.reads(),
                )
            }
            Kind::Spread => self.rest(pattern.at(parent), whole),
            Kind::Assign if parent.operator() == Operator::None => self.value(pattern.at(parent.second())),
            Kind::Assign => {
                self.operate(parent.operator(), self.variable(pattern), pattern.at(parent.second()), parent)
            }
            Kind::Update => Value::unknown(self.variable(pattern).reads().inherited()),
            Kind::ForOf | Kind::ForIn => self.turn(pattern.at(parent)),
            Kind::Catch => {
                Value::unknown(parent.parent().map_or(Reads::empty(), |it| self.can_throw_by(pattern.at(it.first()))))
            }
            _ => Value::UNKNOWN,
        }
    }

    fn rest(&self, spread: Expr<'a>, whole: impl Fn(Node<'a>) -> Value<'a>) -> Value<'a> {
        let Some(owner) = spread.node.parent() else { return Value::UNKNOWN };
        let position = owner.children().position(|sibling| sibling == spread.node).unwrap_or(0);
        let all = match (owner.kind(), spread.frame_of(owner).map(|frame| frame.arguments)) {
            (Kind::ObjectPattern, _) => return whole(owner),
            (Kind::ArrayPattern, _) => whole(owner),
            (_, Some(Arguments::Written(call))) => self.sequence(call, call.node.arguments()),
            (_, Some(Arguments::Given(values))) => self.list(values),
            _ => Value::unknown(Reads::parameter_of(owner)),
        };
        all.as_list().map_or(all, |items| self.list(items.get(position..).unwrap_or_default()))
    }

    /// The variable of a `for…of` or `for…in`: in one turn if the context says which, else in any.
    fn turn(&self, each: Expr<'a>) -> Value<'a> {
        match each.frame_of(each.node).map(|frame| frame.arguments) {
            Some(Arguments::Given(&[item])) => item,
            _ => self.element(self.iterated(each)),
        }
    }

    /// What a `for…of` or `for…in` goes through.
    pub fn iterated(&self, each: Expr<'a>) -> Value<'a> {
        let source = self.value(each.at(each.node.second()));
        if each.node.is(Kind::ForIn) { self.keys(source, each.node) } else { source }
    }

    fn parameter(&self, function: Expr<'a>, index: usize) -> Value<'a> {
        let given = match function.frame_of(function.node).map(|frame| frame.arguments) {
            Some(Arguments::Written(call)) => return self.argument(call, index),
            Some(Arguments::Given(values)) => values.get(index).copied(),
            Some(Arguments::Open) | None => self.callback_argument(function, index),
        };
        given.unwrap_or_else(|| Value::unknown(Reads::parameter_of(function.node)))
    }

    fn global(&self, name: Node<'a>) -> Value<'a> {
        let reads = match name.name() {
            "undefined" => return Value::Undefined,
            "__filename" | "__dirname" => {
                let file = name.file().path();
                let path = if name.name() == "__dirname" { file.parent().unwrap_or(file) } else { file };
                return self.computed(&path.to_string_lossy(), name, Reads::empty());
            }
            "exports" => return Value::Module(self.keep(name.file().root())),
            "process" => Reads::SETTINGS | Reads::LIBRARY,
            "cy" | "browser" | "driver" | "$" | "$$" | "jQuery" | "document" | "screen" => Reads::NOT_PLAYWRIGHT,
            _ => Reads::LIBRARY,
        };
        let global = Value::Unknown(reads, Some(self.keep(Origin::Global(name.name()))));
        self.guess_by_name(global, name.name(), name)
    }
}

/// `typeof target === 'string'`, for a parameter declared as `string | Options`: the caller's code settles that.
fn picks_overload(branch: Branch) -> bool {
    let declared = || {
        let asked = branch.test().filter(|it| it.is(Kind::Binary) && !it.operator().is_logical())?.first();
        let name = (asked.operator() == Operator::TypeOf).then(|| asked.first().binding())??.declaration();
        name.parent_of_kind(Kind::Function).and(name.annotation())
    };
    declared().is_some_and(|it| it.is(Kind::TypeUnion) && !it.children().any(|form| form.is(Kind::Null)))
}
