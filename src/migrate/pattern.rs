//! Single glob patterns, from ESLint's syntaxes to pwlint's.

use globset::GlobBuilder;

use super::Notes;

pub const EVERYTHING: &str = "**/*";
const MAX_CHOICES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Flat,
    /// A pattern without a slash matches at any depth.
    Legacy,
    /// As `Legacy`, where a slash at the end does not count.
    Git,
}

impl Syntax {
    /// Patterns without braces or extended globs that together match the same. A leading `!` stays.
    pub fn translate(self, pattern: &str, base: Option<&str>, notes: &mut Notes) -> Vec<String> {
        let (sign, body) =
            pattern.strip_prefix('!').filter(|it| !it.starts_with('(')).map_or(("", pattern), |it| ("!", it));
        let name = if self == Syntax::Git { body.trim_end_matches('/') } else { body };
        let anywhere = if self == Syntax::Flat || name.contains('/') || name == "**" { "" } else { "**/" };
        let base =
            base.map(|base| base.trim_start_matches("./").trim_end_matches('/')).filter(|it| !matches!(*it, "" | "."));
        let base = base.map_or(String::new(), |base| format!("{base}/"));
        let body = body.trim_start_matches("./").trim_matches('/');
        let is_valid = |all: &Vec<String>| all.iter().all(|it| !it.is_empty() && GlobBuilder::new(it).build().is_ok());
        let Some(choices) = expand(body).filter(is_valid) else {
            notes.left(format!("The pattern `{pattern}` has no counterpart in pwlint's globs. Add one by hand."));
            return Vec::new();
        };
        let closed = |it: &str| if it == "**" || it.ends_with("/**") { "/*" } else { "" };
        choices.iter().map(|it| format!("{sign}{base}{anywhere}{it}{}", closed(it))).collect()
    }
}

/// Spells out `{a,b}`, `@(a|b)` and `?(a|b)`. `+(a|b)` and `*(a|b)` are taken to repeat nothing.
fn expand(pattern: &str) -> Option<Vec<String>> {
    (pattern.len() <= 1024 && !pattern.contains("!(") && !pattern.contains('\\')).then_some(())?;
    let (mut done, mut waiting) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(text) = waiting.pop() {
        // The last opening is that of a group with none inside.
        let Some((start, opening)) =
            ["{", "@(", "?(", "+(", "*("].iter().filter_map(|it| Some((text.rfind(it)?, *it))).max()
        else {
            done.extend((!done.contains(&text)).then_some(text));
            continue;
        };
        let (separator, closing) = if opening == "{" { (',', '}') } else { ('|', ')') };
        let (inside, after) = text[start + opening.len()..].split_once(closing).filter(|it| !it.0.contains(".."))?;
        let all = inside.split(separator).chain(opening.starts_with(['?', '*']).then_some(""));
        waiting.extend(all.rev().map(|choice| format!("{}{choice}{after}", &text[..start])));
        (done.len() + waiting.len() <= MAX_CHOICES && pattern.matches(['{', '(']).count() <= 8).then_some(())?;
    }
    Some(done)
}

fn fits(pattern: &str, text: &str) -> bool {
    GlobBuilder::new(pattern).literal_separator(true).build().is_ok_and(|glob| glob.compile_matcher().is_match(text))
}

/// The folders with their last slash, and the name.
pub fn split(pattern: &str) -> (&str, &str) {
    pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1))
}

