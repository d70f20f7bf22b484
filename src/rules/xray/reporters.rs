//! The reporters in `playwright.config` that can carry a key to Xray.

use crate::facts::Node;
use crate::model::{Model, Summary};
use crate::resolve::Value;

const BUILT_IN: [&str; 8] = ["list", "line", "dot", "json", "html", "blob", "github", "null"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `playwright-xray` takes what comes before the first ` | ` of the title.
    Titles,
    /// Xray's JUnit reporter with `embedAnnotationsAsProperties`.
    Annotations,
    /// Xray's JUnit reporter without that option writes no key at all.
    Nothing,
    /// Playwright's `junit` writes annotations too, but most suites use it for something other than Xray.
    Junit,
    /// Somebody's own reporter, which may or may not talk to Xray.
    Custom,
    /// One that talks to Xray or Jira in a way that is not known here.
    CustomForXray,
}

pub struct Reporter<'a> {
    pub kind: Kind,
    pub name: Node<'a>,
    pub options: Value<'a>,
}

/// Those of every branch, since the one for CI is often behind a condition. The most telling comes first.
pub fn reporters<'a>(model: &Model<'a>) -> Vec<Reporter<'a>> {
    let has_any =
        model.playwright_config_says(Summary::MayReportKeys, |config| !reporters_of(model, config).is_empty());
    has_any.then(|| model.playwright_config()).flatten().map_or(Vec::new(), |config| reporters_of(model, config))
}

fn reporters_of<'a>(model: &Model<'a>, config: Value<'a>) -> Vec<Reporter<'a>> {
    let mut reporters = Vec::new();
    for entry in model.one_or_many(model.member(config, "reporter")) {
        let (name, options) = match entry.as_list() {
            Some(&[name, ref rest @ ..]) => (name, rest.first().copied().unwrap_or(Value::Undefined)),
            _ => (entry, Value::Undefined),
        };
        for name in name.forms().filter_map(Value::text).filter(|name| !BUILT_IN.contains(&name.value)) {
            let may_embed = || model.member(options, "embedAnnotationsAsProperties").truth() != Some(false);
            let kind = match name.value {
                "playwright-xray" => Kind::Titles,
                "@xray-app/playwright-junit-reporter" if !options.is_nullish() && may_embed() => Kind::Annotations,
                "@xray-app/playwright-junit-reporter" => Kind::Nothing,
                "junit" => Kind::Junit,
                other if ["xray", "jira"].iter().any(|it| other.to_lowercase().contains(it)) => Kind::CustomForXray,
                other if other.starts_with(['.', '/']) || !name.is_complete() => Kind::Custom,
                _ => continue,
            };
            reporters.push(Reporter { kind, name: name.origin(), options });
        }
    }
    reporters.sort_by_key(|reporter| reporter.kind);
    reporters
}
