//! `--staged` and `--since`, with real git.

use std::fs;

use crate::project::{NONE, Project, check};
use crate::repository::git;
use crate::samples::{CONTRADICTION, NTH, ONE_OF_EACH, PLAN, TICKET, XPATH, spec};

const GOOD: &str = "export const LINK = 'a';\n";
const BAD: &str = "export const LINK = '//a';\n";

fn importer(from: &str) -> String {
    format!("import {{ LINK }} from '{from}'; {}", spec(1, &["await page.locator(LINK).click();", NTH]))
}

/// One commit, with a fault in each spec.
fn repository() -> Project {
    let project = Project::new(&[
        ("e2e/selectors.ts", GOOD),
        ("e2e/a.spec.ts", &importer("./selectors")),
        ("e2e/b.spec.ts", &spec(2, &[NTH])),
    ]);
    ["init -q -b main", "add .", "commit -qm one"].iter().for_each(|line| _ = git(&project, line));
    project
}

#[test]
fn a_partly_staged_file_is_judged_by_its_staged_half_and_nothing_is_touched() {
    let project = repository();
    for (staged, unstaged, expected) in
        [(&[XPATH][..], &[][..], &["e2e/é b.spec.ts:4 no-xpath"][..]), (&[], &[XPATH], &[])]
    {
        project.write("e2e/é b.spec.ts", spec(3, staged));
        git(&project, "add .");
        project.write("e2e/é b.spec.ts", spec(3, unstaged));
        let index = fs::read(project.root().join(".git/index")).unwrap();
        assert_eq!(check(&project, &["--staged"]), expected);
        assert_eq!(fs::read(project.root().join(".git/index")).unwrap(), index);
        assert_eq!(project.read("e2e/é b.spec.ts"), spec(3, unstaged));
    }
}

