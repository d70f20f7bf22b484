//! Selector strings, split and classified as Playwright does it.

use cssparser::{ParseError, Parser, Token};

/// Stands in a text for a piece that is not known. It is a Unicode noncharacter, and CSS reads it as a letter.
pub const HOLE: char = '\u{fdd0}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine<'s> {
    Css,
    XPath,
    /// XPath that Playwright would take for CSS, and reject.
    StrayXPath,
    Text,
    Named(&'s str),
}

/// What stands between two `>>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'s> {
    pub engine: Engine<'s>,
    /// Without `engine=`.
    pub body: &'s str,
    /// Of the part in the selector.
    pub offset: usize,
    pub body_offset: usize,
}

pub fn parts(selector: &str) -> impl Iterator<Item = Part<'_>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let length = part_length(&selector[start..]);
        next = (start + length < selector.len()).then_some(start + length + 2);
        let raw = &selector[start..start + length];
        Some(classify(raw.trim(), start + raw.len() - raw.trim_start().len()))
    })
}

fn part_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    if !bytes.contains(&b'>') {
        return bytes.len();
    }
    let body = rest.trim_start().strip_prefix("text").and_then(|after| after.trim_start().strip_prefix('='));
    // In `text=it's`, a quote is only a character unless it comes first.
    let last_opening = body.map_or(usize::MAX, |body| rest.len() - body.len());
    let (mut quote, mut at) = (None, 0);
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            byte if quote == Some(byte) => quote = None,
            byte @ (b'"' | b'\'' | b'`') if quote.is_none() && at <= last_opening => quote = Some(byte),
            b'>' if quote.is_none() && bytes.get(at + 1) == Some(&b'>') => return at,
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

fn classify(part: &str, offset: usize) -> Part<'_> {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+:*".contains(&byte))
    };
    // An engine's name that is not known may be `text` as well as `css`.
    let is_unknown = |name: &str| name.chars().eq([HOLE]);
    if let Some((name, body)) = part.split_once('=').filter(|(name, _)| is_name(name.trim()) || is_unknown(name)) {
        let engine = match name.trim().trim_start_matches('*') {
            "css" | "css:light" => Engine::Css,
            "xpath" | "xpath:light" => Engine::XPath,
            "text" | "text:light" => Engine::Text,
            name => Engine::Named(name),
        };
        return Part { engine, body, offset, body_offset: offset + name.len() + 1 };
    }
    let is_quoted = |quote: char| part.len() > 1 && part.starts_with(quote) && part.ends_with(quote);
    let path = part.trim_start_matches('(');
    let engine = if is_quoted('"') || is_quoted('\'') {
        Engine::Text
    } else if path.starts_with("//") || part.starts_with("..") {
        Engine::XPath
    } else if let Some(step) = first_xpath_step(part) {
        // After an unknown start, the whole may well be valid XPath.
        let engine = if path.starts_with(HOLE) { Engine::XPath } else { Engine::StrayXPath };
        return Part { engine, body: part, offset: offset + step, body_offset: offset };
    } else {
        Engine::Css
    };
    Part { engine, body: part, offset, body_offset: offset }
}

/// Where something stands that is XPath and cannot be CSS: a `/` step, an axis or `[@attribute`.
fn first_xpath_step(part: &str) -> Option<usize> {
    let bytes = part.as_bytes();
    // `/save/i` is a regex given in the wrong place, and `/* … */` a CSS comment.
    let is_regex = part
        .strip_prefix('/')
        .and_then(|rest| rest.split_once('/'))
        .is_some_and(|(_, flags)| flags.len() <= 2 && flags.bytes().all(|flag| b"gm".contains(&flag) || flag == b'i'));
    if is_regex
        || part.contains('*') && part.contains("*/") && part.contains("/*") && !part.starts_with(['/', '.', '('])
    {
        return None;
    }
    let (mut quote, mut brackets, mut parentheses, mut at) = (None, 0, 0, 0);
    let is_grouped = part.starts_with('(');
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            byte if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            byte @ (b'"' | b'\'') => quote = Some(byte),
            b'[' if bytes.get(at + 1) == Some(&b'@') => return Some(at),
            b'[' => brackets += 1,
            b']' => brackets -= 1,
            b'(' => parentheses += 1,
            b')' => parentheses -= 1,
            // `#id, text=/a/` and `div >text=a/b` are faulty selectors, but no XPath.
            b'=' if brackets == 0 => return None,
            b'/' if brackets == 0 && (parentheses == 0 || is_grouped) => return Some(at),
            b':' if brackets == 0 && part[at..].starts_with("::") && ends_with_axis(&part[..at]) => return Some(at),
            _ => {}
        }
        at += 1;
    }
    None
}

