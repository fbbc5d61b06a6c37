import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Inputs and stores go here. Point TMPDIR at the disk that you want to measure. */
export const work = mkdtempSync(join(tmpdir(), 'probeseal-bench-'));
process.on('exit', () => rmSync(work, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

const BIN = fileURLToPath(new URL('../dist/cli/probeseal.cjs', import.meta.url));
export const probeseal = (...args) => [process.execPath, BIN, ...args];

export const remove = (...names) => {
  for (const name of names) rmSync(join(work, name), { recursive: true, force: true });
};

/** Runs one whole process under GNU time. `exits` are the statuses that mean it did its work. */
export function measure(command, { exits = [0], cwd = work } = {}) {
  const report = join(work, '.time');
  const env = {
    ...process.env,
    RESTIC_PASSWORD: 'bench',
    RESTIC_CACHE_DIR: join(work, 'restic-cache'),
    PROBESEAL_SIGNING_KEY: '',
  };
  // With this set, every Node process first parses certificates, which would flatter a ratio to `node -e 0`.
  delete env.NODE_EXTRA_CA_CERTS;
  const started = performance.now();
  const options = { cwd, env, stdio: ['ignore', 'ignore', 'pipe'], maxBuffer: 2 ** 28 };
  const { status, stderr, error } = spawnSync('time', ['-f', '%U %S %M', '-o', report, ...command], options);
  const seconds = (performance.now() - started) / 1000;
  if (error || status === 127) throw new Error('The benchmarks need GNU time, restic, git and openssl on PATH.');
  if (!exits.includes(status)) throw new Error(`${command.slice(0, 4).join(' ')} exited with ${status}: ${stderr}`);
  const [user, system, kilobytes] = readFileSync(report, 'utf8').trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds, cpu: user + system, megabytes: (kilobytes * 1024) / 1e6 };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Takes the contestants in turn, several times over, so that a busy moment costs all of them alike. Gives medians. */
export function sideBySide(rounds, contestants) {
  const samples = Array.from({ length: rounds }, (_, round) => Object.values(contestants).map((run) => run(round)));
  const summarise = (index) =>
    Object.fromEntries(
      ['seconds', 'cpu', 'megabytes'].map((key) => [key, median(samples.map((sample) => sample[index][key]))]),
    );
  return Object.fromEntries(Object.keys(contestants).map((name, index) => [name, summarise(index)]));
}

export const describe = ({ seconds, cpu, megabytes }) =>
  `${seconds.toPrecision(3)} s (${cpu.toPrecision(3)} of CPU), ${megabytes.toFixed(0)} MB`;

export const count = (number) => number.toLocaleString('en');

/** The size of the files below a folder. */
export const megabytesIn = (name) =>
  readdirSync(join(work, name), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0) / 1e6;

/** Prints one row of a Markdown table. A target is `{ most }` or `{ least }`. */
export function row(name, ours, theirs, figure, { most, least }) {
  const met = most === undefined ? figure >= least : figure <= most;
  const target = most === undefined ? `≥ ${least}` : `≤ ${most}`;
  console.log(
    `| ${name} | ${ours} | ${theirs} | ${figure.toFixed(figure < 20 ? 2 : 0)} | ${target} | ${met ? 'met' : '**missed**'} |`,
  );
}

export const ratioRow = (name, ours, peer, theirs, most) =>
  row(name, describe(ours), `${peer}: ${describe(theirs)}`, ours.seconds / theirs.seconds, { most });
