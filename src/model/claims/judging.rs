//! Whether claims settle a condition.

use super::{Claims, Fact, bounds, spelling};
use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::resolve::{Expr, Value};

impl<'a> Model<'a> {
    /// The truth of a condition, where the claims or the values settle it.
    pub fn holds(&self, condition: Expr<'a>, claims: &Claims) -> Option<bool> {
        let node = condition.node.unawaited();
        let side = |side: Node<'a>| self.holds(condition.at(side), claims);
        let by_parts = || match (node.kind(), node.operator()) {
            (Kind::Unary, Operator::Not) => side(node.first()).map(|truth| !truth),
            (Kind::Binary, operator @ (Operator::And | Operator::Or)) => {
                let (deciding, sides) = (operator == Operator::Or, [side(node.first()), side(node.second())]);
                if sides.contains(&Some(deciding)) { Some(deciding) } else { sides[0].and(sides[1]) }
            }
            (Kind::Binary, Operator::In) => {
                let member = format!("{}.{}", spelling(node.second()), node.first().name());
                claims.0.iter().any(|(subject, _)| *subject == member).then_some(true)
            }
            (Kind::Binary, operator) => self.comparison_holds(condition.at(node), operator, claims),
            (Kind::Call, _) if node.first().code() == "Boolean" => side(node.argument(0)?),
            // `items[0]`.
            (Kind::Index, _) if node.second().number() == Some(0.0) => {
                claims.is_positive(&(spelling(node.first()) + ".length")).then_some(true)
            }
            (Kind::Ident, _) => {
                let value = node
                    .binding()?
                    .initializer()
                    .filter(|it| it.id() < node.id() && matches!(it.kind(), Kind::Unary | Kind::Binary))?;
                self.step(node, || side(value))?
            }
            _ => None,
        };
        claims.truth(node).or_else(by_parts).or_else(|| self.value(condition).truth())
    }

    fn comparison_holds(&self, comparison: Expr<'a>, operator: Operator, claims: &Claims) -> Option<bool> {
        if matches!(operator, Operator::NotEqual | Operator::StrictNotEqual) {
            return self.comparison_holds(comparison, Operator::StrictEqual, claims).map(|equal| !equal);
        }
        let (subject, operator, other) = match (comparison.node.first(), comparison.node.second()) {
            (literal, subject) if literal.kind().is_literal() => (subject, mirrored(operator), literal),
            (subject, other) => (subject, operator, other),
        };
        let is_equality = matches!(operator, Operator::Equal | Operator::StrictEqual);
        match self.value(comparison.at(other)) {
            Value::Null | Value::Undefined if is_equality => claims.truth(subject).map(|truth| !truth),
            Value::Bool(wanted) if is_equality => claims.truth(subject).map(|truth| truth == wanted),
            value => claims.about(subject).into_iter().find_map(|fact| {
                let (low, high) = match fact {
                    Fact::Equal(known, equal) if is_equality && *known == spelling(other) => return Some(*equal),
                    Fact::Equal(known, true) if is_equality && other.is(Kind::Text) && known.starts_with('\'') => {
                        return Some(false);
                    }
                    // What is compared with a number here is nearly always a count, so above 0 means at least 1.
                    &Fact::Between(low, high) => (low.ceil(), high.floor()),
                    Fact::Truthy(true) => (1.0, f64::INFINITY),
                    _ => return None,
                };
                let (from, to) = bounds(operator, value.as_number()?)?;
                if from <= low && high <= to { Some(true) } else { (high < from || to < low).then_some(false) }
            }),
        }
    }
}

/// The operator that says the same with its sides swapped.
fn mirrored(operator: Operator) -> Operator {
    match operator {
        Operator::Less => Operator::Greater,
        Operator::LessOrEqual => Operator::GreaterOrEqual,
        Operator::Greater => Operator::Less,
        Operator::GreaterOrEqual => Operator::LessOrEqual,
        symmetric => symmetric,
    }
}
