//! The form of Xray key that a suite really uses.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::check::ListedTest;

/// Whatever could be a key: a stem such as `XAT-`, `PMM-T`, `#`, `C` or `TC: SHOP_`, then a number.
pub const ANY: &str = r"(?:#|(?:[A-Z]{2,}: )?[A-Z][A-Z0-9]*(?:[-_][A-Z][A-Z0-9]*)*[-_]?)\d+";

/// Past this many stems the suite coins one per feature, and a list would reject the next.
const MOST_STEMS: usize = 5;

pub struct Convention {
    pub example: String,
    /// How many tests follow it.
    pub keyed: usize,
    /// For `require-xray-key`.
    pub options: Value,
}

impl Convention {
    /// `tests` were listed with [`ANY`] as the pattern. A convention is one that at least half of them follow.
    pub fn of(tests: &[ListedTest]) -> Option<Self> {
        let stems = stems_in_use(tests);
        let is_followed = |key: &&String| stems.contains(stem(key));
        let keyed: Vec<_> = tests.iter().filter_map(|test| Some((test, test.keys.iter().find(is_followed)?))).collect();
        let example = keyed.first().filter(|_| keyed.len() * 2 >= tests.len())?.1.clone();

        let projects: Option<Vec<_>> = stems.iter().map(|stem| jira_project(stem)).collect();
        let mut options = match (projects, stems.len() > MOST_STEMS) {
            (Some(_), true) => json!({}),
            (Some(projects), false) => json!({ "projects": projects }),
            (None, true) => json!({ "pattern": ANY }),
            (None, false) => {
                let alternatives = Vec::from_iter(stems.iter().copied()).join("|");
                let stem = if stems.len() == 1 { alternatives } else { format!("(?:{alternatives})") };
                json!({ "pattern": format!(r"{stem}\d+") })
            }
        };
        // A reporter reads one carrier, so a key in another would never reach Xray.
        options["carriers"] = json!(keyed.iter().map(|(test, key)| carrier(test, key)).collect::<BTreeSet<_>>());
        Some(Self { example, keyed: keyed.len(), options })
    }
}

/// Leaves out chance look-alikes, such as one `UTF-8`, and numbering that starts again in each file, such as `AC-1`.
fn stems_in_use(tests: &[ListedTest]) -> BTreeSet<&str> {
    let mut uses: BTreeMap<&str, BTreeSet<_>> = BTreeMap::new();
    for test in tests {
        for key in &test.keys {
            uses.entry(stem(key)).or_default().insert((key, (test.place.source.path(), test.place.span)));
        }
    }
    uses.retain(|_, uses| {
        let distinct = uses.iter().map(|(key, _)| key).collect::<BTreeSet<_>>().len();
        (distinct > 1 || tests.len() <= 2) && distinct * 3 >= uses.len() * 2
    });
    // These number a ticket's criteria, not tests.
    uses.into_keys().filter(|stem| stem.trim_end_matches(['-', '_']) != "AC").collect()
}

fn stem(key: &str) -> &str {
    key.trim_end_matches(|character: char| character.is_ascii_digit())
}

/// `TC-3` has a Jira key's shape, but the rule takes it only by pattern.
fn jira_project(stem: &str) -> Option<&str> {
    stem.strip_suffix('-').filter(|project| project.len() > 1 && !project.contains(['-', ':']) && *project != "TC")
}

fn carrier(test: &ListedTest, key: &str) -> &'static str {
    if test.tags.iter().any(|tag| tag.trim_start_matches('@') == key) {
        "tag"
    } else if test.title.contains(key) {
        "title"
    } else {
        "annotation"
    }
}
