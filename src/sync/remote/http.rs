//! JSON over HTTP: retries, limits, and one clear message for each way in which a request can fail.

use std::io::{ErrorKind, Read};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use serde_json::Value;
use ureq::http::{HeaderMap, Request, header};
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use super::secrets::Secrets;
use crate::sync::text::one_line;

const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const LARGEST_REPLY_MIB: u64 = 64;
const LONGEST_QUOTATION: usize = 300;

/// A definite "no" from the server, which a caller may have an answer to.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub status: u16,
    /// The server's own words, in full.
    pub reason: String,
    message: String,
}

impl Refusal {
    pub fn of<T>(result: &Result<T>) -> Option<&Self> {
        result.as_ref().err()?.downcast_ref()
    }
}

/// `None` where the server has no such thing.
pub fn if_provided<T>(result: Result<T>) -> Result<Option<T>> {
    match Refusal::of(&result) {
        Some(Refusal { status: 404 | 405 | 410 | 501, .. }) => Ok(None),
        _ => result.map(Some),
    }
}

/// `None` also where it has none for this user.
pub fn if_present<T>(result: Result<T>) -> Result<Option<T>> {
    match Refusal::of(&result) {
        Some(Refusal { status: 403, .. }) => Ok(None),
        _ => if_provided(result),
    }
}

/// One server. Nothing here can reach another, because redirects are not followed.
pub struct Client {
    service: &'static str,
    /// What to do when the credentials are refused.
    advice: &'static str,
    base: Url,
    agent: ureq::Agent,
    authorization: Option<String>,
    timeout: Duration,
    pub secrets: Secrets,
    pub progress: ProgressBar,
}

enum Failure {
    Final(anyhow::Error),
    /// Worth another attempt, after the pause that the server asked for.
    Passing(String, Option<Duration>),
}

