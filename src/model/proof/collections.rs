//! Collections that the application supplies, followed back to where they are read.

use super::method_name;
use crate::facts::{Kind, Node};
use crate::model::promises::results;
use crate::model::{Claims, Model, Summary};
use crate::playwright::{Effect, Type};
use crate::resolve::{Expr, Handle, Origin, Role, Value};

/// How many steps of a collection's making are followed.
const MAX_STEPS: usize = 16;
/// Among how many of the pushes to an array a listener is looked for.
const MAX_PUSHES: usize = 64;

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
        around
            .filter_map(|node| self.each_item(node))
            .last()
            .map_or(Source::Settled, |it| Source::From(array.at(it.items)))
    }
}

/// The locator of `locator.count()`, `locator.allTextContents()` and their kin.
pub(super) fn answered_locator<'a>(origin: &Origin<'a>) -> Option<&'a Handle<'a>> {
    let Origin::Answer(call) = origin else { return None };
    matches!(call.method.name, "count" | "allTextContents" | "allInnerTexts" | "evaluateAll").then_some(call.receiver)
}
