//! Which documented schemas a value answers to, by its request and the status that the test asserts.

use rustc_hash::FxHashMap;

use super::Api;
use super::axios::{Sending, reshapes_responses};
use super::request::{Request, Sent, asserted, status_of};
use super::route::Route;
use super::schema::SchemaId;
use crate::facts::{Kind, Node};
use crate::model::{Detail, Flow, Model};
use crate::resolve::{Expr, Origin, Value, branches};

/// A part of a response's body.
#[derive(Clone)]
pub struct Part<'a> {
    pub route: &'a str,
    pub path: String,
    pub schemas: Vec<SchemaId>,
}

/// For each call that makes a request, the statuses that are asserted of it. Empty if they cannot be told.
type Statuses<'a> = FxHashMap<(Node<'a>, Request), Vec<String>>;

pub struct Parts<'m, 'a> {
    model: &'m Model<'a>,
    api: &'a Api,
    routes: FxHashMap<Request, Option<Vec<&'a Route>>>,
    /// By the function in which they are asserted.
    statuses: FxHashMap<Node<'a>, Statuses<'a>>,
    /// By file.
    reshapes: FxHashMap<Node<'a>, bool>,
}

impl<'m, 'a> Parts<'m, 'a> {
    pub fn new(model: &'m Model<'a>, api: &'a Api) -> Self {
        Self {
            model,
            api,
            routes: FxHashMap::default(),
            statuses: FxHashMap::default(),
            reshapes: FxHashMap::default(),
        }
    }

    /// What is documented of a value, if it is a part of a response. One with several forms may be any of them.
    /// `user` is where the checked file uses it: at `at`, or at the call of the helper that holds `at`.
    pub fn of(&mut self, value: Value<'a>, at: Expr<'a>, user: Node<'a>) -> Option<Part<'a>> {
        let mut parts = value.forms().filter(|form| !form.is_nullish()).map(|form| {
            let body = self.body(Sent::of_body(form)?, at, user)?;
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

    fn body(&mut self, sent: Sent<'a>, at: Expr<'a>, user: Node<'a>) -> Option<Part<'a>> {
        let (model, request) = (self.model, Request::of(self.model, sent)?);
        let routes = self.routes.entry(request.clone()).or_insert_with(|| request.routes(self.api)).clone()?;
        if let Sent::ByFetch(call) = sent
            && let Some(sending) = Sending::of(model, call)
            && sending.files().any(|file| *self.reshapes.entry(file).or_insert_with(|| reshapes_responses(file)))
        {
            return None;
        }
        // Code that chooses by the status may well handle one that is not documented.
        let tests = branches(at.node).filter_map(|branch| branch.test()).flat_map(Node::subtree);
        let mut asked = tests.filter(|it| matches!(it.kind(), Kind::Call | Kind::Ident | Kind::Member));
        asked.all(|it| status_of(model.value(at.at(it))).is_none()).then_some(())?;

        let scope = model.owner(user).map_or(user.file().root(), Node::body);
        let known = self.statuses.entry(scope).or_insert_with(|| statuses(model, scope));
        let waited_for = request.status.clone().map(|status| vec![status]);
        let allowed = known.get(&(sent.node(), request)).cloned().or(waited_for);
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

fn statuses<'a>(model: &Model<'a>, code: Node<'a>) -> Statuses<'a> {
    let mut all = Statuses::default();
    model.reach(code.into(), Detail::Every, |reached| {
        if let Some((sent, allowed)) = reached.call.assertion().and_then(|it| asserted(model, &it))
            && let Some(request) = Request::of(model, sent)
        {
            all.entry((sent.node(), request)).or_default().extend(allowed);
        }
        Flow::Enter
    });
    all
}

pub fn extended(path: &str, name: &str) -> String {
    format!("{path}{}{name}", if path.is_empty() || name == Origin::ITEM { "" } else { "." })
}
