//! Issues as CSV, straight from Jira or saved again by a spreadsheet.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::sync::Key;
use crate::sync::issue::FieldNames;
use crate::sync::text::one_line;

/// How far down the header may be, below a title that somebody added in a spreadsheet.
const ROWS_ABOVE_HEADER: usize = 20;
/// Jira's own fields, which have one value each.
const BUILT_IN: [&str; 6] = ["key", "summary", "issue type", "description", "parent", "parent key"];

pub fn read(text: &str) -> Result<(Vec<Value>, FieldNames)> {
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
    /// Jira repeats a column for each value of a field, so the order of those columns is that of the values.
    by_name: BTreeMap<String, Vec<usize>>,
    count: usize,
}

impl Columns {
    fn of(header: &csv::StringRecord) -> Option<Self> {
        let mut columns: Vec<_> = header.iter().map(field_of).zip(0..).collect();
        // "Issue key" goes before "Key", and "Description" before "Custom field (Description)", wherever they stand.
        columns.sort();
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for ((name, _), index) in columns {
            let indexes = by_name.entry(name.clone()).or_default();
            if indexes.is_empty() || !BUILT_IN.contains(&&*name) {
                indexes.push(index);
            }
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
            fields.insert(name.clone(), if values.len() > 1 { json!(values) } else { json!(values.first()) });
        }
        let mut fields = Value::Object(fields);
        let key = Key::try_from(fields["key"].as_str().unwrap_or_default().to_owned()).map_err(anyhow::Error::msg)?;
        let parent = if fields["parent key"].is_null() { &fields["parent"] } else { &fields["parent key"] };
        fields["parent"] = json!({"key": parent});
        fields["issuetype"] = json!({"name": fields["issue type"]});
        Ok(json!({"key": key, "fields": fields}))
    }
}

/// The field that a column's title names, and the title's rank among others for that field.
fn field_of(title: &str) -> (String, u8) {
    let title = one_line(&title.nfkc().collect::<String>().replace('_', " ")).to_lowercase();
    let custom = title.strip_prefix("custom field (").and_then(|name| name.strip_suffix(')'));
    let (name, rank) = match custom.unwrap_or(&title) {
        "issue key" | "work item key" => ("key", 0),
        "work type" | "work item type" => ("issue type", 0),
        other => (other, 1),
    };
    (name.to_owned(), if custom.is_some() { 2 } else { rank })
}

/// Jira puts an apostrophe before a value that a spreadsheet would run as a formula.
fn without_formula_guard(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
