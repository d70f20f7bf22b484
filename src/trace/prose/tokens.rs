//! Splits prose into words, quotations, routes and numbers.

use std::ops::Range;

use super::Prose;
use crate::trace::values::words::{is_unspaced, is_word_character, leading_number, word_length};
use crate::trace::values::{CURRENCY_CODES, is_currency};

/// A quotation mark that is not closed within this many bytes is a stray one.
const MAX_QUOTATION: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Word,
    Mark,
    Quoted,
    Code,
    Bold,
    Route,
    Number(f64),
    Money(f64),
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub sort: Sort,
    /// In lower case for a word or a mark, and otherwise empty.
    pub word: &'a str,
    /// Without the quotation marks.
    pub range: Range<usize>,
}

impl Token<'_> {
    pub fn is_quotation(&self) -> bool {
        matches!(self.sort, Sort::Quoted | Sort::Code | Sort::Bold)
    }
}

/// `lower` is the prose's text in ASCII lower case.
pub fn split<'a>(prose: &Prose, lower: &'a str) -> Vec<Token<'a>> {
    let text = &prose.text;
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let mut bold = prose.bold.iter().peekable();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        // Most tokens are small letters before a space.
        let letters = text.as_bytes()[at..].iter().take_while(|it| it.is_ascii_lowercase()).count();
        if letters > 0 && text.as_bytes().get(at + letters) == Some(&b' ') {
            tokens.push(Token { sort: Sort::Word, word: &lower[at..at + letters], range: at..at + letters });
            at += letters + 1;
            continue;
        }
        if first.is_whitespace() {
            at += first.len_utf8();
            continue;
        }
        let rest = &text[at..];
        while bold.next_if(|range| range.start < at).is_some() {}
        let follows_word = || text[..at].chars().next_back().is_some_and(is_word_character);
        let whole = |sort, length| (sort, 0..length, length);
        let (sort, inner, length) = if let Some(range) =
            bold.next_if(|it| it.start == at && is_bold_value(&text[it.start..it.end], at))
        {
            whole(Sort::Bold, range.len())
        } else if first.is_ascii_alphabetic() && !rest.starts_with("http") {
            whole(Sort::Word, word(rest))
        } else if let Some((inner, length)) = quotation(rest, follows_word()) {
            (if first == '`' { Sort::Code } else { Sort::Quoted }, inner, length)
        } else if let Some(length) = route(rest).filter(|_| !follows_word() && !text[..at].ends_with(['"', '\'', ')']))
        {
            whole(Sort::Route, length)
        } else if first == '/' && text[..at].ends_with(" to ") && leading_number(&rest[1..]).is_some_and(|it| it.1 == 3)
        {
            // An error page, such as `/404`.
            whole(Sort::Route, 4)
        } else if let Some((sort, length)) = number(rest) {
            whole(sort, length)
        } else if is_unspaced(first) {
            whole(Sort::Word, rest.find(|it| !is_unspaced(it)).unwrap_or(rest.len()))
        } else if is_word_character(first) {
            whole(Sort::Word, word(rest))
        } else {
            whole(Sort::Mark, first.len_utf8())
        };
        let range = at + inner.start..at + inner.end;
        let word = if matches!(sort, Sort::Word | Sort::Mark) { &lower[range.clone()] } else { "" };
        tokens.push(Token { sort, word, range });
        at += length + usize::from(text.as_bytes().get(at + length) == Some(&b' '));
    }
    tokens
}

/// Bold also marks labels, keywords and stress, which are no values.
fn is_bold_value(text: &str, at: usize) -> bool {
    at > 0
        && text.starts_with(char::is_uppercase)
        && text.contains(char::is_lowercase)
        && !text.contains(['"', '“', '`', '/'])
        && !text.ends_with(':')
        && !matches!(text, "Given" | "When" | "Then" | "And" | "But" | "Not")
}

/// The inside and the whole length of the quotation that starts `text`.
pub fn quotation(text: &str, follows_word: bool) -> Option<(Range<usize>, usize)> {
    let opener = text.chars().next()?;
    let closers: &[char] = match opener {
        '`' => &['`'],
        '「' => &['」'],
        '『' => &['』'],
        '«' => &['»'],
        '»' => &['«'],
        '„' => &['“', '”', '"'],
        '“' | '”' | '"' | '＂' if !follows_word => &['”', '"', '＂'],
        '\'' | '‘' if !follows_word => &['\'', '’'],
        _ => return None,
    };
    let start = opener.len_utf8();
    let mut nested = 0;
    let bytes = &text.as_bytes()[..text.len().min(MAX_QUOTATION)];
    // Each quotation mark starts with one of these bytes.
    for at in (start..bytes.len()).filter(|&at| matches!(bytes[at], b'"' | b'\'' | b'`' | 0xC2 | 0xE2 | 0xE3 | 0xEF)) {
        let (previous, character) = (char::from(bytes[at - 1]), text[at..].chars().next()?);
        let end = at + character.len_utf8();
        let precedes_word = text[end..].starts_with(is_word_character);
        let opens_inner = character == opener && (!closers.contains(&opener) || previous == ' ' && precedes_word);
        if opens_inner && opener != '`' {
            nested += 1;
        } else if closers.contains(&character) && previous != '\\' && !(closers[0] == '\'' && precedes_word) {
            if nested == 0 {
                return Some((start..at, end));
            }
            nested -= 1;
        }
    }
    None
}

/// The length of the URL or path that starts `text`.
pub fn route(text: &str) -> Option<usize> {
    let is_path = text
        .strip_prefix('/')
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_alphabetic() || "[{:#*".contains(c)));
    if !is_path && !text.starts_with("http://") && !text.starts_with("https://") {
        return None;
    }
    let end = text.find(|it: char| !it.is_ascii_graphic() && !is_word_character(it) || "\"'`(),;|".contains(it));
    Some(text[..end.unwrap_or(text.len())].trim_end_matches(['.', ':', '!', '?']).len())
}

fn number(text: &str) -> Option<(Sort, usize)> {
    let digits = text.strip_prefix(is_currency).unwrap_or(text);
    let (plain, length) = leading_number(digits)?;
    let rest = &digits[length..];
    // Dates, times, versions, ranges and ordinals are words.
    let continues = rest.starts_with(['-', '–', ':', '.', '/']) && rest.chars().nth(1).is_some_and(char::is_numeric);
    if continues || rest.starts_with(is_word_character) {
        return None;
    }
    let (value, length) = (plain.parse().ok()?, text.len() - rest.len());
    let unit = rest.trim_start_matches(' ');
    let sign = unit.chars().next().filter(|&it| is_currency(it)).map(char::len_utf8);
    let code = || CURRENCY_CODES.iter().find(|it| unit.starts_with(**it)).map(|it| it.len());
    Some(match sign.or_else(code) {
        _ if digits.len() < text.len() => (Sort::Money(value), length),
        Some(sign) => (Sort::Money(value), text.len() - unit.len() + sign),
        None => (Sort::Number(value), length),
    })
}

/// Joiners stay inside a word, which keeps `AC-3`, `isn't`, `and/or` and `e.g` whole.
fn word(text: &str) -> usize {
    let is_joiner = |it: char| {
        matches!(it, '-' | '–' | '\'' | '’' | '.' | '_' | '/') || it == ':' && text.starts_with(char::is_numeric)
    };
    let mut length = word_length(text);
    while let Some(rest) = text[length..].strip_prefix(is_joiner).filter(|it| it.starts_with(is_word_character)) {
        length = text.len() - rest.len() + word_length(rest);
    }
    length
}
