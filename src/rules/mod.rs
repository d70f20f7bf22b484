//! The rules, in folders by subject. Each folder lists its own in `RULES`.

pub mod assertions;
mod context;
mod declaration;
pub mod house;
pub mod page;
pub mod project;
pub mod proof;
mod regex;
pub mod structure;
pub mod xray;

pub use context::{Context, Mark, Verdicts, excerpt};
pub(crate) use declaration::rule;
pub use declaration::{Check, Fixes, Level, Options, ParsedOptions, Rule};

/// Every rule, by the title of its subject.
pub static SUBJECTS: &[(&str, &[&Rule])] = &[
    ("House rules", house::RULES),
    ("Tests that prove nothing", proof::RULES),
    ("The project", project::RULES),
    ("Assertions", assertions::RULES),
    ("Locators and the page", page::RULES),
    ("Structure", structure::RULES),
    ("Jira and Xray", xray::RULES),
    ("Provenance", crate::trace::RULES),
    ("Unreadable code", crate::check::RULES),
    ("Suppressions", crate::suppress::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    SUBJECTS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

/// The rule of this name, or else those that replace the ESLint rule of this name.
/// ESLint's names are accepted with and without the prefix `playwright/`.
pub fn named(name: &str) -> Vec<&'static Rule> {
    let name = name.strip_prefix("playwright/").unwrap_or(name);
    match all().find(|rule| rule.name == name) {
        Some(rule) => vec![rule],
        None => all().filter(|rule| rule.replaces.contains(&name)).collect(),
    }
}
