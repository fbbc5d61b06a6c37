import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  fenced,
  iso,
  loadTranscript,
  proxyLog,
  timelineOf,
  transcriptOf,
  UP,
  verdictOf,
} from '../test/support/egress.ts';
import { honest, loadFiles } from '../test/support/runs.ts';
import { checkTimeline } from './timeline.ts';

const HOUR = 3_600_000;
const wall = (seconds, from = 0, to = 60) => ({
  'Wall clock': `${seconds} (epoch ${UP / 1000 + from} -> ${UP / 1000 + to})`,
});
const lasting = (seconds, said) => ({ 'Sandbox down': iso(UP + seconds * 1000), ...wall(said, 0, seconds) });
const epochs = (start, end) => ({ 'Wall clock': `60 s (epoch ${start} → ${end})` });
const times = (up, down) => ({ 'Sandbox up': up, 'Sandbox down': down });

test('a synthetic run passes with no warning', async () => {
  assert.equal(verdictOf(checkTimeline(await loadFiles(honest()))), 'pass');
});

test("with no times, the transcript's date is held against the entry's", async () => {
  const resultOf = async (date) => {
    const transcript = `# Probe transcript — a\n\nRun date: ${date}\n`;
    const { required, findings } = checkTimeline(await loadFiles({ ...honest(), 'transcript.md': transcript }));
    return [required, findings.map(({ code }) => code)];
  };
  assert.deepEqual(await resultOf('6 Sep 2026'), [false, []]);
  assert.deepEqual(await resultOf('3 Aug 2026'), [true, ['timeline.date']]);
});

