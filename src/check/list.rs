//! Every test with its title, tags, keys and place.

use rustc_hash::FxHashSet;

use super::{Job, Scan, analysed};
use crate::finding::{Outcome, Place};
use crate::model::Model;
use crate::playwright::selector::HOLE;
use crate::rules::house::require_xray_key;

pub struct ListedTest {
    pub title: String,
    pub place: Place,
    pub tags: Vec<String>,
    pub keys: Vec<String>,
}

/// The tests by path and then in the order of declaration, and the outcome, which holds only unreadable files' findings.
pub fn list(job: Job) -> anyhow::Result<(Vec<ListedTest>, Outcome)> {
    let tests_of = |model: &Model| {
        let rules = job.config.rules_for(model.file.path());
        let listed = model.tests().map(|test| {
            let mut seen = FxHashSet::default();
            let keys =
                model.keys(test, require_xray_key::convention(&rules)).into_iter().filter(|key| seen.insert(key.key));
            ListedTest {
                title: test.title_text(),
                place: test.entry.place_at(test.entry.name_span()),
                tags: model.tags(test).iter().map(|tag| tag.replace(HOLE, "${…}")).collect(),
                keys: keys.map(|key| key.key.to_owned()).collect(),
            }
        });
        listed.collect::<Vec<_>>()
    };
    let (scan, mut outcome) = (Scan::new(job), Outcome::default());
    let files = analysed(scan.analyse(&scan.sources(job.paths)?, tests_of), &mut outcome);
    let tests: Vec<_> = files.into_iter().flat_map(|(_, tests)| tests).collect();
    outcome.tests = tests.len();
    Ok((tests, outcome))
}