/// The pattern for what both match, `Some(None)` for nothing, and `None` if that cannot be told.
pub fn intersection(left: &str, right: &str) -> Option<Option<String>> {
    // One pattern covers another if it matches the other's wildcards as text.
    let narrower = |a: &'_ str, b: &'_ str, end: &str| {
        let covers = |wide: &str, narrow: &str| {
            ["", "§/§/"]
                .iter()
                .all(|depth| fits(&format!("{wide}{end}"), &format!("{}{end}", narrow.replace("**/", depth))))
        };
        if covers(a, b) { Some(b.to_owned()) } else { covers(b, a).then(|| a.to_owned()) }
    };
    let ((a, x), (b, y)) = (split(left), split(right));
    let wildcards = ['*', '?', '[', ']'];
    let [a_start, b_start] = [left, right].map(|it| it.split(wildcards).next().unwrap_or(it));
    let [a_end, b_end] = [left, right].map(|it| it.rsplit(wildcards).next().unwrap_or(it));
    let are_apart = !a_start.starts_with(b_start) && !b_start.starts_with(a_start)
        || !a_end.ends_with(b_end) && !b_end.ends_with(a_end);
    if are_apart {
        return Some(None);
    }
    // `tests/**/` and `**/api/`.
    let joined =
        |a: &str, b: &str| Some(format!("{}{}", a.strip_suffix("**/")?, Some(b).filter(|it| it.starts_with("**/"))?));
    let folders = narrower(a, b, "_").or_else(|| joined(a, b)).or_else(|| joined(b, a))?;
    Some(Some(folders + &narrower(x, y, "")?))
}

/// A pattern as seen from a folder below its own, if it can match there.
pub fn lowered(pattern: &str, folder: &str) -> Option<String> {
    let (sign, mut rest) = pattern.split_at(usize::from(pattern.starts_with('!')));
    for name in folder.split('/').filter(|name| !name.is_empty()) {
        match rest.split_once('/') {
            Some(("**", after)) => match after.split_once('/') {
                Some((next, "**/*")) if fits(next, name) => rest = EVERYTHING,
                Some((next, below)) if next == name => return Some(format!("{sign}{below}")),
                _ => {}
            },
            parts => rest = parts.filter(|(first, _)| fits(first, name))?.1,
        }
    }
    Some(format!("{sign}{rest}"))
}

/// A pattern as seen from a folder above its own.
pub fn raised(pattern: &str, folder: &str) -> String {
    let (sign, rest) = pattern.split_at(usize::from(pattern.starts_with('!')));
    if folder.is_empty() { pattern.to_owned() } else { format!("{sign}{}/{rest}", globset::escape(folder)) }
}

/// As `pwlint.json` writes it, where a glob without a slash would match at any depth.
pub fn spelt(pattern: &str) -> String {
    let (sign, rest) = pattern.split_at(usize::from(pattern.starts_with('!')));
    match rest.strip_suffix("/**/*") {
        Some(folder) => format!("{sign}{folder}/**"),
        None if rest.contains('/') => pattern.to_owned(),
        None => format!("{sign}./{rest}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extended_globs_are_spelt_out() {
        assert_eq!(expand("*.@(spec|test).?(m)ts").unwrap(), ["*.spec.mts", "*.test.mts", "*.spec.ts", "*.test.ts"]);
        assert_eq!(expand("{a,b/{c,d}}").unwrap(), ["a", "b/c", "b/d"]);
        assert_eq!(expand("!(a).ts"), None);
        assert_eq!(expand(&"{a,b}".repeat(40)), None);
    }

    #[test]
    fn two_patterns_give_the_one_for_their_common_files() {
        for (left, right, expected) in [
            ("e2e/**/*", "**/*.ts", Some(Some("e2e/**/*.ts"))),
            ("e2e/**/*.ts", "e2e/api/*.spec.ts", Some(Some("e2e/api/*.spec.ts"))),
            ("e2e/**/*", "**/api/*.ts", Some(Some("e2e/**/api/*.ts"))),
            ("*/*.ts", "**/*.ts", Some(Some("*/*.ts"))),
            ("**/*.js", "**/*.ts", Some(None)),
            ("e2e/**/*", "src/**/*", Some(None)),
            ("**/a*", "**/*b", None),
        ] {
            assert_eq!(intersection(left, right).as_ref().map(Option::as_deref), expected, "{left} and {right}");
        }
    }

    #[test]
    fn a_pattern_is_seen_from_a_folder_below() {
        assert_eq!(lowered("apps/*/e2e/**/*.ts", "apps/shop").as_deref(), Some("e2e/**/*.ts"));
        assert_eq!(lowered("!**/e2e/**/*", "apps/e2e").as_deref(), Some("!**/*"));
        assert_eq!(lowered("**/*.ts", "apps").as_deref(), Some("**/*.ts"));
        assert_eq!(lowered("src/**/*", "apps"), None);
    }
}
