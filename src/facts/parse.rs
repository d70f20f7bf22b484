//! Runs swc within limits, and hands its tree to the lowering.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use swc_common::comments::SingleThreadedComments;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use super::lexer::{Exhausted, GuardedLexer, Words};
use super::lower::{Lowering, span_of};
use super::{Tables, Unreadable};
use crate::source::{Source, Span};

pub const MAX_BYTES: usize = 8 << 20;
pub const MAX_DEPTH: usize = 500;

/// Enough for [`MAX_DEPTH`] levels of any construct. Frames are far larger without optimisation.
const PARSER_STACK: usize = if cfg!(debug_assertions) { 48 << 20 } else { 8 << 20 };
/// swc builds chains such as `a + b + …` in a loop but drops them recursively, at up to this much stack per source byte.
const DROP_STACK_PER_BYTE: usize = if cfg!(debug_assertions) { 160 } else { 48 };
const TOKENS_PER_BYTE: usize = 16;

const JAVASCRIPT: [&str; 4] = ["js", "jsx", "mjs", "cjs"];
const TYPESCRIPT: [&str; 4] = ["ts", "tsx", "mts", "cts"];

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or("")
}

pub fn is_source(path: &Path) -> bool {
    let extension = extension(path);
    TYPESCRIPT.contains(&extension) || JAVASCRIPT.contains(&extension)
}

fn syntax(path: &Path) -> Syntax {
    let extension = extension(path);
    if TYPESCRIPT.contains(&extension) {
        let dts = path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b".d"));
        return Syntax::Typescript(TsSyntax { tsx: extension == "tsx", decorators: true, dts, ..Default::default() });
    }
    Syntax::Es(EsSyntax {
        jsx: true,
        decorators: true,
        decorators_before_export: true,
        export_default_from: true,
        import_attributes: true,
        allow_return_outside_function: true,
        auto_accessors: true,
        explicit_resource_management: true,
        ..Default::default()
    })
}

pub fn parse(source: &Source) -> Result<Tables, Unreadable> {
    let length = source.text().len();
    if length > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let stack = PARSER_STACK + (1 << 20) + length * DROP_STACK_PER_BYTE;
    stacker::maybe_grow(stack, stack, || {
        catch_unwind(AssertUnwindSafe(|| parse_and_lower(source))).unwrap_or_else(|payload| {
            match payload.downcast::<Exhausted>() {
                Ok(exhausted) => Err(Unreadable::TooDeep(span_of(exhausted.0))),
                Err(panic) => resume_unwind(panic),
            }
        })
    })
}

fn parse_and_lower(source: &Source) -> Result<Tables, Unreadable> {
    thread_local!(static WORDS: Words = Words::default());
    let (text, comments) = (source.text(), SingleThreadedComments::default());
    let tokens_left = Cell::new(10_000 + text.len() * TOKENS_PER_BYTE);
    WORDS.with(|words| {
        lower(source, GuardedLexer::new(lexer(source, &comments), text, words, PARSER_STACK, &tokens_left), &comments)
    })
}

pub(super) fn lexer<'a>(source: &'a Source, comments: &'a SingleThreadedComments) -> Lexer<'a> {
    // swc keeps position 0 for generated code.
    let input = StringInput::new(source.text(), BytePos(1), BytePos(source.text().len() as u32 + 1));
    Lexer::new(syntax(source.path()), EsVersion::latest(), input, Some(comments))
}

/// `comments` are those that `tokens` collects.
pub(super) fn lower(
    source: &Source,
    tokens: impl Tokens,
    comments: &SingleThreadedComments,
) -> Result<Tables, Unreadable> {
    let (text, mut parser) = (source.text(), Parser::new_from(tokens));
    let mut lowering = Lowering::new(text);
    let parsed = if extension(source.path()) == "json" {
        parser.parse_expr().map(|value| lowering.json(&value))
    } else {
        parser.parse_program().map(|program| lowering.program(&program))
    };
    let errors = parser.take_errors().into_iter().filter(|error| !is_tolerated(error.kind())).chain(parsed.err());
    if let Some(error) = errors.min_by_key(|error| error.span().lo) {
        return Err(describe(&error, text));
    }
    drop(parser);

    let mut tables = lowering.finish()?;
    let (leading, trailing) = comments.borrow_all();
    tables.comments = leading.values().chain(trailing.values()).flatten().map(|it| span_of(it.span)).collect();
    tables.comments.sort_unstable();
    tables.comments.dedup();
    Ok(tables)
}

/// What swc objects to, though Playwright's Babel runs it: type checks and rules of strict mode.
fn is_tolerated(error: &SyntaxError) -> bool {
    use SyntaxError::*;
    matches!(
        error,
        TsRequiredAfterOptional
            | TsBindingPatCannotBeOptional
            | TS1015
            | TS1029(..)
            | TS1030(_)
            | TS1038
            | TS1047
            | TS1048
            | TS1085
            | TS1100
            | TS1102
            | TS1164
            | TS1171
            | TS1183
            | TS1196
            | TS1243(..)
            | TS1244
            | TS2369
            | TS2371
            | TS2410
            | TS2414
            | TS2427
            | TS2452
            | TS2499
            | TS2703
            | TS4112
            | TS8038
            | LegacyOctal
            | LegacyDecimal
            | WithInStrict
            | InvalidIdentInStrict(_)
            | EvalAndArgumentsInStrict
            | ReturnNotAllowed
            | TopLevelAwaitInScript
            | ImportMetaInScript
            | DecoratorOnExport
            | ReservedTypeAssertion
            | ReservedArrowTypeParam
    )
}

fn describe(error: &Error, text: &str) -> Unreadable {
    let span = span_of(error.span());
    let within = |offset: u32| text.floor_char_boundary(offset as usize) as u32;
    let span = Span::new(within(span.start), within(span.end.max(span.start)));
    Unreadable::Syntax { span, message: error.kind().msg().into_owned() }
}
