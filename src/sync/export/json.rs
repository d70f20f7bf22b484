//! Issues as JSON: what the REST API gave, or the form of Jira's JSON importer.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::sync::issue::{FieldNames, names_in};

/// One issue, a page of search results, a list of either, or several of these in a row.
pub fn read(text: &str) -> Result<(Vec<Value>, FieldNames)> {
    let (mut issues, mut names) = (Vec::new(), FieldNames::new());
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        collect(value.context("it is not valid JSON")?, &mut issues, &mut names);
    }
    Ok((issues, names))
}

fn collect(mut value: Value, issues: &mut Vec<Value>, names: &mut FieldNames) {
    names.extend(names_in(&value));
    if let Value::Array(values) = value {
        values.into_iter().for_each(|value| collect(value, issues, names));
    } else if let Some(list) = ["issues", "projects"].into_iter().find(|list| value[list].is_array()) {
        collect(value[list].take(), issues, names);
    } else if value["summary"].is_string() {
        issues.push(from_backup(&value, names));
    } else {
        issues.push(value);
    }
}

/// The flat form of Jira's JSON importer and exporter.
fn from_backup(issue: &Value, names: &mut FieldNames) -> Value {
    let mut fields = json!({"summary": issue["summary"], "description": issue["description"], "issuetype": {"name": issue["issueType"]}});
    for field in issue["customFieldValues"].as_array().into_iter().flatten() {
        if let Some(name) = field["fieldName"].as_str() {
            names.insert(name.to_owned(), name.to_owned());
            fields[name] = field["value"].clone();
        }
    }
    json!({"key": issue["key"], "fields": fields})
}
