//! Seeded suites, each written in several ways that must not change its findings.

use fastrand::Rng;

use crate::project::{Project, fixtures};
use crate::samples::IMPORT;

const SEEDS: std::ops::Range<u64> = 0..6;

const SELECTORS: [(&str, Option<&str>); 6] = [
    ("//td", Some("no-xpath")),
    ("li.due", Some("no-class-selector")),
    ("tr:nth-child(2)", Some("no-nth")),
    ("#shelf", None),
    ("text=a.b", None),
    ("[href=\"a.pdf\"]", None),
];

/// Ways to hand the selector at `$S`, which the constant `$C` also holds, to Playwright.
const ROUTES: [&str; 9] = [
    "await page.click('$S');",
    "await page.locator($C).click();",
    "await page.locator(`${$C}`).click();",
    "await page.locator([$C][0]).click();",
    "await tapOn(page, '$S');",
    "await tapAgain(page, { target: $C });",
    "await new Desk(page).press($C);",
    "await desk.press(process.env.OLD ? $C : '#new');",
    "for (const each of ['#a', $C]) await page.hover(each);",
];

const OTHERS: [(&str, Option<&str>); 4] = [
    ("await rest();", Some("no-fixed-wait")),
    ("if (await page.title()) await desk.shows();", Some("no-guarded-assertion")),
    ("if (process.env.CI) await desk.shows();", None),
    ("test.skip(!(await page.title()));", Some("no-hidden-skip")),
];

const SUPPORT: &str = "import { test as base, expect } from '@playwright/test';
export const tapOn = (tab, what) => tab.locator(what).click();
export const tapAgain = (tab, { target }) => (process.env.AGAIN ? tapAgain(tab, { target }) : tapOn(tab, target));
export const rest = () => new Promise((done) => setTimeout(done, 100));
export class Desk {
  constructor(tab) { this.tab = tab; }
  press(what) { return tapOn(this.tab, what); }
  async shows() { await expect(this.tab).toHaveTitle('Desk'); }
}
export const test = base.extend({ desk: ({ page }, use) => use(new Desk(page)) });
";

struct Suite {
    files: Vec<(String, String)>,
    /// As `path:line rule`.
    expected: Vec<String>,
}

fn generate(seed: u64) -> Suite {
    let mut random = Rng::with_seed(seed);
    let constants =
        SELECTORS.iter().enumerate().map(|(at, (selector, _))| format!("export const S{at} = '{selector}';\n"));
    let files = vec![("selectors.ts".into(), constants.collect()), ("support.ts".into(), SUPPORT.into())];
    let mut suite = Suite { files, expected: Vec::new() };
    for file in 0..4 {
        let path = format!("t{file}.spec.ts");
        let mut lines = vec![
            IMPORT.replace("test, ", "").trim_end().to_owned(),
            "import { test, tapOn, tapAgain, rest, Desk } from './support'; import * as all from './selectors';".into(),
            format!("test('LIB-{file} | is generated', async ({{ page, desk }}) => {{"),
        ];
        for _ in 0..12 {
            let at = random.usize(..SELECTORS.len());
            let route = ROUTES[random.usize(..ROUTES.len())]
                .replace("$S", SELECTORS[at].0)
                .replace("$C", &format!("all.S{at}"));
            let other = OTHERS[random.usize(..OTHERS.len())];
            let (line, rule) = if random.u8(..3) > 0 { (route, SELECTORS[at].1) } else { (other.0.into(), other.1) };
            lines.push(line);
            suite.expected.extend(rule.map(|rule| format!("{path}:{} {rule}", lines.len())));
        }
        suite.files.push((path, lines.join("\n") + "\n});\n"));
    }
    suite
}

fn written(suite: &Suite, rewrite: impl Fn(&str) -> String) -> Project {
    let project = Project::new(&[]);
    suite.files.iter().for_each(|(path, text)| project.write(path, rewrite(text)));
    project
}

const HOUSE: [&str; 4] = ["--only", "house", "--format", "json"];
const ALL: [&str; 4] = ["--only", "all", "--format", "json"];

#[test]
fn a_selector_keeps_its_finding_behind_constants_and_wrappers() {
    for suite in SEEDS.map(generate) {
        assert_eq!(written(&suite, str::to_owned).run(&HOUSE).findings(), suite.expected);
    }
}

