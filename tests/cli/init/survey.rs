//! What `init` finds out, as `pwlint.json` records it.

use pwlint::config::Config;
use pwlint::source::Disk;
use serde_json::{Value, json};

use super::{XPATH, init, repository};
use crate::project::Project;

const PAGE_OBJECT: &str = "import type { Page } from '@playwright/test';
export const open = (page: Page) => page.getByRole('link').click();\n";

pub fn configuration(project: &Project) -> Value {
    init(project, &[]);
    jsonc_parser::parse_to_serde_value(&project.read("pwlint.json"), &Default::default()).unwrap()
}

/// A spec with one test for each list of arguments before the body.
fn spec(heads: &[&str]) -> String {
    let tests = heads.iter().map(|head| format!("test({head}, async ({{ page }}) => {{ await page.goto('/'); }});\n"));
    format!("import {{ test }} from '@playwright/test';\n{}", String::from_iter(tests))
}

#[test]
fn the_key_convention_is_the_one_in_use() {
    let annotated =
        |key: &str| format!("'{}', {{ annotation: {{ type: 'test_key', description: '{key}' }} }}", key.to_lowercase());
    let cases: [(&[&str], Value); 7] = [
        (&["'[XAT-1] a'", "'[XAT-2] b'"], json!({ "projects": ["XAT"], "carriers": ["title"] })),
        (&["'PMM-T12 a'", "'PMM-T13 - b'"], json!({ "pattern": r"PMM-T\d+", "carriers": ["title"] })),
        (&["'#0012 a'", "'#0013: b'"], json!({ "pattern": r"#\d+", "carriers": ["title"] })),
        (&["'TC-1: a'", "'TC-2: b'"], json!({ "pattern": r"TC-\d+", "carriers": ["title"] })),
        (&["'a', { tag: '@LIB-1' }", "'b @LIB-2'"], json!({ "projects": ["LIB"], "carriers": ["tag"] })),
        (&[&annotated("LIB-1"), &annotated("LIB-2")], json!({ "projects": ["LIB"], "carriers": ["annotation"] })),
        (
            &["'WEB-1 | a'", "'WEB-2 | b'", "'API-1 | c'", "'API-2 | d'"],
            json!({ "projects": ["API", "WEB"], "carriers": ["title"] }),
        ),
    ];
    for (heads, options) in cases {
        let project =
            repository(&[("tests/a.spec.ts", &spec(heads)), ("tests/b.spec.ts", &spec(&["'UTF-8 names sort'"]))]);
        assert_eq!(configuration(&project)["rules"]["require-xray-key"], json!(["error", options]), "{heads:?}");
        let run = project.run(&["check", "--only", "require-xray-key", "--format", "json"]);
        assert_eq!(run.findings(), ["tests/b.spec.ts:2 require-xray-key"], "{heads:?}");
    }
}

#[test]
fn no_key_is_required_where_there_is_no_convention() {
    let cases: [[&[&str]; 2]; 4] = [
        [&["'a'", "'b'"], &["'c'"]],
        [&["'[LIB-1] a'", "'[LIB-2] b'"], &["'c'", "'d'", "'e'"]],
        [&["'TC-1 a'", "'TC-2 b'"], &["'TC-1 c'", "'TC-2 d'"]],
        [&["'AC-1 a'", "'AC-2 b'"], &["'AC-3 c'"]],
    ];
    for [first, second] in cases {
        let project = repository(&[("tests/a.spec.ts", &spec(first)), ("tests/b.spec.ts", &spec(second))]);
        assert_eq!(configuration(&project)["rules"]["require-xray-key"], "off", "{first:?}");
    }
}

#[test]
fn inside_an_application_only_the_suite_is_included() {
    let project = repository(&[
        ("apps/shop/e2e/loans/shelf.spec.ts", XPATH),
        ("packages/page-objects/src/open.ts", PAGE_OBJECT),
        ("smoke.spec.js", XPATH),
    ]);
    (0..9).for_each(|number| project.write(&format!("apps/shop/src/{number}.ts"), "export const a = 1;"));
    assert_eq!(configuration(&project)["include"], json!(["./*.js", "apps/shop/e2e", "packages/page-objects"]));
    assert_eq!(project.run(&["check", "--only", "no-xpath", "--format", "json"]).findings().len(), 2);
}

#[test]
fn in_a_project_of_tests_a_folder_added_later_is_linted() {
    let project = repository(&[("tests/a.spec.ts", &spec(&["'a'"]))]);
    init(&project, &[]);
    project.write("smoke/b.spec.ts", XPATH);
    assert_eq!(
        project.run(&["check", "--only", "no-xpath", "--format", "json"]).findings(),
        ["smoke/b.spec.ts:2 no-xpath"]
    );
}

#[test]
fn an_existing_configuration_is_left_alone() {
    let own = "// Ours.\n{ \"rules\": { \"no-nth\": \"warn\" } }";
    let project = repository(&[("tests/shelf.spec.ts", XPATH), ("pwlint.json", own)]);
    init(&project, &["--yes"]);
    assert_eq!(project.read("pwlint.json"), own);
}

#[test]
fn the_configuration_that_the_first_release_wrote_still_applies() {
    let config = Config::load(&Disk, Project::copy_of("released/0.1.0").root()).unwrap();
    let options = config.base_rules().written_options(pwlint::rules::named("require-xray-key")[0]);
    assert_eq!(options, Some(&json!({ "projects": ["LIB"], "carriers": ["title"] })));
    assert_eq!([config.trace.tickets, config.trace.plans], ["tickets", "plans"].map(|it| Some(vec![it.to_owned()])));
}
