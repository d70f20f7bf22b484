//! Who looks after the repository's git hooks.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::Project;
use crate::git;
use crate::init::draft::Draft;
use crate::source::normalize;

pub enum Hooks {
    /// Husky does, or nobody does yet.
    Husky(Husky),
    /// Git runs the hooks in this folder, which switching Husky on would silence.
    Other(PathBuf),
}

pub struct Husky {
    /// Where the hook scripts go.
    pub folder: PathBuf,
    /// The major version, if Husky is installed or asked for.
    pub version: Option<u32>,
    /// Whether a script in `package.json` switches it on in each clone.
    pub is_prepared: bool,
    /// Whether git runs its hooks in this clone.
    pub is_active: bool,
}

impl Husky {
    /// Before version 9, git runs a hook script itself, as a program.
    pub fn is_legacy(&self) -> bool {
        self.version.is_some_and(|major| major < 9)
    }
}

impl Hooks {
    pub fn of(project: &Project, top: &Path) -> anyhow::Result<Self> {
        let current = normalize(&top.join(git::output(top, &["rev-parse", "--git-path", "hooks"])?));
        let active = match current.file_name().and_then(|name| name.to_str()) {
            Some("_") => current.parent().map(Path::to_owned),
            Some(".husky") => Some(current.clone()),
            _ => None,
        };
        let prepared = prepared_folder(project, top);
        let version = version(project)?;
        let is_shared = !current.starts_with(top) && git::output(top, &["config", "core.hooksPath"]).is_ok();
        // Husky 4 and earlier keep their commands in package.json and their scripts in .git/hooks.
        if version.is_some_and(|major| major < 5)
            || active.is_none() && prepared.is_none() && (is_shared || holds_hooks(&current) || has_rival(project))
        {
            return Ok(Self::Other(current));
        }
        let is_prepared = prepared.is_some();
        let existing = || project.upward().map(|above| above.join(".husky")).find(|folder| folder.is_dir());
        let folder = active.or(prepared).or_else(existing).unwrap_or_else(|| project.root.join(".husky"));
        let is_active = current.starts_with(&folder) && current.is_dir();
        Ok(Self::Husky(Husky { folder, version, is_prepared, is_active }))
    }
}

/// The folder that an install script hands to Husky, which always runs at the repository's top.
fn prepared_folder(project: &Project, top: &Path) -> Option<PathBuf> {
    let call = Regex::new(r#"\bhusky(?: +install| +init)?(?: +(?:"([^"]+)"|([A-Za-z._][^\s&|;)>]*)))?"#)
        .expect("the pattern is valid");
    let mut scripts = project.manifests.iter().flat_map(|(_, manifest)| {
        ["prepare", "postinstall"].into_iter().filter_map(|name| manifest["scripts"][name].as_str())
    });
    let found = scripts.find_map(|script| call.captures(script))?;
    Some(normalize(&top.join(found.get(1).or(found.get(2)).map_or(".husky", |folder| folder.as_str()))))
}

fn version(project: &Project) -> anyhow::Result<Option<u32>> {
    let installed = project.module("husky").map(|folder| Draft::open(folder.join("package.json"))).transpose()?;
    let installed = installed.and_then(|manifest| serde_json::from_str::<serde_json::Value>(manifest.text()).ok());
    let asked_for = project.dependency("husky").map(|(_, range)| range);
    let Some(range) = installed.as_ref().and_then(|it| it["version"].as_str()).or(asked_for) else { return Ok(None) };
    let major = range.trim_start_matches(['^', '~']).split('.').next().and_then(|major| major.parse().ok());
    Ok(Some(major.unwrap_or(9)))
}

fn holds_hooks(folder: &Path) -> bool {
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.path().extension().is_none())
}

/// Another hook manager, even if this clone has not installed its hooks yet.
fn has_rival(project: &Project) -> bool {
    let files = ["lefthook.yml", ".lefthook.yml", ".pre-commit-config.yaml"];
    ["lefthook", "simple-git-hooks"].iter().any(|package| project.dependency(package).is_some())
        || project.upward().any(|above| files.iter().any(|file| above.join(file).is_file()))
}
