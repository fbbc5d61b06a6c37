import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TextFile } from '../../schema/text.ts';
import { claudeCall, jsonl } from '../../test/support/agent-logs.ts';
import { storedFiles } from '../../test/support/steps.ts';
import { readTranscript } from '../transcript/transcript.ts';
import { readTraffic } from './steps.ts';

const LOG = jsonl(
  claudeCall(1, 'ls', 'notes'),
  claudeCall(2, 'curl -s https://a.test/v1/key', '{"id":1}'),
  claudeCall(3, 'curl -s https://a.test/v1/list | jq length', '7'),
);

function stepsOf(quoted, files = {}) {
  const transcript = readTranscript(new TextFile('t.md', Buffer.from(`# T\n\n\`\`\`\n${quoted}\n\`\`\`\n`)));
  const { steps, exchanges } = readTraffic(transcript, storedFiles({ 'a.jsonl': LOG, ...files }));
  assert.ok(exchanges.length >= 3, 'a call was lost');
  return steps.map(({ label, response, inferred }) => `${label} ${response?.body.text}${inferred ? ' inferred' : ''}`);
}

test('a quoted step gets the call that made its request, and the rest keep their numbers where those are free', () => {
  assert.deepEqual(stepsOf('$ GET /v1/key\n01-key http=200'), ['01-key {"id":1}', '03-bash 7']);
});

test('an output that was filtered is only inferred to be the answer', () => {
  assert.equal(stepsOf('$ GET /v1/list\n09-list http=200').at(-1), '09-list 7 inferred');
});

test("a step's own files come before a log's account of it", () => {
  const steps = stepsOf('$ GET /v1/key\n01-key http=200', { '01-key.json': '{"id":2}' });
  assert.deepEqual(steps, ['01-key {"id":2}', '02-bash notes', '04-bash 7']);
});
