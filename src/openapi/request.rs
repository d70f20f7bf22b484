//! Which request a response answers, and with which status.

use super::route::{Address, Route};
use super::{Api, axios};
use crate::facts::{Kind, Node, Operator};
use crate::model::{Assertion, Model};
use crate::playwright::selector::HOLE;
use crate::playwright::{Effect, Type};
use crate::resolve::{ApiCall, Branch, Expr, Origin, Value, branches};

/// The call that gave a response.
#[derive(Clone, Copy)]
pub enum Sent<'a> {
    /// In a listener no call gave it, and this is its `json()`.
    ByPlaywright(ApiCall<'a>),
    /// By the standard `fetch`, or by axios.
    ByFetch(Expr<'a>),
}

impl<'a> Sent<'a> {
    /// Of a response's `json()`, or of any part of that.
    pub fn of_body(value: Value<'a>) -> Option<Self> {
        match *value.origin()?.root() {
            Origin::Answer(read) if read.method.name == "json" => {
                Some(Self::ByPlaywright(read.receiver.made_by.unwrap_or(read)))
            }
            Origin::FetchedBody(call) => Some(Self::ByFetch(call)),
            _ => None,
        }
    }

    pub fn node(self) -> Node<'a> {
        match self {
            Self::ByPlaywright(ApiCall { expr, .. }) | Self::ByFetch(expr) => expr.node,
        }
    }
}

/// What the code says of a request. The URL has holes, and a form for each that it may be.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Request {
    urls: Vec<String>,
    method: Option<String>,
    /// The status that `waitForResponse` waits for.
    pub status: Option<String>,
}

impl Request {
    pub fn of<'a>(model: &Model<'a>, sent: Sent<'a>) -> Option<Self> {
        let call = match sent {
            Sent::ByPlaywright(call) => call,
            Sent::ByFetch(call) => {
                return match axios::Sending::of(model, call) {
                    Some(sending) => {
                        Some(Self { urls: sending.urls()?, method: Some(sending.method()?), status: None })
                    }
                    None => Self::fetched(model, call),
                };
            }
        };
        let target = model.argument(call.expr, 0);
        match (call.method.effect, call.method.name) {
            (Effect::Send, _) if call.receiver.kind == Type::Route => {
                let mut around = call.expr.node.ancestors().filter(|it| it.is(Kind::Call));
                let routing = around.find(|&it| model.call(it).api().is_some_and(|it| it.method.name == "route"))?;
                Self::matching(model, model.argument(call.expr.at(routing), 0)).filter(|_| target.is_nullish())
            }
            (Effect::Send, "fetch") => Self::fetched(model, call.expr),
            (Effect::Send, method) => Self::to(target, method),
            (Effect::Navigate, "goto") => Self::to(target, "GET"),
            (Effect::Wait, "waitForResponse") => Self::matching(model, target),
            (Effect::Read, _) => {
                let mut request = Self::default();
                let passed = branches(call.expr.node).filter(|branch| branch.wants() == Some(true));
                passed.filter_map(Branch::test).for_each(|test| request.require(model, call.expr.at(test)));
                (!request.urls.is_empty()).then_some(request)
            }
            _ => None,
        }
    }

    fn to(url: Value, method: &str) -> Option<Self> {
        let urls = url.forms().map(|form| Some(form.text()?.value.to_owned())).collect::<Option<_>>()?;
        Some(Self { urls, method: Some(method.to_ascii_uppercase()), status: None })
    }

    /// Playwright's `fetch` and the standard one both take a URL and `{ method }`.
    fn fetched<'a>(model: &Model<'a>, call: Expr<'a>) -> Option<Self> {
        let method = match model.member(model.argument(call, 1), "method") {
            Value::Undefined => "GET",
            method => method.as_str()?,
        };
        Self::to(model.argument(call, 0), method)
    }

    /// From a glob, a regular expression or a predicate.
    fn matching<'a>(model: &Model<'a>, matcher: Value<'a>) -> Option<Self> {
        let mut request = Self::default();
        match matcher {
            Value::Text(glob) => request.urls.push(glob.value.replace("**", "*").replace('*', &HOLE.to_string())),
            Value::Regex(&(source, _)) => request.urls.push(url_of_regex(source.value)?),
            Value::Function(predicate) => {
                let body = model.body_of(predicate);
                let returned = || body.node.jumps().next().filter(|_| body.node.jumps().len() == 1)?.child(0);
                request.require(model, body.at(if body.node.is(Kind::Block) { returned()? } else { body.node }));
            }
            _ => {}
        }
        (!request.urls.is_empty()).then_some(request)
    }

    /// Takes in what a predicate's condition demands.
    fn require<'a>(&mut self, model: &Model<'a>, condition: Expr<'a>) {
        let node = condition.node;
        let asks = |node: Node<'a>| match model.value(condition.at(node)).origin() {
            Some(Origin::Answer(call)) => call.method.name,
            _ => "",
        };
        let text = |node: Node<'a>| model.value(condition.at(node)).text().map(|text| text.value);
        let regex = |node: Node<'a>| match model.value(condition.at(node)) {
            Value::Regex(&(source, _)) => url_of_regex(source.value),
            _ => None,
        };
        let url = match (node.kind(), node.operator(), node.receiver().zip(node.argument(0))) {
            (Kind::Binary, Operator::And, _) => {
                return node.children().for_each(|side| self.require(model, condition.at(side)));
            }
            (Kind::Binary, Operator::Equal | Operator::StrictEqual, _) => {
                match asks(node.first()) {
                    "method" => {
                        self.method = text(node.second()).filter(|it| !it.contains(HOLE)).map(str::to_ascii_uppercase)
                    }
                    "status" => self.status = status(model.value(condition.at(node.second()))),
                    _ => {}
                }
                text(node.second()).filter(|_| asks(node.first()) == "url").map(String::from)
            }
            (_, _, Some((pattern, url))) if node.first().name() == "test" && asks(url) == "url" => regex(pattern),
            (_, _, Some((url, part))) if asks(url) == "url" => match node.first().name() {
                "includes" | "startsWith" => text(part).map(around),
                "endsWith" => text(part).map(|end| format!("{HOLE}{end}")),
                "match" => regex(part),
                _ => None,
            },
            _ => None,
        };
        // Of several parts of the URL, each may be far from the others.
        if let Some(url) = url {
            self.urls = vec![if self.urls.is_empty() { url } else { HOLE.into() }];
        }
    }

    /// `None` unless each of its URLs is documented.
    pub fn routes<'d>(&self, api: &'d Api) -> Option<Vec<&'d Route>> {
        let each = self.urls.iter().map(|url| Address::new(url).routes(&api.routes, self.method.as_deref()));
        each.map(|routes| (!routes.is_empty()).then_some(routes)).collect::<Option<Vec<_>>>().map(|all| all.concat())
    }
}

