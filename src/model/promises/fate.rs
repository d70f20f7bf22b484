//! What becomes of a promise, by the code around it.

use crate::facts::{Binding, Kind, Node, Operator};
use crate::model::Model;
use crate::playwright::{Effect, Matcher};
use crate::resolve::{ExpectStage, Role, Value};

/// Through how many variables a promise is followed.
const MAX_VARIABLES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate<'a> {
    /// Awaited, returned, handed on, or let go on purpose with `void`.
    Kept,
    /// Nothing waits for it. The node is the promise, or the last link of its `then` chain.
    Dropped(Node<'a>),
    /// The same, but a handler takes its failure.
    Detached,
    /// It ends in a variable that is not read, or in an array that is not given to `Promise.all`.
    Forgotten,
    /// It is the result of a callback of this `forEach`, or of a `map` whose array is forgotten.
    Ignored(Node<'a>),
    /// It is tested, compared or read as if it were its result.
    Mistaken,
}

impl<'a> Model<'a> {
    pub fn fate(&self, promise: Node<'a>) -> Fate<'a> {
        self.fate_within(promise, MAX_VARIABLES)
    }

    fn fate_within(&self, node: Node<'a>, variables: usize) -> Fate<'a> {
        let Some(parent) = node.parent() else { return Fate::Kept };
        let onwards = || self.fate_within(parent, variables);
        let is_first = node.is_first_child();
        match (parent.kind(), parent.operator()) {
            (Kind::Statement, _) => Fate::Dropped(node),
            (Kind::Member, _) => match (parent.name(), parent.called()) {
                (link @ ("then" | "catch" | "finally"), Some(next)) => match self.fate_within(next, variables) {
                    Fate::Dropped(_) | Fate::Forgotten if link == "catch" || next.argument(1).is_some() => {
                        Fate::Detached
                    }
                    fate => fate,
                },
                ("then" | "catch" | "finally", None) => Fate::Kept,
                _ => Fate::Mistaken,
            },
            (Kind::If | Kind::Conditional | Kind::While | Kind::Switch, _) if is_first => Fate::Mistaken,
            (Kind::Binary, Operator::And) if is_first => Fate::Mistaken,
            (Kind::Binary, Operator::And | Operator::Or | Operator::Nullish) | (Kind::Conditional, _) => onwards(),
            (Kind::Binary, Operator::InstanceOf | Operator::In) => Fate::Kept,
            (Kind::Binary | Kind::Template | Kind::Index | Kind::ForOf | Kind::DoWhile, _) => Fate::Mistaken,
            (Kind::Unary, Operator::Not) => Fate::Mistaken,
            (Kind::Sequence, _) if node.later_siblings().next().is_some() => Fate::Dropped(node),
            (Kind::Sequence, _) => onwards(),
            (Kind::Array, _) if is_forgotten_array(parent) => Fate::Forgotten,
            (Kind::Declarator, _) if !parent.first().is(Kind::Ident) => Fate::Mistaken,
            (Kind::Declarator, _) => self.stored(parent, variables),
            (Kind::Assign, Operator::None) if parent.parent_of_kind(Kind::Statement).is_some() => {
                self.stored(parent, variables)
            }
            (Kind::Function, _) if node == parent.body() => self.fate_of_result(parent),
            (Kind::Return, _) => node.function().map_or(Fate::Kept, |function| self.fate_of_result(function)),
            (Kind::Call, _) if !is_first && self.is_compared(node, parent) => Fate::Mistaken,
            (Kind::Call, _) if !is_first && self.takes_plain_values(parent) => Fate::Mistaken,
            _ => Fate::Kept,
        }
    }

    /// Whether the call is one of Playwright's that awaits none of its arguments.
    fn takes_plain_values(&self, call: Node<'a>) -> bool {
        let effect = self.call(call).api().filter(|api| !api.receiver.is_guess).map(|api| api.method.effect);
        matches!(effect, Some(Effect::Act | Effect::Navigate | Effect::Locate | Effect::Position))
    }

    /// What becomes of the promises that a function returns.
    pub(super) fn fate_of_result(&self, function: Node<'a>) -> Fate<'a> {
        let Some((call, 0)) = function.passed_to() else { return Fate::Kept };
        let is_ignored = match call.first().name() {
            "forEach" | "filter" | "find" | "findIndex" | "some" | "every" => true,
            "map" | "flatMap" => is_forgotten_array(call),
            _ => false,
        };
        // A `forEach` of the suite's own may well wait.
        let is_builtin = || self.role(function) == Role::Each && self.call(call).function().is_none();
        let is_awaited = call.parent_of_kind(Kind::Await).is_some();
        let is_array = || call.receiver().is_some_and(|it| matches!(self.value(it), Value::List(_) | Value::Many(_)));
        if is_ignored && is_builtin() && (!is_awaited || is_array()) { Fate::Ignored(call) } else { Fate::Kept }
    }

    /// `store` is a declarator or an assignment.
    fn stored(&self, store: Node<'a>, variables: usize) -> Fate<'a> {
        let (Some(variable), Some(fewer)) = (store.first().binding(), variables.checked_sub(1)) else {
            return Fate::Kept;
        };
        // Outside a function it may be exported.
        if variable.declaration().function().is_none() {
            return Fate::Kept;
        }
        let mut fate = Fate::Forgotten;
        for read in reads_of_stored(variable, store) {
            match self.fate_within(read, fewer) {
                Fate::Mistaken => fate = Fate::Mistaken,
                Fate::Dropped(_) | Fate::Forgotten => {}
                _ => return Fate::Kept,
            }
        }
        fate
    }

    /// Whether `argument` is a side of an assertion that compares at once.
    fn is_compared(&self, argument: Node<'a>, call: Node<'a>) -> bool {
        let Value::Expect(expect) = self.call(call).callee else { return false };
        let assertion = match expect.stage {
            ExpectStage::Function => self.assertion_on(argument),
            ExpectStage::Matcher(..) => return true,
            _ => None,
        };
        assertion.is_some_and(|assertion| {
            assertion.kind() == Matcher::Generic
                && !assertion.expect.is_poll
                && !assertion.expect.is_settling
                && assertion.matcher != "toBeInstanceOf"
        })
    }
}

/// `await` on an array waits for none of its elements.
fn is_forgotten_array(array: Node) -> bool {
    let holder = array.ancestors().find(|it| !it.is(Kind::Await));
    let is_unread = |declarator: Node| {
        declarator.function().is_some() && declarator.first().binding().is_some_and(|it| it.reads().len() == 0)
    };
    holder.is_some_and(|holder| holder.is(Kind::Statement) || holder.is(Kind::Declarator) && is_unread(holder))
}

/// The reads of a variable that can see what `store` puts in it.
fn reads_of_stored<'a>(variable: Binding<'a>, store: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let block_of = |node: Node<'a>| node.parent().and_then(Node::parent);
    let [_, later] = variable.writes_around(store.second());
    let replacement = later
        .filter_map(|write| write.parent_of_kind(Kind::Assign))
        .take(1)
        .find(|&assignment| assignment.operator() == Operator::None && block_of(assignment) == block_of(store));
    let (from, to) = (store.span().end, replacement.map_or(u32::MAX, |it| it.span().end));
    let function = store.function();
    let may_come_round =
        store.ancestors().any(|it| it.kind().is_loop()) || variable.declaration().function() != function;
    // The next statements settle most promises, which spares a much reused variable the scan of all its reads.
    let next = store.parent().into_iter().flat_map(Node::later_siblings).take(4);
    next.flat_map(move |statement| variable.reads_in(statement))
        .chain(variable.reads())
        .filter(move |read| may_come_round || (from..to).contains(&read.span().start) || read.function() != function)
}
