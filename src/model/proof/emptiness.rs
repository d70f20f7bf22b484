//! The search for anything that would fail if a collection were empty.

use super::aspects::Aspect;
use super::collections::Collection;
use crate::facts::{Flags, Kind, Node};
use crate::model::{Assertion, Call, Detail, Flow, GuardKind, Model, Summary};
use crate::resolve::{Expr, Value, Verb, branches};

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
                    && !reached.path().any(|call| self.is_per_item(call.expr) || self.is_optional(&call, each))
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

    /// Whether the loop can run although the call has failed, or was left out at the application's word.
    fn is_optional(&self, call: &Call<'a>, each: Node<'a>) -> bool {
        self.guard(call).is_some_and(|guard| {
            guard.kind != GuardKind::EarlyExit && guard.at.parent().is_some_and(|fork| !fork.contains(each))
        })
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
}
