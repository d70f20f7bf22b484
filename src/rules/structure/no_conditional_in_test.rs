use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::resolve::Role;
use crate::rules::{Check, Context, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-conditional-in-test",
    summary: "Keep branches out of tests.",
    check: Check::File(check),
    replaces: &["no-conditional-in-test"],
};

fn check(model: &Model, cx: &mut Context) {
    if model.blocks().is_empty() {
        return;
    }
    let may_fork = |node: &Node| matches!(node.kind(), Kind::If | Kind::Switch | Kind::Conditional | Kind::Binary);
    for fork in
        model.file.root().subtree().filter(may_fork).filter(|&node| forks(node) && is_logic_of_test(model, node))
    {
        let message = "With a branch, this test checks different things on different runs. Write a test for each case, or choose outside the test.";
        cx.report(fork.place_at(fork.head_span()), message);
    }
}

fn forks(node: Node) -> bool {
    match node.kind() {
        // `||` and `??` give a default, unless their value is dropped.
        Kind::Binary if node.operator() == Operator::And => !is_part_of_condition(node),
        Kind::Binary => node.operator().is_logical() && node.parent_of_kind(Kind::Statement).is_some(),
        _ => true,
    }
}

/// Whether a fork around the operator is reported for it.
fn is_part_of_condition(operator: Node) -> bool {
    let mut around = operator.climb().take_while(|(_, parent)| !parent.is(Kind::Function));
    around.any(|(child, parent)| match parent.kind() {
        Kind::If | Kind::Switch | Kind::Conditional => child.is_first_child(),
        Kind::Binary => parent.operator() == Operator::And,
        _ => false,
    })
}

/// What is handed to a call, such as a predicate or the condition of a skip, is that call's business.
fn is_logic_of_test<'a>(model: &Model<'a>, fork: Node<'a>) -> bool {
    for around in fork.ancestors() {
        match around.kind() {
            Kind::Call => return false,
            Kind::Function => match model.role(around) {
                Role::Test | Role::Step => return true,
                Role::Helper => {}
                _ => return false,
            },
            _ => {}
        }
    }
    false
}