fn ends_with_axis(before: &str) -> bool {
    let axes = ["ancestor", "descendant", "following", "preceding", "-sibling", "-or-self", "parent", "child", "self"];
    axes.iter().any(|axis| {
        before.strip_suffix(axis).is_some_and(|rest| axis.starts_with('-') || rest.trim_start_matches('(').is_empty())
    })
}

/// The name and value in a selector that is just `[name="value"]` or `//*[@name="value"]`.
pub fn lone_attribute(selector: &str) -> Option<(String, String)> {
    let selector = selector.trim();
    let part = selector
        .ends_with(']')
        .then(|| parts(selector).next())?
        .filter(|it| it.body_offset + it.body.len() == selector.len())?;
    let test = match part.engine {
        Engine::Css => part.body.strip_prefix('[')?,
        // XPath has no escapes, and nothing but quotes makes a string.
        Engine::XPath if !part.body.contains('\\') && part.body.ends_with("\"]") != part.body.ends_with("']") => {
            part.body.trim_start_matches('.').strip_prefix("//*[@")?
        }
        _ => return None,
    };
    let mut parser = Parser::new(test.strip_suffix(']')?);
    let name = parser.expect_ident().ok()?.to_string();
    parser.expect_delim('=').ok()?;
    let value = parser.expect_ident_or_string().ok()?.to_string();
    (parser.is_exhausted() && !value.is_empty()).then_some((name, value))
}

/// Something in a selector that a house rule forbids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    XPath,
    StrayXPath,
    Class,
    /// `nth=0`, `:first-child` and their `last` forms.
    FirstOrLast,
    Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found<'s> {
    pub feature: Feature,
    pub offset: usize,
    /// Past the engine's name. After `xpath=`, the path may have another author than the prefix.
    pub value_offset: usize,
    pub text: &'s str,
}

/// False if no feature can start in this piece of a selector.
pub fn may_have_features(piece: &str) -> bool {
    let bytes = piece.as_bytes();
    let starts_word =
        |at: usize| ["class", "CLASS", "nth", "xpath"].iter().any(|word| bytes[at..].starts_with(word.as_bytes()));
    bytes.iter().enumerate().any(|(at, byte)| match byte {
        b'.' | b'/' | b':' | b'@' => true,
        b'c' | b'C' | b'n' | b'x' => starts_word(at),
        _ => false,
    })
}

/// Whether what fills a hole can add a feature. Inside quotes, text or a path that has begun, it cannot.
pub fn has_open_hole(selector: &str) -> bool {
    let probe = format!("a .{HOLE}");
    let classes = |selector: &str| features(selector).iter().filter(|found| found.feature == Feature::Class).count();
    classes(&selector.replace(HOLE, &probe)) > classes(selector)
        || selector.trim_start_matches('(').starts_with(HOLE)
        || parts(selector).any(|part| part.engine == Engine::XPath && part.body.starts_with(HOLE))
}

pub fn features(selector: &str) -> Vec<Found<'_>> {
    let mut found = Vec::new();
    if !may_have_features(selector) {
        return found;
    }
    for part in parts(selector) {
        let mut add = |feature, text| {
            found.push(Found { feature, offset: part.offset, value_offset: part.body_offset.max(part.offset), text })
        };
        match part.engine {
            Engine::XPath => add(Feature::XPath, part.body),
            Engine::StrayXPath => add(Feature::StrayXPath, part.body),
            Engine::Named("nth") => {
                let feature =
                    if matches!(part.body.trim(), "0" | "-1") { Feature::FirstOrLast } else { Feature::Position };
                add(feature, &selector[part.offset..part.body_offset + part.body.len()]);
            }
            Engine::Css => {
                scan_css(&mut Parser::new(part.body), part.body_offset, &mut found);
            }
            _ => {}
        }
    }
    found
}

