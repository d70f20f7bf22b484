//! From the files that the configuration names to routes and schemas. Nothing remote is ever fetched.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::Api;
use super::document::{Document, Item};
use super::route::{Route, Server, segments};
use super::schema::{ANY, Schema, SchemaId};
use crate::config::{ApiSettings, Invalid};
use crate::source::{EntryKind, Files, normalize, relative};

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
/// How many `$ref`s in a row may lead to a path or a response.
const MAX_HOPS: usize = 32;

/// A value, and the document that its references start from.
type At<'d> = (&'d Document, &'d Item);

struct Loader<'d> {
    files: &'d dyn Files,
    root: &'d Path,
    store: &'d boxcar::Vec<Document>,
    documents: FxHashMap<PathBuf, &'d Document>,
    ids: FxHashMap<*const Item, SchemaId>,
    /// Schemas that have an id and are yet to be read. A list, as references can be recursive and chains long.
    waiting: Vec<(SchemaId, At<'d>)>,
    api: Api,
}

impl Api {
    pub fn load(files: &dyn Files, root: &Path, settings: &ApiSettings) -> Result<Self, String> {
        let store = boxcar::Vec::new();
        let (documents, ids, waiting, api) = Default::default();
        let loader = Loader { files, root, store: &store, documents, ids, waiting, api };
        loader.run(settings).map_err(|error| match error.downcast_ref::<Invalid>() {
            Some(Invalid { place, message }) => {
                format!(
                    "{}:{}:{}: {message}",
                    relative(place.source.path(), root),
                    place.start().line,
                    place.start().column
                )
            }
            None => format!("{error:#}"),
        })
    }
}

fn is_remote(reference: &str) -> bool {
    reference.contains("://") || reference.starts_with("//") || reference.starts_with("urn:")
}

impl<'d> Loader<'d> {
    fn run(mut self, settings: &ApiSettings) -> anyhow::Result<Api> {
        for name in &settings.openapi {
            let document = self.named(name).context("`api.openapi`")?;
            self.add_document(document)?;
        }
        for (route, target) in &settings.schemas {
            self.add_mapping(route, target).with_context(|| format!("`api.schemas`, `{route}`"))?;
        }
        while let Some((id, at)) = self.waiting.pop() {
            self.api.schemas.0[id] = self.read_schema(at)?;
        }
        Ok(self.api)
    }