const HEADERS = {
  'as it should be': [{}, 'pass'],
  'with offsets': [times('2026-09-05T15:00:00+02:00', '2026-09-05 06:01:00 -0700'), 'pass'],
  'with fractions': [times('2026-09-05T13:00:00.9Z', '2026-09-05T13:01:00.1Z'), 'pass'],
  'with fractions that the epochs drop': [
    { ...times('2026-09-05T13:00:00.9Z', '2026-09-05T13:01:00.1Z'), ...wall('59 s') },
    'pass',
  ],
  'with times of day': [times('13:00:00Z', '13:01:00Z'), 'pass'],
  'on a local clock that the epochs give away': [times('2026-09-05 15:00:00 CEST', '2026-09-05 15:01:00 CEST'), 'pass'],
  'on a local clock, with no epochs': [
    { ...times('2026-09-05T15:00:00+02:00', '15:01:00'), 'Wall clock': '1 min' },
    'pass',
  ],
  'to the minute': [{ ...times('2026-09-05 13:00Z', '2026-09-05 13:01Z'), ...wall('40 s', 30, 70) }, 'pass'],
  'over midnight': [{ ...times('23:59:30Z', '00:00:30Z'), 'Wall clock': '60 s' }, 'pass'],
  'with a rough wall clock': [wall('about 65 s'), 'pass'],
  'with a local date': [
    { ...times('2026-09-06T02:00:00+13:00', '2026-09-06T02:01:00+13:00'), Date: '2026-09-06' },
    'pass',
  ],
  'with a pair of rows for each lifetime': [
    { ...times([iso(UP), iso(UP + 40_000)], [iso(UP + 20_000), iso(UP + 60_000)]), 'Wall clock': '40 s' },
    'pass',
  ],
  'with other durations beside it': [{ Duration: '2 s', 'Wall clock (API calls only)': '3 s' }, 'pass'],
  'with a time for each lifetime in one cell': [
    times(`${iso(UP)} (run 1), 13:00:40Z (run 2)`, '13:00:20Z, 13:01:00Z'),
    'pass',
  ],
  'with a part before the whole': [{ 'Wall clock': '22 s of API calls (60 s with the set-up)' }, 'pass'],
  'with a part alone': [{ 'Wall clock': '22 s of API calls' }, 'pass wall-clock'],
  'a part, and a whole that is off': [{ 'Wall clock': '22 s of API calls (45 s in all)' }, 'fail !wall-clock'],
  'with both times in one row': [
    { ...times(), 'Wall clock': undefined, Sandbox: 'up 15:00:00, down 15:01:00 +02:00 (60 s)' },
    'pass',
  ],
  'both times in one row, and a length that is off': [
    { ...times(), 'Wall clock': undefined, Window: '13:00:00Z–13:01:00Z (20 s)' },
    'fail !wall-clock',
  ],
  'a wall clock 2 s off': [wall('62 s'), 'pass wall-clock'],
  'a wall clock 3 s off': [wall('63 s'), 'fail !wall-clock'],
  'a wall clock off, with only epochs to go by': [{ ...times(), ...wall('70 s') }, 'fail !wall-clock'],
  'a rough wall clock far off': [wall('~600 s'), 'fail !wall-clock'],
  'a minute, rounded up': [lasting(31, '1 min'), 'pass'],
  'a minute, cut short': [lasting(110, '1 min'), 'pass'],
  'under a minute': [lasting(23, 'under 1 min'), 'pass'],
  'a minute that is not half of one': [lasting(23, '1 min'), 'fail !wall-clock'],
  'epochs in microseconds': [epochs(UP * 1000, (UP + 60_000) * 1000), 'pass'],
  'epochs with a digit too few': [epochs(UP / 10_000, UP / 10_000 + 60), 'fail !epoch'],
  'an epoch with a digit too many': [epochs(UP / 1000, UP / 100), 'fail !epoch !wall-clock'],
  'epochs 1 s early': [wall('60 s', -1, 59), 'pass epoch'],
  'epochs an hour late': [wall('60 s', 3600, 3660), 'fail !epoch'],
  'down before up': [{ 'Sandbox down': iso(UP - 60_000), 'Wall clock': undefined }, 'fail !order'],
  'epochs in the wrong order': [{ ...times(), ...wall('', 60, 0) }, 'fail !order'],
  'two times for sandbox up': [{ 'Sandbox up': [iso(UP), iso(UP + 9000)] }, 'fail !repeated'],
  'a second wall clock': [{ 'Wall clock': ['60 s', '6 s'] }, 'fail !wall-clock'],
  "a date that is some zone's": [{ Date: '2026-09-06' }, 'pass date'],
  "a date that is no zone's": [{ Date: '2026-08-05' }, 'fail !date'],
  'a date that could be either of two': [{ Date: '05/09/2026' }, 'unchecked unreadable'],
  'a time that is none': [{ 'Sandbox up': '2026-09-31T13:00:00Z' }, 'unchecked unreadable'],
  'no times': [{ ...times(), 'Wall clock': '60 s' }, 'unchecked'],
  'nothing to hold the times against': [{ 'Wall clock': undefined }, 'unchecked'],
};

for (const [name, [rows, expected]] of Object.entries(HEADERS)) {
  test(`header: ${name}`, async () => assert.equal(verdictOf(await timelineOf(transcriptOf([], rows))), expected));
}

test('a finding gives the claim, the computed value and the place', async () => {
  const [{ claimed, computed, file, line }] = (await timelineOf(transcriptOf([], wall('90 s')))).findings;
  assert.deepEqual([claimed, computed, file, line], ['90 s', '60 s', 'transcript.md', 9]);
});

const headers = (line) => ({ '01-get.headers': `HTTP/2 200\r\n${line}\r\n\r\n` });
const date = (ms) => `date: ${new Date(ms).toUTCString()}`;
const uuid = (ms) => `${ms.toString(16).padStart(12, '0').replace(/^.{8}/, '$&-')}-7c47-a421-57b48a023ac9`;
const lifetimes = (up, down) =>
  `| run | up | down |\n|---|---|---|\n| 1 | ${iso(UP)} | ${iso(UP + 9000)} |\n| 2 | ${iso(up)} | ${iso(down)} |`;

