//! What sort of value an expression certainly gives. A fix needs that to move it to a stricter matcher.

use super::is_in_optional_chain;
use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::model::promises::unanimous;
use crate::playwright::is_asymmetric_matcher;
use crate::resolve::{ExpectStage, Value};

/// Through how many operators and variables a sort is followed.
const MAX_HOPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Boolean,
    Number,
    Text,
    Array,
    Nullish,
    /// `expect.any(Number)` and its kin.
    Pattern,
    /// An object, a function or a regular expression.
    Other,
}

impl Sort {
    pub fn is_primitive(self) -> bool {
        matches!(self, Sort::Boolean | Sort::Number | Sort::Text | Sort::Nullish)
    }

    fn declared(annotation: Node) -> Option<Sort> {
        match (annotation.kind(), annotation.code()) {
            (Kind::TypePrimitive, "boolean") => Some(Sort::Boolean),
            (Kind::TypePrimitive, "number") => Some(Sort::Number),
            (Kind::TypePrimitive, "string") => Some(Sort::Text),
            (Kind::TypeArray, _) => Some(Sort::Array),
            (Kind::TypeName, _) if annotation.first().name() == "Promise" => Sort::declared(annotation.child(1)?),
            _ => None,
        }
    }

    fn of(value: Value) -> Option<Sort> {
        // The resolver lets `expect.stringContaining('a')` stand for its text.
        let is_pattern =
            |text: Node| text.passed_to().is_some_and(|(call, _)| is_asymmetric_matcher(call.first().name()));
        match value {
            Value::Bool(_) => Some(Sort::Boolean),
            Value::Number(_) => Some(Sort::Number),
            Value::Text(text) => Some(if is_pattern(text.origin()) { Sort::Pattern } else { Sort::Text }),
            Value::List(_) | Value::Many(_) => Some(Sort::Array),
            Value::Regex(_) | Value::Object(_) | Value::Instance(_) | Value::Function(_) => Some(Sort::Other),
            // A member that an object's literal lacks may be assigned elsewhere, so `Undefined` proves nothing.
            _ => None,
        }
    }
}

impl<'a> Model<'a> {
    /// `None` where it is not known, and where the value may also be `null` or `undefined`.
    pub fn sort_of(&self, node: Node<'a>) -> Option<Sort> {
        self.sort_within(node, MAX_HOPS)
    }

    fn sort_within(&self, node: Node<'a>, hops: usize) -> Option<Sort> {
        if self.is_promise(node) == Some(true) { None } else { self.awaited_sort(node, hops.checked_sub(1)?) }
    }

    fn awaited_sort(&self, node: Node<'a>, hops: usize) -> Option<Sort> {
        use Operator::*;
        let part = |part: Node<'a>| self.sort_within(part, hops);
        let written = match (node.kind(), node.operator()) {
            _ if is_in_optional_chain(node) => return Option::None,
            (Kind::Null, _) => Some(Sort::Nullish),
            (Kind::Ident, _) => self.variable_sort(node, hops),
            (Kind::Await, _) => return self.awaited_sort(node.first(), hops),
            (Kind::Call, _) => self.result_sort(node, hops),
            (Kind::Member, _) if node.name() == "length" => Some(Sort::Number),
            (Kind::Template, _) | (Kind::Unary, TypeOf) => Some(Sort::Text),
            (Kind::Unary, Not) => Some(Sort::Boolean),
            (Kind::Unary, Add) | (Kind::Unary | Kind::Binary, Subtract | Multiply | Divide | Remainder) => {
                Some(Sort::Number)
            }
            (Kind::Binary, Add) => match (part(node.first()), part(node.second())) {
                (Some(Sort::Text), _) | (_, Some(Sort::Text)) => Some(Sort::Text),
                (left, right) => left.filter(|_| left == right && left == Some(Sort::Number)),
            },
            (Kind::Binary, And | Or | Nullish) => return unanimous(node.children().map(part)),
            (Kind::Binary, operator) => (operator != Other).then_some(Sort::Boolean),
            (Kind::Conditional, _) => return unanimous(node.children().skip(1).map(part)),
            _ => Option::None,
        };
        written.or_else(|| unanimous(self.value(node).forms().map(Sort::of)))
    }

    fn variable_sort(&self, used: Node<'a>, hops: usize) -> Option<Sort> {
        let Some(binding) = used.binding() else { return (used.name() == "undefined").then_some(Sort::Nullish) };
        let name = binding.declaration();
        let is_optional = name.file().source.text()[name.span().end as usize..].trim_start().starts_with('?');
        match name.annotation() {
            Some(annotation) => Sort::declared(annotation).filter(|_| !is_optional && name.is(Kind::Ident)),
            None => self.sort_within(binding.initializer()?, hops),
        }
    }

    fn result_sort(&self, node: Node<'a>, hops: usize) -> Option<Sort> {
        let (call, name) = (self.call(node), node.first().name());
        match call.callee {
            Value::Expect(expect) => matches!(expect.stage, ExpectStage::Asymmetric(_)).then_some(Sort::Pattern),
            Value::Function(closure) => Sort::declared(closure.function.node.annotation()?),
            Value::Method(_) => match name {
                "count" | "status" => Some(Sort::Number),
                "innerText" | "innerHTML" | "inputValue" | "title" | "url" | "content" | "text" => Some(Sort::Text),
                "allInnerTexts" | "allTextContents" => Some(Sort::Array),
                _ => (name.starts_with("is") || name == "ok").then_some(Sort::Boolean),
            },
            _ => match (call.external(), name) {
                (Some(("Number" | "parseInt" | "parseFloat", "") | ("Math", _) | ("Date", "now")), _) => {
                    Some(Sort::Number)
                }
                (Some(("String", "")), _) => Some(Sort::Text),
                (Some(("Boolean", "")), _) => Some(Sort::Boolean),
                (Some(("Object", "keys" | "values" | "entries") | ("Array", "from")), _) => Some(Sort::Array),
                _ => match (self.sort_within(node.receiver()?, hops)?, name) {
                    (Sort::Text, "trim" | "toLowerCase" | "toUpperCase" | "replace" | "slice") => Some(Sort::Text),
                    (Sort::Text, "split") | (Sort::Array, "map" | "filter" | "slice" | "sort") => Some(Sort::Array),
                    (Sort::Array, "join") | (Sort::Number, "toString" | "toFixed") => Some(Sort::Text),
                    (Sort::Text | Sort::Array, "includes") => Some(Sort::Boolean),
                    _ => None,
                },
            },
        }
    }
}
