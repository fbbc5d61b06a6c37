import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auditFiles, COMPLETED, honest, loadFiles } from '../../test/support/runs.ts';

const HEAD = 'HTTP/1.1 201 Created\r\nx-a: b\r\n\r\n';
const META = '{"status":201,"headers":{"X-A":"b"}}';
const BODY = '{"id":7}';

for (const [layout, label, files] of [
  ['no number', 'signup', { 'raw/signup.json': BODY, 'raw/signup.head': HEAD }],
  ['a whole message', 'A-terms', { 'A-terms.http': HEAD + BODY }],
  ['its request before its answer', 'pay', { 'pay.http': `POST /pay HTTP/1.1\r\n\r\n{"id":1}\r\n\r\n${HEAD}${BODY}` }],
  [
    'a folder of its own',
    '01-offer',
    { '1-offer/body.json': BODY, '1-offer/headers.txt': HEAD, '1-offer/request.json': '{}' },
  ],
  ['a folder for each part', 'pay', { 'responses/pay.json': BODY, 'headers/pay.txt': HEAD, 'requests/pay.json': '{}' }],
  ['its parts after its name', 'pay', { 'pay_response.json': BODY, 'pay-headers.txt': HEAD, 'pay_request.json': '{}' }],
  ['a file of facts', '01-pay', { '01_pay.json': BODY, '01_pay.meta.json': META }],
  ['a file for its status', 'q1-faq', { 'q1-faq.json': BODY, 'q1-faq.status': '201\n' }],
]) {
  test(`a step with ${layout}`, async () => {
    const { steps } = await loadFiles({ ...files, 'docs/llms.txt': 'A page.', 'notes.md': 'Notes.' });
    const read = steps.map((step) => [step.label, step.response.status, step.response.body.text, step.rivals]);
    assert.deepEqual(read, [[label, 201, BODY, []]]);
  });
}

test('a bare body with no number is a step if a condition names it', async () => {
  const { '05-get.json': body, ...files } = honest(COMPLETED);
  const entry = Object.keys(files).find((path) => path.startsWith('entries/'));
  const condition = 'pass_when:\n  - { step: readback, path: /sandbox, equals: false }\n';
  const report = await auditFiles({
    ...files,
    'readback.json': body,
    [entry]: files[entry].replace(/pass_when:.*/s, condition),
  });
  assert.equal(report.checks.find(({ id }) => id === 'task').status, 'pass');
});
