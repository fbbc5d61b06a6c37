import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { collect } from '../../schema/bytes.ts';
import { writeBundle } from '../../store/bundle/write.ts';
import { requireSigningKey } from '../../store/keys.ts';
import { openDestination } from '../../store/remote/open.ts';
import { stamp, startAuthority } from '../../test/support/authority.ts';
import { scratch } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { checkOf, FORMAT_1, honest, sealFiles, withManifest } from '../../test/support/runs.ts';
import { serve } from '../../test/support/servers.ts';
import { publishing, tiny } from '../../test/support/sites.ts';
import { cosignerOf, startWitness } from '../../test/support/witness.ts';
import { audit } from '../audit.ts';
import { signedCheckpoint } from '../checkpoint.ts';
import { exportBundle } from '../export.ts';
import { importBundles } from '../import.ts';
import { listRuns } from '../list.ts';
import { Upload } from '../publish/upload.ts';

const [EARLY, LATE] = ['2030-01-01T00:00:00Z', '2031-01-01T00:00:00Z'];

async function setUp(t, ...runs) {
  const publisher = publishing(await createPublisher(...runs));
  const { store, sign, keys } = publisher;
  const { verifierKey, origin } = await signedCheckpoint({ store, sign });
  const [authority, witness] = [await startAuthority(t, EARLY), await startWitness(t, 'w.example', verifierKey)];
  writeFileSync(publisher.path('root.pem'), authority.root.pem);
  const trust = { keys, origin, tsaRoots: [publisher.path('root.pem')], witnesses: [witness.key] };
  return {
    ...publisher,
    authority,
    witness,
    both: { tsa: authority.url, witnesses: [witness.url] },
    export: (run, name, options) => exportBundle(run, publisher.path(name), { store, sign, force: true, ...options }),
    timeOf: async (run, options) => checkOf(await audit(run, { ...trust, ...options }), 'time'),
  };
}

test('a bundle carries both, through an import and out again', async (t) => {
  const { runs, both, path, timeOf, export: write } = await setUp(t, tiny(1), tiny(2));
  const { file, timestamps, cosignatures } = await write(runs[0], 'a.car', both);
  assert.deepEqual([timestamps, cosignatures], [1, 1]);
  const summary = `sealed no later than ${EARLY}, says Test Authority; cosigned by 1 of your 1 witness`;
  assert.equal((await timeOf(file)).summary, summary);
  assert.equal((await timeOf(file, { core: true })).summary, summary);

  const store = join(scratch(), 'store');
  await importBundles([file], { store });
  assert.equal((await timeOf(runs[0], { store })).summary, summary);
  await exportBundle(runs[0], path('again.car'), { store, sign: false });
  assert.deepEqual(readFileSync(path('again.car')), readFileSync(file));
});

test('a later import adds a timestamp or cosignature, and never takes one away', async (t) => {
  const { runs, both, timeOf, export: write } = await setUp(t, tiny(1));
  const [bare, endorsed] = [await write(runs[0], 'bare.car'), await write(runs[0], 'endorsed.car', both)];
  const store = join(scratch(), 'store');
  const statuses = [];
  for (const { file } of [bare, endorsed, bare]) {
    await importBundles([file], { store });
    statuses.push((await timeOf(runs[0], { store })).status);
  }
  assert.deepEqual(statuses, ['fail', 'pass', 'pass']);
});

test('signing again keeps the earliest token, and a later run gets none of it', async (t) => {
  const { runs, store, sign, add, authority, both, timeOf, export: write } = await setUp(t, tiny(1));
  await signedCheckpoint({ store, sign, tsa: authority.url });
  const later = await add(tiny(2));
  assert.equal((await write(later, 'none.car')).timestamps, 0);
  authority.time = LATE;
  assert.match((await timeOf((await write(runs[0], 'a.car', both)).file)).summary, new RegExp(EARLY));
  assert.match((await timeOf((await write(later, 'b.car', both)).file)).summary, new RegExp(LATE));
  assert.equal(authority.asked, 2);
});

