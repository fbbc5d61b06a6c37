// A notary that signs whatever it is handed, for tests that need no server.
import { signCapture } from '../../schema/notary.ts';
import { timeOf } from './captures.ts';
import { sha256 } from './runs.ts';
import { keyOf } from './signing.ts';

export const NOTARY = keyOf('notary');
export const OPEN_PLAN = { target: null, allowlist: ['api.acme.test'], rubric: null, profile: null, task: null };

/** The captures with their statement. `annotations` adds to a file's, by its path; other keys go into the predicate. */
export function notarised(captures, { key = NOTARY, plan, annotations = {}, session = 1, ...predicate } = {}) {
  const subjects = Object.entries(captures).map(([name, data]) => ({
    name,
    digest: { sha256: sha256(data) },
    annotations: { size: Buffer.byteLength(data), ...annotations[name] },
  }));
  const usual = { started: timeOf(0), ended: timeOf(600), numbers: [{ host: 'api.acme.test', number: 1 }] };
  const statement = signCapture(subjects, { plan: { ...OPEN_PLAN, ...plan }, ...usual, ...predicate }, key);
  return { ...captures, [`capture/notary-${session}.sigstore.json`]: Buffer.from(statement).toString() };
}
