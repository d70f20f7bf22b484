//! The fixes of the rules on structure that marked cases cannot show.

use crate::project::Project;

const IMPORT: &str = "import { test } from '@playwright/test';\n";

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
