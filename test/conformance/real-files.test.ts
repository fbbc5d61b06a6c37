// Seals real files that hold no secret, taken from the installed packages and the system, and counts the harm done.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { loadRun } from '../../evidence/load.ts';
import { refuseSecrets } from '../../operations/common/refusals.ts';
import { SHARED } from '../support/cli.ts';
import { sealFiles, sha256 } from '../support/runs.ts';

const PACKAGES = fileURLToPath(new URL('../../node_modules', import.meta.url));
const FOLDERS = [PACKAGES, '/usr/share/doc', '/usr/share/man', '/usr/share/javascript', '/usr/bin'];
const LARGEST = 2 ** 20;
const FILES_OF_A_RUN = 100;

/** A kind of file, how its path reads, and the most to take. A file is of the first kind that fits. */
const KINDS = [
  ['programs', /^\/usr\/bin\/|\.(?:wasm|node)$/, 150],
  ['archives', /\.(?:gz|tgz|zip|jar)$/, 200],
  ['READMEs and docs pages', /\.(?:md|html|txt|rst)$|\/(?:README|NEWS|copyright)$/, 350],
  ['minified scripts and stylesheets', /[.-]min\.\w+$|\/assets\/.*\.js$|\.css$/, 50],
  ['source maps', /\.map$/, 150],
  ['data', /\.(?:json|ya?ml|xml|svg)$/, 150],
  ['source code', /\.(?:[cm]?js|ts|[ch]|py)$/, 350],
];

/** Files that do hold a credential, as an example. Masking those is right. */
const EXAMPLE_CREDENTIALS = [
  /\/@scure\/bip39\/(?:README\.md|(?:src\/)?index\.)/, // BIP-39's test phrases
  /\/@noble\/curves\/README\.md$/, // a secret key in hex
  /\/@noble\/hashes\/(?:src\/)?argon2\./, // a password and a salt
  /\/simple-get\/README\.md$/, // a password
  /\/libxmlsec1[\w-]*\/examples\//, // private and encrypted keys
];

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** The same files on each run, in an order that owes nothing to their names. */
function sample() {
  const paths = FOLDERS.filter((folder) => existsSync(folder)).flatMap(filesIn);
  const ranks = new Map(paths.map((path) => [path, sha256(path.replace(PACKAGES, ''))]));
  const shuffled = paths.sort((a, b) => (ranks.get(a) < ranks.get(b) ? -1 : 1));
  const kindOf = (path) => KINDS.find(([, pattern]) => pattern.test(path));
  return KINDS.map((kind) => {
    const fitting = shuffled.filter((path) => kindOf(path) === kind && statSync(path).size <= LARGEST);
    return [kind[0], fitting.slice(0, kind[2])];
  });
}

test('of 1,000 real files and more, at most 0.5% are masked or withheld, and no transcript is refused', async (t) => {
  const kinds = sample();
  for (const [kind, paths] of kinds) assert.ok(paths.length >= 10, `too few ${kind} are installed`);
  const paths = kinds.flatMap(([, some]) => some);
  assert.ok(paths.length >= 1000);

  const transcripts = ['stripe', 'porkbun'].map((name) => readFileSync(join(SHARED, `corpus/transcripts/${name}.md`)));
  const runs = Math.ceil(paths.length / FILES_OF_A_RUN);
  const harmed = [];
  for (let number = 0; number < runs; number++) {
    // Each run has files of every kind, so that a guess in one could spread to the others.
    const taken = paths.filter((_, index) => index % runs === number);
    const sources = new Map(taken.map((path, index) => [`files/${index}/${path.split('/').at(-1)}`, path]));
    const files = Object.fromEntries([...sources].map(([name, path]) => [name, readFileSync(path)]));
    const source = await sealFiles(
      { 'transcript.md': transcripts[number % 2], ...files },
      { roles: { transcript: 'transcript.md' } },
    );
    const run = await loadRun(source);
    refuseSecrets(run);
    const intact = new Set(run.manifest.files.filter(({ masks }) => !masks).map(({ path }) => path));
    harmed.push(...[...sources].filter(([name]) => !intact.has(name)).map(([, path]) => path));
  }

  const wrongly = harmed.filter((path) => !EXAMPLE_CREDENTIALS.some((example) => example.test(path)));
  t.diagnostic(kinds.map(([kind, some]) => `${some.length} ${kind}`).join(', '));
  t.diagnostic(`${paths.length} files; ${harmed.length - wrongly.length} hold examples; harmed: ${wrongly.join(' ')}`);
  assert.ok(wrongly.length <= 0.005 * paths.length, wrongly.join('\n'));
});
