//! From an existing suite to refused commits.

use std::path::Path;

use super::{attempt, pack, succeed};
use crate::project::Project;

const INSTALL: &str =
    r#"npm pack --ignore-scripts --pack-destination vendor "$MODULES/husky"; npm install -D ./vendor/*.tgz"#;

fn spec(key: u32, locator: &str) -> String {
    format!(
        "import {{ expect, test }} from '@playwright/test';\n\n\
         test('[LIB-{key}] shelf {key} is shown', async ({{ page }}) => {{\n  await expect(page.{locator}).toContainText('{key}');\n}});\n"
    )
}

fn good(key: u32) -> String {
    spec(key, "getByRole('table')")
}

fn bad(key: u32) -> String {
    spec(key, "locator('//table')")
}

/// A repository with a suite and one old fault in `folder`, after the two commands and a commit.
fn gated(folder: &str) -> Project {
    let project = Project::new(&[(".gitignore", "node_modules\n")]);
    project.write(&format!("{folder}/package.json"), "{\n  \"name\": \"library\",\n  \"private\": true\n}\n");
    project.write(&format!("{folder}/tests/shelf.spec.ts"), good(1));
    project.write(&format!("{folder}/tests/legacy.spec.ts"), bad(2));
    pack("--binary", Path::new(env!("CARGO_BIN_EXE_pwlint")), &project.root().join(folder).join("vendor"));
    succeed(&project, &format!("git init -q; cd '{folder}'; {INSTALL}; npx --no -- pwlint init --yes"));
    succeed(&project, "git add -A; git commit -m 'Add the gate'");
    project
}

#[track_caller]
fn assert_refused(project: &Project, line: &str, file: &str) {
    let run = attempt(project, line);
    let shown = run.stdout + &run.stderr;
    assert_eq!(run.status, 1, "{shown}");
    assert!(shown.contains("no-xpath") && shown.contains(&format!("{file}:4")), "{shown}");
    assert!(!shown.contains("legacy.spec.ts"), "{shown}");
}

#[test]
fn a_commit_is_judged_by_what_is_staged() {
    let project = gated(".");
    succeed(&project, "npm run lint");
    assert!(project.read("pwlint.json").contains(r#""$schema": "./node_modules/pwlint/schema.json""#));
    assert!(project.read("node_modules/pwlint/schema.json").contains("require-xray-key"));

    project.write("tests/new.spec.ts", bad(3));
    assert_refused(&project, "npm run lint", "tests/new.spec.ts");
    assert_refused(&project, "git add -A; git commit -m bad", "tests/new.spec.ts");

    // The staged half is bad, the file good.
    project.write("tests/new.spec.ts", good(3));
    assert_refused(&project, "git commit -m half", "tests/new.spec.ts");
    succeed(&project, "git commit -am good");

    // The staged half is good, the file bad.
    project.write("tests/other.spec.ts", good(4));
    succeed(&project, "git add -A");
    project.write("tests/other.spec.ts", bad(4));
    succeed(&project, "git commit -m half");
    assert_eq!(project.read("tests/other.spec.ts"), bad(4));
    assert_eq!(succeed(&project, "git show HEAD:tests/other.spec.ts").stdout, good(4));
    assert_eq!(succeed(&project, "git rev-list --count HEAD").stdout.trim(), "3");
}

#[test]
fn a_fresh_clone_gets_the_gate_from_npm_ci_with_the_package_in_a_subfolder() {
    let project = gated("qa/web süite");
    succeed(&project, "git clone -q . clone; cd 'clone/qa/web süite'; npm ci; npm run lint");
    project.write("clone/qa/web süite/tests/new.spec.ts", bad(3));
    assert_refused(&project, "cd clone; git add -A; git commit -m bad", "tests/new.spec.ts");
    project.write("clone/qa/web süite/tests/new.spec.ts", good(3));
    succeed(&project, "cd clone; git commit -am good");
    succeed(&project, "cd 'clone/qa/web süite'; npm ci --omit=dev");
}
