//! Words in names, titles and comments.

/// The words of a name or a sentence in lower case: `sortBy` and `sort-by` both give `sort` and `by`.
pub fn words(text: &str) -> impl Iterator<Item = String> {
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
pub fn mentions(text: &str, part: &str) -> bool {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let mut starts = memchr::memchr2_iter(part[0], part[0].to_ascii_uppercase(), text);
    starts.any(|at| text.get(at..at + part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part)))
}

/// Whether `word` is in a list that is written with spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&it| it == b' ').any(|it| it == word.as_bytes())
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_split_at_humps_and_punctuation() {
        let found: Vec<_> = super::words("applySortBy('price_low') écranÉtroit URL").collect();
        assert_eq!(found, ["apply", "sort", "by", "price", "low", "écran", "étroit", "url"]);
    }
}
