// Measures probeseal beside its peers: `npm run bench`, or `npm run bench -- scan store` for some parts only.
// For a quick look, `--runs 200` shrinks the parts `store`, `peers`, `scale` and `history`, and `--rounds 1` all but `scale`.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeRun } from '../examples/synthetic-run.mjs';
import {
  makeBulk,
  makeHistory,
  makeLargePair,
  makeLargeRun,
  makeQuotedRun,
  makeRecordings,
  makeRuns,
  makeRunWithBody,
  makeSmallRun,
  secretlint,
} from './inputs.mjs';
import {
  count,
  describe,
  measure,
  megabytesIn,
  probeseal,
  ratioRow,
  remove,
  row,
  sideBySide,
  work,
} from './measure.mjs';
import { notary } from './notary.mjs';
import { proxy } from './proxy.mjs';

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '1000' }, rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const [RUNS, ROUNDS] = [values.runs, values.rounds].map(Number);
if (![RUNS, ROUNDS].every((value) => Number.isInteger(value) && value > 0))
  throw new Error('--runs and --rounds take a whole number above 0.');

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

function backUpAnew() {
  remove('restic');
  measure(['restic', 'init', '-r', 'restic']);
  measure(['sync']);
  return measure(['restic', 'backup', '-r', 'restic', `runs-${RUNS}`]);
}

function store() {
  const folders = makeRuns(`runs-${RUNS}`, RUNS);
  const { backup, archive, check, audit, core, fsck } = sideBySide(ROUNDS, {
    backup: backUpAnew,
    archive: () => archiveAnew('store', folders),
    check: () => measure(['restic', 'check', '-r', 'restic', '--read-data']),
    audit: ours(['audit', '--all', '--store', 'store']),
    core: ours(['audit', '--all', '--core', '--store', 'store']),
    fsck: ours(['fsck', '--store', 'store']),
  });
  const [mine, theirs] = ['store', 'restic'].map(megabytesIn);
  const name = `Size of a store of ${count(RUNS)} runs`;
  row(name, `${mine.toFixed(1)} MB`, `restic: ${theirs.toFixed(1)} MB`, mine / theirs, { most: 1.4 });
  ratioRow('`archive` of them', archive, '`restic backup`', backup, 3.5);
  ratioRow('`audit --all`', audit, '`restic check --read-data`', check, 4.5);
  ratioRow('`audit --all --core`', core, 'the same', check, 1.5);
  ratioRow('`fsck`', fsck, 'the same', check, 1);
  remove('restic', 'store');
}

/** The comparisons with secretlint flatter us, since most of its time is a cost for each file. */
function peers() {
  const tree = `runs-${RUNS}`;
  const folders = makeRuns(tree, RUNS);
  const writes = sideBySide(ROUNDS, {
    archive: () => archiveAnew('store', folders),
    audit: ours(['audit', '--all', '--store', 'store']),
    backup: backUpAnew,
  });
  const lint = measure(secretlint(tree));
  const both = {
    seconds: lint.seconds + writes.backup.seconds,
    cpu: lint.cpu + writes.backup.cpu,
    megabytes: Math.max(lint.megabytes, writes.backup.megabytes),
  };
  ratioRow(`Archive ${count(RUNS)} runs`, writes.archive, 'secretlint + restic backup', both, 0.75);
  ratioRow('`audit --all`', writes.audit, 'secretlint', lint, 1);

  const git = (...args) => measure(['git', '--git-dir=git', `--work-tree=${tree}`, '-c', 'gc.auto=0', ...args]);
  git('init');
  git('add', '--all');
  git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-m', 'runs');
  git('gc');
  const { fsck, ...others } = sideBySide(5, {
    fsck: ours(['fsck', '--store', 'store']),
    'openssl dgst': () => measure(['find', tree, '-type', 'f', '-exec', 'openssl', 'dgst', '-sha256', '{}', '+']),
    'git fsck': () => git('fsck'),
  });
  for (const [name, peer] of Object.entries(others))
    ratioRow('`fsck`', fsck, name, peer, name.startsWith('openssl') ? 1.5 : 1);
  remove('git', 'restic', 'store');
}

function report() {
  makeRunWithBody('body', 50);
  const result = measure(probeseal('report', 'body', '-o', 'body.html'));
  row('`report` of a 50 MB body (MB of memory)', describe(result), '', result.megabytes, { most: 400 });
  remove('body', 'body.html');
}

