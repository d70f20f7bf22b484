//! Random comments in each syntax. None may crash a run, and none may hide a fault without naming its rule.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::project::Project;
use crate::samples::{NTH, PLAN, TICKET, spec};

const KEYWORDS: &str = "pwlint-disable-next-line pwlint-disable-next-line pwlint-disable-file pwlint-disable-file \
    pwlint-disable-line pwlint-disable pwlint-enable pwlint-ignore pwlint- eslint-disable eslint-disable-next-line \
    eslint-disable-line eslint-enable eslint-";
/// Parted by `|`. `RULE` stands for a name of the rule whose fault follows the comment.
const PIECES: &str = " RULE| RULE| RULE -- why| -- why|--|-|,| |\t|\u{a0}|\u{feff}|*|/|#|!|<|>|'|\"|é|😀|playwright/| no-xpath\
    | unused-suppression|\n|\r\n|\r|\u{2028}|*/|-->|<!--|//|/*|@ts-ignore";

/// Up to three comments, each on its own lines. `forms` are the openings and closings of the syntax.
fn comments(random: &mut Rng, forms: &[(&str, &str)], names: &[&str]) -> String {
    let (keywords, pieces) = (Vec::from_iter(KEYWORDS.split(' ')), Vec::from_iter(PIECES.split('|')));
    let mut text = String::new();
    for _ in 0..random.usize(1..=3) {
        let (opening, closing) = random.choice(forms).unwrap();
        let mut body = random.choice(&keywords).unwrap().to_string();
        body.extend(
            (0..random.usize(..5))
                .map(|_| random.choice(&pieces).unwrap().replace("RULE", random.choice(names).unwrap())),
        );
        // Whatever would end the comment early is taken out, so that the file stays valid.
        let ends: &[&str] = if closing.is_empty() { &["\n", "\r", "\u{2028}"] } else { &[closing.trim()] };
        while let Some(end) = ends.iter().find(|end| body.contains(**end)) {
            body = body.replace(end, " ");
        }
        text += &format!("{opening}{body}{closing}\n");
    }
    text
}

/// Runs a command on many files, each of which has one fault of `names[0]` below its comments.
fn fuzz(command: &str, path: &str, forms: &[(&str, &str)], names: &[&str], file: impl Fn(&str) -> String) {
    let (mut random, project) = (Rng::with_seed(8), Project::new(&[TICKET]));
    let files: Vec<_> =
        (0..400).map(|at| (path.replace('*', &format!("f{at}")), comments(&mut random, forms, names))).collect();
    files.iter().for_each(|(path, comments)| project.write(path, file(comments)));

    let run = project.run(&[command, "--only", names[0], "--format", "json"]);
    assert_eq!(run.status, 1, "{}", run.stderr);
    let findings = run.findings();
    let with = |rule: &str| -> BTreeSet<_> {
        findings.iter().filter(|it| it.ends_with(rule)).filter_map(|it| it.split(':').next()).collect()
    };
    let reported = with(names[0]);
    for (path, comments) in files.iter().filter(|(path, _)| !reported.contains(&**path)) {
        let has_excuse =
            comments.contains("--") || comments.contains("eslint-disable") && comments.contains("playwright/");
        assert!(has_excuse && names.iter().any(|name| comments.contains(name)), "{path}: {comments:?} hid the fault");
    }
    let counts = [files.len() - reported.len(), with("invalid-suppression").len(), with("unused-suppression").len()];
    assert!(counts.iter().all(|&count| count > 0), "some result is never tried: {counts:?}");
}

#[test]
fn in_code() {
    let forms = [("// ", ""), ("//", ""), ("/* ", " */"), ("/*", "*/"), ("/**\n * ", "\n */")];
    fuzz("check", "*.spec.ts", &forms, &["no-nth", "playwright/no-nth-methods"], |comments| {
        spec(1, &[&format!("{comments}{NTH}")])
    });
}

#[test]
fn in_markdown() {
    let forms = [("<!-- ", " -->"), ("<!--", "-->"), ("<!--\n", "\n-->")];
    fuzz("trace", "plans/*.md", &forms, &["plan-contradicts-ticket"], |comments| {
        PLAN.1.replace("# Borrowing", "# LIB-100 Borrowing").replace("**Expected", &format!("{comments}\n**Expected"))
    });
}

#[test]
fn in_gherkin() {
    fuzz("trace", "plans/*.feature", &[("# ", ""), ("  #", "")], &["plan-contradicts-ticket"], |comments| {
        let result = "Then the member sees \"Your loan has been created\"";
        format!(
            "Feature: LIB-100 Borrowing\n@AC-1\nScenario: Borrow a book\nWhen the member borrows a book\n{comments}{result}\n"
        )
    });
}
