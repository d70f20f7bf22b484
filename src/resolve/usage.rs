//! What a function is for, and what it is called with, by where it is handed.

use std::cell::Cell;
use std::collections::hash_map::Entry;

use super::builtins::ITERATING;
use super::{Arguments, ExpectStage, Expr, Handle, Hook, Modifiers, Origin, Reads, Resolver, Runner, Value, Verb};
use crate::facts::{Kind, Node};
use crate::playwright::{Effect, Method, Type, event_payload};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    Group,
    Hook(Hook),
    Step,
    Fixture,
    BddStep,
    /// The callback of `test.skip(callback)` and its kin.
    Condition,
    /// Runs in the browser.
    Browser,
    /// Answers in the application's place, as a route's handler does.
    Interceptor,
    Listener,
    /// Run again until it passes, by `expect.poll` or `toPass`.
    Retried,
    /// The argument of `new Promise`.
    Executor,
    /// Called for each element, by `forEach` and its kin.
    Each,
    /// The first argument of `then`, or that of `finally`.
    Then,
    /// The argument of `catch`, or the second of `then`.
    Catch,
    /// Any other function that is written as an argument, or is called where it stands.
    Callback,
    /// A function or method that is there to be called by name.
    Helper,
}

impl Role {
    pub(super) fn runs_when_the_application_says(self) -> bool {
        matches!(self, Role::Listener | Role::Interceptor | Role::Catch)
    }

