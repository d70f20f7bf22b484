//! What an expression is of a collection: all of it, its size or an item.

use super::collections::{Collection, answered_locator};
use super::words::words;
use super::{destructured_from, method_name, written_value};
use crate::facts::Kind;
use crate::model::{Claims, Model};
use crate::playwright::{Effect, Type};
use crate::resolve::{Expr, Handle, Origin, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aspect {
    Whole,
    Size,
    /// An item, or something that needs one.
    Item,
}

impl<'a> Model<'a> {
    pub(super) fn aspect(&self, subject: Expr<'a>, collection: &Collection<'a>) -> Option<Aspect> {
        let value = self.value(subject);
        if let Some(locator) = value.handle().filter(|it| it.kind == Type::Locator && self.is_among(it, collection)) {
            let is_all = collection.locator.is_some_and(|all| steps(all).count() == steps(locator).count());
            return Some(if is_all { Aspect::Whole } else { Aspect::Item });
        }
        let node = written_value(subject.node);
        let is_size = node.is(Kind::Member) && matches!(node.name(), "length" | "size")
            || value.origin().and_then(answered_locator).is_some() && !is_list_read(value);
        let is_same = self.supplied(subject).is_some_and(|other| {
            other.names.iter().any(|name| collection.names.contains(name))
                || other.locator.is_some_and(|it| self.is_among(it, collection))
        });
        if is_same {
            return Some(if is_size { Aspect::Size } else { Aspect::Whole });
        }
        // `body.total` beside `body.items`.
        let is_total = node.is(Kind::Member) && words(node.name()).any(|word| word == "total" || word == "count");
        let owner = is_total.then(|| Claims::names_of(node.first()).next()).flatten();
        if owner.is_some_and(|owner| collection.names.iter().any(|name| name.starts_with(&format!("{owner}.")))) {
            return Some(Aspect::Size);
        }
        let picks = matches!(node.kind(), Kind::Index | Kind::Ident)
            || matches!(method_name(node), "at" | "find" | "some" | "includes" | "filter");
        let inner = match node.kind() {
            Kind::Member | Kind::Index => node.first(),
            Kind::Call if method_name(node) != "or" => node.receiver()?,
            Kind::Ident if node.binding()?.declaration().parent_of_kind(Kind::ArrayPattern).is_some() => {
                destructured_from(node)?
            }
            _ => return None,
        };
        match self.step(node, || self.aspect(subject.at(inner), collection))?? {
            Aspect::Whole if is_size => Some(Aspect::Size),
            Aspect::Whole if matches!(method_name(node), "filter" | "join") => Some(Aspect::Whole),
            Aspect::Whole => picks.then_some(Aspect::Item),
            aspect => Some(aspect),
        }
    }

    /// Whether a locator finds the collection's elements, some of them, or something inside them.
    pub(super) fn is_among(&self, locator: &'a Handle<'a>, collection: &Collection<'a>) -> bool {
        collection.locator.is_some_and(|all| self.is_within(locator, all))
    }

    /// Whether the collection's elements lie inside those of a locator, as cells do in rows.
    pub(super) fn is_around(&self, locator: &'a Handle<'a>, collection: &Collection<'a>) -> bool {
        collection.locator.is_some_and(|all| self.is_within(all, locator) || self.extends_selector(all, locator))
    }

    /// `.item .price` and `.item-price` are parts of `.item`.
    fn extends_selector(&self, inner: &'a Handle<'a>, outer: &'a Handle<'a>) -> bool {
        let [own, other] = [inner, outer].map(|locator| self.argument(steps(locator).next()?, 0).as_str());
        own.zip(other)
            .and_then(|(own, other)| own.strip_prefix(other.trim_end_matches(['"', '\'', ']'])))
            .is_some_and(|rest| rest.starts_with([' ', '-', '_', '>']))
    }

    /// Whether `inner` is made by the steps that make `outer`, with options or steps added.
    fn is_within(&self, inner: &'a Handle<'a>, outer: &'a Handle<'a>) -> bool {
        let spelt = |call: Expr<'a>, index| match self.argument(call, index).as_str() {
            Some(text) => Some(text.to_owned()),
            None => Claims::names_of(call.node.argument(index)?).next(),
        };
        let is_narrower = |(own, other): (&Expr<'a>, &Expr<'a>)| {
            own.node.first().name() == other.node.first().name()
                && spelt(*own, 0) == spelt(*other, 0)
                && spelt(*other, 1).is_none_or(|options| Some(options) == spelt(*own, 1))
        };
        let [own, other] = [inner, outer].map(|locator| steps(locator).collect::<Vec<_>>());
        (1..=own.len()).contains(&other.len())
            && own.iter().rev().zip(other.iter().rev()).all(is_narrower)
            // `rows.or(notice)` is there without any row.
            && own[..own.len() - other.len()].iter().all(|added| method_name(added.node) != "or")
    }
}

/// The calls that make a locator, the last one first.
fn steps<'a>(locator: &'a Handle<'a>) -> impl Iterator<Item = Expr<'a>> {
    let calls = std::iter::successors(locator.made_by, |call| call.receiver.made_by);
    calls.take_while(|call| matches!(call.method.effect, Effect::Locate | Effect::Position)).map(|call| call.expr)
}

fn is_list_read(value: Value) -> bool {
    matches!(value.origin(), Some(Origin::Answer(call)) if call.method.name != "count")
}
