//! A Jira issue, read from the JSON that the REST API gives. Exports are brought into that shape first.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::text::{edit_strings, normalized, one_line};
use super::{JiraSettings, Key};

const CRITERIA_NAMES: [&str; 6] = [
    "acceptance criteri",
    "akzeptanzkriterien",
    "critères d'acceptation",
    "criterios de aceptación",
    "critérios de aceitação",
    "acceptatiecriteria",
];
const CHECKLIST_NAMES: [&str; 4] = ["checklist", "checklists", "checklist text", "smart checklist"];

#[derive(Clone, Debug)]
pub struct Issue {
    pub key: Key,
    pub summary: String,
    pub issue_type: String,
    pub is_epic: bool,
    pub parent: Option<Key>,
    /// ADF, or wiki markup as a string.
    pub description: Value,
    pub criteria: Vec<CriteriaField>,
    /// Xray Data Center keeps these two in custom fields.
    pub folder: Option<Value>,
    pub steps: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct CriteriaField {
    pub is_checklist: bool,
    pub value: Value,
}

/// The names of a site's custom fields, by id.
pub type FieldNames = BTreeMap<String, String>;

/// The `names` that Jira adds to a reply on request.
pub fn names_in(reply: &Value) -> FieldNames {
    let names = reply["names"].as_object().into_iter().flatten();
    names.filter_map(|(id, name)| Some((id.clone(), name.as_str()?.to_owned()))).collect()
}

/// The custom fields that matter. Their ids differ from site to site.
#[derive(Clone, Debug, Default)]
pub struct CustomFields {
    /// Each id, and whether a checklist app owns the field.
    criteria: Vec<(String, bool)>,
    epic_link: Option<String>,
    folder: Option<String>,
    steps: Option<String>,
}

impl CustomFields {
    pub fn find(names: &FieldNames, settings: &JiraSettings) -> Result<Self> {
        let names: Vec<_> = names.iter().map(|(id, name)| (id, comparable(name))).collect();
        let named = |wanted: &str| names.iter().find(|(_, name)| name == wanted).map(|(id, _)| (*id).clone());
        let criteria_where = |test: &dyn Fn(&str, &str) -> bool| -> Vec<(String, bool)> {
            let mut found: Vec<_> = names.iter().filter(|(id, name)| test(id, name)).collect();
            found.sort_by_key(|(_, name)| name);
            found.into_iter().map(|(id, name)| ((*id).clone(), name.contains("checklist"))).collect()
        };
        let mut criteria = Vec::new();
        if settings.criteria_fields.is_empty() {
            criteria = criteria_where(&|_, name| {
                CRITERIA_NAMES.iter().any(|known| name.contains(known)) || CHECKLIST_NAMES.contains(&name)
            });
        }
        for wanted in &settings.criteria_fields {
            let mut found = criteria_where(&|id, name| id == wanted || name == comparable(wanted));
            if names.is_empty() && wanted.starts_with("customfield_") {
                found.push((wanted.clone(), false));
            }
            ensure!(!found.is_empty(), "there is no field {wanted:?}, which `jira.criteriaFields` names");
            criteria.extend(found);
        }
        Ok(Self {
            criteria,
            epic_link: named("epic link"),
            folder: named("test repository path"),
            steps: named("manual test steps"),
        })
    }

    /// Every field that [`Issue::read`] looks at.
    pub fn to_request(&self) -> Vec<&str> {
        let custom = self
            .criteria
            .iter()
            .map(|(id, _)| id)
            .chain([&self.epic_link, &self.folder, &self.steps].into_iter().flatten());
        ["summary", "issuetype", "description", "parent"].into_iter().chain(custom.map(String::as_str)).collect()
    }
}

impl Issue {
    pub fn read(issue: &Value, custom: &CustomFields, settings: &JiraSettings) -> Result<Self> {
        let key = issue["key"].as_str().context("an issue has no key")?;
        let key = Key::try_from(key.to_owned()).map_err(|problem| anyhow!(problem))?;
        let fields = &issue["fields"];
        let summary = fields["summary"].as_str().with_context(|| format!("{key} has no summary"))?;
        let issue_type = one_line(fields["issuetype"]["name"].as_str().unwrap_or_default());
        let field = |id: &Option<String>| fields.get(id.as_ref()?).cloned();
        let parent_in = |value: &Value| Key::parse(value.as_str()?);
        let criteria = custom
            .criteria
            .iter()
            .map(|(id, is_checklist)| CriteriaField { is_checklist: *is_checklist, value: fields[id].clone() });
        Ok(Self {
            summary: one_line(summary),
            is_epic: fields["issuetype"]["hierarchyLevel"].as_i64() > Some(0)
                || is_among(&issue_type, &settings.epic_types),
            parent: parent_in(&fields["parent"]["key"]).or_else(|| parent_in(&field(&custom.epic_link)?)),
            description: fields["description"].clone(),
            criteria: criteria.collect(),
            folder: field(&custom.folder),
            steps: field(&custom.steps),
            key,
            issue_type,
        })
    }

    /// With the texts of its ticket [`normalized`].
    pub fn normalized(&self) -> Self {
        let mut issue =
            Self { summary: normalized(&self.summary), issue_type: normalized(&self.issue_type), ..self.clone() };
        for value in issue.criteria.iter_mut().map(|field| &mut field.value).chain([&mut issue.description]) {
            edit_strings(value, &|text| *text = normalized(text));
        }
        issue
    }
}

/// The name of a field or an issue type, however it was typed.
fn comparable(name: &str) -> String {
    normalized(name).trim().to_lowercase().replace('’', "'")
}

pub fn is_among(issue_type: &str, types: &[String]) -> bool {
    types.iter().any(|known| comparable(known) == comparable(issue_type))
}

/// The answer to a request for keys. One that is in neither map is missing or hidden.
#[derive(Default)]
pub struct Found {
    pub issues: BTreeMap<Key, Issue>,
    /// From the key that was asked for to the issue's current one.
    pub moved: BTreeMap<Key, Key>,
}

impl Found {
    pub fn add(&mut self, issues: impl IntoIterator<Item = Issue>) {
        self.issues.extend(issues.into_iter().map(|issue| (issue.key.clone(), issue)));
    }

    pub fn get(&self, key: &Key) -> Option<&Issue> {
        self.issues.get(self.moved.get(key).unwrap_or(key))
    }
}
