import '../../../test/support/loopback-names.cjs';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startForwardProxy } from '../../../test/support/forward-proxy.ts';
import { QUICK_RETRIES, serve } from '../../../test/support/servers.ts';
import { WebRemote } from '../web.ts';
import { proxyFor } from './proxy.ts';

function setProxies(variables) {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];
  Object.assign(process.env, variables);
}

/** A site under a name that is not loopback's, and a proxy with a password that leads to it. */
async function proxiedSite(t, scheme, retries = QUICK_RETRIES) {
  const server = await serve(t, (_, response) => response.end());
  const proxy = await startForwardProxy(t, server);
  setProxies({ [`${scheme}_proxy`]: proxy.url.replace('//', '//me:hunter2@') });
  const url = new URL(`${scheme}://site.test:${new URL(server).port}`);
  return { proxy, url, remote: new WebRemote(url, retries) };
}

test('chooses a proxy by the scheme, but not for loopback or a host in NO_PROXY', () => {
  setProxies({ HTTPS_PROXY: 'http://a.test:1', http_proxy: 'http://b.test:2', NO_PROXY: 'near.test, .inner.test' });
  const chosen = (url) => proxyFor(new URL(url), 1)?.name;
  assert.deepEqual(['https://far.test', 'http://far.test'].map(chosen), ['http://a.test:1', 'http://b.test:2']);
  const loopback = ['localhost', 'LOCALHOST.:9', 'a.localhost', '127.8.0.1', '127.1', '[0::1]', '[::ffff:127.0.0.1]'];
  for (const host of [...loopback, 'near.test', 'a.inner.test'])
    assert.equal(chosen(`https://${host}`), undefined, host);
  for (const host of ['127.0.0.1.test', 'localhost.test', 'notlocalhost']) assert.ok(chosen(`https://${host}`), host);
});

test('a proxy that cannot be used is refused, and its password is not shown', () => {
  for (const address of ['socks5://me:hunter2@a.test', 'http://me:hunter2@[']) {
    setProxies({ ALL_PROXY: address });
    assert.throws(
      () => proxyFor(new URL('https://far.test'), 1),
      ({ code, message, hint }) => code === 'usage' && !(message + hint).includes('hunter2'),
    );
  }
});

test('a request goes through the proxy, with its login, until NO_PROXY names the host', async (t) => {
  const { proxy, url, remote } = await proxiedSite(t, 'http');
  assert.equal(await remote.has('checkpoint'), true);
  process.env.NO_PROXY = 'site.test';
  assert.equal(await remote.has('checkpoint'), true);
  assert.deepEqual(proxy.asked, [{ method: 'HEAD', url: `${url}checkpoint`, login: `Basic ${btoa('me:hunter2')}` }]);
});

test("a proxy's refusal is not taken for the server's", async (t) => {
  for (const [scheme, refusal, words] of [
    ['http', 407, 'answered 407 when asked for site.test'],
    ['https', 407, 'answered 407 when asked for site.test'],
    ['https', 404, 'answered 404 when asked for site.test'],
    ['https', 502, 'no tunnel was opened (502), after 3 tries through the proxy'],
    ['https', 'silence', 'after 3 tries through the proxy'],
  ]) {
    const retries = refusal === 'silence' ? { ...QUICK_RETRIES, idleMs: 40 } : QUICK_RETRIES;
    const { proxy, remote } = await proxiedSite(t, scheme, retries);
    proxy.refusal = refusal;
    await assert.rejects(remote.has('checkpoint'), ({ code, message }) => {
      assert.ok(message.includes(words) && message.includes(proxy.url), message);
      return code === 'network';
    });
  }
});
