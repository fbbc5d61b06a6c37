/** What keeps a run from being stored, handed on or relied on. */
import { damageOf } from '../evidence/damage.ts';
import type { Run } from '../evidence/run.ts';
import { secretsInNotes } from '../evidence/secrets/notes.ts';
import { type SecretFinding, scanText } from '../evidence/secrets/scan.ts';
import { ProbesealError } from '../schema/errors.ts';
import { LIMITS } from '../schema/limits.ts';
import { plural, shortId } from '../schema/words.ts';
import { damagedRun } from './verified.ts';

const describe = ({ file, line, offset, message, fingerprint }: SecretFinding): string =>
  `${line === 0 ? file : `${file}:${line} (byte ${offset})`}: ${message}; fingerprint ${fingerprint}`;

const SECRET_HINTS = {
  folder:
    'A transcript, entry or rubric is pinned, so it is never rewritten. Mask it yourself ("probeseal redact FILE --from DIR" prints a masked copy), pin it again and retry. If this is no secret, add --waive FINGERPRINT --reason TEXT.',
  bundle: 'Tell its publisher, who should revoke the secret and purge the file.',
  store: 'Revoke the secret, then erase the file with "probeseal purge RUN PATH --reason TEXT".',
};

/** The run must have been loaded with its scan. `name` is what the user called it. */
export function refuseSecrets(run: Run, name = `run ${shortId(run.id)}`): void {
  const waived = new Set(run.manifest.waivers.map(({ fingerprint }) => fingerprint));
  const corrections = run.source.attachments.corrections.flatMap((note) =>
    'reason' in note ? scanText("a correction's reason", note.reason) : [],
  );
  const inFiles = run.files
    .flatMap((file) => file.scan?.findings ?? [])
    .filter(({ fingerprint }) => !waived.has(fingerprint));
  // No waiver covers the operator's own words, which can simply be put otherwise.
  const leaks = [...inFiles, ...secretsInNotes(run.manifest), ...corrections].filter(
    ({ severity }) => severity === 'error',
  );
  const [first] = leaks;
  if (!first) return;
  throw new ProbesealError(
    'secret',
    run.scrub(`${name} holds ${plural(leaks.length, 'secret')}, so nothing was written`),
    {
      file: run.scrub(first.file),
      line: first.line,
      details: leaks.slice(0, 50).map(describe).map(run.scrub),
      hint: SECRET_HINTS[run.source.origin],
    },
  );
}

/** A purged or withheld file is on record, and is no damage. */
export function refuseDamage(run: Run): void {
  const faults = damageOf(run);
  if (faults.length > 0) throw damagedRun(run.source, faults.map(run.scrub));
}

/** A reason is kept for good, so it is held to the same rule as the evidence. */
export function checkReason(reason: string, flag = '--reason'): void {
  if (reason.trim() === '' || reason.length > LIMITS.reasonCharacters) {
    throw new ProbesealError('usage', `${flag} must have 1 to ${LIMITS.reasonCharacters} characters`, {
      hint: 'Give a short reason.',
    });
  }
  const leak = scanText(flag, reason).find(({ severity }) => severity === 'error');
  if (leak) {
    throw new ProbesealError('secret', `${flag} holds a secret (${leak.message}), so nothing was written`, {
      hint: 'Describe the secret without quoting it.',
    });
  }
}
