//! The page for reviewers, in a real browser.

use std::env;
use std::path::PathBuf;

use serde_json::json;

use super::{PLAN, TICKET, UNLINKED, library};
use crate::node;
use crate::project::Run;

const HOSTILE: &str = "<img src=x onerror=document.title=1></script><script>document.title=1</script>";

fn chromium() -> Option<PathBuf> {
    let folders = env::var_os("PATH").map(|it| env::split_paths(&it).collect::<Vec<_>>()).unwrap_or_default();
    let on_path = folders
        .iter()
        .flat_map(|it| ["chromium", "chromium-browser"].map(|name| it.join(name)))
        .find(|it| it.is_file());
    env::var_os("CHROMIUM").map(PathBuf::from).or(on_path)
}

#[test]
fn the_page_shows_problems_first_keeps_text_as_text_and_filters() {
    let Some(chromium) = chromium() else {
        assert!(env::var_os("CI").is_none(), "CI needs Chromium: put it on PATH, or name it in CHROMIUM");
        return eprintln!("passed over: Chromium is neither on PATH nor named in CHROMIUM");
    };
    let project = library();
    project.write("tickets/LIB-100.md", TICKET.replace("return a book", &format!("return `{HOSTILE}`")));
    project.write("plans/borrow.md", PLAN.replace("# Borrowing", &format!("# `{HOSTILE}`")));
    project.write("tests/alone.spec.ts", UNLINKED.replace("stands alone", HOSTILE));
    assert_eq!(project.run(&["trace", "--format", "html", "--output", "trace.html"]).status, 1);

    let mut command = node::node();
    command.arg(node::checkout().join("tests/cli/trace/page.cjs")).arg(chromium).arg(project.root().join("trace.html"));
    let seen = Run::from(command.arg(HOSTILE).output().unwrap()).json();
    assert_eq!(
        seen,
        json!({
            "headings": ["Problems", "LIB-100: Borrow a book", "Tests that could not be linked"],
            "problems": ["error", "error", "warning"],
            "tiles": ["2", "1", "1 of 2", "1 of 1", "1 of 2"],
            "origins": ["against ticket", "plan only", "own input", "ticket", "computed", "nowhere", "unresolved"],
            "isSideBySide": true,
            "hostileTexts": 2,
            "injected": 0,
            "rows": {
                "all": ["row-1", "row-2", "row-3"],
                "errors": ["row-1"],
                "untested": ["row-2"],
                "search": ["row-1"],
                "origin": ["row-1"],
                "afterJump": ["row-1", "row-2", "row-3"],
            },
            "faults": [],
        })
    );
}
