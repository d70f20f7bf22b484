//! The plugin's rules, levels and options in pwlint's terms.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use serde_path_to_error::Segment;

use super::Notes;
use super::eslint::{Block, Setting, unknowns};
use crate::config::Config;
use crate::rules::house::{self, no_hidden_skip, no_skipped_test};
use crate::rules::{self, Level, Rule};

const LEVELS: [(&str, Level); 3] = [("off", Level::Off), ("warn", Level::Warning), ("error", Level::Error)];

/// A `rules` object, for the top level or for an override's `files`.
pub struct Layer {
    pub files: Option<Vec<String>>,
    pub rules: BTreeMap<&'static str, Choice>,
}

#[derive(Clone)]
pub struct Choice {
    level: Level,
    options: Option<Value>,
}

impl Choice {
    pub fn to_json(&self) -> Value {
        let level = LEVELS[self.level as usize].0;
        self.options.as_ref().map_or(json!(level), |options| json!([level, options]))
    }

    /// In both tools, a bare level keeps the options.
    fn replace_with(&mut self, later: &Choice) {
        self.level = later.level;
        self.options = later.options.clone().or(self.options.take());
    }
}

impl Layer {
    fn set(&mut self, name: &'static str, choice: &Choice) {
        self.rules.entry(name).or_insert_with(|| choice.clone()).replace_with(choice);
    }
}

/// The top level, and then the overrides.
pub fn layers(blocks: &[Block], notes: &mut Notes) -> Vec<Layer> {
    let mut layers = vec![Layer { files: None, rules: BTreeMap::new() }];
    for Block { scope, rules } in blocks {
        for pair in &scope.lost {
            notes.left(format!("The rules for files that match both {pair}. Add an override by hand."));
        }
        let files = scope.files();
        if files.as_ref().is_some_and(Vec::is_empty) {
            continue;
        } else if files.is_some() && layers.last().is_some_and(|last| last.files != files) {
            layers.push(Layer { files: files.clone(), rules: BTreeMap::new() });
        }
        let (own, last) = (if files.is_some() { layers.len() - 1 } else { 0 }, layers.len());
        for (rule, choice) in rules.iter().flat_map(|setting| choices(setting, notes)) {
            layers[own].set(rule.name, &choice);
            // A block for all files wins over earlier ones for some, where pwlint's top level would lose.
            for earlier in &mut layers[own + 1..last] {
                match earlier.rules.get_mut(rule.name) {
                    Some(kept) if kept.options.is_some() && choice.options.is_none() => kept.replace_with(&choice),
                    _ => drop(earlier.rules.remove(rule.name)),
                }
            }
        }
    }
    layers.retain(|layer| layer.files.is_none() || !layer.rules.is_empty());
    layers
}

fn choices(Setting { name, value }: &Setting, notes: &mut Notes) -> Vec<(&'static Rule, Choice)> {
    let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let is_level = |at: &usize| {
        parts
            .first()
            .is_some_and(|it| *it == *at || it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(LEVELS[*at].0)))
    };
    let Some(level) = (0..LEVELS.len()).find(is_level).map(|at| LEVELS[at].1) else {
        let written = unknowns(value).first().map_or_else(|| format!("`{value}`"), |it| (*it).to_owned());
        notes.left(format!("`playwright/{name}`: the level {written} is not plainly off, warn or error."));
        return Vec::new();
    };
    let counterparts = rules::all().filter(|rule| rule.replaces.contains(&name.as_str()));
    let found: Vec<_> = counterparts
        .map(|rule| (rule, Choice { level, options: parts.get(1).and_then(|given| options(rule, name, given, notes)) }))
        .collect();
    if found.is_empty() {
        notes.left(format!("`playwright/{name}`: pwlint has no counterpart."));
    }
    found
}

