//! The ids that an application's source and its page maps hold, in whatever language they are written.
//!
//! An id can reach its attribute through constants and properties, so any string counts, unless it is plainly
//! the value of another attribute.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::template::{fits, overlap, with_holes};
use crate::config::{Globs, nearest};
use crate::playwright::selector::HOLE;
use crate::source::{EntryKind, Files, normalize};

const MAX_LENGTH: usize = 200;
/// HTML's own, beside `data-…` and `aria-…`.
const ATTRIBUTES: [&str; 13] = [
    "class",
    "classname",
    "id",
    "name",
    "type",
    "role",
    "href",
    "src",
    "for",
    "htmlfor",
    "placeholder",
    "title",
    "alt",
];
/// Files in which an id needs no quotes.
const MAPS: [&str; 7] = ["md", "mdx", "markdown", "txt", "csv", "yaml", "yml"];

#[derive(Default)]
struct Ids {
    whole: BTreeSet<String>,
    templates: BTreeSet<String>,
}

#[derive(Default)]
pub struct Inventory {
    /// By attribute, in lower case. Strings that are no attribute's are under the empty name.
    ids: BTreeMap<String, Ids>,
    /// An attribute and a name in the expression that it is given: `data-testid={props.id}` makes ids of `id`s.
    fed_by: BTreeSet<(String, String)>,
}

impl Inventory {
    pub fn load(files: &dyn Files, root: &Path, patterns: &[String]) -> Result<Self, String> {
        let mut inventory = Self::default();
        for path in sources(files, root, patterns).map_err(|reason| format!("`testIds.sources`: {reason}"))? {
            let source = files.source(&path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
            let is_map = path.extension().is_some_and(|extension| MAPS.iter().any(|it| extension == *it));
            if !source.text().contains('\0') {
                inventory.read(source.text(), is_map);
            }
        }
        Ok(inventory)
    }

    /// With no `attributes`, any counts.
    pub fn has(&self, attributes: &[&str], id: &str) -> bool {
        let start = id.split(HOLE).next().unwrap_or(id);
        self.under(attributes).any(|Ids { whole, templates }| {
            if start.len() == id.len() {
                return whole.contains(id) || templates.iter().any(|it| fits(it, id) && self.vouches(it, id));
            }
            let mut alike = whole.range(start.to_owned()..).take_while(|it| it.starts_with(start));
            alike.any(|it| fits(id, it)) || templates.iter().any(|it| overlap(it, id) && self.vouches(it, id))
        }) || !id.contains(char::is_alphanumeric)
    }

    /// `${menu}-${item}` fits nearly any id. It counts for one that starts with several words that are a string of
    /// the source, or with one word that is an attribute's value, before a string of the source or a number.
    fn vouches(&self, template: &str, id: &str) -> bool {
        let is_among = |part: &str, any: bool| {
            self.ids.iter().any(|(name, it)| (any || !name.is_empty()) && it.whole.contains(part))
        };
        let is_composed = |(words, (at, _)): (usize, (usize, &str))| {
            let rest = &id[at + 1..];
            is_among(&id[..at], words > 0) && (words > 0 || is_among(rest, true) || !rest.contains(char::is_alphabetic))
        };
        template.contains(char::is_alphanumeric)
            || id.match_indices(|it: char| it.is_ascii_punctuation()).enumerate().any(is_composed)
    }

    pub fn nearest(&self, attributes: &[&str], id: &str) -> Option<&str> {
        let own = attributes.iter().filter_map(|name| self.ids.get(&name.to_ascii_lowercase()));
        nearest(id, own.flat_map(|ids| ids.whole.iter().chain(&ids.templates)).map(String::as_str))
    }

    fn under(&self, attributes: &[&str]) -> impl Iterator<Item = &Ids> {
        let wanted: Vec<_> = attributes.iter().map(|name| name.to_ascii_lowercase()).collect();
        let counts = move |name: &String| {
            let is_fed = |it: &String| it == name || self.fed_by.contains(&(it.clone(), name.clone()));
            name.is_empty() || wanted.is_empty() || wanted.iter().any(is_fed)
        };
        self.ids.iter().filter(move |(name, _)| counts(name)).map(|(_, ids)| ids)
    }

    fn read(&mut self, text: &str, is_map: bool) {
        // Every quote is tried as an opening one, so that an apostrophe in prose cannot hide what follows it.
        for at in memchr::memchr3_iter(b'"', b'\'', b'`', text.as_bytes()) {
            let rest = &text[at + 1..text.floor_char_boundary(at + MAX_LENGTH).max(at + 1)];
            let Some((content, after)) = rest.split_once(&text[at..=at]).filter(|it| !it.0.contains('\n')) else {
                continue;
            };
            let before = text[..at].trim_end();
            let mut id = with_holes(content).into_owned();
            if before.ends_with(['+', '~']) {
                id.insert(0, HOLE);
            }
            id.extend(after.trim_start().starts_with(['+', '~']).then_some(HOLE));
            let attribute = attribute_before(before.trim_end_matches('{')).or_else(|| key_before(before));
            self.add(&attribute.unwrap_or_default(), id);
        }
        for at in memchr::memchr_iter(b'=', text.as_bytes()) {
            let Some(attribute) = attribute_before(&text[..=at]).filter(|it| !ATTRIBUTES.contains(&&**it)) else {
                continue;
            };
            let value = &text[at + 1..text.floor_char_boundary(at + MAX_LENGTH)];
            self.read_value(attribute, value);
        }
        let is_edge = |it: char| it.is_whitespace() || "|,;()[]`'\"".contains(it);
        for line in text.lines().filter(|_| is_map) {
            // In prose, a plain word is just a word.
            let words =
                line.split(is_edge).map(|it| it.trim_end_matches(['.', ':'])).filter(|it| it.contains(['-', '_']));
            let cells = line.split(['|', ',']).chain(line.rsplit(": ").next());
            for id in words.chain(cells).map(|it| it.trim().trim_start_matches("- ").trim_start_matches("* ")) {
                self.add("", with_holes(id.strip_prefix("**").map_or(id, |it| it.trim_end_matches('*'))).into_owned());
            }
        }
    }

    /// What follows an attribute's `=`: an expression, whose names feed it, or an id without quotes.
    fn read_value(&mut self, attribute: String, value: &str) {
        let Some(opening) = value.chars().next() else { return };
        if opening.is_alphanumeric() {
            let id = value.split(|it: char| it.is_whitespace() || "/>]'\"`".contains(it)).next().unwrap_or(value);
            return self.add(&attribute, id.to_owned());
        }
        let inside = value[opening.len_utf8()..].split(if opening == '{' { '}' } else { opening }).next().unwrap_or("");
        // A literal has dashes where an expression has dots.
        for name in inside.split(|it: char| !it.is_alphanumeric() && it != '-').map(str::to_ascii_lowercase) {
            if ATTRIBUTES.contains(&&*name) {
                self.fed_by.insert((attribute.clone(), name));
            }
        }
    }

    fn add(&mut self, attribute: &str, id: String) {
        let letters = id.chars().filter(|it| it.is_alphanumeric()).count();
        let is_template = id.contains(HOLE);
        let says_enough =
            if attribute.is_empty() && is_template { letters > 2 } else { id.chars().any(|it| it != HOLE) };
        if says_enough && id.len() <= MAX_LENGTH && id.trim() == id {
            let ids = self.ids.entry(attribute.to_owned()).or_default();
            if is_template { &mut ids.templates } else { &mut ids.whole }.insert(id);
        }
    }
}

/// The HTML attribute whose `=` ends `text`, also as Vue and Angular bind it.
fn attribute_before(text: &str) -> Option<String> {
    let text = text.strip_suffix('=')?.trim_end_matches(']');
    let name = text.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '-').next()?.to_ascii_lowercase();
    (name.starts_with("data-") || name.starts_with("aria-") || ATTRIBUTES.contains(&&*name)).then_some(name)
}

