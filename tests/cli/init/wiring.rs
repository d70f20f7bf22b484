//! What `init` adds to scripts, hooks and workflows, and what it keeps.

use std::fs;

use serde_json::{Value, json};

use super::{MANIFEST, init, init_in, repository};
use crate::node;
use crate::project::Project;
use crate::repository::git;

const HOOK: &str = "node_modules/.bin/pwlint check --staged";
const WORKFLOW: &str = ".github/workflows/pwlint.yml";

fn json_in(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

/// [`MANIFEST`] with these fields set.
fn manifest(fields: Value) -> String {
    let mut manifest: Value = serde_json::from_str(MANIFEST).unwrap();
    manifest.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    manifest.to_string()
}

fn install_husky(project: &Project) {
    for file in ["package.json", "bin.js", "index.js", "husky"] {
        project
            .write(&format!("node_modules/husky/{file}"), fs::read(node::modules().join("husky").join(file)).unwrap());
    }
}

#[test]
fn package_json_keeps_its_formatting() {
    let before = "\u{feff}{\r\n\t\"files\": [\"a\",\"b\"],\r\n\t\"author\" : \"\\u00e9\",\r\n\t\"scripts\": {\r\n\t\t\"test\": \"x\"\r\n\t}\r\n}";
    let project = repository(&[("package.json", before)]);
    init(&project, &[]);
    assert_eq!(project.read("package.json"), before.replace("\"x\"", "\"x\",\r\n\t\t\"lint\": \"pwlint check\""));
}

#[test]
fn existing_scripts_are_extended() {
    for (before, lint) in [
        (json!({ "lint": "eslint ." }), "pwlint check && eslint ."),
        (json!({ "lint": "cd app && eslint \"src/**\"" }), "pwlint check && cd app && eslint \"src/**\""),
        (json!({ "lint": "eslint . || true" }), "pwlint check && (eslint . || true)"),
        (json!({ "lint": "tsc; eslint ." }), "pwlint check && (tsc; eslint .)"),
        (json!({ "lint": "pwlint trace" }), "pwlint check && pwlint trace"),
        (json!({ "lint": "eslint .", "other": "pwlint" }), "pwlint check && eslint ."),
        (json!({ "lint": "eslint . && npx pwlint e2e" }), "eslint . && npx pwlint e2e"),
        (json!({ "lint": "run-s lint:*", "lint:e2e": "pwlint" }), "run-s lint:*"),
    ] {
        let project = repository(&[("package.json", &manifest(json!({ "scripts": before })))]);
        init(&project, &[]);
        assert_eq!(json_in(&project, "package.json")["scripts"]["lint"], lint);
    }
    for (before, after) in [("tsc", "tsc && (husky || true)"), ("husky 2>/dev/null", "husky 2>/dev/null")] {
        let project = repository(&[("package.json", &manifest(json!({ "scripts": { "prepare": before } })))]);
        init(&project, &[]);
        assert_eq!(json_in(&project, "package.json")["scripts"]["prepare"], after);
        assert!(project.has(".husky/pre-commit"));
    }
}

#[test]
fn an_existing_hook_gains_a_line_that_is_sure_to_run() {
    for (before, after) in [
        ("npx lint-staged\n", "npx lint-staged\nHOOK\n"),
        ("npm test", "npm test\nHOOK\n"),
        ("# pwlint check\nnpm test\r\n", "# pwlint check\nnpm test\r\nHOOK\n"),
        (
            "#!/bin/sh\n. ~/.nvm/nvm.sh\nnpm test\nexit 0\n",
            "#!/bin/sh\n. ~/.nvm/nvm.sh\nHOOK || exit\nnpm test\nexit 0\n",
        ),
        ("cd app\nnpm test\n", "HOOK || exit\ncd app\nnpm test\n"),
        ("tsc && npm test\n", "HOOK || exit\ntsc && npm test\n"),
        ("npx pwlint --staged\n", "npx pwlint --staged\n"),
    ] {
        let project = repository(&[(".husky/pre-commit", before)]);
        init(&project, &[]);
        assert_eq!(project.read(".husky/pre-commit"), after.replace("HOOK", HOOK));
    }
}

#[test]
fn lint_staged_that_runs_pwlint_is_enough() {
    let in_manifest = manifest(json!({ "lint-staged": { "*.ts": ["prettier --write", "pwlint check"] } }));
    for setting in [("package.json", &*in_manifest), (".lintstagedrc.yml", "'*.ts': pwlint check\n")] {
        let project = repository(&[(".husky/pre-commit", "npx lint-staged\n"), setting]);
        init(&project, &[]);
        assert_eq!(project.read(".husky/pre-commit"), "npx lint-staged\n");
    }
}

#[test]
fn husky_is_switched_on_in_the_folder_that_the_project_chose() {
    let project =
        repository(&[("package.json", &manifest(json!({ "scripts": { "prepare": "husky .config/hooks" } })))]);
    install_husky(&project);
    init(&project, &[]);
    assert_eq!(git(&project, "config core.hooksPath"), ".config/hooks/_\n");
    assert_eq!(project.read(".config/hooks/pre-commit"), format!("{HOOK}\n"));
}

#[test]
fn an_older_husky_gets_a_script_that_git_can_run() {
    let project = repository(&[("package.json", &MANIFEST.replace("^9.1.7", "^8.0.3"))]);
    init(&project, &[]);
    assert_eq!(json_in(&project, "package.json")["scripts"]["prepare"], "husky install || true");
    assert_eq!(project.read(".husky/pre-commit"), format!("#!/usr/bin/env sh\n{HOOK}\n"));
    git(&project, "add .husky");
    assert!(cfg!(windows) || git(&project, "ls-files --stage").starts_with("100755"));
}

#[test]
fn without_husky_no_script_calls_it() {
    let project = repository(&[("package.json", "{}"), ("pnpm-lock.yaml", "")]);
    let said = init(&project, &[]);
    assert!(said.contains("pnpm add -D husky") && said.contains("pwlint is not in package.json"), "{said}");
    assert_eq!(json_in(&project, "package.json"), json!({ "scripts": { "lint": "pwlint check" } }));
    assert_eq!(project.read(".husky/pre-commit"), "pwlint check --staged\n");
}

#[test]
fn other_hooks_are_not_silenced_by_switching_husky_on() {
    for other in [".git/hooks/pre-push", "lefthook.yml"] {
        let project = repository(&[(other, "")]);
        install_husky(&project);
        assert!(init(&project, &[]).contains(HOOK));
        assert_eq!(git(&project, "config --default unset core.hooksPath"), "unset\n");
        assert_eq!(json_in(&project, "package.json")["scripts"]["prepare"], Value::Null);
    }
}

#[test]
fn each_package_of_a_workspace_gets_its_own_line_and_workflow() {
    let project =
        repository(&[("package-lock.json", "{}"), ("e2e-admin/package.json", "{}"), ("e2e/package.json", "{}")]);
    project.write("package.json", manifest(json!({ "scripts": { "prepare": "husky" } })));
    init_in(&project, "e2e-admin", &[]);
    init_in(&project, "e2e", &[]);
    assert_eq!(project.read(".husky/pre-commit").matches(&format!(" && ../{HOOK})")).count(), 2);
    assert_eq!(json_in(&project, "e2e/package.json"), json!({ "scripts": { "lint": "pwlint check" } }));
    assert!(project.has(".github/workflows/pwlint-e2e-admin.yml"));
    insta::assert_snapshot!(project.read(".github/workflows/pwlint-e2e.yml"));

    init(&project, &[]);
    assert!(project.read(".husky/pre-commit").lines().any(|line| line.starts_with(HOOK)) && project.has(WORKFLOW));
}

#[test]
fn the_workflow_installs_with_the_projects_package_manager() {
    let cases: [(&[_], _, _); 6] = [
        (&[], "run: npm install --ignore-scripts", "prepare"),
        (&[("package-lock.json", "{}")], "run: npm ci", "prepare"),
        (&[("pnpm-lock.yaml", "")], "run: pnpm install --frozen-lockfile", "prepare"),
        (&[("yarn.lock", "# yarn lockfile v1\n")], "run: yarn install --frozen-lockfile", "prepare"),
        (&[("yarn.lock", "\n__metadata:\n"), (".pnp.cjs", "")], "run: yarn pwlint check", "postinstall"),
        (&[("bun.lock", "{}")], "run: bun install --frozen-lockfile", "prepare"),
    ];
    for (files, step, script) in cases {
        let project = repository(files);
        init(&project, &[]);
        assert!(project.read(WORKFLOW).contains(step), "{step}");
        assert_eq!(json_in(&project, "package.json")["scripts"][script], "husky || true");
        // .ci/run installs actionlint.
        match std::process::Command::new("actionlint").arg(WORKFLOW).current_dir(project.root()).output() {
            Ok(output) => assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout)),
            Err(error) => assert!(std::env::var_os("CI").is_none(), "cannot run actionlint: {error}"),
        }
    }
}

