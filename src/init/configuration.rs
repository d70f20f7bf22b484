//! The text of a new `pwlint.json`.

use serde_json::{Value, json};

use super::Plan;
use super::survey::{Convention, Documents, Project, Suite};
use crate::report::plural;
use crate::source::relative;

/// Surveys the project, and adds what it saw and what it could not decide to the plan.
pub fn text(project: &Project, Plan { observations, advice, .. }: &mut Plan) -> anyhow::Result<String> {
    let suite = Suite::of(project)?;
    let documents = Documents::of(project)?;
    let mut entries = Vec::new();
    if let Some(package) = project.module("pwlint") {
        let schema = relative(&package.join("schema.json"), &project.root);
        let here = if schema.starts_with("..") { "" } else { "./" };
        entries.push(format!(r#""$schema": {}"#, json!(format!("{here}{schema}"))));
    }
    entries.push(r#""version": 1"#.to_owned());

    let folders = suite.folders.join(", ");
    if !suite.folders.is_empty() {
        observations.push(match suite.tests {
            0 => format!(
                "Found Playwright code in {folders}, but no `test(…)`. Steps of feature files are linted, not listed."
            ),
            tests => format!("Found {} in {folders}.", plural(tests, "test")),
        });
    }
    entries.push(if suite.is_inside_application {
        format!("// The suite. Code elsewhere is not linted.\n\"include\": {}", inline_json(&json!(suite.folders)))
    } else {
        "// The whole project is the suite, so new folders are linted too.\n\"include\": [\".\"]".to_owned()
    });

    let (remark, setting) = match &suite.convention {
        Some(Convention { example, keyed, options }) => (
            format!("Keys such as {example} are on {keyed} of {}.", plural(suite.tests, "test")),
            json!(["error", options]),
        ),
        None => ("Most tests have no Xray key, so none is required.".to_owned(), json!("off")),
    };
    if suite.tests > 0 {
        observations.push(remark);
    }
    let hint =
        if suite.convention.is_none() { "  // Set this to \"error\" to require a key on every test.\n" } else { "" };
    entries.push(format!("\"rules\": {{\n{hint}  \"require-xray-key\": {}\n}}", inline_json(&setting)));

    if let [example, ..] = &documents.doubtful[..] {
        advice.push(format!(
            "Left out {} in folders of designs, such as {example}. Add real test plans to `trace.plans`.",
            plural(documents.doubtful.len(), "document")
        ));
    }
    let mut trace = serde_json::Map::new();
    for (kind, places) in [("tickets", documents.tickets), ("plans", documents.plans)] {
        if !places.is_empty() {
            observations.push(format!("Found {kind} in {}.", places.join(", ")));
            trace.insert(kind.to_owned(), json!(places));
        }
    }
    if !trace.is_empty() {
        entries.push(format!(r#""trace": {}"#, inline_json(&trace.into())));
    }
    Ok(format!("{{\n  {}\n}}\n", entries.join(",\n").replace('\n', "\n  ")))
}

/// JSON spaced as people write it.
fn inline_json(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline_json).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("\"{key}\": {}", inline_json(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        other => other.to_string(),
    }
}
