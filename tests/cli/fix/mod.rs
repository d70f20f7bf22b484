//! `--fix`, `--fix --unsafe` and `--diff`.

mod edits;
pub mod police;

use std::fs;

use crate::project::{Project, Run};
use crate::repository::git;
use crate::samples::{bare_spec, utf16, utf16_big_endian};

const RULES: &str = "no-useless-not,prefer-to-be,prefer-to-have-length,prefer-strict-equal";
const WRONG: &str = "await expect(page.getByText('é😀')).not.toBeVisible();";
const RIGHT: &str = "await expect(page.getByText('é😀')).toBeHidden();";

fn check(project: &Project, flags: &[&str]) -> Run {
    project.run(&[&["check", "--only", RULES], flags].concat())
}

#[test]
fn unsafe_fixes_are_counted_and_wait_to_be_asked_for() {
    let project = Project::new(&[("a.spec.ts", &bare_spec(&format!("{WRONG} expect(page).toEqual({{}});")))]);
    assert!(check(&project, &[]).stdout.contains("`--fix` can mend 1 finding, and `--fix --unsafe` 1 more."));
    assert_eq!(check(&project, &["--unsafe"]).status, 2);

    let run = check(&project, &["--fix"]);
    assert!(run.stdout.contains("Applied 1 fix to 1 file.\n`--fix --unsafe` can mend 1 finding."), "{}", run.stdout);
    assert_eq!(
        (run.status, project.read("a.spec.ts")),
        (1, bare_spec(&format!("{RIGHT} expect(page).toEqual({{}});")))
    );

    let run = check(&project, &["--fix", "--unsafe", "--format", "json"]);
    assert_eq!((run.status, &run.json()["summary"]["fixed"]), (0, &1.into()));
    assert_eq!(project.read("a.spec.ts"), bare_spec(&format!("{RIGHT} expect(page).toStrictEqual({{}});")));
}

#[test]
fn overlapping_fixes_take_turns_and_the_report_covers_every_file() {
    let nested = "expect(run(() => expect(a).toEqual(null)).length).toEqual(1);";
    let project =
        Project::new(&[("a.spec.ts", &bare_spec(nested)), ("b.spec.ts", &bare_spec("expect(a).toEqual(b);"))]);
    let run = check(&project, &["--fix", "--format", "json"]);
    assert_eq!(project.read("a.spec.ts"), bare_spec("expect(run(() => expect(a).toBeNull())).toHaveLength(1);"));
    assert_eq!(run.findings(), ["b.spec.ts:3 prefer-strict-equal"]);
    assert_eq!(run.json()["summary"]["tests"], 2);
}

#[test]
fn fixes_are_counted_beside_the_trace() {
    let project = Project::new(&[("a.spec.ts", &bare_spec(WRONG)), ("tickets/LIB-1.md", "# LIB-1: Renew a loan\n")]);
    assert_eq!(check(&project, &["--fix", "--trace", "--format", "json"]).json()["summary"]["fixed"], 1);
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{}", text.trim_end()).into(),
        |text| utf16(&text),
        |text| utf16_big_endian(&text),
    ];
    for encode in encodings {
        let project = Project::new(&[]);
        project.write("prêts à rendre.spec.ts", encode(bare_spec(WRONG)));
        check(&project, &["--fix"]);
        assert_eq!(fs::read(project.root().join("prêts à rendre.spec.ts")).unwrap(), encode(bare_spec(RIGHT)));
    }
}

#[test]
fn a_file_that_cannot_be_saved_whole_is_left_and_the_others_are_fixed() {
    let project = Project::new(&[("good.spec.ts", &bare_spec(WRONG)), ("locked.spec.ts", &bare_spec(WRONG))]);
    let latin = [bare_spec(WRONG).as_bytes(), b"// caf\xe9\n"].concat();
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
    assert_eq!([project.read("good.spec.ts"), project.read("locked.spec.ts")], [bare_spec(RIGHT), bare_spec(WRONG)]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("a.spec.ts", &bare_spec(WRONG))]);
    let (file, link) = (project.root().join("a.spec.ts"), project.root().join("link.spec.ts"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    symlink(&file, &link).unwrap();
    assert_eq!(check(&project, &["--fix", "link.spec.ts", "a.spec.ts"]).status, 0);
    assert_eq!(project.read("a.spec.ts"), bare_spec(RIGHT));
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn suppressed_and_accepted_findings_are_not_fixed() {
    let suppressed = bare_spec(&format!("{WRONG} // pwlint-disable-line no-useless-not -- it reads better"));
    let project = Project::new(&[("a.spec.ts", &suppressed), ("old.spec.ts", &bare_spec(WRONG))]);
    check(&project, &["--update-baseline"]);
    project.write("new.spec.ts", bare_spec(WRONG));
    check(&project, &["--fix"]);
    assert_eq!([project.read("old.spec.ts"), project.read("new.spec.ts")], [bare_spec(WRONG), bare_spec(RIGHT)]);
    check(&project, &["--fix", "--no-baseline"]);
    assert_eq!([project.read("a.spec.ts"), project.read("old.spec.ts")], [suppressed, bare_spec(RIGHT)]);
}

#[test]
fn a_diff_writes_nothing_and_git_applies_it() {
    let saved = |body| format!("\u{feff}{}", bare_spec(body).trim_end().replace('\n', "\r\n"));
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
    let project = Project::new(&[("whole.spec.ts", &bare_spec(WRONG)), ("part.spec.ts", &bare_spec(WRONG))]);
    git(&project, "init --quiet");
    git(&project, "add .");
    let (index, edited) = (git(&project, "ls-files --stage"), bare_spec(WRONG) + "// more to come\n");
    project.write("part.spec.ts", &edited);
    project.write("untracked.spec.ts", bare_spec(WRONG));

    let run = check(&project, &["--fix", "--staged", "--max-warnings", "0"]);
    assert_eq!(run.status, 1, "the commit still holds the findings");
    assert!(run.stdout.contains("Did not fix `part.spec.ts`") && run.stdout.contains("`git add`"), "{}", run.stdout);
    let files = ["whole.spec.ts", "part.spec.ts", "untracked.spec.ts"].map(|path| project.read(path));
    assert_eq!(files, [bare_spec(RIGHT), edited, bare_spec(WRONG)]);
    assert_eq!(git(&project, "ls-files --stage"), index);
}

#[test]
fn a_commit_fails_until_its_fixes_are_staged() {
    let project = Project::new(&[("a.spec.ts", &bare_spec(WRONG))]);
    git(&project, "init --quiet");
    git(&project, "add .");
    let fix = || check(&project, &["--fix", "--staged", "--max-warnings", "0"]).status;
    assert_eq!((fix(), project.read("a.spec.ts")), (1, bare_spec(RIGHT)));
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
        ("lost/a.spec.ts", &bare_spec(WRONG)),
    ]);
    for options in [&["--fix"][..], &[]] {
        let run = check(&project, &[options, &["--only", "no-orphan-test", "--format", "json"]].concat());
        assert_eq!(run.findings(), ["lost/a.spec.ts:2 no-orphan-test"], "{options:?}");
    }
}
