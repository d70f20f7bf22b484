//! Clean-up that a test does for itself.

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::{Role, Value};
use crate::source::has_word;

impl<'a> Model<'a> {
    /// Each `try` in a test's own body whose `finally` does more than log, with that block.
    pub fn cleanups_in_tests(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let is_work = |node: Node<'a>| {
            let call = self.call(node);
            let is_record =
                call.api().is_some_and(|it| matches!(it.method.name, "screenshot" | "attach" | "outputPath"));
            !is_record && !matches!(call.callee, Value::Expect(_)) && !matches!(call.external(), Some(("console", _)))
        };
        let may_have_any = has_word(self.file.source.text(), "finally");
        let attempts = may_have_any.then(|| self.file.root().subtree().filter(|node| node.is(Kind::Try)));
        let attempts = attempts.into_iter().flatten();
        attempts.filter_map(|attempt| Some((attempt, attempt.child(2)?))).filter(move |&(attempt, finalizer)| {
            self.owner(attempt).is_some_and(|it| self.role(it) == Role::Test) && finalizer.calls().any(is_work)
        })
    }
}
