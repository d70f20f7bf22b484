//! Spells out the texts that a JavaScript regular expression accepts, so that it compares like any other value.

use std::iter::Peekable;
use std::str::Chars;

use super::words::{GAP, HOLE};

const MAX_TEXTS: usize = 64;
const MAX_DEPTH: usize = 16;
/// Stands for `^` and `$` until the ends of each text are known.
const ANCHOR: char = '\u{E002}';

/// How a class such as `[2-5]` is spelled. Listing those of a date gives too many texts.
#[derive(Clone, Copy, PartialEq)]
enum Digits {
    Listed,
    Any,
}

/// Each text that `source` accepts, with a gap for each wildcard and at each end that is not anchored.
/// `None` if the pattern needs something around it, refers back or accepts too many texts.
pub fn spell_out(source: &str) -> Option<Vec<String>> {
    let spell = |digits| choices(&mut source.chars().peekable(), 0, digits);
    let texts = spell(Digits::Listed).or_else(|| spell(Digits::Any))?;
    if source.contains("(?!") && texts.iter().any(|it| !it.contains(char::is_alphanumeric)) {
        return None;
    }
    let open = |text: String| {
        let gap = |is_anchored: bool| (!is_anchored).then_some(GAP);
        let inner = text.chars().filter(|&it| it != ANCHOR);
        let mut open = String::with_capacity(text.len() + 2 * GAP.len_utf8());
        open.extend(gap(text.starts_with(ANCHOR)).into_iter().chain(inner).chain(gap(text.ends_with(ANCHOR))));
        open
    };
    Some(texts.into_iter().map(open).collect())
}

fn choices(rest: &mut Peekable<Chars>, depth: usize, digits: Digits) -> Option<Vec<String>> {
    let (mut finished, mut current) = (Vec::new(), vec![String::new()]);
    while let Some(character) = rest.next() {
        let atom = match character {
            ')' => break,
            '|' => {
                finished.append(&mut current);
                current.push(String::new());
                continue;
            }
            '(' if depth < MAX_DEPTH => group(rest, depth, digits)?,
            '(' => return None,
            '[' => class(rest, digits),
            '\\' => vec![escape(rest)?],
            '^' | '$' => vec![ANCHOR.into()],
            // Only with a quantifier: a lone dot nearly always stands for a full stop, an apostrophe or an accented letter.
            '.' if matches!(rest.peek(), Some('*' | '+' | '{')) => vec![GAP.into()],
            other if !rest.peek().is_some_and(is_quantifier) => {
                current.iter_mut().for_each(|text| text.push(other));
                continue;
            }
            other => vec![other.into()],
        };
        match &repeat(rest, atom)[..] {
            [only] => current.iter_mut().for_each(|text| text.push_str(only)),
            many => {
                current = current.iter().flat_map(|text| many.iter().map(move |it| format!("{text}{it}"))).collect()
            }
        }
        if finished.len() + current.len() > MAX_TEXTS {
            return None;
        }
    }
    finished.append(&mut current);
    Some(finished)
}

fn group(rest: &mut Peekable<Chars>, depth: usize, digits: Digits) -> Option<Vec<String>> {
    if rest.next_if_eq(&'?').is_some() {
        match rest.next()? {
            ':' => {}
            // What must not follow takes a few texts away, and leaves the rest as they are.
            '!' => return choices(rest, depth + 1, digits).map(|_| vec![String::new()]),
            '<' if rest.peek()?.is_alphabetic() => drop(rest.find(|&it| it == '>')),
            _ => return None,
        }
    }
    choices(rest, depth + 1, digits)
}

fn class(rest: &mut Peekable<Chars>, digits: Digits) -> Vec<String> {
    let mut members = String::new();
    while let Some(character) = rest.next().filter(|&it| it != ']') {
        match character {
            '\\' => members.push_str(&escape(rest).unwrap_or_default()),
            other => members.extend(other.to_lowercase()),
        }
    }
    if let Some(digits) =
        digits_of(&members).filter(|_| digits == Digits::Listed && !rest.peek().is_some_and(is_quantifier))
    {
        return digits.iter().map(|&it| char::from(it).into()).collect();
    }
    let first = members.chars().next().unwrap_or(GAP);
    let is_punctuation = first != '^' && !members.contains(|it: char| it.is_alphanumeric() || it == GAP);
    vec![if is_punctuation || members.chars().all(|it| it == first) { first } else { GAP }.into()]
}

/// Those of `[12]` or `[2-5]`. All ten stand for any number.
fn digits_of(members: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> = match members.as_bytes() {
        &[low, b'-', high] => (low..=high).collect(),
        listed => listed.to_vec(),
    };
    Some(digits).filter(|it| (1..10).contains(&it.len()) && it.iter().all(u8::is_ascii_digit))
}

fn escape(rest: &mut Peekable<Chars>) -> Option<String> {
    Some(match rest.next()? {
        'd' | 'D' | 'w' | 'S' => GAP.into(),
        's' | 'n' | 'r' | 't' | 'W' => " ".into(),
        'b' | 'B' => String::new(),
        code @ ('u' | 'x') => {
            let digits: String = rest.take(if code == 'u' { 4 } else { 2 }).collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?.into()
        }
        '1'..='9' | 'k' | 'p' | 'P' => return None,
        other => other.into(),
    })
}

fn is_quantifier(character: &char) -> bool {
    matches!(character, '?' | '*' | '+' | '{')
}

fn repeat(rest: &mut Peekable<Chars>, mut atom: Vec<String>) -> Vec<String> {
    let Some(quantifier) = rest.next_if(is_quantifier) else { return atom };
    if quantifier == '{' {
        rest.find(|&it| it == '}');
    }
    rest.next_if_eq(&'?');
    let is_noise = atom.iter().all(|text| text.chars().all(|it| matches!(it, GAP | HOLE | ' ')));
    if matches!(quantifier, '?' | '*') && !is_noise {
        atom.push(String::new());
    }
    atom
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(source: &str) -> Option<String> {
        spell_out(source).map(|texts| texts.join("|").replace(GAP, "*"))
    }

    #[test]
    fn patterns_become_texts_with_gaps() {
        assert_eq!(spelled(r"^[Dd]ue in \d+\s+days?$").unwrap(), "due in * days|due in * day");
        assert_eq!(spelled(r"\/(?:loans|login)$").unwrap(), "*/loans|*/login");
        assert_eq!(spelled(r"\/loans\/(?!new)[^/]+$").unwrap(), "*/loans/*");
        assert_eq!(spelled("^[1-3] of [25]$").unwrap(), "1 of 2|1 of 5|2 of 2|2 of 5|3 of 2|3 of 5");
        assert_eq!(spelled("^on [1-3][1-9] [01][1-9]$").unwrap(), "on ** **");
        assert_eq!(spelled("^[1-9]+ of [0-9]$").unwrap(), "* of *");
        assert_eq!(spelled("saved(?! not)").unwrap(), "*saved*");
        assert_eq!(spelled("saved(?= now)"), None);
        assert_eq!(spelled(&"(a|b)".repeat(40)), None);
        assert_eq!(spelled(&"(".repeat(50_000)), None);
    }
}