test('a format 1 bundle is the same with and without them', async (t) => {
  const { store, both, path, export: write } = await setUp(t, tiny(1));
  const old = withManifest(await sealFiles(tiny(2)), FORMAT_1);
  writeFileSync(path('old.car'), await collect(writeBundle(old)));
  await importBundles([path('old.car')], { store });
  const [bare, asked] = [await write(old.id, 'bare.car'), await write(old.id, 'asked.car', both)];
  assert.deepEqual(readFileSync(asked.file), readFileSync(bare.file));
  assert.match(asked.notes.join(), /format 1 bundle cannot carry a timestamp/);
});

test('a witness cosigns growth, and its word of a fork or a rollback stops everything', async (t) => {
  const publisher = await setUp(t, tiny(1));
  const witnesses = [publisher.witness.url];
  const cosign = ({ store, sign }) => signedCheckpoint({ store, sign, witnesses, quorum: 1 });
  const fork = publishing(publisher.fork());
  for (const seed of [2, 3]) {
    await publisher.add(tiny(seed));
    assert.match((await cosign(publisher)).checkpoint, /\n— w\.example \S+\n$/);
  }
  // The copy is shorter, then as long, then longer.
  for (const seed of [12, 13, 14]) {
    await fork.add(tiny(seed));
    await assert.rejects(fork.publish({ witnesses }), { code: 'untrusted', message: /reports a fork.* at 3 entries/ });
  }
  assert.equal(existsSync(fork.at('checkpoint')), false);
});

test('a witness that is down, or does not know the log, stops only a quorum', async (t) => {
  const { publish, witness, at, runs, timeOf } = await setUp(t, tiny(1));
  const witnesses = [witness.url, (await startWitness(t, 'stranger.example')).url];
  witness.down = true;
  await assert.rejects(publish({ witnesses, quorum: 1 }), {
    code: 'network',
    message: /quorum is 1/,
    hint: /probeseal\/\w+\+/,
  });
  assert.equal(existsSync(at('checkpoint')), false);
  const { notes } = await publish({ witnesses });
  assert.match(notes.join('\n'), /^no cosignature from .*\nno cosignature from .*does not know this log/);

  witness.down = false;
  await publish({ witnesses, quorum: 1 });
  assert.equal((await timeOf(at(`runs/${runs[0]}.car`), { tsaRoots: undefined })).status, 'pass');
  await assert.rejects(publish({ witnesses: [witness.url, `${witness.url}/`], quorum: 2 }), { code: 'usage' });
});

test('an authority that fails, or replays an answer, stops the signing', async (t) => {
  const { runs, store, sign, authority, path, export: write } = await setUp(t, tiny(1));
  const text = (await signedCheckpoint({ store, sign })).checkpoint.replace(/\n—.*\n/, '');
  const answers = [
    [404, '', /answered 404/],
    [200, '<html>', /not a valid timestamp/],
    [200, await stamp([authority.signer], text, EARLY), /another request/],
  ];
  for (const [status, body, message] of answers) {
    const tsa = await serve(t, (_, response) => response.writeHead(status).end(body));
    await assert.rejects(write(runs[0], 'a.car', { tsa }), { code: 'network', message });
  }
  assert.equal(existsSync(path('a.car')), false);
});

test('a site keeps its cosignatures while nothing is new, and a mirror gets them', async (t) => {
  const { publish, pull, mirror, add, both, at, text, runs, timeOf } = await setUp(t, tiny(1));
  await publish(both);
  assert.ok(existsSync(at('timestamps/1.tsr')));
  appendFileSync(at('checkpoint'), cosignerOf('added.example').cosign(text('checkpoint').replace(/\n—.*/s, '')));
  const cosigned = text('checkpoint');
  assert.match(cosigned, /w\.example.*\n.*added\.example/);
  for (const options of [{}, both]) assert.deepEqual((await publish(options)).uploaded, []);
  await publish({ all: true });
  assert.equal(text('checkpoint'), cosigned);

  await pull();
  assert.equal((await timeOf(runs[0], { store: mirror })).status, 'pass');
  await add(tiny(2));
  assert.equal((await publish(both)).runs.length, 1);
  assert.doesNotMatch(text('checkpoint'), /added\.example/);
});

