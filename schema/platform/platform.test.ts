import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { platform as browser } from './browser.ts';
import { platform as node } from './node.ts';

test('a browser hashes, decodes and signs exactly as Node does', () => {
  const property = fc.property(
    fc.uint8Array({ maxLength: 20_000, size: 'max' }),
    fc.uint8Array({ minLength: 32, maxLength: 32 }),
    (bytes, seed) => {
      const results = [browser, node].map((platform) => {
        const hasher = platform.createSha256();
        hasher.update(bytes.subarray(0, 7));
        hasher.update(bytes.subarray(7));
        const [key, signature] = [platform.ed25519PublicKey(seed), platform.signEd25519(seed, bytes)];
        assert.equal(hasher.hex(), platform.sha256Hex(bytes));
        assert.equal(platform.verifyEd25519(key, bytes, signature), true);
        assert.equal(platform.verifyEd25519(key, Uint8Array.of(...bytes, 0), signature), false);
        assert.equal(platform.verifyEd25519(key.subarray(1), bytes, signature), false);
        assert.equal(platform.hex(platform.sha256(bytes)), platform.sha256Hex(bytes));
        return [
          platform.hex(bytes.subarray(3, -3)),
          platform.sha256Hex(bytes),
          platform.latin1(bytes),
          [...key],
          [...signature],
        ];
      });
      assert.deepEqual(results[0], results[1]);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 10 });
});
