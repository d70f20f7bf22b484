//! swc's lexer, with a shortcut for plain tokens, and a guard that stops the parser before it overflows the stack or
//! backtracks without end.

mod shortcut;
#[cfg(test)]
mod tests;
mod words;

use std::cell::Cell;

use swc_atoms::{Atom, atom};
use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

pub use self::words::Words;

/// swc reads a chain of `else if` in a loop, but in quadratic time.
const MAX_ELSE_IFS: usize = 5_000;

/// The payload with which the parser is unwound. It holds the position that was reached.
pub struct Exhausted(pub Span);

#[derive(Clone)]
pub struct GuardedLexer<'a> {
    lexer: Lexer<'a>,
    text: &'a str,
    words: &'a Words,
    cursor: Cursor,
    stack_floor: usize,
    /// Shared by the parser's copies of the lexer, so that tokens read twice count twice.
    tokens_left: &'a Cell<usize>,
    else_ifs_left: usize,
}

/// How far the text is read. swc's lexer falls behind while the shortcut does the reading.
#[derive(Clone, Copy)]
pub struct Cursor {
    at: BytePos,
    /// The last that was read.
    token: Token,
    /// The parser has taken the last token for the start of a regular expression.
    is_in_regex: bool,
}

#[cold]
fn give_up(at: Span) -> ! {
    std::panic::resume_unwind(Box::new(Exhausted(at)))
}

fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl<'a> GuardedLexer<'a> {
    /// `lexer` reads `text` from position 1.
    pub fn new(
        lexer: Lexer<'a>,
        text: &'a str,
        words: &'a Words,
        stack_bytes: usize,
        tokens_left: &'a Cell<usize>,
    ) -> Self {
        let cursor = Cursor { at: BytePos(1), token: Token::Eof, is_in_regex: false };
        let stack_floor = stack_address().saturating_sub(stack_bytes);
        Self { lexer, text, words, cursor, stack_floor, tokens_left, else_ifs_left: MAX_ELSE_IFS }
    }

    /// The only way to move swc's lexer is to have it read a `>` again, which it does not look at.
    fn seek(&mut self, to: BytePos) {
        self.lexer.rescan_type_gt(Span { lo: to - BytePos(1), hi: self.lexer.end_pos() });
    }

    fn by_swc(&mut self, read: impl FnOnce(&mut Lexer<'a>) -> TokenAndSpan) -> TokenAndSpan {
        if !self.cursor.is_in_regex {
            self.seek(self.cursor.at);
        }
        let token = read(&mut self.lexer);
        (self.cursor.at, self.cursor.token) = (token.span.hi, token.token);
        token
    }
}

macro_rules! forward {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {
        $(#[inline] fn $name(&self $(, $argument: $type)*) $(-> $result)? { self.lexer.$name($($argument),*) })*
    };
    ($(fn $name:ident(&mut self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {
        $(#[inline] fn $name(&mut self $(, $argument: $type)*) $(-> $result)? { self.lexer.$name($($argument),*) })*
    };
}

macro_rules! read_by_swc {
    ($(fn $name:ident($($argument:ident: $type:ty),*);)*) => {
        $(fn $name(&mut self $(, $argument: $type)*) -> TokenAndSpan { self.by_swc(|it| it.$name($($argument),*)) })*
    };
}

impl<'a> Tokens for GuardedLexer<'a> {
    type Checkpoint = (<Lexer<'a> as Tokens>::Checkpoint, Cursor);

    /// Every level of nesting reads a token, so this sees the stack at its deepest.
    #[inline(always)]
    fn next_token(&mut self) -> TokenAndSpan {
        let previous = self.cursor.token;
        let (start, had_line_break) = self.advance();
        let (token, span) = (self.cursor.token, Span { lo: start, hi: self.cursor.at });
        if previous == Token::Else && token == Token::If {
            self.else_ifs_left = self.else_ifs_left.checked_sub(1).unwrap_or_else(|| give_up(span));
        }
        if stack_address() < self.stack_floor {
            give_up(span);
        }
        self.tokens_left.set(self.tokens_left.get().checked_sub(1).unwrap_or_else(|| give_up(span)));
        TokenAndSpan { token, had_line_break, span }
    }

    /// This goes on from the last word, so swc has to have read that.
    fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan {
        self.cursor.at = start;
        self.by_swc(|lexer| {
            lexer.next_token();
            lexer.scan_jsx_identifier(start)
        })
    }

    /// A literal's source text. Only a directive's is ever looked at.
    #[inline]
    fn read_atom(&self, span: Span) -> Atom {
        let may_be_directive = (span.hi - span.lo).0 as usize == "'use strict'".len();
        if may_be_directive { self.lexer.read_atom(span) } else { atom!("") }
    }

    fn set_next_regexp(&mut self, start: Option<BytePos>) {
        self.cursor.is_in_regex = start.is_some();
        self.lexer.set_next_regexp(start);
    }

    fn checkpoint_save(&self) -> Self::Checkpoint {
        (self.lexer.checkpoint_save(), self.cursor)
    }

    fn checkpoint_load(&mut self, (checkpoint, cursor): Self::Checkpoint) {
        self.cursor = cursor;
        self.lexer.checkpoint_load(checkpoint);
    }

    fn try_load_lookahead(&mut self, (checkpoint, cursor): Self::Checkpoint) -> bool {
        self.lexer.try_load_lookahead(checkpoint).then(|| self.cursor = cursor).is_some()
    }

    #[inline]
    fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags)) {
        self.lexer.update_token_flags(update);
    }

    read_by_swc! {
        fn first_token();
        fn scan_jsx_token();
        fn scan_jsx_open_el_terminal_token();
        fn rescan_jsx_open_el_terminal_token(reset: BytePos);
        fn rescan_jsx_token(reset: BytePos);
        fn rescan_type_gt(span: Span);
        fn scan_jsx_attribute_value();
        fn rescan_template_token(start: BytePos, with_backtick: bool);
    }

    forward! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn read_string(&self, span: Span) -> &str;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn token_flags(&self) -> TokenFlags;
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
    }

    forward! {
        fn set_ctx(&mut self, context: Context);
        fn ctx_mut(&mut self) -> &mut Context;
        fn set_expr_allowed(&mut self, allow: bool);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn set_defer_comments(&mut self, defer: bool);
        fn swap_defer_comments(&mut self, defer: bool) -> Option<bool>;
        fn finalize_comments(&mut self);
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
    }
}