#[test]
fn existing_workflows_are_kept() {
    let theirs = "name: pwlint\njobs:\n  pwlint:\n    steps:\n      - run: npm test\n";
    let project = repository(&[(WORKFLOW, theirs)]);
    init(&project, &[]);
    assert_eq!(project.read(WORKFLOW), theirs);
    assert!(project.read(".github/workflows/pwlint-2.yml").contains("upload-sarif"));

    let project = repository(&[(".github/workflows/ci.yaml", &theirs.replace("npm test", "npx pwlint"))]);
    init(&project, &[]);
    assert!(!project.has(WORKFLOW));

    for step in ["npm install -g pwlint", "npx pwlint --version", "npx pwlint migrate --dry-run"] {
        let project = repository(&[(".github/workflows/ci.yaml", &theirs.replace("npm test", step))]);
        init(&project, &[]);
        assert!(project.has(WORKFLOW), "`{step}` is no gate");
    }

    let project = repository(&[(".gitlab-ci.yml", "")]);
    assert!(init(&project, &[]).contains("--format gitlab") && !project.has(".github"));
}

#[test]
fn a_workflow_is_read_whatever_its_line_ends() {
    for end in ["\r\n", "\r"] {
        let theirs = "# pwlint check\njobs:\n  lint:\n    steps:\n      - run: npx pwlint check\n".replace('\n', end);
        let ticket =
            ("tickets/LIB-1.md", "# LIB-1 Shelves\n\n## Acceptance criteria\n\n1. It shows \"Three books\".\n");
        let project = repository(&[(".github/workflows/ci.yml", &theirs), ticket]);
        init(&project, &[]);
        assert!(!project.has(WORKFLOW), "{end:?}");
        assert_eq!(
            project.read(".github/workflows/ci.yml"),
            theirs.replace("npx pwlint check", "npx pwlint check --trace")
        );
    }
}

#[test]
fn the_agent_hook_joins_the_existing_ones() {
    let theirs = json!({ "matcher": "Write", "hooks": [{ "type": "command", "command": "prettier" }] });
    let settings = json!({ "model": "any", "hooks": { "PostToolUse": [theirs] } });
    let project = repository(&[(".claude/settings.json", &format!("{settings:#}"))]);
    init(&project, &[]);
    assert_eq!(json_in(&project, ".claude/settings.json"), settings);

    init(&project, &["--agent"]);
    let command = "cd \"$CLAUDE_PROJECT_DIR\" && node_modules/.bin/pwlint hook";
    let ours = json!({ "matcher": "Edit|Write|MultiEdit", "hooks": [{ "type": "command", "command": command }] });
    let expected = json!({ "model": "any", "hooks": { "PostToolUse": [theirs, ours] } });
    assert_eq!(json_in(&project, ".claude/settings.json"), expected);
}
