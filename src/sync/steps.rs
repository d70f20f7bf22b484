//! Xray's manual steps and folder paths, in the shapes that its deployments and versions give them.

use anyhow::Result;
use serde_json::Value;

use super::issue::Issue;
use super::record::Step;
use super::text::{normalized, one_line, to_markdown, wiki};

/// What Xray knows of a Test. `None` is for what was not found out.
#[derive(Default)]
pub struct Details {
    pub folder: Option<String>,
    pub steps: Option<Vec<Step>>,
}

impl Details {
    /// Data Center's custom fields.
    pub fn in_fields(issue: &Issue) -> Result<Self> {
        let folder = issue.folder.as_ref().map(|path| folder_path(path.as_str().unwrap_or_default()));
        let steps = match &issue.steps {
            // An export holds the field's JSON as text.
            Some(Value::String(json)) => read(&serde_json::from_str(&normalized(json)).unwrap_or_default())?,
            Some(steps) => read(steps)?,
            None => None,
        };
        Ok(Self { folder, steps })
    }
}

/// `/Loans/Borrowing`, however its slashes were written.
pub fn folder_path(path: &str) -> String {
    let names = path.split('/').map(|name| one_line(&normalized(name))).filter(|name| !name.is_empty());
    format!("/{}", names.collect::<Vec<_>>().join("/"))
}

/// Reads a list of steps, or an object that holds one as `steps`.
pub fn read(value: &Value) -> Result<Option<Vec<Step>>> {
    let Some(steps) = value.as_array().or(value["steps"].as_array()) else { return Ok(None) };
    let step = |step: &Value| {
        Ok(Step {
            action: part(step, &["action", "step"])?,
            data: part(step, &["data"])?,
            expected: part(step, &["result", "expected result"])?,
        })
    };
    let steps = steps.iter().map(step).collect::<Result<Vec<_>>>()?;
    // A step that calls another Test has no text of its own.
    Ok(Some(steps.into_iter().filter(|step| *step != Step::default()).collect()))
}

/// A part is wiki markup: bare, as `{raw}` or as `{value: {raw}}`, on the step or among its `fields`.
fn part(step: &Value, names: &[&str]) -> Result<String> {
    let fields = [&step["fields"], step].into_iter().filter_map(Value::as_object).flatten();
    let text = fields
        .filter(|(name, _)| names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted)))
        .flat_map(|(_, value)| [value, &value["raw"], &value["value"], &value["value"]["raw"]])
        .find_map(Value::as_str);
    Ok(to_markdown(&wiki::read(&normalized(text.unwrap_or_default()))?))
}