test('a site has the partial tiles of each checkpoint that others may hold', async (t) => {
  const { publish, add, open, store, sign, site, both, at } = await setUp(t, tiny(1));
  await publish();
  await add(tiny(2));
  await signedCheckpoint({ store, sign, ...both });
  await add(tiny(3));
  await open(async (opened) => {
    const cutOff = await Upload.prepare({
      store: opened,
      remote: openDestination(site),
      key: requireSigningKey(sign, ''),
      all: false,
    });
    await cutOff.claim.take();
  });
  await add(tiny(4));
  await publish();
  for (const width of [1, 2, 3, 4]) {
    assert.equal(readFileSync(at(`tile/0/000.p/${width}`)).length, 32 * width);
    assert.ok(existsSync(at(`tile/entries/000.p/${width}`)));
  }
});

test("pull holds a site's checkpoint to the trust file's witnesses", async (t) => {
  const { publish, pull, witness, path } = await setUp(t, tiny(1));
  writeFileSync(path('trust.yaml'), `keys: [publisher.pub]\nwitnesses:\n  - ${witness.key}\n`);
  const options = { keys: undefined, trust: path('trust.yaml') };
  await publish();
  await assert.rejects(pull(options), { code: 'untrusted', message: /not cosigned by w\.example/ });
  await publish({ witnesses: [witness.url] });
  assert.equal((await pull(options)).runs.length, 1);
  await assert.rejects(pull({ keys: undefined }), { code: 'usage' });
});

test('import refuses a bundle that does not fit the trust file, and its index depends on no third party', async (t) => {
  const { runs, both, witness, path, export: write } = await setUp(t, honest());
  const store = scratch();
  const under = async (lines, bundle) => {
    writeFileSync(path('trust.yaml'), lines.join('\n'));
    const {
      runs: [run],
      refused,
    } = await importBundles([path(bundle)], { store, trust: path('trust.yaml') });
    return run?.outcome ?? refused[0].error.details.join();
  };
  const [keys, witnesses] = ['keys: [publisher.pub]', `witnesses: ["${witness.key}"]`];
  await write(runs[0], 'unsigned.car', { sign: false });
  await write(runs[0], 'signed.car');
  await write(runs[0], 'cosigned.car', { witnesses: both.witnesses });
  writeFileSync(path('old.car'), await collect(writeBundle(withManifest(await sealFiles(tiny(1)), FORMAT_1))));

  assert.match(await under([keys], 'unsigned.car'), /not signed|no signature/);
  assert.match(await under([keys, 'origin: another'], 'signed.car'), /another log/);
  assert.match(await under([keys, witnesses], 'signed.car'), /0 of the 1 cosignatures/);
  assert.match(await under([witnesses], 'old.car'), /format 1/);
  assert.equal(await under([keys, witnesses, 'tsa_roots: [root.pem]'], 'cosigned.car'), 'failed');
  assert.equal((await listRuns({ store }))[0].outcome, 'verified');
  assert.equal(await under([keys, 'require: notarised'], 'cosigned.car'), 'incomplete');
  assert.equal(await under([keys, witnesses], 'cosigned.car'), 'verified');
});

test('a damaged answer in the store is never carried, and is asked for again', async (t) => {
  const { runs, both, tamper, timeOf, export: write } = await setUp(t, tiny(1));
  await write(runs[0], 'a.car', both);
  tamper('UPDATE endorsements SET answer = substr(answer, 2)');
  assert.equal((await write(runs[0], 'b.car')).timestamps, 0);
  assert.equal((await timeOf((await write(runs[0], 'c.car', both)).file)).status, 'pass');
});