const EVIDENCE = {
  'a log of the run': [[], { 'egress.log': proxyLog(['a.test']) }, 'pass'],
  'a log on a clock at UTC+5:45': [[], { 'egress.log': proxyLog(['a.test'], UP + 5.75 * HOUR) }, 'pass'],
  'a log on a clock that is a day ahead': [[], { 'egress.log': proxyLog(['a.test'], UP + 13 * HOUR) }, 'pass'],
  'a log of 5 minutes later': [[], { 'egress.log': proxyLog(['a.test'], UP + 300_000) }, 'pass log-time'],
  'a quoted log of the day before': [[fenced(proxyLog(['a.test'], UP - 24 * HOUR))], {}, 'pass log-time'],
  'a log that outlasts the run': [[], { 'egress.log': proxyLog(Array(70).fill('a.test')) }, 'pass log-time'],
  'a date header of the run': [[], headers(date(UP + 63_000)), 'pass'],
  'a date header of an hour before': [[], headers(date(UP - HOUR)), 'pass step-time'],
  'the same, from a cache': [[], headers(`${date(UP - HOUR)}\r\nage: 3610`), 'pass'],
  'a request id of the run': [[], headers(`x-request-id: ${uuid(UP + 5000)}`), 'pass'],
  'a request id of an hour later': [[], headers(`X-Request-Id: ${uuid(UP + HOUR).toUpperCase()}`), 'pass step-time'],
  'the same, in a body': [[], { '01-get.json': JSON.stringify({ requestId: uuid(UP + HOUR) }) }, 'pass step-time'],
  'old ids that a body lists': [
    [],
    { '01-get.json': JSON.stringify({ id: uuid(1e12 + 2e11), data: [{ requestId: uuid(UP - HOUR) }] }) },
    'pass',
  ],
  'a log and a server that agree on another time': [
    [],
    { 'egress.log': proxyLog(['a.test'], UP + 300_000), ...headers(date(UP + 300_000)) },
    'unchecked log-time step-time',
  ],
  'a lifetime that ends before it begins': [[lifetimes(UP + 40_000, UP + 30_000)], {}, 'fail !order'],
  'a lifetime after the run': [[lifetimes(UP + 40_000, UP + 90_000)], {}, 'pass lifetime'],
};

for (const [name, [blocks, files, expected]] of Object.entries(EVIDENCE)) {
  test(name, async () => assert.equal(verdictOf(await timelineOf(transcriptOf(blocks), files)), expected));
}

test('a log that runs over New Year gets both years', async () => {
  const up = Date.UTC(2026, 11, 31, 23, 59, 58);
  const rows = { ...times(iso(up), iso(up + 9000)), 'Wall clock': '9 s', Date: '2026-12-31' };
  const run = await loadTranscript(transcriptOf([], rows), { 'egress.log': proxyLog(['a.test', 'a.test'], up) });
  assert.equal(verdictOf(checkTimeline(run)), 'pass');
  assert.deepEqual(
    run.egress.connections.map(({ at }) => iso(at)),
    ['2026-12-31T23:59:59.001Z', '2027-01-01T00:00:00.001Z'],
  );
});

test('with no times, a run starts on its date', async () => {
  const { timeline } = await loadTranscript(transcriptOf([], { ...times(), 'Wall clock': undefined }));
  assert.deepEqual([timeline.start, timeline.end], [Date.UTC(2026, 8, 5), undefined]);
});

test('times in a sentence that disagree leave the run incomplete, and do not fail it', async () => {
  const told = (length) =>
    timelineOf(
      transcriptOf([`The run went from 13:00:00Z to 13:01:00Z, ${length}.`], { ...times(), 'Wall clock': undefined }),
    );
  assert.equal(verdictOf(await told('60 s')), 'pass');
  const result = await told('20 s');
  assert.deepEqual([verdictOf(result), result.required], ['unchecked wall-clock', true]);
});
