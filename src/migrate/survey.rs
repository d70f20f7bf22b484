//! The configurations that ESLint would apply to the project's tests, as one list of blocks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::Notes;
use super::eslint::{Block, Reader, load};
use super::pattern::{lowered, raised, spelt};
use super::scope::Scope;
use crate::config::Globs;
use crate::facts::is_source;
use crate::model::looks_like_playwright;
use crate::source::{Disk, EntryKind, Files, relative};
use crate::suite::Suite;

/// Each in the order that ESLint prefers them.
const FLAT: [&str; 6] = [
    "eslint.config.js",
    "eslint.config.mjs",
    "eslint.config.cjs",
    "eslint.config.ts",
    "eslint.config.mts",
    "eslint.config.cts",
];
const LEGACY: [&str; 7] =
    [".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yaml", ".eslintrc.yml", ".eslintrc.json", ".eslintrc", "package.json"];

/// With patterns that start at the folder of `pwlint.json`.
#[derive(Default)]
pub struct Found {
    pub sources: Vec<PathBuf>,
    pub blocks: Vec<Block>,
    pub ignored: Vec<String>,
}

struct Configuration {
    path: PathBuf,
    /// Where its patterns start.
    base: PathBuf,
    content: Value,
    is_flat: bool,
}

impl Configuration {
    /// Whether those above it do not apply in its folder.
    fn is_root(&self) -> bool {
        self.is_flat || self.content["root"] == true
    }
}

pub fn settings(root: &Path, folder: &Path, named: Option<&Path>, notes: &mut Notes) -> anyhow::Result<Found> {
    let suite = Suite::new(&Disk);
    let files = Disk.walk(root, &|_, _| true).with_context(|| format!("cannot read {}", root.display()))?;
    let is_test = |path: &&PathBuf| {
        let is_settings = path.file_name().is_some_and(|name| name.to_string_lossy().contains("eslint"));
        is_source(path) && !is_settings && Disk.source(path).is_ok_and(|it| looks_like_playwright(it.text()))
    };
    let tests: Vec<_> = files.iter().filter(is_test).collect();
    let configurations = match named {
        Some(path) => {
            let content = load(&suite, path, folder)?;
            let is_legacy = !is_source(path) || path.to_string_lossy().contains("eslintrc");
            vec![Configuration { path: path.to_owned(), base: folder.to_owned(), content, is_flat: !is_legacy }]
        }
        None => discover(
            &suite,
            root,
            folder,
            if tests.is_empty() { files.iter().collect() } else { tests.clone() },
            notes,
        )?,
    };
    ensure!(
        !configurations.is_empty(),
        "found no ESLint configuration in or above {}. Name one with --from",
        root.display()
    );

    let mut found = Found::default();
    for (at, Configuration { path, base, content, is_flat }) in configurations.iter().enumerate() {
        let mut reader = Reader::new(&suite, folder, notes);
        if *is_flat {
            reader.flat(content, path, &Scope::everything())?;
        } else {
            reader.legacy(&ignore_file(base), path, &Scope::everything())?;
            reader.legacy(content, path, &Scope::everything())?;
        }
        let moved = |pattern: &str| match base.starts_with(root) {
            true => Some(raised(pattern, &relative(base, root))),
            false => lowered(pattern, &relative(root, base)),
        };
        let inner = configurations[at + 1..].iter().filter(|it| it.is_root() && it.base.starts_with(base));
        let taken_over: Vec<_> = inner.map(|it| raised("**/*", &relative(&it.base, root))).collect();
        let ignored: Vec<_> = reader.ignored.iter().filter_map(|it| moved(it)).map(|it| spelt(&it)).collect();
        let place = |block: Block| Block { scope: block.scope.moved(moved).without(taken_over.clone()), ..block };
        found.blocks.extend(reader.blocks.into_iter().map(place));
        let others: Vec<_> = configurations[at + 1..].iter().map(|it| &it.path).collect();
        let ignored = worth_ignoring(root, ignored, [&tests, &others], &files, notes);
        let reaches = Globs::new(root, &ignored)?;
        found.ignored.extend(ignored);
        for inner in &taken_over {
            let within = Globs::new(root, &[inner])?;
            let hides_a_test = tests.iter().any(|test| within.matches(test) && reaches.matches(test));
            found.ignored.extend(hides_a_test.then(|| format!("!{}", spelt(inner))));
        }
        found.sources.push(path.clone());
    }
    // The last pattern that matches decides, so of equal ones only the last counts.
    let mut seen = BTreeSet::new();
    found.ignored = found.ignored.into_iter().rev().filter(|it| seen.insert(it.clone())).collect();
    found.ignored.reverse();
    Ok(found)
}

