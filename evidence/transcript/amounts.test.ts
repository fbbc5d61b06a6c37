import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readAmount } from './amounts.ts';

const WHOLE = {
  '$1 500.00': [1500, 'USD'],
  "CHF 1'500.50": [1500.5, 'CHF'],
  '1.500,00 €': [1500, 'EUR'],
  '0,125 USDC': [0.125, 'USD'],
  '25 cents in USDC': [0.25, undefined],
  'about 3 dollars': [3, 'USD'],
  '$0.25 (0.25 USDC on Base; cap was $2.00)': [0.25, 'USD'],
  '$0.25, $1.75 left': [0.25, 'USD'],
  '$0.00 — the account held $1,000 of fake credit': [0, 'USD'],
  '$0.00, and $11 of sandbox credit': [0, 'USD'],
  '$3 + $4 = $7': [7, 'USD'],
};

for (const [words, expected] of Object.entries(WHOLE)) {
  test(`reads the whole of ${words}`, () => {
    const { number, currency, whole } = readAmount(words);
    assert.deepEqual([number, currency, whole], [...expected, true]);
  });
}

const PARTS = [
  '$1.5k',
  '$2 million',
  '$3 + $4',
  '$0 + $4',
  '$0.00 on the card and $30 from the wallet',
  '$3 (a name) and $4 (a host)',
  '$3, then $4',
  '$2 × 40',
  '$2 each',
  '$2–$90',
  '$1e3',
  '$5/call',
];

for (const words of PARTS) test(`${words} is not read whole`, () => assert.equal(readAmount(words).whole, false));

test('an amount that a locale writes is read exactly, or is not taken as whole', () => {
  const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'sv-SE', 'pt-BR');
  const property = fc.property(fc.nat(999_999_999), locale, (cents, name) => {
    const written = (cents / 100).toLocaleString(name, { style: 'currency', currency: 'USD', currencyDisplay: 'code' });
    const amount = readAmount(written.replace(/\s/g, ' '));
    assert.ok(!amount?.whole || amount.number === cents / 100, written);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
