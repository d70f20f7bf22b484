use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node};
use crate::model::{Assertion, Model};
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-restricted-matchers",
    summary: "Do not use the matchers that the project has banned.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Banned>(),
    replaces: &["no-restricted-matchers"],
};

/// Matchers, modifiers or chains of them, such as `not.toHaveText`, each with a message or null.
#[derive(Default, Deserialize, JsonSchema)]
struct Banned(BTreeMap<String, Option<String>>);

fn check(model: &Model, cx: &mut Context) {
    let Banned(banned) = cx.options();
    for assertion in model.assertions().iter().filter(|_| !banned.is_empty()) {
        let links = links(assertion);
        for (chain, advice) in banned {
            let is_banned = |run: &&[Node]| run.iter().map(|link| link.name()).eq(chain.split('.'));
            if let Some(run) = links.windows(chain.split('.').count()).find(is_banned) {
                let advice = advice.as_deref().unwrap_or("Write the assertion without it.");
                let place = run[0].place_at(run[0].name_span().to(run[run.len() - 1].name_span()));
                cx.report(place, format!("This project does not allow `{chain}`. {advice}"));
            }
        }
    }
}

/// Each member that is read on the way to the matcher, in order: `soft`, `not`, `toBe`.
fn links<'a>(assertion: &Assertion<'a>) -> Vec<Node<'a>> {
    let is_access = |node: &Node| matches!(node.kind(), Kind::Member | Kind::Index);
    let inner = |node: &Node<'a>| (is_access(node) || *node == assertion.expect_call.node).then(|| node.first());
    let mut links: Vec<_> = std::iter::successors(Some(assertion.node().first()), inner).filter(is_access).collect();
    links.reverse();
    links
}
