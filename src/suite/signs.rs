//! What a file's text gives away before it is parsed. Parsing costs twenty times as much, and at the root of an
//! application most files have nothing to do with Playwright.

use std::cell::LazyCell;

use memchr::memmem::find_iter;

use crate::playwright::{Effect, Method, Traits, Type};
use crate::source::has_word;

const QUOTES: [char; 3] = ['\'', '"', '`'];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// The identifier that ends at `end`, and the text before it.
fn word_before(text: &str, end: usize) -> (&str, &str) {
    let length = text.as_bytes()[..end].iter().rev().take(64).take_while(|&&byte| is_word_byte(byte)).count();
    (&text[end - length..end], &text[..end - length])
}

/// The identifiers that have `part` in them, each with the text before and after it.
fn words_with<'t>(text: &'t str, part: &'static str) -> impl Iterator<Item = [&'t str; 3]> {
    find_iter(text.as_bytes(), part).map(move |at| {
        let end = at + text.as_bytes()[at..].iter().take(64).take_while(|&&byte| is_word_byte(byte)).count();
        let (word, before) = word_before(text, end);
        [before, word, &text[end..]]
    })
}

/// Whether the text holds anything from which the resolver could start to see Playwright: its package, or the names
/// that `resolve/guesses.rs` goes by. A file without any can only get it from what it imports.
pub fn of_playwright(text: &str) -> bool {
    let is_locator = |word: &str| word == "Locator" || Type::conventional(word) == Some(Type::Locator);
    has_word(&text[..text.floor_char_boundary(256)], "playwright")
        || words_with(text, "test").any(is_runner)
        || words_with(text, "ocator").any(|[_, word, _]| is_locator(word))
        || has_word(text, "playwright")
        || has_word(text, "patchright")
        || drives_browser(text)
}

/// `pattern.test(…)` and `./test.js` are not.
fn is_runner([before, word, after]: [&str; 3]) -> bool {
    let has_member = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    word == "test" && !before.ends_with(['.', '/', '-']) && (after.starts_with('(') || has_member) || word == "testInfo"
}

fn drives_browser(text: &str) -> bool {
    let (mut hands_selector, awaits) = (false, LazyCell::new(|| has_word(text, "await")));
    for at in memchr::memchr_iter(b'(', text.as_bytes()) {
        let (name, before) = word_before(text, at);
        for method in before.ends_with('.').then(|| Method::all_named(name)).into_iter().flatten() {
            if method.has(Traits::DISTINCTIVE) || name == "goto" {
                return true;
            }
            // jQuery has `first()` too, and no promises.
            if method.effect == Effect::Position && (name == "nth" || text[at..].starts_with("().") || *awaits) {
                return true;
            }
            // The DOM's `click` takes nothing, and jQuery's a function.
            hands_selector |= method.has(Traits::SELECTOR) && !text[at + 1..].starts_with([')', '(']);
        }
    }
    // Applications have pages too, with a `title` and a `url`.
    let is_driven = |before: &str, after: &str| {
        let member = after.strip_prefix('.').unwrap_or("").split(|it: char| !it.is_ascii_alphabetic()).next();
        let is_fixture = ["{", "(", "async"].iter().try_fold(before, |rest, it| rest.trim_end().strip_suffix(it));
        is_fixture.is_some()
            || member.and_then(|it| Method::of(Type::Page, it)).is_some_and(|it| it.effect != Effect::Read)
    };
    let mut names = ["age", "popup", "newTab"].into_iter().flat_map(|part| words_with(text, part));
    names.any(|[before, word, after]| {
        Type::conventional(word) == Some(Type::Page) && (hands_selector || is_driven(before, after))
    })
}

/// The strings that follow `from`, `import` and `require`: every specifier, and those in comments too.
pub fn specifiers(text: &str) -> impl Iterator<Item = &str> {
    let ends = |word: &'static str| find_iter(text.as_bytes(), word).map(move |at| at + word.len());
    ["from", "import", "require"].into_iter().flat_map(ends).filter_map(|end| {
        let rest = text[end..].trim_start_matches(|it: char| it == '(' || it.is_whitespace()).strip_prefix(QUOTES)?;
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
            "it('a', async ({ page }) => {})",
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
            "const top = $rows.first(); $(page).click(() => top.hide());",
            "import './test.js'; const allocator = /a/.test(message); // See the test. Then go on",
        ] {
            assert!(!of_playwright(text), "{text}");
        }
    }

    #[test]
    fn specifiers_are_found_in_every_form() {
        let text = "export*from'a'; import \"b\"; await import(\n`c`); require ('d'); // taken from there's";
        assert_eq!(specifiers(text).collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    }
}
