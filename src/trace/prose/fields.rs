//! The fields of a JSON body, as a sentence or a block of code gives them.

use std::ops::Range;
use std::sync::Arc;

use super::Prose;
use super::tokens::quotation;
use super::unquoted::with_gaps;
use crate::finding::Place;
use crate::source::Source;
use crate::trace::values::words::{has_any, normal, split_names};
use crate::trace::values::{Basis, Element, Topic, Value};

/// A field that holds a text or a flag.
pub struct Field<'t> {
    pub name: &'t str,
    pub content: Range<usize>,
    pub is_text: bool,
}

/// Those of `{ "error": "Not found" }`, of one line of such an object, or of `paid: true`.
pub fn fields(text: &str) -> impl Iterator<Item = Field<'_>> {
    let is_object = text.starts_with(['{', '"']);
    let is_pair = text.starts_with(char::is_lowercase) && ["\"", "'", "true", "false"].iter().any(|it| text.ends_with(it));
    text.match_indices(':').filter(move |_| is_object || is_pair).filter_map(move |(at, _)| {
        let rest = text[at + 1..].trim_start();
        let quoted = quotation(rest, false).map(|it| it.0);
        let flag = || ["true", "false"].iter().find(|it| rest.starts_with(**it)).map(|it| 0..it.len());
        let (is_text, content, start) = (quoted.is_some(), quoted.or_else(flag)?, text.len() - rest.len());
        let mut before =
            text[..at].trim_end_matches(['"', '\'']).rsplitn(2, |it: char| !it.is_ascii_alphanumeric() && it != '_');
        let name = before.next().filter(|_| before.next().is_none() || is_object)?;
        Some(Field { name, content: start + content.start..start + content.end, is_text })
    })
}

/// Whether the block of code after this line is what the application must answer.
pub fn announces_body(line: &str) -> bool {
    let words = normal(line);
    has_any(&words, "returns|return|responds|respond|answers|replies|response|expected body")
        && !has_any(&words, "example|e g|like|such as|sample|shape|schema|today|currently|request body")
}

/// The fields in a part of the prose that are the same in every answer. Ids, names and dates are only samples.
pub fn fixed_fields(prose: &Prose, part: Range<usize>, source: &Arc<Source>) -> Vec<Value> {
    let text = &prose.text[part.clone()];
    let value = |Field { name, content, is_text }: Field| {
        let place = Place::new(source, prose.span_of(part.start + content.start..part.start + content.end));
        let content = &text[content];
        let is_fixed = || {
            has_any(&normal(&split_names(name)), "status|state|code|error|message|reason|result|currency")
                && !matches!(content, "string" | "")
                && !content.contains('|')
        };
        let value = if is_text {
            is_fixed().then(|| Value::text(&with_gaps(content), content, place)).filter(|it| !it.is_blank())?
        } else {
            Value::flag(content == "true", place)
        };
        Some(Value { element: Element::Property, basis: Basis::Suggested, subject: Topic::of(name), ..value })
    };
    fields(text).filter_map(value).collect()
}
