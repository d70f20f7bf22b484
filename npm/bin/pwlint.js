#!/usr/bin/env node
// Runs the binary and ends as it ended. This starts on every commit, so it loads as little as it can.
'use strict';

const { spawn } = require('node:child_process');
const { findBinary } = require('../binary.js');

/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/** @param {string} message */
function fail(message) {
  console.error(`pwlint: ${message}`);
  process.exitCode = 2;
}

/** @param {string} binary */
function run(binary) {
  // Listening first leaves no moment at which a signal would end the launcher alone.
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
  child.on('error', (error) => fail(`cannot run ${binary}: ${error.message}`));
  child.on('exit', (status, signal) => {
    if (!signal) {
      process.exitCode = status ?? 2;
      return;
    }
    // The status stands in for signals that Node itself survives, such as SIGPIPE.
    process.exitCode = 128 + require('node:os').constants.signals[signal];
    process.removeAllListeners(signal);
    // Node answers SIGUSR1 by opening its debugger.
    if (signal !== 'SIGUSR1') process.kill(process.pid, signal);
  });
}

try {
  run(findBinary());
} catch (error) {
  fail(/** @type {Error} */ (error).message);
}