fn scan_css<'s>(parser: &mut Parser<'s>, base: usize, found: &mut Vec<Found<'s>>) {
    // The start of the `.` or `:` directly before the current token.
    let (mut dot, mut colon) = (None, None);
    loop {
        let start = parser.position();
        let Ok(token) = parser.next_including_whitespace().cloned() else { return };
        let feature = match &token {
            Token::Ident(_) if dot.is_some() => dot.map(|from| (Feature::Class, from)),
            Token::Ident(name) => colon.and_then(|from| Some((positional(name, "")?, from))),
            Token::Function(name) => {
                let inside = parser.position();
                // The arguments of these are text, even without quotes.
                let is_text = ["text", "text-is", "text-matches", "has-text", "contains"].contains(&&**name);
                let _ = parser.parse_nested_block(|inner| {
                    if !is_text {
                        scan_css(inner, base, found);
                    }
                    Ok::<_, ParseError<()>>(())
                });
                let argument = parser.slice_from(inside).trim_end_matches(')').trim();
                colon.and_then(|from| Some((positional(name, argument)?, from)))
            }
            Token::SquareBracketBlock => {
                let mut is_class = false;
                let _ = parser.parse_nested_block(|inner| {
                    is_class = inner.expect_ident_matching("class").is_ok();
                    Ok::<_, ParseError<()>>(())
                });
                is_class.then_some((Feature::Class, start))
            }
            _ => None,
        };
        if let Some((feature, from)) = feature {
            let offset = base + from.byte_index();
            found.push(Found { feature, offset, value_offset: offset, text: parser.slice_from(from) });
        }
        dot = (token == Token::Delim('.')).then_some(start);
        colon = (token == Token::Colon).then_some(start);
    }
}

fn positional(pseudo_class: &str, argument: &str) -> Option<Feature> {
    match &*pseudo_class.to_ascii_lowercase() {
        "first-child" | "last-child" | "first-of-type" | "last-of-type" => Some(Feature::FirstOrLast),
        "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" if argument == "1" => {
            Some(Feature::FirstOrLast)
        }
        "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" | "nth-match" | "only-child"
        | "only-of-type" => Some(Feature::Position),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Feature::*;
    use super::*;

    #[track_caller]
    fn check(selector: &str, expected: &[(Feature, &str)]) {
        let selector = selector.replace('§', &HOLE.to_string());
        let found: Vec<_> = features(&selector).iter().map(|it| (it.feature, it.text.replace(HOLE, "§"))).collect();
        assert_eq!(found, expected.iter().map(|&(feature, text)| (feature, text.to_owned())).collect::<Vec<_>>());
    }

    #[test]
    fn splits_outside_quotes_only() {
        check(r#"[title="a >> //b"] >> .row"#, &[(Class, ".row")]);
        check("text=it's >> .row", &[(Class, ".row")]);
        check(r#"text="a >> .b""#, &[]);
        check("*css=li.due >> nth=2", &[(Class, ".due"), (Position, "nth=2")]);
    }

    #[test]
    fn tells_xpath_from_css() {
        check("((//a)[1])", &[(XPath, "((//a)[1])")]);
        check("§//td", &[(XPath, "§//td")]);
        for stray in ["/html/body", "./a", "(.//a)[1]", "div[@id='a']", "following-sibling::td", "table/tr"] {
            check(stray, &[(StrayXPath, stray)]);
        }
        for css in
            ["a[href=/b]", "a::before", "#first-child::after", r"#a\/b", "/save/i", "a /* b.c */ d", "b:has-text(a/b)"]
        {
            check(css, &[]);
        }
    }

    #[test]
    fn finds_classes_and_positions_at_any_depth() {
        check("li:not(:has([CLASS~=a]))", &[(Class, "[CLASS~=a]")]);
        check(":nth-match(.a, 2)", &[(Class, ".a"), (Position, ":nth-match(.a, 2)")]);
        check("tr:last-child .§", &[(FirstOrLast, ":last-child"), (Class, ".§")]);
        check("[data-class='.a'], b:near(i, 1.5), u:has-text(a.b)", &[]);
    }

    #[test]
    fn survives_any_text() {
        let alphabet: Vec<char> = "ab1é.:/[]()'\"`\\>=*@ ,\u{fdd0}".chars().collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..50_000 {
            let selector: String = (0..random.usize(..14)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            assert!(features(&selector).iter().all(|found| selector.is_char_boundary(found.offset)), "{selector}");
        }
        check(&format!("{}.a", ":has(".repeat(50_000)), &[(Class, ".a")]);
    }
}