    /// Whether it runs as a part of the code around it.
    pub fn is_inline(self) -> bool {
        matches!(
            self,
            Role::Step | Role::Retried | Role::Executor | Role::Each | Role::Then | Role::Catch | Role::Callback
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Usage<'a> {
    role: Role,
    arguments: Provided<'a>,
}

/// Kept unevaluated where that may be costly, because most questions are about the role alone.
#[derive(Clone, Copy)]
enum Provided<'a> {
    Arguments(Arguments<'a>),
    ValueOf(Expr<'a>),
    /// The parameters in this range are elements of the collection.
    ElementOf(Expr<'a>, (usize, usize)),
}

/// Through how many of the suite's own wrappers a callback is followed.
const MAX_WRAPPERS: usize = 6;

impl<'a> Usage<'a> {
    fn new(role: Role, arguments: &'a [Value<'a>]) -> Self {
        Self { role, arguments: Provided::Arguments(Arguments::Given(arguments)) }
    }
}

impl<'a> Resolver<'a> {
    pub fn role(&self, function: impl Into<Expr<'a>>) -> Role {
        self.usage(function.into()).role
    }

    /// The call, inside one of the suite's own wrappers, that runs a callback.
    pub fn invocation(&self, function: Expr<'a>) -> Option<Expr<'a>> {
        if let Provided::Arguments(Arguments::Written(call)) = self.usage(function).arguments {
            Some(call)
        } else {
            None
        }
    }

    pub(super) fn callback_argument(&self, function: Expr<'a>, index: usize) -> Option<Value<'a>> {
        match self.usage(function).arguments {
            Provided::Arguments(Arguments::Given(values)) => values.get(index).copied(),
            Provided::Arguments(Arguments::Written(call)) => Some(self.argument(call, index)),
            Provided::Arguments(Arguments::Open) => None,
            Provided::ValueOf(promise) => (index == 0).then(|| self.value(promise)),
            Provided::ElementOf(list, (first, last)) => {
                (first..=last).contains(&index).then(|| self.element(self.value(list)))
            }
        }
    }

    fn usage(&self, function: Expr<'a>) -> Usage<'a> {
        let outside = function.node.parent().map_or(function, |parent| function.at(parent).trimmed());
        let function = outside.at(function.node);
        let helper = Usage::new(Role::Helper, &[]);
        let answer = match self.usages.borrow_mut().entry(function.key()) {
            Entry::Occupied(known) => return known.get().get(),
            Entry::Vacant(slot) => *slot.insert(self.keep(Cell::new(helper))),
        };
        let by_name = || {
            let name = function.node.parent_of_kind(Kind::Declarator)?.first().binding()?;
            let mut usages = name
                .reads()
                .filter(|used| used.called().is_none())
                .filter_map(|used| self.usage_at(function.at(used), 0));
            usages.find(|usage| !usage.role.is_inline())
        };
        let usage =
            self.usage_at(function, 0).or_else(by_name).or_else(|| self.by_shape(function.node)).unwrap_or(helper);
        answer.set(usage);
        usage
    }

    /// The usage of whatever function stands at `place`.
    fn usage_at(&self, place: Expr<'a>, wrappers: usize) -> Option<Usage<'a>> {
        if let Some(call) = place.node.called() {
            return Some(Usage {
                role: Role::Callback,
                arguments: Provided::Arguments(Arguments::Written(place.at(call))),
            });
        }
        let Some((call, index)) = place.node.passed_to() else { return self.as_fixture(place) };
        let call = place.at(call);
        let callee = self.value(call.at(call.node.first()));
        let by_callee = callee.forms().find_map(|callee| match callee {
            Value::Runner(runner) => self.in_runner(runner, call, index),
            Value::Method(&(_, method)) => self.in_api(method, call),
            Value::Expect(expect) if matches!(expect.stage, ExpectStage::Function) => {
                let mut matchers = call.node.ancestors().take_while(|node| node.is(Kind::Member));
                (expect.is_poll || matchers.any(|matcher| matcher.name() == "toPass"))
                    .then(|| Usage::new(Role::Retried, &[]))
            }
            Value::Function(wrapper) if wrappers < MAX_WRAPPERS => {
                let inside = Expr { node: wrapper.function.node, env: self.enter(wrapper, Arguments::Written(call)) };
                self.step(call.node, || self.in_wrapper(inside, index, wrappers))?
            }
            _ => None,
        });
        Some(by_callee.unwrap_or_else(|| self.in_builtin(callee, call, index)))
    }

    fn in_runner(&self, runner: &'a Runner<'a>, call: Expr<'a>, index: usize) -> Option<Usage<'a>> {
        let fixtures = Value::Fixtures(runner);
        let with_info =
            |role| Usage::new(role, self.keep_all(&[fixtures, self.handle(Type::TestInfo, Reads::empty())]));
        let is_last = call.node.argument(index + 1).is_none();
        Some(match runner.verb {
            Verb::Test if index == 0 && runner.modifiers != Modifiers::empty() => with_info(Role::Condition),
            Verb::Test if is_last => with_info(Role::Test),
            Verb::Hook(hook) => with_info(Role::Hook(hook)),
            Verb::Describe => Usage::new(Role::Group, &[]),
            Verb::Step => Usage::new(Role::Step, self.keep_all(&[self.handle(Type::StepInfo, Reads::empty())])),
            // A step written with `function` and no pattern takes its fixtures from `this`.
            Verb::BddStep => {
                let first =
                    call.node.argument(index).filter(|it| it.is(Kind::Function)).and_then(|it| it.parameters().next());
                let takes_fixtures = first.is_none_or(|first| first.is(Kind::ObjectPattern));
                Usage::new(Role::BddStep, self.keep_all(&[fixtures][..usize::from(takes_fixtures)]))
            }
            _ => return None,
        })
    }

    fn in_api(&self, method: &'static Method, call: Expr<'a>) -> Option<Usage<'a>> {
        let answer = Value::unknown(Reads::APPLICATION | Reads::NOT_PLAYWRIGHT);
        let given = |kind: Type| {
            let reads = if kind.is_answer() { Reads::APPLICATION } else { Reads::empty() };
            Value::Handle(self.keep(Handle { kind, reads, made_by: None, is_guess: false }))
        };
        let event = || self.argument(call, 0).as_str().and_then(event_payload).map_or(answer, given);
        let (role, arguments) = match (method.effect, method.name) {
            (Effect::Evaluate, _) => (Role::Browser, [Value::unknown(Reads::NOT_PLAYWRIGHT); 2]),
            (Effect::Intercept, "route") => (Role::Interceptor, [given(Type::Route), given(Type::Request)]),
            (Effect::Intercept, "routeWebSocket") => (Role::Interceptor, [given(Type::SocketRoute), answer]),
            (Effect::Intercept, _) => (Role::Interceptor, [answer; 2]),
            (Effect::Listen, "addLocatorHandler") => (Role::Listener, [given(Type::Locator), answer]),
            (Effect::Listen, _) | (Effect::Wait, "waitForEvent") => (Role::Listener, [event(), answer]),
            (Effect::Wait, "waitForResponse") => (Role::Listener, [given(Type::Response), answer]),
            (Effect::Wait, "waitForRequest") => (Role::Listener, [given(Type::Request), answer]),
            (Effect::Wait, _) => (Role::Listener, [answer; 2]),
            _ => return None,
        };
        Some(Usage::new(role, self.keep_all(&arguments)))
    }

    /// A callback that one of the suite's own functions hands on, or calls from inside a callback of its own.
    fn in_wrapper(&self, wrapper: Expr<'a>, index: usize, wrappers: usize) -> Option<Usage<'a>> {
        let is_rest = |parameter: &Node| parameter.is(Kind::Spread);
        let (position, parameter) =
            wrapper.node.parameters().enumerate().find(|(at, it)| *at == index || is_rest(it))?;
        let name = if parameter.is(Kind::Ident) { parameter } else { parameter.child(0)? };
        name.binding()?.reads().find_map(|used| {
            if is_rest(&parameter) {
                // `(...args) => test(...args)`.
                let (call, from) = used.parent_of_kind(Kind::Spread)?.passed_to()?;
                let Value::Runner(runner) = self.value(wrapper.at(call.first())) else { return None };
                return self.in_runner(runner, wrapper.at(call), from + index - position);
            }
            let usage = self.usage_at(wrapper.at(used), wrappers + 1)?;
            let around =
                used.ancestors().take_while(|&node| node != wrapper.node).filter(|node| node.is(Kind::Function));
            let roles = std::iter::once(usage.role).chain(around.map(|function| self.role(wrapper.at(function))));
            let role = roles
                .into_iter()
                .find(|role| !matches!(role, Role::Callback | Role::Helper | Role::Then | Role::Each | Role::Executor));
            Some(Usage { role: role.unwrap_or(Role::Callback), ..usage })
        })
    }

    fn in_builtin(&self, callee: Value<'a>, call: Expr<'a>, index: usize) -> Usage<'a> {
        let receiver = call.node.receiver().map(|receiver| call.at(receiver));
        let provides = || call.node.first().binding()?.declaration().parent_of_kind(Kind::Function);
        match (receiver, call.node.first().name(), index) {
            (Some(list), name, 0) if ITERATING.contains(&name) => {
                Usage { role: Role::Each, arguments: Provided::ElementOf(list, (0, 0)) }
            }
            (Some(list), "sort" | "toSorted", 0) => {
                Usage { role: Role::Callback, arguments: Provided::ElementOf(list, (0, 1)) }
            }
            (Some(list), "reduce", 0) => Usage { role: Role::Callback, arguments: Provided::ElementOf(list, (1, 1)) },
            (Some(promise), "then" | "finally", 0) => Usage { role: Role::Then, arguments: Provided::ValueOf(promise) },
            (Some(_), "catch", 0) | (Some(_), "then", 1) => {
                Usage::new(Role::Catch, self.keep_all(&[Value::unknown(Reads::APPLICATION)]))
            }
            _ if callee.origin().and_then(Origin::qualified) == Some(("Promise", "")) => {
                Usage::new(Role::Executor, &[])
            }
            // What a fixture hands to `use` is there for tests to call.
            _ if provides().is_some_and(|fixture| self.role(call.at(fixture)) == Role::Fixture) => {
                Usage::new(Role::Helper, &[])
            }
            _ => Usage::new(Role::Callback, &[]),
        }
    }

    /// A function in the object that is given to `test.extend` or `test.use`.
    fn as_fixture(&self, place: Expr<'a>) -> Option<Usage<'a>> {
        let definition = place.node.parent_of_kind(Kind::Array).unwrap_or(place.node);
        let property = definition.parent_of_kind(Kind::Property)?;
        let (call, _) = property.parent()?.passed_to()?;
        let Value::Runner(base @ Runner { verb: Verb::Extend | Verb::Use, .. }) = self.value(place.at(call.first()))
        else {
            return None;
        };
        let extended = if let Value::Runner(extended) = self.value(place.at(call)) { extended } else { base };
        Some(Usage::new(Role::Fixture, self.fixture_arguments(extended.extensions)))
    }

    /// A decorated step of playwright-bdd, or a fixture that is written apart from its `extend`.
    fn by_shape(&self, function: Node<'a>) -> Option<Usage<'a>> {
        let is_step = |decorator: Node<'a>| {
            let call = Some(decorator.first()).filter(|call| call.is(Kind::Call));
            matches!(call.map(|call| self.value(call.first())), Some(Value::Runner(Runner { verb: Verb::BddStep, .. })))
        };
        if function.later_siblings().filter(|sibling| sibling.is(Kind::Decorator)).any(is_step) {
            return Some(Usage::new(Role::BddStep, &[]));
        }
        let mut parameters = function.parameters();
        let is_fixture = parameters.next()?.is(Kind::ObjectPattern) && parameters.next()?.name() == "use";
        is_fixture.then(|| Usage::new(Role::Fixture, self.fixture_arguments(&[])))
    }
}
