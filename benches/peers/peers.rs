//! Biome and ESLint, from npm.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::stopwatch::Run;

const PACKAGES: &str = "@biomejs/biome@2.6.12 eslint@10.17.0 eslint-plugin-playwright@2.12.3 \
                        @typescript-eslint/parser@8.79.0 typescript@6.0.3";

/// The four rules that are nearest to the house rules, and nothing else.
const BIOME: &str = r#"{
  "files": { "includes": ["**/*.{ts,tsx,js,jsx,mjs,cjs,mts,cts}"] },
  "formatter": { "enabled": false },
  "assist": { "enabled": false },
  "linter": { "rules": {
    "preset": "none",
    "nursery": { "noPlaywrightNthMethods": "error" },
    "suspicious": { "noPlaywrightWaitForTimeout": "error", "noConditionalExpect": "error", "noSkippedTests": "error" }
  } }
}"#;

const ESLINT: &str = "import parser from '@typescript-eslint/parser';
import playwright from 'eslint-plugin-playwright';
const rules = Object.fromEntries(Object.keys(playwright.rules).map((name) => [`playwright/${name}`, 'error']));
export default [{ files: ['**/*.{ts,tsx,js,jsx,mjs,cjs,mts,cts}'], languageOptions: { parser }, plugins: { playwright }, rules }];";

pub struct Peers {
    folder: PathBuf,
    biome: PathBuf,
}

impl Peers {
    pub fn install(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        for (name, text) in [("package.json", "{}"), ("biome.json", BIOME), ("eslint.config.mjs", ESLINT)] {
            fs::write(folder.join(name), text)?;
        }
        let mut npm = Command::new("npm");
        npm.args(["install", "--silent", "--ignore-scripts"]).args(PACKAGES.split_whitespace()).current_dir(folder);
        ensure!(npm.status()?.success(), "npm could not install the peers");

        // The binary itself, without its launcher. A glibc package has a shorter name than its musl twin.
        let packages = fs::read_dir(folder.join("node_modules/@biomejs"))?.flatten();
        let biome = packages
            .map(|package| package.path().join("biome"))
            .filter(|binary| binary.is_file())
            .min_by_key(|it| it.as_os_str().len());
        Ok(Self { folder: folder.to_owned(), biome: biome.context("Biome has no binary for this platform")? })
    }

    pub fn biome(&self, suite: &Path, path: &str) -> Run {
        let run = Run::new(&self.biome, suite).arguments("lint --reporter=json --max-diagnostics=none --config-path");
        run.argument(self.folder.join("biome.json")).argument(path)
    }

    /// With all the plugin's rules.
    pub fn eslint(&self, suite: &Path, path: &str) -> Run {
        let run = Run::new("node", suite).argument(self.folder.join("node_modules/eslint/bin/eslint.js"));
        run.arguments("--no-inline-config --format json --config")
            .argument(self.folder.join("eslint.config.mjs"))
            .argument(path)
    }
}
