//! What a test proves, and what it only seems to.

mod checks;
mod collections;
mod comments;
mod emptiness;
mod fingerprint;
mod forcing;
mod narrowing;
mod tautologies;

pub use checks::Proof;
pub use collections::PerItem;
pub use comments::Remark;
pub use fingerprint::Fingerprints;
pub use forcing::Forced;
pub use tautologies::Tautology;

use crate::facts::{Kind, Node};

/// The words of a name or a sentence in lower case: `sortBy` and `sort-by` both give `sort` and `by`.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphabetic()).flat_map(|run| {
        let mut rest = run;
        std::iter::from_fn(move || {
            let mut pairs = rest.char_indices().zip(rest.chars().skip(1));
            let hump = pairs.find(|&((_, this), next)| this.is_lowercase() && next.is_uppercase());
            let (word, after) = rest.split_at(hump.map_or(rest.len(), |((at, this), _)| at + this.len_utf8()));
            rest = after;
            (!word.is_empty()).then(|| word.to_lowercase())
        })
    })
}

/// Whether `part`, which is in lower case, is in the text in any case. It is far cheaper than `words`.
fn mentions(text: &str, part: &str) -> bool {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let mut starts = memchr::memchr2_iter(part[0], part[0].to_ascii_uppercase(), text);
    starts.any(|at| text.get(at..at + part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part)))
}

/// The expression behind `await` and behind variables that are never assigned again.
fn written_value(node: Node<'_>) -> Node<'_> {
    const MAX_VARIABLES: usize = 8;
    let values = std::iter::successors(Some(node.unawaited()), |it| Some(it.binding()?.initializer()?.unawaited()));
    values.take(MAX_VARIABLES).last().unwrap_or(node)
}

/// The name of the method that a node calls. Empty for anything else.
fn method_name(node: Node<'_>) -> &str {
    if node.is(Kind::Call) && node.receiver().is_some() { node.first().name() } else { "" }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_split_at_humps_and_punctuation() {
        let found: Vec<_> = super::words("applySortBy('price_low') écranÉtroit URL").collect();
        assert_eq!(found, ["apply", "sort", "by", "price", "low", "écran", "étroit", "url"]);
    }
}
