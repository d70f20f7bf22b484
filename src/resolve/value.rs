//! What is known about a value.

use super::{Closure, Expect, Expr, Few, Instance, Resolver, Runner, Text, address};
use crate::facts::{Kind, Node};
use crate::playwright::{Method, Type};

bitflags::bitflags! {
    /// What a value depends on, and what it certainly is not.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Reads: u16 {
        /// The application's answer: the page, a response, a caught error.
        const APPLICATION = 1;
        /// Environment variables, files, the browser's name, the project's options.
        const SETTINGS = 1 << 1;
        /// What a constructor is given, or a subclass supplies.
        const CONSTRUCTION = 1 << 2;
        /// It comes from a rival of Playwright, or is declared a primitive.
        const NOT_PLAYWRIGHT = 1 << 3;
        /// It comes from JavaScript itself or from a known library.
        const LIBRARY = 1 << 4;
        /// A package made it from settings, as it does a database's client from a URL. Its answers are no settings.
        const CONFIGURED = 1 << 5;
        /// One bit for each depth at which functions nest: see [`Reads::parameter_of`].
        const PARAMETERS = 0xff00;
    }
}

impl Reads {
    /// Marks the parameters of `function`, among those of the functions around and inside it.
    pub fn parameter_of(function: Node) -> Reads {
        if function.parent().is_some_and(|it| it.is(Kind::Property) && it.name() == "constructor") {
            return Reads::CONSTRUCTION;
        }
        let depth = function.ancestors().filter(|node| node.is(Kind::Function)).count();
        Reads::from_bits_retain(0x100 << depth.min(7))
    }

    /// What passes on to a value that is computed from, or chosen by, this one.
    pub fn inherited(self) -> Reads {
        self - Reads::NOT_PLAYWRIGHT - Reads::LIBRARY - Reads::CONFIGURED
    }
}

/// A call of a method of Playwright.
#[derive(Clone, Copy)]
pub struct ApiCall<'a> {
    pub expr: Expr<'a>,
    pub method: &'static Method,
    pub receiver: &'a Handle<'a>,
}

/// One of Playwright's objects.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub kind: Type,
    pub reads: Reads,
    /// The call that gave it, if that is known: a locator's chain is `made_by.receiver.made_by…`.
    pub made_by: Option<ApiCall<'a>>,
    /// Only a name says that it is Playwright's.
    pub is_guess: bool,
}

