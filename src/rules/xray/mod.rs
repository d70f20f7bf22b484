//! Rules that hold keys against Jira, Xray and the reporter.

mod planned_folders;
mod reporters;
mod unknown_xray_key;
mod unreported_xray_key;
mod valid_xray_folder;

use super::{Context, Rule};
use crate::facts::Node;
use crate::finding::Finding;
use crate::model::{Carrier, Key, Model, Test};
use crate::sync::record::Record;

pub static RULES: &[&Rule] = &[&unknown_xray_key::RULE, &valid_xray_folder::RULE, &unreported_xray_key::RULE];

/// `None` where nothing was synced, or this file has no use for it. A record that cannot be read fails the run.
fn record<'a>(model: &Model<'a>, cx: &mut Context) -> Option<&'a Record> {
    model.authored_tests().next()?;
    let loaded = model.suite.shared(|| Record::load(cx.config, model.suite.files));
    loaded.as_ref().map_err(|error| cx.fail(format!("{error:#}"))).ok()?.as_ref()
}

/// Where a finding about a key sits: on the tag or annotation if the test itself spells that, or else on the title.
fn place_of<'a>(test: &Test<'a>, key: &Key<'a>) -> Node<'a> {
    if key.carrier != Carrier::Title && test.site.contains(key.origin) { key.origin } else { test.anchor() }
}

fn relate_origin(finding: &mut Finding, test: &Test, key: &Key) {
    if !test.site.contains(key.origin) {
        finding.relate(key.origin, "the key is written here");
    }
}
