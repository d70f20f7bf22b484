//! `--fix`, `--fix --unsafe` and `--diff`.

pub mod police;

use std::fs;

use pwlint::source::{Disk, Files, relative};
use serde_json::json;

use crate::git::git;
use crate::node;
use crate::project::{Project, Run};

const RULES: &str = "no-useless-not,prefer-to-be,prefer-to-have-length,prefer-strict-equal";
const WRONG: &str = "await expect(page.getByText('é😀')).not.toBeVisible();";
const RIGHT: &str = "await expect(page.getByText('é😀')).toBeHidden();";

fn spec(body: &str) -> String {
    format!("import {{ test, expect }} from '@playwright/test';\ntest('a', async ({{ page }}) => {{\n  {body}\n}});\n")
}

fn check(project: &Project, flags: &[&str]) -> Run {
    project.run(&[&["check", "--only", RULES], flags].concat())
}

#[test]
fn unsafe_fixes_are_counted_and_wait_to_be_asked_for() {
    let project = Project::new(&[("a.spec.ts", &spec(&format!("{WRONG} expect(page).toEqual({{}});")))]);
    assert!(check(&project, &[]).stdout.contains("`--fix` can mend 1 finding, and `--fix --unsafe` 1 more."));
    assert_eq!(check(&project, &["--unsafe"]).status, 2);

    let run = check(&project, &["--fix"]);
    assert!(run.stdout.contains("Applied 1 fix to 1 file.\n`--fix --unsafe` can mend 1 finding."), "{}", run.stdout);
    assert_eq!((run.status, project.read("a.spec.ts")), (1, spec(&format!("{RIGHT} expect(page).toEqual({{}});"))));

    let run = check(&project, &["--fix", "--unsafe", "--format", "json"]);
    assert_eq!((run.status, &run.json()["summary"]["fixed"]), (0, &1.into()));
    assert_eq!(project.read("a.spec.ts"), spec(&format!("{RIGHT} expect(page).toStrictEqual({{}});")));
}

#[test]
fn overlapping_fixes_take_turns_and_the_report_covers_every_file() {
    let nested = "expect(run(() => expect(a).toEqual(null)).length).toEqual(1);";
    let project = Project::new(&[("a.spec.ts", &spec(nested)), ("b.spec.ts", &spec("expect(a).toEqual(b);"))]);
    let run = check(&project, &["--fix", "--format", "json"]);
    assert_eq!(project.read("a.spec.ts"), spec("expect(run(() => expect(a).toBeNull())).toHaveLength(1);"));
    assert_eq!(run.findings(), ["b.spec.ts:3 prefer-strict-equal"]);
    assert_eq!(run.json()["summary"]["tests"], 2);
}

#[test]
fn fixes_are_counted_beside_the_trace() {
    let project = Project::new(&[("a.spec.ts", &spec(WRONG)), ("tickets/LIB-1.md", "# LIB-1: Renew a loan\n")]);
    assert_eq!(check(&project, &["--fix", "--trace", "--format", "json"]).json()["summary"]["fixed"], 1);
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{}", text.trim_end()).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let project = Project::new(&[]);
        project.write("prêts à rendre.spec.ts", encode(spec(WRONG)));
        check(&project, &["--fix"]);
        assert_eq!(fs::read(project.root().join("prêts à rendre.spec.ts")).unwrap(), encode(spec(RIGHT)));
    }
}

