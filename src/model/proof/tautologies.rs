//! Assertions that pass whatever the application does.

use super::{method_name, written_value};
use crate::facts::{Flags, Kind, Node, Operator};
use crate::model::assertion::Sort;
use crate::model::promises::results;
use crate::model::{Assertion, Call, Claims, Model};
use crate::playwright::{Effect, Type};
use crate::resolve::{Role, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tautology {
    Constant,
    /// A value is compared with itself.
    Itself,
    /// An array is compared with its own `sort()`.
    SortedInPlace,
    /// A locator is truthy whether or not anything matches it.
    Locator,
    /// A method that is named but not called.
    Method,
    Promise,
    /// What Playwright always gives is said to be defined.
    AlwaysDefined,
    /// A length or a count is said to be at least 0.
    NotNegative,
    /// The expected value, or the condition, admits every answer.
    AdmitsAll,
}

/// How deep a constant expression or a condition is followed.
pub(super) const MAX_DEPTH: usize = 8;

/// By how it is written, not by its value: the resolver also computes the results of the functions that a test tests,
/// and does not see every change to an object.
pub(super) fn is_constant(node: Node, depth: usize) -> bool {
    let node = written_value(node);
    match node.kind() {
        Kind::Unary | Kind::Binary | Kind::Template => {
            depth > 0 && node.children().all(|it| is_constant(it, depth - 1))
        }
        Kind::Ident => node.name() == "undefined",
        kind => kind.is_literal(),
    }
}

/// With the same variables, because two that are taken from one place may be taken at different times.
fn is_spelt_alike<'a>(left: Node<'a>, right: Node<'a>) -> bool {
    let variables = |node: Node<'a>| node.subtree().filter_map(Node::binding);
    Claims::names_of(left).next() == Claims::names_of(right).next() && variables(left).eq(variables(right))
}

/// Whether `sorted` is `list.sort()`, which is `list` itself.
fn is_sorted_in_place(list: Node, sorted: Node) -> bool {
    let sorted = written_value(sorted);
    let variable = list.binding().filter(|it| it.writes().len() == 0);
    matches!(method_name(sorted), "sort" | "reverse")
        && variable.is_some()
        && sorted.receiver().and_then(Node::binding) == variable
}

/// Whether it passes for anything that is truthy.
fn accepts_any_object(assertion: &Assertion) -> bool {
    match assertion.matcher {
        "toBeTruthy" | "toBeDefined" => !assertion.expect.is_negated,
        "toBeFalsy" | "toBeNull" | "toBeUndefined" => assertion.expect.is_negated,
        "toBe" | "toEqual" | "toStrictEqual" => {
            let is_nothing = |it: Node| it.is(Kind::Null) || it.is(Kind::Ident) && it.name() == "undefined";
            assertion.expect.is_negated && assertion.node().argument(0).is_some_and(is_nothing)
        }
        _ => false,
    }
}

impl Assertion<'_> {
    /// Whether it says just that its subject is true.
    pub(super) fn affirms(&self) -> bool {
        let said = match (self.matcher, self.node().argument(0).map(Node::kind)) {
            ("toBeTruthy", _) | ("toBe" | "toEqual" | "toStrictEqual", Some(Kind::True)) => true,
            ("toBeFalsy", _) | ("toBe" | "toEqual" | "toStrictEqual", Some(Kind::False)) => false,
            _ => return false,
        };
        said != self.expect.is_negated
    }
}

impl<'a> Model<'a> {
    /// Why an assertion of this file cannot fail.
    pub fn tautology(&self, call: &Call<'a>) -> Option<Tautology> {
        let Some(assertion) = call.assertion() else { return self.tautology_of_assert(call) };
        let subject = assertion.subject().filter(|it| it.env.is_none())?.node;
        let expected = assertion.node().argument(0);
        if assertion.expect.is_poll && subject.is(Kind::Function) {
            let mut results = results(subject);
            let result = results.next().filter(|_| results.next().is_none())?;
            return self.always_matches(&assertion, result, expected?).filter(|&it| it == Tautology::NotNegative);
        } else if assertion.expect.is_poll || assertion.expect.is_settling {
            return None;
        } else if is_constant(subject, MAX_DEPTH) && expected.is_none_or(|it| is_constant(it, MAX_DEPTH)) {
            let contains = || Some(self.value(subject).as_str()?.contains(self.value(expected?).as_str()?));
            let passes = match assertion.matcher {
                "toContain" => contains().map(|it| it != assertion.expect.is_negated),
                _ => self.verdict(&assertion),
            };
            return (passes == Some(true)).then_some(Tautology::Constant);
        }
        let always_true = || assertion.affirms().then(|| self.always_true(subject, MAX_DEPTH))?;
        let always_there = || accepts_any_object(&assertion).then(|| self.always_there(subject, assertion.matcher))?;
        always_true().or_else(always_there).or_else(|| self.always_matches(&assertion, subject, expected?))
    }

