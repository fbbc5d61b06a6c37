// Measures probeseal beside its peers: `npm run bench`, or `npm run bench -- scan store` for some parts only.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { writeRun } from '../examples/synthetic-run.mjs';
import { makeBulk, makeLargeRun, makeQuotedRun, makeRecordings, makeRuns, secretlint } from './inputs.mjs';
import { describe, measure, probeseal, ratioRow, remove, row, sideBySide, work } from './measure.mjs';
import { notary } from './notary.mjs';
import { proxy } from './proxy.mjs';

const ours = (args, options) => () => measure(probeseal(...args), options);
const anyResult = { exits: [0, 1] };

/** Leftover writes of the last contestant would be billed to the next one's syncs. */
function archiveAnew(store, folders) {
  remove(store);
  measure(['sync']);
  return measure(probeseal('archive', ...folders, '--store', store));
}

function scan() {
  makeBulk('bulk', 50);
  const { us, peer } = sideBySide(9, {
    us: ours(['scan', 'bulk']),
    peer: () => measure(secretlint('bulk')),
  });
  const rate = ({ cpu }) => `${(50 / cpu).toFixed(0)} MB per CPU second`;
  row('Scan 50 MB of clean text', rate(us), `secretlint: ${rate(peer)}`, peer.cpu / us.cpu, { least: 2 });

  const growths = [...'aA0 "=%\\&-.\n'].map((character) => {
    writeRun(work, { 'one.txt': character.repeat(1e6), 'eight.txt': character.repeat(8e6) });
    return sideBySide(1, { one: ours(['scan', 'one.txt']), eight: ours(['scan', 'eight.txt']) });
  });
  const [{ one, eight }] = growths.sort((a, b) => b.eight.cpu - a.eight.cpu);
  row(
    'Scan 8 MB of one character, the slowest of 12',
    describe(eight),
    `1 MB: ${describe(one)}`,
    eight.seconds / one.seconds,
    { most: 8 },
  );
}

function har() {
  makeRecordings(100);
  const { har, json } = sideBySide(3, {
    har: () => archiveAnew('har-store', ['har']),
    json: () => archiveAnew('har-store', ['json']),
  });
  const cpu = (result) => `${result.cpu.toFixed(1)} s of CPU`;
  row('Archive a HAR of 100 MB with a key to mask', cpu(har), `plain JSON: ${cpu(json)}`, har.cpu / json.cpu, {
    most: 4,
  });
  remove('har', 'json', 'har-store');
}

function store() {
  const folders = makeRuns('runs', 1000);
  const backup = () => {
    remove('restic');
    measure(['restic', 'init', '-r', 'restic']);
    measure(['sync']);
    return measure(['restic', 'backup', '-r', 'restic', 'runs']);
  };
  const writes = sideBySide(3, {
    archive: () => archiveAnew('store', folders),
    audit: ours(['audit', '--all', '--store', 'store']),
    backup,
  });
  writes.lint = measure(secretlint('runs'));
  const both = {
    seconds: writes.lint.seconds + writes.backup.seconds,
    megabytes: Math.max(writes.lint.megabytes, writes.backup.megabytes),
  };
  ratioRow('Archive 1,000 runs', writes.archive, 'secretlint + restic backup', both, 0.75);
  ratioRow('`audit --all`', writes.audit, 'secretlint', writes.lint, 1);

  const git = (...args) => measure(['git', '--git-dir=git', '--work-tree=runs', '-c', 'gc.auto=0', ...args]);
  git('init');
  git('add', '--all');
  git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-m', 'runs');
  git('gc');
  const reads = sideBySide(5, {
    fsck: ours(['fsck', '--store', 'store']),
    'openssl dgst': () => measure(['find', 'runs', '-type', 'f', '-exec', 'openssl', 'dgst', '-sha256', '{}', '+']),
    'restic check --read-data': () => measure(['restic', 'check', '-r', 'restic', '--read-data']),
    'git fsck': () => git('fsck'),
  });
  const { fsck, ...peers } = reads;
  for (const [name, peer] of Object.entries(peers))
    ratioRow('`fsck`', fsck, name, peer, name.startsWith('openssl') ? 1.5 : 1);
  remove('git', 'restic', 'store');
}

