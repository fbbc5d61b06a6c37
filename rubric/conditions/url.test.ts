import assert from 'node:assert/strict';
import { test } from 'node:test';
import { matchesUrl } from './url.ts';

test('a star never crosses a slash, and the query counts only if the pattern has one', () => {
  const cases = [
    ['https://*/llms.txt', 'https://Docs.Acme.test:443/llms.txt?v=2#top', true],
    ['https://*/llms.txt', 'https://acme.test/docs/llms.txt', false],
    ['https://*/llms.txt', 'https://acme.test?/llms.txt', false],
    ['https://*/llms.txt', 'http://acme.test/llms.txt', false],
    ['https://*.acme.test/v*/keys', 'https://api.acme.test/v3/keys', true],
    ['https://*.acme.test/', 'https://x.acme.test@other.test/', false],
    ['https://ACME.test', 'https://acme.test/', true],
    ['https://acme.test/Keys', 'https://acme.test/keys', false],
    ['https://acme.test/a?b=*', 'https://acme.test/a?b=1', true],
    ['https://acme.test/a?b=*', 'https://acme.test/a', false],
    ['https://acme.test/ab*ba', 'https://acme.test/aba', false],
    ['*', 'no URL', false],
  ];
  assert.deepEqual(
    cases.map(([pattern, url]) => [pattern, url, matchesUrl(pattern, url)]),
    cases,
  );
});
