//! `pwlint explain`.

use anstyle::Style;

use super::{Status, output};
use crate::config::unknown_rule;
use crate::report::catalogue;
use crate::rules::{self, Rule};

#[derive(clap::Args)]
pub struct Args {
    /// A rule's name, or the name of an ESLint rule that it replaces
    rule: String,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let named = rules::named(&args.rule);
    anyhow::ensure!(!named.is_empty(), unknown_rule(&args.rule, &[]));
    output::write_styled(None, &[named.into_iter().map(page).collect::<Vec<_>>().join("\n")])?;
    Ok(Status::Clean)
}

fn page(rule: &Rule) -> String {
    let (mut text, mut in_code) = (String::new(), false);
    for line in rule.page.lines() {
        in_code ^= line.starts_with("```");
        let style = if line.starts_with('#') && !in_code { Style::new().bold() } else { Style::new() };
        text += &format!("{style}{line}{style:#}\n");
    }
    format!("{text}\n{}\n", catalogue::facts(rule))
}
