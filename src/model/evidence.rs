//! Whether a file is Playwright code, and so is linted.

use super::{Call, Model, Summary};
use crate::facts::{File, Kind, Node};
use crate::playwright::{Effect, Method, PackageKind, TEST_NAMES, Traits, Type};
use crate::resolve::{Resolver, Value};
use crate::suite::known_packages;

/// By its text alone: for a file that does not parse.
pub fn looks_like_playwright(text: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let imports_it = has(&["'@playwright/", "\"@playwright/", "'playwright", "\"playwright"]);
    let has_rival = has(&["vitest", "@testing-library", "puppeteer", "cypress", "@jest/", "bun:test", "node:test"]);
    let uses_it = has(&[
        ".locator(",
        ".getByRole(",
        ".getByTestId(",
        ".getByText(",
        ".getByLabel(",
        "page.goto(",
        "page.click(",
        "page.fill(",
        "page.waitFor",
        "test.describe",
        "test.step(",
        "test.use(",
        "test.beforeEach(",
        "async ({ page",
        "async ({page",
    ]);
    let takes_fixtures = has(&["test(", ", page }", ", page}"]) && has(&["async ({"]);
    imports_it || (uses_it || takes_fixtures) && !has_rival
}

/// False if a file can be Playwright code only by what it imports. Just the calls whose names hint at Playwright are
/// resolved, which leaves an application's own code unevaluated.
pub fn hints_at_playwright(resolver: &Resolver) -> bool {
    let file = resolver.file;
    let is_hint = |link: Node| {
        let imported = link.binding().and_then(|it| it.declaration().parent_of_kind(Kind::Imported));
        let mut names = imported.map(Node::first).into_iter().chain([link]).map(Node::name);
        names.any(|name| TEST_NAMES.contains(&name) || Type::conventional(name).is_some())
    };
    let has_hint = |call: &Node| {
        let is_linked = |it: &Node| matches!(it.kind(), Kind::Member | Kind::Call | Kind::Await);
        let mut chain = std::iter::successors(Some(call.first()), |it| is_linked(it).then(|| it.first()));
        Method::all_named(call.first().name()).any(Method::is_telling) || chain.any(is_hint)
    };
    let mut callees = file.root().calls().filter(has_hint).map(|call| Call::resolve(resolver, call.into()).callee);
    names_playwright(file) || callees.any(|callee| matches!(callee, Value::Method(_) | Value::Runner(_)))
}

/// In an import, or in the name of a configuration.
fn names_playwright(file: &File) -> bool {
    let is_helper_package =
        |name: &str| name.contains("playwright") && !name.starts_with('.') && !name.contains("eslint");
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    known_packages(file).any(PackageKind::is_playwright)
        || file.specifiers().any(|it| is_helper_package(it.name()))
        || name.starts_with("playwright") && name.contains(".config.")
}

fn is_evidence(call: &Call) -> bool {
    match call.callee {
        Value::Runner(_) => true,
        Value::Expect(expect) => !expect.is_guess,
        // Repositories and view models have `getByTitle` and `getByLabel` too.
        Value::Method(&(receiver, method)) if receiver.is_guess => {
            let is_own =
                method.has(Traits::DISTINCTIVE) && !matches!(method.name, "getByTitle" | "getByLabel" | "getByText");
            is_own
                || method.has(Traits::SELECTOR)
                || method.effect == Effect::Navigate && method.name == "goto"
                || method.effect == Effect::Act && call.node().receiver().is_some_and(|it| it.receiver().is_some())
        }
        Value::Method(_) => true,
        _ => false,
    }
}

impl Model<'_> {
    pub fn is_playwright(&self) -> bool {
        // A file of steps may do nothing but call page objects.
        let calls_page_object = || {
            let mut callees = self.calls.iter().filter_map(Call::function).map(|it| it.function.node);
            callees.any(|callee| {
                let first = || Vec::from_iter(callee.calls().take(50).find(|&inner| is_evidence(&self.call(inner))));
                !self.owns(callee) && !self.summary(Summary::UsesPlaywright, callee, first).is_empty()
            })
        };
        names_playwright(self.file)
            || self.calls.iter().any(is_evidence)
            || !known_packages(self.file).any(|kind| kind == PackageKind::Rival) && calls_page_object()
    }
}
