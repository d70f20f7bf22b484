//! The scripts in `package.json`: `lint`, and the one that switches Husky on in each clone.

use anyhow::Context;
use jsonc_parser::cst::CstObject;
use serde_json::Value;

use super::Gate;
use super::shell::{runs_pwlint, runs_trace};
use crate::init::Plan;
use crate::init::draft::Draft;
use crate::init::survey::{Hooks, Husky, Manager, Project};
use crate::source::relative;

pub fn wire(gate: Gate, hooks: Option<&Hooks>, plan: &mut Plan) -> anyhow::Result<()> {
    let Some(manifest) = gate.project.manifest() else {
        plan.advice.push("There is no package.json here for a lint script. Run `pwlint init` beside one.".into());
        return Ok(());
    };
    let mut edits = Vec::from_iter(lint(gate, &manifest["scripts"]));
    if let Some(Hooks::Husky(husky)) = hooks {
        edits.extend(prepare(gate.project, manifest, husky, plan));
    }
    if edits.is_empty() {
        return Ok(());
    }

    let draft = Draft::open(gate.project.root.join("package.json"))?;
    let (tree, top) = draft.json()?;
    let scripts = top.object_value_or_create("scripts");
    let scripts = scripts.with_context(|| format!("`scripts` in {} is not an object", draft.path().display()))?;
    edits.iter().for_each(|(name, command)| set(&scripts, name, command));
    let purpose: Vec<_> = edits.iter().map(|(name, _)| format!("the {name} script")).collect();
    plan.changes.extend(draft.change_to(tree.to_string(), &purpose.join(" and "))?);
    Ok(())
}

fn set(scripts: &CstObject, name: &str, command: &str) {
    match scripts.get(name) {
        Some(script) => script.set_value(command.into()),
        None => drop(scripts.append(name, command.into())),
    }
}

fn script<'a>(scripts: &'a Value, name: &str) -> Option<&'a str> {
    scripts[name].as_str().filter(|command| !command.trim().is_empty())
}

/// The script to write, by name, if `lint` does not do the whole job yet.
fn lint<'a>(gate: Gate, scripts: &'a Value) -> Option<(&'a str, String)> {
    let ours = format!("pwlint {}", gate.arguments());
    let Some(existing) = script(scripts, "lint") else { return Some(("lint", ours)) };
    let is_reached = |name: &str| {
        let mut words = existing.split([' ', '"', '\'', '&', ';']).map(|word| word.trim_start_matches("npm:"));
        let names = |word: &str| word == name || word.ends_with('*') && name.starts_with(word.trim_end_matches('*'));
        ["lint", "prelint", "postlint"].contains(&name) || words.any(names)
    };
    let all = scripts.as_object()?.iter().filter_map(|(name, command)| Some((name.as_str(), command.as_str()?)));
    let reached: Vec<_> = all.filter(|(name, _)| is_reached(name)).collect();
    let Some(&(name, command)) = reached.iter().find(|(_, command)| runs_pwlint(command)) else {
        // Ours goes first, so that `npm run lint -- --fix` still hands its arguments to the old command.
        let could_mask_failure = existing.contains("||") || existing.replace("&&", "").contains([';', '&']);
        let existing = if could_mask_failure { format!("({existing})") } else { existing.to_owned() };
        return Some(("lint", format!("{ours} && {existing}")));
    };
    let updated = gate.brought_up_to_date(command);
    let is_traced = reached.iter().any(|(_, command)| runs_trace(command));
    (updated != command && !is_traced).then_some((name, updated))
}

/// The script to write, by name, if Husky is a dependency that no script switches on.
fn prepare(project: &Project, manifest: &Value, husky: &Husky, plan: &mut Plan) -> Option<(&'static str, String)> {
    let top = project.repository.as_ref()?;
    if husky.is_prepared || project.dependency("husky").is_none() {
        return None;
    }
    let name = if project.manager == Manager::Yarn { "postinstall" } else { "prepare" };
    if project.manager == Manager::Yarn && manifest["private"] != true {
        // `postinstall` would also run for those who install this package.
        plan.advice.push("Yarn does not run `prepare`, so run `yarn husky` once in each clone.".into());
        return None;
    }
    let mut ours = if husky.is_legacy() { "husky install" } else { "husky" }.to_owned();
    match relative(&husky.folder, top) {
        folder if folder == ".husky" => {}
        // Only double quotes work in both sh and cmd.exe, and in sh they do not tame these.
        folder if folder.contains(['"', '$', '`', '\\', '%']) => {
            plan.advice.push(format!("Add a `{name}` script that runs Husky for {folder}."));
            return None;
        }
        folder => ours += &format!(" \"{folder}\""),
    }
    if project.root != *top {
        ours = format!("cd {} && {ours}", relative(top, &project.root));
    }
    // An install without development dependencies, as for production, runs this script too.
    ours += " || true";
    Some(match script(&manifest["scripts"], name) {
        Some(existing) if existing.contains("cd ") => (name, format!("({existing}) && ({ours})")),
        Some(existing) => (name, format!("{existing} && ({ours})")),
        None => (name, ours),
    })
}
