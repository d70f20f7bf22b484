//! Text without what is no difference: case, punctuation, quotes, wraps and number formats.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Stands for any text: a placeholder in a document, or a wildcard in a pattern.
pub const GAP: char = '\u{E000}';
/// Stands for one particular text that only a run of the test would tell.
pub const HOLE: char = '\u{E001}';

/// The first byte of both.
const GAP_LEAD: u8 = 0xEE;

/// Scripts that put no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{30FA}' | '\u{30FC}' | '\u{3400}'..='\u{9FFF}' | '\u{0E01}'..='\u{0E4E}')
}

/// Marks that are frequent enough to be worth telling without Unicode's tables.
fn is_common_mark(character: char) -> bool {
    matches!(character, '–' | '—' | '‘' | '’' | '“' | '”' | '→' | '、' | '。' | '「' | '」' | '\u{2500}'..='\u{257F}')
}

/// Whether all of a text's letters are Latin ones, with accents or not.
pub fn is_latin(text: &str) -> bool {
    !text.contains(|it: char| it >= '\u{370}' && it.is_alphabetic() && !('\u{1E00}'..='\u{1EFF}').contains(&it))
}

/// Whether several words have small letters that English lacks.
pub fn is_foreign<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    words.filter(|word| word.contains(|it: char| !it.is_ascii() && it.is_lowercase())).nth(1).is_some()
}

pub fn is_word_character(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric()
    } else {
        !is_unspaced(character) && !is_common_mark(character) && character.is_alphanumeric()
    }
}

/// The words of a text in lower case, joined by single spaces.
pub fn normal(text: &str) -> String {
    of_plain(text).unwrap_or_else(|| of_any(text))
}

/// The quick way, for ASCII with typographic marks, in which no number has separators or runs into a word.
fn of_plain(text: &str) -> Option<String> {
    let mut others = text.bytes().enumerate().filter(|it| it.1 >= 0xC0);
    if !text.is_ascii() && !others.all(|(at, _)| text[at..].starts_with(is_common_mark)) {
        return None;
    }
    // Without a branch, this is vectorised.
    let fold = |it: u8| if (it | 0x20).is_ascii_lowercase() | it.is_ascii_digit() { it | 0x20 } else { b' ' };
    let mut normal: Vec<u8> = text.bytes().map(fold).collect();
    let runs_on =
        |at: usize| matches!(normal[at..], [b'0'..=b'9', b'a'..=b'z', ..] | [b'0'..=b'9', b' ', b'0'..=b'9', ..]);
    if normal.iter().fold(false, |any, it| any | it.is_ascii_digit()) && (0..normal.len()).any(runs_on) {
        return None;
    }
    let mut last = b' ';
    normal.retain(|&it| it.max(std::mem::replace(&mut last, it)) != b' ');
    normal.pop_if(|it| *it == b' ');
    String::from_utf8(normal).ok()
}

/// In Unicode's form NFKC.
fn compatible(text: &str) -> Cow<'_, str> {
    // Kana and ideographs are their own normal forms, and full-width ASCII has a plain twin. Neither need be looked up.
    let is_stable = |it: char| {
        it.is_ascii()
            || matches!(it, '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FC}' | '\u{4E00}'..='\u{9FFF}')
            || is_common_mark(it)
    };
    let twin = |it: char| matches!(it, '！'..='～').then(|| char::from((it as u32 - 0xFEE0) as u8));
    let mut has_twins = false;
    let others = text.chars().filter(|&it| !is_stable(it)).filter(|&it| {
        has_twins |= twin(it).is_some();
        twin(it).is_none()
    });
    match (is_nfkc_quick(others), has_twins) {
        (IsNormalized::Yes, false) => text.into(),
        (IsNormalized::Yes, true) => text.chars().map(|it| twin(it).unwrap_or(it)).collect(),
        _ => text.nfkc().collect(),
    }
}