    fn named(&mut self, name: &str) -> anyhow::Result<&'d Document> {
        ensure!(!is_remote(name), "`{name}` is remote, and pwlint fetches nothing. Save it in the repository");
        self.open(&self.root.join(name.replace('\\', "/")))
    }

    fn open(&mut self, path: &Path) -> anyhow::Result<&'d Document> {
        let path = normalize(path);
        if let Some(known) = self.documents.get(&path) {
            return Ok(known);
        }
        let name = relative(&path, self.root);
        ensure!(self.files.kind(&path) == Some(EntryKind::File), "there is no file `{name}`");
        let source = self.files.source(&path).with_context(|| format!("cannot read `{name}`"))?;
        let document = &self.store[self.store.push(Document::parse(source)?)];
        self.documents.insert(path, document);
        Ok(document)
    }

    /// Where a reference leads. `None` if that cannot be known: it is remote, or names an `$anchor` or an `$id`.
    fn follow(&mut self, (from, item): At<'d>) -> anyhow::Result<Option<At<'d>>> {
        let reference = item.scalar().as_str().ok_or_else(|| from.invalid(item, "Expected a string here."))?;
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        if is_remote(file) || !pointer.is_empty() && !pointer.starts_with('/') {
            return Ok(None);
        }
        let path = from.source.path().with_file_name(&*percent_decode_str(file).decode_utf8_lossy());
        let target = if file.is_empty() { Ok(from) } else { self.open(&path) };
        match target.and_then(|document| Ok((document, point(document, pointer)?))) {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.is::<Invalid>() => Err(error),
            Err(_) if !file.is_empty() && from.source.text().contains("$id") => Ok(None),
            Err(error) => bail!(from.invalid(item, format!("`{reference}` leads nowhere: {error:#}."))),
        }
    }

    /// A path item or a response, which may be a reference to one.
    fn resolved(&mut self, start: At<'d>) -> anyhow::Result<Option<At<'d>>> {
        let mut at = start;
        for _ in 0..MAX_HOPS {
            let Some(reference) = at.1.get("$ref") else { return Ok(Some(at)) };
            let Some(next) = self.follow((at.0, reference))? else { return Ok(None) };
            at = next;
        }
        bail!(
            start.0.invalid(start.1, format!("This `$ref` goes in a circle, or through more than {MAX_HOPS} others."))
        )
    }

    fn add_document(&mut self, document: &'d Document) -> anyhow::Result<()> {
        let root = &document.root;
        let version = root.get("openapi");
        if !version.is_some_and(|it| it.spelling().starts_with('3')) {
            let at = version.or(root.get("swagger")).unwrap_or(root);
            bail!(document.invalid(at, "Expected an OpenAPI 3 document, with `openapi: 3.…` at its top level."));
        }
        let paths = root.get("paths").unwrap_or(root);
        let is_described = ["paths", "webhooks", "components"].iter().any(|key| root.get(key).is_some());
        ensure!(
            is_described && paths.is_map(),
            document.invalid(paths, "Expected `paths` with an entry for each path.")
        );
        for (path, item) in root.members("paths").filter(|(path, _)| path.starts_with('/')) {
            let Some((file, item)) = self.resolved((document, item))? else { continue };
            for (method, operation) in METHODS.iter().filter_map(|method| Some((method, item.get(method)?))) {
                let Some((file, operation)) = self.resolved((file, operation))? else { continue };
                let mut responses = Vec::new();
                for (status, response) in operation.members("responses").filter(|it| !it.0.starts_with("x-")) {
                    responses.push((status.to_ascii_uppercase(), self.bodies((file, response))?));
                }
                let listed =
                    [operation, item, root].map(|it| it.items("servers")).into_iter().find(|it| !it.is_empty());
                let servers = listed.map_or(vec![Server::default()], |all| all.iter().flat_map(servers).collect());
                let method = method.to_ascii_uppercase();
                let name = format!("{method} {path}");
                self.api.routes.push(Route {
                    name,
                    method: Some(method),
                    servers,
                    segments: segments(path),
                    responses,
                });
            }
        }
        Ok(())
    }

    fn bodies(&mut self, response: At<'d>) -> anyhow::Result<Vec<SchemaId>> {
        let Some((file, response)) = self.resolved(response)? else { return Ok(vec![ANY]) };
        let json = response.members("content").filter(|(media, _)| media.contains("json") || *media == "*/*");
        Ok(json.map(|(_, body)| body.get("schema").map_or(ANY, |schema| self.id((file, schema)))).collect())
    }

    /// `GET /loans/{id} 404`, where the method and the status may be left out.
    fn add_mapping(&mut self, route: &str, target: &str) -> anyhow::Result<()> {
        let mut words = route.split_whitespace().peekable();
        let method = words.next_if(|word| METHODS.iter().any(|it| it.eq_ignore_ascii_case(word)));
        let path = words.next_if(|word| word.starts_with('/'));
        let status = words.next_if(|word| word.len() == 3 && word.starts_with(['1', '2', '3', '4', '5']));
        let (Some(path), None) = (path, words.next()) else { bail!("expected a route such as `GET /loans/{{id}}`") };
        let (file, pointer) = target.split_once('#').unwrap_or((target, ""));
        let document = self.named(file)?;
        let schema = point(document, pointer)?;
        ensure!(schema.is_map() || schema.scalar().is_boolean(), document.invalid(schema, "Expected a JSON Schema."));
        let response = (status.unwrap_or("2XX").to_ascii_uppercase(), vec![self.id((document, schema))]);
        let method = method.map(str::to_ascii_uppercase);
        let name = method.as_ref().map_or(path.to_owned(), |method| format!("{method} {path}"));
        match self.api.routes.last_mut().filter(|last| last.name == name) {
            Some(same) => same.responses.push(response),
            None => self.api.routes.push(Route {
                name,
                method,
                servers: vec![Server::default()],
                segments: segments(path),
                responses: vec![response],
            }),
        }
        Ok(())
    }

    fn id(&mut self, at: At<'d>) -> SchemaId {
        *self.ids.entry(at.1).or_insert_with(|| {
            self.waiting.push((self.api.schemas.0.len(), at));
            self.api.schemas.0.push(Schema::default());
            self.api.schemas.0.len() - 1
        })
    }

    fn read_schema(&mut self, (file, item): At<'d>) -> anyhow::Result<Schema> {
        let mut under = |keys: &[&str]| -> Vec<SchemaId> {
            let schemas = keys.iter().flat_map(|key| item.items(key)).filter(|it| it.scalar() != false);
            schemas.map(|it| self.id((file, it))).collect()
        };
        let kinds: Vec<_> = item.items("type").iter().map(Item::spelling).collect();
        let mut schema = Schema {
            place: Some(file.place(item)),
            kind: kinds
                .iter()
                .min_by_key(|kind| *kind == "null")
                .filter(|_| !kinds.contains(&"object".into()))
                .cloned(),
            further: under(&["additionalProperties", "unevaluatedProperties"])
                .into_iter()
                .map(|it| (None, it))
                .collect(),
            items: under(&["items", "prefixItems"]),
            parts: under(&["allOf", "then", "else"]),
            choices: under(&["oneOf", "anyOf"]),
            required: item.items("required").iter().map(Item::spelling).collect(),
            properties: item.members("properties").map(|(name, it)| (name.to_owned(), self.id((file, it)))).collect(),
        };
        for (pattern, value) in item.members("patternProperties") {
            schema.further.push((regress::Regex::new(pattern).ok(), self.id((file, value))));
        }
        schema.parts.extend(item.members("dependentSchemas").map(|(_, it)| self.id((file, it))));
        if let Some(reference) = item.get("$ref") {
            let target = self.follow((file, reference))?;
            schema.parts.push(target.map_or(ANY, |at| self.id(at)));
        }
        // A base with a discriminator stands for whichever schemas extend it.
        if item.get("$dynamicRef").is_some() || item.get("discriminator").is_some() && schema.choices.is_empty() {
            schema.parts.push(ANY);
        }
        Ok(schema)
    }
}

fn point<'d>(document: &'d Document, pointer: &str) -> anyhow::Result<&'d Item> {
    pointer.split('/').skip(1).try_fold(&document.root, |item, step| {
        let key = percent_decode_str(step).decode_utf8_lossy().replace("~1", "/").replace("~0", "~");
        item.get(&key).ok_or_else(|| anyhow!("there is no `{key}`"))
    })
}

/// One for the variables' defaults, and one for each other value that a variable lists.
fn servers(server: &Item) -> Vec<Server> {
    let with = |url: String, name: &str, value: &Item| url.replace(&format!("{{{name}}}"), &value.spelling());
    let filled = |url: String| {
        let defaults = server.members("variables").filter_map(|(name, it)| Some((name, it.get("default")?)));
        Server::new(&defaults.fold(url, |url, (name, value)| with(url, name, value)))
    };
    let url = server.text("url").unwrap_or("/");
    let listed = server.members("variables").flat_map(|(name, it)| it.items("enum").iter().map(move |it| (name, it)));
    std::iter::once(url.to_owned())
        .chain(listed.map(|(name, value)| with(url.into(), name, value)))
        .map(filled)
        .collect()
}
