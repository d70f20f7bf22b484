//! HTTPS, a company's own certificate and its proxy. On Linux, `SSL_CERT_FILE` stands for the system's store.

use std::io::{BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, mpsc};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::server::{Server, read_head};
use super::site::{Deployment, Issue, Site, TOKEN};
use super::{command, fails, names, run, succeeds};
use crate::project::Project;

fn certificate_for_localhost(folder: &Project) -> Arc<ServerConfig> {
    let arguments = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=localhost \
                     -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE";
    let made = Command::new("openssl").args(arguments.split_whitespace()).current_dir(folder.root()).output();
    assert!(made.expect("this test needs openssl").status.success());
    let certificate = CertificateDer::from_pem_slice(folder.read("cert.pem").as_bytes()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(folder.read("key.pem").as_bytes()).unwrap();
    #[expect(deprecated, reason = "ring is the provider that pwlint is built with")]
    let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Arc::new(
        builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate], key)
            .unwrap(),
    )
}

#[test]
fn a_proxy_tunnels_to_a_server_that_the_system_trusts() {
    let (project, store) = (Project::new(&[]), Project::new(&[]));
    let tls = certificate_for_localhost(&store);
    let server = Server::start(Site::new(Deployment::DataCenter, [Issue::story("A-1")]));
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy_url = format!("http://{}", proxy.local_addr().unwrap());
    let (tunnels, seen) = mpsc::channel();
    let behind_proxy = server.clone();
    std::thread::spawn(move || {
        for mut stream in proxy.incoming().flatten() {
            tunnels.send(read_head(&mut BufReader::new(&stream)).join("\n")).unwrap();
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            drop(behind_proxy.serve(StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), stream)));
        }
    });
    let base_url = server.url.replace("http://127.0.0.1", "https://localhost");
    let mut command = command(&project, &server, &["A-1"]);
    command.env("JIRA_BASE_URL", base_url).env("HTTPS_PROXY", proxy_url);

    fails(&run(&mut command), "certificate");
    assert!(server.take_log().is_empty());
    succeeds(run(command.env("SSL_CERT_FILE", store.root().join("cert.pem"))));
    assert_eq!(names(&project), ["A-1.md"]);
    let heads: Vec<String> = seen.try_iter().collect();
    assert!(
        heads.len() > 1 && heads.iter().all(|head| head.starts_with("CONNECT localhost:") && !head.contains(TOKEN))
    );
}
