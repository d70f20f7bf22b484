//! Text without what is no difference: case, punctuation, quotes, wraps and number formats.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Stands for any text: a placeholder in a document, or a wildcard in a pattern.
pub const GAP: char = '\u{E000}';
/// Stands for one particular text that only a run of the test would tell.
pub const HOLE: char = '\u{E001}';

/// Scripts that put no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{30FA}' | '\u{30FC}' | '\u{3400}'..='\u{9FFF}' | '\u{0E01}'..='\u{0E4E}')
}

pub fn is_word_character(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric()
    } else {
        !is_unspaced(character) && character.is_alphanumeric()
    }
}

/// The words of a text in lower case, joined by single spaces.
pub fn normal(text: &str) -> String {
    of_plain(text).unwrap_or_else(|| of_any(text))
}

/// The quick way, for ASCII in which no number has separators.
fn of_plain(text: &str) -> Option<String> {
    let (bytes, mut normal) = (text.as_bytes(), Vec::with_capacity(text.len()));
    let (mut in_word, mut in_number) = (false, false);
    for (at, &byte) in bytes.iter().enumerate() {
        let is_letter = byte.is_ascii_alphabetic();
        if is_letter || byte.is_ascii_digit() {
            if !in_word || in_number && is_letter {
                if !normal.is_empty() {
                    normal.push(b' ');
                }
                (in_word, in_number) = (true, !is_letter);
            }
            normal.push(byte.to_ascii_lowercase());
        } else if !byte.is_ascii() || in_number && bytes.get(at + 1).is_some_and(u8::is_ascii_digit) {
            return None;
        } else {
            (in_word, in_number) = (false, false);
        }
    }
    String::from_utf8(normal).ok()
}

fn of_any(text: &str) -> String {
    // Kana and ideographs are their own normal forms, and need not be looked up.
    let is_stable = |it: &char| {
        it.is_ascii() || matches!(it, '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FC}' | '\u{4E00}'..='\u{9FFF}')
    };
    let is_plain = text.is_ascii() || is_nfkc_quick(text.chars().filter(|it| !is_stable(it))) == IsNormalized::Yes;
    let text: Cow<str> = if is_plain { text.into() } else { text.nfkc().collect::<String>().into() };
    let mut normal = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if is_unspaced(first) || first.is_alphanumeric() || matches!(first, GAP | HOLE) {
            if !normal.is_empty() {
                normal.push(' ');
            }
            if first.is_ascii_digit()
                && let Some((number, written)) = leading_number(rest)
            {
                normal.push_str(&number);
                length = written;
            } else {
                length = if is_unspaced(first) { length } else { word_length(rest).max(length) };
                match &rest[..length] {
                    word if word.is_ascii() || is_unspaced(first) => normal.push_str(word),
                    word => normal.extend(word.chars().flat_map(char::to_lowercase)),
                }
            }
        }
        rest = &rest[length..];
    }
    normal.make_ascii_lowercase();
    normal
}

/// The length of the letters and digits that start a text.
pub fn word_length(text: &str) -> usize {
    let plain = text.bytes().position(|it| !it.is_ascii_alphanumeric()).unwrap_or(text.len());
    let rest = &text[plain..];
    if rest.as_bytes().first().is_none_or(u8::is_ascii) {
        plain
    } else {
        plain + rest.find(|it| !is_word_character(it)).unwrap_or(rest.len())
    }
}

/// The number that starts `text`, in plain digits, and its written length. `1,250.50` and `1 250,5` give `1250.5`.
pub fn leading_number(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let bytes = text.as_bytes();
    let digits = |from: usize| bytes[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    let mut end = digits(0);
    if end == 0 {
        return None;
    }
    let mut number = Cow::Borrowed(&text[..end]);
    let grouping = bytes.get(end).filter(|it| b",. '".contains(it) && end <= 3 && bytes[0] != b'0');
    while grouping.is_some() && bytes.get(end) == grouping && digits(end + 1) == 3 {
        number.to_mut().push_str(&text[end + 1..end + 4]);
        end += 4;
    }
    if matches!(bytes.get(end), Some(b'.' | b',')) && digits(end + 1) > 0 {
        let fraction = &text[end + 1..end + 1 + digits(end + 1)];
        end += 1 + fraction.len();
        if let significant @ [_, ..] = fraction.trim_end_matches('0').as_bytes() {
            number.to_mut().extend([".", &fraction[..significant.len()]]);
        }
    }
    Some((number, end))
}

/// Where `phrase` ends in `text`, as whole words. Both are [`normal`].
pub fn find_phrase(text: &str, phrase: &str) -> Option<usize> {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&it| it == b' ');
    let (text, phrase) = (text.as_bytes(), phrase.as_bytes());
    let starts = memchr::memchr_iter(*phrase.first()?, &text[..(text.len() + 1).checked_sub(phrase.len())?]);
    let mut ends =
        starts.filter(|&at| is_edge(text[..at].last()) && text[at..].starts_with(phrase)).map(|at| at + phrase.len());
    ends.find(|&end| is_edge(text.get(end)))
}

pub fn has_phrase(text: &str, phrase: &str) -> bool {
    find_phrase(text, phrase).is_some()
}

/// Whether a [`normal`] text holds one of some phrases, which are separated by `|`.
pub fn has_any(text: &str, phrases: &str) -> bool {
    each_phrase(phrases).any(|phrase| has_phrase(text, phrase))
}

/// The phrases of a list that is separated by `|`. They are too short for `str::split` to be quick.
pub fn each_phrase(phrases: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    phrases.as_bytes().split(|&it| it == b'|').map(move |phrase| {
        start += phrase.len() + 1;
        &phrases[start - phrase.len() - 1..start - 1]
    })
}

/// Whether a text may hold a gap or a hole, going by the first byte that they share.
pub fn has_gaps(text: &str) -> bool {
    text.as_bytes().contains(&GAP.encode_utf8(&mut [0; 4]).as_bytes()[0])
}

/// The stretches of a [`normal`] text between its gaps and holes.
pub fn fixed_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split([GAP, HOLE]).map(str::trim).filter(|part| !part.is_empty())
}

/// Puts a space between the words of `camelCase`.
pub fn split_names(text: &str) -> String {
    let mut split = String::with_capacity(text.len() + 8);
    let mut after_lower = false;
    for character in text.chars() {
        if after_lower && character.is_ascii_uppercase() {
            split.push(' ');
        }
        after_lower = character.is_ascii_lowercase();
        split.push(character);
    }
    split
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_that_is_no_difference_is_folded() {
        assert_eq!(normal("We couldn’t\n  FIND it!"), normal("we couldn't find it"));
        assert_eq!(normal("１０件、です。"), "10 件 で す");
        for written in ["$1,250.50", "1.250,5 €", "1\u{a0}250,50", "1250.5"] {
            assert_eq!(normal(written), "1250.5");
        }
        assert_eq!(normal("0.125 and 5.00"), "0.125 and 5");
    }

    #[test]
    fn the_quick_way_gives_what_the_general_one_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String =
                (0..8).map(|_| random.choice("aZ019 ,.'-".chars().collect::<Vec<_>>()).unwrap()).collect();
            assert_eq!(normal(&text), of_any(&text), "{text}");
        }
    }

    #[test]
    fn phrases_are_whole_words() {
        assert!(!has_phrase(&normal("AC3 has 13 rows"), "3"));
        assert!(has_phrase(&normal("AC3 has 3 rows"), "3"));
    }
}
