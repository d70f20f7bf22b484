//! Reads Jira's CSV and JSON exports.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use unicode_normalization::UnicodeNormalization;

use super::JiraSettings;
use super::issue::{CustomFields, FieldNames, Issue, names_in};
use crate::source::Source;

/// How far down the header may be, below a title that somebody added in a spreadsheet.
const ROWS_ABOVE_HEADER: usize = 20;

pub fn read(source: &Source, settings: &JiraSettings, notes: &mut Vec<String>) -> Result<Vec<Issue>> {
    ensure!(!source.is_lossy(), "it is not UTF-8. Export it again, or save it as \"CSV UTF-8\"");
    let text = source.text().trim_start();
    let (issues, names) = match text.chars().next() {
        Some('{' | '[') => from_json(text)?,
        Some('<') => bail!("it is XML or HTML. Export the issues as CSV or JSON"),
        _ => from_csv(source.text())?,
    };
    ensure!(!issues.is_empty(), "it holds no issues");
    let is_custom = |(id, value): (&String, &Value)| id.starts_with("customfield_") && !value.is_null();
    let mut fields = issues.iter().filter_map(|issue| issue["fields"].as_object()).flatten();
    if names.is_empty() && settings.criteria_fields.is_empty() && fields.any(is_custom) {
        notes.push(
            "the export does not name its custom fields, so criteria in one are left out. \
             Export with `expand=names`, or give the field's id in `jira.criteriaFields`"
                .into(),
        );
    }
    let custom = CustomFields::find(&names, settings)?;
    issues.iter().map(|issue| Issue::read(issue, &custom, settings)).collect()
}

/// One issue, a page of search results, a list of either, or several of these in a row.
fn from_json(text: &str) -> Result<(Vec<Value>, FieldNames)> {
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

fn from_csv(text: &str) -> Result<(Vec<Value>, FieldNames)> {
    let table = b",;\t|".iter().find_map(|&delimiter| {
        let mut builder = csv::ReaderBuilder::new();
        let mut rows =
            builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes()).into_records();
        let header = rows.by_ref().take(ROWS_ABOVE_HEADER).flatten().find_map(|row| Columns::of(&row))?;
        Some((header, rows))
    });
    let (columns, rows) =
        table.context("it has no columns \"Issue key\" and \"Summary\". Export the issues as CSV, in English")?;
    let rows = rows.collect::<Result<Vec<_>, _>>()?;
    let last_row = rows.last().and_then(|row| text.get(row.position()?.byte() as usize..)).unwrap_or_default();
    // The reader accepts a quotation that never closes, which is how a file that was cut short ends.
    let last_cell = rows.last().and_then(|row| row.iter().next_back()).unwrap_or_default();
    let is_cut =
        last_row.matches('"').count() % 2 == 1 && last_row.ends_with(&format!("\"{}", last_cell.replace('"', "\"\"")));
    ensure!(!is_cut, "it ends in the middle of a quoted value, so it is incomplete");

    let issues = rows.iter().filter(|row| row.iter().any(|cell| !cell.trim().is_empty())).map(|row| {
        let line = row.position().map_or(0, csv::Position::line);
        columns.issue(row).with_context(|| format!("line {line}"))
    });
    let names = columns.by_name.keys().map(|name| (name.clone(), name.clone())).collect();
    Ok((issues.collect::<Result<_>>()?, names))
}

struct Columns {
    /// Jira repeats a column for each value of a field.
    by_name: BTreeMap<String, Vec<usize>>,
    count: usize,
}

impl Columns {
    fn of(header: &csv::StringRecord) -> Option<Self> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (index, title) in header.iter().enumerate() {
            let title = title.nfkc().collect::<String>();
            let title = title.replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            let name = title.strip_prefix("custom field (").and_then(|name| name.strip_suffix(')'));
            let name = match name.unwrap_or(&title) {
                "issue key" | "work item key" => "key",
                "work type" | "work item type" => "issue type",
                other => other,
            };
            by_name.entry(name.to_owned()).or_default().push(index);
        }
        (by_name.contains_key("key") && by_name.contains_key("summary"))
            .then_some(Self { by_name, count: header.len() })
    }

    fn issue(&self, row: &csv::StringRecord) -> Result<Value> {
        ensure!(
            row.iter().skip(self.count).all(|cell| cell.trim().is_empty()),
            "it has more values than there are columns"
        );
        let mut fields = Map::new();
        for (name, indexes) in &self.by_name {
            let cells = indexes.iter().filter_map(|&index| row.get(index));
            let values: Vec<_> = cells.map(without_formula_guard).filter(|cell| !cell.is_empty()).collect();
            let is_list = values.len() > 1 && !["key", "summary", "issue type", "description"].contains(&name.as_str());
            fields.insert(name.clone(), if is_list { json!(values) } else { json!(values.first()) });
        }
        let mut fields = Value::Object(fields);
        let key =
            super::Key::try_from(fields["key"].as_str().unwrap_or_default().to_owned()).map_err(anyhow::Error::msg)?;
        let parent = if fields["parent key"].is_null() { &fields["parent"] } else { &fields["parent key"] };
        fields["parent"] = json!({"key": parent});
        fields["issuetype"] = json!({"name": fields["issue type"]});
        Ok(json!({"key": key, "fields": fields}))
    }
}

/// Jira puts an apostrophe before a value that a spreadsheet would run as a formula.
fn without_formula_guard(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
