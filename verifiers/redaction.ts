import type { Run } from '../evidence/run.ts';
import type { RunFile } from '../evidence/run-file.ts';
import { secretRulesOf } from '../schema/manifest.ts';
import { listOf, plural } from '../schema/words.ts';
import { describeCost, describeSpreads } from '../secrets/masking/cost.ts';
import { secretsInNotes } from '../secrets/notes.ts';
import { isBinding, SECRET_RULES_VERSION, type SecretFinding } from '../secrets/scan.ts';
import { type Check, Findings } from './check.ts';
import { checkOriginals, type OriginalsCode } from './redaction/originals.ts';

type Code =
  | 'secret'
  | 'newer-rules'
  | 'waived'
  | 'unscanned'
  | 'live-secrets'
  | 'many-masks'
  | 'partial-key'
  | 'public-ip'
  | 'email'
  | OriginalsCode;

/** By rule: the code and the hint for a finding that is no secret. */
const REMARKS: Record<string, readonly [Code, string]> = {
  'partial-key': ['partial-key', 'Too little shows to use the key. Mask the rest if it should not be recognised.'],
  'public-ip': ['public-ip', 'It tells readers where the probe ran. Replace it before publishing if that matters.'],
  email: ['email', "If it is a person's, replace it before publishing."],
};

const placeOf = ({ file, line, offset }: SecretFinding) => (line === 0 ? { file } : { file, line, offset });

function remedy(run: Run, { fingerprint }: SecretFinding): string {
  const fix = run.source.folder
    ? 'Mask it ("probeseal redact" can), and pin the file again if the entry pins it.'
    : 'Revoke it, erase the file with "probeseal purge", and archive the run again.';
  return `${fix} If it is harmless, archive with --waive ${fingerprint} --reason TEXT.`;
}

/** A likely secret that the run's own version of the rules may not have seen, and that nobody waived. */
const isNewGuess = ({ manifest }: Run, found: SecretFinding): boolean =>
  found.severity === 'error' &&
  !isBinding(found, secretRulesOf(manifest)) &&
  !manifest.waivers.some(({ fingerprint }) => fingerprint === found.fingerprint);

/** Returns the fingerprints of the waivers that the file uses. */
function checkFile(run: Run, { path, scan }: RunFile, findings: Findings<Code>): string[] {
  if (scan?.unscanned) {
    findings.warn('unscanned', `${path} was not fully searched: ${scan.unscanned}`, {
      at: { file: path },
      hint: 'Look at it yourself before publishing, or leave it out with --exclude.',
    });
  }
  const sealedUnder = secretRulesOf(run.manifest);
  return (scan?.findings ?? []).flatMap((found) => {
    const [at, { tier }] = [placeOf(found), found];
    const holds = `${found.file} holds ${found.message}`;
    const waiver = run.manifest.waivers.find(({ fingerprint }) => fingerprint === found.fingerprint);
    const remark = REMARKS[found.rule];
    if (waiver) {
      findings.warn('waived', `${holds}, which the operator waived: ${waiver.reason}`, {
        at,
        tier,
        hint: 'It is stored unmasked. Judge the reason for yourself.',
      });
    } else if (remark) findings.warn(remark[0], holds, { at, hint: remark[1] });
    else if (isBinding(found, sealedUnder)) findings.error('secret', holds, { at, tier, hint: remedy(run, found) });
    else {
      const newer = `by newer rules than the version ${sealedUnder} that it was sealed under`;
      findings.warn('newer-rules', `${holds}, ${newer}`, {
        at,
        tier,
        hint: 'This is a guess, and blocks nothing. If it is a secret, revoke it and erase the file with "probeseal purge".',
      });
    }
    return waiver ? [waiver.fingerprint] : [];
  });
}

export const checkRedaction: Check = async (run, { originals }) => {
  const findings = new Findings<Code>('redaction', { required: true });
  const used = new Set(run.files.flatMap((file) => checkFile(run, file, findings)));
  // A waiver may match no finding here: it may be for a value that --secret-env named, which a later scan cannot
  // recognise.
  for (const { fingerprint, reason } of run.manifest.waivers.filter(({ fingerprint }) => !used.has(fingerprint))) {
    findings.warn('waived', `the operator waived the finding with fingerprint ${fingerprint}: ${reason}`, {
      hint: 'What it names is stored unmasked, though these rules do not find it. Judge the reason for yourself.',
    });
  }
  for (const { file, message, tier } of secretsInNotes(run.manifest)) {
    findings.error('secret', `${file} holds ${message}`, {
      tier,
      hint: 'Revoke it, and archive the run again without it.',
    });
  }
  const live = run.source.folder?.live ?? [];
  if (live.length > 0) {
    findings.warn('live-secrets', `the folder still holds live secrets, in ${listOf(live, 5)}`, {
      hint: 'They are masked in what is archived. Publish the bundle, never the folder.',
    });
  }
  const masked = run.files.filter(({ masks }) => masks.length > 0);
  const count = masked.reduce((sum, { masks }) => sum + masks.length, 0);
  if (count > 0) findings.detail(`${plural(count, 'value')} masked, in ${listOf(masked.map(({ path }) => path))}`);
  const cost = run.source.folder?.masking;
  for (const line of cost ? describeCost(cost) : []) findings.detail(line);
  for (const { message, hint } of cost ? describeSpreads(cost) : []) findings.warn('many-masks', message, { hint });
  const unproved = originals && (await checkOriginals(run, originals, findings));

  if (run.manifestFaults.length > 0) return findings.unchecked('the manifest is invalid, so no file could be searched');
  const unread = run.files
    .filter(({ state, scan }) => !scan && state !== 'withheld' && state !== 'purged')
    .map(({ path }) => path);
  if (unread.length > 0) return findings.unchecked(`${listOf(unread, 5)} could not be searched`);
  if (unproved) return findings.unchecked(unproved);
  const guessed = run.files.some(({ scan }) => scan?.findings.some((found) => isNewGuess(run, found)));
  return findings.pass(`no ${guessed ? 'certain ' : ''}secret detected by rules version ${SECRET_RULES_VERSION}`);
};
