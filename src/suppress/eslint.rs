//! ESLint's comments, honoured where they name a `playwright/…` rule, so that a suite can switch without edits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::{Directive, Scope};
use crate::finding::Finding;
use crate::rules::{self, Rule};
use crate::source::Source;

#[derive(Default)]
pub struct Disabled {
    lines: FxHashSet<(&'static str, u32)>,
    /// For each rule, in order: an offset, and whether the rule is off from there on.
    switches: FxHashMap<&'static str, Vec<(u32, bool)>>,
}

impl Disabled {
    pub fn new(source: &Source, directives: &[&Directive]) -> Self {
        let mut disabled = Self::default();
        for directive in directives {
            let at = directive.keyword.start;
            // A bare `eslint-enable` ends everything. A bare `eslint-disable` was never about our rules.
            if matches!(directive.scope, Scope::Until) && directive.names.is_empty() {
                disabled.switches.values_mut().for_each(|switches| switches.push((at, false)));
            }
            let names = directive.names.iter().filter_map(|&name| source.slice(name).strip_prefix("playwright/"));
            for rule in names.flat_map(successors) {
                match directive.scope {
                    Scope::Line(line) => drop(disabled.lines.insert((rule.name, line))),
                    Scope::From => disabled.switches.entry(rule.name).or_default().push((at, true)),
                    Scope::Until => disabled.switches.entry(rule.name).or_default().push((at, false)),
                    Scope::File | Scope::Unknown => {}
                }
            }
        }
        disabled
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        let (rule, start) = (finding.rule.name, finding.place.span.start);
        let is_off = |switches: &Vec<(u32, bool)>| {
            switches[..switches.partition_point(|&(at, _)| at <= start)].last().is_some_and(|&(_, is_off)| is_off)
        };
        self.lines.contains(&(rule, finding.place.source.line(start))) || self.switches.get(rule).is_some_and(is_off)
    }
}

/// Every rule that reports something which the ESLint rule did.
fn successors(name: &str) -> impl Iterator<Item = &'static Rule> {
    rules::all().filter(move |rule| rule.name == name || rule.replaces.contains(&name))
}
