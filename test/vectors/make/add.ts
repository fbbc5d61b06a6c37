// Adds a vector for each case that has none: node --import tsx test/vectors/make/add.ts. It never makes one again.
// A case is `name: [what it must show, how it is made]`. It shows an outcome, and then any level and findings.
import { appendFileSync, writeFileSync } from 'node:fs';
import { INDEX, pathOf, readVectors, resultOf } from '../../support/vectors.ts';
import { bundleOf } from './bundle.ts';
import bytes from './cases-bytes.ts';
import conditions from './cases-conditions.ts';
import proofs from './cases-proofs.ts';
import score from './cases-score.ts';

const made = new Set(readVectors().map(({ name }) => name));
const encode = (value) => (Array.isArray(value) ? value.map((item) => Buffer.from(item).toString('base64')) : value);

for (const [name, [shows, { run, trust: given = {}, ...changes }]] of [bytes, score, conditions, proofs].flatMap(
  Object.entries,
)) {
  if (made.has(name)) continue;
  const bundle = bundleOf(run, changes);
  const trust = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, encode(value)]));
  const result = await resultOf(bundle, trust);
  const shown = [result.outcome, result.level, result.errors, result.warnings].flat().filter(Boolean);
  if (shows.split(' ').every((word) => shown.includes(word))) {
    writeFileSync(pathOf(name), bundle);
    appendFileSync(INDEX, `${JSON.stringify({ name, trust, result })}\n`);
  } else {
    console.error(`${name} should show "${shows}", and shows "${shown.join(' ')}"`);
    process.exitCode = 1;
  }
}