#[test]
fn findings_are_the_same_alone_and_on_any_number_of_threads() {
    for suite in SEEDS.map(generate) {
        let project = written(&suite, str::to_owned);
        let on = |threads: &str| project.command(&ALL).env("RAYON_NUM_THREADS", threads).output().unwrap().stdout;
        assert_eq!(on("1"), on("8"));
        let alone = suite.files.iter().flat_map(|(path, _)| project.run(&[&ALL[..], &[path]].concat()).findings());
        assert_eq!(alone.collect::<Vec<_>>(), project.run(&ALL).findings());
    }
}

#[test]
fn findings_survive_renaming_and_reformatting() {
    let renamed = |text: &str| {
        let names = [
            ("tapOn", "first"),
            ("rest", "save"),
            ("tab", "window2"),
            ("desk", "x"),
            ("({ page", "({ page: view"),
            ("(page", "(view"),
            ("page.", "view."),
        ];
        names.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    let reformatted =
        |text: &str| text.replace("(page", "(\n  /* on */ page").replace(").", ")\n  .").replace(";\n", ";\n\n");
    let without_lines = |findings: &[String]| -> Vec<_> {
        findings
            .iter()
            .map(|it| format!("{} {}", it.split(':').next().unwrap(), it.rsplit(' ').next().unwrap()))
            .collect()
    };
    for suite in SEEDS.map(generate) {
        assert_eq!(written(&suite, renamed).run(&HOUSE).findings(), suite.expected);
        assert_eq!(without_lines(&written(&suite, reformatted).run(&HOUSE).findings()), without_lines(&suite.expected));
    }
}

/// Half-written code must end in findings, never in a crash.
#[test]
fn mangled_code_never_crashes() {
    let mut random = Rng::with_seed(1);
    let cases = fixtures().join("cases");
    let sources = pwlint::source::Files::walk(&pwlint::source::Disk, &cases, &|_, _| true).unwrap();
    let project = Project::new(&[]);
    for (number, path) in sources.iter().filter(|path| path.to_string_lossy().ends_with(".spec.ts")).enumerate() {
        let text = std::fs::read_to_string(path).unwrap();
        // Emptying or swapping what stands in brackets mostly leaves code that parses.
        let inner: Vec<_> = text
            .match_indices('(')
            .filter_map(|(at, _)| {
                let length =
                    text[at + 1..].find(['(', ')']).filter(|&length| text.as_bytes()[at + 1 + length] == b')')?;
                Some(at + 1..at + 1 + length)
            })
            .collect();
        for copy in 0..4 {
            let mut mangled = text.clone();
            for range in inner
                .iter()
                .rev()
                .filter(|range| !text[range.end..].starts_with(") =>") && !text[range.end..].starts_with(") {"))
            {
                let fillings = ["", "...rest", "null", "[]", "{}", "() => {}", "``", "'é😀'"];
                if !text[..range.start].ends_with(" (") && random.u8(..4) == 0 {
                    mangled.replace_range(range.clone(), fillings[random.usize(..fillings.len())]);
                }
            }
            project.write(&format!("m{number}-{copy}.spec.ts"), mangled);
        }
    }
    let run = project.run(&ALL);
    assert_eq!(run.status, 1, "{}", run.stderr);
    let summary = &run.json()["summary"];
    assert!(summary["tests"].as_u64().unwrap() > 100, "too little of the code parses: {summary}");
}

#[test]
fn one_file_finds_its_twin_however_that_is_quoted() {
    let test = |title: &str, text: &str| {
        format!("{IMPORT}test('{title}', async ({{ page }}) => {{ await page.getByText({text}).click(); }});")
    };
    for (own, twin) in [(r#""the member's loan""#, r"'the member\'s loan'"), (r"'a\'b'", "`a'b`"), ("NAME", "NAME")] {
        let (own, twin, other) = (test("renews", own), test("returns", twin), test("reserves", "'a shelf'"));
        let project = Project::new(&[("a.spec.ts", &own), ("b.spec.ts", &twin), ("c.spec.ts", &other)]);
        let findings = |spec| project.run(&["--only", "no-duplicate-test", "-f", "json", spec]).findings();
        assert_eq!(findings("a.spec.ts"), ["a.spec.ts:2 no-duplicate-test"], "{own}");
        assert_eq!(findings("b.spec.ts"), ["b.spec.ts:2 no-duplicate-test"], "{twin}");
        assert!(findings("c.spec.ts").is_empty());
    }
}
