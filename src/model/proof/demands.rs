//! Whether one call, or one condition, needs a collection to have an item.

use super::aspects::Aspect;
use super::collections::Collection;
use super::{method_name, written_value};
use crate::facts::{Flags, Kind, Node, Operator};
use crate::model::promises::results;
use crate::model::{Assertion, Call, Claims, Model};
use crate::playwright::{Effect, Matcher};
use crate::resolve::{Expr, Value, compare};

impl<'a> Model<'a> {
    pub(super) fn needs_an_item(&self, call: &Call<'a>, collection: &Collection<'a>) -> bool {
        let node = call.node();
        if let Some(assertion) = call.assertion() {
            return assertion.subject().is_some_and(|subject| self.refuses_empty(&assertion, subject, collection));
        } else if let Some(api) = call.api() {
            let state = || self.member(self.arguments(call.expr).last().copied().unwrap_or(Value::Undefined), "state");
            let waits = api.method.effect == Effect::Wait && !matches!(state().as_str(), Some("hidden" | "detached"));
            return match (api.method.name, collection.locator.and_then(|it| it.made_by)) {
                ("waitForSelector", made_by) if waits => {
                    let selector = self.argument(call.expr, 0).as_str();
                    let is_made_of = |node: Node| selector.is_some_and(|it| node.code().contains(it));
                    made_by.is_some_and(|it| self.argument(it.expr, 0).as_str() == selector || is_made_of(it.expr.node))
                        || collection.names.iter().any(|name| selector.is_some_and(|it| name.contains(it)))
                }
                _ => (waits || api.method.effect == Effect::Act) && self.is_among(api.receiver, collection),
            };
        } else if collection.steps.last().is_some_and(|&list| finds_one_of(node, list)) {
            return true;
        }
        // A helper that is handed the collection, or Node's `assert`, may check anything of it.
        let mentions = |argument: Node<'a>| self.aspect(call.expr.at(argument), collection).is_some();
        let is_measured = |argument: Node<'a>| argument.is(Kind::Binary) && mentions(argument.first());
        let may_check = || call.is_assertion() || self.first_assertion(call.expr).is_some();
        node.arguments().any(|it| mentions(it) || is_measured(it)) && may_check()
    }

