// Runs Cargo in the checkout.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string[]} args
 * @param {Record<string, string>} variables are added to the environment
 */
export const cargo = (args, variables = {}) =>
  execFileSync('cargo', args, {
    cwd: checkout,
    env: { ...process.env, ...variables },
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  });

/**
 * @param {string[]} args
 * @param {Record<string, string>} variables
 * @returns {string} the path of a fresh release binary
 */
export function buildRelease(args = [], variables = {}) {
  return cargo(['build', '--release', '--locked', '--message-format=json-render-diagnostics', ...args], variables)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .findLast((it) => it.executable).executable;
}
