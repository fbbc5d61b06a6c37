// Many operators in one process, since as many commands would take gigabytes. Run it with tsx.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { listenOn } from '../recorder/listen.ts';
import { startRelay } from '../recorder/notary/relay.ts';
import { readProxyFlags } from '../recorder/proxy/settings.ts';

const [address, url, count] = process.argv.slice(2);

async function begin(folder) {
  const flags = { allow: ['127.0.0.1'], capture: true, spendCap: '0', output: folder };
  const { notary, capture } = readProxyFlags({ ...flags, notary: address, notaryKey: 'notary.pub' });
  mkdirSync(folder, { recursive: true });
  const relay = await startRelay({ ...notary, ...capture, folder, log: join(folder, 'egress.log') });
  const [listener, ca] = [await listenOn('0'), join(folder, 'ca.pem')];
  relay.serve(listener);
  writeFileSync(ca, relay.trust.certificates);
  const curl = ['-qsSf', '--noproxy', '', '-x', `http://127.0.0.1:${listener.address().port}`, '--cacert', ca];
  return { probe: () => promisify(execFile)('curl', [...curl, '-o', '/dev/null', url]), close: relay.close };
}

const operators = await Promise.all(Array.from({ length: Number(count) }, (_, at) => begin(`probes/${at}`)));
await Promise.all(operators.map(({ probe }) => probe()));
for (const { failure } of await Promise.all(operators.map(({ close }) => close()))) if (failure) throw failure;
