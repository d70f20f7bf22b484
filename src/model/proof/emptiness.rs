//! Whether anything would fail if a collection were empty.

use super::aspects::Aspect;
use super::collections::Collection;
use super::{method_name, written_value};
use crate::facts::{Flags, Kind, Node, Operator};
use crate::model::promises::results;
use crate::model::{Assertion, Call, Detail, Flow, Model, Summary};
use crate::playwright::{Effect, Matcher};
use crate::resolve::{Expr, Value, Verb, branches, compare};

/// How many of the assertions on each side of a loop are tried first.
const NEAR: usize = 8;
/// In a function of more calls only those are tried, because to walk all of it for each loop would be quadratic.
const MAX_CALLS: usize = 2_000;
/// Among how many calls before a list is read a search is looked for.
const MAX_EARLIER: usize = 100;

impl<'a> Model<'a> {
    /// Looks at all that the test or helper around `each` does outside it, before or after, and at the hooks above it.
    /// In doubt, the collection counts as proved.
    pub(super) fn is_proved_filled(&self, collection: &Collection<'a>, place: Expr<'a>) -> bool {
        let (each, claims) = (place.node, self.claims_before(place));
        let is_claimed = |name: &String| {
            claims.is_positive(&format!("{name}.length")) || name.ends_with(".count()") && claims.is_positive(name)
        };
        if collection.names.iter().any(is_claimed) || self.counts_turns(each) {
            return true;
        }
        let scope = self.owner(each).map_or(self.file.root(), Node::body);
        let since = self.last_change(collection, scope);
        let proves = |code: Expr<'a>, enters_helpers: bool| {
            let mut is_proved = false;
            self.reach(code, Detail::Any, |reached| {
                if each.contains(reached.call.node()) {
                    return Flow::Pass;
                }
                let is_stale =
                    since.is_some_and(|since| reached.site_in(scope).is_none_or(|it| it.span().end <= since));
                // `Promise.all` around the loop reaches no assertion but the loop's own.
                let only_holds_loop = reached.call.node().contains(each) && !reached.call.is_assertion();
                let counts = !is_stale && !only_holds_loop;
                is_proved = counts
                    && self.needs_an_item(&reached.call, collection)
                    && !reached.path().any(|call| self.is_per_item(call.expr))
                    && !(self.owns(reached.call.node()) && self.tautology(&reached.call).is_some());
                match reached.call.callee {
                    _ if is_proved => Flow::Stop,
                    Value::Function(_) | Value::Class(_) if !enters_helpers => Flow::Pass,
                    _ => Flow::Enter,
                }
            });
            is_proved
        };
        // The proof is mostly close by, so the long walks come last.
        let (before, after) =
            self.assertions.split_at(self.assertions.partition_point(|it| it.node().id() < each.id()));
        let is_plain =
            |it: &Node<'a>| scope.contains(*it) && it.function() == scope.parent() && branches(*it).next().is_none();
        let near = before.iter().rev().take(NEAR).chain(after.iter().take(NEAR)).map(Assertion::node);
        near.filter(is_plain).any(|assertion| proves(place.at(assertion), false))
            || scope.calls().len() <= MAX_CALLS && (proves(place.at(scope), false) || proves(place.at(scope), true))
            || self.hooks_above(each).any(|hook| proves(hook, true))
    }

    /// Whether the assertion before or after `each`, in the same function, says that the collection's size is 0.
    pub(super) fn is_said_empty(&self, collection: &Collection<'a>, each: Node<'a>) -> bool {
        let (before, later) =
            self.assertions.split_at(self.assertions.partition_point(|it| it.node().id() < each.id()));
        let after = later.get(later.partition_point(|it| each.contains(it.node())));
        before.last().into_iter().chain(after).filter(|it| it.node().function() == each.function()).any(|assertion| {
            let aspect = assertion.subject().and_then(|it| self.aspect(it, collection));
            let is_of_size = match aspect {
                Some(Aspect::Whole) => matches!(assertion.matcher, "toHaveLength" | "toHaveCount"),
                Some(Aspect::Size) => assertion.is_equality(),
                _ => false,
            };
            is_of_size
                && !assertion.expect.is_negated
                && assertion.node().argument(0).and_then(Node::number) == Some(0.0)
        })
    }

    /// Whether a counter or a flag that the loop sets is then asserted to have moved.
    fn counts_turns(&self, each: Node<'a>) -> bool {
        let set = each.subtree().filter(|it| it.has(Flags::WRITTEN)).filter_map(Node::binding);
        let reads = set.flat_map(|variable| variable.reads().rev().take(NEAR));
        let mut later = reads.filter(|read| read.span().start >= each.span().end);
        later.any(|read| self.assertion_on(read).is_some_and(|it| self.refuses_zero(&it)))
    }

    /// The offset in `scope` before which a proof is about another list: that of the last search or filter before the
    /// elements are read, or of the last assignment to the variable that holds the items.
    fn last_change(&self, collection: &Collection<'a>, scope: Node<'a>) -> Option<u32> {
        let read = *collection.steps.iter().rfind(|it| scope.contains(**it) && self.owns(**it))?;
        if collection.locator.is_some() {
            let before = &self.calls[..self.calls.partition_point(|it| it.node().id() < read.id())];
            let earlier = before.iter().rev().take(MAX_EARLIER).take_while(|it| scope.contains(it.node()));
            let mut sure = earlier.filter(|it| !it.node().contains(read) && branches(it.node()).next().is_none());
            return sure.find(|it| self.may_empty_list(it)).map(|it| it.node().span().start);
        }
        let holder = std::iter::successors(Some(read), |it| it.is(Kind::Member).then(|| it.first())).last()?;
        let [mut before, _] = holder.binding()?.writes_around(holder);
        let write = before.next_back().filter(|it| scope.contains(*it) && branches(*it).next().is_none())?;
        Some(write.span().start)
    }

    /// Whether an assertion of a number fails, or may fail, if that is 0.
    fn refuses_zero(&self, assertion: &Assertion<'a>) -> bool {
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

    /// The bodies of the hooks that are written in the functions around a node, or at the top of its file.
    fn hooks_above(&self, node: Node<'a>) -> impl Iterator<Item = Expr<'a>> {
        let is_hook = |call: &Node<'a>| self.call(*call).runner().is_some_and(|it| matches!(it.verb, Verb::Hook(_)));
        let declared = self.placements(node).filter(|it| self.owns(it.scope)).flat_map(move |around| {
            let is_direct = |call: &Node<'a>| call.function().is_none_or(|function| function == around.scope);
            self.summary(Summary::Hooks, around.scope, || {
                around.scope.calls().filter(is_hook).filter(is_direct).collect()
            })
        });
        declared.filter_map(|hook| Some(self.body_of(self.value(hook.arguments().last()?).closure()?)))
    }

    fn needs_an_item(&self, call: &Call<'a>, collection: &Collection<'a>) -> bool {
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
        let condition = written_value(subject.node);
        if condition.is(Kind::Binary) && assertion.affirms() {
            let is_size = self.aspect(subject.at(condition.first()), collection) == Some(Aspect::Size);
            let bound = self.value(subject.at(condition.second()));
            return is_size && compare(condition.operator(), Value::Number(0.0), bound) != Some(true);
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
            (Aspect::Item, _) if matches!(method_name(condition), "some" | "includes") => assertion.affirms(),
            (Aspect::Size, _) | (_, "toHaveCount") | (Aspect::Whole, "toHaveLength") => self.refuses_zero(assertion),
            (Aspect::Whole, "toEqual" | "toStrictEqual" | "toMatchObject" | "toHaveText") => {
                expected.as_list().is_some_and(<[_]>::is_empty) != holds
            }
            (Aspect::Whole, "toContain" | "toContainEqual" | "toHaveProperty") => holds,
            (_, "toBeHidden" | "toBeUndefined" | "toBeFalsy") => !holds,
            (_, "toBeEmpty") => true,
            (Aspect::Whole, _) => holds && assertion.kind() != Matcher::Generic,
            (Aspect::Item, _) => holds || !matches!(assertion.matcher, "toBeVisible" | "toBeAttached"),
        }
    }
}
