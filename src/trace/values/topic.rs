//! What a text is about, for telling how alike two texts are.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::words::{is_unspaced, normal, split_names};

/// Words that say that something does not work, but not why.
pub static REFUSAL: LazyLock<Topic> =
    LazyLock::new(|| Topic::of_words("reject refuse denied fail error cannot blocked prevent"));
/// Words for the same reason to be refused. A title seldom uses the ticket's own.
static CAUSES: LazyLock<[Topic; 6]> = LazyLock::new(|| {
    [
        "missing empty blank required mandatory without omitted",
        "invalid malformed format formed",
        "wrong incorrect",
        "short least minimum below",
        "long most maximum exceed above more",
        "duplicate already existing taken",
    ]
    .map(Topic::of_words)
});

/// Most labels and subjects have this few words, and then need no allocation.
type Stems = SmallVec<[u32; 4]>;

/// The stems of a text's content words, as a set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    stems: Stems,
    /// A bit for each stem, which tells most topics apart at once.
    bits: u64,
}

impl Topic {
    /// Also splits the words of names in code, such as `errorBanner`.
    pub fn of(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let has_names = text.as_bytes().windows(2).any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        Self::of_normal(&if has_names { normal(&split_names(text)) } else { normal(text) })
    }

    pub fn of_normal(text: &str) -> Self {
        let mut stems = Stems::with_capacity(text.len() / 6);
        let mut previous = "";
        for word in text.split_ascii_whitespace() {
            let is_katakana = |it: &str| it.starts_with(|it| ('\u{30A1}'..='\u{30FC}').contains(&it));
            if word.as_bytes()[0].is_ascii() {
                previous = "";
                if word.as_bytes()[0].is_ascii_alphanumeric() && !is_filler(word) {
                    stems.push(hash(&stem(word)));
                }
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
        Self::of_stems(stems)
    }

    /// The same as [`Topic::of`] gives for the words joined, without joining those that are [`normal`] already.
    pub fn of_each<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut stems = Stems::new();
        for word in words {
            match word.as_bytes() {
                [] => {}
                [mark] if !mark.is_ascii_alphanumeric() => {}
                _ if is_filler(word) => {}
                letters if letters.iter().all(u8::is_ascii_lowercase) => stems.push(hash(&stem(word))),
                _ => stems.append(&mut Self::of(word).stems),
            }
        }
        Self::of_stems(stems)
    }

    /// Each of some words, which are separated by spaces.
    pub fn of_words(words: &str) -> Self {
        words.split_ascii_whitespace().map(|word| hash(&stem(word))).collect()
    }

    pub fn len(&self) -> usize {
        self.stems.len()
    }

    pub fn is_empty(&self) -> bool {
        self.stems.is_empty()
    }

    pub fn stems(&self) -> impl Iterator<Item = u32> + '_ {
        self.stems.iter().copied()
    }

    /// Whether it holds one of some words, which are separated by spaces.
    pub fn has_any(&self, words: &str) -> bool {
        !self.is_empty() && words.split_ascii_whitespace().any(|word| self.holds(hash(&stem(word))))
    }

    pub fn shared(&self, other: &Topic) -> usize {
        let (few, many) = if self.len() < other.len() { (self, other) } else { (other, self) };
        if self.bits & other.bits == 0 { 0 } else { few.stems().filter(|&stem| many.holds(stem)).count() }
    }

    pub fn meets(&self, other: &Topic) -> bool {
        let (few, many) = if self.len() < other.len() { (self, other) } else { (other, self) };
        self.bits & other.bits != 0 && few.stems().any(|stem| many.holds(stem))
    }

    pub fn is_within(&self, other: &Topic) -> bool {
        self.bits & !other.bits == 0 && self.stems().all(|stem| other.holds(stem))
    }

    /// Those of its words that name a cause for which `other` has another word: `missing` for `required`.
    pub fn causes_in(&self, other: &Topic) -> Topic {
        let is_restated = |&stem: &u32| CAUSES.iter().any(|it| it.holds(stem) && it.meets(other)) && !other.holds(stem);
        self.stems().filter(is_restated).collect()
    }

    /// Whether it says nothing that `other` does not, but for another word for a cause, or that something is refused.
    pub fn restates(&self, other: &Topic) -> bool {
        let is_known = |stem| {
            other.holds(stem) || REFUSAL.holds(stem) || CAUSES.iter().any(|it| it.holds(stem) && it.meets(other))
        };
        self.stems().all(is_known) && self.without(&REFUSAL).len() >= 2
    }

    /// From 0 for no word in common to 1 for the same words.
    pub fn likeness(&self, other: &Topic) -> f32 {
        2.0 * self.shared(other) as f32 / (self.len() + other.len()).max(1) as f32
    }

    pub fn without(&self, other: &Topic) -> Topic {
        self.stems().filter(|&stem| !other.holds(stem)).collect()
    }

    pub fn with(&self, other: &Topic) -> Topic {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => other.clone(),
            _ => self.stems().chain(other.stems()).collect(),
        }
    }

    fn of_stems(mut stems: Stems) -> Self {
        stems.sort_unstable();
        stems.dedup();
        Self { bits: stems.iter().fold(0, |bits, &stem| bits | bit(stem)), stems }
    }

    pub fn holds(&self, stem: u32) -> bool {
        self.bits & bit(stem) != 0 && self.stems.binary_search(&stem).is_ok()
    }
}

impl FromIterator<u32> for Topic {
    fn from_iter<I: IntoIterator<Item = u32>>(stems: I) -> Self {
        Self::of_stems(stems.into_iter().collect())
    }
}

fn bit(stem: u32) -> u64 {
    1 << (stem % 64)
}

fn hash(value: &impl Hash) -> u32 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish() as u32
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
        word.as_bytes(),
        b"a" | b"an" | b"the" | b"and" | b"or" | b"but" | b"of" | b"to" | b"in" | b"on" | b"at" | b"by" | b"for"
            | b"from" | b"with" | b"as" | b"is" | b"are" | b"was" | b"were" | b"be" | b"been" | b"has" | b"have"
            | b"had" | b"do" | b"does" | b"it" | b"its" | b"this" | b"that" | b"i" | b"we" | b"you" | b"your" | b"my"
            | b"our" | b"their" | b"they" | b"s" | b"t" | b"should" | b"must" | b"shall" | b"will" | b"can" | b"given"
            | b"when" | b"then" | b"please" | b"verify" | b"verifies" | b"test" | b"see" | b"sees" | b"show"
            | b"shows" | b"shown"
    )
}
