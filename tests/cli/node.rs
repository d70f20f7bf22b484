//! The npm packages that tests use: Playwright, TypeScript, Husky and others from the root `package.json`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The checkout's `node_modules`, installed first if it is missing or behind the lock file.
pub fn modules() -> &'static Path {
    static MODULES: LazyLock<PathBuf> = LazyLock::new(install);
    &MODULES
}

/// Node, able to `require` those packages from any folder.
pub fn node() -> Command {
    let mut command = Command::new("node");
    command.env("NODE_PATH", modules());
    command
}

pub fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

fn install() -> PathBuf {
    // cargo-nextest gives each test its own process.
    let turn = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("npm-ci.lock")).unwrap();
    turn.lock().unwrap();
    let modules = checkout().join("node_modules");
    let installed = modules.join(".installed-lock.json");
    let wanted = fs::read(checkout().join("package-lock.json")).unwrap();
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        let output = npm().args(["ci", "--ignore-scripts", "--include=dev"]).current_dir(checkout()).output();
        let output = output.expect("these tests need Node.js 20 or later, with npm");
        assert!(output.status.success(), "`npm ci` failed:\n{}", String::from_utf8_lossy(&output.stderr));
        fs::write(installed, wanted).unwrap();
    }
    modules
}
