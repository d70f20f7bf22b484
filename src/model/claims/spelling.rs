//! How claims name their subjects, so that two ways to write one value look alike.

use std::fmt::Write;

use crate::facts::{Kind, Node};

/// Through how many variables a part of an object is followed.
const MAX_ALIASES: usize = 4;

/// The code without spaces, `await`, `?.`, casts and parentheses. After `const { items } = body`, `items` is spelt as
/// `body.items`.
pub(super) fn spelling(node: Node) -> String {
    let mut out = String::with_capacity(64);
    spell(node, MAX_ALIASES, &mut out);
    out
}

/// Its own spelling, and for a variable that of its value.
pub(super) fn spellings(node: Node) -> impl Iterator<Item = String> {
    let value = node.binding().and_then(|variable| variable.initializer());
    let without_fallback = move |node: Node| {
        node.unawaited().receiver().filter(|_| node.unawaited().first().name() == "catch").map(spelling)
    };
    [Some(spelling(node)), without_fallback(node), value.map(spelling), value.and_then(without_fallback)]
        .into_iter()
        .flatten()
}

fn spell(node: Node, aliases: usize, out: &mut String) {
    match (node.kind(), node.name()) {
        (Kind::Await, _) => spell(node.first(), aliases, out),
        (Kind::Member | Kind::Index, name) if !name.is_empty() => {
            spell(node.first(), aliases, out);
            out.extend([".", name]);
        }
        (Kind::Call, _) => {
            spell(node.first(), aliases, out);
            out.push('(');
            for (index, argument) in node.arguments().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                spell(argument, aliases, out);
            }
            out.push(')');
        }
        (Kind::Text, value) => out.extend(["'", value, "'"]),
        (Kind::Ident, _) if let Some((owner, name)) = aliased_member(node).filter(|_| aliases > 0) => {
            spell(owner, aliases - 1, out);
            out.extend([".", name]);
        }
        // Two variables of one name are two subjects.
        (Kind::Ident, name) => _ = write!(out, "{name}#{}", node.binding().map_or(0, |it| it.declaration().id())),
        (Kind::Function, _) if node.code().len() > 200 => _ = write!(out, "#{}", node.id()),
        _ => out.extend(node.code().split_ascii_whitespace()),
    }
}

/// The object and the member that a variable stands for, if neither variable is assigned again. A length is left out,
/// because it is mostly kept in order to be compared with a later one.
fn aliased_member(name: Node<'_>) -> Option<(Node<'_>, &str)> {
    let variable = name.binding().filter(|it| it.writes().len() == 0)?;
    let (owner, member) = match variable.declaration().parent_of_kind(Kind::Property) {
        Some(property) => (property.parent()?.parent_of_kind(Kind::Declarator)?.child(1)?, property.name()),
        None => variable.initializer().filter(|it| it.is(Kind::Member)).map(|it| (it.first(), it.name()))?,
    };
    let root = std::iter::successors(Some(owner), |it| it.is(Kind::Member).then(|| it.first())).last()?;
    (root.binding()?.writes().len() == 0 && !matches!(member, "" | "length")).then_some((owner, member))
}
