import { isRequirement } from '../../evidence/guess/requirements.ts';
import { isDocumentPath, looksLikeEntry, topKeys } from '../../evidence/roles/documents.ts';
import type { Run } from '../../evidence/run.ts';
import { readDocument } from '../../rubric/document/document.ts';
import { isCapturePath } from '../../schema/capture-files.ts';
import { LIMITS } from '../../schema/limits.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { TextFile } from '../../schema/text.ts';
import { excerpt, listOf } from '../../schema/words.ts';
import { type CheckResult, Findings } from '../core/findings.ts';

const KEYS = ['because', 'pass_when'] as const;

/** Whether at most `edits` letters, added, dropped or changed, turn one word into the other. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (edits < 0 || Math.abs(a.length - b.length) > edits) return false;
  if (a === '' || b === '') return true;
  const [restOfA, restOfB] = [a.slice(1), b.slice(1)];
  if (a[0] === b[0]) return isWithin(edits, restOfA, restOfB);
  return isWithin(edits - 1, restOfA, b) || isWithin(edits - 1, a, restOfB) || isWithin(edits - 1, restOfA, restOfB);
}

const meantBy = (key: string) => KEYS.find((known) => isWithin(2, key.toLowerCase(), known));

/** A response may have a key of such a name, but hardly with conditions under it. */
const holdsConditions = (value: unknown): boolean =>
  [value, ...(isRecord(value) ? Object.values(value) : [])].some((each) => isRequirement({ value: [each].flat() }));

/** What the full audit adds to `basis`: a warning of conditions that were written and are not read. */
export function checkIgnoredConditions({ files, manifest, profile }: Run): CheckResult {
  const findings = new Findings<'ignored'>('basis', { required: false });
  const mapped = (profile?.value.entries ?? []).flatMap((layout) => [layout.because, layout.pass_when]);
  for (const { path, role, bytes } of manifest.version > 1 ? files : []) {
    const isLoose = role === 'other' && isDocumentPath(path) && !isCapturePath(path);
    if (!bytes || bytes.length > LIMITS.documentBytes || !(isLoose || role === 'entry')) continue;
    const file = new TextFile(path, bytes);
    const keys = [...topKeys(file)];
    const suspects = keys.filter(
      (key) => meantBy(key) && (isLoose || (meantBy(key) !== key && !mapped.includes(`/${key}`))),
    );
    if (suspects.length === 0 || (isLoose && looksLikeEntry(file))) continue;
    const { value, place } = readDocument(path, bytes);
    const ignored = suspects.filter((key) => isRecord(value) && holdsConditions(value[key]));
    const strangers = (isLoose ? keys : ignored).filter((key) => meantBy(key) !== key);
    if (ignored.length === 0 || strangers.length === 0) continue;
    const named = strangers.map((key) => `\`${excerpt(key, 40)}\`${meantBy(key) ? ` (for \`${meantBy(key)}\`?)` : ''}`);
    const message = isLoose
      ? `no condition in this file is read, because it has ${listOf(named, 3)}`
      : `the conditions under ${listOf(named, 3)} are not read`;
    const hint = isLoose
      ? 'A file of conditions may have only the keys `because` and `pass_when`.'
      : 'Correct the key.';
    findings.warn('ignored', message, { at: place(strangers.slice(0, 1)), hint });
  }
  return findings.notApplicable('no judgement cites evidence');
}
