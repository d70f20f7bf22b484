//! Addresses and credentials. They come from the environment alone.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use url::{Host, Url};

const XRAY_CLOUD: &str = "https://xray.cloud.getxray.app";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deployment {
    Cloud,
    DataCenter,
}

// None of these types is `Debug`, so that none can be printed by accident.
pub struct Credentials {
    pub deployment: Deployment,
    pub jira_url: Url,
    /// The value of the `Authorization` header.
    pub authorization: String,
    pub xray_cloud: Option<XrayCredentials>,
    /// All that must never be shown.
    pub secrets: Vec<String>,
}

pub struct XrayCredentials {
    pub url: Url,
    pub client_id: String,
    pub client_secret: String,
}

impl Credentials {
    pub fn from_environment() -> Result<Self> {
        let jira_url = variable("JIRA_BASE_URL")?.context(
            "JIRA_BASE_URL is not set.\nSet it with JIRA_EMAIL and JIRA_API_TOKEN for Jira Cloud, or with JIRA_PAT for \
             Data Center. Without a token, use `pwlint sync --from EXPORT.csv`.",
        )?;
        let jira_url = address("JIRA_BASE_URL", &jira_url)?;
        let (deployment, authorization, mut secrets) = match (
            variable("JIRA_EMAIL")?,
            variable("JIRA_API_TOKEN")?,
            variable("JIRA_PAT")?,
        ) {
            (Some(email), Some(token), None) => {
                let pair = base64::engine::general_purpose::STANDARD.encode(format!("{email}:{token}"));
                (Deployment::Cloud, format!("Basic {pair}"), vec![pair, token])
            }
            (_, None, Some(token)) | (None, _, Some(token)) => {
                (Deployment::DataCenter, format!("Bearer {token}"), vec![token])
            }
            (Some(_), Some(_), Some(_)) => bail!(
                "both JIRA_API_TOKEN and JIRA_PAT are set. Keep JIRA_API_TOKEN for Jira Cloud, or JIRA_PAT for Data Center"
            ),
            _ => bail!("set JIRA_EMAIL and JIRA_API_TOKEN for Jira Cloud, or JIRA_PAT for Data Center"),
        };
        let xray_cloud = match (variable("XRAY_CLIENT_ID")?, variable("XRAY_CLIENT_SECRET")?) {
            _ if deployment == Deployment::DataCenter => None,
            (None, None) => None,
            (Some(client_id), Some(client_secret)) => {
                secrets.push(client_secret.clone());
                let url = address("XRAY_BASE_URL", variable("XRAY_BASE_URL")?.as_deref().unwrap_or(XRAY_CLOUD))?;
                Some(XrayCredentials { url, client_id, client_secret })
            }
            _ => bail!("set both XRAY_CLIENT_ID and XRAY_CLIENT_SECRET, or neither"),
        };
        Ok(Self { deployment, jira_url, authorization, xray_cloud, secrets })
    }
}

/// CI systems set a secret that does not exist to the empty string, and a pasted one often ends in a line end.
fn variable(name: &str) -> Result<Option<String>> {
    let value = std::env::var_os(name).unwrap_or_default();
    let value = value.to_str().map(str::trim).filter(|value| !value.contains(char::is_control));
    let value = value.with_context(|| format!("{name} holds a line break or another character that cannot be sent"))?;
    Ok((!value.is_empty()).then(|| value.to_owned()))
}

/// No message repeats the text, which may be a token in the wrong variable.
fn address(name: &str, text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "https" | "http"));
    let url = url.with_context(|| format!("{name} must be an address that starts with https://"))?;
    let is_bare =
        url.username().is_empty() && url.password().is_none() && url.query().is_none() && url.fragment().is_none();
    ensure!(is_bare, "{name} must hold no user, password, query or fragment");
    let is_loopback = match url.host() {
        Some(Host::Domain(domain)) => domain == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    ensure!(
        url.scheme() == "https" || is_loopback,
        "{name} must start with https://. Plain HTTP would expose the token, so it is for loopback only"
    );
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for text in ["https://jira.test/jira", "http://localhost:8080", "http://127.0.0.2", "http://[::1]:1"] {
            assert!(address("URL", text).is_ok(), "{text}");
        }
        let refused = [
            "http://jira.test",
            "http://localhost.jira.test",
            "http://127.0.0.1.jira.test",
            "http://localhost@jira.test",
            "http://192.0.2.1",
            "ftp://localhost",
            "jira.test",
        ];
        for text in refused {
            assert!(address("URL", text).is_err(), "{text}");
        }
    }
}
