//! Suppression comments.

mod directive;
mod eslint;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::config::{RuleSet, unknown_rule};
use crate::finding::{Finding, Place, Severity};
use crate::rules::{self, Check, Level, Rule, excerpt, rule};
use crate::source::{Source, Span};
use directive::{Directive, Scope};

static INVALID_SUPPRESSION: Rule = rule! {
    name: "invalid-suppression",
    summary: "Name the rule and give a reason in every suppression.",
    default: Level::Error,
};

static UNUSED_SUPPRESSION: Rule = rule! {
    name: "unused-suppression",
    summary: "Remove a suppression once it has nothing to suppress.",
    default: Level::Error,
};

pub static RULES: &[&Rule] = &[&INVALID_SUPPRESSION, &UNUSED_SUPPRESSION];

/// Looking for the rule that was meant is slow, so only a file's first comments get a suggestion.
const MOST_SUGGESTIONS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Check,
    Trace,
}

impl Pass {
    /// Whether the rule belongs to this pass. Those that are always on belong to both.
    pub fn runs(self, rule: &Rule) -> bool {
        matches!(rule.check, Check::Always) || matches!(rule.check, Check::Trace) == (self == Pass::Trace)
    }
}

/// Removes the findings of one file that its comments suppress, and adds one for each faulty comment.
/// `comments` are in order and include their delimiters (`//`, `/* */`, `<!-- -->`, `#`).
pub fn apply(source: &Arc<Source>, comments: &[Span], rules: &RuleSet, pass: Pass, findings: &mut Vec<Finding>) {
    let directives: Vec<_> = comments.iter().filter_map(|&comment| Directive::parse(source, comment)).collect();
    if directives.is_empty() {
        return;
    }
    let (foreign, own): (Vec<_>, Vec<_>) = directives.iter().partition(|directive| directive.is_eslint);
    let mut faults = Vec::new();
    let mut fault = |rule, span, message: String| {
        faults.push(Finding::new(rule, Severity::Error, Place::new(source, span), message));
    };

    // Each name in a sound comment, with the rules that it stands for and the line that it covers.
    let mut claims = Vec::new();
    for (index, directive) in own.into_iter().enumerate() {
        match judge(directive, source, index < MOST_SUGGESTIONS) {
            Ok(line) => {
                claims.extend(directive.names.iter().map(|&name| (name, rules::named(source.slice(name)), line)))
            }
            Err((span, message)) => fault(&INVALID_SUPPRESSION, span, message),
        }
    }
    let claimed = claims.iter().flat_map(|(_, named, line)| named.iter().map(move |rule| (rule.name, *line)));
    let mut used: FxHashMap<_, _> = claimed.map(|key| (key, false)).collect();

    let disabled = eslint::Disabled::new(source, &foreign);
    findings.retain(|finding| {
        if matches!(finding.rule.check, Check::Always) {
            return true;
        }
        let mut is_suppressed = disabled.covers(finding);
        for line in [Some(source.line(finding.place.span.start)), None] {
            if let Some(used) = used.get_mut(&(finding.rule.name, line)) {
                (*used, is_suppressed) = (true, true);
            }
        }
        !is_suppressed
    });

    for (name, named, line) in claims {
        let ran_in_vain = |rule: &&Rule| pass.runs(rule) && rules.severity(rule).is_some() && !used[&(rule.name, line)];
        if named.iter().all(ran_in_vain) {
            let place = line.map_or("in this file".into(), |line| format!("on line {line}"));
            let message = format!(
                "`{}` reports nothing {place}, so this suppression could only hide a future fault. Remove it.",
                source.slice(name)
            );
            fault(&UNUSED_SUPPRESSION, name, message);
        }
    }
    findings.append(&mut faults);
}

/// The line that one of our own comments covers, `None` for the whole file, or else what is wrong with it.
fn judge(directive: &Directive, source: &Source, suggests: bool) -> Result<Option<u32>, (Span, String)> {
    let keyword = excerpt(source.slice(directive.keyword));
    let line = match directive.scope {
        Scope::Line(line) => Some(line),
        Scope::File => None,
        Scope::From | Scope::Until | Scope::Unknown => {
            let forms = "`pwlint-disable-next-line`, `pwlint-disable-line` or `pwlint-disable-file`";
            return Err((directive.keyword, format!("`{keyword}` suppresses nothing. Write {forms}.")));
        }
    };
    if directive.names.is_empty() {
        let message = format!("This suppression names no rule, so it has no effect. Write `{keyword} RULE -- reason`.");
        return Err((directive.keyword, message));
    }
    for (index, &span) in directive.names.iter().enumerate() {
        let name = source.slice(span);
        match rules::named(name).first() {
            // Words after a rule's name are a reason that lacks its dashes.
            None if index > 0 && !directive.has_reason && !name.contains('-') => break,
            None if suggests => return Err((span, unknown_rule(&excerpt(name), &[]))),
            None => return Err((span, format!("There is no rule `{}`.", excerpt(name)))),
            Some(rule) if matches!(rule.check, Check::Always) => {
                return Err((span, format!("`{name}` cannot be suppressed. Mend what it reports.")));
            }
            Some(_) => {}
        }
    }
    if !directive.has_reason {
        let message =
            "This suppression gives no reason, so it has no effect. Add ` -- ` and why the rule does not apply.";
        return Err((directive.keyword, message.into()));
    }
    Ok(line)
}