/// Any URL that holds `part`.
fn around(part: &str) -> String {
    let start = if part.contains("://") { String::new() } else { HOLE.into() };
    format!("{start}{part}{HOLE}")
}

/// For one that is a path with wildcards for whole segments, such as `\/loans\/\d+$`.
fn url_of_regex(source: &str) -> Option<String> {
    let wildcards = [r"\d+", r"\w+", "[^/]+", r"[^\/]+", "[0-9]+", r"[\w-]+"];
    let source = wildcards.iter().fold(source.to_owned(), |source, it| source.replace(it, &HOLE.to_string()));
    let source = source.trim_start_matches(".*").trim_end_matches(".*").replace(r"\/", "/").replace(r"\.", ".");
    let (path, is_closed) = match source.split_once(r"\?").map(|it| it.0).or(source.strip_suffix('$')) {
        Some(path) => (path, true),
        None => (&*source, false),
    };
    let is_plain = !path.contains(['\\', '(', '[', '{', '|', '*', '+', '?', '^', '$']);
    is_plain.then(|| if is_closed { format!("{HOLE}{path}") } else { around(path) })
}

fn status(value: Value) -> Option<String> {
    value.as_number().filter(|code| (100.0..600.0).contains(code)).map(|code| code.to_string())
}

/// Whether a value is a response's `status` or its `ok`, and what gave that response, if that is known.
pub fn status_of(value: Value<'_>) -> Option<(Option<Sent<'_>>, &str)> {
    let (sent, name) = match *value.origin()? {
        Origin::Answer(call) => (call.receiver.made_by.map(Sent::ByPlaywright), call.method.name),
        Origin::Member { of: &Origin::Fetched(call), name } => (Some(Sent::ByFetch(call)), name),
        _ => return None,
    };
    matches!(name, "status" | "ok").then_some((sent, name))
}

/// The response whose status an assertion is about, and the statuses or classes that it allows. Empty if not known.
pub fn asserted<'a>(model: &Model<'a>, assertion: &Assertion<'a>) -> Option<(Sent<'a>, Vec<String>)> {
    let (subject, expected) = (model.argument(assertion.expect_call, 0), model.argument(assertion.call, 0));
    let classes = |is_ok: Option<bool>| {
        Some(if is_ok? != assertion.expect.is_negated { vec!["2XX".into()] } else { vec!["4XX".into(), "5XX".into()] })
    };
    let codes =
        |value| model.one_or_many(value).map(status).collect::<Option<_>>().filter(|_| !assertion.expect.is_negated);
    let (response, allowed) = match (assertion.matcher, status_of(subject)) {
        ("toBeOK", _) => (subject.handle()?.made_by.map(Sent::ByPlaywright), classes(Some(true))),
        ("toContain", None) => (status_of(expected)?.0, codes(subject)),
        ("toBe" | "toEqual" | "toStrictEqual", Some((response, "status"))) => (response, codes(expected)),
        ("toBe" | "toEqual" | "toStrictEqual", Some((response, _))) => (response, classes(expected.truth())),
        (matcher @ ("toBeTruthy" | "toBeFalsy"), Some((response, "ok"))) => {
            (response, classes(Some(matcher == "toBeTruthy")))
        }
        (_, other) => (other?.0, None),
    };
    Some((response?, allowed.unwrap_or_default()))
}
