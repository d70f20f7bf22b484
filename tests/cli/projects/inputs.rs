//! The files that `api` and `testIds` name.

use crate::project::{Project, Run};
use crate::samples::utf16;

const SPEC: &str = "import { test } from '@playwright/test';
test('reads', async ({ request }) => {
  console.log((await (await request.get('/loans')).json()).page.total);
});
";

fn document(schema: &str) -> String {
    format!(
        "openapi: 3.0.3\npaths:\n  /loans:\n    get:\n      responses:\n        200:\n          content:\n            application/json:\n              schema: {schema}\n"
    )
}

fn run(settings: &str, name: &str, content: impl AsRef<[u8]>) -> Run {
    let project = Project::new(&[("a.spec.ts", SPEC), ("pwlint.json", settings)]);
    project.write(name, content);
    project.run(&["--only", "no-unknown-response-field,no-unknown-test-id", "--format", "concise"])
}

fn with_openapi(name: &str, content: impl AsRef<[u8]>) -> Run {
    run(&format!(r#"{{ "api": {{ "openapi": ["{name}"] }} }}"#), name, content)
}

#[test]
fn the_nearest_name_is_offered_whatever_the_encoding() {
    let text = document("{ properties: { page: { properties: { size: {}, totalCount: {} } } } }").replace('\n', "\r\n");
    for content in [text.as_bytes(), &utf16(&text)] {
        let run = with_openapi("é api.yaml", content);
        assert!(run.stdout.contains("`GET /loans` has no `page.total`"), "{}{}", run.stdout, run.stderr);
        assert!(run.stdout.contains("Did you mean `totalCount`?"), "{}", run.stdout);
    }
}

#[test]
fn a_faulty_document_ends_the_run_and_names_its_place() {
    let aliases: String = (1..30).map(|at| format!("a{at}: &a{at} [*a{0}, *a{0}, *a{0}]\n", at - 1)).collect();
    for (name, content, expected) in [
        ("api.yaml", "openapi: 3.0.3\npaths: [\n".to_owned(), "api.yaml:3:1: "),
        ("api.json", "{\n  \"openapi\": \"3.1.0\" \"paths\": {} }".into(), "api.json:2:"),
        ("api.yaml", String::new(), "api.yaml:1:1: Expected an OpenAPI 3 document"),
        ("api.yaml", "info: {}\nswagger: '2.0'".into(), "api.yaml:2:1: Expected an OpenAPI 3 document"),
        ("api.yaml", "openapi: 3.0.3\npaths: none".into(), "api.yaml:2:1: Expected `paths`"),
        ("api.yaml", document("{ $ref: '#/components/Loan' }"), "api.yaml:9:25: `#/components/Loan` leads nowhere"),
        ("api.yaml", document("{ $ref: 'loan.yaml' }"), "api.yaml:9:25: `loan.yaml` leads nowhere: there is no file"),
        (
            "api.yaml",
            "openapi: 3.0.3\npaths:\n  /a: { $ref: '#/paths/~1a' }".into(),
            "api.yaml:3:3: This `$ref` goes in a circle",
        ),
        ("api.yaml", format!("a0: &a0 [x]\n{aliases}"), "alias expansion exceeded"),
        ("api.yaml", "[".repeat(50_000), "api.yaml:1:"),
        ("api.yaml", "- ".repeat(50_000), "api.yaml:1:"),
        ("api.json", "[".repeat(50_000), "api.json:1:"),
    ] {
        let run = with_openapi(name, content);
        assert!(run.status == 2 && run.stderr.contains(expected), "{expected}: {}", run.stderr);
    }
}

#[test]
fn a_faulty_setting_ends_the_run() {
    for (settings, expected) in [
        (r#"{ "api": { "openapi": ["gone.yaml"] } }"#, "`api.openapi`: there is no file `gone.yaml`"),
        (r#"{ "api": { "openapi": ["https://docs.invalid/api.json"] } }"#, "pwlint fetches nothing"),
        (r#"{ "api": { "schemas": { "loans": "loan.json" } } }"#, "expected a route such as"),
        (r#"{ "api": { "schemas": { "GET /loans": "loan.json#/Loan" } } }"#, "there is no `Loan`"),
        (r#"{ "testIds": { "sources": ["loan.json", "scr/**"] } }"#, "`scr/**` matches no file"),
    ] {
        let run = run(settings, "loan.json", "{}");
        assert!(run.status == 2 && run.stderr.contains(expected), "{expected}: {}", run.stderr);
    }
}

#[test]
fn long_and_circular_references_are_followed_and_remote_ones_are_not_fetched() {
    let chain: String =
        (0..5_000).map(|at| format!("s{at}: {{ allOf: [$ref: '#/s{}', $ref: '#/s0'] }}\n", at + 1)).collect();
    let run = with_openapi("api.yaml", document("{ $ref: '#/s0' }") + &chain + "s5000: { properties: { pages: {} } }");
    assert!(run.stdout.contains("Did you mean `pages`?"), "{}{}", run.stdout, run.stderr);

    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let run =
        with_openapi("api.yaml", document(&format!("{{ $ref: 'http://{}/a.json' }}", server.local_addr().unwrap())));
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    assert!(server.accept().is_err());
}