    fn refuses_empty(&self, assertion: &Assertion<'a>, mut subject: Expr<'a>, collection: &Collection<'a>) -> bool {
        if subject.node.is(Kind::Function) {
            let Some(result) = results(subject.node).last() else { return false };
            subject = subject.at(result);
        }
        let holds = !assertion.expect.is_negated;
        let expected = assertion.expected().map_or(Value::Undefined, |it| self.value(it));
        if assertion.affirms() {
            return self.is_false_of_empty(subject, collection);
        } else if holds
            && assertion.matcher == "toHaveProperty"
            && expected.as_str().is_some_and(|path| names_an_item(subject.node, path, collection))
        {
            return true;
        }
        let expects_size = || assertion.expected().and_then(|it| self.aspect(it, collection)) == Some(Aspect::Size);
        // Rows that are counted have their cells.
        if assertion.matcher == "toHaveCount"
            && self.value(subject).handle().is_some_and(|it| self.is_around(it, collection))
        {
            return self.refuses_zero(assertion);
        }
        let Some(aspect) = self.aspect(subject, collection) else {
            return holds
                && matches!(assertion.matcher, "toBe" | "toEqual" | "toHaveCount" | "toHaveLength")
                && expects_size();
        };
        // An empty list equals its own sorted copy, its own total and `expect.any(Array)`.
        let fits_any = |expected: Expr<'a>| {
            matches!(method_name(written_value(expected.node)), "any" | "anything")
                || matches!(self.aspect(expected, collection), Some(Aspect::Whole | Aspect::Size))
        };
        match (aspect, assertion.matcher) {
            (Aspect::Whole | Aspect::Size, _)
                if holds && assertion.is_equality() && assertion.expected().is_some_and(fits_any) =>
            {
                false
            }
            (Aspect::Item, _) if matches!(method_name(written_value(subject.node)), "some" | "includes") => false,
            (Aspect::Size, _) | (_, "toHaveCount") | (Aspect::Whole, "toHaveLength") => self.refuses_zero(assertion),
            (Aspect::Whole, "toEqual" | "toStrictEqual" | "toMatchObject" | "toHaveText") => {
                expected.as_list().is_some_and(<[_]>::is_empty) != holds
            }
            // The items joined to one text.
            (Aspect::Whole, "toBe") => holds && expected.as_str().is_some_and(|text| !text.is_empty()),
            (Aspect::Whole, "toHaveProperty") if expected.as_str() == Some("length") => {
                let size = assertion.call.argument(1).map(|it| self.value(it));
                size.is_some_and(|size| compare(Operator::StrictEqual, Value::Number(0.0), size) != Some(holds))
            }
            (Aspect::Whole, "toContain" | "toContainEqual" | "toHaveProperty") => holds,
            (_, "toBeHidden" | "toBeUndefined" | "toBeFalsy") => !holds,
            (_, "toBeEmpty") => true,
            (Aspect::Whole, _) => holds && assertion.kind() != Matcher::Generic,
            (Aspect::Item, "toBeDefined" | "toBeTruthy" | "toBeNull" | "toBe" | "toEqual" | "toStrictEqual")
                if !holds && is_undefined_if_missing(subject.node) =>
            {
                assertion.is_equality() && matches!(expected, Value::Undefined)
            }
            (Aspect::Item, _) => holds || !matches!(assertion.matcher, "toBeVisible" | "toBeAttached"),
        }
    }

    /// Whether a condition is false, or may be, if the collection is empty.
    pub(super) fn is_false_of_empty(&self, condition: Expr<'a>, collection: &Collection<'a>) -> bool {
        let node = written_value(condition.node);
        let holds_of = |part: Expr<'a>| self.step(node, || self.is_false_of_empty(part, collection)) == Some(true);
        let aspect = |part: Node<'a>| self.aspect(condition.at(part), collection);
        match (node.kind(), node.operator()) {
            (Kind::Binary, Operator::And) => node.children().any(|side| holds_of(condition.at(side))),
            (Kind::Binary, Operator::Or) => node.children().all(|side| holds_of(condition.at(side))),
            (Kind::Binary, operator) => {
                let (zero, value) = (Value::Number(0.0), |side| self.value(condition.at(side)));
                match (node.first(), node.second()) {
                    (size, bound) if aspect(size) == Some(Aspect::Size) => {
                        compare(operator, zero, value(bound)) != Some(true)
                    }
                    (bound, size) => {
                        aspect(size) == Some(Aspect::Size) && compare(operator, value(bound), zero) == Some(false)
                    }
                }
            }
            (Kind::Call, _) if let Some(body) = self.called_body(&self.call(condition.at(node))) => {
                let mut results = body.node.parent().into_iter().flat_map(results).peekable();
                results.peek().is_some() && results.all(|it| it.is(Kind::False) || holds_of(body.at(it)))
            }
            _ => matches!(aspect(node), Some(Aspect::Size | Aspect::Item)),
        }
    }

    /// Whether an assertion of a number fails, or may fail, if that is 0.
    pub(super) fn refuses_zero(&self, assertion: &Assertion<'a>) -> bool {
        let operator = match assertion.matcher {
            _ if assertion.affirms() => return true,
            _ if assertion.node().argument(0).is_some_and(|it| it.is(Kind::False)) => return false,
            "toBeGreaterThan" => Operator::Greater,
            "toBeGreaterThanOrEqual" => Operator::GreaterOrEqual,
            "toBe" | "toEqual" | "toStrictEqual" | "toHaveLength" | "toHaveCount" => Operator::StrictEqual,
            _ => return false,
        };
        let bound = assertion.expected().map_or(Value::Undefined, |it| self.value(it));
        compare(operator, Value::Number(0.0), bound) != Some(!assertion.expect.is_negated)
    }
}

/// `items[0]`, `items.find(…)` or `items[0]?.id`, where `items[0].id` would throw.
fn is_undefined_if_missing(item: Node) -> bool {
    let item = written_value(item);
    item.is(Kind::Index) && item.name().is_empty()
        || matches!(method_name(item), "find" | "at")
        || item.is(Kind::Member) && item.has(Flags::OPTIONAL)
}

/// `expect(body).toHaveProperty('items.0.id')`.
fn names_an_item(subject: Node, path: &str, collection: &Collection) -> bool {
    let Some(whole) = Claims::names_of(subject).next() else { return false };
    let path = format!("{whole}.{path}");
    let mut rests = collection.names.iter().filter_map(|name| path.strip_prefix(name));
    rests.any(|rest| rest.strip_prefix(['.', '[']).is_some_and(|key| key.starts_with(|it: char| it.is_ascii_digit())))
}

/// Whether Prisma's `findFirstOrThrow` or `findUniqueOrThrow` asks for one of the rows that a `findMany` lists.
fn finds_one_of(query: Node, list: Node) -> bool {
    fn conditions(query: Node<'_>) -> impl Iterator<Item = Option<(&str, String)>> {
        let filter = query.argument(0).and_then(|options| options.members("where").next()).map(Node::second);
        let entries = filter.into_iter().flat_map(|it| it.children().chain((!it.is(Kind::Object)).then_some(it)));
        entries.map(|it| Some((it.name(), Claims::names_of(it.is(Kind::Property).then(|| it.second())?).next()?)))
    }
    let lists_all = |options: Node| {
        options.is(Kind::Object)
            && options.children().all(|it| matches!(it.name(), "where" | "select" | "include" | "orderBy"))
    };
    matches!(method_name(query), "findFirstOrThrow" | "findUniqueOrThrow")
        && method_name(list) == "findMany"
        && query.receiver().map(Node::code) == list.receiver().map(Node::code)
        && list.argument(0).is_none_or(lists_all)
        && conditions(list).all(|wanted| wanted.is_some() && conditions(query).any(|it| it == wanted))
}