/// Those in the folders above `files`, outermost first.
fn discover<'s>(
    suite: &'s Suite<'s>,
    root: &Path,
    folder: &Path,
    files: Vec<&PathBuf>,
    notes: &mut Notes,
) -> anyhow::Result<Vec<Configuration>> {
    let repository = crate::git::root(root);
    let above = files.iter().flat_map(|file| file.ancestors().skip(1)).chain(root.ancestors());
    let folders: BTreeSet<_> = above.filter(|it| repository.as_ref().is_none_or(|top| it.starts_with(top))).collect();
    let first = |base: &Path, names: &[&str]| {
        let has_settings = |path: &Path| Disk.source(path).is_ok_and(|it| it.text().contains("\"eslintConfig\""));
        let mut paths = names.iter().map(|name| base.join(name)).filter(|it| Disk.kind(it) == Some(EntryKind::File));
        paths.find(|path| !path.ends_with("package.json") || has_settings(path))
    };
    let mut all: Vec<Configuration> = Vec::new();
    for base in folders {
        let flat = first(base, &FLAT);
        let mut legacy = first(base, &LEGACY);
        let is_under_flat = flat.is_some() || all.iter().any(|it| it.is_flat && base.starts_with(&it.base));
        if let Some(unused) = legacy.take_if(|_| is_under_flat) {
            let name = relative(&unused, folder);
            notes.left(format!("{name}: ESLint does not read it beside a flat configuration. `--from {name}` does."));
        }
        let is_flat = flat.is_some();
        let Some(path) = flat.or(legacy) else { continue };
        let configuration =
            Configuration { content: load(suite, &path, folder)?, path, base: base.to_owned(), is_flat };
        if configuration.is_root() && root.starts_with(base) {
            all.clear();
        }
        all.push(configuration);
    }
    Ok(all)
}

/// `.eslintignore`, as the configuration that says the same.
fn ignore_file(folder: &Path) -> Value {
    let source = Disk.source(&folder.join(".eslintignore"));
    let lines = source.iter().flat_map(|it| it.text().split(['\n', '\r'])).map(str::trim);
    json!({ "ignorePatterns": lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>() })
}

/// `ignore` turns off every rule, and hides tickets and plans too. So it does not get a pattern that would hide
/// the whole suite, a folder with a configuration of its own, or documents and no tests.
fn worth_ignoring(
    root: &Path,
    patterns: Vec<String>,
    [tests, configurations]: [&[&PathBuf]; 2],
    files: &[PathBuf],
    notes: &mut Notes,
) -> Vec<String> {
    let is_document = |path: &&PathBuf| path.extension().is_some_and(|it| it == "md" || it == "feature");
    let takes_back = patterns.iter().filter(|it| it.starts_with('!') && *it != "!**/*");
    let mut kept: Vec<String> = Vec::new();
    for pattern in &patterns {
        if pattern.starts_with('!') {
            kept.extend((!kept.is_empty()).then(|| pattern.clone()));
            continue;
        }
        let Ok(glob) = Globs::new(root, &Vec::from_iter(std::iter::once(pattern).chain(takes_back.clone()))) else {
            continue;
        };
        let specs = || tests.iter().filter(|path| !path.to_string_lossy().contains(".config."));
        let hidden = specs().filter(|path| glob.matches(path)).count();
        if hidden > 0 && hidden == specs().count() || configurations.iter().any(|path| glob.matches(path)) {
            notes.left(format!("ESLint ignores `{pattern}`. That would turn pwlint off for a whole suite."));
        } else if hidden == 0 && files.iter().filter(is_document).any(|path| glob.matches(path)) {
            notes.left(format!("ESLint ignores `{pattern}`. It has no tests, and may hold tickets or plans."));
        } else {
            kept.push(pattern.clone());
        }
    }
    kept
}
