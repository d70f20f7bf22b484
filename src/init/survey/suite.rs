//! Where the suite is.

use std::path::Path;

use serde_json::json;

use super::keys::{self, Convention};
use super::{Project, has_extension, outermost, up_to_folder};
use crate::check;
use crate::config::Globs;
use crate::init::{parse_config, with_job};
use crate::source::{Disk, EntryKind, Files, relative};

const SUITE_FOLDERS: [&str; 8] =
    ["e2e", "e2e-tests", "test", "tests", "__tests__", "playwright", "specs", "integration"];
/// Top folders that only hold packages.
const PACKAGE_FOLDERS: [&str; 3] = ["apps", "packages", "projects"];
const CODE: [&str; 10] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte"];

pub struct Suite {
    /// Paths and globs that cover all Playwright code.
    pub folders: Vec<String>,
    /// Whether most of the project's code is something else.
    pub is_inside_application: bool,
    pub tests: usize,
    pub convention: Option<Convention>,
}

impl Suite {
    pub fn of(project: &Project) -> anyhow::Result<Self> {
        let any_key = json!({ "rules": { "require-xray-key": ["error", { "pattern": keys::ANY }] } });
        let (tests, outcome) = with_job(&parse_config(&project.root, &any_key.to_string())?, check::list)?;
        let folders = outermost(outcome.files.iter().map(|file| place_of(&relative(file.path(), &project.root))));

        let suite = Globs::new(&project.root, &folders)?;
        let code = Disk.walk(&project.root, &|path, kind| kind == EntryKind::Folder || has_extension(path, &CODE))?;
        let inside = code.iter().filter(|path| suite.matches(path)).count();
        let is_inside_application = inside > 0 && inside * 2 < code.len();
        Ok(Self { folders, is_inside_application, tests: tests.len(), convention: Convention::of(&tests) })
    }
}

/// Wide enough that the file's future neighbours are covered too.
fn place_of(file: &str) -> String {
    let mut folders = file.match_indices('/').map(|(at, _)| &file[..at]);
    let outer = folders.clone().find(|folder| !PACKAGE_FOLDERS.contains(folder)).or_else(|| folders.next());
    match up_to_folder(file, &SUITE_FOLDERS).or(outer) {
        Some(folder) => folder.to_owned(),
        None => format!("./*.{}", Path::new(file).extension().unwrap_or_default().display()),
    }
}
