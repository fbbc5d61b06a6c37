// A target, a notary and an operator, each a process of its own. Needs bubblewrap, curl, openssl, cosign and chromium.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { audit } from '../../index.ts';
import { auditExpected, auditShown, give, openPage } from '../support/browser.ts';
import { BIN, cleanEnv, PROJECT, scratch, shellIn } from '../support/cli.ts';
import { blocksOf } from '../support/docs.ts';
import { judge, WALLED } from '../support/recorder.ts';
import { checkOf, codesOf } from '../support/runs.ts';

const cwd = scratch();
const env = { PROBESEAL_NOTARY_TOKEN: randomBytes(16).toString('hex'), NODE_EXTRA_CA_CERTS: join(cwd, 'tls.pem') };
const shell = shellIn(cwd, env);
const read = (path) => readFileSync(join(cwd, path), 'latin1');
const FIXED = ['--rubric', join(PROJECT, 'rubric/shipped/example.json'), '--task-from', 'task.yaml'];
const [PASS_WHEN, BECAUSE] = blocksOf('docs/recording.md', 'yaml')[0].split(/^(?=because:)/m);
const CERTIFICATE =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tls.key -out tls.pem -subj /CN=notary -addext subjectAltName=IP:127.0.0.1';

function run(...args) {
  const result = shell(...args);
  assert.equal(result.status, 0, `${args.join(' ')}\n${result.stdout}${result.stderr}`);
  return result;
}

const children = [];
after(() => children.map((child) => child.kill()));

async function launch(...args) {
  const child = spawn(process.execPath, args, { cwd, env: cleanEnv(env) });
  children.push(child);
  const [printed] = await Promise.race([once(child.stdout, 'data'), once(child.stderr, 'data')]);
  return { child, printed: String(printed).trim() };
}

async function startNotary() {
  const { child, printed } = await launch(
    ...[BIN, 'notary', '--sign', 'notary.key', '--listen', '0', '--state', 'state', '--json'],
    ...['--allow-private', '--upstream-ca', 'api.pem', '--tls-cert', 'tls.pem', '--tls-key', 'tls.key'],
  );
  return { child, flags: ['--notary', JSON.parse(printed).address, '--notary-key', 'notary.pub'] };
}

execFileSync('openssl', CERTIFICATE.split(' '), { cwd, stdio: 'pipe' });
for (const name of ['notary', 'index']) run('keygen', '-o', name);
writeFileSync(join(cwd, 'task.yaml'), PASS_WHEN);
const { printed: api } = await launch(join(PROJECT, 'examples/quillbase-api.mjs'), '--tls', 'api.pem');
let notary = await startNotary();

function record(folder) {
  const probe = ['sh', join(PROJECT, 'examples/quillbase-probe.sh'), `https://${api}`];
  return run(
    'record',
    '--target',
    'quillbase',
    '--allow',
    api,
    ...notary.flags,
    ...FIXED,
    '-o',
    folder,
    '--',
    ...probe,
  );
}

function draft(folder) {
  run('draft', folder, ...FIXED);
  judge(join(cwd, folder), WALLED);
  const entry = `${folder}/entries/quillbase.yaml`;
  writeFileSync(join(cwd, entry), read(entry) + BECAUSE);
  run('draft', folder, '--finish');
}

function publish(folder) {
  const [{ run: id }] = run('archive', folder, '--json').json.runs;
  run('export', id, '-o', `${folder}.car`, '--sign', 'index.key', '--force');
}

const auditOf = (reference, ...flags) => shell('audit', reference, '--json', ...flags).json;

