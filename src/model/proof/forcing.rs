//! Actions that are told to skip Playwright's checks.

use super::method_name;
use super::words::mentions;
use crate::facts::{Kind, Node};
use crate::model::{Call, Model};
use crate::playwright::{Effect, Method, Type};
use crate::resolve::{Reads, Value};

pub struct Forced<'a> {
    /// The call in this file: the action, or a wrapper that hands the option on.
    pub call: Node<'a>,
    /// The `force` property if it is written in that call, and otherwise the argument that carries it.
    pub at: Node<'a>,
    /// The `force` property, wherever it is written.
    pub property: Option<Node<'a>>,
    pub action: Node<'a>,
}

fn force_property(options: Value<'_>) -> Option<Node<'_>> {
    options.forms().find_map(|form| match form {
        Value::Object(literal) => literal.node.members("force").next_back(),
        _ => None,
    })
}

fn is_action(call: &Call) -> bool {
    match call.callee {
        Value::Method(&(_, method)) => method.effect == Effect::Act,
        // On a receiver of unknown origin, an action's name and this option together are evidence enough.
        Value::Unknown(reads, _) if !reads.intersects(Reads::NOT_PLAYWRIGHT | Reads::LIBRARY) => {
            let method = Method::of(Type::Locator, method_name(call.node()));
            method.is_some_and(|it| it.effect == Effect::Act && !matches!(it.name, "clear" | "drop"))
        }
        _ => false,
    }
}

impl<'a> Model<'a> {
    pub fn forced_actions(&self) -> impl Iterator<Item = Forced<'a>> {
        self.calls.iter().filter_map(|call| {
            let (argument, action) = match call.function() {
                Some(_) => self.forced_by_argument(call)?,
                None => (self.is_forced(call).then(|| call.node().arguments().last())??, call.node()),
            };
            let property = force_property(self.value(argument));
            let at = property.filter(|&it| argument.contains(it)).unwrap_or(argument);
            Some(Forced { call: call.node(), at, property, action })
        })
    }

    fn is_forced(&self, call: &Call<'a>) -> bool {
        let options = is_action(call).then(|| call.node().arguments().last()).flatten();
        let options = options.filter(|it| !it.kind().is_literal() && !it.is(Kind::Template));
        options.is_some_and(|options| self.says_force(self.value(call.expr.at(options))))
    }

    fn says_force(&self, options: Value<'a>) -> bool {
        self.member(options, "force").forms().any(|form| matches!(form, Value::Bool(true)))
    }

    /// The argument that makes a wrapper force an action which it does not force by itself, and that action.
    fn forced_by_argument(&self, call: &Call<'a>) -> Option<(Node<'a>, Node<'a>)> {
        let wrapper = call.function()?.function.node;
        let is_flag = |index: usize| wrapper.parameters().nth(index).is_some_and(|it| mentions(it.code(), "force"));
        let (_, argument) = call.node().arguments().enumerate().find(|&(index, argument)| match argument.kind() {
            Kind::True => is_flag(index),
            Kind::Object => argument.members("force").next().is_some() && self.says_force(self.value(argument)),
            Kind::Ident | Kind::Member => {
                ["force", "opt"].iter().any(|part| mentions(argument.name(), part))
                    && self.says_force(self.value(argument))
            }
            _ => false,
        })?;
        let is_forced_by_caller = |inner: &Call<'a>| self.is_forced(inner) && !self.is_forced(&self.call(inner.node()));
        Some((argument, self.first_reached(self.called_body(call)?, is_forced_by_caller)?.node()))
    }
}
