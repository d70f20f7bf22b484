//! Wording and escaping that the formats share.

use std::borrow::Cow;

/// `3 files`, `1 file`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a terminal would act on the character instead of showing it. That includes reversing the text.
pub(super) fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The user's text on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_command(character) { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown.into()
}
