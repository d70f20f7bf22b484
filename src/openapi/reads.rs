//! The fields that a file reads from responses, or expects of them, and that their documentation lacks.

use rustc_hash::FxHashSet;

use super::Api;
use super::parts::{Part, Parts, extended};
use super::request::Sent;
use super::schema::Lack;
use crate::facts::{Kind, Node, Operator};
use crate::model::{Assertion, Call, Model};
use crate::playwright::Type;
use crate::resolve::{Expr, Origin, Value};

/// Through how many helpers a response is followed.
const MAX_HELPERS: usize = 3;
const MAX_NESTING: usize = 32;

pub struct Misread<'a> {
    /// Where the author can act: `read`, or the call of the helper that holds it.
    pub at: Node<'a>,
    pub read: Node<'a>,
    pub route: &'a str,
    /// From the body to the field, such as `items[].due`.
    pub path: String,
    pub name: &'a str,
    pub lack: Lack<'a>,
}

struct Reader<'m, 'a> {
    model: &'m Model<'a>,
    api: &'a Api,
    parts: Parts<'m, 'a>,
    /// The call in this file whose helper is being read.
    through: Option<Node<'a>>,
    found: Vec<Misread<'a>>,
}

pub fn misreads<'a>(model: &Model<'a>, api: &'a Api) -> Vec<Misread<'a>> {
    let mut reader = Reader { model, api, parts: Parts::new(model, api), through: None, found: Vec::new() };
    if !api.routes.is_empty() {
        reader.read(model.file.root().into(), 0);
    }
    let mut found = reader.found;
    // What is wrong whoever calls a helper is reported in the helper.
    let direct: FxHashSet<_> = found.iter().filter(|it| it.at == it.read).map(|it| it.read).collect();
    found.retain(|it| it.at == it.read || !direct.contains(&it.read));
    found
}

