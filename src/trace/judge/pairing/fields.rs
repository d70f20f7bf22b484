//! An error message that is to say which of a criterion's fields is missing, against the field that it does name.

use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::{Aim, Change, Demand};
use crate::trace::values::{Element, Topic, Value};

/// More than these are a table of data, and no form.
const MAX_FIELDS: usize = 30;

pub struct Fields {
    /// For each field, the words that tell it from the others: `first` for `First Name` beside `Last Name`.
    marks: Vec<Topic>,
    words: Topic,
}

impl Fields {
    pub fn of(demand: &Demand) -> Self {
        let fields: Vec<&Value> =
            demand.passage_values().filter(|it| it.element == Element::Field).take(MAX_FIELDS).collect();
        let mark = |field: &&Value| {
            let name = field.texts().next().unwrap_or_default();
            let qualifiers = name.rsplit_once(' ').map_or(name, |it| it.0);
            Topic::of_normal(qualifiers)
        };
        let words = fields.iter().flat_map(|it| it.wording().stems()).collect();
        Self { marks: fields.iter().map(mark).collect(), words }
    }

    pub fn words(&self) -> &Topic {
        &self.words
    }

    fn named_in(&self, words: &Topic) -> Option<usize> {
        self.marks.iter().position(|it| it.meets(words))
    }
}

impl Hearing<'_> {
    /// `own` has the words of the message that not any message has.
    pub fn misnames(&self, demand: &Demand, fields: &Fields, stated: &Value, own: &Topic) -> Option<Change> {
        let mut named: Vec<_> = stated.choices().filter_map(|it| fields.named_in(it.wording())).collect();
        named.dedup();
        let is_about_one = fields.named_in(&self.circumstances).is_some();
        let is_of_form = is_about_one || own.meets(&fields.words) && demand.aim <= Aim::Whole;
        match named[..] {
            _ if !stated.wording().has_any("required mandatory missing") || own.is_empty() || own.len() > 4 => None,
            [] if is_of_form => Some(if own.is_within(&fields.words) { Change::Truncated } else { Change::Replaced }),
            [_, _, ..] => Some(Change::Widened),
            _ => None,
        }
    }
}
