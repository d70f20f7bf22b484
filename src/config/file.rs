//! The shape of `pwlint.json`, and reading it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::ast::{Object, ObjectProp, Value};
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::{Document, Invalid, unknown};
use super::globs::is_glob;
use super::rule_set::{Layer, Setting};
use super::schema::Rules;
use super::{Config, Globs, Override, unknown_rule};
use crate::rules::{self, Check, Level, Rule};
use crate::source::{Disk, Files, Source};

const VERSION: u64 = 1;

pub(super) const LEVELS: [(&str, Level); 4] =
    [("off", Level::Off), ("warn", Level::Warning), ("warning", Level::Warning), ("error", Level::Error)];

/// The configuration of pwlint. Paths and globs start at this file's folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(title = "pwlint.json")]
pub(super) struct File {
    /// The JSON Schema that editors check this file against.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of this file's format.
    #[serde(rename = "version")]
    #[schemars(range(min = 1, max = VERSION))]
    _version: Option<u32>,
    /// The suite's folders, as paths or globs. Code elsewhere is resolved through but not linted.
    include: Vec<String>,
    /// Paths and globs that are not linted, beside those that git ignores.
    ignore: Vec<String>,
    /// A level, or a level and options, for each rule that should differ from its default.
    #[serde(rename = "rules")]
    _rules: Rules,
    /// Other levels and options for some files. Later entries win.
    overrides: Vec<OverrideEntry>,
    /// Where `pwlint trace` finds tickets and plans.
    trace: crate::trace::Settings,
    /// The tickets folder, fields and issue types of `pwlint sync`.
    jira: crate::sync::JiraSettings,
    /// Which issue types are Xray Tests.
    xray: crate::sync::XraySettings,
    /// What the application's API responds with.
    api: ApiSettings,
    /// Where the application's test ids are defined.
    test_ids: TestIdSettings,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Override")]
struct OverrideEntry {
    /// Paths and globs of the files that this entry applies to.
    files: Vec<String>,
    #[serde(rename = "rules")]
    _rules: Rules,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ApiSettings {
    /// OpenAPI documents.
    pub openapi: Vec<String>,
    /// JSON Schema files by route, such as `GET /api/loans/{id}`.
    pub schemas: BTreeMap<String, String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TestIdSettings {
    /// Globs of the application's source and its page maps.
    pub sources: Vec<String>,
}

pub(super) fn parse(source: &Arc<Source>) -> Result<Config, Invalid> {
    let root = source.path().parent().unwrap_or(source.path());
    let reader = Reader { document: Document(source), root };
    let value = reader.document.parse()?;
    let top = reader.object(&value)?;
    // Before anything else: a newer file is likely to hold keys that this release does not know.
    if let Some(version) = top.get_number("version").filter(|it| it.value.parse().is_ok_and(|it: u64| it > VERSION)) {
        return Err(reader.document.invalid(version, "This file is for a newer pwlint. Upgrade pwlint to read it."));
    }
    let file: File = serde_path_to_error::deserialize(serde_json::Value::from(value.clone()))
        .map_err(|error| reader.document.explain(&value, &error))?;
    reader.reject_missing_folders(top)?;

    let entries = top.get_array("overrides").into_iter().flat_map(|array| &array.elements);
    let overrides = entries.zip(&file.overrides).map(|(value, entry)| {
        let object = reader.object(value)?;
        let files = reader.globs(object, "files", &entry.files)?;
        let files = files.ok_or_else(|| reader.document.invalid(value, "`files` needs at least one path or glob."))?;
        Ok(Override { files, rules: reader.layer(object)? })
    });
    let config = Config {
        include: reader.globs(top, "include", &file.include)?,
        ignore: reader.globs(top, "ignore", &file.ignore)?,
        base: reader.layer(top)?,
        overrides: overrides.collect::<Result<_, _>>()?,
        trace: file.trace,
        jira: file.jira,
        xray: file.xray,
        api: file.api,
        test_ids: file.test_ids,
        ..Config::defaults(root.to_owned())
    };
    Ok(config.select(None))
}

/// Reads the parts that serde cannot judge, from the syntax tree.
struct Reader<'a> {
    document: Document<'a>,
    root: &'a Path,
}

impl Reader<'_> {
    fn object<'v>(&self, value: &'v Value) -> Result<&'v Object<'v>, Invalid> {
        value.as_object().ok_or_else(|| self.document.invalid(value, "Expected an object here."))
    }

