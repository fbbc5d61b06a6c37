import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { looksLikeProxyLog } from '../../evidence/proxy/find.ts';
import { SHARED } from '../support/cli.ts';
import { readProxyLog } from '../support/egress.ts';

const CORPUS = join(SHARED, 'corpus');
const filesIn = (folder) => readdirSync(join(CORPUS, folder)).map((name) => `${folder}/${name}`);
const FILES = ['proxy-logs', 'curl', 'transcripts'].flatMap(filesIn);
const LOGS = FILES.filter((path) => path.endsWith('.log'));
const read = (path) => readFileSync(join(CORPUS, path));

/** What the client did, less what a log of this level cannot show. */
function visible({ connections, log_level: level }) {
  if (level === 'Connect')
    return connections.map((one) => (one.reason === 'port' ? { ...one, outcome: 'unknown' } : one));
  if (level !== 'Notice') return connections;
  return connections
    .filter(({ outcome, reason }) => outcome !== 'allowed' && reason !== 'port')
    .map((one) => (one.reason === 'filter' ? { ...one, port: undefined } : one));
}

const spell = ({ host, port, outcome }) => `${host} ${port} ${outcome}`;

test('the logs of the corpus, and no other file of it, look like proxy logs', () => {
  assert.ok(LOGS.length >= 8);
  assert.deepEqual(
    FILES.filter((path) => looksLikeProxyLog(read(path))),
    LOGS,
  );
});

for (const path of LOGS) {
  test(`${path} shows what the client did`, () => {
    const expected = JSON.parse(read(path.replace(/\.log$/, '.expected.json')));
    const log = readProxyLog(path, read(path));
    const [found, wanted] = [log.connections.map(spell), visible(expected).map(spell)];
    const inTurn = visible(expected).filter(({ unordered }) => !unordered).length;
    assert.deepEqual(found.slice(0, inTurn), wanted.slice(0, inTurn));
    assert.deepEqual(found.toSorted(), wanted.toSorted());
    assert.equal(log.unread, undefined);
    assert.deepEqual(
      log.sessions.map(({ showsAllowed }) => showsAllowed),
      [expected.log_level !== 'Notice'],
    );
  });
}
