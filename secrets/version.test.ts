// A run records the version of the rules that it was sealed under, so the rules must not change under one version.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TEXT_ENCODINGS } from '../test/support/encodings.ts';
import { createRandom, sha256 } from '../test/support/runs.ts';
import { redactAll, sampleOf, scanOf } from '../test/support/secrets.ts';
import { VENDORS } from './rules/vendors.ts';
import { SECRET_RULES_VERSION } from './scan.ts';

/** Of the findings on the corpus below, by version. The digest of a released version never changes. */
const DIGESTS = {
  1: '7c3913a7a59d5c25',
  2: 'cca5070a592c541a',
};

const g = createRandom('rules version');

const NAMES = `api_key key token secret password pin session sid auth authorization cookie credentials seed memoKey
  next_page_token token_id public_key client_secret recovery_code code signature appid value`.split(/\s+/);

const VALUES = [
  () => g.alnum(40),
  () => g.alnum(12),
  () => g.hex(32),
  () => g.uuid(),
  () => g.from('0123456789')(13),
  () => `zq_live_${g.alnum(24)}`,
  () => `ord_${g.alnum(20)}`,
  () => `Winter${g.int(90)}!x`,
  () => 'buttonBackground',
  () => `${g.alnum(6)}****`,
];

const LAYOUTS = [
  (name, value) => JSON.stringify({ [name]: value }),
  (name, value) => JSON.stringify({ name, value }),
  (name, value) => JSON.stringify({ key: name, value: { stringValue: value } }),
  (name, value) => JSON.stringify({ body: `${name}: ${value}\nok: true` }),
  (name, value) => `${name.toUpperCase()}=${value}`,
  (name, value) => `${name}:\n- ${value}\n`,
  (name, value) => `body: '{"${name}":\n  "${value}"}'\n`,
  (name, value) => `<${name}>${value}</${name}>`,
  (name, value) => `Set-Cookie: ${name}=${value}; Path=/`,
  (name, value) =>
    JSON.stringify({
      request: {
        method: 'GET',
        url: 'https://px.b.test/',
        headers: [
          { name: 'referer', value: 'https://a.test/' },
          { name: 'cookie', value: `${name}=${value}` },
        ],
      },
    }),
  (name, value) => `GET https://a.test/login?${name}=${value}`,
  (name, value) => `https://a.test/${name}/${value}`,
  (name, value) => `tool --${name} ${value}`,
  (name, value) => `Your ${name} is ${value}.`,
  (name, value) => `| name | ${name} |\n|---|---|\n| ci | ${value} |\n`,
  (name, value) => `function f(e){var t=e&&e.x;return t.${name}="${value}",t||void 0}`,
];

/** Files that hold one case each, so that no case changes how its neighbour reads. */
function* singleFiles() {
  for (const layout of LAYOUTS) for (const name of NAMES) for (const value of VALUES) yield layout(name, value());
  for (const [, prefixes, body] of VENDORS) for (const prefix of prefixes.split(' ')) yield prefix + sampleOf(body, g);
  // Compressed bytes differ between versions of zlib.
  const encodings = Object.entries(TEXT_ENCODINGS).filter(([name]) => !name.includes('gzip'));
  for (const [, encode] of encodings) for (const value of VALUES) yield encode(`api_key=${value()}`);
}

/** Runs in which a value stands once under a name, and then whole and in part without one. */
function* runsWithCopies() {
  for (const path of ['a.txt', 'a.js']) {
    for (const value of VALUES.map((make) => make())) {
      yield { [path]: `password = "${value}"`, 'b.txt': `saw ${value}`, 'c.txt': `saw ${value.slice(-11)}` };
    }
  }
}

const essenceOf = ({ findings }) =>
  findings.map(({ rule, severity, tier, offset, fingerprint }) => [rule, severity, tier, offset, fingerprint]);

test('the findings on a seeded corpus change only with the version of the rules', async () => {
  const found = [...singleFiles()].map((text) => essenceOf(scanOf(text)));
  for (const files of runsWithCopies()) found.push(...(await redactAll(files)).map(({ before }) => essenceOf(before)));
  assert.equal(
    sha256(JSON.stringify(found)).slice(0, 16),
    DIGESTS[SECRET_RULES_VERSION],
    'The rules find something else. Raise SECRET_RULES_VERSION, and add the digest of the new version.',
  );
});
