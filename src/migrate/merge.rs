//! Adds to `pwlint.json`. Nothing that it holds is changed, so a second run has nothing to do.

use std::collections::BTreeSet;

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject};
use serde_json::{Value, json};

use super::Notes;
use super::translate::Layer;
use crate::init::Draft;
use crate::rules;

/// The file's new text. `layers` starts with the top level.
pub fn merge(draft: &Draft, layers: Vec<Layer>, ignored: &[String], notes: &mut Notes) -> anyhow::Result<String> {
    let (tree, top) = draft.json()?;
    let before = tree.to_serde_value().unwrap_or_default();
    if !draft.exists() {
        top.append("version", 1.into());
    }
    for pattern in ignored.iter().filter(|it| !before["ignore"].as_array().is_some_and(|all| all.contains(&json!(it))))
    {
        top.array_value_or_set("ignore").append(pattern.into());
    }

    // A rule that the top level sets in its own way is the user's decision, and no new override may undo it.
    let from_eslint = |name: &str| layers[0].rules.get(name).map(|choice| choice.to_json());
    let names = layers.iter().flat_map(|layer| layer.rules.keys().copied());
    let is_decided = |name: &&str| setting(&before, name).is_some_and(|own| Some(own) != from_eslint(name).as_ref());
    let decided: BTreeSet<_> = names.filter(is_decided).collect();

    // New overrides go before the user's own, which so still win.
    let mut next = 0;
    for Layer { files, rules } in &layers {
        let entries = top.array_value("overrides").map(|array| array.elements()).unwrap_or_default();
        let has_files = |entry: &CstNode| entry.to_serde_value().is_some_and(|it| it["files"] == json!(files));
        let mut owner = match entries.iter().skip(next).position(has_files) {
            Some(skipped) => {
                next += skipped + 1;
                entries[next - 1].as_object()
            }
            None => files.is_none().then(|| top.clone()),
        };
        let existing = owner.as_ref().and_then(CstObject::to_serde_value).unwrap_or_default();
        for (&name, choice) in rules {
            let wanted = choice.to_json();
            match setting(&existing, name).or_else(|| setting(&before, name).filter(|_| decided.contains(name))) {
                Some(own) if *own == wanted => {}
                Some(own) => {
                    let scope = files.as_ref().map_or(String::new(), |files| format!(" for `{}`", files.join("`, `")));
                    notes
                        .left(format!("`{name}`: ESLint has {wanted}{scope}, but pwlint.json has {own} and keeps it."));
                }
                None => {
                    if owner.is_none() {
                        let entry = input(&json!({ "files": files }));
                        owner = top.array_value_or_set("overrides").insert(next, entry).as_object();
                        next += 1;
                    }
                    owner.iter().for_each(|it| drop(it.object_value_or_set("rules").append(name, input(&wanted))));
                }
            }
        }
    }
    let text = tree.to_string();
    Ok(if draft.exists() { text } else { text.trim_end().to_owned() + "\n" })
}

/// What the `rules` of `owner` say of a rule, under its own name or under ESLint's.
fn setting<'v>(owner: &'v Value, name: &str) -> Option<&'v Value> {
    let mut entries = owner["rules"].as_object()?.iter();
    entries.find(|(key, _)| rules::named(key).iter().any(|rule| rule.name == name)).map(|(_, value)| value)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => CstInputValue::Bool(*truth),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
