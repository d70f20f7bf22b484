#!/usr/bin/env node
// Builds a release binary with profile-guided optimisation: it builds once with counters, runs that binary on the
// fixtures, and builds again with what was counted. Usage: node scripts/pgo.mjs [RUST-TARGET]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildRelease, checkout } from './cargo.mjs';

/** Each case of `trace` is a project of its own, whose documents are not found from above. */
const CASE_DOCUMENTS = '--tickets */{tickets,requirements,user?stories}/** --plans */{plans,specs}/**';

/** Folders of `fixtures/`, and what is run in each. Code that none of these reaches is optimised for size. */
const TRAINING = [
  ['cases', 'check --format pretty'],
  ['cases', 'check --only house --format json'],
  ['cases', 'check --only all --format json'],
  ['cases', 'check --format sarif'],
  ['cases', 'check --diff'],
  ['cases', 'list'],
  ['cases/trace', `trace --format pretty ${CASE_DOCUMENTS}`],
  ['cases/trace', `trace --format concise ${CASE_DOCUMENTS}`],
  ['cases/trace', `trace --format sarif ${CASE_DOCUMENTS}`],
  ['cases/trace', `trace --format json ${CASE_DOCUMENTS}`],
  ['demo', 'check --trace'],
  ['demo', 'trace --format html'],
];

/** @param {string[]} args */
const rustc = (...args) => execFileSync('rustc', args, { cwd: checkout, encoding: 'utf8' }).trim();

/** @param {string | undefined} banner */
const llvmVersion = (banner) => banner?.match(/LLVM version:? (\d+)/)?.[1];

/** @returns {string} rustup's `llvm-profdata`, or the one on the PATH if it can read what the compiler counts */
function profileMerger() {
  const wanted = llvmVersion(rustc('--version', '--verbose'));
  const fits = (/** @type {string} */ path) =>
    llvmVersion(spawnSync(path, ['merge', '--version'], { encoding: 'utf8' }).stdout) === wanted;
  const merger = [join(rustc('--print', 'target-libdir'), '../bin/llvm-profdata'), 'llvm-profdata'].find(fits);
  if (!merger) throw new Error(`found no llvm-profdata of LLVM ${wanted}. Run \`rustup component add llvm-tools\`.`);
  return merger;
}

/**
 * @param {string} target naming it keeps the flag from build scripts
 * @param {string} flag
 * @returns {string} the binary's path
 */
function build(target, flag) {
  const flags = [...(process.env.RUSTFLAGS?.match(/\S+/g) ?? []), flag];
  return buildRelease(['--target', target], { CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') });
}

/** @param {string} binary */
function train(binary) {
  for (const [folder, command] of TRAINING) {
    const cwd = join(checkout, 'fixtures', folder);
    const { status, stderr } = spawnSync(binary, command.split(' '), { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
    if (status !== 0 && status !== 1) throw new Error(`\`pwlint ${command}\` failed in ${cwd}\n${stderr}`);
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'pwlint-pgo-'));
try {
  const [target, merger] = [process.argv[2] ?? rustc('--print', 'host-tuple'), profileMerger()];
  const [counts, profile] = [join(scratch, 'counts'), join(scratch, 'merged.profdata')];
  train(build(target, `-Cprofile-generate=${counts}`));
  execFileSync(merger, ['merge', '--output', profile, counts], { stdio: 'inherit' });
  console.log(build(target, `-Cprofile-use=${profile}`));
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
