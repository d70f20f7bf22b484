use super::{Assertion, Model};
use crate::facts::{Kind, Node};
use crate::playwright::PackageKind;
use crate::resolve::{ApiCall, Closure, Expr, Modifiers, Origin, Reads, Resolver, Runner, Value, Verb};

/// A call or `new`, and what it calls.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub expr: Expr<'a>,
    /// Of several possible callees, the first that is known.
    pub callee: Value<'a>,
    /// Whether there were several.
    pub is_chosen: bool,
}

/// Methods of strings, arrays and promises that suites do not give their own objects. Knowing what these are
/// called on would mean evaluating most of a suite's data.
fn is_builtin_only(method: &str) -> bool {
    matches!(
        method,
        "catch"
            | "then"
            | "finally"
            | "forEach"
            | "trim"
            | "toLowerCase"
            | "toUpperCase"
            | "toFixed"
            | "toISOString"
            | "padStart"
    )
}

impl<'a> Call<'a> {
    pub(super) fn resolve(resolver: &Resolver<'a>, expr: Expr<'a>) -> Self {
        let callee = expr.node.first();
        if callee.is(Kind::Member) && is_builtin_only(callee.name()) {
            return Self { expr, callee: Value::unknown(Reads::LIBRARY | Reads::NOT_PLAYWRIGHT), is_chosen: false };
        }
        let value = resolver.callee(expr);
        let mut known = value.forms().filter(|form| !form.is_unknown() && !form.is_nullish());
        let callee = match known.next() {
            Some(Value::Merged(layers)) => layers.iter().copied().find(|it| !it.is_unknown()).unwrap_or(Value::UNKNOWN),
            Some(first) => first,
            None => value.forms().last().unwrap_or(value),
        };
        Self { expr, callee, is_chosen: known.next().is_some() }
    }

    pub fn node(&self) -> Node<'a> {
        self.expr.node
    }

    pub fn api(&self) -> Option<ApiCall<'a>> {
        let Value::Method(&(receiver, method)) = self.callee else { return None };
        Some(ApiCall { expr: self.expr, method, receiver })
    }

    pub fn runner(&self) -> Option<&'a Runner<'a>> {
        if let Value::Runner(runner) = self.callee { Some(runner) } else { None }
    }

    /// One of the suite's own functions or methods.
    pub fn function(&self) -> Option<&'a Closure<'a>> {
        self.callee.closure()
    }

    pub fn assertion(&self) -> Option<Assertion<'a>> {
        Assertion::of(self)
    }

    /// The global or unopened package and the name in it, such as `("Promise", "race")`.
    pub fn external(&self) -> Option<(&'a str, &'a str)> {
        self.callee.origin()?.qualified()
    }

    /// Whether it is a matcher of Playwright, or comes from Node's `assert` or from Chai.
    pub fn is_assertion(&self) -> bool {
        match self.callee.origin().map(Origin::root) {
            Some(Origin::Package(name)) => PackageKind::of(name) == Some(PackageKind::Assertions),
            _ => self.assertion().is_some(),
        }
    }
}

impl<'a> Model<'a> {
    /// For `f.call(…)`, `f.apply(…)` and `f.bind(…)`, the same with `f` as its callee. Its arguments are not `f`'s as
    /// they stand: see `forwarded_arguments`.
    pub fn seen_through(&self, call: &Call<'a>) -> Call<'a> {
        let forwarded = call.callee.is_unknown().then(|| self.forwarded_to(call.expr)).flatten();
        Call { callee: forwarded.unwrap_or(call.callee), ..*call }
    }

    /// Whether the call declares a test. `test.skip(condition, reason)` and its kin only modify one.
    pub fn declares_test(&self, call: &Call<'a>) -> bool {
        let Some(runner) = call.runner().filter(|runner| runner.verb == Verb::Test) else { return false };
        let Some((count, last)) = call.node().arguments().enumerate().last().map(|(at, last)| (at + 1, last)) else {
            return false;
        };
        if (runner.modifiers - Modifiers::ONLY).is_empty() {
            return count > 1 || last.is(Kind::Spread);
        }
        let body = self.value(call.expr.at(last));
        let has_title = || self.argument(call.expr, 0).forms().any(|form| form.text().is_some());
        count > 1 && (body.closure().is_some() || body.is_unknown() && has_title())
    }
}
