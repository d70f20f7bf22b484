//! `--statistics`: where a suite's debt is, and which few changes remove the most of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anstyle::Style;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Report, plural, printable, summary};
use crate::facts::{File, Kind, Node, is_source};
use crate::finding::{Finding, Place, Severity};
use crate::source::{Source, Span, relative};

const SHOWN: usize = 10;

/// Each list starts with the most findings.
#[derive(Serialize)]
pub struct Statistics {
    rules: Vec<Count>,
    folders: Vec<Count>,
    causes: Vec<Cause>,
}

#[derive(Default, Serialize)]
struct Count {
    name: String,
    findings: usize,
    errors: usize,
    warnings: usize,
}

/// A declaration that findings elsewhere lead to.
#[derive(Serialize)]
struct Cause {
    name: String,
    kind: &'static str,
    path: String,
    line: u32,
    findings: usize,
    rules: BTreeMap<&'static str, usize>,
}

impl Statistics {
    pub fn of(report: &Report) -> Self {
        let folder = |finding: &Finding| {
            let path = relative(finding.place.source.path(), report.folder);
            path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned()
        };
        let rule = |finding: &Finding| finding.rule.name.to_owned();
        Self { rules: count(report.findings, rule), folders: count(report.findings, folder), causes: causes(report) }
    }
}

pub fn render(report: &Report) -> String {
    let Statistics { folders, causes, .. } = Statistics::of(report);
    let (bold, width) = (Style::new().bold(), report.findings.len().to_string().len() + 2);
    let mut text = format!("{bold}By rule{bold:#}\n{}\n{bold}By folder{bold:#}\n", summary::by_rule(report));
    for Count { name, findings, .. } in folders.iter().take(SHOWN) {
        text += &format!("{findings:>width$}  {}\n", printable(name));
    }
    if let Some(rest @ [_, ..]) = folders.get(SHOWN..) {
        let findings: usize = rest.iter().map(|folder| folder.findings).sum();
        text += &format!("{findings:>width$}  in {}, which `--format json` lists\n", plural(rest.len(), "more folder"));
    }
    if !causes.is_empty() {
        text += &format!("\n{bold}Behind the most findings{bold:#}\n");
    }
    for Cause { name, kind, path, line, findings, rules } in causes {
        let (name, path, rules) = (printable(&name), printable(&path), Vec::from_iter(rules.into_keys()).join(", "));
        text += &format!("{findings:>width$}  {bold}{name}{bold:#}, {kind} at {path}:{line} ({rules})\n");
    }
    text + "\n"
}

fn count(findings: &[Finding], name: impl Fn(&Finding) -> String) -> Vec<Count> {
    let mut counts = BTreeMap::<_, Count>::new();
    for finding in findings {
        let count = counts.entry(name(finding)).or_default();
        count.findings += 1;
        *if finding.severity == Severity::Error { &mut count.errors } else { &mut count.warnings } += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().map(|(name, count)| Count { name, ..count }).collect();
    counts.sort_by_key(|count| Reverse(count.findings));
    counts
}

fn causes(report: &Report) -> Vec<Cause> {
    let mut declarations = FxHashMap::<&Path, Vec<Declaration>>::default();
    let mut causes = BTreeMap::<_, Cause>::new();
    for finding in report.findings {
        // Changing a wrapper that only hands a text on removes no finding.
        let trail = finding.related.iter().filter(|it| !it.message.starts_with("handed to")).map(|it| &it.place);
        for Place { source, span } in trail.filter(|place| is_source(place.source.path())) {
            let all = declarations.entry(source.path()).or_insert_with(|| declared_in(source));
            let is_own =
                |it: &Declaration| source.path() == finding.place.source.path() && it.span.contains(finding.place.span);
            let before = &all[..all.partition_point(|it| it.span.start <= span.start)];
            let Some(found) = before.last().filter(|it| it.span.contains(*span) && !is_own(it)) else { continue };
            let cause = causes.entry((source.path(), found.span)).or_insert_with(|| Cause {
                name: found.name.clone(),
                kind: found.kind,
                path: relative(source.path(), report.folder),
                line: source.line(found.span.start),
                findings: 0,
                rules: BTreeMap::new(),
            });
            cause.findings += 1;
            *cause.rules.entry(finding.rule.name).or_default() += 1;
            break;
        }
    }
    let mut causes: Vec<_> = causes.into_values().collect();
    causes.sort_by_key(|cause| Reverse(cause.findings));
    causes.truncate(SHOWN);
    causes
}

/// What one change can mend: a function, a constant, or a member of a class or an object.
struct Declaration {
    span: Span,
    name: String,
    kind: &'static str,
}

/// In order, and none inside another. The run's trees are gone by now, so the file is parsed again.
fn declared_in(source: &Source) -> Vec<Declaration> {
    let file = File::parse(Source::decode(source.path().to_owned(), source.text().as_bytes()));
    let mut found: Vec<Declaration> = Vec::new();
    for node in
        file.root().subtree().filter(|node| matches!(node.kind(), Kind::Declarator | Kind::Property | Kind::Assign))
    {
        let is_inside = found.last().is_some_and(|last| node.span().start < last.span.end);
        found.extend((!is_inside).then(|| declaration(node)).flatten());
    }
    found
}

fn declaration(node: Node) -> Option<Declaration> {
    let value = node.child(1).filter(|value| !matches!(value.kind(), Kind::Class | Kind::Object | Kind::Module))?;
    let class = node.ancestors().find(|it| it.is(Kind::Class));
    let (owner, own) = match node.kind() {
        Kind::Declarator => (None, node.first().name()),
        Kind::Assign => (class, node.first().is(Kind::Member).then(|| node.first().name())?),
        _ if node.name() == "constructor" => return None,
        // The options of a call are no declaration.
        _ => (Some(node.parent().filter(|it| it.passed_to().is_none())?), node.name()),
    };
    let owners = owner.into_iter().flat_map(Node::ancestors).take_while(|it| !it.is(Kind::Function));
    let named = owners.filter(|it| matches!(it.kind(), Kind::Declarator | Kind::Property));
    let mut names: Vec<_> = named.map(|it| it.first().name()).collect();
    names.reverse();
    names.push(own);
    let kind = match value.kind() {
        _ if class.is_some() => "page object",
        Kind::Function => "helper",
        _ => "constant",
    };
    (!own.is_empty()).then(|| Declaration { span: node.span(), name: names.join("."), kind })
}
