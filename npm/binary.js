// Finds the pwlint binary that fits this machine.
'use strict';

const platforms = require('./platforms.json');

/** @typedef {(typeof platforms)[number]} Platform */

/** @param {Platform} platform */
const executable = (platform) => (platform.os === 'win32' ? 'pwlint.exe' : 'pwlint');

/** Node's report takes milliseconds and could ask DNS about open sockets, so the loaded libraries are read instead. */
function libc() {
  try {
    return require('node:fs').readFileSync('/proc/self/maps', 'latin1').includes('/ld-musl-') ? 'musl' : 'glibc';
  } catch {
    return 'glibc';
  }
}

/** @returns {Platform} */
function thisPlatform() {
  const library = process.platform === 'linux' ? libc() : undefined;
  const found = platforms.find((it) => it.os === process.platform && it.cpu === process.arch && it.libc === library);
  if (found) return found;
  throw new Error(`there is no binary for ${process.platform} on ${process.arch}. Build one with \`cargo install\`.`);
}

/** @param {Platform} platform */
function installed(platform) {
  try {
    return require.resolve(`${platform.package}/${executable(platform)}`);
  } catch {
    return undefined;
  }
}

/** @param {Platform} wanted */
function whyMissing(wanted) {
  /** @type {{ name: string, optionalDependencies?: Record<string, string> }} */
  const manifest = require('./package.json');
  if (!manifest.optionalDependencies?.[wanted.package]) {
    return 'This copy of pwlint was packed without it. Pack pwlint on this platform and install those tarballs.';
  }
  const other = platforms.find(installed);
  if (other) {
    return `${other.package} is, so node_modules or the lock file was made on another platform. Install again here.`;
  }
  return (
    'It is an optional dependency: install again without --omit=optional or --no-optional, and check that the lock ' +
    'file lists it. If pwlint came from a tarball, install the tarball for this platform beside it.'
  );
}

/** @returns {string} the binary's path */
function findBinary() {
  const wanted = thisPlatform();
  // The musl build is static, so it runs beside glibc too.
  const portable = platforms.find((it) => it.os === wanted.os && it.cpu === wanted.cpu && it.libc === 'musl');
  const path = installed(wanted) ?? (portable && installed(portable));
  if (path) return path;
  throw new Error(
    `${wanted.package}, which holds the binary for this machine, is not installed. ${whyMissing(wanted)}`,
  );
}

module.exports = { executable, findBinary, platforms, thisPlatform };
