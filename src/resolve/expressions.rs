//! The value of each kind of expression.

use super::{Closure, Expr, Few, Question, Reads, Resolver, Value};
use crate::facts::{Kind, Node};

/// An array that spreads grow past this has an unknown length.
const MAX_ITEMS: usize = 100_000;

impl<'a> Resolver<'a> {
    pub fn value(&self, expr: impl Into<Expr<'a>>) -> Value<'a> {
        let expr = expr.into();
        self.step(expr.node, || self.evaluate(expr)).unwrap_or(Value::UNKNOWN)
    }

    fn evaluate(&self, expr: Expr<'a>) -> Value<'a> {
        let node = expr.node;
        let value = match node.kind() {
            Kind::Ident => self.variable(expr),
            Kind::Member => self.access(expr, self.value(expr.at(node.first())), node.name()),
            Kind::Call => self.remember(expr.trimmed(), Question::Value, || self.call(expr)),
            Kind::New => self.remember(expr.trimmed(), Question::Value, || self.construct(expr)),
            Kind::Text | Kind::Name => self.literal(node.name(), node),
            Kind::This => self.this(expr),
            Kind::Super => self.superclass_view(expr),
            Kind::Await => self.value(expr.at(node.first())),
            Kind::Index => self.index(expr),
            Kind::Template => self.template(expr),
            Kind::Tagged => self.tagged(expr),
            Kind::Null => Value::Null,
            Kind::True => Value::Bool(true),
            Kind::False => Value::Bool(false),
            Kind::Missing => Value::Undefined,
            Kind::Number => node.number().map_or(Value::UNKNOWN, Value::Number),
            Kind::Regex => match node.code()[1..].rsplit_once('/') {
                Some((source, flags)) => self.regex(self.literal(source, node), flags),
                None => Value::UNKNOWN,
            },
            Kind::Object => Value::Object(self.keep(expr.trimmed())),
            Kind::Array => self.array(expr),
            Kind::Function => Value::Function(self.keep(Closure { function: expr.trimmed(), this: None })),
            Kind::Class => Value::Class(self.keep(expr.trimmed())),
            Kind::Module => Value::Module(self.keep(node)),
            Kind::Require => self.require(expr),
            Kind::Imported => self.imported(node),
            Kind::Unary => self.unary(expr),
            Kind::Binary => self.binary(expr),
            Kind::Conditional => self.conditional(expr),
            Kind::Assign | Kind::Sequence => {
                node.children().last().map_or(Value::UNKNOWN, |last| self.value(expr.at(last)))
            }
            _ => Value::unknown(self.reads_of(expr, node.children())),
        };
        // A cast helps only where nothing better is known.
        match value {
            Value::Unknown(..) if !node.is(Kind::Function) => self.typed(value, node.annotation()),
            _ => value,
        }
    }

    pub(super) fn reads_of(&self, context: Expr<'a>, nodes: impl Iterator<Item = Node<'a>>) -> Reads {
        nodes.fold(Reads::empty(), |all, node| all | self.value(context.at(node)).reads().inherited())
    }

    pub(super) fn regex(&self, source: Value<'a>, flags: &'a str) -> Value<'a> {
        self.map_forms(source, |form| match form {
            Value::Text(source) => Value::Regex(self.keep((source, flags))),
            Value::Regex(_) => form,
            other => Value::unknown(other.reads().inherited()),
        })
    }

    fn template(&self, expr: Expr<'a>) -> Value<'a> {
        let parts: Few<_> = expr.node.children().map(|part| self.value(expr.at(part))).collect();
        self.concatenate(&parts, expr.node)
    }

    /// Only `String.raw` is known. Any other tag may make anything of its text.
    fn tagged(&self, expr: Expr<'a>) -> Value<'a> {
        let template = expr.node.second();
        if expr.node.first().code() != "String.raw" {
            return Value::unknown(self.value(expr.at(template)).reads().inherited());
        } else if template.is(Kind::Text) {
            return self.literal(template.code().trim_matches('`'), template);
        }
        let raw = |(index, part): (usize, Node<'a>)| match index % 2 {
            0 => self.literal(part.code(), part),
            _ => self.value(expr.at(part)),
        };
        self.concatenate(&template.children().enumerate().map(raw).collect::<Vec<_>>(), template)
    }

    /// A copy of something unknown, `[...items]`, is as good as the original, and keeps its origin.
    fn array(&self, expr: Expr<'a>) -> Value<'a> {
        let copied = expr.node.child(0).filter(|first| first.is(Kind::Spread) && expr.node.child(1).is_none());
        let original = copied.map(|spread| self.value(expr.at(spread.first()))).filter(|it| it.origin().is_some());
        original.unwrap_or_else(|| self.sequence(expr, expr.node.children()))
    }

    /// Elements or arguments as an array, with spreads laid out.
    pub(super) fn sequence(&self, context: Expr<'a>, elements: impl Iterator<Item = Node<'a>>) -> Value<'a> {
        let (mut items, mut open) = (Few::new(), None);
        for element in elements {
            if !element.is(Kind::Spread) {
                items.push(self.value(context.at(element)));
                continue;
            }
            let spread = self.value(context.at(element.first()));
            if let Some(known) = spread.as_list().filter(|known| items.len() + known.len() <= MAX_ITEMS) {
                items.extend_from_slice(known);
            } else {
                items.push(self.element(spread));
                open = Some(open.unwrap_or(Reads::empty()) | spread.reads());
            }
        }
        match open {
            None => self.list(&items),
            Some(reads) => self.many(self.one_of(items, Reads::empty()), reads),
        }
    }
}
