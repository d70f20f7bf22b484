//! The Claude Code hook that checks each file that an agent edits.

use anyhow::Context;
use jsonc_parser::json;

use super::Gate;
use super::shell::quoted;
use crate::init::Plan;
use crate::init::draft::Draft;
use crate::source::relative;

pub fn wire(gate: Gate, plan: &mut Plan) -> anyhow::Result<()> {
    let project = gate.project;
    let top = project.repository.as_deref().unwrap_or(&project.root);
    let home = project.upward().find(|above| above.join(".claude").is_dir()).unwrap_or(top);
    let draft = Draft::open(home.join(".claude/settings.json"))?;
    // The agent's working folder wanders.
    let folder = match relative(&project.root, home).as_str() {
        "" => String::new(),
        subfolder => format!("/{}", quoted(subfolder)),
    };
    let command = format!("cd \"$CLAUDE_PROJECT_DIR\"{folder} && {} hook", gate.program());

    let (tree, settings) = draft.json()?;
    let entries = settings.object_value_or_create("hooks").and_then(|it| it.array_value_or_create("PostToolUse"));
    let entries =
        entries.with_context(|| format!("`hooks.PostToolUse` in {} is not a list", draft.path().display()))?;
    if entries.to_string().contains("pwlint hook") {
        return Ok(());
    }
    entries.append(json!({ "matcher": "Edit|Write|MultiEdit", "hooks": [{ "type": "command", "command": command }] }));
    plan.changes.extend(draft.change_to(tree.to_string(), "the Claude Code hook")?);
    Ok(())
}
