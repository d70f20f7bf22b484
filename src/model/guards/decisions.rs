//! Whether it is the application that picks the way at a fork.

use crate::facts::{Kind, Node, Operator};
use crate::model::{Claims, Model};
use crate::resolve::{Branch, Expr, Reads, Role};

/// The most rows of a table for which a fork is judged row by row.
const MAX_TURNS: usize = 32;

/// What settles a fork's test.
#[derive(Clone, Copy)]
pub(in crate::model) enum Decision {
    /// The application's answer.
    Open,
    /// The application's answer, which an earlier assertion has shown to be this, or which is not yet stored.
    Proved(bool),
    NotByApplication,
}

impl<'a> Model<'a> {
    fn decision(&self, branch: Branch<'a>, context: Expr<'a>) -> Decision {
        let fork = context.at(branch.fork);
        let known = self.decisions.borrow().get(&fork).copied();
        known.unwrap_or_else(|| {
            let decision = self.decide(branch, context);
            self.decisions.borrow_mut().insert(fork, decision);
            decision
        })
    }

    fn decide(&self, branch: Branch<'a>, context: Expr<'a>) -> Decision {
        if !self.is_taken(branch, context).is_err_and(|reads| reads.contains(Reads::APPLICATION)) {
            return Decision::NotByApplication;
        }
        let Some(test) = branch.test().filter(|_| !branch.fork.is(Kind::Switch)).map(|test| context.at(test)) else {
            return Decision::Open;
        };
        if let Some(truth) = truth_before_caching(test.node) {
            return Decision::Proved(truth);
        }
        let claims = self.claims_before(context.at(branch.fork));
        let is_open = |test: Expr<'a>| self.holds(test, &claims).is_none() && self.has_open_answer(test, &claims);
        match self.holds(test, &claims) {
            Some(truth) => Decision::Proved(truth),
            None if is_open(test) && self.in_each_turn(test).is_none_or(|turns| turns.into_iter().any(is_open)) => {
                Decision::Open
            }
            None => Decision::NotByApplication,
        }
    }

    /// The code as each turn sees it, if the loop around it goes through a short table. One answer in a table does not
    /// make its keys, or its other columns, the application's.
    fn in_each_turn(&self, code: Expr<'a>) -> Option<Vec<Expr<'a>>> {
        let each = code.node.ancestors().find(|it| matches!(it.kind(), Kind::ForOf | Kind::ForIn | Kind::Function))?;
        let each = code.at(each);
        let table = match each.node.kind() {
            Kind::Function if self.role(each) == Role::Each => self.value(each.at(each.node.parent()?.receiver()?)),
            Kind::Function => return None,
            _ => self.iterated(each),
        };
        let rows = table.as_list().filter(|rows| (1..=MAX_TURNS).contains(&rows.len()))?;
        Some(rows.iter().map(|&row| Expr { env: self.enter_turn(each, row), ..code }).collect())
    }

    /// Whether the application can make the branch be taken, or be missed.
    pub(super) fn can_be(&self, branch: Branch<'a>, context: Expr<'a>, taken: bool) -> bool {
        match self.decision(branch, context) {
            Decision::Open => true,
            // What a caller has proved of an argument picks a helper's way, as test data does.
            Decision::Proved(_) if context.env.is_some() => false,
            Decision::Proved(truth) => (branch.wants() == Some(truth)) == taken,
            Decision::NotByApplication => false,
        }
    }

    fn has_open_answer(&self, condition: Expr<'a>, claims: &Claims) -> bool {
        let node = condition.node;
        if node.is(Kind::Unary) && node.operator() == Operator::Not
            || node.is(Kind::Binary) && node.operator().is_logical()
        {
            return node.children().any(|side| self.has_open_answer(condition.at(side), claims));
        }
        self.value(condition).reads_application() && self.holds(condition, claims).is_none()
    }
}

/// For the test of a cache that only the code after it fills, what it is on the first call.
fn truth_before_caching(test: Node) -> Option<bool> {
    let is_empty = |value: Node| {
        matches!(value.kind(), Kind::Missing | Kind::Null | Kind::False)
            || matches!(value.code(), "undefined" | "''" | "\"\"")
    };
    let function = test.function()?;
    let is_later = |write: Node| function.contains(write) && write.id() > test.id();
    let leaves_empty = |entry: Node| {
        let is_plain = matches!(entry.kind(), Kind::Assign | Kind::Declarator | Kind::Property)
            && entry.parent_of_kind(Kind::ObjectPattern).is_none();
        is_later(entry) || is_plain && entry.child(1).is_none_or(is_empty)
    };
    let is_cache = match (test.kind(), test.operator()) {
        (Kind::Unary, Operator::Not) => return truth_before_caching(test.first()).map(|truth| !truth),
        (Kind::Binary, Operator::Equal | Operator::StrictEqual) if is_empty(test.second()) => {
            return truth_before_caching(test.first()).map(|truth| !truth);
        }
        (Kind::Binary, Operator::NotEqual | Operator::StrictNotEqual) if is_empty(test.second()) => {
            return truth_before_caching(test.first());
        }
        (Kind::Ident, _) => {
            let variable = test.binding()?;
            let declarator = variable.declaration().parent_of_kind(Kind::Declarator)?;
            !function.contains(declarator)
                && variable.writes().any(is_later)
                && variable.writes().filter_map(Node::parent).chain([declarator]).all(leaves_empty)
        }
        (Kind::Member, _) if test.first().is(Kind::This) => {
            let mut entries = test.ancestors().find(|it| it.is(Kind::Class))?.members(test.name());
            entries.clone().any(is_later) && entries.all(leaves_empty)
        }
        _ => false,
    };
    is_cache.then_some(false)
}
