//! Writes one line of styled text as Markdown, with as few escapes as keep the text text.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Run, Style, without_controls};

const UNSAFE_IN_LINKS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'`').add(b'"').add(b'|');

/// From the outside in.
const DELIMITERS: [(Style, &str); 3] = [(Style::STRUCK, "~~"), (Style::STRONG, "**"), (Style::EMPHASIS, "_")];

pub fn line(runs: &[Run]) -> String {
    styled(runs, &DELIMITERS).trim().to_owned()
}

fn styled(runs: &[Run], delimiters: &[(Style, &str)]) -> String {
    let Some((&(style, delimiter), inner_delimiters)) = delimiters.split_first() else {
        return runs.iter().fold(String::new(), leaf);
    };
    let groups = runs.chunk_by(|left, right| left.style.contains(style) == right.style.contains(style));
    let mut groups = groups.map(|group| (group[0].style.contains(style), styled(group, inner_delimiters))).peekable();
    let mut text = String::new();
    while let Some((has_style, inner)) = groups.next() {
        let core = inner.trim();
        if !has_style || core.is_empty() {
            text += &inner;
            continue;
        }
        let (before, after) = (&inner[..inner.len() - inner.trim_start().len()], &inner[inner.trim_end().len()..]);
        text += before;
        let next = after.chars().next().or_else(|| groups.peek().and_then(|(_, next)| next.chars().next()));
        // CommonMark takes a delimiter inside a word only next to a letter, and never an underscore.
        let holds = |outside: Option<char>, inside: Option<char>| {
            outside.is_none_or(|it| it.is_whitespace() || (it.is_ascii_punctuation() && !delimiter.contains(it)))
                || (delimiter != "_"
                    && inside.is_some_and(char::is_alphanumeric)
                    && outside.is_some_and(char::is_alphanumeric))
        };
        if holds(text.chars().next_back(), core.chars().next()) && holds(next, core.chars().next_back()) {
            text.extend([delimiter, core, delimiter]);
        } else if style == Style::STRUCK {
            // Bold may be lost, but struck text must never come back to life.
            text.extend(["<del>", core, "</del>"]);
        } else {
            text += core;
        }
        text += after;
    }
    text
}

fn leaf(mut text: String, run: &Run) -> String {
    let content = without_controls(&run.text).replace('\t', " ");
    let written = if run.style.contains(Style::CODE) && !content.trim().is_empty() {
        let ticks = "`".repeat(longest_backtick_run(&content) + 1);
        let pad = if content.contains('`') { " " } else { "" };
        format!("{ticks}{pad}{content}{pad}{ticks}")
    } else {
        escape(&content)
    };
    let is_safe = |target: &&str| ["https://", "http://", "mailto:", "/", "#"].iter().any(|it| target.starts_with(it));
    match run.link.as_deref().filter(is_safe).filter(|target| *target != content) {
        Some(target) => {
            if text.ends_with('!') {
                text.insert(text.len() - 1, '\\');
            }
            let label = if run.style.contains(Style::CODE) { written } else { escape_with(&content, "[]") };
            text + &format!("[{label}]({})", utf8_percent_encode(target, UNSAFE_IN_LINKS))
        }
        None => text + &written,
    }
}

pub fn escape(text: &str) -> String {
    escape_with(text, "")
}

fn escape_with(text: &str, always: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut before = None;
    for (at, character) in text.char_indices() {
        let rest = &text[at + character.len_utf8()..];
        let after = rest.chars().next();
        let between = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
        let is_markup = match character {
            '`' | '~' => true,
            '*' => !between(char::is_whitespace),
            '_' => !between(char::is_alphanumeric),
            '\\' => after.is_none_or(|it| !it.is_alphanumeric()),
            '<' => after.is_none_or(|it| !it.is_whitespace() && !it.is_ascii_digit() && it != '='),
            ']' => always.contains(']') || matches!(after, Some('(' | ':')),
            '&' => rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '#').starts_with(';'),
            _ => always.contains(character),
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
        before = Some(character);
    }
    escaped
}

pub fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
