//! The fields of a JSON body, as a sentence or a block of code gives them.

use std::ops::Range;
use std::sync::Arc;

use super::Prose;
use super::tokens::quotation;
use super::unquoted::with_gaps;
use crate::finding::Place;
use crate::source::Source;
use crate::trace::values::words::{each_phrase, find_phrase, has_any, normal, split_names};
use crate::trace::values::{Basis, Element, Kind, Stance, Topic, Value};

/// A field that holds a text, a number or a flag.
pub struct Field<'t> {
    pub name: &'t str,
    pub content: Range<usize>,
    pub kind: Kind,
}

/// Those of `{ "error": "Not found" }`, of one line of such an object, or of `paid: true` and `size = 6`.
pub fn fields(text: &str) -> impl Iterator<Item = Field<'_>> {
    let is_object = text.starts_with(['{', '"']);
    let is_pair =
        text.starts_with(char::is_lowercase) && ["\"", "'", "true", "false"].iter().any(|it| text.ends_with(it));
    let is_assignment = text.starts_with(char::is_lowercase) && text.contains(" = ") && text.split(' ').count() == 3;
    let signs = text.match_indices(if is_assignment { '=' } else { ':' });
    signs.filter(move |_| is_object || is_pair || is_assignment).filter_map(move |(at, _)| {
        let rest = text[at + 1..].trim_start();
        let quoted = quotation(rest, false).map(|it| (Kind::Text, it.0));
        let flag = || ["true", "false"].iter().find(|it| rest.starts_with(**it)).map(|it| (Kind::Flag, 0..it.len()));
        let digits = rest.bytes().take_while(|it| it.is_ascii_digit() || *it == b'.').count();
        let number = || (digits > 0).then_some((Kind::Number, 0..digits));
        let ((kind, content), start) = (quoted.or_else(flag).or_else(number)?, text.len() - rest.len());
        let mut before = text[..at]
            .trim_end_matches(['"', '\'', ' '])
            .rsplitn(2, |it: char| !it.is_ascii_alphanumeric() && it != '_');
        let name = before.next().filter(|_| before.next().is_none() || is_object)?;
        Some(Field { name, content: start + content.start..start + content.end, kind })
    })
}

/// Whether the block of code after this line is what the application must answer.
pub fn announces_body(line: &str) -> bool {
    let words = normal(line);
    let answers = "returns|return|responds|respond|answers|replies|gives|response|expected body";
    let Some(verb) = each_phrase(answers).filter_map(|it| find_phrase(&words, it)).min() else { return false };
    let is_sample = has_any(&words, "example|e g|like|such as|sample|shape|schema|today|currently")
        || line.contains("GET ") && has_any(&words, "200");
    let is_sent = has_any(&words, "request body") || has_any(&words[..verb], "payload|this body|following");
    !is_sample && !is_sent
}

/// The fields in a part of the prose. Only some are the same in every answer: ids, names and sums may be samples.
pub fn of_body(prose: &Prose, part: Range<usize>, source: &Arc<Source>) -> Vec<Value> {
    let text = &prose.text[part.clone()];
    // A sentence gives the few fields that matter, where a block gives them all.
    let is_chosen = part.len() < prose.text.len() && fields(text).count() <= 3;
    let value = |Field { name, content, kind }: Field| {
        let place = Place::new(source, prose.span_of(part.start + content.start..part.start + content.end));
        let content = &text[content];
        let is_named = |words| has_any(&normal(&split_names(name)), words);
        let is_fixed = kind == Kind::Flag
            || kind == Kind::Text
                && is_named("status|state|code|error|message|reason|result|mode")
                && !is_named("zip|postal|country")
            || is_chosen && !is_named("id|name|title|date|time|at|token|url|email|total|count");
        let value = match kind {
            _ if content == "string"
                || content.contains(['|', '<'])
                || has_any(&normal(content), &normal(name)) && !content.contains(' ') =>
            {
                return None;
            }
            Kind::Flag => Value::flag(content == "true", place),
            Kind::Number => Value { shown: content.to_owned(), ..Value::text(content, content, place) },
            _ => Some(Value::text(&with_gaps(content), content, place)).filter(|it| !it.is_blank())?,
        };
        let (stance, subject) = (if is_fixed { Stance::Expected } else { Stance::Implied }, Topic::of(name));
        Some(Value { element: Element::Property, basis: Basis::Suggested, stance, subject, ..value })
    };
    fields(text).filter_map(value).collect()
}
