use schemars::JsonSchema;
use serde::Deserialize;

/// A JavaScript regular expression.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Regex(regress::Regex, pub String);

impl TryFrom<String> for Regex {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let compiled = regress::Regex::with_flags(&source, "u").or_else(|_| regress::Regex::new(&source));
        Ok(Self(compiled.map_err(|error| format!("`{source}` is not a regular expression: {error}"))?, source))
    }
}

impl Regex {
    pub fn is_match(&self, text: &str) -> bool {
        self.0.find(text).is_some()
    }
}
