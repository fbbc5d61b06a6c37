// A tour of probeseal on two synthetic runs of a made-up service. It works in demo-output/, which it makes anew.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeExampleRuns } from './example-runs.mjs';
import { BLOCKED } from './synthetic-run.mjs';

const command = fileURLToPath(new URL('../dist/cli/probeseal.cjs', import.meta.url));
const home = process.argv[2] ?? fileURLToPath(new URL('../demo-output', import.meta.url));
const auditor = join(home, 'auditor');
const { slug } = BLOCKED;

const user = (name) => console.log(`\n=== ${name} ===`);
const say = (text) => console.log(`\n# ${text}`);

/** Shows a command and runs it. The demo stops if the exit status is not the one that its story needs. */
function probeseal(line, { cwd = home, expect = 0, quiet = false } = {}) {
  if (!quiet) console.log(`$ probeseal ${line}`);
  const env = { ...process.env, PROBESEAL_STORE: join(cwd, '.probeseal'), PROBESEAL_SIGNING_KEY: '' };
  const stdio = ['ignore', quiet ? 'ignore' : 'inherit', 'inherit'];
  const { status } = spawnSync(process.execPath, [command, ...line.split(' ')], { cwd, env, stdio });
  if (status === expect) return;
  console.error(`The demo expected exit status ${expect}, and got ${status}.`);
  process.exit(1);
}

if (!process.argv[2]) rmSync(home, { recursive: true, force: true });
mkdirSync(auditor, { recursive: true });
writeExampleRuns(home);

user('The operator');
say('Seals a synthetic run. Its raw files hold a made-up key, which is masked before anything is stored.');
probeseal('archive runs/september');
probeseal(`cat ${slug}@latest 02-ping.err`);
say('Exports it as one signed file.');
probeseal('keygen -o index');
probeseal(`export ${slug}@latest -o ${slug}.car --sign index.key`);

user('The auditor');
say('Has that file and the public key: no store, no network.');
for (const name of [`${slug}.car`, 'index.pub']) copyFileSync(join(home, name), join(auditor, name));
probeseal(`audit ${slug}.car --key index.pub --require evidenced`, { cwd: auditor });
say('Is then given a copy whose score was raised, and which was sealed again so that every hash is right.');
probeseal('export runs/forged -o auditor/forged.car', { quiet: true });
probeseal('audit forged.car', { cwd: auditor, expect: 1 });

user('The maintainer');
say('Has archived a second probe, a month later, and asks what changed.');
probeseal('archive runs/october', { quiet: true });
probeseal(`diff ${slug}`, { expect: 1 });
