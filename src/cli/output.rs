//! Where text goes: reports to stdout or a file, everything else to stderr.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice, StripStream};
use anstyle::AnsiColor;
use anyhow::Context;

use crate::config::Invalid;
use crate::fix::unified_diff;
use crate::report::{excerpt, printable};
use crate::source::write_atomically;

/// Writes text as it is.
pub fn write(file: Option<&Path>, pieces: &[impl AsRef<[u8]>]) -> anyhow::Result<()> {
    stream(file, false, |out| pieces.iter().try_for_each(|piece| out.write_all(piece.as_ref())))
}

/// Writes text with colour codes, which only a terminal that wants them gets.
pub fn write_styled(file: Option<&Path>, pieces: &[impl AsRef<[u8]>]) -> anyhow::Result<()> {
    stream(file, true, |out| pieces.iter().try_for_each(|piece| out.write_all(piece.as_ref())))
}

/// Sends what `render` writes to the file, or else to stdout.
pub fn stream(
    file: Option<&Path>,
    is_styled: bool,
    render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let Some(file) = file else {
        let out: &mut dyn Write = match is_styled.then(|| AutoStream::choice(&io::stdout())) {
            // Stripping cuts the text into small pieces, and stdout would write each line of them by itself.
            Some(ColorChoice::Never) => &mut StripStream::new(Box::new(BufWriter::new(io::stdout())) as Box<dyn Write>),
            Some(_) => &mut anstream::stdout().lock(),
            None => &mut io::stdout().lock(),
        };
        return match render(out).and_then(|()| out.flush()) {
            // The reader, such as `head`, has seen enough. The exit status still tells the result.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the report"),
        };
    };
    let save = || {
        let mut content = Vec::new();
        render(&mut content)?;
        let content = if is_styled { anstream::adapter::strip_bytes(&content).into_vec() } else { content };
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        let is_special = file.metadata().is_ok_and(|metadata| !metadata.is_file());
        if is_special { std::fs::write(file, content) } else { write_atomically(file, &content) }
    };
    save().with_context(|| format!("cannot write {}", file.display()))
}

/// Prints what a command would do to a file. A text is `None` where there is no file.
pub fn show_diff(name: &str, before: Option<&str>, after: Option<&str>) -> anyhow::Result<()> {
    let side = |text: Option<&str>| text.map_or(("/dev/null", String::new()), |it| (name, it.replace("\r\n", "\n")));
    let ((old_name, old), (new_name, new)) = (side(before), side(after));
    say(&format!("\n{}", unified_diff((old_name, &old), (new_name, &new))))
}

/// Prints lines that may hold users' text.
pub fn say(text: &str) -> anyhow::Result<()> {
    let shown = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    write(None, &text.lines().map(shown).collect::<Vec<_>>())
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