/// As in `{ 'data-testid': … }`.
fn key_before(text: &str) -> Option<String> {
    let key = text.strip_suffix(':')?.strip_suffix(['"', '\''])?;
    let name = key[key.ceil_char_boundary(key.len().saturating_sub(MAX_LENGTH))..].rsplit(['"', '\'']).next()?;
    name.starts_with("data-").then(|| name.to_ascii_lowercase())
}

/// Without tests, in which a made-up id would vouch for itself.
fn sources(files: &dyn Files, root: &Path, patterns: &[String]) -> Result<BTreeSet<PathBuf>, String> {
    let all = Globs::new(root, patterns).map_err(|error| error.to_string())?;
    let mut found = BTreeSet::new();
    for pattern in patterns.iter().filter(|pattern| !pattern.starts_with('!')) {
        let own = Globs::new(root, &[pattern]).map_err(|error| error.to_string())?;
        let fixed = pattern.split(['/', '\\']).take_while(|part| !part.contains(['*', '?', '[', '{']));
        let start = normalize(&root.join(fixed.collect::<PathBuf>()));
        let matched = match files.kind(&start) {
            Some(EntryKind::File) => vec![start],
            Some(EntryKind::Folder) => files
                .walk(&start, &|path, kind| kind == EntryKind::Folder || own.matches(path))
                .map_err(|error| format!("cannot read `{pattern}`: {error}"))?,
            None => Vec::new(),
        };
        if matched.is_empty() {
            return Err(format!("`{pattern}` matches no file"));
        }
        found.extend(matched);
    }
    let is_test = |name: &str| [".spec.", ".test.", ".e2e.", ".cy."].iter().any(|it| name.contains(it));
    found.retain(|path| all.matches(path) && !is_test(&path.file_name().unwrap_or_default().to_string_lossy()));
    Ok(found)
}
