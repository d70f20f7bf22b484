//! The report formats, through the binary.

mod presentation;

use serde_json::{Value, json};

use crate::node;
use crate::project::{Project, run};
use crate::samples::{NTH, PLAN, TICKET, XPATH, spec};

/// A finding with a trail into another file, under a path that needs escaping.
fn suite() -> Project {
    let code = spec(1, &["/* 😀 */ await page.locator(LINK).click();", NTH]);
    Project::new(&[
        ("e2e/links.ts", "export const LINK = '//a';\n"),
        ("e2e/prêts, 100% #1.spec.ts", &format!("import {{ LINK }} from './links'; {code}")),
    ])
}

fn assert_valid_sarif(project: &Project, file: &str) {
    let script = "const ajv = new (require('ajv-draft-04'))({ strict: false, unicodeRegExp: false, allErrors: true });
        require('ajv-formats')(ajv);
        const validate = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));
        const log = JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'));
        console.log(validate(log) || validate.errors, validate({ ...log, version: '3' }));";
    let run = run(node::node().args(["-e", script]).arg(project.root().join(file)));
    assert_eq!(run.stdout.trim(), "true false", "{}", run.stderr);
}

#[test]
fn json_gives_places_in_utf16_columns_with_the_trail() {
    let report = suite().run(&["--format", "json", "--only", "house"]).json();
    let finding = &report["findings"][0];
    let place = ["path", "line", "column", "endLine", "endColumn"].map(|key| &finding[key]);
    assert_eq!(json!(place), json!(["e2e/prêts, 100% #1.spec.ts", 4, 31, 4, 35]));
    assert_eq!(finding["related"][0]["path"], "e2e/links.ts");
    assert_eq!(json!(["files", "tests", "errors"].map(|key| &report["summary"][key])), json!([1, 1, 2]));
}

#[test]
fn large_reports_are_the_same_on_any_thread_count() {
    let project = Project::new(&[]);
    (1..=30).for_each(|key| project.write(&format!("{key}.spec.ts"), spec(key, &[XPATH; 50])));
    for format in ["json", "sarif", "gitlab"] {
        let on = |threads| run(project.command(&["-f", format]).env("RAYON_NUM_THREADS", threads)).json();
        assert!(on("1") == on("4"), "{format}");
    }
    let issues = project.run(&["--only", "no-xpath", "--format", "gitlab"]).json();
    let fingerprints = issues.as_array().unwrap().iter().map(|issue| issue["fingerprint"].as_str().unwrap());
    assert_eq!(fingerprints.collect::<std::collections::BTreeSet<_>>().len(), 1500);
}

#[test]
fn colour_goes_only_where_it_is_wanted() {
    let project = suite();
    let run = |arguments: &[&str], variables: &[&str]| {
        let mut command = project.command(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(run(&[], &["CLICOLOR_FORCE"]));
    assert!(!run(&[], &[]) && !run(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
    run(&["--output", "out/report.txt"], &["CLICOLOR_FORCE"]);
    assert_eq!(project.read("out/report.txt"), project.run(&[]).stdout);
}

#[test]
fn one_valid_log_covers_trace_or_both_passes() {
    let project = suite();
    [TICKET, PLAN].iter().for_each(|(path, text)| project.write(path, text));
    for (command, has_check) in [(&["trace"][..], false), (&["check", "--trace"], true)] {
        project.run(&[command, &["--format", "sarif", "--output", "out.sarif"]].concat());
        assert_valid_sarif(&project, "out.sarif");
        let has = |rule: &str| project.read("out.sarif").contains(&format!(r#""ruleId":"{rule}","ruleIndex""#));
        assert_eq!((has("plan-contradicts-ticket"), has("no-xpath")), (true, has_check));
    }
}

#[test]
fn one_run_prints_for_people_and_writes_valid_sarif() {
    let project = suite();
    let run = project.run(&["--sarif", "out.sarif"]);
    assert_eq!((run.status, run.stdout), (1, project.run(&[]).stdout));
    assert_valid_sarif(&project, "out.sarif");

    let log: Value = serde_json::from_str(&project.read("out.sarif")).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "e2e/pr%C3%AAts%2C%20100%25%20%231.spec.ts");
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], "no-xpath");
    for rule in rules {
        let texts = ["shortDescription", "fullDescription", "help"].map(|key| rule[key]["text"].as_str().unwrap());
        assert!(!texts.contains(&""), "{rule}");
    }
}
