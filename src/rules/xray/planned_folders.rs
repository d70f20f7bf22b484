//! The Xray folders that plans name, in lines such as `**Xray folder:** /Loans/Borrowing`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use regex_lite::Regex;
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::finding::Place;
use crate::source::{Files, Span, relative};
use crate::sync::folder_path;
use crate::trace::{self, PlanKeys};

/// A label and its value: as a line, a list item, a field of the front matter or a row of two cells.
static FOLDER_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"(?<sure>xray[ _-]?(test )?(repository )?(folder|path)|test repository( folder| path)?)|folder|xray";
    Regex::new(&format!(r#"(?i)^[\s>|*_+#-]*({label})( path)?[\s*_]*[:|][\s*_`"']*(?<value>[^`"|]*[^`"'|*_\s])"#))
        .unwrap()
});

#[derive(Clone)]
pub struct PlannedFolder {
    pub path: String,
    pub place: Place,
}

impl PlannedFolder {
    /// A full stop or a remark may follow the path.
    pub fn names(&self, folder: &str) -> bool {
        let path = self.path.to_lowercase();
        let is_remark =
            |rest: &str| matches!(rest, "" | ".") || [" (", " —", " <!--"].iter().any(|it| rest.starts_with(it));
        path.strip_prefix(&folder.to_lowercase()).is_some_and(is_remark)
    }
}

#[derive(Default)]
pub struct PlannedFolders {
    /// By a scenario's key. Two plans may hold the same one.
    pub by_key: FxHashMap<String, Vec<PlannedFolder>>,
    /// By plan, where it names just one outside its scenarios.
    by_plan: FxHashMap<PathBuf, Option<PlannedFolder>>,
}

impl PlannedFolders {
    pub fn load(config: &Config, files: &dyn Files) -> Result<Self> {
        Self::of(&trace::plan_paths(config, files)?, config, files)
    }

    pub fn of(plans: &[PathBuf], config: &Config, files: &dyn Files) -> Result<Self> {
        let mut folders = Self::default();
        plans.iter().try_for_each(|plan| folders.add(plan, config, files))?;
        Ok(folders)
    }

    pub fn has_read(&self, plan: &Path) -> bool {
        self.by_plan.contains_key(plan)
    }

    pub fn of_whole(&self, plan: &Path) -> Option<&PlannedFolder> {
        self.by_plan.get(plan)?.as_ref()
    }

    fn add(&mut self, plan: &Path, config: &Config, files: &dyn Files) -> Result<()> {
        let source =
            Arc::new(files.source(plan).with_context(|| format!("cannot read {}", relative(plan, &config.root)))?);
        let mut start = 0;
        let mut named = Vec::new();
        for line in source.text().split_inclusive(['\n', '\r']) {
            let place =
                |span: std::ops::Range<usize>| Place::new(&source, Span::from(start + span.start..start + span.end));
            named.extend(folder_in(line).map(|(path, span)| PlannedFolder { path, place: place(span) }));
            start += line.len();
        }
        let scenarios = if named.is_empty() { Vec::new() } else { PlanKeys::of(&source, config)?.scenarios };
        let scenario_at = |folder: &PlannedFolder| {
            let index =
                scenarios.partition_point(|(_, extent)| extent.start <= folder.place.span.start).checked_sub(1)?;
            scenarios[index].1.contains(folder.place.span).then_some(index)
        };
        let own: FxHashMap<_, _> = named.iter().filter_map(|folder| Some((scenario_at(folder)?, folder))).collect();
        let general: Vec<_> = named.iter().filter(|folder| scenario_at(folder).is_none()).collect();
        let only = general.first().copied().filter(|_| general.len() == 1);
        for (index, (keys, extent)) in scenarios.iter().enumerate() {
            let above = general[..general.partition_point(|folder| folder.place.span.start < extent.start)].last();
            let Some(folder) = own.get(&index).or(above).copied().or(only) else { continue };
            keys.iter().for_each(|key| self.by_key.entry(key.clone()).or_default().push(folder.clone()));
        }
        self.by_plan.insert(plan.to_owned(), only.filter(|_| own.is_empty()).cloned());
        Ok(())
    }
}

fn folder_in(line: &str) -> Option<(String, std::ops::Range<usize>)> {
    // A label is short, and most lines can be passed over without the pattern.
    let head = line[..line.floor_char_boundary(60)].to_ascii_lowercase();
    let found = ["folder", "xray", "repository"]
        .iter()
        .any(|word| head.contains(word))
        .then(|| FOLDER_LINE.captures(line))??;
    let value = found.name("value")?;
    // A bare "Folder:" may be one on disk, and a table's header has another heading for a value.
    let is_sure = found.name("sure").is_some() && line.matches('|').count() <= 3;
    let is_unset = ["tbd", "n/a", "none", "-"].contains(&&*value.as_str().to_lowercase());
    let path = folder_path(&value.as_str().replace(" > ", "/").replace(" › ", "/"));
    let path = path.strip_prefix("/Test Repository/").map_or_else(|| path.clone(), folder_path);
    (!is_unset && (is_sure || value.as_str().starts_with('/'))).then_some((path, value.range()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_read_however_it_is_labelled() {
        for line in [
            "**Xray folder:** `/Loans/My Books` (new)\r",
            "- **Xray Folder**: Loans / My Books\n",
            "xrayFolder: '/Loans/My Books/'",
            "| Test Repository Path | Test Repository > Loans > My Books |",
            "Folder: /Loans/My Books",
        ] {
            assert_eq!(folder_in(line).map(|(path, _)| path).as_deref(), Some("/Loans/My Books"), "{line}");
        }
        for line in [
            "**Folder:** tests/loans",
            "**Xray:** LIB-1",
            "| Xray folder | Key | Title |",
            "Xray folder: TBD",
            "Open the folder: /a",
        ] {
            assert!(folder_in(line).is_none(), "{line}");
        }
    }
}
