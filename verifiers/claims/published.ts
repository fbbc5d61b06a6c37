import { valueAt } from '../../rubric/document/document.ts';
import type { EntryFile } from '../../rubric/entry.ts';
import { foldName } from '../../rubric/names.ts';
import { compareText } from '../../schema/paths.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { excerpt, listOf } from '../../schema/words.ts';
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

/** The keys of each text, number or flag that both hold, with different values. Known keys are compared by meaning. */
function* changesIn(kept: unknown, shown: unknown, keys: Keys = []): Generator<Keys> {
  if (Object.hasOwn(KNOWN, keys.join('.'))) return;
  if (typeof kept !== 'object' && typeof shown !== 'object') {
    if (shown !== undefined && String(kept).trim() !== String(shown).trim()) yield keys;
  } else if (typeof kept === 'object' && kept !== null) {
    for (const [key, value] of Object.entries(kept)) yield* changesIn(value, valueAt(shown, [key]), [...keys, key]);
  }
}

/** An index may edit what no check reads, such as a note. It may also be a badge that readers take for the verdict. */
function reportOtherChanges(sealed: EntryFile, published: EntryFile, findings: ClaimFindings): void {
  const changes = [...changesIn(sealed.source.value, published.source.value)];
  const [first] = changes;
  if (!first) return;
  const names = listOf(changes.map((keys) => `\`${excerpt(keys.join('.'))}\``));
  findings.warn(
    'published-edited',
    `${published.path} differs from the run's entry on ${names}, which no check reads`,
    {
      at: published.source.place(first),
      claimed: excerpt(String(valueAt(published.source.value, first)), 200),
      computed: excerpt(String(valueAt(sealed.source.value, first)), 200),
      hint: 'The run backs only the sealed values. Compare the two files, and judge whether the change matters.',
    },
  );
}

/** An entry from outside against the run's own. Returns why they could not be compared, if so. */
export function comparePublished(
  sealed: EntryFile,
  published: EntryFile,
  format: number,
  findings: ClaimFindings,
): string[] {
  const [fault] = published.faults;
  if (!published.parsed) {
    findings.warn('published-unreadable', `${published.path} cannot be read as an entry: ${fault?.message}`, {
      at: fault?.place,
      hint: 'Save the entry itself, as YAML or JSON, and not the page that shows it.',
    });
    return [`${published.path} cannot be read`];
  }
  let differs = false;
  for (const [key, spell] of Object.entries(KNOWN)) {
    const keys = key.split('.');
    const shown = spell(published, keys);
    const kept = spell(sealed, keys);
    if (shown === kept) continue;
    differs = true;
    findings.error('published', `${published.path} differs from the run's entry on \`${key}\``, {
      at: published.place(...keys),
      claimed: excerpt(shown, 200) || 'nothing valid',
      computed: excerpt(kept, 200) || 'nothing',
      hint: 'This run does not back what is published. Ask the publisher for the run that does.',
    });
  }
  // A format 1 run gets no new warning, which would cost it `--strict`.
  if (!differs && format > 1) reportOtherChanges(sealed, published, findings);
  return [];
}
