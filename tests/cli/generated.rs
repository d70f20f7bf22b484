//! The files in the checkout that are generated from the rules.

#[test]
fn generated_files_are_current() {
    let schema = format!("{:#}\n", pwlint::config::schema().as_value());
    for (name, wanted) in [("pwlint.schema.json", schema), ("docs/rules.md", pwlint::report::catalogue::manual())] {
        let path = crate::node::checkout().join(name);
        if std::env::var_os("PWLINT_REGENERATE").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        let is_current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == wanted;
        assert!(is_current, "{name} is out of date. Run: PWLINT_REGENERATE=1 cargo test generated");
    }
}
