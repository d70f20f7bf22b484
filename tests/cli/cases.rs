//! Runs the marked cases in `fixtures/cases/GROUP/`.
//!
//! A case is one spec file, or a folder that holds a small project. One of its files has the line `// rules: a, b`,
//! and may have `// command: trace`. A trailing `//~ rule` (in Markdown `<!--~ rule -->`) marks a line on which the
//! rule must start a finding, and `//~? rule` one on which it may. Any other finding is false.
//! Beside `NAME.spec.ts`, `NAME.fixed.ts` is what `--fix` must leave.
//!
//! `PWLINT_CASE=text cargo test cases` runs only the cases whose path holds that text.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pwlint::source::relative;
use rayon::prelude::*;
use regex_lite::Regex;

use crate::fix::police;
use crate::project::{Project, fixtures};

#[test]
fn marked_cases_give_exactly_the_marked_findings() {
    let root = fixtures().join("cases");
    let filter = std::env::var("PWLINT_CASE").unwrap_or_default();
    let cases: Vec<_> = (entries(&root).iter().filter(|group| group.is_dir()).flat_map(|group| entries(group)))
        .filter(|case| case.is_dir() || name(case).contains(".spec."))
        .filter(|case| relative(case, &root).contains(&filter))
        .collect();
    assert!(!cases.is_empty(), "found no cases");
    let faults: Vec<_> = (cases.par_iter())
        .flat_map_iter(|case| judge(case).into_iter().map(|fault| format!("{}: {fault}", relative(case, &root))))
        .collect();
    assert!(faults.is_empty(), "{} faults in {} cases:\n{}", faults.len(), cases.len(), faults.join("\n"));
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { entries(path).iter().flat_map(|entry| files(entry)).collect() } else { vec![path.to_owned()] }
}

#[derive(Default)]
struct Marks {
    command: Option<String>,
    rules: Option<String>,
    required: BTreeSet<String>,
    allowed: BTreeSet<String>,
}

/// Copies a case into a project without its marks.
fn unpack(case: &Path, project: &Project) -> Marks {
    let mark = Regex::new(r"[ \t]*(?://|<!--)~(\??) ([a-z, -]*[a-z])(?: -->)?$").unwrap();
    let root = if case.is_dir() { case } else { case.parent().unwrap() };
    let mut marks = Marks::default();
    for file in files(case) {
        let (path, text) = (relative(&file, root), fs::read_to_string(&file).unwrap().replace("\r\n", "\n"));
        let mut lines: Vec<_> = text.split('\n').collect();
        for (index, line) in lines.iter_mut().enumerate() {
            if let Some(rules) = line.strip_prefix("// rules: ") {
                marks.rules = Some(rules.replace(' ', ""));
            } else if let Some(command) = line.strip_prefix("// command: ") {
                marks.command = Some(command.to_owned());
            } else if let Some(found) = line.contains('~').then(|| mark.captures(line)).flatten() {
                let set = if found[1].is_empty() { &mut marks.required } else { &mut marks.allowed };
                set.extend(found[2].split(',').map(|rule| format!("{path}:{} {}", index + 1, rule.trim())));
                *line = &line[..line.len() - found[0].len()];
            }
        }
        project.write(&path, lines.join("\n"));
    }
    marks
}

fn judge(case: &Path) -> Vec<String> {
    let project = Project::new(&[]);
    let marks = unpack(case, &project);
    let Some(rules) = &marks.rules else { return vec!["no `// rules:` line".into()] };
    let command = marks.command.as_deref().unwrap_or("check");
    let run = project.run(&[command, "--only", rules, "--format", "json"]);
    if run.status > 1 {
        return vec![format!("exit {}: {}", run.status, run.stderr.trim())];
    }

    let found = BTreeSet::from_iter(run.findings());
    let mut faults: Vec<_> = marks.required.difference(&found).map(|it| format!("missed {it}")).collect();
    let unmarked = found.difference(&marks.required).filter(|it| !marks.allowed.contains(*it));
    faults.extend(unmarked.map(|it| format!("false {it}")));

    let mut spans = BTreeSet::new();
    for (finding, brief) in run.json()["findings"].as_array().unwrap().iter().zip(run.findings()) {
        if !spans.insert(format!("{brief} {} {} {}", finding["column"], finding["endLine"], finding["endColumn"])) {
            faults.push(format!("twice {brief}"));
        }
    }

    let fixed = case.with_file_name(name(case).replace(".spec.", ".fixed."));
    if fixed != case && fixed.exists() {
        let run = project.run(&[command, "--only", rules, "--fix"]);
        let (actual, expected) = (project.read(name(case)), fs::read_to_string(&fixed).unwrap().replace("\r\n", "\n"));
        if actual != expected {
            let difference = similar::TextDiff::from_lines(&expected, &actual).unified_diff().to_string();
            faults.push(format!("--fix does not give {}\n{difference}{}", name(&fixed), run.stderr));
        }
        unpack(case, &project);
    }
    faults.extend(police::faults(&project, rules, &run));
    faults
}
