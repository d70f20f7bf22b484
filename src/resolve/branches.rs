//! The conditions under which a node runs.

use super::operators::{compare, goes_on};
use super::{Expr, Reads, Resolver, Value};
use crate::facts::{Flags, Kind, Node, Operator};

/// One way of several that control can take.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    /// An `If`, a `Conditional`, a logical `Binary`, a `Switch` or a `Try`.
    pub fork: Node<'a>,
    /// The child of the fork that is taken.
    pub arm: Node<'a>,
}

impl<'a> Branch<'a> {
    /// The condition or discriminant. A `catch` has none.
    pub fn test(self) -> Option<Node<'a>> {
        (!self.fork.is(Kind::Try)).then(|| self.fork.first())
    }

    /// What the test must be for the arm to run, where that is a plain truth.
    pub fn wants(self) -> Option<bool> {
        match (self.fork.kind(), self.fork.operator()) {
            (Kind::If | Kind::Conditional, _) => Some(self.arm == self.fork.second()),
            (Kind::Binary, operator) => Some(operator == Operator::And),
            _ => None,
        }
    }

    pub fn between(arm: Node<'a>, fork: Node<'a>) -> Option<Self> {
        let is_branch = match fork.kind() {
            Kind::If | Kind::Conditional | Kind::Switch => !arm.is_first_child(),
            Kind::Binary => fork.operator().is_logical() && !arm.is_first_child(),
            Kind::Try => arm.is(Kind::Catch),
            _ => false,
        };
        is_branch.then_some(Branch { fork, arm })
    }
}

/// The branches that lead to `node` within its function, innermost first.
pub fn branches(node: Node<'_>) -> impl Iterator<Item = Branch<'_>> {
    node.climb()
        .take_while(|(_, parent)| !parent.is(Kind::Function))
        .filter_map(|(arm, fork)| Branch::between(arm, fork))
}

/// The function, loop or switch that a jump leaves or restarts. A labelled one is taken to mean the outermost loop.
pub fn jump_target(jump: Node<'_>) -> Option<Node<'_>> {
    let mut around = jump.ancestors().take_while(|node| !node.is(Kind::Function));
    match jump.kind() {
        _ if jump.has(Flags::LABELLED) => around.filter(|node| node.kind().is_loop()).last(),
        Kind::Break => around.find(|node| node.kind().is_loop() || node.is(Kind::Switch)),
        Kind::Continue => around.find(|node| node.kind().is_loop()),
        _ => jump.function(),
    }
}

/// Whether control never runs off the end of a statement.
pub fn always_leaves(statement: Node) -> bool {
    match statement.kind() {
        Kind::Return | Kind::Throw | Kind::Break | Kind::Continue => true,
        Kind::Block => statement.children().any(always_leaves),
        Kind::Catch => always_leaves(statement.second()),
        Kind::If => statement.child(2).is_some() && statement.children().skip(1).all(always_leaves),
        Kind::Try => statement.children().take(2).all(|part| part.is(Kind::Missing) || always_leaves(part)),
        Kind::Switch => {
            let has_default = statement.children().skip(1).any(|case| case.child(0).is_none());
            let breaks = statement.jumps().any(|jump| jump_target(jump) == Some(statement));
            has_default && !breaks && statement.children().last().is_some_and(|it| it.children().any(always_leaves))
        }
        _ => false,
    }
}

impl<'a> Resolver<'a> {
    /// Whether the branch is taken in this context, or else what that depends on.
    pub fn is_taken(&self, branch: Branch<'a>, context: Expr<'a>) -> Result<bool, Reads> {
        let test =
            self.value(context.at(branch.test().ok_or_else(|| self.can_throw_by(context.at(branch.fork.first())))?));
        let known = match branch.fork.kind() {
            Kind::Binary => goes_on(branch.fork.operator(), test),
            Kind::Switch => self.reaches_case(branch, test, context),
            _ => test.truth().map(|truth| Some(truth) == branch.wants()),
        };
        known.ok_or(test.reads().inherited())
    }

    /// What decides whether the block of a `try` throws.
    pub(super) fn can_throw_by(&self, block: Expr<'a>) -> Reads {
        let reads_of = |call: Node<'a>| {
            match self.value(block.at(call.first())) {
                callee if callee.closure().is_some() && call.parent_of_kind(Kind::Await).is_some() => {
                    Reads::APPLICATION
                }
                // Whether a file can be written is the machine's doing, whatever is written to it.
                callee if callee.reads().contains(Reads::SETTINGS | Reads::LIBRARY) => Reads::SETTINGS,
                _ => self.value(block.at(call)).reads(),
            }
        };
        let mut reads = Reads::empty();
        for call in block.node.calls() {
            reads |= reads_of(call).inherited();
            if reads.contains(Reads::APPLICATION) {
                break;
            }
        }
        reads
    }

    fn reaches_case(&self, branch: Branch<'a>, discriminant: Value<'a>, context: Expr<'a>) -> Option<bool> {
        let cases = branch.fork.children().skip(1);
        let mut entry = None;
        for case in cases.clone() {
            let Some(label) = case.child(0) else { continue };
            if compare(Operator::StrictEqual, discriminant, self.value(context.at(label)))? {
                entry = Some(case);
                break;
            }
        }
        let Some(entry) = entry.or_else(|| cases.clone().find(|case| case.child(0).is_none())) else {
            return Some(false);
        };
        let mut fallen_through = cases.filter(|case| (entry.id()..branch.arm.id()).contains(&case.id()));
        Some(entry.id() <= branch.arm.id() && !fallen_through.any(|case| case.children().any(always_leaves)))
    }

    /// Whether all of `branches` are taken, or else what that depends on.
    pub fn are_taken(&self, branches: impl Iterator<Item = Branch<'a>>, context: Expr<'a>) -> Result<bool, Reads> {
        let mut undecided = None;
        for branch in branches {
            match self.is_taken(branch, context) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(reads) => undecided = Some(undecided.unwrap_or_default() | reads),
            }
        }
        undecided.map_or(Ok(true), Err)
    }

    /// False where the values in this context rule the node out: by its own branches, or by an earlier `return`.
    pub fn can_run(&self, expr: Expr<'a>) -> bool {
        let leaves_first = |jump: Node<'a>| {
            jump.is(Kind::Return)
                && !jump.contains(expr.node)
                && jump.function() == expr.node.function()
                && is_sure_to_be_reached(jump)
                && self.are_taken(branches(jump), expr) == Ok(true)
        };
        let mut earlier =
            expr.node.function().into_iter().flat_map(Node::jumps).take_while(|it| it.id() < expr.node.id());
        self.are_taken(branches(expr.node), expr) != Ok(false) && !earlier.any(leaves_first)
    }
}

/// Whether no loop that may not run, and no `try` that may be left for its `catch`, is around a statement.
pub(super) fn is_sure_to_be_reached(statement: Node) -> bool {
    let mut around = statement.ancestors().take_while(|node| !node.is(Kind::Function));
    !around.any(|node| node.kind().is_loop() || node.is(Kind::Try) && node.child(1).is_some())
}
