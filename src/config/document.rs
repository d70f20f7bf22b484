//! JSON with comments, read so that every complaint points at its place.

use std::sync::Arc;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions};
use rustc_hash::FxHashSet;
use serde_path_to_error::Segment;

use super::nearest;
use crate::finding::Place;
use crate::source::{Source, Span};

/// A fault at a known place in a file that the user wrote. The command line shows the line.
#[derive(Debug, thiserror::Error)]
#[error("{}:{}:{}: {message}", place.source.path().display(), place.start().line, place.start().column)]
pub struct Invalid {
    pub place: Place,
    pub message: String,
}

pub(super) struct Document<'a>(pub &'a Arc<Source>);

impl<'a> Document<'a> {
    pub fn parse(&self) -> Result<Value<'a>, Invalid> {
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_loose_object_property_names: false,
            ..Default::default()
        };
        let parsed = jsonc_parser::parse_to_ast(self.0.text(), &CollectOptions::default(), &options);
        let value = parsed.map_err(|error| self.invalid(&error.range(), format!("{}.", error.kind())))?.value;
        let value =
            value.ok_or_else(|| self.invalid(&Range::new(0, 0), "This file is empty. Write `{}` for the defaults."))?;
        self.reject_repeated_keys(&value)?;
        Ok(value)
    }

    pub fn invalid(&self, at: &impl Ranged, message: impl Into<String>) -> Invalid {
        let text = self.0.text();
        let span = Span::from(text.floor_char_boundary(at.start())..text.ceil_char_boundary(at.end()));
        Invalid { place: Place::new(self.0, span), message: message.into() }
    }

    /// Places an error that serde met while reading `value`.
    pub fn explain(&self, mut value: &Value, error: &serde_path_to_error::Error<serde_json::Error>) -> Invalid {
        let mut key = None;
        for segment in error.path() {
            match (segment, value) {
                (Segment::Map { key: name }, Value::Object(object)) => {
                    let Some(property) = object.get(name) else { break };
                    (key, value) = (Some(property.name.range()), &property.value);
                }
                (Segment::Seq { index }, Value::Array(array)) => value = array.elements.get(*index).unwrap_or(value),
                _ => break,
            }
        }
        let message = error.inner().to_string();
        // Serde quotes the unknown name first, then each name that it would accept.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let (noun, at) = match key {
            Some(key) if message.starts_with("unknown field") => ("key", key),
            _ if message.starts_with("unknown variant") => ("value", value.range()),
            _ => return self.invalid(value, in_json_terms(&message)),
        };
        let name = quoted.next().unwrap_or_default();
        self.invalid(&at, unknown(noun, name, &quoted.collect::<Vec<_>>()))
    }

    fn reject_repeated_keys(&self, value: &Value) -> Result<(), Invalid> {
        match value {
            Value::Array(array) => array.elements.iter().try_for_each(|element| self.reject_repeated_keys(element)),
            Value::Object(Object { properties, .. }) => {
                let mut seen = FxHashSet::default();
                properties.iter().try_for_each(|property| match property.name.as_str() {
                    name if seen.insert(name) => self.reject_repeated_keys(&property.value),
                    name => Err(self.invalid(&property.name, format!("`{name}` is set twice. Keep one of the two."))),
                })
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn unknown(noun: &str, name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(meant) => format!("Unknown {noun} `{name}`. Did you mean `{meant}`?"),
        None if known.is_empty() => format!("Unknown {noun} `{name}`."),
        None => format!("Unknown {noun} `{name}`. Expected one of `{}`.", known.join("`, `")),
    }
}

/// Serde speaks of Rust's types, which mean nothing to someone who edits JSON.
fn in_json_terms(message: &str) -> String {
    let Some((_, expected)) = message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid ")) else {
        return message.to_owned();
    };
    let expected = match expected {
        "a sequence" => "an array",
        "a boolean" => "`true` or `false`",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "a nonzero usize" => "a whole number, 1 or more",
        "f64" => "a number",
        "string or map" => "a string",
        _ if expected == "a map" || expected.starts_with("struct ") => "an object",
        _ => expected,
    };
    format!("Expected {expected} here.")
}
