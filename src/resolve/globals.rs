//! Members and calls of what is not the suite's own: globals, Node's modules and unopened packages.

use std::path::{Path, PathBuf};

use super::seeding::gives_test_data;
use super::{ApiCall, Expr, Origin, Reads, Resolver, Value};
use crate::facts::Kind;
use crate::playwright::{Method, PackageKind};
use crate::source::normalize;

/// The objects among JavaScript's and Node's globals whose names do not start with a capital.
const LOWER_CASE_GLOBALS: [&str; 7] =
    ["console", "crypto", "document", "navigator", "performance", "process", "window"];

impl<'a> Resolver<'a> {
    pub(super) fn external_member(&self, reads: Reads, origin: &'a Origin<'a>, name: &'a str) -> Value<'a> {
        match *origin {
            Origin::Package(package) => {
                let is_playwright = PackageKind::of(package).is_some_and(PackageKind::is_playwright);
                if let Some(export) = self.playwright_export(name).filter(|_| is_playwright) {
                    return export;
                } else if name == "default" {
                    return Value::Unknown(reads, Some(origin));
                }
            }
            Origin::Global("window" | "globalThis" | "global" | "self") => {
                // A program keeps things of its own there too, such as its one client of a database.
                let is_builtin = name.starts_with(char::is_uppercase) || LOWER_CASE_GLOBALS.contains(&name);
                let is_own = !is_builtin && matches!(origin, Origin::Global("globalThis" | "global"));
                let reads = if is_own { reads - Reads::LIBRARY } else { reads };
                return Value::Unknown(reads, Some(self.keep(Origin::Global(name))));
            }
            Origin::Fetched(sent) if name == "data" => {
                return Value::Unknown(reads, Some(self.keep(Origin::FetchedBody(sent))));
            }
            _ => {}
        }
        Value::Unknown(reads, Some(self.keep(Origin::Member { of: origin, name })))
    }

    /// The result of calling, or constructing with, something whose code is not known.
    pub(super) fn external_result(&self, callee: Value<'a>, call: Expr<'a>) -> Value<'a> {
        if let Some(known) = callee.origin().and_then(Origin::qualified).and_then(|name| self.known_result(name, call))
        {
            return known;
        }
        let mut reads = callee.reads() | self.reads_of(call, call.node.arguments());
        let is_network = match callee.origin().map(Origin::root) {
            Some(Origin::Global(name)) => *name == "fetch",
            Some(Origin::Package(name)) => PackageKind::of(name) == Some(PackageKind::Network),
            _ => false,
        };
        if reads.contains(Reads::SETTINGS) && callee.origin().is_some() && callee.reads().is_empty() {
            reads |= Reads::CONFIGURED;
        }
        let is_local = callee.reads().contains(Reads::LIBRARY)
            || callee.reads().contains(Reads::SETTINGS) && !callee.reads().contains(Reads::CONFIGURED);
        // What a test awaits from code that cannot be read is, as a rule, an answer of the system under test.
        let is_awaited = call.node.parent_of_kind(Kind::Await).is_some();
        let is_body = matches!(call.node.first().name(), "json" | "text" | "body") && !reads.inherited().is_empty();
        if is_network || is_awaited && !is_body && !is_local && !gives_test_data(call) {
            reads |= Reads::APPLICATION;
        }
        let origin = callee.origin().and_then(|callee| match (*callee, callee.qualified()) {
            (_, Some(("fetch" | "node-fetch", "") | ("undici", "fetch"))) => Some(Origin::Fetched(call)),
            (Origin::Member { of: &Origin::Fetched(sent), name: "json" }, _) => Some(Origin::FetchedBody(sent)),
            _ => match callee.in_axios()? {
                "create" => Some(Origin::Client(call)),
                "" | "request" | "get" | "delete" | "post" | "put" | "patch" => Some(Origin::Fetched(call)),
                _ => None,
            },
        });
        Value::Unknown(reads, origin.map(|it| self.keep(it)))
    }

