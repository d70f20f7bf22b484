//! Assertions that run once for each item of a collection which the application supplies.

use super::{method_name, written_value};
use crate::facts::{Kind, Node, Operator};
use crate::model::promises::results;
use crate::model::{Call, Claims, Detail, Flow, Model, Summary};
use crate::playwright::{Effect, Type};
use crate::resolve::{Expr, Handle, Origin, Role, Value};

/// How many steps of a collection's making are followed.
const MAX_STEPS: usize = 16;
/// Among how many of the pushes to an array a listener is looked for.
const MAX_PUSHES: usize = 64;

/// An assertion, or a call that asserts, which checks nothing if a collection is empty.
pub struct PerItem<'a> {
    pub call: Call<'a>,
    pub collection: Node<'a>,
}

/// A collection, and those that it was made from item for item.
pub(super) struct Collection<'a> {
    /// How they and their sizes are spelt.
    pub names: Vec<String>,
    /// The expressions that lead back from where it is used to where it is read.
    pub steps: Vec<Node<'a>>,
    /// The locator whose matches they are.
    pub locator: Option<&'a Handle<'a>>,
    /// Its items are noted as events happen, like console errors, so that none may be the good outcome.
    pub is_log: bool,
}

/// What a step of a collection's making leads back to.
enum Source<'a> {
    From(Expr<'a>),
    Events,
    /// It has an item, or whether it has is up to the test.
    Settled,
    /// Nothing more is written of it.
    Root,
}

