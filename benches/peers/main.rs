//! Times pwlint beside Biome and ESLint, and prints the ratios: `cargo bench --bench peers -- FOLDER_OF_SUITES`.
//!
//! The suites are only read. Whatever writes runs on a scratch copy.

mod doors;
mod peers;
mod scaling;
mod stopwatch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

use peers::Peers;
use stopwatch::{Cost, Run, compare, heading};

#[derive(Parser)]
struct Args {
    /// A folder that holds one suite in each of its folders
    suites: PathBuf,
    /// Time this binary instead of the one that was just built
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Leave out ESLint on whole suites, which takes minutes
    #[arg(long)]
    quick: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

pub struct Bench {
    binary: PathBuf,
    peers: Peers,
    scratch: PathBuf,
}

impl Bench {
    fn pwlint(&self, folder: &Path, arguments: &str) -> Run {
        Run::new(&self.binary, folder).arguments(arguments)
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let work = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let scratch = tempfile::tempdir()?;
    let bench = Bench {
        binary: dunce::canonicalize(args.binary.as_deref().unwrap_or(env!("CARGO_BIN_EXE_pwlint").as_ref()))?,
        peers: Peers::install(&work.join("peers"))?,
        scratch: scratch.path().to_owned(),
    };
    let entries = std::fs::read_dir(dunce::canonicalize(&args.suites)?)?.map(|entry| Ok(entry?.path()));
    let mut suites = entries.collect::<Result<Vec<_>>>()?;
    suites.retain(|path| path.is_dir());
    suites.sort();

    let largest = whole_suites(&bench, &suites, args.quick)?;
    doors::time(&bench, largest)?;
    scaling::time(&bench, largest)
}

/// Returns the suite that Biome takes longest on.
fn whole_suites<'s>(bench: &Bench, suites: &'s [PathBuf], is_quick: bool) -> Result<&'s Path> {
    heading("Each suite, as JSON: Biome's four rules, then pwlint's house rules and all its rules");
    let (mut totals, mut eslint, mut largest) = ([Cost::default(); 3], Cost::default(), None);
    for suite in suites {
        let [house, all] = ["house", "all"].map(|rules| bench.pwlint(suite, &format!("--only {rules} --format json")));
        let costs = stopwatch::side_by_side([bench.peers.biome(suite, "."), house, all])?;
        let [biome, house, all] = costs;
        let name = suite.file_name().unwrap_or_default().to_string_lossy();
        println!("{name:<34.34} {biome}  {house} {}  {all} {}", house.against(biome), all.against(biome));
        totals.iter_mut().zip(costs).for_each(|(total, cost)| total.add(cost));
        if largest.is_none_or(|(_, most)| biome.seconds > most) {
            largest = Some((suite, biome.seconds));
        }
        if !is_quick {
            eslint.add(bench.peers.eslint(suite, ".").once()?);
        }
    }
    heading("All suites: the sum of the times, and the highest peak");
    compare("House rules against Biome", totals[1], totals[0]);
    compare("Every rule against Biome", totals[2], totals[0]);
    if !is_quick {
        compare("Every rule against ESLint", totals[2], eslint);
    }
    Ok(largest.context("the folder holds no suite")?.0)
}
