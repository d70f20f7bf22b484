//! Where a piece of code stands: in a test, a hook, a group, a fixture, a helper or at the top of its file.

use super::Model;
use crate::facts::{Kind, Node};
use crate::resolve::Role;

/// The function that a node runs as a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Placement<'a> {
    /// The function, or the file's root.
    pub scope: Node<'a>,
    /// `None` at the top of the file.
    pub role: Option<Role>,
}

impl<'a> Model<'a> {
    /// Each function around a node of any file, innermost first, and last the top of that file.
    pub fn placements(&self, node: Node<'a>) -> impl Iterator<Item = Placement<'a>> {
        let functions = node.ancestors().filter(|around| around.is(Kind::Function));
        let top = Placement { scope: node.file().root(), role: None };
        functions.map(|scope| Placement { scope, role: Some(self.role(scope)) }).chain([top])
    }

    /// The innermost of them that is not a mere part of the code around it, as a step or a `forEach` callback is.
    pub fn placement(&self, node: Node<'a>) -> Placement<'a> {
        self.placement_past(node, Role::is_inline)
    }

    /// The test, hook or helper that a node runs as a part of. `None` at the top of its file.
    pub fn owner(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.ancestors().find(|&it| it.is(Kind::Function) && !self.role(it).is_inline())
    }

    /// The innermost placement whose role is not to be passed.
    pub fn placement_past(&self, node: Node<'a>, is_passed: impl Fn(Role) -> bool) -> Placement<'a> {
        let found = self.placements(node).find(|placement| !placement.role.is_some_and(&is_passed));
        found.expect("the top of the file has no role")
    }
}
