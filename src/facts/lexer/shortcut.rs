//! Reads the plainest tokens, which are nine in ten, for less than swc's lexer takes.
//!
//! Nothing here knows a keyword or reports an error: what is new or in doubt is left to swc.

use swc_atoms::atom;
use swc_common::BytePos;
use swc_ecma_parser::Lexer;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenFlags, TokenValue};

use super::GuardedLexer;

/// The token that a byte is, whatever follows it.
static PUNCTUATION: [Option<Token>; 256] = {
    let mut table = [None; 256];
    table[b'(' as usize] = Some(Token::LParen);
    table[b')' as usize] = Some(Token::RParen);
    table[b'{' as usize] = Some(Token::LBrace);
    table[b'}' as usize] = Some(Token::RBrace);
    table[b'[' as usize] = Some(Token::LBracket);
    table[b']' as usize] = Some(Token::RBracket);
    table[b';' as usize] = Some(Token::Semi);
    table[b',' as usize] = Some(Token::Comma);
    table[b':' as usize] = Some(Token::Colon);
    table
};

impl GuardedLexer<'_> {
    /// Moves the cursor past the next token. Gives its start, and whether a line ends before it.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> (BytePos, bool) {
        self.advance_by_shortcut().unwrap_or_else(|| self.advance_by_swc())
    }

    #[inline(never)]
    fn advance_by_swc(&mut self) -> (BytePos, bool) {
        let read = self.by_swc(Lexer::next_token);
        if read.token.is_word() {
            let name = if let Some(TokenValue::Word(name)) = self.get_token_value() { name.clone() } else { atom!("") };
            self.words.learn(self.read_string(read.span), read.token, name);
        }
        (read.span.lo, read.had_line_break)
    }

    #[inline(always)]
    fn advance_by_shortcut(&mut self) -> Option<(BytePos, bool)> {
        let (text, mut start, mut had_line_break) = (self.text.as_bytes(), self.cursor.at.0 as usize - 1, false);
        let mut byte = *text.get(start).filter(|_| !self.cursor.is_in_regex)?;
        while byte <= b' ' {
            if byte != b' ' && byte != b'\t' {
                had_line_break = matches!(byte, b'\n' | b'\r').then_some(true)?;
            }
            start += 1;
            byte = *text.get(start)?;
        }
        let (token, length) = match (PUNCTUATION[usize::from(byte)], &text[start..]) {
            (Some(token), _) => (token, 1),
            (None, rest) if byte >= b'A' => self.known_word(rest)?,
            (None, [b'.', b'A'..=b'z', ..]) => (Token::Dot, 1),
            (None, [b'\'' | b'"', inside @ ..]) => (Token::Str, self.plain_string(byte, inside)?),
            (None, [b'=', b' ', ..]) => (Token::Eq, 1),
            (None, [b'=', b'>', ..]) => (Token::Arrow, 2),
            _ => return None,
        };
        self.update_token_flags(|flags| *flags = TokenFlags::empty());
        (self.cursor.at, self.cursor.token) = (BytePos((start + length) as u32 + 1), token);
        Some((BytePos(start as u32 + 1), had_line_break))
    }

    #[inline(always)]
    fn known_word(&mut self, text: &[u8]) -> Option<(Token, usize)> {
        let (word, length) = self.words.at_start_of(text)?;
        match word.token {
            Token::Ident => self.set_token_value(Some(TokenValue::Word(word.name.clone()))),
            _ => self.set_token_value(None),
        }
        Some((word.token, length))
    }

    /// The length of a string without escapes. Its value is left empty, to be read from the text.
    fn plain_string(&mut self, quote: u8, inside: &[u8]) -> Option<usize> {
        // After other tokens a string can be a name, which needs its value.
        matches!(self.cursor.token, Token::LParen | Token::LBracket | Token::Colon | Token::Eq).then_some(())?;
        let end = memchr::memchr3(quote, b'\\', b'\n', inside).filter(|&end| inside[end] == quote)?;
        memchr::memchr(b'\r', &inside[..end]).is_none().then_some(())?;
        self.set_token_value(Some(TokenValue::Str(atom!("").into())));
        Some(end + 2)
    }
}
