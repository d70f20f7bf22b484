//! Text without what is no difference: case, punctuation, quotes, wraps and number formats.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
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
    !is_unspaced(character) && character.is_alphanumeric()
}

/// The words of a text in lower case, joined by single spaces.
pub fn normal(text: &str) -> String {
    let is_plain = text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes;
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
pub fn leading_number(text: &str) -> Option<(String, usize)> {
    let bytes = text.as_bytes();
    let digits = |from: usize| bytes.iter().skip(from).take_while(|it| it.is_ascii_digit()).count();
    let mut end = digits(0);
    if end == 0 {
        return None;
    }
    let mut number = text[..end].to_owned();
    let grouping = bytes.get(end).filter(|it| b",. '".contains(it) && end <= 3 && bytes[0] != b'0');
    while grouping.is_some() && bytes.get(end) == grouping && digits(end + 1) == 3 {
        number.push_str(&text[end + 1..end + 4]);
        end += 4;
    }
    if matches!(bytes.get(end), Some(b'.' | b',')) && digits(end + 1) > 0 {
        let fraction = &text[end + 1..end + 1 + digits(end + 1)];
        end += 1 + fraction.len();
        if let significant @ [_, ..] = fraction.trim_end_matches('0').as_bytes() {
            number.push('.');
            number.push_str(&fraction[..significant.len()]);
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

/// What a text is about: the stems of its content words, as a set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic(Vec<u64>);

impl Topic {
    /// Also splits the words of names in code, such as `errorBanner`.
    pub fn of(text: &str) -> Self {
        let has_names = text.as_bytes().windows(2).any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        Self::of_normal(&if has_names { normal(&split_names(text)) } else { normal(text) })
    }

    pub fn of_normal(text: &str) -> Self {
        let mut stems = Vec::with_capacity(text.len() / 4);
        let mut previous = "";
        for word in text.split_ascii_whitespace() {
            let is_katakana = |it: &str| it.starts_with(|it| ('\u{30A1}'..='\u{30FC}').contains(&it));
            if word.as_bytes()[0].is_ascii() {
                previous = "";
                stems.extend(
                    (word.as_bytes()[0].is_ascii_alphanumeric() && !is_filler(word)).then(|| hash(&stem(word))),
                );
            } else if is_katakana(word) {
                // A run of katakana is one word, known by its start.
                stems.extend(
                    (!is_katakana(previous))
                        .then(|| hash(&text[word.as_ptr().addr() - text.as_ptr().addr()..].get(..7))),
                );
                previous = word;
            } else if word.starts_with(is_unspaced) {
                // Pairs of characters stand in for words. Hiragana is mostly grammar.
                let is_grammar = word.starts_with(|it| ('\u{3041}'..='\u{309F}').contains(&it));
                if !previous.is_empty() && !is_grammar && !is_katakana(previous) {
                    stems.push(hash(&(previous, word)));
                }
                previous = if is_grammar { "" } else { word };
            } else {
                previous = "";
                if word.starts_with(char::is_alphanumeric) && !is_filler(word) {
                    stems.push(hash(&stem(word)));
                }
            }
        }
        stems.into_iter().collect()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn stems(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.iter().copied()
    }

    /// Whether it holds one of some words, which are separated by spaces.
    pub fn has_any(&self, words: &str) -> bool {
        !self.is_empty() && words.split_ascii_whitespace().any(|word| self.holds(hash(&stem(word))))
    }

    pub fn shared(&self, other: &Topic) -> usize {
        let (few, many) = if self.len() < other.len() { (self, other) } else { (other, self) };
        few.stems().filter(|&stem| many.holds(stem)).count()
    }

    /// From 0 for no word in common to 1 for the same words.
    pub fn likeness(&self, other: &Topic) -> f32 {
        2.0 * self.shared(other) as f32 / (self.len() + other.len()).max(1) as f32
    }

    pub fn without(&self, other: &Topic) -> Topic {
        Topic(self.stems().filter(|&stem| !other.holds(stem)).collect())
    }

    pub fn with(&self, other: &Topic) -> Topic {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => other.clone(),
            _ => self.stems().chain(other.stems()).collect(),
        }
    }

    fn holds(&self, stem: u64) -> bool {
        if self.len() <= 16 { self.0.contains(&stem) } else { self.0.binary_search(&stem).is_ok() }
    }
}

impl FromIterator<u64> for Topic {
    fn from_iter<I: IntoIterator<Item = u64>>(stems: I) -> Self {
        let mut stems: Vec<u64> = stems.into_iter().collect();
        stems.sort_unstable();
        stems.dedup();
        Self(stems)
    }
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

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

fn stem(word: &str) -> &str {
    if word.starts_with(|it: char| it.is_ascii_digit()) || word.ends_with("ss") && word.len() <= 6 {
        return word;
    }
    let ending = match word.as_bytes() {
        [_, _, _, .., b'i', b'e', b's' | b'd'] | [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd' | b's'] | [_, _, _, .., b'l', b'y'] => 2,
        [_, _, _, .., b's' | b'e' | b'y'] => 1,
        _ => 0,
    };
    let stem = &word[..word.len() - ending];
    if stem.len() <= 6 { stem } else { &stem[..stem.char_indices().nth(6).map_or(stem.len(), |(at, _)| at)] }
}

#[rustfmt::skip]
fn is_filler(word: &str) -> bool {
    matches!(
        word,
        "a" | "an" | "the" | "and" | "or" | "but" | "of" | "to" | "in" | "on" | "at" | "by" | "for" | "from" | "with"
            | "as" | "is" | "are" | "was" | "were" | "be" | "been" | "has" | "have" | "had" | "do" | "does" | "it"
            | "its" | "this" | "that" | "i" | "we" | "you" | "your" | "my" | "our" | "their" | "they" | "s" | "t"
            | "should" | "must" | "shall" | "will" | "can" | "given" | "when" | "then" | "please" | "verify"
            | "verifies" | "test" | "see" | "sees" | "show" | "shows" | "shown"
    )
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
    fn phrases_are_whole_words() {
        assert!(!has_phrase(&normal("AC3 has 13 rows"), "3"));
        assert!(has_phrase(&normal("AC3 has 3 rows"), "3"));
    }
}
