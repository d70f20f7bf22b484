//! How tests, groups and hooks are declared.

mod consistent_spacing_between_blocks;
mod declarer;
mod max_nested_describe;
mod no_commented_out_tests;
mod no_conditional_in_test;
mod no_duplicate_hooks;
mod no_duplicate_slow;
mod no_export;
mod no_focused_test;
mod no_hooks;
mod no_identical_title;
mod no_nested_step;
mod no_restricted_imports;
mod no_slowed_test;
mod no_template_literal_title;
mod no_test_return_statement;
mod prefer_hooks_in_order;
mod prefer_hooks_on_top;
mod prefer_lowercase_title;
mod renaming;
mod require_hook;
mod require_tags;
mod require_top_level_describe;
mod valid_describe_callback;
mod valid_test_tags;
mod valid_title;

use super::Rule;
use crate::facts::{Kind, Node};
use crate::finding::Fix;
use crate::fix::Fixer;
use crate::source::Span;

pub static RULES: &[&Rule] = &[
    &consistent_spacing_between_blocks::RULE,
    &max_nested_describe::RULE,
    &no_commented_out_tests::RULE,
    &no_conditional_in_test::RULE,
    &no_duplicate_hooks::RULE,
    &no_duplicate_slow::RULE,
    &no_export::RULE,
    &no_focused_test::RULE,
    &no_hooks::RULE,
    &no_identical_title::RULE,
    &no_nested_step::RULE,
    &no_restricted_imports::RULE,
    &no_slowed_test::RULE,
    &no_template_literal_title::RULE,
    &no_test_return_statement::RULE,
    &prefer_hooks_in_order::RULE,
    &prefer_hooks_on_top::RULE,
    &prefer_lowercase_title::RULE,
    &require_hook::RULE,
    &require_tags::RULE,
    &require_top_level_describe::RULE,
    &valid_describe_callback::RULE,
    &valid_test_tags::RULE,
    &valid_title::RULE,
];

/// Takes `.only` or its like out of a callee. That changes what runs, so it is never safe.
fn without_modifier(callee: Node, modifier: &str) -> Option<Fix> {
    let is_access = |node: &Node| matches!(node.kind(), Kind::Member | Kind::Index);
    let chain = std::iter::successors(Some(callee), |member| member.child(0));
    let member = chain.take_while(is_access).find(|member| member.name() == modifier)?;
    Fixer::new(callee.file()).remove(Span::new(member.first().outer_span().end, member.span().end)).unsafe_()
}

/// A function's own `return`s, but for the bare ones under a branch, which only leave early.
fn telling_returns(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let own = function.jumps().filter(move |jump| jump.is(Kind::Return) && jump.function() == Some(function));
    own.filter(move |exit| exit.child(0).is_some() || exit.parent() == Some(function.body()))
}
