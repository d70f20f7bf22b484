use rustc_hash::FxHashSet;

use super::{place_of, record, relate_origin};
use crate::model::{Carrier, Model};
use crate::rules::house::require_xray_key::convention;
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};
use crate::sync;
use crate::sync::record::Entry;

pub static RULE: Rule = rule! {
    name: "unknown-xray-key",
    summary: "Use only keys of Tests that exist in Xray.",
    default: Level::Error,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    let Some(record) = record(model, cx) else { return };
    let mut unsynced = Vec::new();
    for test in model.authored_tests() {
        let mut seen = FxHashSet::default();
        // A team's own pattern may give keys such as `#0012`, of which Jira knows nothing.
        let keys = model.keys(test, convention(cx.rules)).into_iter().filter(|key| seen.insert(key.key));
        let keys: Vec<_> = keys.filter_map(|key| Some((key, sync::Key::parse(key.key)?))).collect();
        let has_test = keys.iter().any(|(_, name)| matches!(record.entries.get(name), Some(Entry::Test(_))));
        for (key, name) in keys {
            let message = match record.entries.get(&name) {
                None => {
                    unsynced.push((test, key));
                    continue;
                }
                Some(Entry::Test(_)) => continue,
                // Beside the test's own key, a tag may well name its story.
                Some(Entry::Other { .. }) if has_test && key.carrier == Carrier::Tag => continue,
                Some(Entry::Other { issue_type }) => format!(
                    "`{name}` is of the type {} in Jira and is no Xray Test, so it cannot take this test's result. Use the key of the Test that covers it.",
                    excerpt(issue_type)
                ),
                Some(Entry::Moved { to }) => {
                    format!(
                        "`{name}` has moved to `{to}`, so results sent under the old key may not arrive. Write `{to}`."
                    )
                }
                Some(Entry::Missing) => format!(
                    "`{name}` does not exist in Jira, or is hidden from the account that synced, so this test's result reaches no Test. Correct the key, or create the Test and run `pwlint sync`."
                ),
            };
            let finding = cx.report(place_of(test, &key), message);
            relate_origin(finding, test, &key);
            finding.relate(record.place(&name), "as the last sync recorded");
        }
    }
    // These come last, because only the first finding at a place is kept and a loop puts many keys at one.
    for (test, key) in unsynced {
        let message =
            format!("`{}` is newer than the Xray record, so nothing shows that it exists. Run `pwlint sync`.", key.key);
        relate_origin(cx.warn(place_of(test, &key), message), test, &key);
    }
}
