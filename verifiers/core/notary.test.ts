import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contentOf } from '../../schema/bytes.ts';
import { digestOfTask } from '../../schema/notary.ts';
import { captureFiles } from '../../test/support/captures.ts';
import { NOTARY, notarised } from '../../test/support/notary.ts';
import { asBundle, auditFiles, checkOf, loadFiles, sealFiles, sha256, without } from '../../test/support/runs.ts';
import { keyOf } from '../../test/support/signing.ts';
import { groundsOf } from './grounds.ts';
import { loadCoreRun } from './load.ts';
import { checkNotary } from './notary.ts';

const [BODY, STATEMENT] = ['capture/0001.response.body', 'capture/notary-1.sigstore.json'];
const CAPTURES = captureFiles([{ step: '01-get', body: '{"note":"a plain remark","live":false}' }]);
const [PASS_WHEN, PIN] = [[{ step: '01-get', path: '/live', equals: false }], 'a'.repeat(64)];
const PLAN = { target: 'acme', rubric: PIN, task: digestOfTask(PASS_WHEN) };
const TRUST = { notaries: [NOTARY.publicKey] };
const SEALING = { roles: { entry: 'entry.json' } };

const entry = (changes = {}) => ({
  'entry.json': JSON.stringify({
    ...{ slug: 'acme', target: 'acme.test', rubric: { sha256: PIN }, pass_when: PASS_WHEN },
    ...changes,
  }),
});
const SIGNED = { ...entry(), ...notarised(CAPTURES, { plan: PLAN }) };

const brief = ({ status, findings }) => [status, ...findings.map(({ code }) => code)].join(' ');
const load = async (source) => loadCoreRun(asBundle(source), {}, (text) => text);
const check = async (files, trust = TRUST, options = {}) =>
  checkNotary(await load(await sealFiles(files, { ...SEALING, ...options })), trust);

test('signed captures pass only for an auditor who trusts their notary', async () => {
  assert.equal(brief(await check(SIGNED)), 'pass');
  const untrusted = await check(SIGNED, {});
  assert.deepEqual([brief(untrusted), untrusted.required], ['unchecked', false]);
  assert.equal(brief(await check(SIGNED, { notaries: [keyOf('other').publicKey] })), 'fail notary.other-key');
});

test('a run with no statement is unchecked if a notary is asked for, and else has nothing to check', async () => {
  const stripped = await check(without(SIGNED, STATEMENT));
  assert.deepEqual([stripped.status, stripped.required], ['unchecked', true]);
  assert.equal(brief(await check(without(SIGNED, STATEMENT), {})), 'not-applicable');
});