test('a bundle audits offline as notarised, and never above recorded without the key', async () => {
  assert.match(record('honest').stdout, /Signed by the notary in \S+: number 1 of 127.0.0.1/);
  cpSync(join(cwd, 'honest'), join(cwd, 'forged'), { recursive: true });
  draft('honest');
  publish('honest');
  const report = auditOf('honest.car', '--key', 'index.pub', '--notary', 'notary.pub', '--strict');
  assert.deepEqual([report.level, codesOf(report), codesOf(report, 'warning')], ['notarised', [], []]);
  assert.match(checkOf(report, 'notary').summary, /^every capture is signed by [^;]+$/);
  assert.match(checkOf(report, 'time').summary, /by the notary's clock/);
  assert.equal(auditOf('honest.car', '--core', '--notary', 'notary.pub').level, 'notarised');
  assert.equal((await audit(join(cwd, 'honest'), { notaries: [join(cwd, 'notary.pub')] })).level, 'notarised');
  assert.equal(auditOf('honest.car', '--key', 'index.pub').level, 'recorded');
  assert.ok(!read('honest.car').includes(JSON.parse(read('honest/01-key.out')).api_key.slice(-24)));
});

test('an operator who forges a response, and mends all that is theirs, is caught', () => {
  for (const path of ['forged/05-about.out', 'forged/capture/0005.response.body']) {
    const text = read(path).replace('then /v1/notebooks', 'then /v2/notebooks');
    assert.notEqual(text, read(path));
    writeFileSync(join(cwd, path), text);
  }
  draft('forged');
  publish('forged');
  const report = auditOf('forged.car', '--key', 'index.pub', '--notary', 'notary.pub');
  assert.deepEqual([report.outcome, codesOf(report)], ['failed', ['notary.changed']]);
  assert.equal(auditOf('forged', '--exclude', 'notary-*').level, 'recorded');
  assert.equal(auditOf('forged', '--exclude', 'notary-*', '--notary', 'notary.pub').outcome, 'incomplete');
});

test('one trust file makes the run notarised in audit, import, pull and the page', async (t) => {
  writeFileSync(join(cwd, 'trust.yaml'), 'keys: [index.pub]\nnotaries: [notary.pub]\nrequire: notarised\n');
  const report = auditOf('honest.car', '--trust', 'trust.yaml');
  assert.deepEqual([report.outcome, report.level], ['verified', 'notarised']);
  run('publish', 'site', '--sign', 'index.key');
  for (const [command, ...sources] of [
    ['import', 'honest.car', 'forged.car'],
    ['pull', 'site'],
  ]) {
    const { runs } = run(command, ...sources, '--trust', 'trust.yaml', '--store', scratch(), '--json').json;
    assert.deepEqual(runs.map(({ outcome, level }) => level ?? outcome).sort(), ['failed', 'notarised']);
  }

  const { page, requests, problems } = await openPage(t, join(PROJECT, 'dist/viewer/index.html'));
  const trusted = ['trust.yaml', 'index.pub', 'notary.pub'].map((name) => join(cwd, name));
  await give(page, ...trusted);
  await give(page, join(cwd, 'honest.car'));
  assert.deepEqual(await auditShown(page), auditExpected(report));
  assert.match(await page.innerText('body'), /a notary whom you trust captured and signed/);
  assert.deepEqual([requests, problems], [[], []]);
});

test("cosign verifies the notary's statement, for a capture that it signs and no other", () => {
  const verify = (folder) =>
    spawnSync('bash', ['-ec', blocksOf('docs/notary.md', 'sh').find((block) => block.includes('cosign'))], {
      cwd: join(cwd, folder),
      encoding: 'utf8',
    });
  for (const folder of ['honest', 'forged']) cpSync(join(cwd, 'notary.pub'), join(cwd, folder, 'notary.pub'));
  assert.match(verify('honest').stderr, /Verified OK/);
  assert.match(verify('forged').stderr, /digest/);
});

test('a killed notary leaves a clear error and the log, and uses no number twice', async () => {
  const sidecar = await launch(BIN, 'proxy', '--allow', api, ...notary.flags, '-o', 'broken', '--json');
  const { address, ca } = JSON.parse(sidecar.printed);
  execFileSync('curl', ['-qsSf', '--noproxy', '', '-x', address, '--cacert', ca, `https://${api}/v1/about`]);
  const ending = Promise.all([once(sidecar.child, 'exit'), sidecar.child.stderr.toArray()]);
  notary.child.kill('SIGKILL');
  const [[[status], printed]] = await Promise.all([ending, once(notary.child, 'exit')]);
  assert.equal(status, 2);
  assert.match(printed.join(''), /nothing was signed: the connection to the notary/);
  assert.match(read('broken/egress.log'), /Established connection/);
  assert.ok(!existsSync(join(cwd, 'broken/capture')));

  notary = await startNotary();
  assert.deepEqual(readdirSync(join(cwd, 'state/raw-captures')), []);
  assert.match(record('later').stdout, /: number 3 of/);
  run('draft', 'later', ...FIXED);
  run('archive', 'later');
  const { warnings } = auditOf('--all', '--notary', 'notary.pub');
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ['notary.gap', 'notary.reused'],
  );
  assert.match(shell('audit', '--all').stdout, /no stored run has number 2 of 127.0.0.1/);
});
