//! The Jira keys that a project's plans and tests name.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Key;
use crate::check::{Job, Scan, analysed};
use crate::config::Config;
use crate::finding::{Outcome, require_none};
use crate::model::{KeyConvention, Model, Test};
use crate::resolve::Value;
use crate::rules::house::require_xray_key::convention;
use crate::source::{Disk, Files, relative};
use crate::trace::{self, PlanKeys};

#[derive(Default)]
pub struct Named {
    /// Keys that tests carry as their own.
    pub tests: BTreeSet<Key>,
    /// The plans that `// spec:` comments name.
    plans: BTreeSet<PathBuf>,
    /// Keys on groups and in `requirements` annotations. Other names have that shape too, so these need not exist.
    pub tested_tickets: BTreeSet<Key>,
}

#[derive(Default)]
pub struct Planned {
    pub tickets: BTreeSet<Key>,
    /// A scenario may be planned before its Test is created, so these need not exist.
    pub scenarios: BTreeSet<Key>,
}

impl Named {
    pub fn find(config: &Config, notes: &mut Vec<String>) -> Result<Self> {
        let paths = std::slice::from_ref(&config.root);
        let scan = Scan::new(Job { files: &Disk, config, folder: &config.root, paths });
        let in_file = |model: &Model| {
            let rules = config.rules_for(model.file.path());
            let plans = trace::plans_named_by(model.file, &Disk).into_iter().map(|(_, plan)| plan).collect();
            let mut named = Self { plans, ..Self::default() };
            for test in model.tests().chain(model.authored_tests().filter(|test| test.is_template)) {
                named.tests.extend(model.keys(test, convention(&rules)).iter().filter_map(|key| Key::parse(key.key)));
                named.tested_tickets.extend(tickets_of(model, test));
            }
            named
        };
        let (mut named, mut outcome) = (Self::default(), Outcome::default());
        for (_, file) in analysed(scan.analyse(&scan.sources(paths)?, in_file), &mut outcome) {
            named.tests.extend(file.tests);
            named.plans.extend(file.plans);
            named.tested_tickets.extend(file.tested_tickets);
        }
        require_none(&outcome.failures)?;
        notes.extend(outcome.findings.iter().map(|finding| {
            format!(
                "{} cannot be parsed, so its keys are left out",
                relative(finding.place.source.path(), &config.root)
            )
        }));
        Ok(named)
    }

    pub fn in_plans(&self, config: &Config) -> Result<Planned> {
        let mut planned = Planned::default();
        for path in self.plans.union(&BTreeSet::from_iter(trace::plan_paths(config, &Disk)?)) {
            let source = Disk.source(path).with_context(|| format!("cannot read {}", relative(path, &config.root)))?;
            let keys = PlanKeys::of(&source.into(), config)?;
            planned.tickets.extend(keys.tickets.iter().filter_map(|key| Key::parse(key)));
            planned
                .scenarios
                .extend(keys.scenarios.iter().flat_map(|(keys, _)| keys).filter_map(|key| Key::parse(key)));
        }
        Ok(planned)
    }
}

fn tickets_of<'a>(model: &Model<'a>, test: &Test<'a>) -> Vec<Key> {
    let on_groups = test
        .groups()
        .flat_map(|group| model.one_or_many(model.member(group.details, "tag")).chain(group.title.forms()));
    let annotations =
        test.groups().flat_map(|group| model.declared_annotations(group.details)).chain(model.annotations(test));
    let required =
        annotations.filter(|it| it.kind.as_str() == Some("requirements")).flat_map(|it| it.description.forms());
    let words = on_groups.chain(required).filter_map(Value::text).flat_map(|text| {
        text.value.split(|character: char| !character.is_alphanumeric() && !matches!(character, '-' | '_'))
    });
    // A team's convention is for its tests' keys, and its stories may be in another project.
    let any_project = KeyConvention::default();
    words.filter_map(|word| Key::parse(any_project.key_at(word)?)).collect()
}