impl<'a> Reader<'_, 'a> {
    fn read(&mut self, code: Expr<'a>, helpers: usize) {
        for node in code.node.subtree() {
            let expr = code.at(node);
            match node.kind() {
                // A helper for several kinds of response tests which it has.
                _ if helpers > 0 && is_conditional(node) => {}
                Kind::Member | Kind::Index if !node.name().is_empty() && node.called().is_none() => {
                    if let Some(part) = self.part(self.model.value(code.at(node.first())), expr)
                        && self.api.schemas.member(&part.schemas, node.name()).is_err()
                        && !self.is_excused(expr)
                    {
                        self.step(&part, node.name(), node, node);
                    }
                }
                Kind::Declarator if node.first().is(Kind::ObjectPattern) && node.child(1).is_some() => {
                    self.destructure(node.first(), self.model.value(code.at(node.second())), expr);
                }
                Kind::ObjectPattern => self.destructure_by_names(expr),
                Kind::Call => {
                    let call = self.model.call(expr);
                    match call.assertion() {
                        Some(assertion) => self.assertion(&assertion),
                        None if helpers < MAX_HELPERS => self.helper(&call, helpers),
                        None => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn destructure(&mut self, pattern: Node<'a>, object: Value<'a>, at: Expr<'a>) {
        let Some(part) = self.part(object, at) else { return };
        // With a default, the author expects that the field may be missing.
        for property in pattern.children().filter(|it| it.is(Kind::Property) && !it.second().is(Kind::Default)) {
            if !property.name().is_empty() {
                self.step(&part, property.name(), property.first(), property.first());
            }
        }
    }

    /// A pattern in a loop, a parameter or another pattern: a variable that it binds says what it is matched against.
    fn destructure_by_names(&mut self, pattern: Expr<'a>) {
        let variable = pattern.node.children().filter_map(|it| it.child(1)).find(|it| it.is(Kind::Ident));
        if let Some(Value::Unknown(reads, Some(Origin::Member { of, .. }))) =
            variable.map(|it| self.model.value(pattern.at(it)))
        {
            self.destructure(pattern.node, Value::Unknown(reads, Some(of)), pattern);
        }
    }

    fn helper(&mut self, call: &Call<'a>, helpers: usize) {
        let model = self.model;
        let is_response = |form: Value| {
            Sent::of_body(form).is_some()
                || matches!(form.origin(), Some(Origin::Fetched(_)))
                || form.is_a(Type::ApiResponse)
                || form.is_a(Type::Response)
        };
        let passes_one = || call.node().arguments().any(|it| model.value(call.expr.at(it)).forms().any(is_response));
        if let Some(closure) = call.function().filter(|_| passes_one())
            && let Some(body) = model.called_body(call)
        {
            let outer = self.through;
            self.through = outer.or(Some(call.node()));
            model.step(call.node(), || self.read(body.at(closure.function.node), helpers + 1));
            self.through = outer;
        }
    }

    fn assertion(&mut self, assertion: &Assertion<'a>) {
        let (model, Some(argument)) = (self.model, assertion.expected()) else { return };
        let Some(part) = self.part(model.argument(assertion.expect_call, 0), assertion.call) else { return };
        let expected = model.value(argument);
        match assertion.matcher {
            "toHaveProperty" if !assertion.expect.is_negated => {
                let names = match expected.as_list() {
                    Some(steps) => steps.iter().map(|it| it.as_str().unwrap_or(Origin::ITEM)).collect(),
                    None => Vec::new(),
                };
                let dotted = expected.forms().filter_map(Value::as_str);
                let dotted = dotted.map(|path| path.split(['.', '[', ']']).filter(|it| !it.is_empty()).collect());
                for names in dotted.chain([names]) {
                    let names: Vec<&str> = names;
                    names
                        .iter()
                        .try_fold(part.clone(), |part, name| self.step(&part, name, argument.node, argument.node));
                }
            }
            "toMatchObject" | "toEqual" | "toStrictEqual" => self.compare(&part, expected, argument.node, 0),
            "toContainEqual" => self.compare_items(&part, &[expected], argument.node, 0),
            _ => {}
        }
    }

    fn compare(&mut self, part: &Part<'a>, expected: Value<'a>, argument: Node<'a>, depth: usize) {
        if let Some(items) = expected.as_list() {
            return self.compare_items(part, items, argument, depth);
        }
        let entries = self.model.entries(expected).filter(|_| depth < MAX_NESTING).unwrap_or_default();
        for (key, value) in entries.into_iter().filter(|(_, value)| !matches!(value, Value::Undefined)) {
            let Some(key) = key.text() else { continue };
            let at = if argument.contains(key.origin()) { key.origin() } else { argument };
            if let Some(inner) = self.step(part, key.value, at, key.origin()) {
                self.model.step(argument, || self.compare(&inner, value, argument, depth + 1));
            }
        }
    }

    fn compare_items(&mut self, list: &Part<'a>, items: &[Value<'a>], argument: Node<'a>, depth: usize) {
        if let Some(element) = self.step(list, Origin::ITEM, argument, argument).filter(|_| depth < MAX_NESTING) {
            for &item in items {
                self.model.step(argument, || self.compare(&element, item, argument, depth + 1));
            }
        }
    }

    fn part(&mut self, value: Value<'a>, at: Expr<'a>) -> Option<Part<'a>> {
        self.parts.of(value, at, self.through.unwrap_or(at.node))
    }

    /// The member of a part, or else a misread.
    fn step(&mut self, part: &Part<'a>, name: &'a str, at: Node<'a>, read: Node<'a>) -> Option<Part<'a>> {
        let (route, path) = (part.route, extended(&part.path, name));
        match self.api.schemas.member(&part.schemas, name) {
            Ok(schemas) => return Some(Part { route, path, schemas }),
            Err(lack) => self.found.push(Misread { at: self.through.unwrap_or(at), read, route, path, name, lack }),
        }
        None
    }

    /// Writing a field, and asserting that one is absent, need no documentation.
    fn is_excused(&self, member: Expr<'a>) -> bool {
        let node = member.node;
        let is_target = |it: Node| it.is_first_child() && it.parent_of_kind(Kind::Assign).is_some();
        let is_written = || {
            let around = node.function().unwrap_or(node.file().root());
            around.subtree().any(|it| it.is(node.kind()) && is_target(it) && it.code() == node.code())
        };
        let expects_absence = self.model.assertion_on(member).is_some_and(|it| match it.matcher {
            "toBeUndefined" => !it.expect.is_negated,
            "toBeDefined" => it.expect.is_negated,
            _ => !it.expect.is_negated && it.expected().is_some_and(|it| it.node.code() == "undefined"),
        });
        expects_absence || node.parent().is_some_and(|it| it.operator() == Operator::Delete) || is_written()
    }
}

fn is_conditional(node: Node) -> bool {
    let is_fork =
        |it: Node| matches!(it.kind(), Kind::If | Kind::Conditional | Kind::Switch) || it.operator().is_logical();
    matches!(node.kind(), Kind::Member | Kind::Index | Kind::Call | Kind::Declarator | Kind::ObjectPattern)
        && node.ancestors().take_while(|it| !it.is(Kind::Function)).any(is_fork)
}