    fn known_result(&self, name: (&'a str, &'a str), call: Expr<'a>) -> Option<Value<'a>> {
        let argument = |index| self.argument(call, index);
        let all = || self.sequence(call, call.node.arguments()).as_list();
        let entries = |each: fn(&Self, (Value<'a>, Value<'a>)) -> Value<'a>| {
            let entries = self.entries(argument(0)).filter(|entries| !entries.is_empty())?;
            Some(self.list(&entries.into_iter().map(|entry| each(self, entry)).collect::<Vec<_>>()))
        };
        match name {
            ("Object", "freeze" | "seal" | "create") | ("Promise", "resolve" | "all") | ("structuredClone", "") => {
                Some(argument(0))
            }
            // A proxy may have members that its target lacks.
            ("Proxy", "") => Some(self.merged(&[Value::UNKNOWN, argument(0)])),
            ("Promise", "race" | "any") => Some(self.depending_on(self.element(argument(0)), Reads::APPLICATION)),
            ("Promise", "allSettled") => Some(Value::unknown(Reads::APPLICATION)),
            ("Object", "assign") => all().filter(|layers| !layers.is_empty()).map(|layers| self.merged(layers)),
            ("Object", "keys") => Some(self.keys(argument(0), call.node)),
            ("Object", "values") => entries(|_, (_, value)| value),
            ("Object", "entries") => entries(|this, (key, value)| this.list(&[key, value])),
            ("Set" | "Map", "") if call.node.argument(0).is_none() => Some(self.list(&[])),
            ("Set" | "Map", "") | ("Array", "from") if call.node.argument(1).is_none() => {
                Some(argument(0)).filter(|list| matches!(list, Value::List(_) | Value::Many(_)))
            }
            ("Array", "isArray") => match argument(0) {
                Value::List(_) | Value::Many(_) => Some(Value::Bool(true)),
                other => other.truth().filter(|_| other.forms().count() == 1).map(|_| Value::Bool(false)),
            },
            ("String", "") => Some(self.concatenate(&[argument(0)], call.node)),
            ("Boolean", "") => argument(0).truth().map(Value::Bool),
            ("Number" | "parseInt" | "parseFloat", "") => {
                argument(0).as_number().or_else(|| argument(0).as_str()?.trim().parse().ok()).map(Value::Number)
            }
            ("RegExp", "") => Some(self.regex(argument(0), argument(1).as_str().unwrap_or(""))),
            ("JSON", "stringify") => {
                let quote = self.literal("\"", call.node);
                argument(0)
                    .as_str()
                    .filter(|it| !it.contains(['"', '\\', '\n']))
                    .map(|_| self.concatenate(&[quote, argument(0), quote], call.node))
            }
            ("JSON", "parse") if let Some(&Origin::Answer(read)) = argument(0).origin() => {
                let method =
                    Method::of(read.receiver.kind, "json").filter(|_| matches!(read.method.name, "text" | "body"))?;
                Some(Value::Unknown(argument(0).reads(), Some(self.keep(Origin::Answer(ApiCall { method, ..read })))))
            }
            ("JSON", "parse") => self.parsed_file(call.argument(0)?),
            ("util", "format") => self.format(all()?, call),
            ("util", "promisify") => match argument(0).origin()?.qualified()? {
                ("setTimeout", "") | ("timers", "setTimeout") => {
                    Some(self.member(self.package("timers/promises"), "setTimeout"))
                }
                _ => None,
            },
            ("path", "join" | "resolve") => {
                let steps = all()?.iter().map(|step| step.as_str()).collect::<Option<Vec<_>>>()?;
                let step = |(index, step): (usize, &'a str)| {
                    if index > 0 && name.1 == "join" { step.trim_start_matches('/') } else { step }
                };
                let path: PathBuf = steps.into_iter().enumerate().map(step).collect();
                let path = if path.is_absolute() { normalize(&path) } else { path };
                Some(self.computed(&path.to_string_lossy(), call.node, Reads::empty()))
            }
            (package, function) if PackageKind::of(package).is_some_and(PackageKind::is_playwright) => {
                self.playwright_result(function, call)
            }
            _ => None,
        }
    }

    /// `JSON.parse(readFileSync(path))`, where the path is absolute: a relative one depends on where tests are run from.
    fn parsed_file(&self, mut read: Expr<'a>) -> Option<Value<'a>> {
        if let Some(variable) = read.node.binding() {
            read = read.at(variable.initializer()?);
        }
        if let Some(buffer) = read.node.receiver().filter(|_| read.node.first().name() == "toString") {
            read = read.at(buffer);
        }
        let callee = read.node.is(Kind::Call).then(|| self.value(read.at(read.node.first())))?;
        let path = Path::new(self.argument(read, 0).as_str()?);
        let is_json_file = path.is_absolute() && path.extension().is_some_and(|extension| extension == "json");
        (callee.origin()?.qualified()? == ("fs", "readFileSync") && is_json_file).then_some(())?;
        Some(self.value(self.suite.file(path).ok()?.whole_export()?))
    }

    fn format(&self, arguments: &'a [Value<'a>], call: Expr<'a>) -> Option<Value<'a>> {
        let (&pattern, values) = arguments.split_first()?;
        Some(self.map_forms(pattern, |pattern| {
            let Some(text) = pattern.text() else { return pattern };
            let (mut parts, mut from, mut values) = (Vec::new(), 0, values.iter().copied());
            for (at, _) in text.value.match_indices('%') {
                let value = match text.value.as_bytes().get(at + 1) {
                    _ if at < from => None,
                    Some(b'%') => Some(self.substring(text, at..at + 1)),
                    Some(b's' | b'd' | b'i' | b'f' | b'j' | b'o' | b'O') => values.next(),
                    _ => None,
                };
                if let Some(value) = value {
                    parts.extend([self.substring(text, from..at), value]);
                    from = at + 2;
                }
            }
            parts.push(self.substring(text, from..text.value.len()));
            parts.extend(values.flat_map(|value| [self.literal(" ", call.node), value]));
            self.concatenate(&parts, call.node)
        }))
    }
}