impl Client {
    pub fn new(
        service: &'static str,
        advice: &'static str,
        base: Url,
        secrets: Secrets,
        timeout: Duration,
        progress: ProgressBar,
    ) -> Self {
        #[expect(
            deprecated,
            reason = "for lacking post-quantum key exchange, but it is the provider that we build with"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            // A proxy would see the token of a plain request, and has another loopback than ours.
            .proxy(ureq::Proxy::try_from_env().filter(|_| base.scheme() == "https"))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(timeout))
            .user_agent(concat!("pwlint/", env!("CARGO_PKG_VERSION")))
            .accept("application/json");
        Self { service, advice, base, agent: config.build().into(), authorization: None, timeout, secrets, progress }
    }

    pub fn authorized(self, authorization: String) -> Self {
        Self { authorization: Some(authorization), ..self }
    }

    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        self.call(path, query, None)
    }

    /// For reads that take a body. They are retried like any other.
    pub fn post(&self, path: &str, body: &Value) -> Result<Value> {
        self.call(path, &[], Some(body))
    }

    /// The server's words, fit for a message.
    pub fn quote(&self, words: &str) -> String {
        let words = self.secrets.hide(&one_line(words));
        let end = words.floor_char_boundary(LONGEST_QUOTATION);
        format!("{}{}", &words[..end], if end < words.len() { "…" } else { "" })
    }

    fn call(&self, path: &str, query: &[(&str, &str)], body: Option<&Value>) -> Result<Value> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let mut attempt = 1;
        loop {
            let (problem, asked_pause) = match self.attempt(&url, body) {
                Ok(reply) => return Ok(reply),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing(problem, pause)) => (problem, pause),
            };
            let pause = asked_pause.unwrap_or_default().max(FIRST_PAUSE * 2u32.pow(attempt - 1));
            anyhow::ensure!(
                pause <= LONGEST_PAUSE,
                "{problem}. It asks to wait {} seconds: try again then",
                pause.as_secs()
            );
            anyhow::ensure!(attempt < ATTEMPTS, "{problem}. Gave up after {ATTEMPTS} attempts: try again later");
            self.progress.set_message(format!("trying again in {:.1} s", pause.as_secs_f32()));
            std::thread::sleep(pause);
            self.progress.set_message("");
            attempt += 1;
        }
    }

    fn attempt(&self, url: &Url, body: Option<&Value>) -> Result<Value, Failure> {
        let (response, bytes) = self.exchange(url, body).map_err(|error| self.transport_failure(error))?;
        let (service, status, path) = (self.service, response.status, url.path());
        let fail = |message: String| Err(Failure::Final(anyhow!(message)));
        if bytes.len() as u64 > LARGEST_REPLY_MIB << 20 {
            return fail(format!("{service}'s reply to {path} is larger than {LARGEST_REPLY_MIB} MiB"));
        }
        let reply = serde_json::from_slice::<Value>(&bytes);
        // Jira may serve a request with bad credentials as an anonymous one, and say so only here.
        let login = header_text(&response.headers, "x-seraph-loginreason").unwrap_or_default();
        let is_login_refused = login.contains("AUTHENTICATED_FAILED") || login.contains("AUTHENTICATION_DENIED");
        let reason = reason_in(reply.as_ref().ok(), &bytes);
        let said =
            if reason.is_empty() { String::new() } else { format!(": {}", self.quote(reason.trim_end_matches('.'))) };
        let refuse = |status, message| Err(Failure::Final(Refusal { status, reason: reason.clone(), message }.into()));
        let answered = format!("{service} answered {status} for {path}{said}");
        match status.as_u16() {
            code if code == 401 || is_login_refused => {
                let sign = if code == 401 { status.to_string() } else { self.quote(login) };
                refuse(401, format!("{service} refused the credentials ({sign}){said}. {}", self.advice))
            }
            300..400 => {
                let target = header_text(&response.headers, "location").and_then(|target| url.join(target).ok());
                let target =
                    target.map_or("another address".into(), |it| it.origin().ascii_serialization() + it.path());
                fail(format!(
                    "{service} answered {status} for {path}, a redirect to {}. Credentials never follow a redirect: \
                     if that is a login page, the token was not accepted, and otherwise the base URL must change",
                    self.quote(&target)
                ))
            }
            403 => refuse(403, format!("{answered}. {}, and that account's permissions", self.advice)),
            408 | 429 | 500 | 502..600 => Err(Failure::Passing(answered, retry_after(&response.headers))),
            code @ 400.. => refuse(code, answered),
            _ => match reply {
                Ok(mut reply) => {
                    self.secrets.hide_in(&mut reply);
                    Ok(reply)
                }
                Err(error) if error.is_eof() => Err(self.cut_short()),
                Err(_) if bytes.trim_ascii_start().starts_with(b"<") => fail(format!(
                    "{service} answered {path} with an HTML page instead of JSON, probably a login page. \
                     Check the base URL, and that single sign-on lets tokens through"
                )),
                Err(error) => fail(format!("{service}'s reply to {path} cannot be read as JSON: {error}")),
            },
        }
    }

    fn exchange(&self, url: &Url, body: Option<&Value>) -> Result<(ureq::http::response::Parts, Vec<u8>), ureq::Error> {
        let mut request = Request::builder().uri(url.as_str());
        if let Some(authorization) = &self.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        let response = match body {
            Some(body) => self
                .agent
                .run(request.method("POST").header(header::CONTENT_TYPE, "application/json").body(body.to_string())?),
            None => self.agent.run(request.body(())?),
        };
        let (parts, body) = response?.into_parts();
        let mut bytes = Vec::new();
        body.into_reader().take((LARGEST_REPLY_MIB << 20) + 1).read_to_end(&mut bytes)?;
        Ok((parts, bytes))
    }

    fn transport_failure(&self, error: ureq::Error) -> Failure {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let (service, origin) = (self.service, self.base.origin().ascii_serialization());
        match &error {
            ureq::Error::Io(io)
                if matches!(io.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe) =>
            {
                self.cut_short()
            }
            ureq::Error::Decompress(..) => self.cut_short(),
            ureq::Error::Timeout(_) => Failure::Final(anyhow!(
                "{service} at {origin} timed out after {} seconds. --timeout allows it longer",
                self.timeout.as_secs()
            )),
            _ => {
                let has_proxy = self.agent.config().proxy().is_some();
                let cause = self.quote(&error.to_string());
                let hint = match () {
                    () if cause.contains("certificate") => ". Add your company's certificate to the system's store",
                    () if has_proxy => ". Check HTTPS_PROXY and NO_PROXY too",
                    () => "",
                };
                Failure::Final(anyhow!("cannot connect to {service} at {origin}: {cause}{hint}"))
            }
        }
    }

    fn cut_short(&self) -> Failure {
        Failure::Passing(format!("the connection to {} was cut before its reply was complete", self.service), None)
    }
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Seconds, or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = header_text(headers, "retry-after")?.trim();
    let seconds = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok())
}

/// The explanation in an error reply of Jira, Xray or GraphQL. A web page has none worth showing.
pub fn reason_in(reply: Option<&Value>, bytes: &[u8]) -> String {
    let Some(reply) = reply else {
        return std::str::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('<'))
            .unwrap_or_default()
            .trim()
            .to_owned();
    };
    let lists = ["errorMessages", "errors"].into_iter().filter_map(|name| reply[name].as_array()).flatten();
    let by_field = reply["errors"].as_object().into_iter().flat_map(|errors| errors.values());
    let messages = lists.chain(by_field).chain([&reply["error"], &reply["message"]]);
    messages.filter_map(|it| it.as_str().or(it["message"].as_str())).collect::<Vec<_>>().join(" ")
}
