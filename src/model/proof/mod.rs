//! What a test proves, and what it only seems to.

mod aspects;
mod checks;
mod cleanups;
mod collections;
mod comments;
mod demands;
mod emptiness;
mod fingerprint;
mod forcing;
mod libraries;
mod narrowing;
mod per_item;
mod ranges;
mod tautologies;
mod words;

pub use checks::Proof;
pub use comments::Remark;
pub use fingerprint::Fingerprints;
pub use forcing::Forced;
pub use per_item::PerItem;
pub use tautologies::Tautology;

use crate::facts::{Kind, Node};

/// The expression behind `await` and behind variables that are never assigned again.
fn written_value(node: Node<'_>) -> Node<'_> {
    const MAX_VARIABLES: usize = 8;
    let values = std::iter::successors(Some(node.unawaited()), |it| Some(it.binding()?.initializer()?.unawaited()));
    values.take(MAX_VARIABLES).last().unwrap_or(node)
}

/// What the variable at `name` is taken out of by a pattern: `items` after `const [first] = items`.
fn destructured_from(name: Node<'_>) -> Option<Node<'_>> {
    let declaration = name.binding()?.declaration();
    let pattern = declaration.parent_of_kind(Kind::Property).unwrap_or(declaration).parent()?;
    matches!(pattern.kind(), Kind::ArrayPattern | Kind::ObjectPattern).then_some(())?;
    pattern.parent_of_kind(Kind::Declarator)?.child(1)
}

/// The name of the method that a node calls. Empty for anything else.
fn method_name(node: Node<'_>) -> &str {
    if node.is(Kind::Call) && node.receiver().is_some() { node.first().name() } else { "" }
}
