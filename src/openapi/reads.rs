//! The fields that a file reads from responses, or expects of them, and that their documentation lacks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Api;
use super::request::{Request, asserted, status_of};
use super::route::Route;
use super::schema::{Lack, SchemaId};
use crate::facts::{Kind, Node, Operator};
use crate::model::{Assertion, Call, Detail, Flow, Model};
use crate::playwright::Type;
use crate::resolve::{ApiCall, Expr, Origin, Value, branches};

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

/// A part of a response's body.
#[derive(Clone)]
struct Part<'a> {
    route: &'a str,
    path: String,
    schemas: Vec<SchemaId>,
}

/// For each call that makes a request, the statuses that are asserted of it. Empty if they cannot be told.
type Statuses<'a> = FxHashMap<(Node<'a>, Request), Vec<String>>;

struct Reader<'m, 'a> {
    model: &'m Model<'a>,
    api: &'a Api,
    routes: FxHashMap<Request, Option<Vec<&'a Route>>>,
    /// By the function in which they are asserted.
    statuses: FxHashMap<Node<'a>, Statuses<'a>>,
    /// The call in this file whose helper is being read.
    through: Option<Node<'a>>,
    found: Vec<Misread<'a>>,
}

pub fn misreads<'a>(model: &Model<'a>, api: &'a Api) -> Vec<Misread<'a>> {
    let (routes, statuses, found) = Default::default();
    let mut reader = Reader { model, api, routes, statuses, through: None, found };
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
        let is_response =
            |form: Value| body_of(form).is_some() || form.is_a(Type::ApiResponse) || form.is_a(Type::Response);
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

    /// What is documented of a value, if it is a part of a response. One with several forms may be any of them.
    fn part(&mut self, value: Value<'a>, at: Expr<'a>) -> Option<Part<'a>> {
        let mut parts = value.forms().filter(|form| !form.is_nullish()).map(|form| {
            let body = self.body(body_of(form)?, at)?;
            let mut names = Vec::new();
            let mut origin = form.origin()?;
            while let Origin::Member { of, name } = origin {
                names.push(*name);
                origin = of;
            }
            names.iter().rev().try_fold(body, |part, name| {
                let schemas = self.api.schemas.member(&part.schemas, name).ok()?;
                Some(Part { schemas, path: extended(&part.path, name), ..part })
            })
        });
        let first = parts.next()??;
        parts.try_fold(first, |mut all, other| {
            all.schemas.extend(other?.schemas);
            Some(all)
        })
    }

    fn body(&mut self, sent: ApiCall<'a>, at: Expr<'a>) -> Option<Part<'a>> {
        let (model, request) = (self.model, Request::of(self.model, sent)?);
        let routes = self.routes.entry(request.clone()).or_insert_with(|| request.routes(self.api)).clone()?;
        // Code that chooses by the status may well handle one that is not documented.
        let tests = branches(at.node).filter_map(|branch| branch.test()).flat_map(Node::subtree);
        let mut asked = tests.filter(|it| matches!(it.kind(), Kind::Call | Kind::Ident));
        asked.all(|it| status_of(model.value(at.at(it))).is_none()).then_some(())?;

        let user = self.through.unwrap_or(at.node);
        let scope = model.owner(user).map_or(user.file().root(), Node::body);
        let known = self.statuses.entry(scope).or_insert_with(|| statuses(model, scope));
        let waited_for = request.status.clone().map(|status| vec![status]);
        let allowed = known.get(&(sent.expr.node, request)).cloned().or(waited_for);
        let mut schemas = Vec::new();
        for route in &routes {
            let wanted = allowed.as_ref().map_or(vec!["2XX"], |all| all.iter().map(String::as_str).collect());
            let own: Vec<_> = wanted.iter().flat_map(|status| route.schemas(status)).collect();
            // Of several routes that a pattern fits, one without a body is not the one whose body is read.
            (!own.is_empty() || routes.len() > 1).then_some(())?;
            schemas.extend(own);
            schemas.extend(route.responses.iter().filter(|_| allowed.is_none()).flat_map(|it| &it.1));
        }
        (!schemas.is_empty()).then(|| Part { route: &routes[0].name, path: String::new(), schemas })
    }
}

/// The call that gave the response whose `json()` a value comes from, or else that `json()`.
fn body_of(value: Value<'_>) -> Option<ApiCall<'_>> {
    let Origin::Answer(read) = value.origin()?.root() else { return None };
    (read.method.name == "json").then(|| read.receiver.made_by.unwrap_or(*read))
}

fn statuses<'a>(model: &Model<'a>, code: Node<'a>) -> Statuses<'a> {
    let mut all = Statuses::default();
    model.reach(code.into(), Detail::Every, |reached| {
        if let Some((sent, allowed)) = reached.call.assertion().and_then(|it| asserted(model, &it))
            && let Some(request) = Request::of(model, sent)
        {
            all.entry((sent.expr.node, request)).or_default().extend(allowed);
        }
        Flow::Enter
    });
    all
}

fn is_conditional(node: Node) -> bool {
    let is_fork =
        |it: Node| matches!(it.kind(), Kind::If | Kind::Conditional | Kind::Switch) || it.operator().is_logical();
    matches!(node.kind(), Kind::Member | Kind::Index | Kind::Call | Kind::Declarator | Kind::ObjectPattern)
        && node.ancestors().take_while(|it| !it.is(Kind::Function)).any(is_fork)
}

fn extended(path: &str, name: &str) -> String {
    format!("{path}{}{name}", if path.is_empty() || name == Origin::ITEM { "" } else { "." })
}
