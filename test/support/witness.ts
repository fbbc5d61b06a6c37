// A witness, written from c2sp.org/tlog-witness and c2sp.org/tlog-cosignature. It shares no code with the product.
import { createHash, createPublicKey, generateKeyPairSync, sign, verify } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { serve } from './servers.ts';

const sha256 = (...parts) =>
  createHash('sha256')
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();
const parent = (left, right) => sha256([1], left, right);

/** RFC 9162, section 2.1.4.2. */
function isConsistent(old, now, proof) {
  if (old.size === 0) return proof.length === 0;
  if (old.size === now.size) return proof.length === 0 && old.root.equals(now.root);
  const [first, ...rest] = old.size & (old.size - 1) ? proof : [old.root, ...proof];
  let [f, s, oldRoot, newRoot] = [old.size - 1, now.size - 1, first, first];
  while (f & 1) [f, s] = [f >> 1, s >> 1];
  for (const hash of rest) {
    if (s === 0) return false;
    if (f & 1 || f === s) {
      [oldRoot, newRoot] = [parent(hash, oldRoot), parent(hash, newRoot)];
      while (f !== 0 && !(f & 1)) [f, s] = [f >> 1, s >> 1];
    } else newRoot = parent(newRoot, hash);
    [f, s] = [f >> 1, s >> 1];
  }
  return s === 0 && oldRoot?.equals(old.root) && newRoot.equals(now.root);
}

function isSigned(body, signatures, verifierKey) {
  const [, name, id, encoded] = /^([^+]+)\+(.{8})\+(.+)$/.exec(verifierKey);
  const x = Buffer.from(encoded, 'base64').subarray(1).toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return signatures.split('\n').some((line) => {
    const bytes = Buffer.from(line.split(' ')[2] ?? '', 'base64');
    return (
      line.startsWith(`— ${name} `) &&
      bytes.toString('hex', 0, 4) === id &&
      verify(null, Buffer.from(body), key, bytes.subarray(4))
    );
  });
}

export function cosignerOf(name) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const raw = Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url');
  const typed = Buffer.concat([Buffer.of(4), raw]);
  const id = sha256(`${name}\n`, typed).subarray(0, 4);
  return {
    name,
    publicKey: raw,
    key: `${name}+${id.toString('hex')}+${typed.toString('base64')}`,
    cosign(body, seconds = Math.floor(Date.now() / 1000)) {
      const time = Buffer.alloc(8);
      time.writeBigUInt64BE(BigInt(seconds));
      const signature = sign(null, Buffer.from(`cosignature/v1\ntime ${seconds}\n${body}`), privateKey);
      return `— ${name} ${Buffer.concat([id, time, signature]).toString('base64')}\n`;
    },
  };
}

/** Serves the logs with these verifier keys until the test ends. Setting `down` makes it drop every connection. */
export async function startWitness(t, name, ...logs) {
  const witness = { ...cosignerOf(name), down: false, url: '' };
  const latest = new Map();

  function add(request) {
    const [head, lines, signatures] = request.split('\n\n');
    const [oldLine, ...proof] = head.split('\n');
    const [origin, size, root] = lines.split('\n');
    const [body, old] = [`${lines}\n`, Number(/^old (0|[1-9]\d*)$/.exec(oldLine)?.[1])];
    const now = { size: Number(size), root: Buffer.from(root, 'base64') };
    const key = logs.find((log) => log.startsWith(`${origin}+`));
    if (!key) return [404, 'unknown log\n'];
    if (!isSigned(body, signatures, key)) return [403, 'invalid signature\n'];
    if (!(old <= now.size)) return [400, 'invalid old size\n'];
    const known = latest.get(origin) ?? { size: 0 };
    if (old !== known.size) return [409, `${known.size}\n`, { 'content-type': 'text/x.tlog.size' }];
    if (old === now.size && !known.root.equals(now.root)) return [409, 'another root\n'];
    if (
      !isConsistent(
        known,
        now,
        proof.map((hash) => Buffer.from(hash, 'base64')),
      )
    )
      return [422, 'bad proof\n'];
    latest.set(origin, now);
    return [200, witness.cosign(body)];
  }

  const address = await serve(t, async (request, response) => {
    if (witness.down) return request.destroy();
    const isCall = request.method === 'POST' && request.url === '/w/add-checkpoint';
    const [status, body, headers] = isCall ? add(await text(request)) : [405, ''];
    return response.writeHead(status, headers).end(body);
  });
  witness.url = `${address}/w`;
  return witness;
}
