import assert from 'node:assert/strict';
import { test } from 'node:test';
import { covers, parseDestination } from './allowlist.ts';
import { parseAbsolute, parseAuthority } from './proxy/target.ts';

function allows(entry, target) {
  const destination = parseAbsolute(target)?.destination ?? parseAuthority(target, true);
  return destination !== undefined && covers([parseDestination(entry)], destination);
}

test('a destination is spelled as a client will send it', () => {
  assert.deepEqual(parseDestination('API.Acme.test.'), { host: 'api.acme.test', port: undefined });
  assert.deepEqual(parseDestination('bücher.test:8443'), { host: 'xn--bcher-kva.test', port: 8443 });
  assert.deepEqual(parseDestination('[0:0::1]:80'), { host: '::1', port: 80 });
});

test('anything but a host and a port is refused', () => {
  const entries = ['', '.', '*.a.test', '.a.test', 'a..test', 'https://a.test', 'a.test/v1', 'a.test,b.test', 'a b'];
  for (const entry of [...entries, 'a.test:0', 'a.test:65536', 'a.test:', 'u@a.test', 'a.test\n', 'a'.repeat(64)]) {
    assert.throws(() => parseDestination(entry), { code: 'usage' }, entry);
  }
});

test('a name matches whole, on any port', () => {
  for (const target of ['a.b.test:443', 'A.B.test:8443', 'http://a.b.test', 'http://a.b.test:81/x?y']) {
    assert.ok(allows('a.b.test', target), target);
  }
  const others = ['axb.test:443', 'x.a.b.test:443', 'a.b.test.x.test:443', 'b.test:443', 'http://a.b.test@x.test/'];
  for (const target of [...others, 'http://a.b.test:80@x.test/', 'http://x.test/http://a.b.test/']) {
    assert.ok(!allows('a.b.test', target), target);
  }
});

test('a port holds for tunnels and for plain requests', () => {
  assert.ok(allows('a.test:8080', 'a.test:8080') && allows('a.test:8080', 'http://a.test:8080/'));
  assert.ok(allows('a.test:80', 'http://a.test/') && allows('[::1]:80', 'http://[::1]/'));
  for (const target of ['a.test:443', 'a.test:80801', 'http://a.test/', 'http://a.test:808/']) {
    assert.ok(!allows('a.test:8080', target), target);
  }
});
