//! What the rules' fixes write, where marked cases cannot show it.

use std::fs;

use serde_json::json;

use crate::node;
use crate::project::{Project, fixtures, run};
use crate::samples::{IMPORT, bare_spec};

fn fixed(config: &str, code: &str, arguments: &[&str]) -> String {
    let project = Project::new(&[("playwright.config.ts", config), ("a.spec.ts", &format!("{IMPORT}{code}"))]);
    project.run(&[&["check", "--fix"], arguments].concat());
    project.read("a.spec.ts")[IMPORT.len()..].to_owned()
}

#[test]
fn what_changes_a_run_or_a_sentence_is_fixed_only_on_request() {
    for (rule, before, after) in [
        ("no-focused-test", "test.describe.serial.only('a', () => {});", "test.describe.serial('a', () => {});"),
        ("no-focused-test", "(test as any)['only']('a', () => {});", "(test as any)('a', () => {});"),
        ("no-slowed-test", "test('a', () => {\r\n  test.slow();\r\n});", "test('a', () => {\r\n});"),
        ("no-slowed-test", "if (process.env.CI) test.slow();", "if (process.env.CI) test.slow();"),
        ("valid-title", "test(`Test  renewing`, () => {});", "test(`renewing`, () => {});"),
        ("valid-title", "test.step('Step 1: renew', () => {});", "test.step('Step 1: renew', () => {});"),
    ] {
        assert_eq!(fixed("export default {};", before, &["--only", rule]), before);
        assert_eq!(fixed("export default {};", before, &["--only", rule, "--unsafe"]), after);
    }
}

#[test]
fn a_title_that_grep_may_select_by_keeps_its_case() {
    for (config, title) in [
        ("export default { projects: [{ grep: /@smoke|@loans/ }] };", "renews"),
        ("export default { projects: [{ grep: /Renews/ }] };", "Renews"),
        ("export default { grepInvert: [/@slow/, new RegExp(process.env.EXCEPT)] };", "Renews"),
    ] {
        let after = fixed(config, "test('Renews', () => {});", &["--only", "prefer-lowercase-title"]);
        assert_eq!(after, format!("test('{title}', () => {{}});"), "{config}");
    }
}

#[test]
fn a_truthy_locator_is_asserted_to_be_attached() {
    let project = Project::new(&[("a.spec.ts", &bare_spec("expect(page.locator('link')).toBeTruthy();"))]);
    project.run(&["check", "--only", "no-vacuous-assertion", "--fix", "--unsafe"]);
    assert_eq!(project.read("a.spec.ts"), bare_spec("await expect(page.locator('link')).toBeAttached();"));
}

#[test]
fn unsafe_fixes_of_assertions() {
    let project = Project::new(&[]);
    for name in ["counts", "matchers", "states", "texts"].map(|name| format!("{name}.fixed.ts")) {
        let path = fixtures().join("cases/assertions").join(&name);
        project.write(&name, fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
    }
    let rules = "prefer-web-first-assertions,prefer-to-have-count,prefer-to-have-length,prefer-to-contain,\
        prefer-comparison-matcher,prefer-equality-matcher";
    let diff = project.run(&["check", "--only", rules, "--diff", "--unsafe"]).stdout;
    insta::assert_snapshot!(diff.split_inclusive('\n').filter(|line| line.starts_with(['+', '-'])).collect::<String>());
}

#[test]
fn the_demo_suite_passes_the_strict_type_check_once_fixed() {
    let project = Project::copy_of("demo");
    let paths = json!({ "@library/*": ["./*"], "@playwright/test": [node::modules().join("@playwright/test")] });
    let options = json!({ "paths": paths, "typeRoots": [node::modules().join("@types")] });
    project.write("copy.json", json!({ "extends": "./tsconfig.json", "compilerOptions": options }).to_string());
    let fix_and_check = |flags: &[&str]| {
        let report = project.run(&[&["check", "--only", "all", "--format", "json", "--fix"], flags].concat()).json();
        assert!(report["summary"]["fixed"].as_u64() > Some(0), "{flags:?} fixed nothing");
        let mut tsc = node::node();
        tsc.arg(node::modules().join("typescript/bin/tsc")).args(["--project", "copy.json"]);
        let run = run(tsc.current_dir(project.root()));
        assert_eq!((run.status, &*run.stdout), (0, ""), "after {flags:?}");
    };

    // The demo has few faults that a safe fix mends, so these cases join it for that run.
    let cases = ["matchers.spec.ts", "negations.spec.ts", "states.spec.ts", "texts.spec.ts"];
    cases
        .iter()
        .for_each(|name| project.write(name, fs::read(fixtures().join("cases/assertions").join(name)).unwrap()));
    fix_and_check(&[]);
    cases.iter().for_each(|name| fs::remove_file(project.root().join(name)).unwrap());
    fix_and_check(&["--unsafe"]);
}
