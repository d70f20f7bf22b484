//! Where the keys and steps stand in the record's text, so that findings can point at them.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use rustc_hash::FxHashMap;

use super::{Entry, Record};
use crate::finding::Place;
use crate::source::Span;
use crate::sync::Key;

pub(super) struct Spans {
    key: Span,
    /// For each step, the inside of the strings `action` and `expected`.
    steps: Vec<[Option<Span>; 2]>,
}

/// A Test with manual steps, which `trace` reads as a scenario.
pub struct ManualTest<'a> {
    pub key: &'a Key,
    pub summary: &'a str,
    pub span: Span,
    pub steps: Vec<ManualStep<'a>>,
}

pub struct ManualStep<'a> {
    pub action: Option<Passage<'a>>,
    pub expected: Option<Passage<'a>>,
}

/// Markdown that is stored as a JSON string.
pub struct Passage<'a> {
    pub text: &'a str,
    pub span: Span,
    written: &'a str,
}

impl Passage<'_> {
    /// Where a range of `text` is in the file, whose escapes make it longer.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let written_length = |text: &str| {
            text.chars().fold(0, |at, character| match self.written.as_bytes()[at..] {
                [b'\\', b'u', ..] => at + 6 * character.len_utf16(),
                [b'\\', ..] => at + 2,
                _ => at + character.len_utf8(),
            })
        };
        let offset = |end: usize| self.span.start + written_length(&self.text[..end]) as u32;
        Span::new(offset(range.start), offset(range.end))
    }
}

impl Record {
    pub fn place(&self, key: &Key) -> Place {
        Place::new(&self.source, self.spans().get(key.as_str()).map_or(Span::default(), |spans| spans.key))
    }

    pub fn manual_tests(&self) -> impl Iterator<Item = ManualTest<'_>> {
        self.entries.iter().filter_map(|(key, entry)| {
            let Entry::Test(test) = entry else { return None };
            let spans = self.spans().get(key.as_str()).filter(|_| !test.steps.is_empty())?;
            let passage =
                |text, span: Option<Span>| span.map(|span| Passage { text, span, written: self.source.slice(span) });
            let steps = test.steps.iter().zip(&spans.steps).map(|(step, &[action, expected])| ManualStep {
                action: passage(&step.action, action),
                expected: passage(&step.expected, expected),
            });
            Some(ManualTest { key, summary: &test.summary, span: spans.key, steps: steps.collect() })
        })
    }

    fn spans(&self) -> &FxHashMap<String, Spans> {
        self.spans.get_or_init(|| {
            let parsed = jsonc_parser::parse_to_ast(self.source.text(), &Default::default(), &Default::default());
            let root = parsed.ok().and_then(|parsed| parsed.value);
            let keys = root.as_ref().and_then(|root| root.as_object()?.get_object("keys"));
            let entries = keys.into_iter().flat_map(|keys| &keys.properties);
            entries.map(|entry| (entry.name.as_str().to_owned(), spans_of(entry))).collect()
        })
    }
}

fn spans_of(entry: &ast::ObjectProp) -> Spans {
    let inside_quotes = |range: jsonc_parser::common::Range| Span::from(range.start + 1..range.end - 1);
    let steps = entry.value.as_object().and_then(|test| test.get_array("steps"));
    let parts = |step: &ast::Value| {
        ["action", "expected"].map(|part| Some(inside_quotes(step.as_object()?.get_string(part)?.range)))
    };
    Spans {
        key: inside_quotes(entry.name.range()),
        steps: steps.into_iter().flat_map(|steps| &steps.elements).map(parts).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn a_range_of_an_expected_result_is_found_behind_escapes() {
        let step = r#"{"action": "Go", "expected": "\ud83d\ude00 é\n\"Saved\" shows"}"#;
        let text = format!(r#"{{"version": 1, "keys": {{"A-1": {{"is": "test", "steps": [{step}]}}}}}}"#);
        let record = Record::parse(Source::decode("xray.json".into(), text.as_bytes())).unwrap();
        let test = record.manual_tests().next().unwrap();
        let expected = test.steps[0].expected.as_ref().unwrap();
        let start = expected.text.find("Saved").unwrap();
        assert_eq!(record.source.slice(expected.span_of(start..start + 5)), "Saved");
        assert_eq!(record.source.slice(test.span), "A-1");
    }
}
