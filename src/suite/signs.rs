//! What a file's text gives away before it is parsed. Parsing costs twenty times as much, and at the root of an
//! application most files have nothing to do with Playwright.

use memchr::memmem::find_iter;

use crate::playwright::{Effect, Method, OWN_TEST_MEMBERS, PackageKind, Traits, Type, builtin_fixture};
use crate::source::has_word;

const QUOTES: [char; 3] = ['\'', '"', '`'];
/// No name that is looked for is longer.
const MAX_WORD: usize = 64;
/// How far a test's fixtures are read.
const MAX_PATTERN: usize = 400;

fn is_word_byte(byte: &&u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// The identifier that starts the text, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.as_bytes().iter().take(MAX_WORD).take_while(is_word_byte).count())
}

/// The identifiers that have `part` in them, each with the text after it.
fn words_with<'t>(text: &'t str, part: &'static str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let start = |at: usize| at - text.as_bytes()[..at].iter().rev().take(MAX_WORD).take_while(is_word_byte).count();
    find_iter(text.as_bytes(), part).map(move |at| split_word(&text[start(at)..]))
}

/// The name in `.name`, `?.name` or `!.name`.
fn member(after: &str) -> Option<&str> {
    Some(split_word(after.trim_start().trim_start_matches(['?', '!']).strip_prefix('.')?.trim_start()).0)
}

/// Whether the text holds anything from which the resolver could start to see Playwright: its package, or the names
/// that `resolve/guesses.rs` goes by. A file without any can only get it from what it imports.
pub fn of_playwright(text: &str) -> bool {
    // Nothing is guessed in the files of another runner.
    let is_rival = || specifiers(text).any(|it| PackageKind::of(it) == Some(PackageKind::Rival));
    let is_named = has_word(text, "playwright") || has_word(text, "patchright");
    is_named || (calls_method(text) || takes_fixtures(text) || uses_name(text)) && !is_rival()
}

/// A method that only Playwright has, that picks by position or that is given a selector.
fn calls_method(text: &str) -> bool {
    memchr::memchr_iter(b'.', text.as_bytes()).any(|at| {
        let (name, after) = split_word(text[at + 1..].trim_start());
        let after = after.trim_start();
        // The DOM's `click` takes nothing.
        let is_telling = |it: &Method| it.is_telling() && !(it.has(Traits::SELECTOR) && after.starts_with("()"));
        after.starts_with(['(', '<', '?', '!']) && Method::all_named(name).any(is_telling)
    })
}

/// A callback such as `async ({ loans }) =>` or `({ page }) =>`.
fn takes_fixtures(text: &str) -> bool {
    memchr::memchr_iter(b'{', text.as_bytes()).any(|at| {
        let Some(before) = text[..at].trim_end().strip_suffix('(').map(str::trim_end) else { return false };
        let pattern = text[at..text.floor_char_boundary(at + MAX_PATTERN)].split('}').next().unwrap_or("");
        let names_fixture = || pattern.split(|it: char| !it.is_alphanumeric()).any(|it| builtin_fixture(it).is_some());
        before.strip_suffix("async").is_some_and(|before| before.trim_end().ends_with(','))
            || [",", "async", "function"].iter().any(|it| before.ends_with(it)) && names_fixture()
    })
}

/// `test.step`, `page.keyboard`, `rowLocator` and their kin.
fn uses_name(text: &str) -> bool {
    let is_runner = |(word, after): (&str, &str)| {
        word == "testInfo" || word == "test" && member(after).is_some_and(|it| OWN_TEST_MEMBERS.contains(&it))
    };
    // Applications have pages too, with a `title` and a `url`.
    let is_driven = |(word, after): (&str, &str)| {
        let method = || Method::of(Type::Page, member(after)?);
        Type::conventional(word) == Some(Type::Page) && method().is_some_and(|it| it.effect != Effect::Read)
    };
    words_with(text, "test").any(is_runner)
        || words_with(text, "ocator").any(|(word, _)| Type::conventional(word).is_some())
        || ["age", "popup", "newTab"].into_iter().flat_map(|part| words_with(text, part)).any(is_driven)
}

/// The strings that follow `from`, `import` and `require`: every specifier, and those in comments too.
pub fn specifiers(text: &str) -> impl Iterator<Item = &str> {
    let ends = |word: &'static str| find_iter(text.as_bytes(), word).map(move |at| at + word.len());
    ["from", "import", "require"].into_iter().flat_map(ends).filter_map(|end| {
        let mut rest = text[end..].trim_start_matches(|it: char| it == '(' || it.is_whitespace());
        if rest.starts_with("/*") {
            rest = rest[rest[..rest.floor_char_boundary(MAX_PATTERN)].find("*/")? + 2..].trim_start();
        }
        let rest = rest.strip_prefix(QUOTES)?;
        Some(&rest[..rest.bytes().position(|byte| QUOTES.contains(&byte.into()))?]).filter(|it| !it.contains('\n'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untyped_playwright_code_has_a_sign() {
        for text in [
            "class A { constructor(page) { this.tab = page } go() { return this.tab.click('.a') } }",
            "export const press = (popup2) => popup2.keyboard.down('a')",
            "export const pick = (rows) => rows.nth(2).click()",
            "it('a', async ({ context, page }) => {})",
            "it('a', function ({ page }) {})",
            "test('a', async ({ loans }) => {})",
            "export class B extends A { go() { return this.tab.\n click ('.a') } }",
            "export const pause = (tab) => tab?.waitForTimeout?.(500)",
            "test.describe('a', () => {})",
            "export const open = (tab) => tab\n  .goto('/')",
            "export const count = (rowLocator) => rowLocator.filter({ visible: true }).count()",
        ] {
            assert!(of_playwright(text), "{text}");
        }
    }

    #[test]
    fn an_application_has_none() {
        for text in [
            "export const Pager = ({ page, setPage }) => <a title={page.title} onClick={() => input.focus()} />",
            "test('adds', () => { expect(add({ page: 1 })).toBe(2) })",
            "import { screen } from '@testing-library/react'; screen.getByRole('link')",
            "import './test.js'; const allocator = /a/.test(message); // See the test. Then go on",
        ] {
            assert!(!of_playwright(text), "{text}");
        }
    }

    #[test]
    fn specifiers_are_found_in_every_form() {
        let text = "export*from'a'; import \"b\"; await import(\n`c`); require (/* lazy */ 'd'); // taken from there's";
        assert_eq!(specifiers(text).collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    }
}
