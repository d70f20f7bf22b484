//! Jira and Xray as their documentation describes them, with the documented limits. It knows only reads.

use base64::Engine;
use serde_json::{Value, json};

use super::server::{Reply, Request};

pub const EMAIL: &str = "qa@example.test";
pub const TOKEN: &str = "jira-token-for-tests";
pub const XRAY_ID: &str = "xray-id-for-tests";
pub const XRAY_SECRET: &str = "xray-secret-for-tests";
pub const XRAY_TOKEN: &str = "xray-bearer-for-tests";
pub const DEPLOYMENTS: [Deployment; 2] = [Deployment::Cloud, Deployment::DataCenter];

const CUSTOM_FIELDS: [(&str, &str); 6] = [
    ("customfield_1", "Acceptance Criteria"),
    ("customfield_2", "Checklist Text"),
    ("customfield_3", "Epic Link"),
    ("customfield_4", "Done When"),
    ("customfield_5", "Test Repository Path"),
    ("customfield_6", "Manual Test Steps"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deployment {
    Cloud,
    DataCenter,
}

#[derive(Clone, Default)]
pub struct Issue {
    pub key: String,
    pub kind: &'static str,
    pub former_key: String,
    pub epic: Option<&'static str>,
    /// Fields by id, beside those that every issue has.
    pub fields: Value,
    /// `Some` for an Xray Test.
    pub folder: Option<String>,
    pub expected: Vec<&'static str>,
}

impl Issue {
    pub fn new(key: &str, kind: &'static str) -> Self {
        Self { key: key.to_owned(), kind, fields: json!({}), ..Self::default() }
    }

    pub fn story(key: &str) -> Self {
        Self::new(key, "Story")
    }

    pub fn test(key: &str, folder: &str, expected: &[&'static str]) -> Self {
        Self { folder: Some(folder.to_owned()), expected: expected.to_vec(), ..Self::new(key, "Test") }
    }

    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.fields[field] = value.into();
        self
    }

    pub fn moved_from(self, key: &str) -> Self {
        Self { former_key: key.to_owned(), ..self }
    }

    fn steps(&self, step: impl Fn(&str) -> Value) -> Value {
        self.expected.iter().map(|expected| step(expected)).collect()
    }
}

pub struct Site {
    pub deployment: Deployment,
    pub issues: Vec<Issue>,
    pub page_size: usize,
    /// Whether Data Center shows Xray's custom fields.
    pub has_xray_fields: bool,
}

impl Site {
    pub fn new(deployment: Deployment, issues: impl IntoIterator<Item = Issue>) -> Self {
        Self { deployment, issues: issues.into_iter().collect(), page_size: 50, has_xray_fields: false }
    }

    pub fn reply(&self, request: &Request) -> Reply {
        let (jira, authorization) = match self.deployment {
            Deployment::Cloud => (
                "/rest/api/3/",
                format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(format!("{EMAIL}:{TOKEN}"))),
            ),
            Deployment::DataCenter => ("/rest/api/2/", format!("Bearer {TOKEN}")),
        };
        let answer = if let Some(resource) = request.path.strip_prefix("/api/v2/") {
            self.xray_cloud(resource, request)
        } else if request.authorization != authorization {
            Err((401, "Client must be authenticated to access this resource.".into()))
        } else if let Some((_, resource)) = request.path.split_once(jira) {
            self.jira(resource, request)
        } else {
            self.xray_data_center(request)
        };
        answer.map_or_else(
            |(status, why)| Reply::new(status, json!({"errorMessages": [why]})),
            |body| Reply::new(200, body),
        )
    }

    fn custom_fields(&self) -> &[(&str, &str)] {
        &CUSTOM_FIELDS[..if self.has_xray_fields { 6 } else { 4 }]
    }

    fn of_keys<'a>(&self, keys: impl IntoIterator<Item = &'a str>) -> Vec<&Issue> {
        let keys: std::collections::HashSet<_> = keys.into_iter().collect();
        self.issues.iter().filter(|it| keys.contains(&*it.key) || keys.contains(&*it.former_key)).collect()
    }

    fn select(&self, jql: &str, validates: bool) -> Answer<Vec<&Issue>> {
        let (field, values) =
            jql.split_once(" in ").or(jql.split_once(" = ")).ok_or((400, "Error in the JQL Query.".into()))?;
        let values: Vec<_> = values.trim_matches(['(', ')']).split(',').collect();
        let matching = |test: &dyn Fn(&Issue) -> bool| Ok(self.issues.iter().filter(|issue| test(issue)).collect());
        match (field, self.deployment) {
            ("key", _) => {
                let unknown = values.iter().filter(|key| validates && self.of_keys([**key]).is_empty());
                let why: String =
                    unknown.map(|key| format!("An issue with key '{key}' does not exist for field 'key'.")).collect();
                if why.is_empty() { Ok(self.of_keys(values)) } else { Err((400, why)) }
            }
            ("project", _) => matching(&|issue| issue.key.starts_with(&format!("{}-", values[0]))),
            ("parent", Deployment::Cloud) | ("\"Epic Link\"", Deployment::DataCenter) => {
                matching(&|issue| issue.epic.is_some_and(|epic| values.contains(&epic)))
            }
            _ => Err((400, format!("Field '{field}' does not exist."))),
        }
    }

    fn show(&self, issue: &Issue, wanted: &[&str]) -> Value {
        let mut fields = json!({"summary": format!("Summary of {}", issue.key), "issuetype": {"name": issue.kind}});
        match self.deployment {
            Deployment::Cloud => fields["parent"] = json!(issue.epic.map(|key| json!({"key": key}))),
            Deployment::DataCenter => fields["customfield_3"] = json!(issue.epic),
        }
        if self.has_xray_fields {
            fields["customfield_5"] = json!(issue.folder);
            fields["customfield_6"] =
                json!({"steps": issue.steps(|it| json!({"fields": {"Action": "Act", "Expected Result": it}}))});
        }
        let fields = fields.as_object_mut().unwrap();
        fields.extend(issue.fields.as_object().unwrap().clone());
        fields.retain(|id, _| wanted == ["*all"] || wanted.contains(&id.as_str()));
        json!({"id": "10001", "key": issue.key, "fields": fields})
    }

    fn jira(&self, resource: &str, request: &Request) -> Answer<Value> {
        let parameter = |name: &str| request.query.get(name).map_or("", String::as_str);
        let wanted = if request.method == "POST" {
            strings(&request.body["fields"])
        } else {
            parameter("fields").split(',').collect()
        };
        let show = |issues: &[&Issue]| Value::from_iter(issues.iter().map(|issue| self.show(issue, &wanted)));
        let page = |cursor: &str| -> Answer<_> {
            let all = self.select(parameter("jql"), parameter("validateQuery") != "false")?;
            let start = parameter(cursor).parse().unwrap_or(0);
            let end = all.len().min(start + self.page_size.min(parameter("maxResults").parse().unwrap_or(50)));
            Ok((show(&all[start..end]), start..end, all.len()))
        };
        let mut reply = match (request.method.as_str(), resource, self.deployment) {
            ("GET", "myself", _) => json!({"accountId": "1", "active": true}),
            ("GET", "field", _) => {
                self.custom_fields().iter().map(|(id, name)| json!({"id": id, "name": name})).collect()
            }
            ("POST", "issue/bulkfetch", Deployment::Cloud) => match strings(&request.body["issueIdsOrKeys"]) {
                keys if (1..=100).contains(&keys.len()) => {
                    json!({"issues": show(&self.of_keys(keys)), "issueErrors": []})
                }
                _ => return Err((400, "Between 1 and 100 issues can be fetched.".into())),
            },
            ("GET", "search/jql", Deployment::Cloud) => {
                let (issues, range, total) = page("nextPageToken")?;
                json!({"issues": issues, "isLast": range.end == total, "nextPageToken": (range.end < total).then(|| range.end.to_string())})
            }
            ("GET", "search", Deployment::DataCenter) => {
                let (issues, range, total) = page("startAt")?;
                json!({"issues": issues, "startAt": range.start, "maxResults": self.page_size, "total": total})
            }
            ("GET", _, _) if resource.starts_with("issue/") => {
                self.show(self.of_keys([&resource[6..]]).first().ok_or((404, "Issue does not exist.".into()))?, &wanted)
            }
            _ => panic!("{} {} is no read that Jira knows", request.method, request.path),
        };
        if parameter("expand") == "names" || request.body["expand"] == json!(["names"]) {
            reply["names"] = self.custom_fields().iter().copied().collect();
        }
        Ok(reply)
    }

    fn xray_cloud(&self, resource: &str, request: &Request) -> Answer<Value> {
        if resource == "authenticate" {
            assert_eq!(request.authorization, "", "Jira's token must not reach Xray");
            let is_known = request.body == json!({"client_id": XRAY_ID, "client_secret": XRAY_SECRET});
            return if is_known { Ok(XRAY_TOKEN.into()) } else { Err((401, "Authentication failed.".into())) };
        }
        assert_eq!((resource, &*request.authorization), ("graphql", &*format!("Bearer {XRAY_TOKEN}")));
        assert!(request.body["query"].as_str().unwrap().starts_with("query"));
        let variables = &request.body["variables"];
        let selected = self.select(variables["jql"].as_str().unwrap(), true)?;
        assert!(selected.len() <= 100 && variables["limit"].as_u64().unwrap() <= 100);
        let tests: Vec<_> = selected.into_iter().filter(|issue| issue.folder.is_some()).collect();
        let results =
            tests.iter().skip(variables["start"].as_u64().unwrap() as usize).take(self.page_size).map(|test| {
                let steps = test.steps(|it| json!({"action": "Act", "data": null, "result": it}));
                json!({"jira": {"key": test.key}, "folder": {"path": test.folder}, "steps": steps})
            });
        Ok(json!({"data": {"getTests": {"total": tests.len(), "results": Value::from_iter(results)}}}))
    }

    fn xray_data_center(&self, request: &Request) -> Answer<Value> {
        assert_eq!(request.method, "GET");
        let mut folders: Vec<&str> = self.issues.iter().filter_map(|issue| issue.folder.as_deref()).collect();
        folders.extend(folders.clone().into_iter().filter_map(|path| Some(path.rsplit_once('/')?.0)));
        folders.retain(|path| path.len() > 1);
        folders.sort();
        folders.dedup();
        let (_, resource) = request.path.split_once("/rest/raven/1.0/api/").unwrap();
        match resource.split('/').collect::<Vec<_>>()[..] {
            ["test"] => {
                let tests = self.of_keys(request.query["keys"].split(';')).into_iter().map(|test| {
                    let steps =
                        test.steps(|it| json!({"step": {"raw": "Act"}, "data": {"raw": ""}, "result": {"raw": it}}));
                    test.folder.as_ref().ok_or((400, format!("{} is not a Test.", test.key)))?;
                    Ok(json!({"key": test.key, "type": "Manual", "definition": {"steps": steps}}))
                });
                tests.collect()
            }
            ["test", key, "step"] => Ok(self.of_keys([key])[0].steps(|it| json!({"result": {"raw": it}}))),
            ["testrepository", _, "folders"] => Ok(json!({"folders": self.tree(&folders, "")})),
            ["testrepository", _, "folders", id, "tests"] => {
                let [page, limit] = ["page", "limit"].map(|name| request.query[name].parse::<usize>().unwrap());
                let tests = self.tests_in(folders[id.parse::<usize>().unwrap()]).skip((page - 1) * limit).take(limit);
                Ok(json!({"tests": Value::from_iter(tests.map(|test| json!({"key": test.key})))}))
            }
            _ => panic!("{resource} is no read that Xray knows"),
        }
    }

    fn tests_in(&self, folder: &str) -> impl Iterator<Item = &Issue> {
        self.issues.iter().filter(move |issue| issue.folder.as_deref() == Some(folder))
    }

    fn tree(&self, folders: &[&str], parent: &str) -> Value {
        let children = folders.iter().enumerate().filter_map(|(id, path)| {
            let (_, name) = path.rsplit_once('/').filter(|(above, _)| *above == parent)?;
            let (count, folders) = (self.tests_in(path).count(), self.tree(folders, path));
            Some(json!({"id": id, "name": name, "testRepositoryPath": path, "testCount": count, "folders": folders}))
        });
        children.collect()
    }
}

type Answer<T> = Result<T, (u16, String)>;

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}
