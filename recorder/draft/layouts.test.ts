import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { audit } from '../../operations/audit.ts';
import { scratch } from '../../test/support/cli.ts';
import { writeRun } from '../../test/support/runs.ts';
import { draft } from './draft.ts';

const HEAD = 'HTTP/1.1 201 Created\r\nx-a: b\r\n\r\n';
const TRACE = '* Connected to a.test\n> GET /a HTTP/1.1\n> Host: a.test\n> \n< HTTP/1.1 201 Created\n< x-a: b\n< \n';

const LAYOUTS = {
  'headers beside a body': (name, body) => ({ [`${name}.json`]: body, [`${name}.headers`]: HEAD }),
  'a subfolder': (name, body) => ({ [`raw/${name}.body`]: body, [`raw/${name}.head`]: HEAD }),
  'headers alone': (name) => ({ [`${name}.headers`]: HEAD }),
  'a whole message': (name, body) => ({ [`${name}.http`]: HEAD + body }),
  'a request before its answer': (name, body) => ({
    [`${name}.http`]: `POST /pay HTTP/1.1\r\n\r\n{"id":1}\r\n\r\n${HEAD}${body}`,
  }),
  'a redirect': (name, body) => ({ [`${name}.txt`]: `HTTP/1.1 302 Found\r\nlocation: /b\r\n\r\n${HEAD}${body}` }),
  'a folder for each step': (name, body) => ({ [`${name}/body.json`]: body, [`${name}/headers.txt`]: HEAD }),
  'a folder for each part': (name, body) => ({ [`responses/${name}.json`]: body, [`headers/${name}.txt`]: HEAD }),
  'parts after the name': (name, body) => ({ [`${name}_response.json`]: body, [`${name}_headers.txt`]: HEAD }),
  'a file of facts': (name, body) => ({ [`${name}.json`]: body, [`${name}.meta.json`]: '{"status":201}' }),
  'a file for the status': (name, body) => ({ [`${name}.json`]: body, [`${name}.status`]: '201\n' }),
  'a file for the exit status': (name, body) => ({
    [`${name}.out`]: body,
    [`${name}.err`]: 'no such plan\n',
    [`${name}.exit`]: '1\n',
  }),
  'a trace': (name, body) => ({ [`${name}.out`]: body, [`${name}.err`]: TRACE }),
  'a status after the body': (name, body) => ({ [`${name}.out`]: `${body}\nhttp=201 time=0.1s\n` }),
};

const NAMES = [
  'catalog',
  'A-terms',
  'q1_faq',
  'sign up',
  'café',
  'none',
  '2fa',
  '7',
  '03-pay',
  'step4',
  '05-a=b',
  "06-it's",
];
const BODIES = [
  '{"seeds":["bean","kale"]}',
  '{\n  "id": 7\n}\n',
  'Plain words.\nAnd more.\n',
  '<p>A page</p>',
  '',
  'long '.repeat(2000),
];

async function drafted(files) {
  const folder = writeRun(scratch(), files);
  await draft(folder, { target: 'acme' });
  return folder;
}

async function checked(folder) {
  const { checks } = await audit(folder, { store: scratch() });
  return checks.filter(({ id }) => id === 'quotes' || id === 'steps');
}

for (const [layout, filesOf] of Object.entries(LAYOUTS)) {
  test(`a draft of steps with ${layout} passes its own audit`, async () => {
    for (const shift of [0, 3]) {
      const files = NAMES.map((name, index) => filesOf(name, BODIES[(index + shift) % BODIES.length]));
      const folder = await drafted(Object.assign({}, ...files));
      const checks = await checked(folder);
      assert.deepEqual(
        checks.flatMap(({ findings }) => findings.map(({ message }) => message)),
        [],
      );
      assert.deepEqual(
        checks.map(({ status }) => status),
        ['pass', layout === 'headers alone' ? 'not-applicable' : 'pass'],
      );
      const lines = readFileSync(join(folder, 'transcript.md'), 'utf8').match(/ (?:http|exit)=\d+.*/g).length;
      assert.match(checks.find(({ id }) => id === 'steps').summary, new RegExp(`^${lines} of ${lines} quoted`));
    }
  });
}

test('the status and the body of a step with no number are held to its files', async () => {
  for (const [honest, lie] of [
    ['http=201', 'http=403'],
    ['"kale"', '"leek"'],
  ]) {
    const folder = await drafted(LAYOUTS['headers beside a body']('catalog', BODIES[0]));
    const path = join(folder, 'transcript.md');
    writeFileSync(path, readFileSync(path, 'utf8').replace(honest, lie));
    assert.ok(
      (await checked(folder)).some(({ status }) => status === 'fail'),
      lie,
    );
  }
});