/// Where an unknown value comes from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Global(&'a str),
    /// A module that was not opened, by its specifier.
    Package(&'a str),
    /// The result of a call such as `response.json()` or `locator.count()`.
    Answer(ApiCall<'a>),
    /// What this call of `axios.create` gives.
    Client(Expr<'a>),
    /// The response to this call of the standard `fetch`, or of axios.
    Fetched(Expr<'a>),
    /// The `json()` or the `data` of such a response.
    FetchedBody(Expr<'a>),
    /// `name` is [`Origin::ITEM`] for an element, and for a key that is not known.
    Member {
        of: &'a Origin<'a>,
        name: &'a str,
    },
}

impl<'a> Origin<'a> {
    pub const ITEM: &'static str = "[]";

    pub fn root(&self) -> &Origin<'a> {
        let mut origin = self;
        while let Origin::Member { of, .. } = origin {
            origin = of;
        }
        origin
    }

    /// Whether both are the same part of the same answer.
    fn is_same_answer(&self, other: &Origin<'a>) -> bool {
        match (self, other) {
            (Origin::Answer(left), Origin::Answer(right)) => left.expr == right.expr,
            (Origin::Client(left), Origin::Client(right))
            | (Origin::Fetched(left), Origin::Fetched(right))
            | (Origin::FetchedBody(left), Origin::FetchedBody(right)) => left == right,
            (Origin::Member { of: left, name: a }, Origin::Member { of: right, name: b }) => {
                a == b && left.is_same_answer(right)
            }
            _ => false,
        }
    }

    /// For axios, a client made by it, or a member of either: the member's name. A lone one has an empty name.
    pub fn in_axios(&self) -> Option<&'a str> {
        match *self {
            Origin::Package("axios") | Origin::Client(_) => Some(""),
            Origin::Member { of: Origin::Package("axios") | Origin::Client(_), name } => Some(name),
            _ => None,
        }
    }

    /// The global or package and the name in it, such as `("util", "format")`. A lone one has an empty name.
    pub fn qualified(&self) -> Option<(&'a str, &'a str)> {
        match *self {
            Origin::Global(name) | Origin::Package(name) => Some((name.strip_prefix("node:").unwrap_or(name), "")),
            Origin::Member { of, name } => of.qualified().filter(|(_, inner)| inner.is_empty()).map(|it| (it.0, name)),
            Origin::Answer(_) | Origin::Client(_) | Origin::Fetched(_) | Origin::FetchedBody(_) => None,
        }
    }
}

/// Promises are seen through: a value and a promise of it are the same `Value`.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Unknown(Reads, Option<&'a Origin<'a>>),
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(&'a Text<'a>),
    /// Its source and its flags.
    Regex(&'a (&'a Text<'a>, &'a str)),
    /// An object literal. Its properties are evaluated when they are read.
    Object(&'a Expr<'a>),
    /// Objects laid over each other, the last on top.
    Merged(&'a &'a [Value<'a>]),
    /// An array whose elements are all known.
    List(&'a (&'a [Value<'a>], Reads)),
    /// An array of unknown length, and what is known of each element.
    Many(&'a (Value<'a>, Reads)),
    Function(&'a Closure<'a>),
    Class(&'a Expr<'a>),
    Instance(&'a Instance<'a>),
    /// An object of which only a TypeScript type is known.
    Shape(Reads, &'a Node<'a>),
    /// A module's or a namespace's exports.
    Module(&'a Node<'a>),
    Handle(&'a Handle<'a>),
    /// A method of Playwright that is not yet called.
    Method(&'a (&'a Handle<'a>, &'static Method)),
    /// `test`, or something reached from it such as `test.describe.serial`.
    Runner(&'a Runner<'a>),
    /// The first argument of a test, a hook or a fixture.
    Fixtures(&'a Runner<'a>),
    Expect(&'a Expect<'a>),
    /// Two or more forms, none of them `OneOf`, and what chooses among them.
    OneOf(&'a (&'a [Value<'a>], Reads)),
}

/// More forms than this are cut off, and the rest is unknown.
const MAX_FORMS: usize = 64;

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Value::Unknown(Reads::empty(), None);

    pub fn unknown(reads: Reads) -> Self {
        Value::Unknown(reads, None)
    }

    /// Each form that the value can have.
    pub fn forms(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let (one, several): (_, &[_]) = match self {
            Value::OneOf(&(forms, _)) => (None, forms),
            single => (Some(single), &[]),
        };
        one.into_iter().chain(several.iter().copied())
    }

    pub fn reads(self) -> Reads {
        match self {
            Value::Unknown(reads, _) | Value::Shape(reads, _) => reads,
            Value::List(&(_, reads)) | Value::Many(&(_, reads)) | Value::OneOf(&(_, reads)) => reads,
            Value::Text(text) | Value::Regex(&(text, _)) => text.reads,
            Value::Handle(handle) | Value::Method(&(handle, _)) => handle.reads,
            _ => Reads::empty(),
        }
    }

    pub fn reads_application(self) -> bool {
        self.reads().contains(Reads::APPLICATION)
    }

    pub fn is_unknown(self) -> bool {
        matches!(self, Value::Unknown(..))
    }

    pub fn is_nullish(self) -> bool {
        matches!(self, Value::Undefined | Value::Null)
    }

    pub fn origin(self) -> Option<&'a Origin<'a>> {
        if let Value::Unknown(_, origin) = self { origin } else { None }
    }

    pub fn text(self) -> Option<&'a Text<'a>> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// The string, if all of it is known.
    pub fn as_str(self) -> Option<&'a str> {
        self.text().filter(|text| text.is_complete()).map(|text| text.value)
    }

    pub fn as_number(self) -> Option<f64> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_list(self) -> Option<&'a [Value<'a>]> {
        if let Value::List(&(items, _)) = self { Some(items) } else { None }
    }

    /// The first form that is one of Playwright's objects, or is built on one.
    pub fn handle(self) -> Option<&'a Handle<'a>> {
        self.forms().find_map(|form| match form {
            Value::Handle(handle) => Some(handle),
            Value::Merged(layers) => layers[0].handle(),
            _ => None,
        })
    }

    pub fn is_a(self, kind: Type) -> bool {
        self.handle().is_some_and(|handle| handle.kind == kind)
    }

    /// The first form that is a function.
    pub fn closure(self) -> Option<&'a Closure<'a>> {
        self.forms().find_map(|form| if let Value::Function(closure) = form { Some(closure) } else { None })
    }

    /// Whether it is truthy, where that is certain.
    pub fn truth(self) -> Option<bool> {
        match self {
            Value::Undefined | Value::Null => Some(false),
            Value::Bool(truth) => Some(truth),
            Value::Number(number) => Some(number != 0.0 && !number.is_nan()),
            Value::Text(text) if text.is_complete() => Some(!text.value.is_empty()),
            Value::Text(text) => text.has_known_part().then_some(true),
            // What is known only by its type or name may be an optional parameter, and a query may find nothing.
            Value::Handle(handle) => (handle.kind == Type::Locator && handle.made_by.is_some()).then_some(true),
            Value::Instance(instance) => (!instance.is_open()).then_some(true),
            Value::Unknown(..) | Value::Shape(..) | Value::Many(_) => None,
            Value::OneOf(&(forms, _)) => {
                forms[0].truth().filter(|&first| forms.iter().all(|it| it.truth() == Some(first)))
            }
            _ => Some(true),
        }
    }

    /// Whether a second form would add nothing to this one.
    fn covers(self, other: Value<'a>) -> bool {
        match (self, other) {
            (Value::Undefined, Value::Undefined) | (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Number(left), Value::Number(right)) => left == right,
            (Value::Text(left), Value::Text(right)) => left.value == right.value && left.origin() == right.origin(),
            (Value::Object(left), Value::Object(right)) | (Value::Class(left), Value::Class(right)) => left == right,
            (Value::Function(left), Value::Function(right)) => left.function == right.function,
            (Value::Instance(left), Value::Instance(right)) => address(left) == address(right),
            (Value::Handle(left), Value::Handle(right)) => {
                left.kind == right.kind && left.made_by.map(|it| it.expr) == right.made_by.map(|it| it.expr)
            }
            _ => false,
        }
    }
}

impl<'a> Resolver<'a> {
    /// A value that is any one of `values`, by a choice that depends on `chosen_by`.
    pub fn one_of(&self, values: impl IntoIterator<Item = Value<'a>>, chosen_by: Reads) -> Value<'a> {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Value::unknown(chosen_by.inherited()) };
        let Some(second) = values.next() else { return self.depending_on(first, chosen_by) };
        self.one_of_several(&mut [first, second].into_iter().chain(values), chosen_by)
    }

    fn one_of_several(&self, values: &mut dyn Iterator<Item = Value<'a>>, chosen_by: Reads) -> Value<'a> {
        let (mut forms, mut reads) = (Few::<Value>::new(), chosen_by.inherited());
        let mut unknown: Option<Value> = None;
        for value in values {
            reads |= value.reads().inherited();
            self.spend(value.forms().count());
            for form in value.forms() {
                if form.is_unknown() || forms.len() == MAX_FORMS {
                    let other = if form.is_unknown() { form } else { Value::UNKNOWN };
                    unknown = Some(unknown.map_or(other, |earlier| {
                        let shared = earlier
                            .origin()
                            .filter(|origin| other.origin().is_some_and(|it| it.is_same_answer(origin)));
                        Value::Unknown(earlier.reads() | other.reads(), shared)
                    }));
                } else if !forms.iter().any(|earlier| earlier.covers(form)) {
                    forms.push(form);
                }
            }
        }
        forms.extend(unknown);
        match forms[..] {
            [only] => self.depending_on(only, reads),
            _ => Value::OneOf(self.keep((self.keep_all(&forms), reads))),
        }
    }

    /// The value, also depending on `reads` if it is not certain.
    pub(super) fn depending_on(&self, value: Value<'a>, reads: Reads) -> Value<'a> {
        let reads = value.reads() | reads.inherited();
        match value {
            _ if reads == value.reads() => value,
            Value::Unknown(_, origin) => Value::Unknown(reads, origin),
            Value::Shape(_, shape) => Value::Shape(reads, shape),
            Value::OneOf(&(forms, _)) => Value::OneOf(self.keep((forms, reads))),
            Value::Many(&(item, _)) => Value::Many(self.keep((item, reads))),
            Value::Handle(handle) if handle.kind.is_answer() => Value::Handle(self.keep(Handle { reads, ..*handle })),
            certain => certain,
        }
    }

    /// Applies `step` to each form that is not `null` or `undefined`.
    pub(super) fn map_forms(&self, value: Value<'a>, step: impl Fn(Value<'a>) -> Value<'a>) -> Value<'a> {
        match value {
            Value::OneOf(&(forms, reads)) => {
                self.one_of(forms.iter().filter(|form| !form.is_nullish()).map(|&form| step(form)), reads)
            }
            single => step(single),
        }
    }

    pub(super) fn list(&self, items: &[Value<'a>]) -> Value<'a> {
        let reads = items.iter().fold(Reads::empty(), |all, item| all | item.reads().inherited());
        Value::List(self.keep((self.keep_all(items), reads)))
    }

    pub(super) fn many(&self, item: Value<'a>, reads: Reads) -> Value<'a> {
        Value::Many(self.keep((item, (reads | item.reads()).inherited())))
    }

    pub(super) fn handle(&self, kind: Type, reads: Reads) -> Value<'a> {
        let reads = if kind.is_answer() { reads.inherited() } else { Reads::empty() };
        Value::Handle(self.keep(Handle { kind, reads, made_by: None, is_guess: false }))
    }

    pub(super) fn merged(&self, layers: &[Value<'a>]) -> Value<'a> {
        Value::Merged(self.keep(self.keep_all(layers)))
    }
}