function startup() {
  measure(probeseal('export', makeRuns('runs', 1)[0], '-o', 'one.car'));
  const { us, core, node, nothing } = sideBySide(201, {
    us: ours(['audit', 'one.car']),
    core: ours(['audit', 'one.car', '--core']),
    node: () => measure([process.execPath, '-e', '0']),
    nothing: () => measure(['true']),
  });
  // Measuring takes a few milliseconds itself, which would flatter a ratio of such short times.
  const net = (result) => ({ ...result, seconds: result.seconds - nothing.seconds });
  ratioRow('Audit one bundle, whole process', net(us), 'node -e 0', net(node), 5);
  ratioRow('The same with `--core`', net(core), 'node -e 0', net(node), 3.5);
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
  const folders = makeRuns('many', 10 * RUNS);
  const extra = makeRuns('extra', 9, 10 * RUNS);
  measure(probeseal('keygen', '-o', join(work, 'bench')));
  const compare = (rounds, run) =>
    sideBySide(rounds, { small: (round) => run('small', round), big: (round) => run('big', round) });
  const command = (args, options) => (store) => measure(probeseal(...args, '--store', store), options);

  const bulk = {
    archive: (store) => archiveAnew(store, store === 'big' ? folders : folders.slice(0, RUNS)),
    'audit --all': command(['audit', '--all']),
    fsck: command(['fsck']),
  };
  for (const [name, run] of Object.entries(bulk)) {
    const { small, big } = compare(1, run);
    ratioRow(`\`${name}\` of ${count(10 * RUNS)} runs: time`, big, `${count(RUNS)} runs`, small, 12);
    row(`\`${name}\` of ${count(10 * RUNS)} runs: memory`, '', '', big.megabytes / small.megabytes, { most: 1.5 });
  }
  const single = {
    'archive` of one run': (store, round) => command(['archive', extra[round]])(store),
    'history`': command(['history', 'target7']),
    'diff`': command(['diff', 'target7'], anyResult),
    'export --sign`': command(['export', 'target7@latest', '-o', 'signed.car', '--sign', 'bench.key']),
  };
  for (const [name, run] of Object.entries(single)) {
    const { small, big } = compare(extra.length, run);
    ratioRow(`\`${name}, among ${count(10 * RUNS)}`, big, `among ${count(RUNS)}`, small, 1.3);
  }
}

/** One more run, in an index that has probed the same targets for years. */
function history() {
  const sizes = { small: 10 * RUNS, big: 100 * RUNS };
  measure(probeseal('keygen', '-o', join(work, 'history')));
  const pull = (name) => ['pull', `${name}/site`, '--key', 'history.pub', '--only-new', '--store', `${name}/mirror`];
  for (const [name, size] of Object.entries(sizes)) {
    makeHistory(`past-${name}`, size, 'history.key');
    measure(probeseal(...pull(`past-${name}`)));
  }
  const steps = {
    archive: (name, round) => ['archive', makeSmallRun(round), '--store', `${name}/store`],
    status: (name) => ['status', '--store', `${name}/store`],
    publish: (name) => ['publish', `${name}/site`, '--sign', 'history.key', '--store', `${name}/store`],
    'pull --only-new': pull,
  };
  const contestants = Object.entries(steps).flatMap(([step, argsOf]) =>
    Object.keys(sizes).map((name) => [
      `${step} ${name}`,
      (round) => measure(probeseal(...argsOf(`past-${name}`, round))),
    ]),
  );
  const results = sideBySide(ROUNDS, Object.fromEntries(contestants));
  for (const step of Object.keys(steps)) {
    const [big, small] = [results[`${step} big`], results[`${step} small`]];
    const [name, beside] = [`\`${step}\` among ${count(sizes.big)} small runs`, `among ${count(sizes.small)}`];
    if (step !== 'publish') ratioRow(name, big, beside, small, 1.5);
    else row(`${name} (MB of memory)`, describe(big), `${beside}: ${describe(small)}`, big.megabytes, { most: 400 });
  }
  remove('past-small', 'past-big');
}

/** What a maintainer asks of a whole index, and the diff of two large bodies. */
function index() {
  measure(probeseal('keygen', '-o', join(work, 'index')));
  makeHistory('index', 10 * RUNS, 'index.key', 200);
  const { status, list } = sideBySide(3 * ROUNDS, {
    status: ours(['status', '--store', 'index/store']),
    list: ours(['list', '--store', 'index/store']),
  });
  const name = `\`status\` of 200 targets and ${count(10 * RUNS)} runs (seconds of CPU)`;
  row(name, describe(status), `\`list\`: ${list.cpu.toFixed(2)} s of CPU`, status.cpu, { most: 1 });

  const pair = makeLargePair('pair', 15);
  const diff = measure(probeseal('diff', ...pair), anyResult);
  row('`diff` of two JSON bodies of 15 MB (MB of memory)', describe(diff), '', diff.megabytes, { most: 400 });
  remove('index', 'pair-0', 'pair-1');
}

const PARTS = { store, startup, report, large, scale, history, index, peers, scan, har, quotes, proxy, notary };
const wanted = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!wanted.every((name) => name in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}\n`);
console.log('| Work | probeseal | Beside | Ratio | Target | |\n|---|---|---|---|---|---|');
for (const name of wanted) await PARTS[name]();
