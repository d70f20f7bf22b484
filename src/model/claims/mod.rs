//! What assertions and conditions establish about the values that they name, so that one can answer another.

mod gathering;
mod judging;
mod spelling;

use crate::facts::{Kind, Node, Operator};
use crate::resolve::Value;
use spelling::{spelling, spellings};

#[derive(Clone, Debug, PartialEq)]
enum Fact {
    Truthy(bool),
    /// Neither `null` nor `undefined`. Code narrows that with `if (value)`, so it counts as truthy, but not as a count.
    Defined,
    /// A number within these bounds, both included.
    Between(f64, f64),
    /// Equal, or not, to the expression that is spelt so.
    Equal(String, bool),
}

/// Facts by the spelling of their subject, such as `body.items.length` or `rows.count()`.
#[derive(Default)]
pub struct Claims(Vec<(String, Fact)>);

/// The numbers for which `x OPERATOR bound` holds.
fn bounds(operator: Operator, bound: f64) -> Option<(f64, f64)> {
    Some(match operator {
        Operator::Greater => (bound.next_up(), f64::INFINITY),
        Operator::GreaterOrEqual => (bound, f64::INFINITY),
        Operator::Less => (f64::NEG_INFINITY, bound.next_down()),
        Operator::LessOrEqual => (f64::NEG_INFINITY, bound),
        Operator::Equal | Operator::StrictEqual => (bound, bound),
        _ => return None,
    })
}

fn opposite(operator: Operator) -> Operator {
    match operator {
        Operator::Greater => Operator::LessOrEqual,
        Operator::GreaterOrEqual => Operator::Less,
        Operator::Less => Operator::GreaterOrEqual,
        Operator::LessOrEqual => Operator::Greater,
        Operator::Equal | Operator::StrictEqual => Operator::StrictNotEqual,
        Operator::NotEqual | Operator::StrictNotEqual => Operator::StrictEqual,
        _ => Operator::Other,
    }
}

impl Claims {
    fn add(&mut self, subject: String, fact: Fact) {
        if let Some(response) = subject.strip_suffix(".ok()").filter(|_| fact == Fact::Truthy(true)) {
            self.0.push((format!("{response}.status()"), Fact::Between(200.0, 299.0)));
        }
        self.0.push((subject, fact));
    }

    /// What holds of a call's arguments, said of the helper's parameters.
    pub fn inside(&self, helper: Node, call: Node) -> Claims {
        let mut claims = Claims::default();
        for (parameter, mut argument) in helper.parameters().zip(call.arguments()) {
            // `id ?? undefined`.
            if argument.is(Kind::Binary) && matches!(argument.operator(), Operator::Nullish | Operator::Or) {
                argument = argument.first();
            }
            let (inside, outside) = (spelling(parameter), spelling(argument));
            for (subject, fact) in &self.0 {
                if let Some(rest) = subject.strip_prefix(&outside).filter(|it| it.is_empty() || it.starts_with('.')) {
                    claims.0.push((format!("{inside}{rest}"), fact.clone()));
                }
            }
        }
        claims
    }

    fn add_comparison(&mut self, subject: String, operator: Operator, other: Node, value: Value) {
        let is_equality = matches!(operator, Operator::Equal | Operator::StrictEqual);
        let is_inequality = matches!(operator, Operator::NotEqual | Operator::StrictNotEqual);
        match (value, value.as_number().and_then(|bound| bounds(operator, bound))) {
            (_, Some((low, high))) => self.add(subject, Fact::Between(low, high)),
            // What is counted is never negative.
            (Value::Number(0.0), _) if is_inequality => self.add(subject, Fact::Between(1.0, f64::INFINITY)),
            (Value::Bool(truth), _) if is_equality || is_inequality => {
                self.add(subject, Fact::Truthy(truth == is_equality))
            }
            (Value::Null | Value::Undefined, _) if is_equality => self.add(subject, Fact::Truthy(false)),
            (Value::Null | Value::Undefined, _) if is_inequality => self.add(subject, Fact::Defined),
            (Value::List(&(items, _)), _) if is_equality => {
                self.add(subject + ".length", Fact::Between(items.len() as f64, items.len() as f64))
            }
            (Value::List(&([], _)), _) if is_inequality => {
                self.add(subject + ".length", Fact::Between(1.0, f64::INFINITY))
            }
            _ if is_equality || is_inequality => {
                if is_equality && value.truth() == Some(true) {
                    self.add(subject.clone(), Fact::Truthy(true));
                }
                self.add(subject, Fact::Equal(spelling(other), is_equality));
            }
            _ => {}
        }
    }

    fn about(&self, subject: Node) -> Vec<&Fact> {
        let names: Vec<_> = self.0.first().into_iter().flat_map(|_| spellings(subject)).collect();
        self.0.iter().filter(|(name, _)| names.contains(name)).map(|(_, fact)| fact).collect()
    }

    /// Whether the value that is spelt `subject` is known to be a positive number.
    pub fn is_positive(&self, subject: &str) -> bool {
        let shows_it =
            |fact: &Fact| matches!(*fact, Fact::Truthy(true)) || matches!(*fact, Fact::Between(low, _) if low > 0.0);
        self.0.iter().any(|(name, fact)| name == subject && shows_it(fact))
    }

    /// How claims name the value of `node`: as it is written, and for a variable as its value is.
    pub fn names_of(node: Node) -> impl Iterator<Item = String> {
        spellings(node)
    }

    fn truth(&self, subject: Node) -> Option<bool> {
        self.0.first()?;
        let stated = self.about(subject).into_iter().find_map(|fact| match *fact {
            Fact::Truthy(truth) => Some(truth),
            Fact::Defined => Some(true),
            Fact::Between(low, high) => (low > 0.0 || high <= 0.0).then_some(low > 0.0),
            Fact::Equal(..) => None,
        });
        // Something that is true of `a.b` shows that there is an `a`.
        let prefix = spelling(subject) + ".";
        let has_member = || self.0.iter().any(|(name, fact)| name.starts_with(&prefix) && *fact != Fact::Truthy(false));
        stated.or_else(|| has_member().then_some(true))
    }
}
