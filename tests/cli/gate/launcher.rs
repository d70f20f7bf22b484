//! The npm launcher, in front of a stand-in binary that runs its arguments.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use serde_json::Value;

use super::{attempt, pack, shell, succeed};
use crate::node;
use crate::project::Project;

const STAND_IN: &str = "#!/bin/sh\nexec \"$@\"\n";

fn installed() -> Project {
    let project = Project::new(&[("package.json", "{}"), ("stand-in", STAND_IN)]);
    pack("--binary", &project.root().join("stand-in"), &project.root().join("vendor"));
    succeed(&project, "npm install -D --ignore-scripts ./vendor/*.tgz; ln -s node_modules/.bin/pwlint pwlint");
    project
}

#[test]
fn arguments_streams_status_and_signals_pass_through() {
    let project = installed();
    assert_eq!(succeed(&project, "./pwlint printf '%s|' 'a b' '$HOME' ''").stdout, "a b|$HOME||");
    assert_eq!(succeed(&project, "echo event | ./pwlint cat").stdout, "event\n");
    for status in [1, 2, 101] {
        assert_eq!(attempt(&project, &format!("./pwlint sh -c 'exit {status}'")).status, status);
    }

    let killed_by = |name: &str| shell(&project, &format!("exec ./pwlint sh -c 'kill -{name} $$'")).status().unwrap();
    assert_eq!(killed_by("KILL").signal(), Some(9));
    assert_eq!(killed_by("TERM").signal(), Some(15));
    let closed = killed_by("PIPE");
    assert!(closed.signal() == Some(13) || closed.code() == Some(128 + 13), "{closed}");

    let waits = r#"exec ./pwlint sh -c 'trap "exit 7" TERM; echo ready; for _ in $(seq 300); do sleep 0.1; done'"#;
    let mut launcher = shell(&project, waits).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(launcher.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    succeed(&project, &format!("kill -TERM {}", launcher.id()));
    assert_eq!(launcher.wait().unwrap().code(), Some(7));
}

#[test]
fn the_cause_is_named_when_no_binary_fits() {
    let project = installed();
    let complaint = |line: &str| {
        let run = attempt(&project, line);
        assert_eq!(run.status, 2, "{}", run.stderr);
        run.stderr
    };
    project.write("mips.js", "Object.defineProperty(process, 'arch', { value: 'mips' });");
    assert!(complaint("node -r ./mips.js pwlint true").contains("on mips"));
    assert!(complaint("chmod -x node_modules/@pwlint/*/pwlint; ./pwlint true").contains("EACCES"));

    succeed(&project, "cd node_modules/@pwlint; mv * win32-x64; mv win32-x64/pwlint win32-x64/pwlint.exe");
    assert!(complaint("./pwlint true").contains("@pwlint/win32-x64 is, so node_modules or the lock file was made on"));
    assert!(complaint("rm -r node_modules/@pwlint; ./pwlint true").contains("--omit=optional"));
}

#[test]
fn a_release_has_a_package_for_each_platform_and_the_launcher_picks_by_libc() {
    let read = |path: &str| fs::read_to_string(node::checkout().join(path)).unwrap();
    let platforms: Vec<Value> = serde_json::from_str(&read("npm/platforms.json")).unwrap();
    let project = Project::new(&[]);
    for platform in &platforms {
        let (target, suffix) =
            (platform["target"].as_str().unwrap(), if platform["os"] == "win32" { ".exe" } else { "" });
        assert!(read(".github/workflows/release.yml").contains(&format!("target: {target},")), "{target} is not built");
        project.write(&format!("binaries/{target}/pwlint{suffix}"), format!("#!/bin/sh\necho {target}\n"));
    }
    pack("--binaries", &project.root().join("binaries"), project.root());
    let unpack = |tarball: &str, package: &str| {
        let folder = format!("node_modules/{package}");
        succeed(
            &project,
            &format!("mkdir -p {folder}; tar -xzf {tarball}-[0-9]*.tgz --strip-components=1 -C {folder}"),
        );
        serde_json::from_str::<Value>(&project.read(&format!("{folder}/package.json"))).unwrap()
    };
    let launcher = unpack("pwlint", "pwlint");
    assert_eq!((&launcher["version"], &launcher["scripts"]), (&env!("CARGO_PKG_VERSION").into(), &Value::Null));
    for platform in &platforms {
        let package = platform["package"].as_str().unwrap();
        let manifest = unpack(&package[1..].replace('/', "-"), package);
        assert_eq!(launcher["optionalDependencies"][package], manifest["version"]);
        ["os", "cpu", "libc"].iter().for_each(|field| assert_eq!(manifest[field][0], platform[field], "{package}"));
    }

    let chosen = |loader: &str| {
        let pretence = format!(
            "Object.defineProperties(process, {{ platform: {{ value: 'linux' }}, arch: {{ value: 'arm64' }} }});
             const fs = require('node:fs'), read = fs.readFileSync;
             fs.readFileSync = (path, ...rest) => path === '/proc/self/maps' ? '{loader}' : read(path, ...rest);"
        );
        project.write("pretence.js", pretence);
        attempt(&project, "node -r ./pretence.js node_modules/pwlint/bin/pwlint.js").stdout
    };
    assert_eq!(chosen("/lib/ld-linux-aarch64.so.1"), "aarch64-unknown-linux-gnu\n");
    assert_eq!(chosen("/lib/ld-musl-aarch64.so.1"), "aarch64-unknown-linux-musl\n");
    succeed(&project, "rm -r node_modules/@pwlint/linux-arm64");
    assert_eq!(chosen("/lib/ld-linux-aarch64.so.1"), "aarch64-unknown-linux-musl\n");
}
