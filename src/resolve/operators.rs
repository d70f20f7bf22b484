use std::cmp::Ordering;

use super::{Expr, Resolver, Value};
use crate::facts::{Node, Operator};

impl<'a> Resolver<'a> {
    pub(super) fn unary(&self, expr: Expr<'a>) -> Value<'a> {
        let operand = self.value(expr.at(expr.node.first()));
        let known = match expr.node.operator() {
            Operator::Not => operand.truth().map(|truth| Value::Bool(!truth)),
            Operator::Void => Some(Value::Undefined),
            Operator::Subtract => operand.as_number().map(|number| Value::Number(-number)),
            Operator::TypeOf => type_name(operand).map(|name| self.literal(name, expr.node)),
            _ => None,
        };
        known.unwrap_or(Value::unknown(operand.reads().inherited()))
    }

    pub(super) fn conditional(&self, expr: Expr<'a>) -> Value<'a> {
        let test = self.value(expr.at(expr.node.first()));
        let outcomes = expr.node.children().skip(1).zip([true, false]);
        let possible = outcomes.filter(|&(_, when)| test.truth() != Some(!when));
        let chosen_by = if test.truth().is_some() { Default::default() } else { test.reads() };
        self.one_of(possible.map(|(outcome, _)| self.value(expr.at(outcome))), chosen_by)
    }

    pub(super) fn binary(&self, expr: Expr<'a>) -> Value<'a> {
        let left = self.value(expr.at(expr.node.first()));
        self.operate(expr.node.operator(), left, expr.at(expr.node.second()), expr.node)
    }

    pub(super) fn operate(&self, operator: Operator, left: Value<'a>, right: Expr<'a>, at: Node<'a>) -> Value<'a> {
        if operator.is_logical() {
            let staying = left.forms().filter(|&form| goes_on(operator, form) != Some(true));
            let reaches_right = left.forms().any(|form| goes_on(operator, form) != Some(false));
            return self.one_of(staying.chain(reaches_right.then(|| self.value(right))), left.reads());
        }
        let right = self.value(right);
        let is_text = |value: Value| value.forms().any(|form| form.text().is_some());
        let known = match (operator, left, right) {
            (Operator::Add, ..) if is_text(left) || is_text(right) => Some(self.concatenate(&[left, right], at)),
            (Operator::Add, Value::Number(left), Value::Number(right)) => Some(Value::Number(left + right)),
            (Operator::Subtract, Value::Number(left), Value::Number(right)) => Some(Value::Number(left - right)),
            (Operator::Multiply, Value::Number(left), Value::Number(right)) => Some(Value::Number(left * right)),
            (Operator::Divide, Value::Number(left), Value::Number(right)) => Some(Value::Number(left / right)),
            (Operator::Remainder, Value::Number(left), Value::Number(right)) => Some(Value::Number(left % right)),
            _ => compare(operator, left, right).map(Value::Bool),
        };
        known.unwrap_or(Value::unknown((left.reads() | right.reads()).inherited()))
    }
}

/// Whether `&&`, `||` or `??` evaluates its right side after `left`.
pub(super) fn goes_on(operator: Operator, left: Value) -> Option<bool> {
    match operator {
        Operator::And => left.truth(),
        Operator::Or => left.truth().map(|truth| !truth),
        _ if left.is_nullish() => Some(true),
        _ => type_name(left).map(|_| false),
    }
}

fn type_name(value: Value) -> Option<&'static str> {
    match value {
        Value::Undefined => Some("undefined"),
        Value::Bool(_) => Some("boolean"),
        Value::Number(_) => Some("number"),
        Value::Text(_) => Some("string"),
        Value::Function(_) | Value::Class(_) | Value::Method(_) | Value::Runner(_) | Value::Expect(_) => {
            Some("function")
        }
        Value::OneOf(&(forms, _)) if forms.iter().all(|form| form.text().is_some()) => Some("string"),
        Value::OneOf(_) | Value::Merged(_) => None,
        _ => value.truth().map(|_| "object"),
    }
}

/// The result of a comparison, where it is certain.
pub fn compare(operator: Operator, left: Value, right: Value) -> Option<bool> {
    let order = || left.as_number()?.partial_cmp(&right.as_number()?);
    let strictly_equal = || match (left, right) {
        (Value::Text(_), Value::Text(_)) => Some(left.as_str()? == right.as_str()?),
        (Value::Number(left), Value::Number(right)) => Some(left == right),
        (Value::Bool(left), Value::Bool(right)) => Some(left == right),
        (Value::Undefined, Value::Undefined) | (Value::Null, Value::Null) => Some(true),
        _ => (type_name(left)? != type_name(right)? || left.is_nullish() || right.is_nullish()).then_some(false),
    };
    let loosely_equal = || match (left.is_nullish(), right.is_nullish()) {
        (true, true) => Some(true),
        (false, false) if type_name(left) != type_name(right) => None,
        _ => strictly_equal(),
    };
    match operator {
        Operator::StrictEqual => strictly_equal(),
        Operator::StrictNotEqual => strictly_equal().map(|equal| !equal),
        Operator::Equal => loosely_equal(),
        Operator::NotEqual => loosely_equal().map(|equal| !equal),
        Operator::Less => order().map(Ordering::is_lt),
        Operator::LessOrEqual => order().map(Ordering::is_le),
        Operator::Greater => order().map(Ordering::is_gt),
        Operator::GreaterOrEqual => order().map(Ordering::is_ge),
        _ => None,
    }
}