#[test]
fn imports_configuration_and_other_specs_come_from_the_index() {
    let project = repository();
    project.write("pwlint.json", r#"{ "rules": { "no-nth": "off" } }"#);
    project.write("e2e/a.spec.ts", importer("./selectors") + "\n");
    git(&project, "add .");
    project.write("pwlint.json", "{}");
    project.write("e2e/selectors.ts", BAD);
    project.write("e2e/same-key.spec.ts", spec(1, &[]));
    assert_eq!(check(&project, &["--staged"]), NONE);

    git(&project, "add e2e/selectors.ts");
    fs::remove_dir_all(project.root().join("e2e")).unwrap();
    assert_eq!(check(&project, &["--staged"]), ["e2e/a.spec.ts:4 no-xpath"]);
}

#[test]
fn a_file_that_git_was_told_not_to_look_at_is_still_read_from_the_index() {
    let project = repository();
    project.write("e2e/b.spec.ts", spec(2, &[XPATH]));
    git(&project, "add .");
    git(&project, "update-index --assume-unchanged e2e/b.spec.ts");
    project.write("e2e/b.spec.ts", spec(2, &[]));
    assert_eq!(check(&project, &["--staged"]), ["e2e/b.spec.ts:4 no-xpath"]);
}

#[test]
fn a_staged_constant_answers_for_its_uses_but_not_for_their_other_faults() {
    let project = repository();
    project.write("e2e/selectors.ts", BAD);
    git(&project, "add .");
    assert_eq!(check(&project, &["--staged"]), ["e2e/a.spec.ts:4 no-xpath"]);
}

#[test]
fn the_first_commit_works_with_installed_packages_and_an_untracked_configuration() {
    let project = Project::new(&[
        ("a.spec.ts", &importer("selectors")),
        ("pwlint.json", r#"{ "rules": { "no-nth": "off" } }"#),
        ("node_modules/selectors/package.json", r#"{ "main": "index.js" }"#),
        ("node_modules/selectors/index.js", BAD),
    ]);
    git(&project, "init -q");
    assert_eq!(project.run(&["--staged"]).status, 0);
    git(&project, "add a.spec.ts");
    assert_eq!(check(&project, &["--staged"]), ["a.spec.ts:4 no-xpath"]);
}

#[test]
fn a_commit_with_nothing_to_check_passes() {
    let project = repository();
    project.write("README.md", "# Loans\n");
    git(&project, "add .");
    git(&project, "rm -q e2e/b.spec.ts");
    let run = project.run(&["--staged"]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_commit_is_traced_from_the_index_if_it_concerns_the_trace() {
    let project = repository();
    assert_eq!(project.run(&["--trace", "--staged"]).status, 0);
    [TICKET, PLAN].iter().for_each(|(path, text)| project.write(path, text));
    git(&project, "add .");
    project.write(PLAN.0, PLAN.1.replace("Loan created", "Your loan has been confirmed"));
    assert_eq!(check(&project, &["--trace", "--staged", ONE_OF_EACH]), [CONTRADICTION]);

    git(&project, "commit -qm two");
    project.write("README.md", "# Loans\n");
    git(&project, "add README.md");
    assert_eq!(check(&project, &["--trace", "--staged"]), NONE);
}

#[test]
fn tracing_an_unchanged_spec_does_not_make_its_other_entries_look_fixed() {
    let project = repository();
    [TICKET, PLAN].iter().for_each(|(path, text)| project.write(path, text));
    project.run(&["--trace", "--update-baseline"]);
    let before = project.read("pwlint-baseline.json");
    assert_eq!(project.run(&["--trace", "--since", "HEAD", "--prune-baseline"]).status, 0);
    assert!(before.contains("no-nth") && project.read("pwlint-baseline.json") == before);
}

#[cfg(unix)]
#[test]
fn a_hook_sees_the_commit_from_a_subfolder_and_in_a_linked_work_tree() {
    use std::os::unix::fs::PermissionsExt;

    use crate::project::run;
    use crate::repository::git_command;

    let project = repository();
    let hook = format!("#!/bin/sh\ncd e2e && exec '{}' --staged -f concise\n", env!("CARGO_BIN_EXE_pwlint"));
    project.write(".git/hooks/pre-commit", hook);
    fs::set_permissions(project.root().join(".git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
    git(&project, "worktree add -q linked");
    for tree in [".", "linked"] {
        project.write(&format!("{tree}/e2e/b.spec.ts"), spec(2, &[XPATH]));
        // The first two commit through an index of their own, and leave the file unstaged.
        for (before, commit) in [("status", "-am two"), ("status", "-m two e2e/b.spec.ts"), ("add e2e", "-m two")] {
            git(&project, &format!("-C {tree} {before}"));
            let run = run(&mut git_command(&project, &format!("-C {tree} commit {commit}")));
            assert!(run.status != 0 && run.stderr.starts_with("b.spec.ts:4:"), "{tree} {commit}: {}", run.stderr);
        }
    }
}

#[test]
fn since_checks_what_the_branch_changed_and_what_imports_it() {
    let project = repository();
    git(&project, "branch work");
    project.write("e2e/b.spec.ts", spec(2, &[XPATH]));
    git(&project, "commit -qam main-moves-on");
    git(&project, "switch -q work");
    assert_eq!(project.run(&["--since", "main"]).status, 0);

    project.write("e2e/selectors.ts", BAD);
    git(&project, "commit -qam two");
    project.write("new/c.spec.ts", spec(3, &[XPATH]));
    let expected = ["e2e/a.spec.ts:4 no-xpath", "e2e/a.spec.ts:5 no-nth", "new/c.spec.ts:4 no-xpath"];
    assert_eq!(check(&project, &["--since", "main"]), expected);
    assert_eq!(check(&project, &["--since", "main", "new"]), expected[2..]);
}

#[test]
fn what_git_cannot_answer_is_an_error() {
    let outside = Project::new(&[("a.spec.ts", &spec(1, &[]))]);
    let project = repository();
    for (run, cause) in [
        (outside.run(&["--staged"]), "not in a git repository"),
        (outside.run(&["--since", "main"]), "not in a git repository"),
        (project.run(&["--since", "nowhere"]), "no commit `nowhere`"),
        (project.run(&["--since=--all"]), "no commit `--all`"),
    ] {
        assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn ci_formats_give_paths_from_the_top_of_the_repository() {
    let project = repository();
    for format in ["sarif", "github", "gitlab"] {
        let run = project.run_in("e2e", &["b.spec.ts", "--format", format]);
        assert!(
            run.stdout.contains("\"e2e/b.spec.ts\"") || run.stdout.contains("file=e2e/b.spec.ts,"),
            "{}",
            run.stdout
        );
    }
}
