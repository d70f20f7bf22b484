//! The rules themselves as text: for people, scripts, coding agents and the manual.

use anstyle::Style;
use serde_json::json;

use super::{severity_name, summary};
use crate::config::Config;
use crate::rules::{self, Check, Fixes, Level, Rule, SUBJECTS};

pub(super) fn default_level(rule: &Rule) -> &'static str {
    match rule.default {
        Level::Off => "off",
        Level::Warning => "warning",
        Level::Error => "error",
    }
}

fn level(rule: &Rule, config: &Config) -> &'static str {
    config.base_rules().severity(rule).map_or("off", severity_name)
}

fn fix(rule: &Rule) -> Option<&'static str> {
    match rule.fixes {
        Fixes::None => None,
        Fixes::Unsafe => Some("unsafe"),
        Fixes::Safe => Some("safe"),
    }
}

fn command(rule: &Rule) -> &'static str {
    if matches!(rule.check, Check::Trace) { "trace" } else { "check" }
}

fn subjects() -> impl Iterator<Item = &'static (&'static str, &'static [&'static Rule])> {
    SUBJECTS.iter().filter(|(_, rules)| !rules.is_empty())
}

fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// What a rule's page leaves to its declaration.
pub fn facts(rule: &Rule) -> String {
    let mut text = format!("Default: {}. Run by `pwlint {}`.", default_level(rule), command(rule));
    text.extend(fix(rule).map(|kind| format!(" Fix: {kind}.")));
    if !rule.replaces.is_empty() {
        text += &format!(" Replaces ESLint's {}.", quoted(rule.replaces));
    }
    text
}

/// Every rule with its level in this project, with colour codes.
pub fn table(config: &Config) -> String {
    let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or(0);
    let (mut text, bold) = (String::new(), Style::new().bold());
    for (subject, rules) in subjects() {
        text += &format!("{bold}{subject}{bold:#}\n");
        for rule in *rules {
            let style = config.base_rules().severity(rule).map_or(Style::new().dimmed(), summary::style);
            let (level, fix) = (level(rule, config), if fix(rule).is_some() { "fix" } else { "" });
            text += &format!("  {:width$}  {style}{level:7}{style:#}  {fix:3}  {}\n", rule.name, rule.summary);
        }
        text.push('\n');
    }
    text + "`pwlint explain RULE` shows a rule's page.\n"
}

pub fn json(config: &Config) -> String {
    let describe = |subject: &str, rule: &Rule| {
        json!({
            "name": rule.name,
            "default": default_level(rule),
            "level": level(rule, config),
            "summary": rule.summary,
            "subject": subject,
            "command": command(rule),
            "fix": fix(rule),
            "replaces": rule.replaces,
            "biome": rule.biome,
        })
    };
    let rules = subjects().flat_map(|(subject, rules)| rules.iter().map(|rule| describe(subject, rule)));
    format!("{:#}\n", json!({ "rules": rules.collect::<Vec<_>>() }))
}

/// The rules that are on, one line each, for a coding agent's instruction file.
pub fn rulebook(config: &Config) -> String {
    let mut text = String::from(
        "## Playwright rules\n\n\
         `pwlint` enforces these in specs, page objects, fixtures and helpers. Run it on each file that you change, \
         and mend the cause of a finding instead of suppressing it. `pwlint explain RULE` gives examples.\n",
    );
    let line = |rule: &&Rule| {
        let options = config.base_rules().written_options(rule).map(|options| format!(", with `{options}`"));
        let scope = if config.base_rules().severity(rule).is_none() { ", in some files" } else { "" };
        format!("- {} (`{}`{}{scope})\n", rule.summary, rule.name, options.unwrap_or_default())
    };
    for (subject, rules) in subjects() {
        let active = rules.iter().filter(|rule| !matches!(rule.check, Check::Always) && config.may_run(rule));
        let lines: String = active.map(line).collect();
        if !lines.is_empty() {
            text += &format!("\n### {subject}\n\n{lines}");
        }
    }
    text
}

/// The manual's page of all rules.
pub fn manual() -> String {
    let mut text = String::from(
        "# Rules\n\n\
         <!-- Generated. To refresh: PWLINT_REGENERATE=1 cargo test generated -->\n\n\
         `pwlint explain RULE` prints a rule's page. The ESLint names are those of eslint-plugin-playwright, and work \
         in `--only`, in the [configuration](configuration.md) and in comments. The Biome names are its nearest rules.\n",
    );
    for (subject, rules) in subjects() {
        text += &format!("\n## {subject}\n\n| Rule | Asks | Default | Fix | ESLint | Biome |\n");
        text += "| --- | --- | --- | --- | --- | --- |\n";
        for rule in *rules {
            let link = format!("[{0}](../rules/{0}.md)", rule.name);
            let (asks, eslint, biome) = (rule.summary.replace('|', "\\|"), quoted(rule.replaces), quoted(rule.biome));
            let (default, fix) = (default_level(rule), fix(rule).unwrap_or_default());
            text += &format!("| {link} | {asks} | {default} | {fix} | {eslint} | {biome} |\n");
        }
    }
    text
}
