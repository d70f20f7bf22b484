//! What every fix must satisfy. The marked cases and the examples on the rules' pages are all put through this.

use std::collections::BTreeSet;

use pwlint::facts::File;
use pwlint::rules::{self, Fixes, Rule};
use pwlint::source::{Disk, Files};

use crate::project::{Project, Run};

/// The rule, the path and the kind of each fix in a JSON report.
fn offers(report: &Run) -> Vec<(&'static Rule, String, Fixes)> {
    let offer = |finding: &serde_json::Value| {
        let kind = if finding["fix"].as_str()? == "safe" { Fixes::Safe } else { Fixes::Unsafe };
        Some((rules::named(finding["rule"].as_str()?)[0], finding["path"].as_str()?.to_owned(), kind))
    };
    report.json()["findings"].as_array().unwrap().iter().filter_map(offer).collect()
}

/// The safer of `so_far` and what the rule offers in this report.
pub fn best(so_far: Fixes, report: &Run, rule: &Rule) -> Fixes {
    let kinds = offers(report).into_iter().filter(|offer| offer.0 == rule).map(|offer| offer.2);
    kinds.fold(so_far, |best, kind| if best == Fixes::Safe { best } else { kind })
}

/// Fixes the project that gave `report`, first safely and then not, and says what went wrong.
pub fn faults(project: &Project, only: &str, report: &Run) -> Vec<String> {
    let offers = offers(report);
    if offers.is_empty() {
        return Vec::new();
    }
    let undeclared = offers.iter().filter(|(rule, _, kind)| rule.fixes != Fixes::Safe && rule.fixes != *kind);
    let mut faults: Vec<_> = undeclared
        .map(|(rule, _, kind)| format!("{} declares Fixes::{:?} but offers Fixes::{kind:?}", rule.name, rule.fixes))
        .collect();

    let paths: BTreeSet<_> = offers.iter().map(|offer| project.root().join(&offer.1)).collect();
    let parse = || paths.iter().map(|path| File::parse(Disk.source(path).unwrap())).collect::<Vec<_>>();
    let originals = parse();
    for flags in [&[][..], &["--unsafe"]] {
        let run = |more: &[&str]| project.run(&[&["check", "--only", only], more, flags].concat());
        // The command itself fails on fixes that never settle.
        let fixed = run(&["--fix"]);
        if fixed.status > 1 {
            faults.push(format!("--fix {flags:?} fails: {}", fixed.stderr.trim()));
        }
        let again = run(&["--diff"]).stdout;
        if !again.is_empty() {
            faults.push(format!("a second --fix {flags:?} changes more:\n{again}"));
        }
        for (original, file) in originals.iter().zip(parse()) {
            faults.extend(file.unreadable.as_ref().map(|it| format!("--fix {flags:?} leaves {it:?}")));
            let comments = original.comments().iter().map(|&comment| original.source.slice(comment));
            let lost = comments.filter(|comment| flags.is_empty() && !file.source.text().contains(comment));
            faults.extend(lost.map(|comment| format!("--fix drops the comment {comment}")));
        }
    }
    faults
}
