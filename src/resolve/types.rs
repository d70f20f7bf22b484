//! What a TypeScript type says about a value that is otherwise unknown.

use super::{Arguments, Origin, Question, Reads, Resolver, Value};
use crate::facts::{Flags, Kind, Node};
use crate::playwright::{Method, PackageKind, Returns, Type};
use crate::source::Span;

impl<'a> Resolver<'a> {
    /// Adds to an unknown value what its declared type says.
    pub(super) fn typed(&self, value: Value<'a>, declared: Option<Node<'a>>) -> Value<'a> {
        let Some(declared) = declared else { return value };
        let (reads, origin) = match value {
            Value::Unknown(reads, origin) => (reads, origin),
            Value::Handle(handle) if handle.is_guess && handle.made_by.is_none() => (Reads::empty(), None),
            _ => return value,
        };
        let is_data =
            matches!(origin.map(Origin::root), Some(Origin::Answer(_) | Origin::Fetched(_) | Origin::FetchedBody(_)));
        match self.of_type(declared, reads) {
            Value::Unknown(declared, _) if declared.contains(Reads::NOT_PLAYWRIGHT) => {
                Value::Unknown(declared | reads, origin)
            }
            Value::Unknown(declared, _) if value.is_unknown() => Value::Unknown(declared | reads, origin),
            Value::Unknown(..) => value,
            // The application's data stays traceable, whatever it is declared to be.
            _ if is_data => value,
            known => known,
        }
    }

    /// The same for JSDoc's `@param {Page} name` and `@type {Page}`, in a file that mentions Playwright.
    pub(super) fn documented(&self, value: Value<'a>, name: Node<'a>) -> Value<'a> {
        let file = name.file();
        let documented = || {
            let owner = name.parent().filter(|it| matches!(it.kind(), Kind::Function | Kind::Declarator))?;
            let comments = &file.comments()[..file.comments().partition_point(|it| it.end <= owner.span().start)];
            let is_directly_above = |comment: &&Span| {
                let gap = file.source.slice(Span::new(comment.end, owner.span().start));
                file.source.slice(**comment).starts_with("/**") && gap.len() < 100 && gap.matches('\n').count() <= 1
            };
            let comment = comments.last().filter(is_directly_above)?;
            let declared = file.source.slice(*comment).split('{').skip(1).find_map(|tag| {
                let (declared, rest) = tag.split_once('}')?;
                let subject = rest.split_whitespace().next().unwrap_or("").trim_matches(['[', ']']);
                (subject == name.name() || owner.is(Kind::Declarator) && subject == "*/").then_some(declared)
            })?;
            let kind = Type::named(declared.rsplit('.').next()?)?;
            file.source.text().contains("playwright").then(|| self.handle(kind, value.reads()))
        };
        if value.is_unknown() && name.annotation().is_none() { documented().unwrap_or(value) } else { value }
    }

    /// Any value of the type.
    pub(super) fn of_type(&self, declared: Node<'a>, reads: Reads) -> Value<'a> {
        let value = self.remember(declared.into(), Question::Type, || self.evaluate_type(declared));
        match value {
            Value::OneOf(&(forms, _)) => self.one_of(forms.iter().map(|&form| self.depending_on(form, reads)), reads),
            Value::List(&(items, _)) => {
                self.list(&items.iter().map(|&item| self.depending_on(item, reads)).collect::<Vec<_>>())
            }
            _ => self.depending_on(value, reads),
        }
    }

    fn evaluate_type(&self, declared: Node<'a>) -> Value<'a> {
        let inner = |node| self.of_type(node, Reads::empty());
        match declared.kind() {
            Kind::TypeName => self.named_type(declared),
            Kind::TypeOf => self.value(declared.first()),
            Kind::TypeObject | Kind::TypeFunction => Value::Shape(Reads::empty(), self.keep(declared)),
            Kind::TypeArray => self.many(inner(declared.first()), Reads::empty()),
            Kind::TypeTuple => self.list(&declared.children().map(inner).collect::<Vec<_>>()),
            Kind::TypeIndex if declared.second().is(Kind::Text) => {
                self.member(inner(declared.first()), declared.second().name())
            }
            Kind::TypeIndex => self.element(inner(declared.first())),
            Kind::TypeUnion => {
                self.one_of(declared.children().filter(|it| !it.is(Kind::Null)).map(inner), Reads::empty())
            }
            Kind::TypePrimitive | Kind::Text => Value::unknown(Reads::NOT_PLAYWRIGHT),
            _ => Value::UNKNOWN,
        }
    }

    fn named_type(&self, declared: Node<'a>) -> Value<'a> {
        let name = declared.first();
        let argument = |index| declared.child(index).map_or(Value::UNKNOWN, |it| self.of_type(it, Reads::empty()));
        if name.is(Kind::Ident) && name.binding().is_none() {
            return match name.name() {
                "Promise" | "PromiseLike" | "Awaited" | "Readonly" | "Partial" | "Required" | "NonNullable"
                | "Pick" | "Omit" => argument(1),
                "Array" | "ReadonlyArray" | "Set" => self.many(argument(1), Reads::empty()),
                "Map" | "ReadonlyMap" => self.many(argument(2), Reads::empty()),
                "Record" if argument(2).handle().is_some() => Value::Shape(Reads::empty(), self.keep(declared)),
                "ReturnType" if let Value::Method((_, Method { returns: Returns::One(kind), .. })) = argument(1) => {
                    self.handle(*kind, Reads::empty())
                }
                "InstanceType" => self.instance_of(argument(1)),
                "ReturnType" => argument(1).closure().map_or(Value::UNKNOWN, |it| self.returned(it, Arguments::Open)),
                "HTMLElement" | "Element" | "Document" | "JQuery" | "Cypress" => Value::unknown(Reads::NOT_PLAYWRIGHT),
                _ => Value::UNKNOWN,
            };
        }
        self.instance_of(self.value(name))
    }

    /// The name of an alias or an interface has already become a value of that type.
    fn instance_of(&self, named: Value<'a>) -> Value<'a> {
        match (named, named.origin().and_then(Origin::qualified)) {
            (Value::Class(&class), _) => self.open_instance(class),
            (_, Some((package, name))) if PackageKind::of(package) == Some(PackageKind::Playwright) => match name {
                "TestType" => self.test(),
                _ => Type::named(name).map_or(Value::UNKNOWN, |kind| self.handle(kind, Reads::empty())),
            },
            // An enum.
            (Value::Object(_), _) => Value::UNKNOWN,
            (Value::Unknown(reads, _), _) => Value::unknown(reads),
            _ => named,
        }
    }

    pub(super) fn shape_member(&self, shape: Node<'a>, name: &'a str, reads: Reads) -> Value<'a> {
        if let Some(values) = shape.child(2).filter(|_| shape.is(Kind::TypeName)) {
            return self.of_type(values, reads);
        } else if let Some(property) =
            shape.members(name).next().or_else(|| shape.children().find(|it| it.has(Flags::COMPUTED)))
        {
            return self.of_type(property.second(), reads);
        }
        let bases = shape.children().take_while(|child| shape.is(Kind::TypeObject) && child.is(Kind::TypeName));
        let mut inherited = bases.filter_map(|base| self.step(base, || self.member(self.of_type(base, reads), name)));
        inherited.find(|value| !value.is_unknown()).unwrap_or(Value::unknown(reads))
    }
}
