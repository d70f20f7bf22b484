//! The named numbers that an expected value is worked out from, such as `LATE_FEE` in `days * LATE_FEE`.

use crate::facts::{Kind as Syntax, Node};
use crate::model::Model;
use crate::resolve::{Expr, Value as Known};
use crate::trace::values::{Form, Kind, Topic, Value};

/// How many variables and functions are followed for one value.
const MAX_FOLLOWED: usize = 12;
const MAX_NODES: usize = 300;

pub fn behind<'a>(model: &Model<'a>, expected: Expr<'a>) -> Vec<Value> {
    let (mut constants, mut followed) = (Vec::<Value>::new(), Vec::new());
    let mut next = Some(expected).filter(|it| !it.node.kind().is_literal());
    let mut done = 0;
    while let Some(code) = next {
        for node in code.node.subtree().take(MAX_NODES).filter(|it| matches!(it.kind(), Syntax::Ident | Syntax::Member))
        {
            let is_wanted = is_constant_name(node.name()) || node.called().is_some() && node.is(Syntax::Ident);
            let source = match is_wanted.then(|| model.value(code.at(node))) {
                Some(Known::Number(number)) if is_operand(node) => {
                    constants.push(constant(node, number));
                    continue;
                }
                Some(Known::Function(closure)) => Some(model.body_of(closure)),
                _ => initializer(node).map(|it| code.at(it)),
            };
            followed.extend(source.filter(|it| followed.len() < MAX_FOLLOWED && !followed.contains(it)));
        }
        (next, done) = (followed.get(done).copied(), done + 1);
    }
    constants
}

fn initializer(node: Node) -> Option<Node> {
    let declaration = node.binding().filter(|_| node.is(Syntax::Ident))?.declaration();
    let is_pattern = |it: &Node| matches!(it.kind(), Syntax::Property | Syntax::ObjectPattern);
    let declarator = declaration.ancestors().find(|it| !is_pattern(it)).filter(|it| it.is(Syntax::Declarator))?;
    declarator.child(1).filter(|it| !it.kind().is_literal() && !it.is(Syntax::Object) && !it.is(Syntax::Await))
}

/// `LATE_FEE` and `vatRate`. One word alone does not say which of a ticket's numbers it is.
fn is_constant_name(name: &str) -> bool {
    let is_shouted = !name.contains(char::is_lowercase) && name.contains('_');
    is_shouted || ["Rate", "Fee", "Limit", "Threshold", "Percent"].iter().any(|it| name.contains(it))
}

/// A constant that is itself the expected value is compared as any other value is.
fn is_operand(node: Node) -> bool {
    node.parent().is_some_and(|it| it.is(Syntax::Binary) || it.is(Syntax::Conditional))
}

fn constant(node: Node, number: f64) -> Value {
    let shown = format!("{} = {number}", node.name());
    let value = Value::new(Kind::Number, vec![Form::Range(number, number)], shown, node.into());
    Value { subject: Topic::of(node.name()), ..value }
}
