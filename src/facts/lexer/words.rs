//! What swc made of recent words, so that a word is looked up among the keywords, and interned, only once.

use std::cell::{Ref, RefCell};

use swc_atoms::Atom;
use swc_ecma_parser::unstable::Token;

/// A word of up to 15 bytes, padded with zeros.
type Key = u128;
const KEY_BYTES: usize = size_of::<Key>();
const SLOT_BITS: u32 = 10;

pub struct Word {
    key: Key,
    pub token: Token,
    /// Of an identifier.
    pub name: Atom,
}

/// They depend on no file and no syntax, so a thread keeps them.
pub struct Words(RefCell<Box<[Word; 1 << SLOT_BITS]>>);

impl Default for Words {
    fn default() -> Self {
        let unused = |_| Word { key: Key::MAX, token: Token::Error, name: Atom::default() };
        Self(RefCell::new(Box::new(std::array::from_fn(unused))))
    }
}

fn slot(key: Key) -> usize {
    ((key as u64 ^ (key >> 61) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

/// A backslash, or a character beyond ASCII, may be part of a word. It has no branch, so that it works on many at once.
fn may_continue(byte: u8) -> bool {
    let is_alphanumeric = ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10);
    is_alphanumeric | (byte == b'_') | (byte == b'$') | (byte == b'\\') | !byte.is_ascii()
}

impl Words {
    pub fn learn(&self, word: &str, token: Token, name: Atom) {
        if word.len() < KEY_BYTES && !word.bytes().any(|byte| byte == b'\\') {
            let key = word.bytes().rfold(0, |key, byte| key << 8 | Key::from(byte));
            self.0.borrow_mut()[slot(key)] = Word { key, token, name };
        }
    }

    /// The known word that starts the text, and its length.
    #[inline(always)]
    pub fn at_start_of(&self, text: &[u8]) -> Option<(Ref<'_, Word>, usize)> {
        let (bytes, mut lanes) = (text.first_chunk::<KEY_BYTES>()?, [0; KEY_BYTES]);
        for (lane, &byte) in lanes.iter_mut().zip(bytes) {
            *lane = u8::from(may_continue(byte)).wrapping_neg();
        }
        let mask = Key::from_le_bytes(lanes);
        let key = Key::from_le_bytes(*bytes) & mask & !mask.wrapping_add(1);
        let word = Ref::map(self.0.borrow(), |words| &words[slot(key)]);
        (word.key == key).then_some((word, mask.trailing_ones() as usize / 8))
    }
}
