//! A scratch project, and runs of the binary in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use pwlint::source::{Disk, Files, relative};

/// No findings.
pub const NONE: [&str; 0] = [];

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A copy of a folder in `fixtures/`.
    pub fn copy_of(fixture: &str) -> Self {
        let (project, folder) = (Self::new(&[]), fixtures().join(fixture));
        for path in Disk.walk(&folder, &|_, _| true).unwrap() {
            project.write(&relative(&path, &folder), fs::read(&path).unwrap());
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root().join(path).exists()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pwlint"));
        command.args(args).current_dir(self.root());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        run(&mut self.command(args))
    }

    pub fn run_in(&self, folder: &str, args: &[&str]) -> Run {
        run(self.command(args).current_dir(self.root().join(folder)))
    }
}

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

pub fn run(command: &mut Command) -> Run {
    command.output().unwrap().into()
}

#[track_caller]
pub fn succeeds(run: Run) -> Run {
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run
}

/// The findings of `check` with these arguments, each as `path:line rule`.
pub fn check(project: &Project, arguments: &[&str]) -> Vec<String> {
    project.run(&[&["check", "--format", "json"], arguments].concat()).findings()
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().expect("the process was killed by a signal");
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// The findings of a JSON report, each as `path:line rule`.
    pub fn findings(&self) -> Vec<String> {
        let brief = |it: &serde_json::Value| {
            format!("{}:{} {}", it["path"].as_str().unwrap(), it["line"], it["rule"].as_str().unwrap())
        };
        self.json()["findings"].as_array().unwrap().iter().map(brief).collect()
    }
}
