import { createHash, createPrivateKey, createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto';
import type { Platform } from './contract.ts';

declare const WebAssembly: {
  readonly Module: new (bytes: Uint8Array) => object;
  readonly Instance: new (module: object) => { readonly exports: unknown };
};

/** The DER that precedes a raw Ed25519 key (RFC 8410, sections 4 and 7). */
const SPKI_PREFIX = Buffer.from('302a300506032b6570032100', 'hex');
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** Node keeps a longer string outside V8's heap, where a stream of them piles up to 64 MB before any is collected. */
const LONGEST_IN_HEAP = 1_030_000;
/**
 * A large file is kept outside the heap all the same, because V8 lets garbage grow to several times what its heap
 * holds.
 */
const WHOLE_FILE = 2 ** 23;

/** The same memory, not a copy. */
const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

const privateKeyOf = (seed: Uint8Array): KeyObject =>
  createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: 'der', type: 'pkcs8' });

export const platform: Platform = {
  sha256: (bytes) => hash('sha256', bytes, 'buffer'),
  sha256Hex: (bytes) => hash('sha256', bytes, 'hex'),
  createSha256() {
    const state = createHash('sha256');
    return { update: (bytes) => void state.update(bytes), hex: () => state.digest('hex') };
  },
  hex: (bytes) => bufferOf(bytes).toString('hex'),
  latin1(bytes) {
    const buffer = bufferOf(bytes);
    if (buffer.length > WHOLE_FILE) return buffer.toString('latin1');
    let text = '';
    for (let at = 0; at < buffer.length; at += LONGEST_IN_HEAP)
      text += buffer.toString('latin1', at, at + LONGEST_IN_HEAP);
    return text;
  },
  fromLatin1: (text) => Buffer.from(text, 'latin1'),
  writeLatin1: (text, target, offset) =>
    void Buffer.from(target.buffer, target.byteOffset).write(text, offset, 'latin1'),
  instantiate(base64) {
    // It is absent under --jitless, and its memory needs more addresses than `ulimit -v` may allow.
    try {
      return new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(base64, 'base64'))).exports;
    } catch {
      return undefined;
    }
  },
  unbrotli(bytes, maxOutputLength) {
    try {
      const options = { maxOutputLength, info: true };
      // With `info`, the result is not the Buffer that the types say.
      const result: unknown = process.getBuiltinModule('node:zlib').brotliDecompressSync(bytes, options);
      const { buffer, engine } = result as { buffer: Uint8Array; engine: { bytesWritten: number } };
      return { plain: buffer, used: engine.bytesWritten };
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? 'too-large' : undefined;
    }
  },
  verifyEd25519(publicKey, message, signature) {
    try {
      const key = createPublicKey({ key: Buffer.concat([SPKI_PREFIX, publicKey]), format: 'der', type: 'spki' });
      return verify(null, message, key, signature);
    } catch {
      return false;
    }
  },
  signEd25519: (seed, message) => sign(null, message, privateKeyOf(seed)),
  ed25519PublicKey: (seed) =>
    createPublicKey(privateKeyOf(seed)).export({ format: 'der', type: 'spki' }).subarray(SPKI_PREFIX.length),
};
