//! How each format lays findings out. The findings are made up, so that no rule's wording shows in a snapshot.

use std::path::Path;
use std::sync::Arc;

use pwlint::baseline::Tally;
use pwlint::finding::{Finding, Place, Severity};
use pwlint::report::{Extras, Format, Report};
use pwlint::rules::{Check, Fixes, Level, Rule};
use pwlint::source::Source;

static RULE: Rule = Rule {
    name: "no-example",
    page: "# no-example\n\nWhy it\nmatters.\n\nMore.\n",
    summary: "Do not.",
    default: Level::Error,
    check: Check::Trace,
    options: None,
    fixes: Fixes::None,
    replaces: &[],
    biome: &[],
};

fn place(path: &str, text: &str, marked: &str) -> Place {
    let start = text.find(marked).unwrap();
    let source = Arc::new(Source::decode(Path::new("/suite").join(path), text.as_bytes()));
    Place::new(&source, (start..start + marked.len()).into())
}

fn render(findings: &[Finding], format: Format) -> String {
    let (baseline, extras) = (&Tally { baselined: 7, ..Default::default() }, &Extras::default());
    let (folder, rules) = (Path::new("/suite"), vec![&RULE]);
    let report = Report { findings, folder, files: 2, tests: 5, failures: &[], rules, baseline, extras };
    let mut bytes = Vec::new();
    report.render(format, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    if format == Format::Pretty { anstream::adapter::strip_str(&text).to_string() } else { text }
}

/// An ordinary finding with a trail, and one whose path, message and code hold what each format must escape.
fn findings() -> [Finding; 2] {
    let code = "test('opens', async ({ page }) => {\r\n\tawait page.locator(LINK).click();\r\n});\r\n";
    let mut plain = Finding::new(&RULE, Severity::Error, place("e2e/a.spec.ts", code, "LINK"), "Avoid `a[href]`.");
    plain.relate(place("e2e/links.ts", "\nexport const LINK = '//a';\n", "'//a'"), "`LINK` is defined here");
    let message = "Avoid \"100%\" {0} [here](1)\n::error::\u{1b}[2J.";
    let odd = place("e2e/b: 1,2.spec.ts", "go('é\u{1b}[2J',\n  2);", "'é\u{1b}[2J',\n  2");
    [plain, Finding::new(&RULE, Severity::Warning, odd, message)]
}

#[test]
fn each_format_keeps_text_as_text() {
    for format in [Format::Pretty, Format::Concise, Format::Json, Format::Github, Format::Gitlab, Format::Sarif] {
        let text = render(&findings(), format).replace(concat!('"', env!("CARGO_PKG_VERSION"), '"'), "\"VERSION\"");
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), text);
    }
}

#[test]
fn pretty_shows_a_window_of_a_minified_line() {
    let code = format!("{0}here{0}", "é;".repeat(100_000));
    let text = render(&[Finding::new(&RULE, Severity::Error, place("a.js", &code, "here"), "No.")], Format::Pretty);
    assert!(text.len() < 1000 && text.contains("a.js:1:200001") && text.contains(";here"), "{text}");
}

#[test]
fn errors_are_kept_where_a_format_cannot_hold_everything() {
    let [error, warning] = findings();
    let many: Vec<_> = std::iter::repeat_n(warning, 25_000).chain([error]).collect();
    let pretty = render(&many, Format::Pretty);
    assert!(pretty.contains("e2e/a.spec.ts:2:21") && pretty.contains("24981 more findings not shown"), "{pretty}");

    let log: serde_json::Value = serde_json::from_str(&render(&many, Format::Sarif)).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[24_999]["level"]), (25_000, &"error".into()));
    assert!(log["runs"][0]["invocations"].to_string().contains("25000 of 25001"));
}