    /// Node's `assert(true)` and `assert.equal(a, a)`.
    fn tautology_of_assert(&self, call: &Call<'a>) -> Option<Tautology> {
        let (_, function) = call.external().filter(|_| call.is_assertion())?;
        let first = call.node().argument(0)?;
        match function {
            "" | "ok" => self.always_true(first, MAX_DEPTH).or_else(|| self.always_there(first, "toBeTruthy")),
            "equal" | "strictEqual" | "deepEqual" | "deepStrictEqual" => {
                self.is_same_value(first, call.node().argument(1)?).then_some(Tautology::Itself)
            }
            _ => None,
        }
    }

    fn always_true(&self, condition: Node<'a>, depth: usize) -> Option<Tautology> {
        let node = written_value(condition);
        if is_constant(node, MAX_DEPTH) {
            return (self.value(node).truth() == Some(true)).then_some(Tautology::Constant);
        }
        if node.operator() == Operator::Not && node.first().operator() == Operator::Not {
            // The fix of a truthy locator would keep the `!!`, so this is told apart from one.
            return self.always_there(node.first().first(), "toBeTruthy").map(|_| Tautology::AlwaysDefined);
        }
        let (left, right) = (node.is(Kind::Binary) && depth > 0).then(|| (node.first(), node.second()))?;
        let denies =
            |denial: Node, other: Node| denial.operator() == Operator::Not && is_spelt_alike(denial.first(), other);
        match node.operator() {
            Operator::Or => {
                let is_true = |side| self.always_true(side, depth - 1).is_some();
                (is_true(left)
                    || is_true(right)
                    || denies(left, right)
                    || denies(right, left)
                    || self.covers_every_answer(left, right))
                .then_some(Tautology::AdmitsAll)
            }
            Operator::Equal | Operator::StrictEqual => self.is_same_value(left, right).then_some(Tautology::Itself),
            operator => self.is_below_any_size(left, operator, right).then_some(Tautology::NotNegative),
        }
    }

    fn always_there(&self, subject: Node<'a>, matcher: &str) -> Option<Tautology> {
        let node = written_value(subject);
        // An element may be missing from its list or its table, and `?.` may give nothing.
        if node.subtree().any(|it| it.is(Kind::Index) || it.has(Flags::OPTIONAL)) {
            return None;
        }
        let is_awaited = subject.is(Kind::Await) || self.is_promise(subject) != Some(true);
        match self.value(subject) {
            _ if !is_awaited => Some(Tautology::Promise),
            Value::Method(&(receiver, _)) if !receiver.is_guess => Some(Tautology::Method),
            _ if matches!(node.kind(), Kind::Object | Kind::Array) => Some(Tautology::Constant),
            Value::Handle(_) if self.is_page_fixture(node) => Some(Tautology::AlwaysDefined),
            Value::Handle(handle) => match handle.made_by?.method.effect {
                Effect::Locate | Effect::Position => Some(Tautology::Locator),
                Effect::Send if handle.kind == Type::ApiResponse && self.call_made(node).is_some() => {
                    Some(Tautology::AlwaysDefined)
                }
                _ => None,
            },
            _ if self
                .call_made(node)
                .is_some_and(|it| matches!(it.method.name, "all" | "allTextContents" | "allInnerTexts")) =>
            {
                Some(Tautology::AlwaysDefined)
            }
            _ if matches!(matcher, "toBeTruthy" | "toBeFalsy") => None,
            _ => {
                let name = self.call_made(node)?.method.name;
                (name.starts_with("is") || matches!(name, "count" | "status" | "ok" | "url" | "title"))
                    .then_some(Tautology::AlwaysDefined)
            }
        }
    }

