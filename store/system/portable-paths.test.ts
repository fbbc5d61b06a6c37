import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { findCollision, pathFault } from '../../schema/paths.ts';
import { portablePaths } from './portable-paths.ts';

const written = (...paths) => [...portablePaths(paths).values()];

test('changes only the names that Windows cannot hold', () => {
  const names = {
    aux: '_aux',
    'logs/NUL.tar.gz': 'logs/_NUL.tar.gz',
    'com1/a.txt': '_com1/a.txt',
    'LPT² .txt': '_LPT² .txt',
    CONOUT$: '_CONOUT$',
    '12:30 "a"?.log': '12_30 _a__.log',
    '.git./config': '.git_/config',
    'GIT~1/config': '_GIT~1/config',
    'x/.. /a ': 'x/.._/a_',
    'console.log': 'console.log',
    'com10.aux': 'com10.aux',
  };
  assert.deepEqual(written(...Object.keys(names)), Object.values(names));
});

test('a changed name gives way to one that the run has, and a folder keeps its files together', () => {
  assert.deepEqual(written('a:b/1', 'a:b/2', 'a?b', 'A_B'), ['2_a_b/1', '2_a_b/2', '3_a_b', 'A_B']);
});

test('any paths of a run come out distinct, and need no further change', () => {
  const part = fc.constantFrom('aux', 'AUX', '_aux', '2__aux', 'a.', 'a_', 'A?', 'a?', 'a ', '2_a_', 'b');
  const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
  const property = fc.property(fc.array(path, { maxLength: 8 }), (paths) => {
    fc.pre(!findCollision(paths));
    const result = written(...paths);
    assert.equal(findCollision(result), undefined);
    assert.deepEqual(
      result.flatMap((name) => pathFault(name) ?? []),
      [],
    );
    assert.deepEqual(written(...result), result);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
