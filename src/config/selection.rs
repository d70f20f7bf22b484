//! Naming rules: `--only`, and help with a name that is misspelt.

use std::str::FromStr;

use crate::rules::{self, Rule};

/// The rules that `--only` names.
#[derive(Clone, Debug)]
pub struct Selection(pub Vec<&'static Rule>);

impl FromStr for Selection {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut selected = Vec::new();
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match name {
                "all" => selected.extend(rules::all()),
                "house" => selected.extend(rules::house::RULES),
                _ => match rules::named(name) {
                    named if named.is_empty() => return Err(unknown_rule(name, &["all", "house"])),
                    named => selected.extend(named),
                },
            }
        }
        if selected.is_empty() { Err("name at least one rule".into()) } else { Ok(Self(selected)) }
    }
}

/// Says that no rule has this name, and which name or which of `groups` was probably meant.
pub fn unknown_rule(name: &str, groups: &[&'static str]) -> String {
    let own = rules::all().map(|rule| rule.name);
    let replaced = rules::all().flat_map(|rule| rule.replaces.iter().copied());
    match nearest(name.trim_start_matches("playwright/"), own.chain(replaced).chain(groups.iter().copied())) {
        Some(meant) => format!("There is no rule `{name}`. Did you mean `{meant}`?"),
        None => format!("There is no rule `{name}`. `pwlint rules` lists them all."),
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let is_part = name.len() > 3 && (candidate.contains(&name) || name.contains(&candidate));
        strsim::normalized_damerau_levenshtein(&name, &candidate) + if is_part { 0.25 } else { 0.0 }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.55).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}
