//! A small HTTP server in front of a [`Site`]. It writes its own bytes, so that it can also break off.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use serde_json::Value;

use super::site::Site;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub authorization: String,
    pub body: Value,
    pub time: Instant,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    pub delivery: Delivery,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    Whole,
    Half,
    Never,
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: Vec::new(), body: body.to_string(), delivery: Delivery::Whole }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

/// Sees each request with the site's reply, and gives the reply to send.
type Fault = Box<dyn FnMut(&Request, Reply) -> Reply + Send>;

#[derive(Clone)]
pub struct Server {
    pub url: String,
    site: Arc<Mutex<Site>>,
    fault: Arc<Mutex<Fault>>,
    log: Arc<Mutex<Vec<(Request, Reply)>>>,
}

impl Server {
    pub fn start(site: Site) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            site: Arc::new(Mutex::new(site)),
            fault: Arc::new(Mutex::new(Box::new(|_, reply| reply))),
            log: Arc::default(),
        };
        let serving = server.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(serving.serve(stream))));
        server
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap()
    }

    pub fn fault(&self, fault: impl FnMut(&Request, Reply) -> Reply + Send + 'static) {
        *self.fault.lock().unwrap() = Box::new(fault);
    }

    /// Sends this reply to each request whose path holds `part`.
    pub fn answer(&self, part: &'static str, answer: Reply) {
        self.fault(move |request, reply| if request.path.contains(part) { answer.clone() } else { reply });
    }

    /// The exchanges since the last call.
    pub fn take_log(&self) -> Vec<(Request, Reply)> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    pub fn serve(&self, stream: impl Read + Write) -> std::io::Result<()> {
        let mut stream = BufReader::new(stream);
        let head = read_head(&mut stream);
        let Some([method, target, _]) =
            head.first().and_then(|it| <[_; 3]>::try_from(Vec::from_iter(it.split(' '))).ok())
        else {
            return Ok(());
        };
        let header = |name: &str| {
            let mut fields = head.iter().filter_map(|line| line.split_once(": "));
            fields.find(|(field, _)| field.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
        };
        let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
        stream.read_exact(&mut body)?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let request = Request {
            method: method.to_owned(),
            path: path.to_owned(),
            query: url::form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            authorization: header("authorization").to_owned(),
            body: serde_json::from_slice(&body).unwrap_or_default(),
            time: Instant::now(),
        };
        let reply = self.site().reply(&request);
        let reply = self.fault.lock().unwrap()(&request, reply);
        self.log.lock().unwrap().push((request, reply.clone()));

        let length = reply.body.len();
        let sent = match reply.delivery {
            Delivery::Whole => length,
            Delivery::Half => length / 2,
            Delivery::Never => return stream.read_to_end(&mut body).map(drop),
        };
        let headers: String = reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head =
            format!("HTTP/1.1 {} -\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n", reply.status);
        stream.get_mut().write_all(&[head.as_bytes(), &reply.body.as_bytes()[..sent]].concat())?;
        stream.get_mut().flush()
    }
}

pub fn read_head(stream: &mut impl BufRead) -> Vec<String> {
    stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}
