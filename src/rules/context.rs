//! What a rule knows beside the model, and how it reports.

use std::borrow::Cow;

use super::Rule;
use crate::config::{Config, RuleSet};
use crate::finding::{Finding, Place, Severity};
use crate::model::Clues;

/// Something in one file that a [`Check::Suite`](super::Check::Suite) rule compares with the rest of the suite.
pub struct Mark {
    pub rule: &'static Rule,
    /// Marks of one rule with the same identity are twins.
    pub identity: String,
    pub place: Place,
    /// How a message names it.
    pub label: String,
    /// What the file of any twin holds too.
    pub clues: Clues,
}

/// What the rules have said about one file.
#[derive(Default)]
pub struct Verdicts {
    pub findings: Vec<Finding>,
    pub marks: Vec<Mark>,
    /// Why a rule could not do its job, such as an invalid file that the configuration names.
    pub failures: Vec<String>,
}

pub struct Context<'c> {
    pub config: &'c Config,
    /// The rules and options that apply to this file.
    pub rules: &'c RuleSet,
    rule: &'static Rule,
    severity: Severity,
    verdicts: &'c mut Verdicts,
}

impl<'c> Context<'c> {
    pub fn new(
        config: &'c Config,
        rules: &'c RuleSet,
        (rule, severity): (&'static Rule, Severity),
        verdicts: &'c mut Verdicts,
    ) -> Self {
        Self { config, rules, rule, severity, verdicts }
    }

    /// The running rule's own options.
    pub fn options<T: 'static>(&self) -> &'c T {
        self.rules.options(self.rule)
    }

    /// Whether another rule runs on this file, so that this one can leave a fault to it.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.rules.severity(rule).is_some()
    }

    pub fn report(&mut self, place: impl Into<Place>, message: impl Into<Cow<'static, str>>) -> &mut Finding {
        self.verdicts.findings.push_mut(Finding::new(self.rule, self.severity, place.into(), message))
    }

    /// Reports a doubt: a warning even where the rule is an error.
    pub fn warn(&mut self, place: impl Into<Place>, message: impl Into<Cow<'static, str>>) -> &mut Finding {
        let finding = self.report(place, message);
        finding.severity = Severity::Warning;
        finding
    }

    pub fn mark(&mut self, identity: String, place: impl Into<Place>, label: String) -> &mut Mark {
        self.verdicts.marks.push_mut(Mark {
            rule: self.rule,
            identity,
            place: place.into(),
            label,
            clues: Clues::default(),
        })
    }

    /// Makes the run exit with 2.
    pub fn fail(&mut self, reason: impl ToString) {
        self.verdicts.failures.push(reason.to_string());
    }
}

/// The user's text as a message quotes it: on one line, and cut short if it is long.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    const MAX_CHARACTERS: usize = 60;
    if text.len() <= MAX_CHARACTERS && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return Cow::Borrowed(text);
    }
    let start = &text[..text.floor_char_boundary(MAX_CHARACTERS * 8)];
    let flat =
        start.split_whitespace().collect::<Vec<_>>().join(" ").replace(crate::playwright::selector::HOLE, "${…}");
    let mut short: String = flat.chars().take(MAX_CHARACTERS).collect();
    if short.len() < flat.len() || start.len() < text.len() {
        short.push('…');
    }
    Cow::Owned(short)
}
