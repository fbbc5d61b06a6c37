import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { test } from 'node:test';
import { filesUnder, root, SOURCE_FOLDERS } from '../../scripts/files.mjs';

/** Each folder may import from itself and from those before it. */
const ORDER = ['schema', 'rubric', 'verifiers/core', 'secrets', 'evidence', 'verifiers', 'diff', 'store', 'operations'];
const RANK = { ...Object.fromEntries(ORDER.map((folder, rank) => [folder, rank])), recorder: 9, viewer: 9, cli: 10 };
const PURE = ORDER.slice(0, ORDER.indexOf('store'));

const sources = SOURCE_FOLDERS.flatMap(filesUnder).filter(
  (path) => /(?<!\.test)\.ts$/.test(path) && !path.includes('/generated/'),
);
const textOf = (path) => readFileSync(`${root}/${path}`, 'utf8');
const folderOf = (path) => (path.startsWith('verifiers/core/') ? 'verifiers/core' : path.split('/')[0]);

function importsOf(path) {
  const found = textOf(path).matchAll(/^(?:import|export)\b[^;]*?from '([^']+)'|\bimport\('([^']+)'\)/gm);
  return [...found].map(([, named, lazy]) => {
    const name = named ?? lazy;
    return { target: name.startsWith('.') ? posix.join(posix.dirname(path), name) : name };
  });
}

test('imports point one way', () => {
  assert.ok(sources.length > 100);
  const upward = sources.flatMap((path) =>
    importsOf(path)
      .filter(({ target }) => folderOf(target) !== folderOf(path))
      .filter(
        ({ target }) =>
          RANK[folderOf(target)] >= RANK[folderOf(path)] || /^(test|examples|bench|scripts)\//.test(target),
      )
      .map(({ target }) => `${path} -> ${target}`),
  );
  assert.deepEqual(upward, []);
});

test('the core imports only the formats and the rubric', () => {
  const core = sources.filter((path) => folderOf(path) === 'verifiers/core');
  const folders = new Set(core.flatMap(importsOf).map(({ target }) => folderOf(target)));
  assert.deepEqual([...folders].sort(), ['#platform', 'rubric', 'schema', 'verifiers/core']);
});

test('no file imports itself, however indirectly, even for a type', () => {
  const finished = new Set();
  const visit = (path, trail) => {
    assert.ok(!trail.includes(path), [...trail, path].join(' -> '));
    if (finished.has(path) || !sources.includes(path)) return;
    for (const { target } of importsOf(path)) visit(target, [...trail, path]);
    finished.add(path);
  };
  for (const path of sources) visit(path, []);
});

test('the folders that a browser runs do no I/O', () => {
  const pure = sources.filter((path) => PURE.includes(folderOf(path)) && !/^schema\/platform\/.*node/.test(path));
  const impure = pure.filter((path) =>
    /from '(node:|better-sqlite3)|\b(process\.\w|Buffer\.|fetch\(|console\.\w)/.test(textOf(path)),
  );
  assert.deepEqual(impure, []);
});

test('only publishing, pulling and recording can open a socket', () => {
  const networked = sources.filter((path) =>
    /from 'node:(net|https?|http2|tls|dgram|dns)|\bfetch\(/.test(textOf(path)),
  );
  assert.deepEqual(
    networked.filter((path) => !/^(store\/remote|recorder|viewer\/browser)\//.test(path)),
    [],
  );
});