impl<'a> Model<'a> {
    pub fn unproved_per_item(&self) -> Vec<PerItem<'a>> {
        let mut found = self.unproved_in(self.file.root().into());
        found.extend(self.calls.iter().filter_map(|call| self.unproved_by_argument(call)));
        found
    }

    fn unproved_in(&self, code: Expr<'a>) -> Vec<PerItem<'a>> {
        let mut found = Vec::new();
        for node in code.node.subtree().filter(|&node| node.kind().is_loop() || has_callback(node)) {
            if let Some((each, items, body)) = self.each_item(node) {
                let Some(collection) = self.supplied(code.at(items)) else { continue };
                let mut checks = self.checks_in(body, &collection).peekable();
                if checks.peek().is_some()
                    && !self.is_chore(each, body)
                    && !self.is_proved_filled(&collection, code.at(each))
                {
                    found.extend(checks.map(|call| PerItem { call, collection: items }));
                }
            } else if let Some((call, items)) = self.affirmed_of_every(node)
                && let Some(collection) = self.supplied(code.at(items))
                && !collection.is_log
                && !self.is_proved_filled(&collection, code.at(call.node()))
            {
                found.push(PerItem { call, collection: items });
            }
        }
        found
    }

    /// `expect(items.every(…)).toBe(true)` and its `items`, from the `every` call, which a variable may hold.
    fn affirmed_of_every(&self, every: Node<'a>) -> Option<(Call<'a>, Node<'a>)> {
        (method_name(every) == "every").then_some(())?;
        let variable = every
            .parent_of_kind(Kind::Declarator)
            .and_then(|it| it.first().binding())
            .filter(|it| it.writes().len() == 0);
        let mut uses = std::iter::once(every).chain(variable.into_iter().flat_map(|it| it.reads()));
        let call =
            uses.find_map(|used| self.matcher_on(used).filter(|it| it.assertion().is_some_and(|it| it.affirms())))?;
        Some((call, every.receiver()?))
    }

    /// The last call of `expect(subject).matcher()`, or of any chain of that shape.
    pub(super) fn matcher_on(&self, subject: Node<'a>) -> Option<Call<'a>> {
        let (expect, _) = subject.passed_to().filter(|&(_, index)| index == 0)?;
        Some(self.call(expect.ancestors().take_while(|it| it.is(Kind::Member)).last()?.called()?))
    }

    /// A call that hands an unproved collection to a helper which checks each item of its parameter.
    fn unproved_by_argument(&self, call: &Call<'a>) -> Option<PerItem<'a>> {
        let helper = call.function()?.function.node;
        let is_gone_through = |used: Node| {
            used.parent().is_some_and(|it| it.is(Kind::ForOf) || matches!(it.name(), "forEach" | "every" | "length"))
        };
        let may_be_supplied = |it: Node| !it.kind().is_literal() && !matches!(it.kind(), Kind::Template | Kind::Object);
        let mut given = helper.parameters().zip(call.node().arguments()).filter(|&(_, it)| may_be_supplied(it));
        let (parameter, argument) =
            given.find(|(it, _)| it.binding().is_some_and(|it| it.reads().any(is_gone_through)))?;
        let collection = self.supplied(argument.into()).filter(|it| !it.is_log)?;
        let body = self.called_body(call)?;
        let is_about_parameter =
            |it: &PerItem<'a>| it.collection.subtree().any(|it| it.binding() == parameter.binding());
        (self.unproved_in(body).iter().any(is_about_parameter) && !self.is_proved_filled(&collection, call.expr))
            .then_some(PerItem { call: *call, collection: argument })
    }

    /// Whether the code runs only for the items of some collection that the application supplies.
    pub(super) fn is_per_item(&self, code: Expr<'a>) -> bool {
        let mut loops = code.node.ancestors().filter_map(|node| self.each_item(node));
        loops.any(|(_, items, body)| body.contains(code.node) && self.supplied(code.at(items)).is_some())
    }

    /// A loop or an iterating call, what it goes through (or the size of that), and its body.
    fn each_item(&self, node: Node<'a>) -> Option<(Node<'a>, Node<'a>, Node<'a>)> {
        match node.kind() {
            Kind::ForOf | Kind::ForIn => Some((node, node.second(), node.body())),
            Kind::For | Kind::While => {
                let test = node.child(usize::from(node.is(Kind::For))).filter(|it| it.operator() == Operator::Less)?;
                let bound = test.second();
                self.is_size(bound, 2).then(|| (node, bound, node.body()))
            }
            Kind::Call if matches!(method_name(node), "forEach" | "map" | "flatMap") => {
                let callback = node.argument(0).filter(|it| it.is(Kind::Function))?;
                Some((node, node.receiver()?, callback.body()))
            }
            _ => None,
        }
    }

    /// A length or a count, perhaps less something or under a cap.
    fn is_size(&self, bound: Node<'a>, steps: usize) -> bool {
        let node = written_value(bound);
        let is_size = |part| steps > 0 && self.is_size(part, steps - 1);
        match node.kind() {
            Kind::Member => node.name() == "length",
            Kind::Binary => node.operator() == Operator::Subtract && is_size(node.first()),
            Kind::Call if method_name(node) == "min" => node.arguments().any(is_size),
            _ => self.value(bound).origin().and_then(answered_locator).is_some(),
        }
    }

    /// The assertions in a loop's body, and its calls of helpers that do nothing but check.
    fn checks_in(&self, body: Node<'a>, collection: &Collection<'a>) -> impl Iterator<Item = Call<'a>> {
        let is_log = collection.is_log;
        body.calls().map(|node| self.call(node)).filter(move |call| match call.assertion() {
            // One that reports a bad item is meant to have nothing to do.
            Some(it) => {
                let denies = it.expect.is_negated || matches!(it.matcher, "toBeNull" | "toBeUndefined" | "toBeFalsy");
                !(is_log && denies || self.always_fails(call, None))
            }
            None if call.is_assertion() => call.node().chained().is_none() && !self.always_fails(call, None),
            None => self.called_body(call).is_some_and(|body| {
                !is_log
                    && self.first_assertion(body).is_some_and(|it| !call.node().contains(it.node()))
                    && !self.acts(body)
            }),
        })
    }

    /// Outside a test, a loop that acts on each item prepares or cleans up, and its assertions only keep it in step.
    fn is_chore(&self, each: Node<'a>, body: Node<'a>) -> bool {
        let role = self.owner(each).map(|function| self.role(function));
        !matches!(role, Some(Role::Test | Role::BddStep)) && self.acts(body.into())
    }

    pub(super) fn acts(&self, code: Expr<'a>) -> bool {
        let mut acts = false;
        self.reach(code, Detail::Any, |reached| {
            let effect = reached.call.api().map(|call| call.method.effect);
            acts = matches!(effect, Some(Effect::Act | Effect::Navigate | Effect::Send));
            if acts { Flow::Stop } else { Flow::Enter }
        });
        acts
    }

    /// The test, hook or helper that a node runs as a part of.
    pub(super) fn owner(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.ancestors().find(|&it| it.is(Kind::Function) && !self.role(it).is_inline())
    }

    /// The collection at `start`, or the one whose size is there, if the application decides whether it is empty.
    pub(super) fn supplied(&self, start: Expr<'a>) -> Option<Collection<'a>> {
        let (mut steps, mut expr) = (Vec::new(), start);
        let names = |steps: &[Node]| steps.iter().filter_map(|&step| Claims::names_of(step).next()).collect();
        for _ in 0..MAX_STEPS {
            expr = expr.at(expr.node.unawaited());
            steps.push(expr.node);
            match self.source(expr) {
                Source::From(source) => expr = source,
                Source::Events => return Some(Collection { names: names(&steps), steps, locator: None, is_log: true }),
                Source::Settled => return None,
                Source::Root => {
                    let value = self.value(expr);
                    let item = if let Value::Many(&(item, _)) = value { item } else { value };
                    let listed = item.handle().and_then(|it| it.made_by).filter(|it| it.method.effect == Effect::Read);
                    let answered = item.origin().and_then(answered_locator);
                    let locator = answered.or(listed.map(|it| it.receiver).filter(|it| it.kind == Type::Locator));
                    let is_open =
                        value.forms().all(|it| matches!(it, Value::Unknown(..) | Value::Many(_) | Value::Shape(..)));
                    return (is_open && value.reads_application()).then(|| Collection {
                        names: names(&steps),
                        steps,
                        locator,
                        is_log: false,
                    });
                }
            }
        }
        None
    }

    fn source(&self, expr: Expr<'a>) -> Source<'a> {
        let node = expr.node;
        let from = |node: Option<Node<'a>>| node.map_or(Source::Root, |it| Source::From(expr.at(it)));
        match node.kind() {
            Kind::Ident if self.is_log(expr) => Source::Events,
            Kind::Ident => match node.binding().and_then(|it| it.initializer()) {
                Some(empty) if empty.is(Kind::Array) && empty.child(0).is_none() => self.filler(expr),

                value => from(value),
            },
            Kind::Member if node.name() == "length" => from(node.child(0)),
            // A field is filled, and may have been proved, in another method.
            Kind::Member if node.first().is(Kind::This) => Source::Settled,
            Kind::Binary => from(node.child(0)),
            Kind::Array if node.child(1).is_none() && node.child(0).is_some_and(|it| it.is(Kind::Spread)) => {
                from(node.first().child(0))
            }
            Kind::Call | Kind::New => {
                let call = self.call(expr);
                if let Some(body) = self.called_body(&call) {
                    let result = body.node.parent().and_then(|function| results(function).last());
                    return result.map_or(Source::Settled, |it| Source::From(body.at(it)));
                }
                match (call.external(), method_name(node)) {
                    (Some(("Math", "min")), _) => {
                        from(node.arguments().find(|&it| self.value(expr.at(it)).is_unknown()))
                    }
                    (Some(("Object", _) | ("Array", "from") | ("Promise", "all") | ("Set", "")), _) => {
                        from(node.argument(0))
                    }
                    (
                        _,
                        "map" | "slice" | "sort" | "toSorted" | "reverse" | "toReversed" | "entries" | "keys"
                        | "values",
                    ) => from(node.receiver()),
                    (_, "split" | "pages" | "frames" | "headers" | "headersArray" | "allHeaders") => Source::Settled,
                    // What is left of the test's own data is not the application's to supply.
                    (_, "filter") if node.receiver().is_some_and(|it| self.value(expr.at(it)).as_list().is_some()) => {
                        Source::Settled
                    }
                    (_, "filter")
                        if node.receiver().is_some_and(|it| matches!(self.source(expr.at(it)), Source::Events)) =>
                    {
                        Source::Events
                    }
                    _ => Source::Root,
                }
            }
            _ => Source::Root,
        }
    }

    /// Whether a listener or a route's handler pushes to the variable.
    fn is_log(&self, array: Expr<'a>) -> bool {
        let is_handler = |it: Node<'a>| {
            it.is(Kind::Function) && matches!(self.role(array.at(it)), Role::Listener | Role::Interceptor)
        };
        self.pushes(array.node).iter().take(MAX_PUSHES).any(|push| push.ancestors().any(is_handler))
    }

    fn pushes(&self, name: Node<'a>) -> &'a [Node<'a>] {
        let Some(variable) = name.binding() else { return &[] };
        let find = || variable.reads().filter_map(Node::chained).filter(|&it| method_name(it) == "push").collect();
        self.summary(Summary::Pushes, variable.declaration(), find)
    }

    /// What decides whether anything is pushed to an array that starts empty.
    fn filler(&self, array: Expr<'a>) -> Source<'a> {
        let (Some(variable), [push]) = (array.node.binding(), self.pushes(array.node)) else {
            return Source::Settled;
        };
        let around = push.ancestors().take_while(|it| !it.contains(variable.declaration()));
        around.filter_map(|node| self.each_item(node)).last().map_or(Source::Settled, |it| Source::From(array.at(it.1)))
    }
}

fn has_callback(node: Node) -> bool {
    node.is(Kind::Call)
        && node
            .argument(0)
            .is_some_and(|it| matches!(it.kind(), Kind::Function | Kind::Ident | Kind::Member | Kind::Call))
}

/// The locator of `locator.count()`, `locator.allTextContents()` and their kin.
pub(super) fn answered_locator<'a>(origin: &Origin<'a>) -> Option<&'a Handle<'a>> {
    let Origin::Answer(call) = origin else { return None };
    matches!(call.method.name, "count" | "allTextContents" | "allInnerTexts" | "evaluateAll").then_some(call.receiver)
}
