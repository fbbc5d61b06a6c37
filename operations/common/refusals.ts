// What keeps a run from being stored, handed on or relied on.

import { loadRun } from '../../evidence/load.ts';
import type { Run } from '../../evidence/run.ts';
import type { RunSource } from '../../evidence/source.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { secretRulesOf } from '../../schema/manifest.ts';
import { plural, shortId } from '../../schema/words.ts';
import { secretsInNotes } from '../../secrets/notes.ts';
import { isBinding, type SecretFinding, scanText } from '../../secrets/scan.ts';
import { damagedRun } from '../../store/verified.ts';
import { damageOf } from '../../verifiers/core/damage.ts';
import { checkLog } from '../../verifiers/core/log.ts';
import { checkSignature } from '../../verifiers/core/signature.ts';
import { checkTime } from '../../verifiers/core/time.ts';
import type { Trust } from '../../verifiers/core/trust.ts';

const describe = ({ file, line, offset, message, fingerprint }: SecretFinding): string =>
  `${line === 0 ? file : `${file}:${line} (byte ${offset})`}: ${message}; fingerprint ${fingerprint}`;

const SECRET_HINTS = {
  folder:
    'A transcript, entry or rubric is pinned, so it is never rewritten. Mask it yourself ("probeseal redact FILE --from DIR" prints a masked copy), pin it again and retry. If this is not a secret, add --waive FINGERPRINT --reason TEXT.',
  bundle: 'Tell its publisher, who should revoke the secret and purge the file.',
  store: 'Revoke the secret, then erase the file with "probeseal purge RUN PATH --reason TEXT".',
};

/** The run must have been loaded with its scan. `name` is what the user called it. */
export function refuseSecrets(run: Run, name = `run ${shortId(run.id)}`): void {
  const waived = new Set(run.manifest.waivers.map(({ fingerprint }) => fingerprint));
  const corrections = run.source.attachments.corrections.flatMap(({ reason }) =>
    scanText("a correction's reason", reason),
  );
  const inFiles = run.files
    .flatMap((file) => file.scan?.findings ?? [])
    .filter(({ fingerprint }) => !waived.has(fingerprint));
  // No waiver applies to a reason or a note, because the operator can simply reword those.
  const leaks = [...inFiles, ...secretsInNotes(run.manifest), ...corrections].filter((finding) =>
    isBinding(finding, secretRulesOf(run.manifest)),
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

/** Loads a run that is about to be stored or handed on. `name` is what the user called it. */
export async function loadOrRefuse(source: RunSource, name?: string): Promise<Run> {
  const run = await loadRun(source);
  refuseDamage(run);
  refuseSecrets(run, name);
  return run;
}

/** With `trust.keys`, the run must be signed by one of them. Without, only a signature that it has must hold. */
export async function refuseForgery(run: Run, name: string, trust: Trust): Promise<void> {
  const time = await checkTime(run, trust);
  const findings = [await checkSignature(run, trust), await checkLog(run, trust), time].flatMap(
    (check) => check.findings,
  );
  const details = findings.filter(({ severity }) => severity === 'error').map(({ message }) => run.scrub(message));
  if (time.required && time.status === 'unchecked') details.push(time.summary);
  if (details.length === 0) return;
  throw new ProbesealError('untrusted', `${name} has a signature or proof that is not valid`, {
    file: name,
    details,
    hint: 'Get the bundle from its publisher again.',
  });
}
