//! Messages that stand without quotation marks, and placeholders inside messages.

use std::ops::Range;
use std::sync::Arc;

use super::Prose;
use super::cues::{Cue, cue};
use super::tokens::{Sort, Token, quotation, split};
use crate::finding::Place;
use crate::source::Source;
use crate::trace::values::words::{GAP, is_unspaced};
use crate::trace::values::{Basis, Element, Value};

/// The element whose text follows these tokens, as after `The message should be:`.
pub fn announced(before: &[Token]) -> Option<Element> {
    let (has_colon, before) = match before {
        [rest @ .., last] if matches!(last.word, ":" | "：") => (true, rest),
        _ => (false, before),
    };
    let last = before.last()?.word;
    let text_of = |word| Element::named(word).filter(|it| matches!(it, Element::Message | Element::Heading));
    let noun = || before.iter().rev().take(8).take_while(|it| it.word != ".").find_map(|it| Element::named(it.word));
    let is_prefixed = before.len() > 1;
    match last {
        "read" | "reads" | "say" | "says" | "saying" | "reading" | "confirms" if has_colon => {
            noun().or(Some(Element::Message))
        }
        "read" | "reads" | "say" | "says" | "saying" | "reading" => noun(),
        "be" | "is" | "exactly" | "displayed" | "shown" | "appears" | "appear" if has_colon => noun(),
        "equal" | "equals" => noun().map(|it| if it == Element::Field { Element::Unknown } else { it }),
        "be" | "is" => before.iter().rev().take(3).find_map(|it| text_of(it.word)),
        "show" | "shows" | "display" | "displays" | "see" | "sees" if has_colon => noun().or(Some(Element::Unknown)),
        "text" | "wording" | "copy" if has_colon => noun().or(Some(Element::Message)),
        "message" | "メッセージ" | "エラーメッセージ" if has_colon => Some(Element::Message),
        "message" if before.iter().rev().take(4).any(|it| cue(it.word) == Cue::Display) => Some(Element::Message),
        "confirmation" | "error" | "notice" | "warning" if !has_colon && is_shown_noun(before) => {
            Some(Element::Message)
        }
        _ if has_colon && (is_prefixed || last != "title") && !last.ends_with('s') => text_of(last),
        _ => None,
    }
}

/// `gets the error`
fn is_shown_noun(before: &[Token]) -> bool {
    matches!(before, [.., verb, article, _] if article.word == "the" && (verb.word == "get" || cue(verb.word) == Cue::Display))
}

/// The message that starts at the first of these tokens, and how many tokens it takes. It ends with its sentence,
/// unless the next speaks to the user too.
pub fn extent(text: &str, tokens: &[Token], element: Element) -> Option<(Range<usize>, usize)> {
    let first = tokens.first().filter(|it| matches!(it.sort, Sort::Word | Sort::Number(_)))?;
    let start = first.range.start;
    let is_end = |token: &Token| matches!(token.word, "." | "!" | "?" | "。" | ";" | "(" | "（" | "|");
    let tokens = &tokens[..tokens.len().min(80)];
    let sentence_end = |from: usize| from + tokens[from..].iter().position(is_end).unwrap_or(tokens.len() - from);
    let mut count = sentence_end(0);
    while tokens.get(count).is_some_and(|it| matches!(it.word, "." | "!"))
        && speaks_to_user(&tokens[count + 1..sentence_end(count + 1)])
    {
        count = sentence_end(count + 1);
    }
    let end = tokens.get(count).map_or_else(|| tokens[count - 1].range.end, |it| it.range.start);
    let commas = tokens[..count].iter().filter(|it| it.word == ",").count();
    let is_list = element == Element::Unknown && (commas > 0 || count < 2);
    let is_description = tokens[..count].iter().any(|it| it.is_quotation() || it.word == "should")
        || text[start..].strip_prefix("NOT ").is_some_and(|it| it.starts_with(char::is_lowercase));
    let is_sentence = text[start..].starts_with(|it: char| !it.is_lowercase());
    (is_sentence && !is_list && !is_description).then(|| (start..start + text[start..end].trim_end().len(), count))
}

fn speaks_to_user(sentence: &[Token]) -> bool {
    let is_own = |it: &Token| matches!(it.word, "you" | "your" | "please" | "we'll" | "we’ll");
    let opens = sentence.first().is_some_and(|it| matches!(it.word, "try" | "contact" | "call" | "sorry"));
    (opens || sentence.iter().any(is_own))
        && !sentence.iter().any(|it| it.is_quotation() || matches!(it.word, "should" | "test"))
}

