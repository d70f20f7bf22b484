//! Runs the examples on the rules' pages.
//!
//! Under `## Wrong` and `## Right`, each block fenced as just `ts` or `js` is one example spec. A block with a path
//! after its language is a file in the project of each example in that section, or, with no such example, of one.
//!
//! `PWLINT_CASE=text cargo test pages` runs only the pages whose name holds that text.

use std::collections::BTreeSet;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};
use pwlint::rules::{self, Check, Fixes, Rule};
use rayon::prelude::*;

use crate::fix::police;
use crate::project::Project;

#[test]
fn every_page_has_a_rule_and_every_rule_one_name() {
    let folder = std::fs::read_dir(crate::node::checkout().join("rules")).unwrap();
    let pages: BTreeSet<_> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let names: BTreeSet<_> = rules::all().map(|rule| format!("{}.md", rule.name)).collect();
    assert_eq!(pages.difference(&names).collect::<Vec<_>>(), [""; 0], "pages without a rule");
    assert_eq!(names.len(), rules::all().count(), "a rule is registered twice");
}

#[test]
fn wrong_examples_are_reported_and_right_ones_are_not() {
    let filter = std::env::var("PWLINT_CASE").unwrap_or_default();
    let rules: Vec<_> = rules::all().filter(|rule| rule.name.contains(&filter)).collect();
    let faults: Vec<_> = (rules.par_iter())
        .flat_map_iter(|rule| judge(rule).into_iter().map(|fault| format!("rules/{}.md: {fault}", rule.name)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

type File = (String, String);

/// The projects that one section of a page describes.
fn examples(page: &str, section: &str) -> Vec<Vec<File>> {
    let (mut specs, mut shared) = (Vec::new(), Vec::new());
    let (mut events, mut is_inside) = (Parser::new(page), false);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) => {
                is_inside = events.next() == Some(Event::Text(section.into()));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if is_inside => {
                let text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
                let code: String = events.by_ref().map_while(text).collect();
                match info.split_once(' ') {
                    Some((_, path)) => shared.push((path.trim().to_owned(), code)),
                    None if matches!(&*info, "ts" | "js") => specs.push((format!("example.spec.{info}"), code)),
                    None => {}
                }
            }
            _ => {}
        }
    }
    if specs.is_empty() && !shared.is_empty() {
        return vec![shared];
    }
    specs.into_iter().map(|spec| [vec![spec], shared.clone()].concat()).collect()
}

fn judge(rule: &Rule) -> Vec<String> {
    let mut faults = Vec::new();
    if rule.page.lines().next() != Some(&format!("# {}", rule.name)) {
        faults.push("the heading is not the rule's name".into());
    }
    if rule.options.is_some() != rule.page.lines().any(|line| line == "## Options") {
        faults.push("`## Options` belongs on the page exactly if the rule has options".into());
    }
    let command = if matches!(rule.check, Check::Trace) { "trace" } else { "check" };
    // Rules that are always on, such as those on suppressions, need others to run.
    let only = if matches!(rule.check, Check::Always) { "house" } else { rule.name };
    let mut offered = Fixes::None;
    for (section, must_report) in [("Wrong", true), ("Right", false)] {
        let examples = examples(rule.page, section);
        if examples.is_empty() {
            faults.push(format!("no example under `## {section}`"));
        }
        for (number, files) in (1..).zip(examples) {
            let project = Project::new(&[]);
            files.iter().for_each(|(path, text)| project.write(path, text));
            let run = project.run(&[command, "--only", only, "--format", "json"]);
            if run.status > 1 {
                faults.push(format!("{section} {number}: exit {}: {}", run.status, run.stderr.trim()));
                continue;
            }
            let findings = run.findings();
            let has = |name: &str| findings.iter().any(|finding| finding.ends_with(&format!(" {name}")));
            if has(rule.name) != must_report || rule.name != "syntax-error" && has("syntax-error") {
                faults.push(format!("{section} {number} gives {findings:?}"));
            }
            offered = police::best(offered, &run, rule);
            faults.extend(police::faults(&project, only, &run).iter().map(|it| format!("{section} {number}: {it}")));
        }
    }
    if offered != rule.fixes {
        faults.push(format!("the rule declares Fixes::{:?}, and its examples show Fixes::{offered:?}", rule.fixes));
    }
    faults
}
