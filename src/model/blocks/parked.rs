//! The tests that never run.

use rustc_hash::FxHashSet;

use crate::facts::Node;
use crate::model::{Model, SkipForm, Test};
use crate::resolve::{Modifiers, Role};

impl<'a> Model<'a> {
    /// Tells whether a test is skipped or marked fixme on every run.
    pub fn parked(&self) -> impl Fn(&Test<'a>) -> bool {
        let root = self.file.root();
        let scope = |skip: Node<'a>| match skip.function() {
            Some(hook) if matches!(self.role(hook), Role::Hook(_)) => hook.function().unwrap_or(root),
            function => function.unwrap_or(root),
        };
        let skips = self.skips().iter().filter(|it| it.form == SkipForm::Unconditional && it.hidden.is_none());
        let scopes: FxHashSet<_> = skips.map(|skip| scope(skip.node)).collect();
        move |test| {
            let mut around = test.body.map(|body| body.function.node).into_iter().chain(test.entry.ancestors());
            test.modifiers().intersects(Modifiers::SKIP | Modifiers::FIXME)
                || !scopes.is_empty() && around.any(|node| scopes.contains(&node))
        }
    }
}