function startup() {
  measure(probeseal('export', makeRuns('runs', 1)[0], '-o', 'one.car'));
  const { us, node, nothing } = sideBySide(201, {
    us: ours(['audit', 'one.car']),
    node: () => measure([process.execPath, '-e', '0']),
    nothing: () => measure(['true']),
  });
  // Measuring takes a few milliseconds itself, which would flatter a ratio of such short times.
  const net = (result) => ({ ...result, seconds: result.seconds - nothing.seconds });
  ratioRow('Audit one bundle, whole process', net(us), 'node -e 0', net(node), 5);
}

function large() {
  makeLargeRun('large');
  const steps = {
    Archive: ['archive', 'large', '--store', 'large-store'],
    Export: ['export', 'bafy', '-o', 'large.car', '--store', 'large-store'],
    Audit: ['audit', 'large.car'],
  };
  for (const [name, args] of Object.entries(steps)) {
    const result = measure(probeseal(...args));
    row(`${name} a 1 GiB file (MB of memory)`, describe(result), '', result.megabytes, { most: 200 });
  }
  remove('large', 'large-store', 'large.car');
}

function quotes() {
  const [small, big] = [15, 60].map((megabytes) => {
    const transcript = makeQuotedRun('quoted', megabytes);
    measure(probeseal('export', 'quoted', '-o', `quoted-${megabytes}.car`));
    const result = measure(probeseal('audit', `quoted-${megabytes}.car`));
    remove('quoted', `quoted-${megabytes}.car`);
    return { ...result, work: `Audit a ${transcript.toFixed(0)} MB transcript against ${megabytes} MB of evidence` };
  });
  row(`${big.work} (MB of memory)`, describe(big), '', big.megabytes, { most: 500 });
  row(`${big.work}: CPU time`, describe(big), `a quarter of each: ${describe(small)}`, big.cpu / small.cpu, {
    most: 5,
  });
}

function scale() {
  const folders = makeRuns('many', 10_000);
  const extra = makeRuns('extra', 9, 10_000);
  measure(probeseal('keygen', '-o', join(work, 'bench')));
  const compare = (rounds, run) =>
    sideBySide(rounds, { small: (round) => run('small', round), big: (round) => run('big', round) });
  const command = (args, options) => (store) => measure(probeseal(...args, '--store', store), options);

  const bulk = {
    archive: (store) => archiveAnew(store, store === 'big' ? folders : folders.slice(0, 1000)),
    'audit --all': command(['audit', '--all']),
    fsck: command(['fsck']),
  };
  for (const [name, run] of Object.entries(bulk)) {
    const { small, big } = compare(1, run);
    ratioRow(`\`${name}\` of 10,000 runs: time`, big, '1,000 runs', small, 12);
    row(`\`${name}\` of 10,000 runs: memory`, '', '', big.megabytes / small.megabytes, { most: 1.5 });
  }
  const single = {
    'archive` of one run': (store, round) => command(['archive', extra[round]])(store),
    'history`': command(['history', 'target7']),
    'diff`': command(['diff', 'target7'], anyResult),
    'export --sign`': command(['export', 'target7@latest', '-o', 'signed.car', '--sign', 'bench.key']),
  };
  for (const [name, run] of Object.entries(single)) {
    const { small, big } = compare(extra.length, run);
    ratioRow(`\`${name}, among 10,000`, big, 'among 1,000', small, 1.3);
  }
}

const PARTS = { scan, har, store, startup, large, quotes, scale, proxy, notary };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => name in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}\n`);
console.log('| Work | probeseal | Beside | Ratio | Target | |\n|---|---|---|---|---|---|');
for (const name of wanted) await PARTS[name]();