fn of_any(text: &str) -> String {
    let text = compatible(text);
    let mut normal = String::with_capacity(text.len() + text.len() / 3);
    let mut rest = &*text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if is_unspaced(first) {
            normal.push(first);
            normal.push(' ');
        } else if is_word_character(first) || matches!(first, GAP | HOLE) {
            if let Some((number, written)) = first.is_ascii_digit().then(|| leading_number(rest)).flatten() {
                normal.push_str(&number);
                length = written;
            } else {
                length = word_length(rest).max(length);
                match &rest[..length] {
                    word if word.is_ascii() => normal.push_str(word),
                    word => normal.extend(word.chars().flat_map(char::to_lowercase)),
                }
            }
            normal.push(' ');
        }
        rest = &rest[length..];
    }
    normal.pop();
    normal.make_ascii_lowercase();
    normal
}

/// The length of the letters and digits that start a text.
#[inline]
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
    // A bit for the first two letters of each word rules out most phrases without a search.
    let bit = |first: u8, second: u8| 1_u128 << (first.wrapping_mul(11).wrapping_add(second) % 128);
    let bytes = text.as_bytes();
    let start = |at: usize| bytes.get(at).map_or(0, |&it| bit(it, bytes.get(at + 1).copied().unwrap_or(b' ')));
    let starts = (0..bytes.len()).filter(|&at| bytes[at] == b' ').fold(start(0), |all, at| all | start(at + 1));
    let may_be_there = |it: &&str| !matches!(it.as_bytes(), &[first, second, ..] if starts & bit(first, second) == 0);
    each_phrase(phrases).filter(may_be_there).any(|phrase| has_phrase(text, phrase))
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
    has_byte(text, GAP_LEAD)
}

/// On a short text this is quicker than a search, which takes long to set up.
pub fn has_byte(text: &str, byte: u8) -> bool {
    text.bytes().fold(false, |any, it| any | (it == byte))
}

/// The stretches of a [`normal`] text between its gaps and holes.
pub fn fixed_parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    let parts = std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().zip(0..).find(|&(byte, at)| byte == GAP_LEAD && text[at..].starts_with([GAP, HOLE]));
        rest = end.map(|(_, at)| &text[at + GAP.len_utf8()..]);
        Some(end.map_or(text, |(_, at)| &text[..at]))
    });
    parts.map(str::trim_ascii).filter(|part| !part.is_empty())
}

pub fn in_quotes(text: &str) -> String {
    String::with_capacity(text.len() + 2) + "\"" + text + "\""
}

/// Puts a space between the words of `camelCase`.
pub fn split_names(text: &str) -> String {
    let mut split = String::with_capacity(text.len() + 8);
    let mut start = 0;
    for (at, pair) in text.as_bytes().windows(2).enumerate() {
        if pair[1].is_ascii_uppercase() && pair[0].is_ascii_lowercase() {
            split.push_str(&text[start..=at]);
            split.push(' ');
            start = at + 1;
        }
    }
    split + &text[start..]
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
                (0..8).map(|_| random.choice("aZ019 ,.'-—’→".chars().collect::<Vec<_>>()).unwrap()).collect();
            assert_eq!(normal(&text), of_any(&text), "{text}");
        }
    }

    #[test]
    fn what_is_not_looked_up_is_normalised_all_the_same() {
        let mut random = fastrand::Rng::with_seed(1);
        let characters: Vec<char> = "a Ａ！～1か\u{3099}\u{301}ｶ件。「」、→—–‘’“”…é".chars().collect();
        for _ in 0..5000 {
            let text: String = (0..3).map(|_| random.choice(&characters).unwrap()).collect();
            assert_eq!(compatible(&text), text.nfkc().collect::<String>());
        }
    }

    #[test]
    fn phrases_are_whole_words() {
        assert!(!has_phrase(&normal("AC3 has 13 rows"), "3"));
        assert!(has_phrase(&normal("AC3 has 3 rows"), "3"));
    }
}
