// Plants secrets in runs, in random encodings, and looks for them in everything that the built command leaves behind.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { scratch, shellIn } from './support/cli.ts';
import { FILE_ENCODINGS, TEXT_ENCODINGS } from './support/encodings.ts';
import { buildRun, createRandom, edit, writeRun } from './support/runs.ts';
import { b64 } from './support/secrets.ts';

const PIECE = 12;
const piecesOf = (bytes, size) =>
  Array.from({ length: bytes.length - size + 1 }, (_, at) => bytes.subarray(at, at + size));

/** Traces of a value that owe nothing to the product's own decoders. */
const tracesOf = (value) =>
  [value, Buffer.from(value).toString('hex'), ...[0, 1, 2].map((skip) => b64(value.slice(skip)).slice(0, -4))].flatMap(
    (text) => [
      ...piecesOf(Buffer.from(text), text === value ? PIECE : 2 * PIECE),
      Buffer.from(text.slice(-PIECE), 'utf16le'),
    ],
  );

/** The names and bytes of everything in a folder, but for the operator's own files. */
const leftIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => [entry, join(entry.parentPath, entry.name)])
    .filter(([, path]) => !path.startsWith(join(folder, 'raw')))
    .flatMap(([entry, path]) => [Buffer.from(path), ...(entry.isFile() ? [readFileSync(path)] : [])]);

function workspace(files, env = {}) {
  const cwd = scratch();
  mkdirSync(join(cwd, 'tmp'));
  writeRun(join(cwd, 'raw'), files);
  return { cwd, run: shellIn(cwd, { TMPDIR: join(cwd, 'tmp'), ...env }) };
}

function assertNoTrace(traces, cwd, results) {
  const left = Buffer.concat([...leftIn(cwd), ...results.map(({ stdout, stderr }) => Buffer.from(stdout + stderr))]);
  for (const trace of traces) assert.ok(!left.includes(trace), `found ${trace}`);
}

const plant = fc.record({
  which: fc.nat(3),
  text: fc.constantFrom(...Object.keys(TEXT_ENCODINGS)),
  file: fc.constantFrom(...Object.keys(FILE_ENCODINGS)),
  named: fc.boolean(),
});

test('no planted secret reaches the store, a bundle, a checkout, a temporary file or any output', () => {
  fc.assert(
    fc.property(fc.nat(), fc.array(plant, { minLength: 30, maxLength: 30 }), (seed, plants) => {
      const { files, secrets } = buildRun(seed);
      const wallet = createRandom(seed).hex(64);
      const values = [secrets.key.slice(-32), secrets.cookie, secrets.claim, wallet];
      const planted = plants.map(({ which, text, file, named }, index) => [
        `notes/note${index}${named ? `-${values[which]}` : ''}`,
        FILE_ENCODINGS[file](TEXT_ENCODINGS[text](`then it printed ${values[which]} again`)),
      ]);
      // A file this large is stored through a temporary file.
      const large = `${'a line of no interest\n'.repeat(50_000)}${values.join('\n')}`;
      const { cwd, run } = workspace(
        { ...files, ...Object.fromEntries(planted), large },
        { PROBE_WALLET_KEY: `0x${wallet}` },
      );
      const results = [
        run('scan', 'raw'),
        run('archive', 'raw'),
        run('audit', 'quillbase@latest', '--originals', 'raw', '--json'),
        run('export', 'quillbase@latest', '-o', 'run.car'),
        run('checkout', 'run.car', 'out'),
      ];
      assert.deepEqual(
        results.map(({ status }) => status),
        [1, 0, 0, 0, 0],
        results.map(({ stderr }) => stderr).join(),
      );
      const withheld = results[2].stdout.match(/integrity\.withheld/g) ?? [];
      assert.equal(readdirSync(join(cwd, 'out/notes')).length + withheld.length, plants.length);
      // No planted file may survive as it was, whatever hides the value in it.
      assertNoTrace([...values.flatMap(tracesOf), ...planted.map(([, bytes]) => bytes)], cwd, results);
    }),
    { seed: 1, numRuns: 2, endOnFailure: true },
  );
});

test('a leak in the transcript refuses the archive, stores nothing, and says where it is and what to do', () => {
  const { files, secrets } = buildRun(1);
  const { cwd, run } = workspace(
    edit(files, 'transcript.md', '\n\n', `\n\nIt printed ${b64(secrets.cookie)} there.\n\n`),
  );
  const refusal = run('archive', 'raw');
  assert.equal(refusal.status, 1);
  assert.match(refusal.stderr, /transcript\.md:3\b[\s\S]*probeseal redact/);
  assert.deepEqual(readdirSync(cwd).sort(), ['raw', 'tmp']);
  assertNoTrace(tracesOf(secrets.cookie), cwd, [refusal, run('audit', 'raw')]);
});
