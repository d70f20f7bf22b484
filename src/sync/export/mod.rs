//! Reads Jira's CSV and JSON exports. Each is first brought into the shape that the REST API gives.

mod json;
mod table;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::JiraSettings;
use super::issue::{CustomFields, Issue};
use crate::source::Source;

pub fn read(source: &Source, settings: &JiraSettings, notes: &mut Vec<String>) -> Result<Vec<Issue>> {
    ensure!(!source.is_lossy(), "it is not UTF-8. Export it again, or save it as \"CSV UTF-8\"");
    let text = source.text().trim_start();
    let (issues, names) = match text.chars().next() {
        Some('{' | '[') => json::read(text)?,
        Some('<') => bail!("it is XML or HTML. Export the issues as CSV or JSON"),
        _ => table::read(source.text())?,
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
