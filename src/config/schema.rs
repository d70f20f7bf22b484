//! The JSON Schema of `pwlint.json`, derived from the types that read it.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::file::{File, LEVELS};
use crate::rules::{self, Check};

pub fn schema() -> Schema {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<File>();
    // VS Code reads these two.
    schema.insert("allowComments".into(), true.into());
    schema.insert("allowTrailingCommas".into(), true.into());
    schema
}

/// A `rules` object. Its keys are the names of the rules, so its schema is built from their list.
#[derive(Default, Deserialize)]
#[serde(from = "Map<String, Value>")]
pub(super) struct Rules;

impl From<Map<String, Value>> for Rules {
    fn from(_: Map<String, Value>) -> Self {
        Self
    }
}

impl JsonSchema for Rules {
    fn schema_name() -> Cow<'static, str> {
        "Rules".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let reference = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
        let setting = |options: Value| {
            let level = reference("Level");
            json!([level, { "type": "array", "items": [level, options], "minItems": 1, "maxItems": 2 }])
        };
        let plain = setting(json!({ "type": "object", "maxProperties": 0 }));
        generator.definitions_mut().insert("Level".into(), json!({ "enum": LEVELS.map(|(name, _)| name) }));
        generator.definitions_mut().insert("LevelOnly".into(), json!({ "anyOf": plain }));

        let mut properties = Map::new();
        let mut aliases = Map::new();
        for rule in rules::all().filter(|rule| !matches!(rule.check, Check::Always)) {
            let forms = match rule.options {
                Some(options) => setting((options.schema)(generator).into()),
                None => json!([reference("LevelOnly")]),
            };
            properties.insert(rule.name.into(), json!({ "description": rule.summary, "anyOf": forms }));
            // As patterns, ESLint's names are valid without being offered by an editor's completion.
            let names = rule.replaces.iter().filter(|name| **name != rule.name && rules::named(name).contains(&rule));
            let names = names.map(|name| format!("|(playwright/)?{name}")).collect::<String>();
            let target = reference(&format!("Rules/properties/{}", rule.name));
            aliases.insert(format!("^(playwright/{}{names})$", rule.name), target);
        }
        json_schema!({
            "type": "object",
            "properties": properties,
            "patternProperties": aliases,
            "additionalProperties": false,
        })
    }
}