#[test]
fn a_file_that_cannot_be_saved_whole_is_left_and_the_others_are_fixed() {
    let project = Project::new(&[("good.spec.ts", &spec(WRONG)), ("locked.spec.ts", &spec(WRONG))]);
    let latin = [spec(WRONG).as_bytes(), b"// caf\xe9\n"].concat();
    project.write("latin.spec.ts", &latin);
    let locked = project.root().join("locked.spec.ts");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    let run = check(&project, &["--fix", "--format", "json"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("cannot fix `latin.spec.ts`: it has bytes that are not valid"), "{}", run.stderr);
    assert!(run.stderr.contains("cannot fix `locked.spec.ts`: it is read-only"), "{}", run.stderr);
    assert_eq!(run.findings(), ["latin.spec.ts:3 no-useless-not", "locked.spec.ts:3 no-useless-not"]);
    assert_eq!(fs::read(project.root().join("latin.spec.ts")).unwrap(), latin);
    assert_eq!([project.read("good.spec.ts"), project.read("locked.spec.ts")], [spec(RIGHT), spec(WRONG)]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("a.spec.ts", &spec(WRONG))]);
    let (file, link) = (project.root().join("a.spec.ts"), project.root().join("link.spec.ts"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    symlink(&file, &link).unwrap();
    assert_eq!(check(&project, &["--fix", "link.spec.ts", "a.spec.ts"]).status, 0);
    assert_eq!(project.read("a.spec.ts"), spec(RIGHT));
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn suppressed_and_accepted_findings_are_not_fixed() {
    let suppressed = spec(&format!("{WRONG} // pwlint-disable-line no-useless-not -- it reads better"));
    let project = Project::new(&[("a.spec.ts", &suppressed), ("old.spec.ts", &spec(WRONG))]);
    check(&project, &["--update-baseline"]);
    project.write("new.spec.ts", spec(WRONG));
    check(&project, &["--fix"]);
    assert_eq!([project.read("old.spec.ts"), project.read("new.spec.ts")], [spec(WRONG), spec(RIGHT)]);
    check(&project, &["--fix", "--no-baseline"]);
    assert_eq!([project.read("a.spec.ts"), project.read("old.spec.ts")], [suppressed, spec(RIGHT)]);
}

#[test]
fn a_diff_writes_nothing_and_git_applies_it() {
    let saved = |body| format!("\u{feff}{}", spec(body).trim_end().replace('\n', "\r\n"));
    let project = Project::new(&[("my loans/é.spec.ts", &saved(WRONG))]);
    let run = check(&project, &["--diff"]);
    assert_eq!((run.status, &*run.stderr), (1, "Would apply 1 fix to 1 file, and leave 0 findings.\n"));
    assert_eq!(project.read("my loans/é.spec.ts"), saved(WRONG));

    project.write("fixes.patch", run.stdout);
    git(&project, "init --quiet");
    git(&project, "apply fixes.patch");
    assert_eq!(project.read("my loans/é.spec.ts"), saved(RIGHT));
    let again = check(&project, &["--diff"]);
    assert_eq!((again.status, &*again.stdout), (0, ""));
}

#[test]
fn fixing_a_commit_touches_neither_the_index_nor_work_that_is_not_staged() {
    let project = Project::new(&[("whole.spec.ts", &spec(WRONG)), ("part.spec.ts", &spec(WRONG))]);
    git(&project, "init --quiet");
    git(&project, "add .");
    let (index, edited) = (git(&project, "ls-files --stage"), spec(WRONG) + "// more to come\n");
    project.write("part.spec.ts", &edited);
    project.write("untracked.spec.ts", spec(WRONG));

    let run = check(&project, &["--fix", "--staged", "--max-warnings", "0"]);
    assert_eq!(run.status, 1, "the commit still holds the findings");
    assert!(run.stdout.contains("Did not fix `part.spec.ts`") && run.stdout.contains("`git add`"), "{}", run.stdout);
    let files = ["whole.spec.ts", "part.spec.ts", "untracked.spec.ts"].map(|path| project.read(path));
    assert_eq!(files, [spec(RIGHT), edited, spec(WRONG)]);
    assert_eq!(git(&project, "ls-files --stage"), index);
}

#[test]
fn a_commit_fails_until_its_fixes_are_staged() {
    let project = Project::new(&[("a.spec.ts", &spec(WRONG))]);
    git(&project, "init --quiet");
    git(&project, "add .");
    let fix = || check(&project, &["--fix", "--staged", "--max-warnings", "0"]).status;
    assert_eq!((fix(), project.read("a.spec.ts")), (1, spec(RIGHT)));
    git(&project, "add .");
    assert_eq!(fix(), 0);
}

#[test]
fn a_configuration_that_git_ignores_still_counts_after_a_fix() {
    let settings =
        "import { defineConfig } from '@playwright/test';\nexport default defineConfig({ testDir: 'e2e' });\n";
    let project = Project::new(&[
        (".gitignore", "playwright.config.ts\n"),
        ("playwright.config.ts", settings),
        ("lost/a.spec.ts", &spec(WRONG)),
    ]);
    for options in [&["--fix"][..], &[]] {
        let run = check(&project, &[options, &["--only", "no-orphan-test", "--format", "json"]].concat());
        assert_eq!(run.findings(), ["lost/a.spec.ts:2 no-orphan-test"], "{options:?}");
    }
}

#[test]
fn unsafe_fixes_of_assertions() {
    let project = Project::new(&[]);
    for name in ["counts", "matchers", "states", "texts"].map(|name| format!("{name}.fixed.ts")) {
        let path = format!("{}/fixtures/cases/assertions/{name}", env!("CARGO_MANIFEST_DIR"));
        project.write(&name, fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
    }
    let rules = "prefer-web-first-assertions,prefer-to-have-count,prefer-to-have-length,prefer-to-contain,\
        prefer-comparison-matcher,prefer-equality-matcher";
    let diff = project.run(&["check", "--only", rules, "--diff", "--unsafe"]).stdout;
    insta::assert_snapshot!(diff.split_inclusive('\n').filter(|line| line.starts_with(['+', '-'])).collect::<String>());
}

#[test]
fn the_demo_suite_passes_the_strict_type_check_once_fixed() {
    let (project, fixtures) = (Project::new(&[]), node::checkout().join("fixtures"));
    let demo = fixtures.join("demo");
    for file in Disk.walk(&demo, &|_, _| true).unwrap() {
        project.write(&relative(&file, &demo), fs::read(&file).unwrap());
    }
    let paths = json!({ "@library/*": ["./*"], "@playwright/test": [node::modules().join("@playwright/test")] });
    let options = json!({ "paths": paths, "typeRoots": [node::modules().join("@types")] });
    project.write("copy.json", json!({ "extends": "./tsconfig.json", "compilerOptions": options }).to_string());
    let fix_and_check = |flags: &[&str]| {
        let report = project.run(&[&["check", "--only", "all", "--format", "json", "--fix"], flags].concat()).json();
        assert_ne!(report["summary"]["fixed"], 0, "{flags:?} fixed nothing");
        let mut tsc = node::node();
        tsc.arg(node::modules().join("typescript/bin/tsc")).args(["--project", "copy.json"]);
        let run = Run::from(tsc.current_dir(project.root()).output().unwrap());
        assert_eq!((run.status, &*run.stdout), (0, ""), "after {flags:?}");
    };

    // The demo has few faults that a safe fix mends, so these cases join it for that run.
    let cases = ["matchers.spec.ts", "negations.spec.ts", "states.spec.ts", "texts.spec.ts"];
    cases.iter().for_each(|name| project.write(name, fs::read(fixtures.join("cases/assertions").join(name)).unwrap()));
    fix_and_check(&[]);
    cases.iter().for_each(|name| fs::remove_file(project.root().join(name)).unwrap());
    fix_and_check(&["--unsafe"]);
}

#[test]
fn a_truthy_locator_is_asserted_to_be_attached() {
    let project = Project::new(&[("a.spec.ts", &spec("expect(page.locator('link')).toBeTruthy();"))]);
    project.run(&["check", "--only", "no-vacuous-assertion", "--fix", "--unsafe"]);
    assert_eq!(project.read("a.spec.ts"), spec("await expect(page.locator('link')).toBeAttached();"));
}
