import { join } from 'node:path';
import { BLOCKED, buildRun, COMPLETED, writeRun } from './synthetic-run.mjs';

/** Writes the synthetic runs that the demo and the manual use: a blocked one, a forgery of it, and a later completed one. */
export function writeExampleRuns(home) {
  const { files } = buildRun('september', { ...BLOCKED, cites: true });
  const entry = `entries/${BLOCKED.slug}.yaml`;
  const changes = { cites: true, day: 30, price: '12.40', apiVersion: '3.19', balanceStatus: 200, refused: [] };
  writeRun(join(home, 'runs/september'), files);
  writeRun(join(home, 'runs/forged'), { ...files, [entry]: files[entry].replace('score: 59', 'score: 74') });
  writeRun(join(home, 'runs/october'), buildRun('october', { ...COMPLETED, ...changes }).files);
}
