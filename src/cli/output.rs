//! Where text goes: reports to stdout or a file, everything else to stderr.

use std::io::{self, Write};
use std::path::Path;

use anstyle::AnsiColor;
use anyhow::Context;

use crate::config::Invalid;
use crate::report::{excerpt, printable};
use crate::source::write_atomically;

/// Writes a report as it is.
pub fn write(file: Option<&Path>, pieces: &[impl AsRef<[u8]>]) -> anyhow::Result<()> {
    let Some(file) = file else { return print(io::stdout().lock(), pieces) };
    let content = pieces.iter().map(AsRef::as_ref).collect::<Vec<_>>().concat();
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    let is_special = file.metadata().is_ok_and(|metadata| !metadata.is_file());
    let written = if is_special { std::fs::write(file, content) } else { write_atomically(file, &content) };
    written.with_context(|| format!("cannot write {}", file.display()))
}

/// Writes text with colour codes, which only a terminal that wants them gets.
pub fn write_styled(file: Option<&Path>, pieces: &[impl AsRef<[u8]>]) -> anyhow::Result<()> {
    if file.is_none() {
        return print(anstream::stdout().lock(), pieces);
    }
    write(file, &pieces.iter().map(|it| anstream::adapter::strip_bytes(it.as_ref()).into_vec()).collect::<Vec<_>>())
}

fn print(mut stream: impl Write, pieces: &[impl AsRef<[u8]>]) -> anyhow::Result<()> {
    match pieces.iter().try_for_each(|piece| stream.write_all(piece.as_ref())).and_then(|()| stream.flush()) {
        // The reader, such as `head`, has seen enough. The exit status still tells the result.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the report"),
    }
}

/// Writes to stderr. If that is closed, there is nobody left to tell.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn complain(error: &anyhow::Error) {
    let style = AnsiColor::Red.on_default().bold();
    let text = match error.downcast_ref::<Invalid>() {
        Some(Invalid { place, message }) => {
            let folder = std::env::current_dir().unwrap_or_default();
            format!("{}\n{}", printable(message), excerpt::render(place, None, &folder))
        }
        None => format!("{error:#}").lines().map(|line| format!("{}\n", printable(line))).collect(),
    };
    tell(&format!("{style}error{style:#}: {text}"));
}
