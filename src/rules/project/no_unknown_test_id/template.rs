//! Ids with holes: `book-${isbn}` in the application, in a page map or in a test.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::playwright::selector::HOLE;

/// Makes a hole of each placeholder, as template languages and page maps write them.
pub fn with_holes(text: &str) -> Cow<'_, str> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{.*?\}\}|[$#]?\{.*?\}+|<[%?].*?[%?]>|<[\w -]+>|%[sd]|\*|\$\w+|\B:\w+|@\(.*?\)|\B@[\w.]+")
            .unwrap()
    });
    if text.contains(['{', '<', '%', '*', '$', ':', '@']) {
        PLACEHOLDER.replace_all(text, HOLE.to_string())
    } else {
        text.into()
    }
}

/// Whether filling the template's holes can give `id`.
pub fn fits(template: &str, id: &str) -> bool {
    let mut pieces = template.split(HOLE);
    let (Some(rest), last) = (pieces.next().and_then(|first| id.strip_prefix(first)), pieces.next_back()) else {
        return false;
    };
    let Some(last) = last else { return rest.is_empty() };
    let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    rest.strip_suffix(last)
        .is_some_and(|rest| pieces.try_fold(rest, |rest, it| Some(&rest[after(rest, it)?..])).is_some())
}

/// Whether two templates can give the same id. That one's start and the other's end are open is not enough.
pub fn overlap(left: &str, right: &str) -> bool {
    let [(a, y), (b, z)] =
        [left, right].map(|it| (it.split(HOLE).next().unwrap_or(""), it.rsplit(HOLE).next().unwrap_or("")));
    let are_compatible = (a.starts_with(b) || b.starts_with(a)) && (y.ends_with(z) || z.ends_with(y));
    let share_text = !a.is_empty() && !b.is_empty() || !y.is_empty() && !z.is_empty();
    are_compatible && share_text || fits(left, right) || fits(right, left)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_of_any_template_language_are_holes() {
        for written in
            ["book-${a.b}", "book-{{ isbn }}", "book-{isbn}", "book-<isbn>", "book-<%= i %>", "book-*", "book-:id"]
        {
            assert_eq!(with_holes(written), format!("book-{HOLE}"), "{written}");
        }
        assert_eq!(with_holes("menu:open"), "menu:open");
    }

    #[test]
    fn templates_meet_ids_and_each_other() {
        let meets = |test: fn(&str, &str) -> bool, left, right| test(&with_holes(left), &with_holes(right));
        assert!(meets(fits, "row-*-cell-*", "row-1-cell-2"));
        assert!(!meets(fits, "ab*ba", "aba"));
        assert!(!meets(fits, "row", "rows"));
        assert!(meets(overlap, "row-*", "row-*-delete"));
        assert!(!meets(overlap, "row-*", "book-*"));
        assert!(!meets(overlap, "row-*", "*-input"));
    }
}
