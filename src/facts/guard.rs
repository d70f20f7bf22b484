//! A lexer that stops swc's parser before it overflows the stack or backtracks without end.

use std::cell::Cell;

use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

/// swc reads a chain of `else if` in a loop, but in quadratic time.
const MAX_ELSE_IFS: usize = 5_000;

/// The payload with which the parser is unwound. It holds the position that was reached.
pub struct Exhausted(pub Span);

#[derive(Clone)]
pub struct GuardedLexer<'a> {
    lexer: Lexer<'a>,
    stack_floor: usize,
    /// Shared by the parser's copies of the lexer, so that tokens read twice count twice.
    tokens_left: &'a Cell<usize>,
    previous: Token,
    else_ifs: usize,
}

fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl<'a> GuardedLexer<'a> {
    pub fn new(lexer: Lexer<'a>, stack_bytes: usize, tokens_left: &'a Cell<usize>) -> Self {
        Self {
            lexer,
            stack_floor: stack_address().saturating_sub(stack_bytes),
            tokens_left,
            previous: Token::Eof,
            else_ifs: 0,
        }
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

impl<'a> Tokens for GuardedLexer<'a> {
    type Checkpoint = <Lexer<'a> as Tokens>::Checkpoint;

    /// Every level of nesting reads a token, so this sees the stack at its deepest.
    #[inline]
    fn next_token(&mut self) -> TokenAndSpan {
        let token = self.lexer.next_token();
        self.else_ifs += usize::from(token.token == Token::If && self.previous == Token::Else);
        self.previous = token.token;
        if stack_address() < self.stack_floor || self.else_ifs > MAX_ELSE_IFS || self.tokens_left.get() == 0 {
            std::panic::resume_unwind(Box::new(Exhausted(token.span)));
        }
        self.tokens_left.set(self.tokens_left.get() - 1);
        token
    }

    #[inline]
    fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags)) {
        self.lexer.update_token_flags(update);
    }

    forward! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn checkpoint_save(&self) -> Self::Checkpoint;
        fn read_string(&self, span: Span) -> &str;
        fn read_atom(&self, span: Span) -> swc_atoms::Atom;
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
        fn checkpoint_load(&mut self, checkpoint: Self::Checkpoint);
        fn try_load_lookahead(&mut self, checkpoint: Self::Checkpoint) -> bool;
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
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
        fn first_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_open_el_terminal_token(&mut self) -> TokenAndSpan;
        fn rescan_jsx_open_el_terminal_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_jsx_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_type_gt(&mut self, span: Span) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan;
        fn scan_jsx_attribute_value(&mut self) -> TokenAndSpan;
        fn rescan_template_token(&mut self, start: BytePos, with_backtick: bool) -> TokenAndSpan;
    }
}
