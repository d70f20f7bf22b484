//! Wall time and peak memory of whole processes.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

const ROUNDS: usize = 7;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: u64,
}

impl Cost {
    pub fn add(&mut self, other: Cost) {
        self.seconds += other.seconds;
        self.bytes = self.bytes.max(other.bytes);
    }

    /// How many times as fast as `other`, and in what share of its memory.
    pub fn against(self, other: Cost) -> String {
        format!("{:5.1}x {:3.0}%", other.seconds / self.seconds, 100.0 * self.bytes as f64 / other.bytes as f64)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:8.1} ms {:4} MiB", self.seconds * 1e3, self.bytes >> 20)
    }
}

pub struct Run {
    command: Command,
    input: Option<PathBuf>,
}

impl Run {
    pub fn new(program: impl AsRef<OsStr>, folder: &Path) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        Self { command, input: None }
    }

    pub fn argument(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn arguments(self, words: &str) -> Self {
        words.split_whitespace().fold(self, Self::argument)
    }

    pub fn variable(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn input(self, file: PathBuf) -> Self {
        Self { input: Some(file), ..self }
    }

    /// A run that could not do its job is quick, so it is an error here. Only a hook uses status 2 for findings.
    pub fn once(&mut self) -> Result<Cost> {
        if let Some(input) = &self.input {
            self.command.stdin(File::open(input)?);
        }
        let start = Instant::now();
        let ended = self.command.spawn()?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        let highest = if self.input.is_some() { 2 } else { 1 };
        ensure!(ended.status.code().is_some_and(|code| code <= highest), "{:?}: {}", self.command, ended.status);
        Ok(Cost { seconds, bytes: ended.rusage.maxrss })
    }
}

/// The median cost of each run. They take turns, so that a busy moment hits all alike.
pub fn side_by_side<const N: usize>(mut runs: [Run; N]) -> Result<[Cost; N]> {
    let mut samples = [(); N].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        for (run, samples) in runs.iter_mut().zip(&mut samples) {
            samples.push(run.once()?);
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
        samples[ROUNDS / 2]
    }))
}

pub fn heading(text: &str) {
    println!("\n{text}");
}

pub fn show(name: &str, run: Run) -> Result<()> {
    let [cost] = side_by_side([run])?;
    println!("{name:<46} {cost}");
    Ok(())
}

pub fn compare(name: &str, ours: Cost, theirs: Cost) {
    println!("{name:<46} {ours}  against {theirs} {}", ours.against(theirs));
}

pub fn race(name: &str, ours: Run, theirs: Run) -> Result<()> {
    let [ours, theirs] = side_by_side([ours, theirs])?;
    compare(name, ours, theirs);
    Ok(())
}
