//! Assertions that run once for each item of a collection which the application supplies.

use super::collections::{Collection, answered_locator};
use super::words::words;
use super::{method_name, written_value};
use crate::facts::{Kind, Node, Operator};
use crate::model::{Assertion, Call, Model};
use crate::playwright::Effect;
use crate::resolve::{Expr, Role};

/// An assertion, or a call that asserts, which checks nothing if a collection is empty.
pub struct PerItem<'a> {
    pub call: Call<'a>,
    pub collection: Node<'a>,
    /// An assertion next to it says that there is no item.
    pub is_said_empty: bool,
}

/// A loop, or a call such as `forEach`.
pub(super) struct Iteration<'a> {
    /// What it goes through, or the size of that.
    pub items: Node<'a>,
    body: Node<'a>,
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
            if let Some(Iteration { items, body }) = self.each_item(node) {
                let Some(collection) = self.supplied(code.at(items)) else { continue };
                let mut checks = self.checks_in(body, &collection).peekable();
                if checks.peek().is_some()
                    && !self.is_chore(node, body)
                    && !self.is_proved_filled(&collection, code.at(node))
                {
                    let is_said_empty = self.is_said_empty(&collection, node);
                    found.extend(checks.map(|call| PerItem { call, collection: items, is_said_empty }));
                }
            } else if let Some((call, items)) =
                self.affirmed_of_every(node).or_else(|| self.checked_by_name(code.at(node)))
                && let Some(collection) = self.supplied(code.at(items))
                && !collection.is_log
                && !call
                    .assertion()
                    .and_then(|it| it.subject())
                    .is_some_and(|it| self.is_false_of_empty(code.at(it.node), &collection))
                && !self.is_proved_filled(&collection, code.at(call.node()))
            {
                found.push(PerItem {
                    call,
                    collection: items,
                    is_said_empty: self.is_said_empty(&collection, call.node()),
                });
            }
        }
        found
    }

    /// `expect(items.every(…)).toBe(true)` and its `items`, from the `every` call. A variable may hold that, and
    /// `&&` may join it to other conditions.
    fn affirmed_of_every(&self, every: Node<'a>) -> Option<(Call<'a>, Node<'a>)> {
        (method_name(every) == "every").then_some(())?;
        let joined = every.ancestors().take_while(|it| it.is(Kind::Binary) && it.operator() == Operator::And);
        let condition = joined.last().unwrap_or(every);
        let variable = condition
            .parent_of_kind(Kind::Declarator)
            .and_then(|it| it.first().binding())
            .filter(|it| it.writes().len() == 0);
        let mut uses = std::iter::once(condition).chain(variable.into_iter().flat_map(|it| it.reads()));
        let assertion = uses.find_map(|used| self.assertion_on(used).filter(Assertion::affirms))?;
        Some((self.call(assertion.call), every.receiver()?))
    }

    /// `items.forEach(check)` and its `items`, where `check` is a helper that does nothing else.
    fn checked_by_name(&self, each: Expr<'a>) -> Option<(Call<'a>, Node<'a>)> {
        matches!(method_name(each.node), "forEach" | "map").then_some(())?;
        let body = self.body_of(self.argument(each, 0).closure()?);
        (self.first_assertion(body).is_some() && !self.acts(body))
            .then_some((self.call(each.node), each.node.receiver()?))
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
        (self.unproved_in(body).iter().any(is_about_parameter) && !self.is_proved_filled(&collection, call.expr)).then(
            || PerItem {
                call: *call,
                collection: argument,
                is_said_empty: self.is_said_empty(&collection, call.node()),
            },
        )
    }

    /// Whether the code runs only for the items of some collection that the application supplies.
    pub(super) fn is_per_item(&self, code: Expr<'a>) -> bool {
        let mut loops = code.node.ancestors().filter_map(|node| self.each_item(node));
        loops.any(|Iteration { items, body }| body.contains(code.node) && self.supplied(code.at(items)).is_some())
    }

    pub(super) fn each_item(&self, node: Node<'a>) -> Option<Iteration<'a>> {
        match node.kind() {
            Kind::ForOf | Kind::ForIn => Some(Iteration { items: node.second(), body: node.body() }),
            Kind::For | Kind::While => {
                let size = limit_of(node).filter(|&limit| self.is_size(limit, 2))?;
                Some(Iteration { items: size, body: node.body() })
            }
            Kind::Call if matches!(method_name(node), "forEach" | "map" | "flatMap") => {
                let callback = node.argument(0).filter(|it| it.is(Kind::Function))?;
                Some(Iteration { items: node.receiver()?, body: callback.body() })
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

    /// Outside a test, a loop that acts on each item, or waits for each, prepares or cleans up. Its assertions only
    /// keep it in step.
    fn is_chore(&self, each: Node<'a>, body: Node<'a>) -> bool {
        let owner = self.owner(each);
        let holder = owner.and_then(Node::parent).filter(|it| matches!(it.kind(), Kind::Declarator | Kind::Property));
        let waits = || holder.is_some_and(|it| words(it.first().name()).next().is_some_and(|word| word == "wait"));
        !matches!(owner.map(|it| self.role(it)), Some(Role::Test | Role::BddStep))
            && (waits() || self.acts(body.into()))
    }

    /// Whether the code does what a user does, navigates or sends a request.
    pub(in crate::model) fn acts(&self, code: Expr<'a>) -> bool {
        let is_action = |call: &Call| {
            call.api().is_some_and(|it| matches!(it.method.effect, Effect::Act | Effect::Navigate | Effect::Send))
        };
        self.first_reached(code, is_action).is_some()
    }
}

fn has_callback(node: Node) -> bool {
    node.is(Kind::Call)
        && node
            .argument(0)
            .is_some_and(|it| matches!(it.kind(), Kind::Function | Kind::Ident | Kind::Member | Kind::Call))
}

/// The number that a counting loop runs up to or down from, if it makes no turn when that is 0.
fn limit_of(each: Node<'_>) -> Option<Node<'_>> {
    let test = each.child(usize::from(each.is(Kind::For)))?;
    let start = || each.child(0).filter(|it| each.is(Kind::For) && it.is(Kind::Variables))?.first().child(1);
    let (low, high) = match test.operator() {
        Operator::Less | Operator::LessOrEqual => (start(), test.second()),
        Operator::Greater | Operator::GreaterOrEqual => (Some(test.second()), start()?),
        _ => return None,
    };
    let leaves_out_zero = matches!(test.operator(), Operator::Less | Operator::Greater)
        || written_value(high).operator() == Operator::Subtract
        || low.and_then(Node::number).is_some_and(|low| low >= 1.0);
    leaves_out_zero.then_some(high)
}
