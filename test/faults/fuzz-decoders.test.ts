import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { collect, contentOf } from '../../schema/bytes.ts';
import { KnownSecrets } from '../../secrets/known.ts';
import { redactRun } from '../../secrets/redact-run.ts';
import { SecretScanner } from '../../secrets/scan.ts';
import { createRandom } from '../support/runs.ts';
import { fuzz } from './fuzzing.ts';

const secret = createRandom('decoders').alnum(32);
const text = JSON.stringify({ id: 7, api_key: secret, url: `https://a.test/claim/${secret}` });
const escaped = (spell) => text.replace(/[\da-f]/g, (character) => spell(character.charCodeAt(0).toString(16)));

const SAMPLES = [
  text,
  JSON.stringify({ body: text }),
  Buffer.from(`\ufeff${text}`, 'utf16le'),
  gzipSync(text),
  zipSync({ 'a.json': Buffer.from(text) }, { mtime: '2026-01-01' }),
  `data: ${Buffer.from(text).toString('base64').replace(/.{40}/g, '$&\n')}`,
  gzipSync(text).toString('base64'),
  escaped((hex) => `%${hex}`),
  escaped((hex) => `&#x${hex};`),
  escaped((hex) => `\\u00${hex}`),
  `\x1b[1mAPI key:\x1b[0m \x1b[32m${secret}\x1b[0m\n| name | token |\n|---|---|\n| a | ${secret} |\n`,
];

fuzz('whatever is stored of an encoded file scans clean, and does not hold the known value', SAMPLES, async (bytes) => {
  const raw = [{ path: 'capture', content: contentOf(bytes), pinned: false }];
  const [file] = (await redactRun(raw, new KnownSecrets([secret]), new Set())).files;
  if (file.kind === 'withheld') return;
  const stored = Buffer.from(await collect(file.content.chunks()));
  const scanner = new SecretScanner(file.path, new KnownSecrets());
  scanner.push(stored);
  assert.deepEqual(
    scanner.finish().findings.filter(({ severity }) => severity === 'error'),
    [],
  );
  assert.ok(!stored.includes(secret));
});
