import { valueAt } from '../../rubric/document/document.ts';
import type { EntryFile } from '../../rubric/entry.ts';
import { foldName } from '../../rubric/names.ts';
import { compareText } from '../../schema/paths.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { excerpt } from '../../schema/words.ts';
import type { ClaimFindings } from './findings.ts';

type Keys = (string | number)[];
/** Spells the value at `keys` so that two spellings of one meaning are equal. Empty if it is absent. */
type Spelling = (entry: EntryFile, keys: Keys) => string;

const text: Spelling = (entry, keys) =>
  String(valueAt(entry.value, keys) ?? '')
    .replace(/\s+/g, ' ')
    .trim();
const name: Spelling = (entry, keys) => foldName(text(entry, keys));

const members =
  (spell: (item: unknown, key: string) => string): Spelling =>
  (entry, keys) =>
    Object.entries(valueAt(entry.value, keys) ?? {})
      .map(([key, item]) => spell(item, key))
      .sort(compareText)
      .join(', ');
const names = members((item) => foldName(String(item)));

const exact: Spelling = (entry, keys) => {
  const value = valueAt(entry.value, keys);
  if (Array.isArray(value)) return `[${value.map((_, index) => exact(entry, [...keys, index])).join(', ')}]`;
  if (!isRecord(value)) return entry.exactJson(...keys) ?? '';
  return `{${members((_, key) => `${JSON.stringify(key)}: ${exact(entry, [...keys, key])}`)(entry, keys)}}`;
};

/** Every known key of an entry. */
const KNOWN: Readonly<Record<string, Spelling>> = {
  slug: name,
  target: (entry, keys) => text(entry, keys).replace(/\/$/, ''),
  reference_task: text,
  'probe.id': text,
  'probe.mode': text,
  'probe.date': text,
  'rubric.path': text,
  'rubric.sha256': name,
  'transcript.sha256': name,
  verdict: name,
  'blocker.kind': name,
  dimensions: members((points, dimension) => `${foldName(dimension)} ${points}`),
  bonuses: names,
  findings: names,
  score: text,
  'egress.allowlist': names,
  'egress.blocked_hosts': text,
  because: exact,
  pass_when: (entry, keys) => members((_, index) => exact(entry, [...keys, index]))(entry, keys),
};

/** An entry from outside against the run's own. Returns why they could not be compared, if so. */
export function comparePublished(sealed: EntryFile, published: EntryFile, findings: ClaimFindings): string[] {
  const [fault] = published.faults;
  if (!published.parsed) {
    findings.warn('published-unreadable', `${published.path} cannot be read as an entry: ${fault?.message}`, {
      at: fault?.place,
      hint: 'Save the entry itself, as YAML or JSON, and not the page that shows it.',
    });
    return [`${published.path} cannot be read`];
  }
  for (const [key, spell] of Object.entries(KNOWN)) {
    const keys = key.split('.');
    const [shown, kept] = [spell(published, keys), spell(sealed, keys)];
    if (shown === kept) continue;
    findings.error('published', `${published.path} differs from the run's entry on \`${key}\``, {
      at: published.place(...keys),
      claimed: excerpt(shown, 200) || 'nothing valid',
      computed: excerpt(kept, 200) || 'nothing',
      hint: 'This run does not back what is published. Ask the publisher for the run that does.',
    });
  }
  return [];
}
