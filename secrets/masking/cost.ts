// What masking took from a run, for the operator to judge while the raw files are still there.
import type { Manifest, Mask } from '../../schema/manifest.ts';
import type { MaskingReport } from '../../schema/report.ts';
import { listOf, plural } from '../../schema/words.ts';
import type { RedactedFile } from '../redact-run.ts';

type Spread = MaskingReport['spreads'][number];

/** A true secret is seldom copied this often with no name beside it. A false alarm often is. */
const MANY_COPIES = 10;

function rulesOf(masks: readonly { rule: string }[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { rule } of masks) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return Object.fromEntries([...counts].sort((a, b) => b[1] - a[1]));
}

function spreadsOf(files: readonly RedactedFile[]): Spread[] {
  const spreads = new Map<string | undefined, Spread>();
  for (const { path, hidden } of files) {
    for (const { copyOf } of hidden.filter(({ rule }) => rule === 'known-value')) {
      const spread: Spread = spreads.get(copyOf?.fingerprint) ?? { copyOf: copyOf ?? null, copies: 0, files: [] };
      spread.copies++;
      if (spread.files.at(-1) !== path) spread.files.push(path);
      spreads.set(copyOf?.fingerprint, spread);
    }
  }
  return [...spreads.values()].filter(({ copies }) => copies >= MANY_COPIES).sort((a, b) => b.copies - a.copies);
}

function costOfFile(file: string, masks: readonly Mask[], keepsLength = false): MaskingReport['files'][number] {
  const members = [...new Set(masks.flatMap(({ member }) => member?.join(' > ') ?? []))];
  const how = members.length > 0 ? 'repacked' : keepsLength ? 'same-length' : 'in-place';
  return { file, masks: masks.length, rules: rulesOf(masks), how, members };
}

const withTotal = (report: Omit<MaskingReport, 'masks'>): MaskingReport => ({
  masks: report.files.reduce((sum, { masks }) => sum + masks, 0),
  ...report,
});

export const costOf = (files: readonly RedactedFile[]): MaskingReport =>
  withTotal({
    files: files.flatMap((file) =>
      file.kind === 'kept' && file.masking ? costOfFile(file.path, file.masking.masks, file.keepsLength) : [],
    ),
    withheld: files.flatMap((file) => (file.kind === 'withheld' ? { file: file.path, why: file.why } : [])),
    spreads: spreadsOf(files),
  });

const REASONS = { secret: 'a secret in it could not be masked', limit: 'it could not be fully searched' };

/** The cost of masking a sealed run, as far as its manifest records it. */
export const recordedCost = ({ files, withheld }: Manifest): MaskingReport =>
  withTotal({
    files: files.flatMap(({ path, masks }) => (masks ? costOfFile(path, masks) : [])),
    withheld: withheld.map(({ path, reason }) => ({ file: path, why: REASONS[reason] })),
    spreads: [],
  });

const MOST_LISTED = 10;
const MOST_WARNINGS = 5;

function describeFile({ file, masks, rules, how, members }: MaskingReport['files'][number]): string {
  const reasons = Object.entries(rules).map(([rule, count]) => `${count} ${rule}`);
  const remarks = {
    'in-place': '',
    'same-length': '; each mask keeps the length, since the file states its lengths',
    repacked: `; packed again, with masks in ${listOf(members, 3)}`,
  };
  return `${file}: ${plural(masks, 'value')} masked (${reasons.join(', ')})${remarks[how]}`;
}

/** A line for each file that was masked or withheld, the most heavily masked first. */
export function describeCost({ files, withheld }: MaskingReport): string[] {
  const heaviest = files.toSorted((a, b) => b.masks - a.masks);
  const unlisted = heaviest.length - MOST_LISTED;
  return [
    ...heaviest.slice(0, MOST_LISTED).map(describeFile),
    ...(unlisted > 0 ? [`and ${plural(unlisted, 'more file')}, which --json lists`] : []),
    ...withheld.map(({ file, why }) => `${file}: withheld, since ${why}`),
  ];
}

/** A warning for each of the findings that caused most masks. */
export const describeSpreads = ({ spreads }: MaskingReport) => spreads.slice(0, MOST_WARNINGS).map(describeSpread);

function describeSpread({ copyOf, copies, files }: Spread): { message: string; hint: string } {
  const caused = `caused ${plural(copies, 'more mask')}, in ${listOf(files, 3)}`;
  return copyOf
    ? {
        message: `one finding (${copyOf.rule}, in ${copyOf.file}) ${caused}`,
        hint: `If it is not a secret, keep the folder, and archive it with --waive ${copyOf.fingerprint} --reason TEXT.`,
      }
    : {
        message: `the values that you named ${caused}`,
        hint: 'Check that each variable given to --secret-env holds a secret, before you delete the folder.',
      };
}
