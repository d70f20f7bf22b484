//! `pwlint init`.

mod documents;
mod survey;
mod wiring;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use pwlint::source::{Disk, Files};

use crate::project::{Project, Run, run, succeeds};
use crate::repository::{git, isolate_git};

const MANIFEST: &str =
    "{\n  \"private\": true,\n  \"devDependencies\": { \"husky\": \"^9.1.7\", \"pwlint\": \"0.1.0\" }\n}\n";

const XPATH: &str = "import { test } from '@playwright/test';
test('the shelf opens', async ({ page }) => { await page.locator('//a').click(); });\n";

/// A git repository with a package, and then these files.
fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::new(&[&[("package.json", MANIFEST)], files].concat());
    git(&project, "init -q");
    project
}

fn attempt(project: &Project, folder: &str, options: &[&str]) -> Run {
    let mut command = project.command(&[&["init"], options].concat());
    run(isolate_git(&mut command).current_dir(project.root().join(folder)))
}

/// Runs `init` in a folder and returns what it printed, having checked that a second run changes nothing.
#[track_caller]
fn init_in(project: &Project, folder: &str, options: &[&str]) -> String {
    let first = succeeds(attempt(project, folder, options));
    let after_first = contents(project);
    assert_eq!(attempt(project, folder, options).status, 0);
    assert_eq!(contents(project), after_first, "the second run changed something");
    first.stdout
}

#[track_caller]
fn init(project: &Project, options: &[&str]) -> String {
    init_in(project, ".", options)
}

fn contents(project: &Project) -> BTreeMap<PathBuf, String> {
    let files =
        Disk.walk(project.root(), &|_, _| true).unwrap().into_iter().chain([project.root().join(".git/config")]);
    files.filter_map(|path| Some((path.clone(), fs::read(path).ok()?.escape_ascii().to_string()))).collect()
}

#[test]
fn a_dry_run_shows_every_change_and_makes_none() {
    let project = repository(&[("tests/shelf.spec.ts", XPATH)]);
    let before = contents(&project);
    insta::assert_snapshot!(init(&project, &["--dry-run", "--yes", "--agent"]));
    assert_eq!(contents(&project), before);
}

#[test]
fn without_a_terminal_the_baseline_needs_yes() {
    let project = repository(&[("tests/shelf.spec.ts", XPATH)]);
    assert!(init(&project, &[]).contains("Run `pwlint check --update-baseline`"));
    assert_eq!(project.run(&["check"]).status, 1);
    init(&project, &["--yes"]);
    assert_eq!(project.run(&["check"]).status, 0);
}

#[test]
fn a_later_run_does_not_accept_new_faults() {
    let project = repository(&[("tests/shelf.spec.ts", XPATH)]);
    init(&project, &["--yes"]);
    project.write("tests/new.spec.ts", XPATH);
    assert!(init(&project, &["--yes"]).contains("Nothing to change."));
    assert_eq!(
        project.run(&["check", "--only", "no-xpath", "--format", "json"]).findings(),
        ["tests/new.spec.ts:2 no-xpath"]
    );
}

#[test]
fn a_run_below_the_package_sets_the_whole_package_up() {
    let project = repository(&[("tests/a/shelf.spec.ts", XPATH), ("tests/b/shelf.spec.ts", XPATH)]);
    init_in(&project, "tests/a", &["--yes"]);
    assert!(project.has("pwlint.json") && !project.has("tests/a/pwlint.json"));
    assert_eq!(project.run(&["check"]).status, 0);
}

#[test]
fn a_damaged_file_is_named_and_nothing_is_written() {
    let deep = "[".repeat(50_000);
    for (path, content) in [
        ("package.json", &b"{ \"name\": \"a\" \"private\": true }"[..]),
        ("package.json", b"[]"),
        ("package.json", deep.as_bytes()),
        ("package.json", b"{ \"scripts\": [] }"),
        ("package.json", b"{ \"description\": \"caf\xe9\" }"),
        ("pwlint.json", b"{ \"rulez\": {} }"),
        (".claude/settings.json", b"{ \"hooks\": { \"PostToolUse\": 1 } }"),
    ] {
        let project = repository(&[("tests/shelf.spec.ts", XPATH)]);
        project.write(path, content);
        let before = contents(&project);
        let run = attempt(&project, ".", &["--yes", "--agent"]);
        assert_eq!(run.status, 2, "{path}: {}", run.stdout);
        assert!(run.stderr.contains(path), "{}", run.stderr);
        assert_eq!(contents(&project), before);
    }
}

#[test]
fn outside_git_and_npm_it_does_what_it_can_and_says_what_is_left() {
    let project = Project::new(&[("tests/shelf.spec.ts", XPATH)]);
    let said = init(&project, &["--yes"]);
    assert!(said.contains("no package.json") && said.contains("git init"), "{said}");
    assert!(!project.has("package.json") && !project.has(".husky"));
    assert_eq!(project.run(&["check"]).status, 0);
}
