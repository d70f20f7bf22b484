#!/usr/bin/env node
// Builds the npm tarballs: one for each binary, and the launcher that depends on them.
import { execSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { executable, platforms, thisPlatform } from '../npm/binary.js';
import { buildRelease, cargo, checkout } from './cargo.mjs';

/** @typedef {{ platform: import('../npm/binary.js').Platform, path: string }} Binary */

const USAGE = `Usage: node scripts/pack.mjs [--out FOLDER] [--binary FILE | --binaries FOLDER]

  --out FOLDER       Where the tarballs go (default: dist in the checkout)
  --binary FILE      Pack this binary for this platform instead of building one
  --binaries FOLDER  Pack each FOLDER/RUST-TARGET/pwlint[.exe] instead`;

/**
 * @param {string} folder
 * @returns {Binary[]}
 */
function binariesIn(folder) {
  const all = platforms.map((platform) => ({ platform, path: join(folder, platform.target, executable(platform)) }));
  const found = all.filter(({ path }) => existsSync(path));
  if (found.length === 0) throw new Error(`${folder} holds no binary such as ${all[0].path}`);
  return found;
}

/**
 * Packs one package and prints the tarball's path.
 * @param {string} out
 * @param {object} manifest
 * @param {(folder: string) => void} fill puts the package's files into a folder
 */
function pack(out, manifest, fill) {
  const folder = mkdtempSync(join(tmpdir(), 'pwlint-pack-'));
  try {
    fill(folder);
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    // Windows starts npm only through a shell, so no path goes on this command line.
    const tarball = execSync('npm pack --loglevel=error', { cwd: folder, encoding: 'utf8' }).trim();
    mkdirSync(out, { recursive: true });
    copyFileSync(join(folder, tarball), join(out, tarball));
    console.log(join(out, tarball));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function main() {
  const { values } = parseArgs({
    options: {
      out: { type: 'string' },
      binary: { type: 'string' },
      binaries: { type: 'string' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(USAGE);
  if (values.binary && values.binaries) throw new Error(USAGE);
  const out = resolve(values.out ?? join(checkout, 'dist'));
  const binaries = values.binaries
    ? binariesIn(values.binaries)
    : [{ platform: thisPlatform(), path: values.binary ?? buildRelease() }];
  const { version } = JSON.parse(cargo(['metadata', '--no-deps', '--format-version=1'])).packages[0];

  for (const { platform, path } of binaries) {
    const manifest = {
      name: platform.package,
      version,
      description: `The pwlint binary for ${platform.target}`,
      os: [platform.os],
      cpu: [platform.cpu],
      libc: platform.libc && [platform.libc],
      // Yarn would otherwise leave the binary inside a zip file.
      preferUnplugged: true,
    };
    pack(out, manifest, (folder) => {
      copyFileSync(path, join(folder, executable(platform)));
      chmodSync(join(folder, executable(platform)), 0o755);
    });
  }

  // Only what was packed is listed: a name that npm cannot resolve stays out of the lock file, and `npm ci` then fails.
  const optionalDependencies = Object.fromEntries(binaries.map(({ platform }) => [platform.package, version]));
  const launcher = JSON.parse(readFileSync(join(checkout, 'npm/package.json'), 'utf8'));
  pack(out, { name: launcher.name, version, ...launcher, optionalDependencies }, (folder) => {
    cpSync(join(checkout, 'npm'), folder, { recursive: true });
    copyFileSync(join(checkout, 'pwlint.schema.json'), join(folder, 'schema.json'));
  });
}

try {
  main();
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
