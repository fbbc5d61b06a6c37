import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diffRuns } from '../../diff/diff.ts';
import { BLOCKED, COMPLETED, honest, loadFiles } from '../../test/support/runs.ts';
import { withAudit } from '../../verifiers/audit.ts';
import { html } from '../html.ts';
import { parseFragment } from '../location.ts';
import { evidenceLinks } from './change-links.ts';
import { shownRunsOf } from './shown-run.ts';

/** For each change of two runs, what its links lead to: the marked bytes, or else the line, or else the file's name. */
async function linked(...runs) {
  const audited = await Promise.all(runs.map(async (files) => withAudit(await loadFiles(files))));
  const shownRuns = shownRunsOf(audited, true);
  const follow = ([, href]) => {
    const { run, file, line, offset, length } = parseFragment(href.replaceAll('&amp;', '&'), []).open;
    const bytes = Buffer.from(
      shownRuns.find(({ name }) => name === run).run.files.find(({ path }) => path === file).bytes,
    );
    return length
      ? `${bytes.subarray(offset, offset + length)}`
      : line
        ? `${bytes}`.split('\n')[line - 1].trim()
        : file;
  };
  const linksOf = (change) =>
    Array.from(`${html`${evidenceLinks(shownRuns, change)}`}`.matchAll(/href="(.*?)"/g), follow);
  return Object.fromEntries(
    diffRuns(...audited).changes.map((change) => [`${change.kind} ${change.subject}`, linksOf(change)]),
  );
}

test('each kind of change leads to its bytes in both runs', async () => {
  const later = { ...COMPLETED, cites: true, price: '12.40', apiVersion: '3.19', balanceStatus: 200, refused: [] };
  const links = await linked(honest({ ...BLOCKED, cites: true }), honest(later, 2));
  assert.deepEqual(links['rung access'], ['must verify a mobile phone number', 'false']);
  assert.deepEqual(links['task get /sandbox equals false'], ['true', 'false']);
  assert.deepEqual(links['status balance'], ['HTTP/2 403', 'HTTP/2 200']);
  assert.deepEqual(links['header x-api-version'], ['x-api-version: 3.18', 'x-api-version: 3.19']);
  assert.deepEqual(links['body check /price'], ['"11.08"', '"12.40"']);
  assert.match(links['egress telemetry.quillbase.test'].join('\n'), /^.*telemetry.*$/);
});

test('a point that cites nothing leads to its claim', async () => {
  assert.deepEqual((await linked(honest(), honest(COMPLETED, 2)))['rung access'], ['access: 0', 'access: 25']);
});

test('a step is found under another number, and a value that has moved is never mistaken', async () => {
  const item = (name, price) => ({ name, kind: 'plan', unit: 'month', price });
  const links = await linked(
    { '01-list.json': JSON.stringify([item('basic', 1), item('team', 2)]), '02-note.out': 'one\nwas here\n' },
    {
      '03-list.json': JSON.stringify([{ ad: true }, item('basic', 7), item('team', 2)]),
      '04-note.out': 'one\nis here\n',
    },
  );
  assert.deepEqual(links['body list /1/price'], ['01-list.json', '7']);
  assert.deepEqual(links['body note'], ['was here', 'is here']);
});
