import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { audit } from '../../operations/audit.ts';
import {
  CODEX_OPENING,
  claudeCall,
  claudeSays,
  codexCall,
  har,
  harEntry,
  jsonl,
} from '../../test/support/agent-logs.ts';
import { scratch } from '../../test/support/cli.ts';
import { judge, WALLED } from '../../test/support/recorder.ts';
import { createRandom, writeRun } from '../../test/support/runs.ts';
import { draft } from './draft.ts';
import { finishDraft } from './finish.ts';

const KEY = ['qb', 'sec', createRandom('logs').alnum(32)].join('_');
const MINTED = JSON.stringify({ api_key: KEY, plan: 'starter' });
const WALL = 'You must verify a mobile phone number first.';

const LOGS = {
  'claude.jsonl': jsonl(
    claudeSays('I will ask for a key.'),
    claudeCall(1, 'curl -si -X POST https://api.acme.test/v1/keys', `HTTP/2 201\r\n\r\n${MINTED}`),
    claudeCall(2, 'acme create <<\'END\'\n{"name": "demo"}\n$ END', `Exit code 1\n${WALL}`, true),
    claudeCall(3, ['WebFetch', { url: 'https://acme.test/docs' }], 'The docs say that live keys need a phone.'),
    claudeCall(4, ['TodoWrite', { todos: [] }], 'Done.'),
  ),
  'codex.jsonl': jsonl(
    CODEX_OPENING,
    codexCall(1, 'exec_command', { cmd: 'acme keys new' }, `Process exited with code 0\nOutput:\n${MINTED}`),
    codexCall(2, 'exec_command', { cmd: 'acme create' }, `Process exited with code 1\nOutput:\n${WALL}`),
  ),
  'browser.har': har(
    harEntry('https://api.acme.test/v1/keys', { text: MINTED }, { method: 'POST', status: 201 }),
    harEntry('https://api.acme.test/v1/books', { encoding: 'base64', text: btoa(WALL) }, { status: 403 }),
    { ...harEntry('https://ads.acme.test/'), response: undefined },
  ),
};

for (const [name, log] of Object.entries(LOGS)) {
  test(`a draft from ${name} verifies once it is judged, and fails if a value in it is changed`, async () => {
    const folder = writeRun(scratch(), { [name]: log });
    const { transcript } = await draft(folder, { target: 'acme' });
    judge(folder, { ...WALLED, 'Secrets carried in': 'none' });
    const text = readFileSync(transcript, 'utf8');
    assert.deepEqual(
      [KEY, WALL, 'I will ask'].map((part) => text.includes(part)),
      [false, true, false],
    );
    const reportOn = async (judged) => {
      writeFileSync(join(folder, 'transcript.md'), judged);
      await finishDraft(folder);
      return audit(folder);
    };
    const report = await reportOn(text);
    assert.equal(report.outcome, 'verified', JSON.stringify(report.checks.filter(({ status }) => status !== 'pass')));
    assert.equal((await reportOn(text.replace('starter', 'enterprise'))).outcome, 'failed');
  });
}
