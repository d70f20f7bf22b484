use crate::project::Project;
use crate::samples::{bare_spec, utf16, utf16_big_endian};

const SELECTORS: &str = "export const ROW = `tr\n.prêt`;\n";
const TSCONFIG: &str = "{\n  \"compilerOptions\": { \"paths\": { \"@/*\": [\"./*\"] } }\n}\n";
const CONFIG: &str = "{\n  // Positions are allowed.\n  \"rules\": { \"no-nth\": \"off\" }\n}\n";

fn report(save: impl Fn(&str) -> Vec<u8>) -> serde_json::Value {
    let test = bare_spec(
        "await page.getByText('😀').locator(ROW).first().click();\n// pwlint-disable-next-line no-xpath -- legacy\nawait page.click('//a');\nawait expect(page).toHaveTitle('A');",
    );
    let test = format!("import {{ ROW }} from '@/mes sélecteurs';\n{test}");
    let project = Project::new(&[]);
    for (path, text) in [
        ("un dossier/prêts.spec.ts", &*test),
        ("mes sélecteurs.ts", SELECTORS),
        ("tsconfig.json", TSCONFIG),
        ("pwlint.json", CONFIG),
    ] {
        project.write(path, save(text));
    }
    project.run(&["--format", "json"]).json()
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = report(|text| text.into());
    let finding = &clean["findings"][0];
    assert_eq!(
        (&finding["rule"], &finding["line"], &finding["column"]),
        (&"no-class-selector".into(), &4.into(), &36.into())
    );
    assert_eq!(report(|text| format!("\u{feff}{text}").into()), clean);
    assert_eq!(report(|text| text.replace('\n', "\r\n").into()), clean);
    assert_eq!(report(utf16), clean);
    assert_eq!(report(utf16_big_endian), clean);
}

#[test]
fn invalid_bytes_are_replaced_and_the_file_is_checked() {
    let project = Project::new(&[]);
    project.write(
        "a.spec.ts",
        bare_spec("await page.click('//a[@title=\"pr#t\"]'); // pr#t")
            .bytes()
            .map(|it| if it == b'#' { 0xea } else { it })
            .collect::<Vec<_>>(),
    );
    assert_eq!(project.run(&["--only", "house", "--format", "json"]).findings(), ["a.spec.ts:3 no-xpath"]);
}

#[test]
#[cfg(unix)]
fn links_and_their_loops_add_nothing() {
    let test = format!("import {{ ROW }} from './linked';\nimport './loop';\n{}", bare_spec("await page.click(ROW);"));
    let project = Project::new(&[("tests/a.spec.ts", &test), ("selectors.ts", SELECTORS)]);
    for (target, link) in
        [("..", "tests/up"), ("loop.ts", "tests/loop.ts"), ("../selectors.ts", "tests/linked.ts"), ("tests", "again")]
    {
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
    }
    assert_eq!(
        project.run(&["--only", "house", "--format", "json"]).findings(),
        ["tests/a.spec.ts:5 no-class-selector"]
    );
}

#[test]
fn what_git_ignores_is_left_out_even_from_a_subfolder() {
    let bad = bare_spec("await page.click('//a');");
    let files = [
        (".git/HEAD", ""),
        (".gitignore", "old/\n*.draft.ts\n"),
        ("e2e/.gitignore", "!kept.draft.ts\n"),
        ("e2e/old/a.ts", &bad),
        ("e2e/b.draft.ts", &bad),
        ("e2e/kept.draft.ts", &bad),
    ];
    let project = Project::new(&files);
    assert_eq!(
        project.run(&["e2e", "--only", "no-xpath", "--format", "json"]).findings(),
        ["e2e/kept.draft.ts:3 no-xpath"]
    );
}