    fn globs(&self, object: &Object, key: &str, patterns: &[String]) -> Result<Option<Globs>, Invalid> {
        let Some(array) = object.get_array(key).filter(|_| !patterns.is_empty()) else { return Ok(None) };
        if let Some(at) = patterns.iter().position(|pattern| pattern.trim().is_empty()) {
            return Err(self.document.invalid(&array.elements[at], "Expected a path or a glob here."));
        }
        Globs::new(self.root, patterns).map(Some).map_err(|error| {
            let faulty = patterns.iter().position(|pattern| Globs::new(self.root, &[pattern]).is_err());
            self.document.invalid(&array.elements[faulty.unwrap_or(0)], format!("Invalid glob: {}.", error.kind()))
        })
    }

    /// A misspelt folder in `include` would leave part of the suite unchecked, and the run green.
    fn reject_missing_folders(&self, top: &Object) -> Result<(), Invalid> {
        let entries = top.get_array("include").into_iter().flat_map(|array| &array.elements);
        for entry in entries.filter_map(Value::as_string_lit) {
            let path = entry.value.replace('\\', "/");
            let is_path = !is_glob(&path) && !path.starts_with('!');
            if is_path && Disk.kind(&self.root.join(path.trim_start_matches('/'))).is_none() {
                return Err(self.document.invalid(entry, format!("`{path}` does not exist.")));
            }
        }
        Ok(())
    }

    fn layer(&self, owner: &Object) -> Result<Layer, Invalid> {
        let mut settings = Vec::new();
        for property in owner.get_object("rules").into_iter().flat_map(|rules| &rules.properties) {
            let name = property.name.as_str();
            let named = rules::named(name);
            if named.is_empty() {
                return Err(self.document.invalid(&property.name, unknown_rule(name, &[])));
            }
            for rule in named {
                settings.push((rule.name == name, self.setting(rule, property)?));
            }
        }
        // Several ESLint names can lead to one rule. Its own name wins over them, then the strictest level.
        settings.sort_by_key(|(is_own_name, setting)| (*is_own_name, setting.level as u8));
        Ok(settings.into_iter().map(|(_, setting)| setting).collect())
    }

    fn setting(&self, rule: &'static Rule, property: &ObjectProp) -> Result<Setting, Invalid> {
        let parts = match &property.value {
            Value::Array(array) => array.elements.as_slice(),
            level => std::slice::from_ref(level),
        };
        let ([Value::StringLit(word)] | [Value::StringLit(word), Value::Object(_) | Value::Array(_)]) = parts else {
            let message = r#"Expected "off", "warn" or "error", or a level with options, as in ["error", { … }]."#;
            return Err(self.document.invalid(&property.value, message));
        };
        let Some(&(_, level)) = LEVELS.iter().find(|(name, _)| *name == word.value) else {
            return Err(self.document.invalid(word, unknown("level", &word.value, &LEVELS.map(|(name, _)| name))));
        };
        if matches!(rule.check, Check::Always) && level != rule.default {
            return Err(self.document.invalid(word, format!("The level of `{}` cannot be changed.", rule.name)));
        }
        let options = match (parts.get(1), rule.options) {
            (Some(value), Some(options)) => {
                let written = value.clone().into();
                Some(((options.parse)(&written).map_err(|error| self.document.explain(value, &error))?, written))
            }
            (Some(Value::Object(object)), None) if !object.properties.is_empty() => {
                return Err(self.document.invalid(object, format!("`{}` has no options.", rule.name)));
            }
            _ => None,
        };
        Ok(Setting { rule, level, options })
    }
}
