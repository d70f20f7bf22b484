//! Reading and writing the command lines of scripts, hooks and workflows.

use std::borrow::Cow;

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// YAML ends a line at a lone CR too.
pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The lines of a shell script or a workflow that are no comments.
pub fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(LINE_ENDS).filter(|line| !is_comment(line))
}

/// Whether a command line starts pwlint to lint, rather than for another job or not at all.
pub fn runs_pwlint(line: &str) -> bool {
    const OTHER_JOBS: [&str; 10] =
        ["trace", "list", "sync", "rules", "explain", "init", "migrate", "hook", "completions", "--version"];
    line.split(['&', '|', ';']).any(|command| {
        let words: Vec<_> =
            command.split([' ', '\t', '"', '\'', '`', '(', ')', ',']).filter(|it| !it.is_empty()).collect();
        let Some(at) = words.iter().position(|word| word.rsplit('/').next() == Some("pwlint")) else { return false };
        !matches!(words[0], "echo" | "name:")
            && !words[..at].iter().any(|word| matches!(*word, "install" | "i" | "add"))
            && !words.get(at + 1).is_some_and(|job| OTHER_JOBS.contains(job))
            && !words.iter().any(|word| word.ends_with("-baseline"))
    })
}

pub fn runs_trace(line: &str) -> bool {
    line.contains("pwlint trace") || runs_pwlint(line) && line.contains("--trace")
}

/// One word for `sh`.
pub fn quoted(word: &str) -> Cow<'_, str> {
    if word.chars().all(|character| character.is_alphanumeric() || "/._-@".contains(character)) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// Whether the text names this relative folder, and not merely a longer one.
pub fn names_folder(text: &str, folder: &str) -> bool {
    let continues = |character: char| character.is_alphanumeric() || "_-".contains(character);
    !folder.is_empty()
        && [folder, &quoted(folder)]
            .into_iter()
            .flat_map(|name| text.match_indices(name))
            .any(|(at, name)| !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues))
}
