//! JSON Schemas, reduced to the names that they allow.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::finding::Place;
use crate::resolve::Origin;

pub type SchemaId = usize;

#[derive(Default)]
pub struct Schema {
    /// `None` for one that allows anything, such as a remote one.
    pub place: Option<Place>,
    /// Its `type`, where that rules an object out.
    pub kind: Option<String>,
    pub properties: BTreeMap<String, SchemaId>,
    /// `patternProperties`, and `additionalProperties` with no pattern.
    pub further: Vec<(Option<regress::Regex>, SchemaId)>,
    pub items: Vec<SchemaId>,
    /// What applies as well: `$ref`, `allOf`, `then` and `else`.
    pub parts: Vec<SchemaId>,
    /// `oneOf` and `anyOf`. A response may be any of them, so a name of any counts.
    pub choices: Vec<SchemaId>,
    /// Names that are `required`. They count, though they may be described nowhere.
    pub required: Vec<String>,
}

pub struct Schemas(pub Vec<Schema>);

/// The schema that allows anything.
pub const ANY: SchemaId = 0;

impl Default for Schemas {
    fn default() -> Self {
        Self(vec![Schema::default()])
    }
}

/// What there is, where a name is not.
pub struct Lack<'s> {
    pub names: BTreeSet<&'s str>,
    pub kind: &'s str,
    pub place: &'s Place,
}

impl Schemas {
    /// The schemas of the member `name` of a value that fits one of `choices`. It is [`Origin::ITEM`] for an element.
    pub fn member(&self, choices: &[SchemaId], name: &str) -> Result<Vec<SchemaId>, Lack<'_>> {
        let all = self.reached(choices);
        let mut found = Vec::new();
        for schema in &all {
            let is_any = |pattern: &regress::Regex| name == Origin::ITEM || pattern.find(name).is_some();
            let further = schema.further.iter().filter(|(pattern, _)| pattern.as_ref().is_none_or(is_any));
            match schema.properties.get(name) {
                Some(&own) => found.push(own),
                None => found.extend(further.map(|it| it.1)),
            }
            found.extend(schema.items.iter().filter(|_| name == Origin::ITEM || name.parse::<usize>().is_ok()));
        }
        let is_said = |choice: &SchemaId| self.reached(&[*choice]).iter().any(|it| it.says_anything());
        let is_free = |schema: &&Schema| {
            schema.place.is_none() || schema.properties.is_empty() && !schema.choices.iter().all(is_said)
        };
        if all.iter().any(is_free) || !choices.iter().all(is_said) {
            found.push(ANY);
        }
        let has_length = |it: &&Schema| matches!(it.kind.as_deref(), Some("array" | "string")) || !it.items.is_empty();
        let is_given = name == Origin::ITEM
            || name == "length" && all.iter().any(has_length)
            || all.iter().any(|schema| schema.required.iter().any(|it| it == name));
        if !found.is_empty() {
            return Ok(found);
        }
        self.lack(choices, &all).filter(|_| !is_given).map_or(Ok(vec![ANY]), Err)
    }

    /// Described by the first choice, which is the response to a success.
    fn lack<'s>(&'s self, choices: &[SchemaId], all: &[&'s Schema]) -> Option<Lack<'s>> {
        let first = self.reached(choices.get(..1)?).into_iter().filter(|it| it.says_anything());
        let schema = first.min_by_key(|it| it.properties.is_empty())?;
        let names = all.iter().filter(|_| !schema.properties.is_empty()).flat_map(|it| it.properties.keys());
        Some(Lack {
            names: names.map(String::as_str).collect(),
            kind: schema.kind.as_deref().unwrap_or(if schema.items.is_empty() { "object" } else { "array" }),
            place: schema.place.as_ref()?,
        })
    }

    /// These schemas, and all that they are made of.
    fn reached(&self, from: &[SchemaId]) -> Vec<&Schema> {
        let (mut all, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), from.to_vec());
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                all.push(&self.0[id]);
                waiting.extend(self.0[id].parts.iter().chain(&self.0[id].choices));
            }
        }
        all
    }
}

impl Schema {
    /// A bare `type: object` does not.
    fn says_anything(&self) -> bool {
        self.kind.is_some() || !self.properties.is_empty() || !self.items.is_empty() || !self.further.is_empty()
    }
}
