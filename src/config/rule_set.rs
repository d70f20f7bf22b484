//! From layers of settings to the rules that run.

use super::Selection;
use crate::finding::Severity;
use crate::rules::{self, Check, Level, ParsedOptions, Rule};

/// One `rules` object. Later settings win.
pub(super) type Layer = Vec<Setting>;

pub(super) struct Setting {
    pub rule: &'static Rule,
    pub level: Level,
    /// Without options, those of the layer below stay.
    pub options: Option<(ParsedOptions, serde_json::Value)>,
}

impl Setting {
    pub fn turns_on(&self, rule: &Rule) -> bool {
        self.rule == rule && self.level != Level::Off
    }
}

/// The rules as they apply to one file.
pub struct RuleSet {
    /// The rules that run.
    pub active: Vec<(&'static Rule, Severity)>,
    options: Vec<(&'static Rule, ParsedOptions)>,
    written: Vec<(&'static Rule, serde_json::Value)>,
}

impl RuleSet {
    pub(super) fn new(layers: &[&Layer], only: Option<&Selection>) -> Self {
        let mut set = Self { active: Vec::new(), options: Vec::new(), written: Vec::new() };
        for rule in rules::all() {
            let settings = layers.iter().copied().flatten().rev().filter(|setting| setting.rule == rule);
            let mut levels = settings.clone().map(|setting| setting.level).chain([rule.default]).map(severity);
            let severity = match only {
                Some(only) if only.0.contains(&rule) => levels.flatten().next().or(Some(Severity::Error)),
                Some(_) if !matches!(rule.check, Check::Always) => None,
                _ => levels.next().flatten(),
            };
            set.active.extend(severity.map(|severity| (rule, severity)));
            match settings.filter_map(|setting| setting.options.clone()).next() {
                Some((parsed, written)) => {
                    set.options.push((rule, parsed));
                    set.written.push((rule, written));
                }
                None => set.options.extend(rule.options.map(|options| (rule, (options.default)()))),
            }
        }
        set
    }

    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.active.iter().find(|(active, _)| *active == rule).map(|&(_, severity)| severity)
    }

    /// A rule's options, whether or not it runs.
    pub fn options<T: 'static>(&self, rule: &Rule) -> &T {
        let found = self.options.iter().find(|(owner, _)| *owner == rule);
        found.and_then(|(_, options)| options.downcast_ref()).expect("the rule declares options of this type")
    }

    /// A rule's options as the configuration writes them, if it does.
    pub fn written_options(&self, rule: &Rule) -> Option<&serde_json::Value> {
        self.written.iter().find(|(owner, _)| *owner == rule).map(|(_, written)| written)
    }
}

fn severity(level: Level) -> Option<Severity> {
    match level {
        Level::Off => None,
        Level::Warning => Some(Severity::Warning),
        Level::Error => Some(Severity::Error),
    }
}
