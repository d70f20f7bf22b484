//! A file as the tokens that no formatter changes.
//!
//! Stored fingerprints depend on these tokens, so they come from a small scanner that is fixed, and not from the
//! parser, whose releases may cut text differently. On code that it misreads, it is still repeatable.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// The content of a string, a regular expression or a piece of a template.
    Text,
    Mark(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#') || !byte.is_ascii()
}

/// The tokens of JavaScript or TypeScript, without comments.
pub fn scan(text: &str) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::<Token>::with_capacity(bytes.len() / 5);
    // For each open brace: whether it is a template's `${`.
    let mut braces = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at + 1..];
        let (kind, length) = match (byte, rest.first()) {
            _ if byte.is_ascii_whitespace() => (None, 0),
            _ if is_word(byte) => (Some(Kind::Word), rest.iter().take_while(|&&it| is_word(it)).count()),
            (b'/', Some(b'/')) => (None, memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
            (b'/', Some(b'*')) => (None, memchr::memmem::find(&rest[1..], b"*/").map_or(rest.len(), |end| end + 3)),
            (b'/', _) if expects_value(tokens.last()) => (Some(Kind::Text), quoted(rest, b'/')),
            (b'\'' | b'"', _) => (Some(Kind::Text), quoted(rest, byte)),
            _ if byte == b'`' || byte == b'}' && braces.pop() == Some(true) => {
                let length = quoted(rest, b'`');
                braces.extend(rest[..length].ends_with(b"${").then_some(true));
                (Some(Kind::Text), length)
            }
            _ => {
                braces.extend((byte == b'{').then_some(false));
                (Some(Kind::Mark(byte)), 0)
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, span: (at..at + 1 + length).into() }));
        at += 1 + length;
    }
    tokens
}

/// Whether a `/` after this token starts a regular expression.
fn expects_value(last: Option<&Token>) -> bool {
    last.is_none_or(|token| matches!(token.kind, Kind::Mark(mark) if !b")]}<".contains(&mark)))
}

/// The length of quoted text after its opening, with its closing. A template's piece also closes at `${`.
fn quoted(rest: &[u8], quote: u8) -> usize {
    let (mut at, mut is_in_class) = (0, false);
    while let Some(&byte) = rest.get(at) {
        match byte {
            b'\\' => at += 1,
            b'[' | b']' if quote == b'/' => is_in_class = byte == b'[',
            b'$' if quote == b'`' && rest.get(at + 1) == Some(&b'{') => return at + 2,
            b'\n' | b'\r' if quote != b'`' => return at,
            _ if byte == quote && !is_in_class => return at + 1,
            _ => {}
        }
        at += 1;
    }
    rest.len()
}
