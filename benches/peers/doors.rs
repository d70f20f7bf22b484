//! Every way in that users call, on a copy of the largest suite.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use pwlint::source::{Disk, Files, relative};

use crate::Bench;
use crate::stopwatch::{Run, heading, race, show};

/// The house rules but for the one that compares files.
const ONE_FILE_RULES: &str = "no-xpath,no-class-selector,no-nth,no-serial-mode,no-hidden-skip,no-skipped-test,\
                              no-fixed-wait,no-guarded-assertion,require-xray-key";

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in Disk.walk(from, &|_, _| true)? {
        let target = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(target.parent().context("a file has a folder")?)?;
        fs::copy(file, target)?;
    }
    Ok(())
}

/// The spec of median size.
fn typical_spec(bench: &Bench, suite: &Path) -> Result<String> {
    let listed = Command::new(&bench.binary).args(["list", "--format", "json"]).current_dir(suite).output()?;
    let listed: serde_json::Value = serde_json::from_slice(&listed.stdout)?;
    let mut specs: Vec<_> =
        listed["tests"].as_array().into_iter().flatten().filter_map(|it| it["path"].as_str()).collect();
    specs.dedup();
    specs.sort_by_key(|spec| fs::metadata(suite.join(spec)).map_or(0, |it| it.len()));
    Ok(specs.get(specs.len() / 2).context("the suite has no test")?.to_string())
}

/// Lays the npm package out as an installation would, and returns its launcher.
fn launcher(bench: &Bench) -> Result<PathBuf> {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), bench.scratch.join("installed"));
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("package.json"), "{}")?;
    Run::new("node", root)
        .argument("scripts/pack.mjs")
        .argument("--binary")
        .argument(&bench.binary)
        .argument("--out")
        .argument(&folder)
        .once()?;
    let tarballs = Disk.list(&folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == "tgz"));
    tarballs.fold(Run::new("npm", &folder).arguments("install --offline"), Run::argument).once()?;
    Ok(dunce::canonicalize(folder.join("node_modules/pwlint/bin/pwlint.js"))?)
}

pub fn time(bench: &Bench, largest: &Path) -> Result<()> {
    let suite = &bench.scratch.join("suite");
    copy(largest, suite)?;
    let pwlint = |arguments: &str| bench.pwlint(suite, arguments);
    let git = |arguments: &str| {
        Run::new("git", suite)
            .arguments("-c user.name=bench -c user.email=bench@example.test")
            .arguments(arguments)
            .once()
    };
    for step in ["init", "add .", "commit --message suite"] {
        git(step)?;
    }
    let spec = &typical_spec(bench, suite)?;
    fs::write(suite.join(spec), fs::read_to_string(suite.join(spec))? + "\n// changed\n")?;
    git("add .")?;

    heading(&format!("One file of {}: {spec}", relative(largest, largest.parent().unwrap_or(largest))));
    let eslint = || bench.peers.eslint(suite, spec);
    race(
        "Rules that need only its imports, and Biome",
        pwlint("--only").argument(ONE_FILE_RULES).argument(spec),
        bench.peers.biome(suite, spec),
    )?;
    race("Default rules, and ESLint", pwlint("check").argument(spec), eslint())?;
    race("--staged, and ESLint", pwlint("check --staged"), eslint())?;
    race(
        "--staged through npm's launcher, and ESLint",
        Run::new("node", suite).argument(launcher(bench)?).arguments("check --staged"),
        eslint(),
    )?;
    show("--since", pwlint("check --since HEAD"))?;
    let event = bench.scratch.join("event.json");
    let edited = serde_json::json!({ "hook_event_name": "PostToolUse", "cwd": suite, "tool_name": "Edit", "tool_input": { "file_path": suite.join(spec) } });
    fs::write(&event, edited.to_string())?;
    show("hook", pwlint("hook").input(event))?;

    heading("The whole of that suite, with the default rules");
    for format in ["pretty", "concise", "json", "sarif", "github", "gitlab"] {
        show(&format!("check --format {format}"), pwlint("check --format").argument(format))?;
    }
    show("check --statistics", pwlint("check --statistics"))?;
    show("list", pwlint("list"))?;
    let threads = |count: &str| pwlint("--format json").variable("RAYON_NUM_THREADS", count);
    race("Two threads, and one", threads("2"), threads("1"))?;
    show("--diff, every rule", pwlint("--only all --diff"))?;
    println!("{:<46} {}", "--fix, every rule (one run)", pwlint("--only all --fix").once()?);
    Ok(())
}
