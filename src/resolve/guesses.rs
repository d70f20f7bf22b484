//! Evidence of Playwright where a value's origin cannot be known: a conventional name, or a method that only it has.

use super::{Expr, Handle, Reads, Resolver, Value, address};
use crate::facts::{File, Kind, Node};
use crate::playwright::{
    Effect, Matcher, Method, OWN_TEST_MEMBERS, PackageKind, TEST_NAMES, Traits, Type, builtin_fixture,
};
use crate::suite::known_packages;

/// Whether a file imports another runner or driver, and nothing of Playwright.
fn belongs_to_rival(file: &File) -> bool {
    known_packages(file).any(|kind| kind == PackageKind::Rival) && !known_packages(file).any(PackageKind::is_playwright)
}

impl<'a> Resolver<'a> {
    fn guessed(&self, kind: Type) -> &'a Handle<'a> {
        self.keep(Handle { kind, reads: Reads::empty(), made_by: None, is_guess: true })
    }

    /// `value`, or what its name says if nothing is known of it. `at` is where the name stands.
    pub(super) fn guess_by_name(&self, value: Value<'a>, name: &str, at: Node<'a>) -> Value<'a> {
        let is_open = match value {
            Value::Unknown(reads, _) => !reads.contains(Reads::NOT_PLAYWRIGHT),
            // Such as the `page` of a shared object that a hook in another file sets.
            Value::Undefined | Value::Null => at.is(Kind::Member),
            _ => false,
        };
        if !is_open {
            return value;
        }
        let guess = match (name, Type::conventional(name)) {
            _ if TEST_NAMES.contains(&name) && is_used_as_test(at) => self.test(),
            ("expect", _) if matches!(at.kind(), Kind::Ident | Kind::Name) => self.expect(true),
            // A parameter with such a name may as well hold a selector.
            (_, Some(Type::Locator)) if value.is_unknown() => {
                self.one_of([Value::Handle(self.guessed(Type::Locator)), value], Reads::empty())
            }
            (_, Some(kind)) => Value::Handle(self.guessed(kind)),
            _ => return value,
        };
        if belongs_to_rival(at.file()) { value } else { guess }
    }

    /// The method at `member`, where the method and its use show that `object` is Playwright's.
    pub(super) fn guess_method(&self, member: Expr<'a>, object: Value<'a>) -> Option<Value<'a>> {
        let call = member.node.called()?;
        let is_open = |form: Value| {
            matches!(form, Value::Unknown(..) | Value::Shape(..) | Value::Merged(_) | Value::Undefined | Value::Null)
        };
        if !object.forms().any(is_open) || object.reads().contains(Reads::NOT_PLAYWRIGHT) {
            return None;
        }
        let name = member.node.name();
        let method = match Method::distinctive(name) {
            // A locator is no promise: an awaited `getByTitle` is a query of something else.
            Some(_) if name == "getByTitle" && call.parent_of_kind(Kind::Await).is_some() => return None,
            Some(method) => method,
            None if object.reads().contains(Reads::LIBRARY) => return None,
            None if let Some(method) = Method::of(Type::Page, name).filter(|it| it.has(Traits::SELECTOR)) => {
                (takes_selector(call) && self.is_used_as_page(member.node.first())).then_some(method)?
            }
            None => {
                let method = Method::of(Type::Locator, name)?;
                let arguments = call.arguments().count();
                let fits = match name {
                    "nth" => arguments == 1,
                    "first" | "last" => arguments == 0 && is_used_as_locator(call),
                    "filter" => call.argument(0).is_some_and(|options| {
                        ["has", "hasText", "hasNot", "hasNotText"]
                            .iter()
                            .any(|key| options.members(key).next().is_some())
                    }),
                    _ => false,
                };
                fits.then_some(method)?
            }
        };
        (!belongs_to_rival(call.file())).then(|| Value::Method(self.keep((self.guessed(method.receivers[0]), method))))
    }
}

impl<'a> Resolver<'a> {
    /// Whether the file calls a method that only Playwright has on something of the same name.
    fn is_used_as_page(&self, object: Node<'a>) -> bool {
        let (file, name) = (object.file(), object.name());
        let has_own_method = |call: Node| {
            let is_own = |method: &str| method == "goto" || Method::distinctive(method).is_some();
            call.receiver().is_some_and(|receiver| receiver.name() == name) && is_own(call.first().name())
        };
        if let Some(variable) = object.binding() {
            return variable.reads().take(100).filter_map(Node::chained).any(has_own_method);
        }
        let judge = || Value::Bool(!name.is_empty() && file.root().calls().any(has_own_method));
        matches!(self.remember_in(&self.members, (address(file), name), object, judge), Value::Bool(true))
    }
}

/// Whether the call has one argument more than a locator's method of that name takes.
fn takes_selector(call: Node) -> bool {
    let takes_value = matches!(
        call.first().name(),
        "fill" | "type" | "press" | "selectOption" | "setInputFiles" | "setChecked" | "getAttribute" | "dispatchEvent"
    );
    call.argument(usize::from(takes_value)).is_some_and(|argument| !argument.is(Kind::Object))
}

/// Whether a locator's method or a web-first matcher is applied to `node`, at once or through a variable.
fn is_used_as_locator(node: Node) -> bool {
    let is_used = |node: Node| match (node.chained(), node.passed_to()) {
        (Some(next), _) => Method::of(Type::Locator, next.first().name()).is_some_and(|method| {
            method.effect == Effect::Locate && method.name != "filter"
                || next.parent().is_some_and(|it| matches!(it.kind(), Kind::Await | Kind::Return))
                    && !matches!(method.name, "count" | "all" | "first" | "last" | "filter")
        }),
        (_, Some((expect, 0))) => {
            let mut matchers = expect.ancestors().take_while(|it| it.is(Kind::Member));
            matchers.any(|matcher| Matcher::named(matcher.name()) == Matcher::WebFirst)
        }
        _ => false,
    };
    let variable = node.parent_of_kind(Kind::Declarator).and_then(|declarator| declarator.first().binding());
    is_used(node) || variable.is_some_and(|variable| variable.reads().any(is_used))
}

/// Whether the function that `name` names is used as only Playwright's `test` is.
fn is_used_as_test(name: Node) -> bool {
    let takes_fixture = |call: Node| {
        let body = call.arguments().last().filter(|body| body.is(Kind::Function));
        let fixtures = body.and_then(|body| body.parameters().next()).filter(|it| it.is(Kind::ObjectPattern));
        fixtures.is_some_and(|pattern| pattern.children().any(|it| builtin_fixture(it.name()).is_some()))
    };
    let shows_it = |used: Node| match used.chained() {
        Some(call) if takes_fixture(call) => true,
        _ => {
            let member = used.parent_of_kind(Kind::Member).map(Node::name);
            member.is_some_and(|it| OWN_TEST_MEMBERS.contains(&it)) || used.called().is_some_and(takes_fixture)
        }
    };
    match name.binding() {
        Some(binding) => binding.reads().any(shows_it),
        // A global: judge by the first statements that use it.
        None if name.is(Kind::Ident) => {
            let heads =
                name.file().root().calls().take(200).map(|call| call.subtree().find(|it| it.child(0).is_none()));
            heads.flatten().any(|head| head.is(Kind::Ident) && head.name() == name.name() && shows_it(head))
        }
        None => false,
    }
}
