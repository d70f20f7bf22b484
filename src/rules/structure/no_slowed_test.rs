use schemars::JsonSchema;
use serde::Deserialize;

use super::without_modifier;
use crate::facts::{Kind, Node};
use crate::finding::Fix;
use crate::fix::Fixer;
use crate::model::Model;
use crate::rules::{Check, Context, Fixes, Options, Rule, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "no-slowed-test",
    summary: "Do not mark tests as slow.",
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    fixes: Fixes::Unsafe,
    replaces: &["no-slowed-test"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// Allow a mark that has a condition, or stands under one.
    allow_conditional: bool,
}

fn check(model: &Model, cx: &mut Context) {
    let allows_conditional = cx.options::<Allowed>().allow_conditional;
    for slow in model.slows().filter(|slow| slow.conditions.is_empty() || !allows_conditional) {
        let message = "`slow` triples the timeout, which hides whatever takes so long. Shorten or split the test.";
        let is_declaration = model.block_at(slow.node).is_some();
        cx.report(slow.node.first(), message).fix =
            if is_declaration { without_modifier(slow.node.first(), "slow") } else { without_statement(slow.node) };
    }
}

/// Its line goes too, if nothing else is on it.
fn without_statement(call: Node) -> Option<Fix> {
    let statement = call.parent_of_kind(Kind::Statement)?;
    statement.parent().filter(|list| matches!(list.kind(), Kind::Block | Kind::Module | Kind::Case))?;
    let (text, span) = (call.file().source.text(), statement.span());
    let before = text[..span.start as usize].trim_end_matches([' ', '\t']);
    let after = text[span.end as usize..].trim_start_matches([' ', '\t']);
    let next_line = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).filter(|_| before.ends_with('\n'));
    let line = next_line.map(|rest| Span::new(before.len() as u32, (text.len() - rest.len()) as u32));
    Fixer::new(call.file()).remove(line.unwrap_or(span)).unsafe_()
}
