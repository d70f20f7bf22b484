//! The macros that enclose blocks, such as `{code:java}…{code}`. They may open in mid-line and span lines.

use std::ops::Range;

const NAMES: [&str; 4] = ["code", "noformat", "panel", "quote"];

pub struct Macro<'a> {
    pub name: &'a str,
    pub parameters: &'a str,
    pub body: &'a str,
    pub range: Range<usize>,
}

/// The outermost macros. A tag that is never closed is text, like the one in `/books/{code}`.
pub fn find(text: &str) -> Vec<Macro<'_>> {
    let mut found: Vec<Macro> = Vec::new();
    let mut unclosed = Vec::new();
    for (start, _) in text.match_indices('{') {
        if found.last().is_some_and(|last| start < last.range.end) || text[..start].ends_with(['\\', '{', '/']) {
            continue;
        }
        let Some(tag) = super::inline::between(&text[start..], "{", "}") else { continue };
        let (name, parameters) = tag.split_once(':').unwrap_or((tag, ""));
        if !NAMES.contains(&name) || unclosed.contains(&name) {
            continue;
        }
        let body_start = start + tag.len() + 2;
        match text[body_start..].split_once(&format!("{{{name}}}")) {
            Some((body, after)) => found.push(Macro { name, parameters, body, range: start..text.len() - after.len() }),
            None => unclosed.push(name),
        }
    }
    found
}

/// Splits at the line ends outside macros.
pub fn lines(text: &str) -> Vec<&str> {
    let mut macros = find(text).into_iter().peekable();
    let (mut lines, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices('\n') {
        while macros.next_if(|found| found.range.end <= at).is_some() {}
        if macros.peek().is_none_or(|found| at < found.range.start) {
            lines.push(&text[start..at]);
            start = at + 1;
        }
    }
    lines.push(&text[start..]);
    lines
}
