//! Reading a comment as `KEYWORD RULE, RULE -- reason`.

use crate::source::{Source, Span};

#[derive(Clone, Copy)]
pub enum Scope {
    Line(u32),
    File,
    /// `eslint-disable`: from here on.
    From,
    /// `eslint-enable`.
    Until,
    Unknown,
}

pub struct Directive {
    pub is_eslint: bool,
    pub keyword: Span,
    pub scope: Scope,
    pub names: Vec<Span>,
    pub has_reason: bool,
}

impl Directive {
    /// `None` for an ordinary comment, after a look at its first few bytes.
    pub fn parse(source: &Source, comment: Span) -> Option<Self> {
        let text = source.slice(comment);
        let body = text.trim_start_matches(|it: char| it.is_whitespace() || "/*<!-#".contains(it));
        let is_eslint = body.starts_with("eslint-");
        let form = body.strip_prefix(if is_eslint { "eslint-" } else { "pwlint-" })?;
        if !form.starts_with("disable") && !form.starts_with("enable") && !form.starts_with("ignore") {
            return None;
        }
        let closing = if text.starts_with("<!--") { "-->" } else { "*/" };
        let body = body.trim_end().trim_end_matches(closing);
        let (head, reason) = body.split_once("--").unwrap_or((body, ""));

        let span_of = |word: &str| {
            let start = word.as_ptr().addr() - source.text().as_ptr().addr();
            Span::from(start..start + word.len())
        };
        let mut words = head.split(|it: char| it.is_whitespace() || ",*'\"".contains(it)).filter(|it| !it.is_empty());
        let keyword = words.next()?;
        let scope = match keyword.split_once('-')?.1 {
            "disable-line" => Scope::Line(source.line(comment.start)),
            "disable-next-line" => Scope::Line(next_line(source, comment, is_eslint)),
            "disable-file" => Scope::File,
            "disable" => Scope::From,
            "enable" => Scope::Until,
            _ => Scope::Unknown,
        };
        let has_reason = reason.contains(char::is_alphanumeric);
        Some(Self { is_eslint, keyword: span_of(keyword), scope, names: words.map(span_of).collect(), has_reason })
    }
}

/// How many lines a `-next-line` comment may be from its target.
const REACH: u32 = 8;

/// The line after a comment. Ours look past other tools' directives, which want that same place,
/// and in Markdown past the blank line that formatters put after a comment.
fn next_line(source: &Source, comment: Span, is_eslint: bool) -> u32 {
    let next = source.line(comment.start + source.slice(comment).trim_end().len() as u32) + 1;
    let is_markdown = source.slice(comment).starts_with("<!--");
    let is_passed = |line: u32| {
        let text = source.slice(source.line_span(line)).trim_start();
        let Some(words) = ["//", "/*", "<!--", "#"].iter().find_map(|opening| text.strip_prefix(opening)) else {
            return is_markdown && text.is_empty();
        };
        let directives =
            ["pwlint-disable-next-line", "eslint-disable-next-line", "@ts-", "biome-ignore", "prettier-ignore"];
        directives.iter().any(|directive| words.trim_start().starts_with(directive))
    };
    (next..next + REACH).find(|&line| is_eslint || !is_passed(line)).unwrap_or(next)
}
