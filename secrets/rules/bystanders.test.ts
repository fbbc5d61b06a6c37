import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRandom } from '../../test/support/runs.ts';
import { errorsOf } from '../../test/support/secrets.ts';

const g = createRandom('bystanders');
const PAGE = 'https://www.shop.test/';
const GUARDED = '; Domain=.other.test; Max-Age=86400; Secure; HttpOnly; SameSite=None';

/** Recorders differ in the order of members, and in white space. */
function spellingsOf(exchanges) {
  return [false, true].flatMap((reversed) => {
    const ordered = (object) =>
      Object.fromEntries(reversed ? Object.entries(object).reverse() : Object.entries(object));
    const listed = (headers) => Object.entries(headers).map(([name, value]) => ordered({ name, value }));
    const entries = exchanges.map(({ url = 'https://px.other.test/i', method = 'GET', sent = {}, cookie }) =>
      ordered({
        request: ordered({ method, url, headers: listed({ referer: PAGE, ...sent }) }),
        response: { status: 200, headers: listed(cookie ? { 'set-cookie': cookie + GUARDED } : {}) },
      }),
    );
    return [0, 2].map((indent) => JSON.stringify({ log: { entries } }, null, indent));
  });
}

const countsOf = (...exchanges) => [...new Set(spellingsOf(exchanges).map((text) => errorsOf(text).length))];

test("another site's pixel is given ids, and no secrets", () => {
  const own = { url: PAGE };
  for (const name of ['zz', 'rsid', 'partnerkey'])
    assert.deepEqual(countsOf(own, { cookie: `${name}=${g.alnum(40)}` }, own), [0], name);
  assert.deepEqual(
    countsOf({ url: `https://px.other.test/i?partnerCookie=${g.alnum(24)}&slotkey=${g.alnum(24)}` }),
    [0],
  );
});

test('the same cookie is a secret wherever the request could be a sign-in', () => {
  const cookie = `zz=${g.alnum(40)}`;
  for (const exchange of [
    { url: 'https://id.shop.test/me' },
    { url: 'https://id.shop.co.uk/me' },
    { url: 'http://127.0.0.1:8080/me' },
    { method: 'POST' },
    { sent: { referer: '' } },
    { sent: { origin: PAGE } },
    { sent: { 'sec-fetch-dest': 'document' } },
    { sent: { 'sec-fetch-dest': 'empty' } },
  ])
    assert.deepEqual(countsOf({}, { ...exchange, cookie }, {}), [1], JSON.stringify(exchange));
});

test('a cookie that is named as a session, and a named key, are secrets on any site', () => {
  for (const name of ['JSESSIONID', '__Secure-3PSID', 'sid', 'auth', 'access_token', 'li_at'])
    assert.deepEqual(countsOf({ cookie: `${name}=${g.alnum(40)}` }), [1], name);
  assert.deepEqual(countsOf({ url: `https://px.other.test/i?api_key=${g.alnum(32)}` }), [1]);
});
