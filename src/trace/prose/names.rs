//! Names without quotation marks: `the columns Name, Date and Total`.

use std::ops::Range;

use super::tokens::{Sort, Token};
use crate::finding::Place;
use crate::trace::values::{Basis, Element, Value};

const MAX_WORDS: usize = 5;
const MAX_NAMES: usize = 30;

/// The element of which a word is the plural.
pub fn plural(word: &str) -> Option<Element> {
    Element::named(word).filter(|it| word.ends_with('s') && matches!(it, Element::Control | Element::Field))
}

/// What the items under a line are the names of.
pub fn announces_names(line: &str) -> Option<Element> {
    line.strip_suffix(':')?.rsplit(' ').take(3).find_map(|it| plural(&it.to_ascii_lowercase()))
}

/// The names that start at a token, what they are the names of, and how many tokens they take.
pub fn listed(text: &str, tokens: &[Token], first: usize) -> Option<(Vec<Range<usize>>, Element, usize)> {
    let is_capitalised = |at: usize| {
        tokens.get(at).is_some_and(|it| it.sort == Sort::Word && text.as_bytes()[it.range.start].is_ascii_uppercase())
    };
    let word = |at: usize| tokens.get(at).map_or("", |it| it.word);
    let previous = word(first.checked_sub(1).filter(|_| is_capitalised(first))?);
    let element = match previous {
        ":" | "for" | "to" | "are" => first.checked_sub(2).and_then(|at| plural(word(at))),
        _ => plural(previous),
    };
    let element = element.or((previous == ":").then_some(Element::Unknown))?;
    let (mut names, mut start, mut end) = (Vec::new(), first, first);
    while is_capitalised(start) && names.len() < MAX_NAMES {
        let is_inside = |&at: &usize| is_capitalised(at) || matches!(word(at), "to" | "of") && is_capitalised(at + 1);
        end = start + (start..start + MAX_WORDS).take_while(is_inside).count();
        // `Lowest price,` ends where the next name starts.
        end += usize::from(
            !names.is_empty() && word(end + 1) == "," && is_capitalised(end + 2) && tokens[end].sort == Sort::Word,
        );
        let closing = (end..end + MAX_WORDS).find(|&at| word(end) == "(" && word(at) == ")");
        end = closing.map_or(end, |at| at + 1);
        names.push(tokens[start].range.start..tokens[end - 1].range.end);
        start = end + (end..end + 2).take_while(|&at| matches!(word(at), "," | "and" | "or")).count();
        if start == end {
            break;
        }
    }
    // In `Save and Cancel buttons` and `Save, Print button`, the noun has its own say.
    let is_whole = Element::named(word(end)).is_none();
    (names.len() > usize::from(element == Element::Unknown) + 1 && is_whole).then_some((names, element, end - first))
}

/// A value for each item, or none if one of them is no name. Brackets hold a remark, unless they tell two names apart.
pub fn names(items: &[(&str, Place)], element: Element) -> Vec<Value> {
    fn bare(item: &str) -> &str {
        item.split('(').next().unwrap_or(item).trim_end()
    }
    let is_name = |name: &str| {
        name.starts_with(char::is_uppercase) && name.split(' ').count() <= MAX_WORDS && !name.contains([':', '.', ','])
    };
    if items.len() > MAX_NAMES || !items.iter().all(|it| is_name(bare(it.0))) {
        return Vec::new();
    }
    let value = |(item, place): &(&str, Place)| {
        let name = if items.iter().filter(|it| bare(it.0) == bare(item)).count() > 1 { item } else { bare(item) };
        Value { element, basis: Basis::Capitals, ..Value::text(name, name, place.clone()) }
    };
    items.iter().map(value).collect()
}