/// Those of the options that the rule takes. Each of the others gets a note.
fn options(rule: &Rule, name: &str, given: &Value, notes: &mut Notes) -> Option<Value> {
    let mut leave = |what: &str, why: &str| notes.left(format!("`playwright/{name}`: {what} {why}."));
    let Some(options) = rule.options else {
        if *given != json!({}) {
            leave(&format!("the options `{given}`,"), &format!("as `{}` has none", rule.name));
        }
        return None;
    };
    let Some(mut kept) = given.as_object().cloned() else {
        // A list, such as that of `no-restricted-roles`.
        let is_valid = |item: &Value| (options.parse)(&json!([item])).is_ok();
        let listed = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        let (valid, others): (Vec<_>, Vec<_>) = listed.iter().cloned().partition(|it| given.is_array() && is_valid(it));
        for other in others {
            let shown = unknowns(&other).first().map_or_else(|| format!("`{other}`"), |it| (*it).to_owned());
            leave(&format!("the option {shown}"), &format!("is not one that `{}` takes", rule.name));
        }
        return Some(valid.into())
            .filter(|valid| (options.parse)(valid).is_ok() && (*valid != json!([]) || valid == given));
    };
    kept.retain(|key, value| {
        let spread = if key.starts_with('$') { value[0].as_str() } else { None };
        spread
            .or(unknowns(value).first().copied())
            .map(|what| leave(&format!("the option {what}"), "could not be read"))
            .is_none()
    });
    loop {
        let Err(error) = (options.parse)(&kept.clone().into()) else { return Some(kept.into()) };
        let key =
            error.path().iter().next().and_then(|it| if let Segment::Map { key } = it { Some(key) } else { None });
        let Some((key, value)) = key.and_then(|key| kept.shift_remove_entry(key)) else {
            leave("the options", &format!("are not valid: {error}"));
            return None;
        };
        leave(&format!("the option `{key}: {value}`"), &format!("is not one that `{}` takes", rule.name));
    }
}

/// Says where the result is stricter than ESLint was, and where ESLint's levels weaken a house rule.
pub fn compare(result: &Config, blocks: &[Block], notes: &mut Notes) {
    let mut ignored = Notes::default();
    let applied = || blocks.iter().filter(|block| block.scope.files().is_none_or(|files| !files.is_empty()));
    let set: Vec<_> = applied().flat_map(|block| &block.rules).flat_map(|it| choices(it, &mut ignored)).collect();
    let names = |rules: BTreeSet<&str>| Vec::from_iter(rules).join("`, `");
    let is_set = |rule: &Rule| blocks.iter().flat_map(|it| &it.rules).any(|it| rule.replaces.contains(&&*it.name));
    let runs = |rule: &Rule| result.base_rules().severity(rule).is_some();

    let lowered = set.iter().filter(|(rule, choice)| house::RULES.contains(rule) && choice.level != Level::Error);
    let lowered: BTreeSet<_> = lowered.map(|it| it.0.name).collect();
    if lowered.contains(no_skipped_test::RULE.name) && runs(&no_hidden_skip::RULE) {
        notes.differs("Skips in branches and helpers belong to `no-hidden-skip`, which keeps its own level.".into());
    }
    if !lowered.is_empty() {
        let advice = "They are errors by default: remove them from pwlint.json to get that.";
        notes.differs(format!(
            "ESLint has these house rules below `error` for some or all files: `{}`. {advice}",
            names(lowered)
        ));
    }
    for (rule, _) in set.iter().filter(|(rule, _)| !rule.replaces.contains(&rule.name)) {
        let replaced = names(rule.replaces.iter().copied().collect());
        notes.differs(format!("`{replaced}` became `{}`, which `pwlint explain` describes.", rule.name));
    }
    let unmentioned = rules::all().filter(|rule| !rule.replaces.is_empty() && runs(rule) && !is_set(rule));
    let unmentioned: BTreeSet<_> = unmentioned.map(|rule| rule.name).collect();
    if !unmentioned.is_empty() {
        notes.differs(format!("ESLint does not set these, and they stay on: `{}`.", names(unmentioned)));
    }
    if applied().any(|block| block.scope.files().is_some()) {
        notes.differs(
            "Playwright code that no override matches is linted too, at the levels of `rules` or the defaults.".into(),
        );
    }
}
