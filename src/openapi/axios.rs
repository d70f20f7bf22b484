//! Where a call of axios sends its request.

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::playwright::selector::HOLE;
use crate::resolve::{Expr, Origin, Value};

pub struct Sending<'m, 'a> {
    model: &'m Model<'a>,
    call: Expr<'a>,
    /// Such as `get`. Empty for `axios(…)` and `axios.request(…)`.
    verb: &'a str,
    /// The call of `axios.create` that made the client.
    creation: Option<Expr<'a>>,
}

impl<'m, 'a> Sending<'m, 'a> {
    pub fn of(model: &'m Model<'a>, call: Expr<'a>) -> Option<Self> {
        let callee = model.call(call).callee.origin()?;
        let verb = Some(callee.in_axios()?).filter(|&it| it != "request").unwrap_or("");
        let creation = if let Origin::Client(creation) = *callee.root() { Some(creation) } else { None };
        Some(Self { model, call, verb, creation })
    }

    pub fn method(&self) -> Option<String> {
        let method = match (self.verb, self.setting("method")) {
            ("", Value::Undefined) => "get",
            ("", method) => method.as_str()?,
            (verb, _) => verb,
        };
        Some(method.to_ascii_uppercase())
    }

    /// With holes, one for each form that the URL may have.
    pub fn urls(&self) -> Option<Vec<String>> {
        let path = if self.takes_url() { self.model.argument(self.call, 0) } else { self.setting("url") };
        // `defaults.baseURL` may be set anywhere, so a base that is not given is not known.
        let base = self.setting("baseURL").text().map_or(HOLE.to_string(), |it| it.value.to_owned());
        let joined = |path: &str| {
            let is_absolute = path.contains("://") || path.starts_with(HOLE);
            if is_absolute {
                path.to_owned()
            } else {
                format!("{}/{}", base.trim_end_matches('/'), path.trim_start_matches('/'))
            }
        };
        path.forms().map(|form| Some(joined(form.text()?.value))).collect()
    }

    fn takes_url(&self) -> bool {
        !self.verb.is_empty() || self.model.argument(self.call, 0).forms().any(|form| form.text().is_some())
    }

    /// The request's own setting, or else its client's.
    fn setting(&self, name: &'a str) -> Value<'a> {
        let position = usize::from(self.takes_url()) + usize::from(matches!(self.verb, "post" | "put" | "patch"));
        let of = |call, position| self.model.member(self.model.argument(call, position), name);
        match (of(self.call, position), self.creation) {
            (Value::Undefined, Some(creation)) => of(creation, 0),
            (own, _) => own,
        }
    }

    /// The files in which an interceptor of the response is expected: that of the client, and that of the call.
    pub fn files(&self) -> impl Iterator<Item = Node<'a>> {
        self.creation.into_iter().chain([self.call]).map(|call| call.node.file().root())
    }
}

/// Whether a file sets up something that may unwrap a body or rename its fields.
pub fn reshapes_responses(file: Node) -> bool {
    file.subtree().any(|it| match it.name() {
        "response" => it.is(Kind::Member) && it.first().name() == "interceptors",
        name => name == "transformResponse",
    })
}
