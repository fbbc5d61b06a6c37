import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { resolveStamp, yearlessStamp } from '../proxy/stamp.ts';
import { DAY, formatInstant, formatOffset, parseDate, parseTime, zoneOffsets } from './time.ts';
import { parseDuration, parseEpochs } from './wall-clock.ts';

const AT = Date.UTC(2026, 8, 5, 13, 12, 18);

test('one instant, as people write it', () => {
  const spellings = [
    '2026-09-05T13:12:18Z (proxy init)',
    '2026-09-05t13:12:18z',
    '2026-09-05 13:12:18 UTC',
    '2026-09-05T15:12:18+02:00',
    '2026-09-05 09:42:18 -0330',
    '2026-09-05 22:12:18 (UTC+9)',
    '2026-09-06T02:12:18+13',
    '2026/09/05 1:12:18 PM',
    'Sat, 05 Sep 2026 13:12:18 GMT',
    'September 5, 2026 at 13:12:18',
    'Sat Sep  5 13:12:18 UTC 2026',
  ];
  for (const text of spellings) assert.equal(parseTime(text)?.ms, AT, text);
});

test('what is no time, or could be either of two, is not read', () => {
  for (const text of ['2026-02-30T13:12:18Z', '05/09/2026 13:12:18', '2026-09-05T25:12:18Z', 'soon'])
    assert.equal(parseTime(text, AT), undefined, text);
  assert.equal(parseDate('05/09/2026'), undefined);
});

test('durations', () => {
  const cases = {
    '87 s (epoch 1788613938 → 1788614025, with 2 re-ups)': 87,
    '87s': 87,
    '87 (epoch 1788613938 -> 1788614025)': 87,
    '1m27s': 87,
    '1 min 27 s (87 s)': 87,
    '87 seconds, 9 s of it in one call': 87,
    '00:01:27': 87,
    '1:27': 87,
    '87.5 s': 87.5,
    '87,5 s': 87.5,
    '1,234 s': 1234,
    '1 h and 2 min': 3720,
    'epoch 1788613938 → 1788614025 = 87 s': 87,
  };
  for (const [text, seconds] of Object.entries(cases)) assert.equal(parseDuration(text)?.ms, seconds * 1000, text);
  assert.equal(parseDuration('epoch 1788613938 → 1788614025'), undefined);
});

test('epochs in seconds and in milliseconds', () => {
  assert.deepEqual(parseEpochs('(1788613938.5→1788614025250).'), [1788613938500, 1788614025250]);
});

const instants = fc.integer({ min: Date.UTC(2005, 0), max: Date.UTC(2070, 0) });

test('any instant, written at any offset, reads back', () => {
  fc.assert(
    fc.property(instants, fc.constantFrom(...zoneOffsets()), (ms, offset) => {
      assert.equal(parseTime(formatInstant(ms + offset).replace('Z', formatOffset(offset).slice(3)))?.ms, ms);
    }),
    { seed: 4 },
  );
});

test('a stamp with no year takes that of the run, over New Year and a leap day too', () => {
  const edges = fc.constantFrom(Date.UTC(2027, 0, 1), Date.UTC(2026, 11, 31, 23, 59, 59), Date.UTC(2028, 1, 29, 12));
  fc.assert(
    fc.property(fc.oneof(edges, instants), fc.integer({ min: -30 * DAY, max: 30 * DAY }), (ms, gap) => {
      const [, day, month] = new Date(ms).toUTCString().split(' ');
      assert.equal(resolveStamp(yearlessStamp(month, day, new Date(ms).toISOString().slice(11, 23)), ms + gap), ms);
    }),
    { seed: 4 },
  );
});
