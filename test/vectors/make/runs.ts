// The smallest synthetic runs that reach each level. A case changes one thing in one of them.
import { captureFiles, curlStep } from '../../support/captures.ts';
import { sha256 } from '../../support/runs.ts';

export const ENTRY = 'entries/acme.json';
const TRANSCRIPT = '# A synthetic probe of acme\n';

const ladder = (...points) => ({ rungs: points.map((each) => ({ points: each })) });
export const RUBRIC = {
  name: 'tiny',
  max: 30,
  dimensions: { access: ladder(0, 10, 20), docs: ladder(0, 10) },
  bonuses: { 'open-sdk': { points: 3 } },
  findings: { outage: { points: 14 } },
  verdicts: {
    completed: { task_passed: true, at_least: { access: 10 } },
    blocked: { cap: 9, needs_blocker: true },
    skipped: {},
  },
  blockers: { sms: { at_most: { access: 0 } } },
};

export const ORDER = {
  path: '/v1/orders',
  headers: { 'x-limit': '60' },
  body: '{"state":"active","live":true,"price":11.08}',
};
export const DOCS = {
  path: '/docs',
  headers: { 'content-type': 'text/html' },
  body: '<p>Keys are <b>issued</b> at once &amp; free.</p><p>No phone</p><script>is ever needed here</script>',
};
export const STEPS = { ...curlStep('01-order', ORDER), ...curlStep('02-docs', { ...DOCS, second: 20 }) };
export const CAPTURES = captureFiles([
  { step: '01-order', ...ORDER },
  { step: '02-docs', ...DOCS },
]);

export const ACTIVE = { step: '01-order', path: '/state', equals: 'active' };
export const FREE = { step: '02-docs', quote: 'issued at once & free' };
export const BECAUSE = { access: [ACTIVE], docs: [FREE], 'open-sdk': [{ step: '01-order', status: 200 }] };
export const BLOCKED = {
  verdict: 'blocked',
  blocker: { kind: 'sms' },
  dimensions: { access: 0, docs: 10 },
  score: 9,
  pass_when: [{ ...ACTIVE, equals: 'shipped' }],
};

const text = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** The files of a completed run at the level `stated`. `entry` changes its entry's keys, or is a function of the two pins that writes another. */
export function run({ entry = {}, rubric = RUBRIC, steps = STEPS, files = {} } = {}) {
  const pins = { rubric: sha256(text(rubric)), transcript: sha256(TRANSCRIPT) };
  const usual = {
    slug: 'acme',
    target: 'https://www.acme.test',
    probe: { date: '2026-09-05' },
    rubric: { sha256: pins.rubric },
    transcript: { sha256: pins.transcript },
    verdict: 'completed',
    dimensions: { access: 10, docs: 10 },
    bonuses: ['open-sdk'],
    score: 23,
    pass_when: [ACTIVE],
  };
  const written = typeof entry === 'function' ? entry(pins) : { ...usual, ...entry };
  return {
    'transcript.md': TRANSCRIPT,
    [ENTRY]: typeof written === 'object' && !Buffer.isBuffer(written) ? text(written) : written,
    'rubric.json': text(rubric),
    ...steps,
    ...files,
  };
}
