//! `pwlint.json`.

use crate::node;
use crate::project::{Project, check, run};
use crate::samples::{NTH, XPATH, spec, utf16};

fn suite(config: &str) -> Project {
    Project::new(&[
        ("pwlint.json", config),
        ("e2e/a.spec.ts", &spec(1, &[XPATH, NTH])),
        ("e2e/old/b.spec.ts", &spec(2, &[XPATH, NTH])),
        ("tools/c.spec.ts", &spec(3, &[XPATH])),
    ])
}

const FULL: &str = r#"{
  "$schema": "./node_modules/pwlint/schema.json",
  "version": 1,
  "include": ["e2e"],
  "rules": { "playwright/no-nth-methods": "off", "require-xray-key": ["error", { "projects": ["LIB"] }] },
  "overrides": [
    { "files": ["e2e/old"], "rules": { "no-xpath": "off", "no-nth": "error" } },
    { "files": ["b.*.ts"], "rules": { "no-nth": ["warning"] } }
  ]
}"#;

#[test]
fn levels_overrides_and_include_decide_what_is_reported() {
    let run = suite(FULL).run(&["--format", "json"]);
    assert_eq!(run.findings(), ["e2e/a.spec.ts:4 no-xpath", "e2e/old/b.spec.ts:5 no-nth"]);
    assert_eq!(run.json()["findings"][1]["severity"], "warning");
}

#[test]
fn an_override_keeps_the_options_below_it() {
    let config = r#"{
      "rules": { "require-xray-key": ["off", { "projects": ["SHOP"] }] },
      "overrides": [{ "files": ["tools"], "rules": { "require-xray-key": "error", "no-xpath": "off" } }],
      "ignore": ["e2e"]
    }"#;
    assert_eq!(check(&suite(config), &[]), ["tools/c.spec.ts:3 require-xray-key"]);
}

#[test]
fn it_is_found_upward_and_its_globs_start_at_its_folder() {
    let project = suite(r#"{ "ignore": ["e2e/old"], "rules": { "no-nth": "off" } }"#);
    assert_eq!(project.run_in("e2e", &["--format", "json"]).findings(), ["a.spec.ts:4 no-xpath"]);

    project.write("strict.json", r#"{ "include": ["tools"] }"#);
    assert_eq!(check(&project, &["--config", "strict.json"]), ["tools/c.spec.ts:4 no-xpath"]);
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let text = "// Ours.\r\n{\r\n  \"include\": [\"tools\",], /* for now */\r\n}\r\n";
    for bytes in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16(text)] {
        let project = suite("");
        project.write("pwlint.json", bytes);
        assert_eq!(check(&project, &[]), ["tools/c.spec.ts:4 no-xpath"]);
    }
}

/// Lines that are wrong in an otherwise empty configuration, with the column and the message to expect.
const FAULTS: &[(&str, u32, &str)] = &[
    (r#""ignores": []"#, 1, "Unknown key `ignores`. Did you mean `ignore`?"),
    (r#""api": { "openApi": [] }"#, 10, "Did you mean `openapi`?"),
    (r#""rules": { "no-xpth": "off" }"#, 12, "Did you mean `no-xpath`?"),
    (r#""rules": { "no-xpath": "eror" }"#, 24, "Did you mean `error`?"),
    (r#""rules": { "no-xpath": 2 }"#, 24, r#"Expected "off", "warn" or "error""#),
    (r#""rules": { "no-xpath": ["off", { "a": 1 }] }"#, 32, "`no-xpath` has no options"),
    (r#""rules": { "require-xray-key": ["warn", { "project": [] }] }"#, 43, "Did you mean `projects`?"),
    (r#""rules": { "max-expects": ["warn", { "max": 0 }] }"#, 45, "Expected a whole number, 1 or more"),
    (r#""rules": { "no-magic-timeouts": ["warn", { "allow": ["a"] }] }"#, 54, "Expected a number"),
    (r#""rules": { "no-hooks": ["warn", { "allow": [1] }] }"#, 45, "Expected a string"),
    (r#""rules": { "no-restricted-roles": ["warn", [1]] }"#, 45, "expected a role, or an object"),
    (r#""rules": { "syntax-error": "off" }"#, 28, "cannot be changed"),
    (r#""rules": []"#, 10, "Expected an object"),
    (r#""ignore": "old""#, 11, "Expected an array"),
    (r#""overrides": [{ "rules": {} }]"#, 15, "`files`"),
    (r#""version": 2, "later": true"#, 12, "newer pwlint"),
];

#[test]
fn a_fault_is_pointed_at() {
    let beyond_the_schema = [
        (r#""include": ["e2e", "e3e"]"#, 20, "`e3e` does not exist"),
        (r#""ignore": ["a", "{b"]"#, 17, "Invalid glob"),
        (r#""ignore": [], "ignore": []"#, 15, "set twice"),
        (r#""ignore": [}"#, 12, "Unexpected"),
    ];
    for (line, column, message) in FAULTS.iter().chain(&beyond_the_schema) {
        let run = suite(&format!("{{\n{line}\n}}")).run(&[]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{line}");
        let is_explained = run.stderr.contains(&format!("pwlint.json:2:{column}]")) && run.stderr.contains(message);
        assert!(is_explained, "{line}\n{}", run.stderr);
    }
}

#[test]
fn an_empty_file_is_an_error() {
    let run = suite("").run(&[]);
    assert!(run.status == 2 && run.stderr.contains("This file is empty"), "{}", run.stderr);
}

#[test]
fn absurd_nesting_is_an_error() {
    let run = suite(&format!(r#"{{ "ignore": {} }}"#, "[".repeat(50_000))).run(&[]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("depth") && run.stderr.len() < 2000, "{}", run.stderr);
}

#[test]
fn the_schema_accepts_and_rejects_what_pwlint_does() {
    let script = "const Ajv = require('ajv');
        const validate = new Ajv({ strict: false, logger: false }).compile(require(process.argv[1]));
        console.log(process.argv.slice(2).map((text) => validate(JSON.parse(text))).join());";
    let project = Project::new(&[("schema.json", &pwlint::config::schema().as_value().to_string())]);
    let mut command = node::node();
    command.args(["-e", script]).arg(project.root().join("schema.json")).arg(FULL);
    let run = run(command.args(FAULTS.iter().map(|(line, ..)| format!("{{{line}}}"))));
    assert_eq!(run.stdout.trim(), format!("true{}", ",false".repeat(FAULTS.len())), "{}", run.stderr);
}
