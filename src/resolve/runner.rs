//! Playwright's `test` with everything that hangs on it, and its fixtures.

use super::{Arguments, Closure, Expr, Reads, Resolver, Value, address};
use crate::facts::Node;
use crate::playwright::{Type, builtin_fixture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Hook {
    BeforeAll,
    BeforeEach,
    AfterEach,
    AfterAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// `test`, `test.skip` and the like, which declare a test or modify the one that they stand in.
    Test,
    /// `testInfo.skip` and the like, which only modify.
    Modify,
    Describe,
    Configure,
    Step,
    Hook(Hook),
    Use,
    Extend,
    Info,
    SetTimeout,
    Abort,
    /// The result of `createBdd()`.
    Bdd,
    /// `Given`, `When`, `Then` or `Step`.
    BddStep,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u8 {
        const ONLY = 1;
        const SKIP = 1 << 1;
        const FIXME = 1 << 2;
        const FAIL = 1 << 3;
        const SLOW = 1 << 4;
        const SERIAL = 1 << 5;
        const PARALLEL = 1 << 6;
    }
}

impl Modifiers {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "only" => Self::ONLY,
            "skip" => Self::SKIP,
            "fixme" => Self::FIXME,
            "fail" => Self::FAIL,
            "slow" => Self::SLOW,
            "serial" => Self::SERIAL,
            "parallel" => Self::PARALLEL,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub verb: Verb,
    pub modifiers: Modifiers,
    /// The `extend` calls that made it, earliest first.
    pub extensions: &'a [Expr<'a>],
}

