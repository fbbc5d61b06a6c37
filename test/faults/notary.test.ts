// A notary in a process of its own, full of probes, and killed among them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { listenOn } from '../../recorder/listen.ts';
import { startRelay } from '../../recorder/notary/relay.ts';
import { loadPublicKey } from '../../store/keys.ts';
import { BIN, cleanEnv, scratch, shellIn } from '../support/cli.ts';
import { OPEN_PLAN } from '../support/notary.ts';
import { capturesIn, clientsOf, target, targetCa } from '../support/proxy.ts';
import { effort } from './effort.ts';

const [cwd, token] = [scratch(), randomBytes(16).toString('hex')];
const api = await target(({ url }, response) => response.end(url));
shellIn(cwd)('keygen', '-o', 'notary');
writeFileSync(join(cwd, 'target.pem'), targetCa.certificate);
const publicKey = loadPublicKey(join(cwd, 'notary.pub'));

async function startNotary(context, state) {
  const flags = `--sign notary.key --listen 0 --state ${state} --allow-private --upstream-ca target.pem --json`;
  const child = spawn(process.execPath, [BIN, 'notary', ...flags.split(' ')], {
    cwd,
    env: cleanEnv({ PROBESEAL_NOTARY_TOKEN: token }),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  context.after(() => child.kill());
  const url = new URL(JSON.parse(await once(child.stdout, 'data')).address);

  async function begin() {
    const [folder, plan] = [scratch(), { ...OPEN_PLAN, allowlist: [api.host] }];
    const log = join(folder, 'egress.log');
    const relay = await startRelay({ url, token, publicKey, plan, credentials: [], spendCap: '0', folder, log });
    const listener = await listenOn('0');
    relay.serve(listener.unref());
    return { ...relay, ...clientsOf(listener.address().port, relay.trust.certificates), folder };
  }
  return { child, begin, beginMany: (length) => Promise.all(Array.from({ length }, begin)) };
}

const numbersOf = (summaries) => summaries.flatMap(({ notarised }) => notarised?.numbers[0]?.number ?? []);

test('50 probes at once each get their own captures and number, and the next is refused', async (context) => {
  const notary = await startNotary(context, 'crowd');
  const probes = await notary.beginMany(50);
  await assert.rejects(notary.begin(), { code: 'busy' });
  await Promise.all(probes.map((probe, at) => probe.ask(`${api.url}/${at}`)));
  const numbers = numbersOf(await Promise.all(probes.map((probe) => probe.close())));
  assert.deepEqual(
    numbers.sort((a, b) => a - b),
    probes.map((_, at) => at + 1),
  );
  assert.deepEqual(
    probes.map(({ folder }) => capturesIn(folder).map(({ received }) => String(received))),
    probes.map((_, at) => [`/${at}`]),
  );
});

test('after kill -9, no number of a probe that reached the target is given again', async (context) => {
  const [before, signed] = [api.seen.length, []];
  for (let round = 0; round < effort(40, 4); round++) {
    const notary = await startNotary(context, 'killed');
    assert.deepEqual(readdirSync(join(cwd, 'killed/raw-captures')), []);
    const [first, ...others] = await notary.beginMany(5);
    await first.ask(`${api.url}/first`);
    const [number] = numbersOf([await first.close()]);
    assert.ok(number >= api.seen.length - before && signed.every((earlier) => earlier < number));

    // Each round is cut off at a later point, while the other probes take their numbers or are signed.
    const asked = others.map((probe) => probe.ask(`${api.url}/other`).catch(() => {}));
    const closed = others.map((probe, at) => asked[at].then(() => probe.close()));
    await [...asked, ...closed][(round * 3) % 8];
    notary.child.kill('SIGKILL');
    const [summaries] = await Promise.all([Promise.all(closed), once(notary.child, 'exit')]);
    for (const { notarised, failure } of summaries) assert.ok(notarised ?? /nothing was signed/.test(failure.message));
    signed.push(number, ...numbersOf(summaries));
  }
  assert.equal(new Set(signed).size, signed.length);
});