    fn always_matches(&self, assertion: &Assertion<'a>, subject: Node<'a>, expected: Node<'a>) -> Option<Tautology> {
        let bound = |operator| self.is_below_any_size(subject, operator, expected).then_some(Tautology::NotNegative);
        let same = || self.is_same_value(subject, expected).then_some(Tautology::Itself);
        // `expect(page).toHaveURL(page.url())`.
        let read_back = |methods: &[&str]| {
            let read = expected.unawaited();
            let is_read_back = methods.contains(&method_name(read)) && self.call(read).api().is_some();
            (is_read_back && self.is_same_value(subject, read.receiver()?)).then_some(Tautology::Itself)
        };
        let admits_all = |admits: bool| admits.then_some(Tautology::AdmitsAll);
        let is_any_text = || expected.is(Kind::Regex) && matches!(expected.code(), "/.*/" | "/^.*$/" | "/(.*)/");
        match (assertion.matcher, assertion.expect.is_negated) {
            ("toBeGreaterThanOrEqual", false) => bound(Operator::GreaterOrEqual).or_else(same),
            ("toBeGreaterThan", false) | ("toBeLessThanOrEqual", true) => bound(Operator::Greater),
            ("toBeLessThan", true) => bound(Operator::GreaterOrEqual),
            (_, true) => None,
            ("toBe" | "toEqual" | "toStrictEqual", _) if subject.operator() == Operator::TypeOf => {
                admits_all(match expected.name() {
                    "boolean" => self.is_yes_or_no(subject.first()),
                    "number" => {
                        self.call_made(written_value(subject.first())).is_some_and(|it| it.method.name == "count")
                    }
                    _ => false,
                })
            }
            // Each literal is an object of its own.
            ("toBe", _) if matches!(subject.kind(), Kind::Array | Kind::Object) => None,
            ("toEqual" | "toStrictEqual", _)
                if is_sorted_in_place(subject, expected) || is_sorted_in_place(expected, subject) =>
            {
                Some(Tautology::SortedInPlace)
            }
            ("toBe" | "toEqual" | "toStrictEqual" | "toMatchObject" | "toBeCloseTo" | "toBeLessThanOrEqual", _) => {
                same()
            }
            ("toContain", _) if subject.is(Kind::Array) => {
                let has = |kind| subject.children().any(|it| it.is(kind));
                admits_all(has(Kind::True) && has(Kind::False) && self.is_yes_or_no(expected))
            }
            ("toContain", _) => {
                let is_empty_text = expected.is(Kind::Text) && expected.name().is_empty();
                // Every text contains these, but a list need not.
                admits_all(is_empty_text).or_else(same).filter(|_| self.sort_of(subject) != Some(Sort::Array))
            }
            ("toHaveLength", _) if expected.is(Kind::Member) && expected.name() == "length" => {
                self.is_same_value(subject, expected.first()).then_some(Tautology::Itself)
            }
            ("toHaveLength", _) if subject.is(Kind::Array) && subject.children().all(|it| !it.is(Kind::Spread)) => {
                (expected.number() == Some(subject.children().count() as f64)).then_some(Tautology::Constant)
            }
            ("toMatch", _) => admits_all(is_any_text()),
            ("toHaveURL", _) => admits_all(is_any_text()).or_else(|| read_back(&["url"])),
            ("toHaveTitle", _) => admits_all(is_any_text()).or_else(|| read_back(&["title"])),
            ("toHaveCount", _) => read_back(&["count"]),
            ("toHaveValue", _) => read_back(&["inputValue"]),
            ("toHaveText" | "toContainText", _) => read_back(&["textContent", "innerText"]),
            _ => None,
        }
    }

    fn is_page_fixture(&self, node: Node<'a>) -> bool {
        let property = node.binding().and_then(|it| it.declaration().parent_of_kind(Kind::Property));
        let test = property.filter(|it| it.name() == "page").and_then(|it| it.parent()?.parent_of_kind(Kind::Function));
        test.is_some_and(|test| self.role(test) == Role::Test)
    }

    /// Whether two expressions are one value: written alike with no call that may answer differently, or two names
    /// for one constant.
    pub(super) fn is_same_value(&self, left: Node<'a>, right: Node<'a>) -> bool {
        let original = |node: Node<'a>| {
            let alias = node.binding().and_then(|it| it.initializer());
            alias.filter(|it| it.binding().is_some_and(|it| it.writes().len() == 0)).unwrap_or(node)
        };
        let (left, right) = (original(left.unawaited()), original(right.unawaited()));
        let is_steady = |node: Node<'a>| {
            self.call(node).api().is_some_and(|call| {
                matches!(call.method.effect, Effect::Locate | Effect::Position | Effect::Read)
                    && call.method.name != "screenshot"
            })
        };
        left.kind() == right.kind()
            && left.name() == right.name()
            && left.binding() == right.binding()
            && is_spelt_alike(left, right)
            && left.calls().all(is_steady)
    }
}