/// How many tokens from this one on are the name in `the Save button` or `Card Number field is shown`.
pub fn control_name(text: &str, tokens: &[Token], index: usize) -> Option<(usize, Basis)> {
    let is_capitalised = |it: &Token| {
        it.sort == Sort::Word && matches!(text.as_bytes()[it.range.clone()], [b'A'..=b'Z', b'a'..=b'z', ..])
    };
    let first = Some(&tokens[index]).filter(|it| is_capitalised(it))?;
    let name = tokens[index..].iter().take(5).take_while(|it| is_capitalised(it) || it.word == "to").count();
    // In `Save or Send button` and `Save and Send buttons` the noun is of both.
    let others = &tokens[index + name..];
    let others = &others
        [..others.iter().take(8).take_while(|it| is_capitalised(it) || matches!(it.word, "or" | "and" | ",")).count()];
    let noun = tokens.get(index + name + others.len())?.word;
    let is_one =
        matches!(noun, "button" | "field" | "textbox") && others.iter().all(|it| !matches!(it.word, "and" | ","));
    let is_listed = noun == "buttons" && (!others.is_empty() || index > 0 && tokens[index - 1].word == "and");
    let is_control = (is_one || is_listed) && is_capitalised(&tokens[index + name - 1]);
    // A sentence starts with a capital whatever its first word is.
    let opens = index == 0 || tokens[index - 1].sort == Sort::Mark;
    let is_grammar = || {
        matches!(first.word, "the" | "a" | "an" | "each" | "only" | "both" | "check" | "observe" | "confirm" | "locate")
            || matches!(cue(first.word), Cue::Condition | Cue::Demand | Cue::Negation | Cue::Display)
                && tokens[index + 1].word != "name"
            || cue(first.word) == Cue::Action && tokens[index + 1].word != "to"
    };
    match (opens && name == 1, opens && is_grammar()) {
        _ if !is_control => None,
        (false, false) if noun == "button" => Some((name, Basis::Unquoted)),
        (_, false) => Some((name, Basis::Capitals)),
        (_, true) => (tokens[index + 1].word == "to").then_some((name, Basis::Capitals)),
    }
}

/// Whether the next block is the text of a message.
pub fn announces_message(prose: &Prose) -> bool {
    let ends_open = prose.text.ends_with([':', '：']);
    ends_open && announced(&split(prose, &prose.text.to_ascii_lowercase())).is_some_and(|it| it == Element::Message)
}

/// A cell or a block that holds a message and nothing else. `None` if it quotes one, or says that there is none.
pub fn whole_message(prose: &Prose, source: &Arc<Source>) -> Option<Value> {
    let text = prose.text.as_str();
    let is_none = matches!(
        text.to_lowercase().split([';', '—']).next().unwrap_or_default().trim(),
        "n/a" | "na" | "none" | "(none)" | "tbd" | "no error" | "なし"
    );
    let quotes = |(at, _): (usize, char)| {
        let is_near_edge = |length: usize| {
            at == 0 || length * 2 > text.len() || text[..at].ends_with(": ") && at + length == text.len()
        };
        quotation(&text[at..], at > 0 && !text[..at].ends_with(' ')).is_some_and(|(_, length)| is_near_edge(length))
    };
    if is_none || text.char_indices().any(quotes) || !text.contains(|it: char| it.is_alphabetic() || is_unspaced(it)) {
        return None;
    }
    let value = Value::text(&with_gaps(text), text, Place::new(source, prose.span()));
    Some(Value { element: Element::Message, ..value })
}

/// Turns `{name}`, `<name>`, `[name]`, `%s`, ` (n)`, a lone `N` or `X`, and an ellipsis into gaps.
pub fn with_gaps(text: &str) -> String {
    let mut gapped = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let plain = rest.bytes().take_while(|it| matches!(it, b' ' | b'0'..=b'9' | b'A'..=b'M' | b'a'..=b'z')).count();
        if plain > 0 {
            gapped.push_str(&rest[..plain]);
            rest = &rest[plain..];
            continue;
        }
        let closed_by = |closer: char| rest.char_indices().take(40).find(|it| it.1 == closer).map(|it| it.0 + 1);
        let starts_word = !gapped.ends_with(char::is_alphanumeric);
        let placeholder = match first {
            '{' => closed_by('}'),
            '<' => closed_by('>'),
            '[' => closed_by(']'),
            '%' if rest[1..].starts_with(['s', 'd']) => Some(2),
            '(' if rest.starts_with("(n)") && gapped.ends_with(' ') => Some(3),
            '…' | '〇' | '○' => Some(first.len_utf8()),
            '.' if rest.starts_with("...") => Some(3),
            'N' | 'X' | 'Y' if starts_word => {
                let after = rest.trim_start_matches(first);
                (!after.starts_with(|it: char| it.is_alphanumeric() || it == '/')).then_some(rest.len() - after.len())
            }
            _ => None,
        };
        gapped.push(if placeholder.is_some() { GAP } else { first });
        rest = &rest[placeholder.unwrap_or(first.len_utf8())..];
    }
    gapped
}
