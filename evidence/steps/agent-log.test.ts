import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CODEX_OPENING, claudeCall, claudeSays, codexCall, jsonl } from '../../test/support/agent-logs.ts';
import { textAt, trafficOf } from '../../test/support/steps.ts';

const exchangesOf = (log) => trafficOf({ 'session.jsonl': log }).exchanges;
const summary = ({ label, command, exit, body }) => [label, command, exit, body?.text];

test("Claude Code: each call is a step, and the agent's own words are no step's body", () => {
  const log = jsonl(
    claudeSays('The key is free.'),
    claudeCall(1, 'acme keys list', 'one\r\ntwo'),
    claudeCall(2, 'acme pay', 'Exit code 3\nno card', true),
    claudeCall(
      3,
      ['mcp__web__read_page', { ref: 1 }],
      [{ type: 'text', text: 'a' }, { type: 'image' }, { type: 'text', text: 'b' }],
    ),
    claudeCall(4, ['Task', { prompt: 'look' }], 'I found that the key is free.'),
    claudeCall(5, 'acme delete', 'The user does not want to proceed.', true),
    claudeCall(6, 'sleep 99', '').slice(0, 1),
  );
  assert.deepEqual(exchangesOf(`${log}{"type":"tool_use","cut off`).map(summary), [
    ['01-bash', 'acme keys list', 0, 'one\ntwo'],
    ['02-bash', 'acme pay', 3, 'no card'],
    ['03-read-page', 'mcp__web__read_page {"ref":1}', undefined, 'a\nb'],
    ['04-task', 'Task {"prompt":"look"}', undefined, undefined],
    ['05-bash', 'acme delete', undefined, 'The user does not want to proceed.'],
    ['06-bash', 'sleep 99', undefined, undefined],
  ]);
});

test('a log may be one list, or come after a warning', () => {
  const records = claudeCall(1, 'ls', 'a');
  for (const files of [
    { 'log.json': JSON.stringify(records, null, 2) },
    { 'log.jsonl': `Reading stdin…\n${jsonl(records)}` },
  ])
    assert.deepEqual(trafficOf(files).exchanges.map(summary), [['01-bash', 'ls', 0, 'a']]);
});

test('a resumed session, which repeats its calls, counts each once', () => {
  assert.equal(exchangesOf(jsonl(claudeCall(1, 'ls', 'a'), claudeCall(1, 'ls', 'a'))).length, 1);
});

test('Codex: the output and its exit status are read from each of its wrappings', () => {
  const wrapped = JSON.stringify({ output: '{"a":"b"}', metadata: { exit_code: 1, duration_seconds: 0.2 } });
  const files = {
    'session.jsonl': jsonl(
      CODEX_OPENING,
      codexCall(1, 'shell', { command: ['bash', '-lc', 'acme get'] }, wrapped),
      codexCall(2, 'shell_command', { command: 'acme list' }, 'Exit code: 0\nWall time: 1 seconds\nOutput:\nnone'),
      codexCall(
        3,
        'exec_command',
        { cmd: 'acme pay' },
        'Chunk ID: 1\nProcess exited with code 2\nOutput:\nExit code: 0',
      ),
      {
        type: 'item.completed',
        item: { id: 'item_1', type: 'command_execution', command: 'ls', aggregated_output: 'a', exit_code: 0 },
      },
    ),
  };
  const { exchanges } = trafficOf(files);
  assert.deepEqual(exchanges.map(summary), [
    ['01-shell', 'acme get', 1, '{"a":"b"}'],
    ['02-shell-command', 'acme list', 0, 'none'],
    ['03-exec-command', 'acme pay', 2, 'Exit code: 0'],
    ['04-shell', 'ls', 0, 'a'],
  ]);
  assert.equal(textAt(files, exchanges[0].body.spanOf(5, 8)), String.raw`\\\"b\\\"`);
});

test("curl's output gives the status and headers, and a label that it printed names the step", () => {
  const files = {
    'session.jsonl': jsonl(
      claudeCall(1, `curl -si -d 'a=1|2' https://a.test/keys`, 'HTTP/2 201\r\nx-limit: 20\r\n\r\n{"id":1}'),
      claudeCall(2, `curl -s -w '07-get http=%{http_code}' https://a.test/keys/1`, '{"id":1}07-get http=404'),
      claudeCall(3, 'cat notes.txt', 'HTTP/2 200\n\n09-pay http=200'),
    ),
  };
  const { steps } = trafficOf(files);
  assert.deepEqual(
    steps.map(({ label, response: { method, url, status, body } }) => [label, method, url, status, body.text]),
    [
      ['07-get', 'GET', 'https://a.test/keys/1', 404, '{"id":1}'],
      ['08-bash', 'POST', 'https://a.test/keys', 201, '{"id":1}'],
      ['09-bash', undefined, undefined, undefined, 'HTTP/2 200\n\n09-pay http=200'],
    ],
  );
  assert.equal(textAt(files, steps[1].response.headers[0].place), 'x-limit: 20');
});

test('what was filtered, or may come from elsewhere, is not the answer of the URL in the command', () => {
  for (const rest of ['| jq .id', '; echo ok', '-L', 'https://b.test/', '$(cat more)']) {
    assert.equal(exchangesOf(jsonl(claudeCall(1, `curl https://a.test/ ${rest}`, '1')))[0].url, undefined, rest);
  }
});

test('an output that the agent was shown only a part of is cut', () => {
  const log = jsonl(claudeCall(1, 'acme list', 'a\n... [120 lines truncated] ...\nz'), claudeCall(2, 'acme list', 'a'));
  assert.deepEqual(
    exchangesOf(log).map(({ body }) => body.cut),
    [true, false],
  );
});

test("a service's answer with a log's keys is a body", () => {
  const text = '{"parentUuid":null,"id":7}';
  assert.equal(trafficOf({ '01-get.json': text }).steps[0].response.body.text, text);
});
