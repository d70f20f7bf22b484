use schemars::JsonSchema;
use serde::Deserialize;

use super::planned_folders::PlannedFolders;
use super::{place_of, record};
use crate::model::Model;
use crate::rules::house::require_xray_key::convention;
use crate::rules::regex::Regex;
use crate::rules::{Check, Context, Level, Options, Rule, excerpt, rule};
use crate::sync::record::Entry;
use crate::{sync, trace};

pub static RULE: Rule = rule! {
    name: "valid-xray-folder",
    summary: "File each Xray Test in the folder that its plan and the naming pattern ask for.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Naming>(),
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Naming {
    /// A JavaScript regular expression that a Test's folder path must match, such as `^/(UI|API)/[A-Z]`.
    #[schemars(with = "Option<String>")]
    pattern: Option<Pattern>,
}

/// Without the flag `u`, which refuses escapes such as `\-`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        Regex::new(source, "").map(Self)
    }
}

fn check(model: &Model, cx: &mut Context) {
    let Some(record) = record(model, cx) else { return };
    let (config, files, convention) = (cx.config, model.suite.files, convention(cx.rules));
    let keys =
        model.authored_tests().flat_map(|test| model.keys(test, convention).into_iter().map(move |key| (test, key)));
    let filed = keys.filter_map(|(test, key)| {
        let (name, Entry::Test(entry)) = record.entries.get_key_value(&sync::Key::parse(key.key)?)? else {
            return None;
        };
        Some((test, key, name, entry.folder.as_deref()?))
    });
    let mut filed: Vec<_> = filed.collect();
    filed.dedup_by_key(|(test, _, name, _)| (test.site, *name));
    if filed.is_empty() {
        return;
    }

    let shelved = match model.suite.shared(|| PlannedFolders::load(config, files)) {
        Ok(shelved) => shelved,
        Err(error) => return cx.fail(format!("{error:#}")),
    };
    let named_plans = trace::plans_named_by(model.file, files);
    let unread: Vec<_> =
        named_plans.iter().map(|(_, plan)| plan.clone()).filter(|plan| !shelved.has_read(plan)).collect();
    let others = match PlannedFolders::of(&unread, config, files) {
        Ok(others) => others,
        Err(error) => return cx.fail(format!("{error:#}")),
    };

    for (test, key, name, folder) in filed {
        let sources = [&others, shelved];
        let mut planned: Vec<_> = sources.iter().filter_map(|it| it.by_key.get(key.key)).flatten().collect();
        if planned.is_empty()
            && let Some((_, plan)) = named_plans.iter().rfind(|(at, _)| *at < test.site.span().start)
        {
            planned.extend(sources.iter().find_map(|it| it.of_whole(plan)));
        }
        let agrees = planned.iter().any(|planned| planned.names(folder));
        let disagreeing = planned.first().filter(|_| !agrees);
        let broken = cx.options::<Naming>().pattern.as_ref().filter(|pattern| pattern.0.find(folder).is_none());
        let fault = match (disagreeing, broken) {
            (Some(planned), _) => format!("but its plan names `{}`", excerpt(&planned.path)),
            (None, Some(pattern)) => format!("which does not match the pattern `{}`", excerpt(&pattern.0.source)),
            (None, None) => continue,
        };
        let message = format!(
            "`{name}` is in the Xray folder `{}`, {fault}, so runs and reports by folder miss it. Move it in Xray and run `pwlint sync`.",
            excerpt(folder)
        );
        let finding = cx.report(place_of(test, &key), message);
        if let Some(planned) = disagreeing {
            finding.relate(planned.place.clone(), "the plan's folder");
        }
        finding.relate(record.place(name), "as the last sync recorded");
    }
}
