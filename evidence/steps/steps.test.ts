import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { stringifyJson } from '../../schema/exact-json.ts';
import { parseStepName } from '../../schema/step-name.ts';
import { TextFile } from '../../schema/text.ts';
import { compareJson } from '../quotes/json.ts';
import { readTranscript } from '../transcript/transcript.ts';
import { findStepLines } from './line.ts';
import { readTraffic } from './steps.ts';

const readSteps = (transcript, files) => readTraffic(transcript, files).steps;

const stored = (files) =>
  Object.entries(files).map(([path, data]) => {
    const bytes = Buffer.from(data);
    return { path, bytes, size: bytes.length, role: parseStepName(path) ? 'step' : 'other', masks: [] };
  });
const transcriptOf = (text) => readTranscript(new TextFile('t.md', Buffer.from(`# T\n\n\`\`\`\n${text}\n\`\`\`\n`)));

test('step files are known by name', () => {
  for (const [path, expected] of [
    ['05b-create-replay.json', '05b create-replay'],
    ['raw/run 2/05B-Create.Headers.txt', '05b Create'],
    ['step1.json', '01 '],
    ['Step_012-a.out', '12 a'],
    ['104-page.json', '104 page'],
    ['07 cre\u0301er un carnet.json', '07 créer un carnet'],
    ['2026-09-05-notes.md', undefined],
    ['05-09-2026 notes.md', undefined],
    ['1.png', undefined],
    ['05-get/readme.md', undefined],
    ['._05-get.json', undefined],
    ['steps.txt', undefined],
  ]) {
    const step = parseStepName(path);
    assert.equal(step && `${step.number} ${step.name}`, expected, path);
  }
});

test('step lines are read with or without line breaks', () => {
  for (const [text, number, measures] of [
    ['05-get http=200 time=0.666409s size=322', '05', { status: 200, durationMs: 666.409, size: 322 }],
    ['$ curl -m 30 x Step0: HTTP=000 time=1,5s', '00', { status: 0, durationMs: 1500 }],
    ['{}09-glued time=12ms http=404', '09', { status: 404, durationMs: 12 }],
    ['01-a exit=0 at=2026-09-05T15:00:02.120+02:00', '01', { exit: 0, at: Date.UTC(2026, 8, 5, 13, 0, 2, 120) }],
    ['$ sleep 10 exit=1', undefined, { exit: 1 }],
    ['$ tool --since 2026-09-05 exit=2', undefined, { exit: 2 }],
  ]) {
    const [line, ...more] = findStepLines(text);
    assert.deepEqual(
      [line.step?.number, JSON.parse(JSON.stringify(line.measures())), more],
      [number, measures, []],
      text,
    );
  }
  assert.deepEqual(findStepLines("curl -w '01-a http=%{http_code}' 'https://a.test/?exit=1&http=200'"), []);
});

test("the recorder's files make one step", () => {
  const [step, ...more] = readSteps(
    undefined,
    stored({
      '02-ping.step':
        '$ curl -o x https://a.test\n02-ping http=200 time=0.5s size=9 exit=0 at=2026-09-05T13:00:02.120Z\n',
      '02-ping.out': 'saved',
      '02-ping.body': '{"ok":1}',
      '02-ping.err': '',
      '02-ping.headers': 'HTTP/1.1 200 OK\r\nX-A: one,\r\n two\r\n\r\n',
    }),
  );
  assert.deepEqual(
    [step.label, step.command, step.at, more],
    ['02-ping', 'curl -o x https://a.test', 1788613202120, []],
  );
  const { status, exit, durationMs, headers, body } = step.response;
  assert.deepEqual([status, exit, durationMs, headers[0].value, body.text], [200, 0, 500, 'one, two', '{"ok":1}']);
});

test('a recorded body cannot pass for a trace, a head or a step line', () => {
  const head = 'HTTP/1.1 200 OK\r\n\r\n';
  for (const page of [
    '> a\n< HTTP/1.1 500 x\n',
    'HTTP/1.1 404 No\n\nhi',
    'done\nexit=3\n',
    '01-a http=500\n02-b http=500\n',
  ]) {
    for (const out of [page, head + page]) {
      const files = stored({ '01-a.step': '$ curl x\n01-a http=200 exit=0\n', '01-a.headers': head, '01-a.out': out });
      const read = readSteps(undefined, files).map(({ fragments, response }) => [fragments.length, response.body.text]);
      assert.deepEqual(read, [[3, page]]);
    }
  }
});

test('steps come in the order of their numbers, and two names for one number stay apart', () => {
  const files = stored({
    '100-z.json': '{}',
    '09b-y.json': '{}',
    '09-x.json': '{}',
    '09-w.json': '{}',
    'step2.out': 'a',
  });
  assert.deepEqual(
    readSteps(undefined, files).map(({ label }) => label),
    ['step2', '09-w', '09-x', '09b-y', '100-z'],
  );
});

test('a stored file reads the same however it was saved', () => {
  const text = 'HTTP/2 201\nx-a: é\n\n{"a":\n1}\n03-x http=201 time=1s\n';
  const wide = Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const data of [text, `\ufeff${text}`, text.replaceAll('\n', '\r\n'), wide, Buffer.from(wide).swap16()]) {
    const { status, durationMs, headers, body } = readSteps(undefined, stored({ '03-x.txt': data }))[0].response;
    assert.deepEqual([status, durationMs, headers[0].value, stringifyJson(body.json)], [201, 1000, 'é', '{"a":1}']);
  }
});

const RULES = { excerpt: false, exactLists: true };

test('any honest elision of a body agrees with it', () => {
  const elide = (value, drop) => {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const list = Array.isArray(value);
    const shown = Object.entries(value).map(([key, child]) =>
      drop() ? '…' : `${list ? '' : `${JSON.stringify(key)}:`}${elide(child, drop)}`,
    );
    return list ? `[${shown}]` : `{${shown}}`;
  };
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), fc.infiniteStream(fc.nat(3)), (value, dice) => {
      const quote = `{"v":${elide(value, () => dice.next().value === 0)}}`;
      const files = stored({ '01-a.json': JSON.stringify({ v: value, pad: ' '.repeat(dice.next().value * 2000) }) });
      const [step] = readSteps(transcriptOf(`01-a http=200\n${quote}`), files);
      assert.equal(compareJson(step.quoted.body.documents[0], step.response.body, RULES).result, 'same', quote);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('no mixture of tokens makes a reader throw', () => {
  const tokens = [
    '$ ',
    '01-a ',
    'http=200',
    'exit=1',
    'HTTP/2 200',
    '< ',
    '> GET / HTTP/2',
    'x-a: ',
    '{"log":{',
    '"entries":[',
  ];
  const unit = fc.constantFrom(...tokens, ...'{}[]",:…\\\n \0'.split(''));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      for (const step of readSteps(transcriptOf(text), stored({ '01-a.out': text, 'b.har': text }))) {
        assert.ok(step.response ?? step.quoted);
        for (const quoted of step.quoted?.body?.documents ?? []) {
          for (const body of step.bodies) assert.ok(compareJson(quoted, body, RULES).result);
        }
      }
    }),
    { seed: 4, numRuns: 1000 },
  );
});