test('a capture that is changed, dropped or added to fails, whoever the auditor trusts', async () => {
  const forgeries = [
    ...Object.keys(CAPTURES).flatMap((path) => [
      [{ ...SIGNED, [path]: `${SIGNED[path]} ` }, 'changed'],
      [without(SIGNED, path), 'dropped'],
    ]),
    [{ ...SIGNED, 'capture/0002.json': CAPTURES['capture/0001.json'] }, 'added'],
    [{ ...SIGNED, 'capture/0001.request.body': 'more' }, 'added'],
    [{ ...SIGNED, [STATEMENT]: SIGNED[STATEMENT].replace(/"sig":"(.)(.)/, '"sig":"$1$2$1$2') }, 'invalid'],
  ];
  for (const [files, code] of forgeries) {
    for (const trust of [TRUST, {}]) assert.equal(brief(await check(files, trust)), `fail notary.${code}`);
  }
});

test('a statement whose masks lie outside their file is invalid', async () => {
  const masks = [{ offset: 900, length: 5, replaces: 5, rule: 'any' }];
  const files = notarised(CAPTURES, { annotations: { [BODY]: { masks, original: { size: CAPTURES[BODY].length } } } });
  assert.equal(brief(await check(files)), 'fail notary.invalid');
});

test('each lifetime needs a statement of its own', async () => {
  const second = {
    'capture/session-2.json': CAPTURES['capture/session-1.json'],
    'capture/0002.json': captureFiles([{ session: 2 }])['capture/0001.json'],
  };
  assert.equal(brief(await check({ ...SIGNED, ...second })), 'unchecked notary.unsigned');
  assert.equal(brief(await check({ ...SIGNED, ...notarised(second, { session: 2, plan: PLAN }) })), 'pass');
});

test('a signed record that no check could read leaves the run unchecked', async () => {
  const run = await load(await sealFiles(SIGNED, SEALING));
  const crowdedOut = run.files.map((file) =>
    file.path === 'capture/0001.json' ? { ...file, bytes: undefined } : file,
  );
  assert.equal(brief(checkNotary({ ...run, files: crowdedOut }, TRUST)), 'unchecked notary.unread');
});

test('a run that departs from the plan fails', async () => {
  const under = async (changes, plan = PLAN) =>
    brief(await check({ ...entry(changes), ...notarised(CAPTURES, { plan }) }));
  assert.equal(await under({ rubric: { sha256: 'b'.repeat(64) } }), 'fail notary.rubric');
  assert.equal(await under({ pass_when: [{ ...PASS_WHEN[0], equals: true }] }), 'fail notary.task');
  assert.equal(await under({ pass_when: undefined }), 'fail notary.task');
  assert.equal(await under({}, { ...PLAN, profile: PIN }), 'fail notary.profile');
  assert.equal(await under({ slug: 'rival' }), 'fail notary.other-target');
  assert.equal(await under({ target: 'rival.test' }, { ...PLAN, target: null }), 'fail notary.other-target');
  assert.equal(await under({ pass_when: [{ equals: false, path: '/live', step: '01-get' }] }), 'pass');
  assert.equal(brief(await check(without(SIGNED, 'entry.json'), TRUST, { roles: {} })), 'unchecked');
});

test('the report says what was not fixed beforehand, and that the notary ended a probe', async () => {
  const result = await check({ ...entry(), ...notarised(CAPTURES, { stopped: 'it ran for too long' }) });
  assert.match(result.summary, /not fixed before the probe ran: the rubric and task$/);
  assert.equal(brief(result), 'pass notary.stopped notary.not-fixed');
});

test('a capture that is masked again or purged is unchecked, unless it was another file', async () => {
  const masking = { secrets: ['a plain remark'] };
  assert.equal(brief(await check(SIGNED, TRUST, masking)), 'unchecked notary.not-at-hand');
  const forged = { ...SIGNED, [BODY]: SIGNED[BODY].replace('false', 'true') };
  assert.equal(brief(await check(forged, TRUST, masking)), 'fail notary.changed');

  const source = await sealFiles(SIGNED, SEALING);
  const purged = {
    ...source,
    attachments: { corrections: [{ kind: 'purge', run: source.id, sha256: sha256(SIGNED[BODY]) }] },
    readUnverified: (file) => (file.path === BODY ? undefined : source.readUnverified(file)),
  };
  assert.equal(brief(checkNotary(await load(purged), TRUST)), 'unchecked notary.not-at-hand');
});

test("a notary's masks count as masks, and are not the operator's to prove", async () => {
  const body = '{"note":"a plain remark","pin":0,"live":false}';
  const original = { size: body.length + 5 };
  const masks = [{ offset: body.indexOf('0'), length: 1, replaces: 6, rule: 'any' }];
  const files = {
    ...entry({ pass_when: [{ step: '01-get', path: '/pin', equals: 123456 }, ...PASS_WHEN] }),
    ...notarised(captureFiles([{ step: '01-get', body, kept: original }]), {
      annotations: { [BODY]: { masks, original } },
    }),
  };
  for (const secrets of [[], ['a plain remark']]) {
    const options = { ...SEALING, secrets };
    for (const run of [await loadFiles(files, options), await load(await sealFiles(files, options))]) {
      assert.deepEqual(
        groundsOf(run).passWhen.map(({ result }) => result),
        ['unchecked', 'true'],
      );
    }
  }
  const originals = new Map(Object.entries(files).map(([path, text]) => [path, contentOf(Buffer.from(text))]));
  assert.equal(checkOf(await auditFiles(files, { ...SEALING, originals }), 'redaction').status, 'pass');
});
