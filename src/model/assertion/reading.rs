//! A value that was read from the page once, and so cannot change while an assertion waits.

use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::playwright::Effect;
use crate::resolve::{ApiCall, Value};

/// Among how many calls between two readings an action is looked for.
const MAX_BETWEEN: usize = 100;

/// `await locator.count()` and its kin. What a helper returns is not one: the caller has no locator to assert on.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub api: ApiCall<'a>,
    pub is_awaited: bool,
    /// The use of the variable that holds the result, if there is one.
    pub variable: Option<Node<'a>>,
    /// Whether the receiver is Playwright's by more than its name, and whichever way the code runs.
    pub is_certain: bool,
}

/// What was last assigned to a variable, if every way to this use of it passes that assignment.
fn last_value(used: Node<'_>) -> Option<Node<'_>> {
    let binding = used.binding()?;
    let [mut before, _] = binding.writes_around(used);
    let name = before.next_back().unwrap_or(binding.declaration());
    let assignment = name.parent().filter(|it| matches!(it.kind(), Kind::Declarator | Kind::Assign))?;
    let statement = assignment.parent().filter(|it| matches!(it.kind(), Kind::Variables | Kind::Statement))?;
    let is_passed = statement.parent()?.contains(used) && !assignment.contains(used);
    assignment.child(1).filter(|_| is_passed && assignment.operator() == Operator::None)
}

impl<'a> Model<'a> {
    /// The reading that an expression of this file is, at once or through a variable.
    pub fn reading(&self, node: Node<'a>) -> Option<Reading<'a>> {
        let variable = Some(node.unawaited()).filter(|it| it.is(Kind::Ident));
        let source = variable.map_or(Some(node), last_value)?;
        let call = self.call(Some(source.unawaited()).filter(|it| it.receiver().is_some())?);
        let api = call.api().filter(|api| api.method.effect == Effect::Read)?;
        let is_awaited = node.is(Kind::Await) || source.is(Kind::Await);
        Some(Reading { api, is_awaited, variable, is_certain: !api.receiver.is_guess && !call.is_chosen })
    }

    /// Whether a reading is kept from before an action, to be compared with `other`, which is read after it.
    pub fn is_snapshot(&self, reading: &Reading<'a>, other: Node<'a>) -> bool {
        let Some(later) = reading.variable.and_then(|_| self.reading(other)) else { return false };
        let [from, to] = [reading, &later].map(|it| it.api.expr.node.call_rank());
        self.calls().get(from..to).unwrap_or_default().iter().take(MAX_BETWEEN).any(|call| self.acts(call.expr))
    }

    /// Whether a selector of the locator names an element whose text `toHaveText` does not see.
    pub fn reads_unshown_text(&self, reading: &Reading<'a>) -> bool {
        let calls = std::iter::successors(Some(reading.api), |call| call.receiver.made_by);
        let selectors = calls.filter(|call| call.method.selector_count() > 0).map(|call| self.argument(call.expr, 0));
        let mut compounds = selectors
            .flat_map(Value::forms)
            .filter_map(Value::text)
            .flat_map(|it| it.value.split([' ', '>', ',', '/']));
        compounds.any(|it| {
            matches!(it.split(['[', '.', '#', ':']).next(), Some("head" | "title" | "script" | "noscript" | "style"))
        })
    }
}
