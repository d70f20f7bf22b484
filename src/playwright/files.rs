use std::path::Path;

/// Whether Playwright runs the file by default: `*.@(spec|test).?(c|m)[jt]s?(x)`, in any case.
pub fn has_spec_name(path: &Path) -> bool {
    let mut parts = path.file_name().unwrap_or_default().as_encoded_bytes().rsplit(|&byte| byte == b'.');
    let (Some(extension), Some(kind), Some(_)) = (parts.next(), parts.next(), parts.next()) else { return false };
    let is_among = |part: &[u8], names: &[&str]| names.iter().any(|name| part.eq_ignore_ascii_case(name.as_bytes()));
    let language = if let [b'c' | b'C' | b'm' | b'M', rest @ ..] = extension { rest } else { extension };
    is_among(kind, &["spec", "test"]) && is_among(language, &["js", "ts", "jsx", "tsx"])
}
