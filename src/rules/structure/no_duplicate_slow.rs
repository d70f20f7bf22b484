use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::resolve::Role;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-duplicate-slow",
    summary: "Mark a test as slow only once.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-duplicate-slow"],
};

fn check(model: &Model, cx: &mut Context) {
    let slows: Vec<_> = model.slows().map(|slow| (model.placement(slow.node).scope, slow)).collect();
    // By scope: the first mark, the first that always applies, and the first with each condition.
    let (mut first, mut first_with) = (FxHashMap::default(), FxHashMap::default());
    for (scope, slow) in &slows {
        first.entry(*scope).or_insert(slow.node);
        first_with.entry((*scope, &slow.conditions[..])).or_insert(slow.node);
    }
    for &(scope, ref slow) in &slows {
        let earlier = match &slow.conditions[..] {
            [] => first.get(&scope),
            conditions => first_with
                .get(&(scope, &[]))
                .filter(|it| it.id() < slow.node.id())
                .or(first_with.get(&(scope, conditions))),
        };
        let around = model.placements(scope).filter(|around| around.scope != scope);
        let mut groups = around.filter(|around| matches!(around.role, None | Some(Role::Group)));
        let covering =
            earlier.filter(|&&it| it != slow.node).or_else(|| groups.find_map(|it| first_with.get(&(it.scope, &[]))));
        if let Some(other) = covering {
            let message =
                "The test is already marked as slow, and a second mark adds no time. Keep one, or use test.setTimeout.";
            cx.report(slow.node.first(), message).relate(other.first(), "marked here");
        }
    }
}
