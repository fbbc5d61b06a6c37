import assert from 'node:assert/strict';
import { test } from 'node:test';
import { carry } from './carry.ts';

const rubricOf = (rungs) => ({ max: 100, verdicts: {}, dimensions: { access: { rungs } } });

function carried(points, before, after) {
  const given = { rungs: new Map([['access', points]]), bonuses: [], findings: [] };
  const { judgement, lost } = carry(given, before && rubricOf(before), rubricOf(after));
  return lost[0] ?? judgement.rungs.get('access');
}

const INBOX = { points: 15, label: 'Needs an inbox' };
const OPEN = { points: 25, label: 'Credentials on request' };

test('a rung is found by its id, else its label, else its points', () => {
  const swapped = [
    { points: 22, id: 7, label: INBOX.label },
    { points: 9, label: OPEN.label },
  ];
  assert.equal(carried(25, [{ ...OPEN, id: '7' }], swapped), 22);
  assert.equal(carried(25, [INBOX, OPEN], [INBOX, { points: 22, label: 'credentials  on request' }]), 22);
  assert.equal(carried(25, [INBOX, OPEN], [INBOX, { points: 25, label: 'Reworded' }]), 25);
  assert.equal(carried(25, undefined, [OPEN]), 25);
});

test('a rung is never moved to a neighbour, nor to one that took its points', () => {
  assert.equal(carried(25, [INBOX, OPEN], [INBOX, { points: 22, label: 'Reworded' }]), 25);
  assert.match(carried(25, [INBOX, OPEN], [{ ...INBOX, points: 25 }]), /the rung of 25 is gone/);
  const twice = [OPEN, { ...INBOX, points: 25 }];
  assert.match(carried(25, twice, [INBOX, OPEN]), /several rungs were worth 25/);
  const alike = [20, 22].map((points) => ({ ...OPEN, points }));
  assert.equal(carried(25, [OPEN], alike), 25);
});