fn plain<'a>(verb: Verb, extensions: &'a [Expr<'a>]) -> Runner<'a> {
    Runner { verb, modifiers: Modifiers::empty(), extensions }
}

fn is_made_at_run_time(value: Value) -> bool {
    value.reads_application() || matches!(value, Value::Object(literal) if literal.node.function().is_some())
}

/// A fixture such as `appVersion` may ask the application, but what it tells is which environment is under test.
fn describes_environment(fixture: &str) -> bool {
    let name = fixture.to_ascii_lowercase();
    ["version", "edition", "meta", "config", "settings", "flags", "features", "toggles"]
        .iter()
        .any(|it| name.ends_with(it))
}

impl<'a> Resolver<'a> {
    pub(super) fn test(&self) -> Value<'a> {
        self.runner(Verb::Test, &[])
    }

    fn runner(&self, verb: Verb, extensions: &'a [Expr<'a>]) -> Value<'a> {
        Value::Runner(self.keep(plain(verb, extensions)))
    }

    /// A value that Playwright's packages or playwright-bdd export. Their functions are in `playwright_result`.
    pub(super) fn playwright_export(&self, name: &'a str) -> Option<Value<'a>> {
        Some(match name {
            "test" | "default" | "_baseTest" => self.test(),
            // The CommonJS package is `test` itself.
            "describe" | "beforeAll" | "beforeEach" | "afterEach" | "afterAll" => self.member(self.test(), name),
            "expect" => self.expect(false),
            "chromium" | "firefox" | "webkit" => self.handle(Type::BrowserType, Reads::empty()),
            "request" => self.handle(Type::ApiRequest, Reads::empty()),
            "_electron" => self.handle(Type::ElectronApp, Reads::empty()),
            _ => return self.bdd_member(name, &[]),
        })
    }

    pub(super) fn playwright_result(&self, function: &str, call: Expr<'a>) -> Option<Value<'a>> {
        let arguments = || self.sequence(call, call.node.arguments()).as_list();
        let extensions = || {
            let runners = arguments().unwrap_or_default().iter().flat_map(|it| it.forms());
            let mut all: Vec<Expr> = Vec::new();
            for extension in
                runners.filter_map(|it| if let Value::Runner(it) = it { Some(it.extensions) } else { None }).flatten()
            {
                if !all.contains(extension) {
                    all.push(*extension);
                }
            }
            self.keep_all(&all)
        };
        match function {
            "mergeTests" => Some(self.runner(Verb::Test, extensions())),
            "createBdd" => Some(self.runner(Verb::Bdd, extensions())),
            "mergeExpects" => Some(self.merge_expects(arguments()?)),
            "defineConfig" => match arguments()? {
                [] => None,
                &[only] => Some(only),
                several => Some(self.merged(several)),
            },
            _ => None,
        }
    }

    fn bdd_member(&self, name: &str, extensions: &'a [Expr<'a>]) -> Option<Value<'a>> {
        let verb = match name {
            "Given" | "When" | "Then" | "Step" => Verb::BddStep,
            "Before" | "BeforeScenario" | "BeforeStep" => Verb::Hook(Hook::BeforeEach),
            "After" | "AfterScenario" | "AfterStep" => Verb::Hook(Hook::AfterEach),
            "BeforeAll" | "BeforeWorker" => Verb::Hook(Hook::BeforeAll),
            "AfterAll" | "AfterWorker" => Verb::Hook(Hook::AfterAll),
            _ => return None,
        };
        Some(self.runner(verb, extensions))
    }

    pub(super) fn runner_member(&self, runner: &'a Runner<'a>, name: &'a str) -> Value<'a> {
        if let Some(modifier) = Modifiers::named(name) {
            return Value::Runner(self.keep(Runner { modifiers: runner.modifiers | modifier, ..*runner }));
        }
        let verb = match (runner.verb, name) {
            (Verb::Bdd, _) => return self.bdd_member(name, runner.extensions).unwrap_or(Value::UNKNOWN),
            (Verb::Describe, "configure") => Verb::Configure,
            (Verb::Test, "describe") => Verb::Describe,
            (Verb::Test, "step") => Verb::Step,
            (Verb::Test, "beforeAll") => Verb::Hook(Hook::BeforeAll),
            (Verb::Test, "beforeEach") => Verb::Hook(Hook::BeforeEach),
            (Verb::Test, "afterEach") => Verb::Hook(Hook::AfterEach),
            (Verb::Test, "afterAll") => Verb::Hook(Hook::AfterAll),
            (Verb::Test, "use") => Verb::Use,
            (Verb::Test, "extend") => Verb::Extend,
            (Verb::Test, "info") => Verb::Info,
            (Verb::Test, "setTimeout") => Verb::SetTimeout,
            (Verb::Test, "abort") => Verb::Abort,
            // The package itself is `test`, with its exports as members.
            (Verb::Test, "test" | "default") => Verb::Test,
            (Verb::Test, _) => return self.member(self.package("@playwright/test"), name),
            _ => return Value::UNKNOWN,
        };
        self.runner(verb, runner.extensions)
    }

    /// A member of `testInfo` or of a step's info that the table of methods lacks.
    pub(super) fn info_member(&self, name: &str) -> Value<'a> {
        match Modifiers::named(name) {
            Some(modifiers) => Value::Runner(self.keep(Runner { verb: Verb::Modify, modifiers, extensions: &[] })),
            None => Value::unknown(Reads::SETTINGS | Reads::NOT_PLAYWRIGHT),
        }
    }

    pub(super) fn runner_result(&self, runner: &'a Runner<'a>, call: Expr<'a>) -> Value<'a> {
        match runner.verb {
            Verb::Extend => self.runner(Verb::Test, self.keep_all(&[runner.extensions, &[call]].concat())),
            Verb::Info => self.handle(Type::TestInfo, Reads::empty()),
            Verb::Step => self.invoke(self.argument(call, 1), &[self.handle(Type::StepInfo, Reads::empty())]),
            _ => Value::UNKNOWN,
        }
    }

    /// What the `extend` calls of `runner` say of the fixture `name`, the last one first.
    fn fixture_definitions(&self, runner: &'a Runner<'a>, name: &'a str) -> impl Iterator<Item = (usize, Value<'a>)> {
        let definition =
            move |(index, &extension): (usize, &Expr<'a>)| match self.member(self.argument(extension, 0), name) {
                Value::Undefined | Value::Unknown(_, None) => None,
                definition => Some((index, definition)),
            };
        runner.extensions.iter().enumerate().rev().filter_map(definition)
    }

    /// The function that sets up the fixture `name`, if the suite defines one.
    pub fn fixture_function(&self, runner: &'a Runner<'a>, name: &'a str) -> Option<&'a Closure<'a>> {
        let (_, definition) = self.fixture_definitions(runner, name).next()?;
        definition.as_list().and_then(<[_]>::first).unwrap_or(&definition).closure()
    }

    pub(super) fn fixture(&self, runner: &'a Runner<'a>, name: &'a str) -> Value<'a> {
        let builtin = || match (builtin_fixture(name), name) {
            (Some(kind), _) => self.handle(kind, Reads::empty()),
            (None, "$test") => self.runner(Verb::Test, runner.extensions),
            (None, _) => Value::unknown(Reads::SETTINGS),
        };
        let Some(last) = runner.extensions.last() else { return builtin() };
        self.remember_in(&self.members, (address(last), name), last.node, || {
            let provided = self.fixture_definitions(runner, name).next().map(|(index, definition)| {
                // `[definition, { scope, option, auto }]`.
                let has_options = |parts: &&[Value]| matches!(parts, [_, Value::Object(_)]);
                match definition.as_list().filter(has_options).map_or(definition, |parts| parts[0]) {
                    Value::Function(setup) => self.provided_by(setup, runner, index, name),
                    // A project or `test.use` can replace a plain value.
                    default => self.one_of([default, Value::unknown(Reads::SETTINGS)], Reads::SETTINGS),
                }
            });
            let declared = || {
                let types = runner.extensions.iter().rev().flat_map(|extension| extension.node.type_arguments());
                types.map(|it| self.member(self.of_type(it, Reads::empty()), name)).find(|it| !it.is_unknown())
            };
            match provided {
                Some(value) if describes_environment(name) && is_made_at_run_time(value) => {
                    Value::unknown(Reads::SETTINGS)
                }
                // A suite's own `page` is Playwright's with additions, however they are attached.
                Some(value @ (Value::Merged(_) | Value::OneOf(_))) if name == "page" && !value.is_a(Type::Page) => {
                    self.merged(&[builtin(), value])
                }
                Some(value) if value.forms().any(|form| !form.is_unknown() && !form.is_nullish()) => value,
                _ if builtin_fixture(name).is_some() => builtin(),
                _ => declared().or(provided.filter(|value| value.is_unknown())).unwrap_or_else(builtin),
            }
        })
    }

    /// The arguments that Playwright calls a fixture's function with.
    pub(super) fn fixture_arguments(&self, extensions: &'a [Expr<'a>]) -> &'a [Value<'a>] {
        let fixtures = Value::Fixtures(self.keep(plain(Verb::Test, extensions)));
        self.keep_all(&[fixtures, Value::unknown(Reads::LIBRARY), self.handle(Type::TestInfo, Reads::empty())])
    }

    /// What a fixture's function hands to `use`.
    fn provided_by(&self, setup: &'a Closure<'a>, runner: &'a Runner<'a>, index: usize, name: &str) -> Value<'a> {
        let mut parameters = setup.function.node.parameters();
        // One that asks for its own name gets the fixture that it replaces.
        let wraps_earlier = parameters.next().is_some_and(|wanted| wanted.children().any(|it| it.name() == name));
        let visible = if wraps_earlier { &runner.extensions[..index] } else { runner.extensions };
        let env = self.enter(setup, Arguments::Given(self.fixture_arguments(visible)));
        let uses = parameters.next().and_then(Node::binding).into_iter().flat_map(|provide| provide.reads());
        let calls = uses.filter_map(Node::called);
        self.one_of(calls.map(|node| self.argument(Expr { node, env }, 0)), Reads::empty())
    }
}
