// Runs the built command, as a user would.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(PROJECT, 'dist/cli/probeseal.cjs');
/** Only conformance and integration tests may read it. */
export const SHARED = join(PROJECT, '../shared');

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'probeseal-test-')));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new empty folder, which is removed when the test file ends. */
export const scratch = () => mkdtempSync(join(scratchRoot, 'd'));

/** The environment, less whatever would change how the command behaves. */
export const cleanEnv = (extra = {}) => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(PROBE|AWS_|NODE_TEST|(NO|FORCE)_COLOR|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy)/.test(name),
    ),
  ),
  ...extra,
});

/** Returns `status`, `stdout` and `stderr`, and `json` for a parsed stdout. */
export function probeseal(args, { cwd = scratchRoot, env = {}, ...options } = {}) {
  const defaults = { cwd, env: cleanEnv(env), encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], { ...defaults, ...options });
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** The command, run in `cwd` with a store of its own there. */
export const shellIn =
  (cwd, env = {}) =>
  (...args) =>
    probeseal(args, { cwd, env: { PROBESEAL_STORE: join(cwd, '.probeseal'), ...env } });
