//! Text effects, links and escapes.

use crate::sync::text::adf::attachment;
use crate::sync::text::{Run, Style, plain_text, push_run};

/// How far a closing bracket is looked for, so that a line of opening ones takes linear time.
const REACH: usize = 2000;

/// Markdown has no underline, so `+` only disappears.
const EFFECTS: [(char, Style); 4] =
    [('*', Style::STRONG), ('_', Style::EMPHASIS), ('-', Style::STRUCK), ('+', Style::empty())];

enum Token {
    Text(Run),
    Character(char),
    /// The index of an effect whose mark has no partner, or none yet.
    Mark(usize),
    Toggle(Style),
}

pub fn inline(text: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut style = Style::empty();
    for token in tokens(text) {
        match token {
            Token::Text(run) => push_run(&mut runs, Run { style: run.style | style, ..run }),
            Token::Character(character) => push_run(&mut runs, Run::new(character, style)),
            Token::Mark(effect) => push_run(&mut runs, Run::new(EFFECTS[effect].0, style)),
            Token::Toggle(toggled) => style.toggle(toggled),
        }
    }
    runs
}

fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut open: [Option<usize>; EFFECTS.len()] = Default::default();
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        let rest = &text[at..];
        let before = text[..at].chars().next_back();
        if let Some((effect, length, opens, closes)) = mark(before, rest) {
            match open[effect] {
                Some(opener) if closes => {
                    tokens[opener] = Token::Toggle(EFFECTS[effect].1);
                    tokens.push(Token::Toggle(EFFECTS[effect].1));
                    open[effect] = None;
                }
                _ => {
                    if opens {
                        open[effect] = Some(tokens.len());
                    }
                    tokens.push(Token::Mark(effect));
                }
            }
            at += length;
        } else if let Some((length, run)) = escaped(before, rest).or_else(|| enclosed(rest)).or_else(|| address(rest)) {
            tokens.push(Token::Text(run));
            at += length;
        } else {
            if character == '\n' {
                open = Default::default();
            }
            tokens.push(Token::Character(character));
            at += character.len_utf8();
        }
    }
    tokens
}

/// An effect's mark: which, its length, and whether it can open and close. `{*}` works inside a word.
fn mark(before: Option<char>, rest: &str) -> Option<(usize, usize, bool, bool)> {
    let effect_of = |mark: u8| EFFECTS.iter().position(|(known, _)| *known == char::from(mark));
    if let [b'{', mark, b'}', ..] = *rest.as_bytes() {
        return Some((effect_of(mark)?, 3, true, true));
    }
    let effect = effect_of(rest.as_bytes()[0])?;
    let after = rest[1..].chars().next();
    let is_doubled = [before, after].contains(&Some(EFFECTS[effect].0));
    let faces = |inside: Option<char>, outside: Option<char>| {
        !is_doubled && inside.is_some_and(|it| !it.is_whitespace()) && outside.is_none_or(|it| !it.is_alphanumeric())
    };
    Some((effect, 1, faces(after, before) && !rest.starts_with("->"), faces(before, after)))
}

fn escaped(before: Option<char>, rest: &str) -> Option<(usize, Run)> {
    match *rest.as_bytes() {
        // `\\server\share` is a path, not a line break.
        [b'\\', b'\\', next, ..] if next.is_ascii_alphanumeric() && before.is_none_or(char::is_whitespace) => {
            Some((2, Run::plain("\\\\")))
        }
        [b'\\', b'\\', ..] => Some((2, Run::plain("\n"))),
        [b'\\', next, ..] if next.is_ascii_punctuation() => Some((2, Run::plain(char::from(next)))),
        [b'&', ..] => {
            let name = between(&rest[..rest.floor_char_boundary(10)], "&", ";")?;
            let named = [("nbsp", ' '), ("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"')];
            let character = match name.strip_prefix('#') {
                Some(number) => char::from_u32(number.parse().ok()?)?,
                None => named.iter().find(|(known, _)| *known == name)?.1,
            };
            Some((name.len() + 2, Run::plain(character)))
        }
        _ => None,
    }
}

/// A bare URL, in which no mark counts.
fn address(rest: &str) -> Option<(usize, Run)> {
    if !rest.starts_with("http://") && !rest.starts_with("https://") {
        return None;
    }
    let end = rest.find(|it: char| it.is_whitespace() || "\\{\"".contains(it)).unwrap_or(rest.len());
    let url = rest[..end].trim_end_matches(['*', '_', '-', '+', '.', ',', ')']);
    Some((url.len(), Run::plain(url)))
}

/// Monospaced text, a colour tag, a link or an image at the start of `rest`, with its length.
pub fn enclosed(rest: &str) -> Option<(usize, Run)> {
    if let Some(code) = between(rest, "{{", "}}") {
        // The braces of `{{/loans/{id}}}` and of the editor's `{{{}text{}}}`.
        let extra = usize::from(rest[code.len() + 4..].starts_with('}') && code.contains('{'));
        let code = &rest[2..2 + code.len() + extra];
        let text = code.strip_prefix("{}").and_then(|code| code.strip_suffix("{}")).unwrap_or(code);
        return Some((code.len() + 4, Run::new(unescape(text), Style::CODE)));
    }
    if let Some(tag) = between(rest, "{", "}") {
        let is_invisible = tag == "color" || tag.starts_with("color:") || tag.starts_with("anchor:");
        return is_invisible.then(|| (tag.len() + 2, Run::default()));
    }
    if let Some(image) = between(rest, "!", "!") {
        let name = image.split('|').next()?;
        let (_, extension) = name.rsplit_once('.')?;
        let is_image = ["png", "jpg", "jpeg", "gif", "svg", "webp", "bmp"].contains(&&*extension.to_ascii_lowercase());
        return (is_image && !name.starts_with(' ')).then(|| (image.len() + 2, Run::plain(attachment(Some(name)))));
    }
    let link = between(rest, "[", "]").filter(|link| !link.contains('['))?;
    let is_address = |target: &str| target.contains("://") || target.starts_with("mailto:");
    let run = match link.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        [user] if user.starts_with('~') => Run::plain(format!("@{}", &user[1..])),
        [file] if file.starts_with('^') => Run::plain(attachment(Some(&file[1..]))),
        [target] | ["", target, ..] if is_address(target) => Run::plain(target),
        [label, target, ..] if is_address(target) => {
            let label = inline(label);
            let style = label.iter().fold(Style::all(), |shared, run| shared & run.style);
            Run { text: plain_text(&label), style, link: Some(target.to_owned()) }
        }
        // `[id]` and `[x]` are text.
        _ => return None,
    };
    Some((link.len() + 2, run))
}

fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(character) = text.chars().next() {
        let (length, run) = escaped(None, text).unwrap_or((character.len_utf8(), Run::plain(character)));
        plain += &run.text;
        text = &text[length..];
    }
    plain
}

/// What lies between `open`, at the start of `rest`, and the next `close` on that line.
pub fn between<'a>(rest: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let rest = rest.strip_prefix(open)?;
    let near = &rest.as_bytes()[..rest.len().min(REACH)];
    let inside = &rest[..memchr::memmem::find(near, close.as_bytes())?];
    (!inside.is_empty() && !inside.contains('\n')).then_some(inside)
}
