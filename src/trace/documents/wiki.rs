//! Text pasted from Jira's wiki markup, made fit for the Markdown parser without moving a byte.

use std::borrow::Cow;

/// The level of an `h2. Title` line.
pub fn heading_level(line: &str) -> Option<u8> {
    match line.as_bytes() {
        [b'h', level @ b'1'..=b'6', b'.', b' ', ..] => Some(level - b'0'),
        _ => None,
    }
}

pub fn is_wiki(text: &str) -> bool {
    let mut lines =
        [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).map(|at| &text[at..]);
    lines.any(|line| heading_level(line).is_some() || line.starts_with("||") || line.starts_with("{panel"))
}

/// Every replacement is as long as what it replaces, so that positions stay true.
pub fn as_markdown(text: &str) -> Cow<'static, str> {
    let text = text.replace("{{", "``").replace("}}", "``");
    text.split_inclusive('\n').map(line_as_markdown).collect::<String>().into()
}

fn line_as_markdown(line: &str) -> String {
    let indent = line.len() - line.trim_start().len();
    let hashes = line[indent..].find(|it| it != '#' && it != '*').filter(|&at| line[indent + at..].starts_with(' '));
    let mut line = line.to_owned();
    line.replace_range(indent..indent + hashes.unwrap_or(0), &"*".repeat(hashes.unwrap_or(0)));
    let mut at = 0;
    while let Some(start) = line[at..].find(['{', '-']).map(|found| at + found) {
        let length = macro_length(&line[start..]).or_else(|| struck_length(&line[..start], &line[start..]));
        if let Some(length) = length {
            line.replace_range(start..start + length, &" ".repeat(length));
        }
        at = start + length.unwrap_or(1);
    }
    line
}

fn macro_length(text: &str) -> Option<usize> {
    let is_macro = ["{color", "{panel", "{quote", "{noformat", "{code"].iter().any(|it| text.starts_with(it));
    text.bytes().take(200).position(|it| is_macro && it == b'}').map(|at| at + 1)
}

/// `-struck out-`
fn struck_length(before: &str, text: &str) -> Option<usize> {
    let inner = text.strip_prefix('-').filter(|it| !it.starts_with([' ', '-', '>']))?;
    let is_end = |&(at, character): &(usize, char)| {
        character == '-' && !inner[..at].ends_with(' ') && !inner[at + 1..].starts_with(char::is_alphanumeric)
    };
    let starts_word = before.is_empty() || before.ends_with([' ', '|']);
    inner.char_indices().take(if starts_word { 500 } else { 0 }).find(is_end).map(|(at, _)| at + 2)
}
