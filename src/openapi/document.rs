//! JSON and YAML as one tree that remembers where each value is.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use saphyr::{LoadableYamlNode, MarkedYaml, Marker, Scalar, YamlData};
use serde_json::Value;

use crate::config::Invalid;
use crate::finding::Place;
use crate::source::{Source, Span};

const MAX_BYTES: usize = 64 << 20;

pub struct Document {
    pub source: Arc<Source>,
    pub root: Item,
}

pub struct Item {
    /// Of the value, or of its key if it has one.
    offset: u32,
    data: Data,
}

enum Data {
    Scalar(Value),
    List(Vec<Item>),
    Map(BTreeMap<String, Item>),
}

impl Document {
    /// Both parsers limit nesting, and the one for YAML what aliases expand to.
    pub fn parse(source: Source) -> Result<Self, Invalid> {
        let source = Arc::new(source);
        let invalid = |offset, message| Invalid { place: place(&source, offset), message };
        let (text, extension) = (source.text(), source.path().extension().unwrap_or_default());
        let root = if text.len() > MAX_BYTES {
            return Err(invalid(0, format!("The file is larger than {} MiB.", MAX_BYTES >> 20)));
        } else if extension == "json" || !is_yaml(source.path()) && text.trim_start().starts_with(['{', '/']) {
            let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
            let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &options);
            let parsed = parsed.map_err(|error| invalid(error.range().start as u32, format!("{}.", error.kind())))?;
            parsed.value.map(from_json)
        } else {
            let parsed = MarkedYaml::load_from_str(text);
            let parsed =
                parsed.map_err(|error| invalid(offset(&source, error.marker()), format!("{}.", error.info())))?;
            parsed.into_iter().next().map(|root| from_yaml(&source, root))
        };
        Ok(Self { root: root.unwrap_or(Item { offset: 0, data: Data::Scalar(Value::Null) }), source })
    }

    pub fn place(&self, item: &Item) -> Place {
        place(&self.source, item.offset)
    }

    pub fn invalid(&self, item: &Item, message: impl Into<String>) -> Invalid {
        Invalid { place: self.place(item), message: message.into() }
    }
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}

/// The word that starts at `offset`.
fn place(source: &Arc<Source>, offset: u32) -> Place {
    let start = source.text().floor_char_boundary(offset as usize);
    let word = source.text()[start..].chars().take(40).take_while(|it| !it.is_whitespace() && *it != ':');
    Place::new(source, Span::from(start..start + word.map(char::len_utf8).sum::<usize>()))
}

/// The column counts characters, which before a key are nearly always one byte each.
fn offset(source: &Source, marker: &Marker) -> u32 {
    source.line_span(marker.line() as u32).start + marker.col() as u32
}

fn from_json(value: ast::Value) -> Item {
    let member = |it: ast::ObjectProp| {
        let item = Item { offset: it.start() as u32, ..from_json(it.value) };
        (it.name.into_string(), item)
    };
    let offset = value.start() as u32;
    let data = match value {
        ast::Value::Object(object) => Data::Map(object.properties.into_iter().map(member).collect()),
        ast::Value::Array(array) => Data::List(array.elements.into_iter().map(from_json).collect()),
        scalar => Data::Scalar(scalar.into()),
    };
    Item { offset, data }
}

fn from_yaml(source: &Source, node: MarkedYaml) -> Item {
    let data = match node.data {
        YamlData::Tagged(_, inner) => return from_yaml(source, *inner),
        YamlData::Sequence(items) => Data::List(items.into_iter().map(|it| from_yaml(source, it)).collect()),
        YamlData::Mapping(entries) => {
            let mut map = BTreeMap::new();
            for (key, value) in entries {
                let key = from_yaml(source, key);
                map.insert(key.spelling(), Item { offset: key.offset, ..from_yaml(source, value) });
            }
            merge(&mut map);
            Data::Map(map)
        }
        YamlData::Value(Scalar::String(text)) => Data::Scalar(text.into()),
        YamlData::Value(Scalar::Boolean(truth)) => Data::Scalar(truth.into()),
        YamlData::Value(Scalar::Integer(number)) => Data::Scalar(number.into()),
        YamlData::Value(Scalar::FloatingPoint(number)) => Data::Scalar(number.0.into()),
        _ => Data::Scalar(Value::Null),
    };
    Item { offset: offset(source, &node.span.start), data }
}

/// YAML's `<<: *anchor`.
fn merge(map: &mut BTreeMap<String, Item>) {
    let bases = match map.remove("<<") {
        Some(Item { data: Data::List(several), .. }) => several,
        one => Vec::from_iter(one),
    };
    for base in bases {
        if let Data::Map(mut inherited) = base.data {
            inherited.append(map);
            *map = inherited;
        }
    }
}

impl Item {
    pub fn get(&self, key: &str) -> Option<&Item> {
        match &self.data {
            Data::Map(map) => map.get(key),
            Data::List(items) => items.get(key.parse::<usize>().ok()?),
            Data::Scalar(_) => None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    pub fn scalar(&self) -> &Value {
        if let Data::Scalar(value) = &self.data { value } else { &Value::Null }
    }

    /// A string, or a number that stands for one, such as a status.
    pub fn spelling(&self) -> String {
        self.scalar().as_str().map_or_else(|| self.scalar().to_string(), String::from)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.scalar().as_str()
    }

    /// The members of the map under `key`.
    pub fn members(&self, key: &str) -> impl Iterator<Item = (&str, &Item)> + use<'_> {
        let map = self.get(key).and_then(|it| if let Data::Map(map) = &it.data { Some(map) } else { None });
        map.into_iter().flatten().map(|(name, item)| (name.as_str(), item))
    }

    /// The items of the list under `key`, or its one value.
    pub fn items(&self, key: &str) -> &[Item] {
        match self.get(key) {
            Some(Item { data: Data::List(items), .. }) => items,
            one => one.map_or(&[], std::slice::from_ref),
        }
    }

    pub fn to_json(&self) -> Value {
        match &self.data {
            Data::Scalar(value) => value.clone(),
            Data::List(items) => items.iter().map(Item::to_json).collect(),
            Data::Map(map) => map.iter().map(|(name, item)| (name.clone(), item.to_json())).collect(),
        }
    }
}
