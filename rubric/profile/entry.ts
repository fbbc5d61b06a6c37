// An index's own entry, in our shape.
import { validate } from '../../schema/generated/validate-entry.js';
import { shown } from '../document/conform.ts';
import { type Document, type DocumentFault, valueAt } from '../document/document.ts';
import { foldName } from '../names.ts';
import { bestFit, type Found, Mapping, type Tree } from './mapping.ts';
import type { EntryLayout, JudgedTable, Profile, ProfileFile } from './profile.ts';

type Field = keyof EntryLayout;

interface MappedEntry {
  readonly document: Document;
  /** The keys that the profile gave a value. */
  readonly keys: readonly string[];
  readonly misfits: readonly DocumentFault[];
  readonly layout: EntryLayout;
  /** Whether a pointer found a value under a key that our shape does not have. */
  readonly readsOtherKeys: boolean;
}

/** A pointer to one of these that leads nowhere is a fault. Any other field may be absent. */
const NEEDED = {
  verdict: 'verdict',
  'dimensions.points': 'dimensions',
  'rubric.sha256': 'rubric.sha256',
  score: 'score',
} as const;

/** "sha256:0123…" is "0123…". */
export const bareDigest = (value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/^sha-?256[:=-]\s*/i, '') : value;

const isPinOf = (value: unknown, sha256: string | undefined): boolean =>
  typeof value === 'string' && String(bareDigest(value)).toLowerCase() === sha256;

/** Restricts the mapping to the probe that pins this transcript, where the entry holds several. False if none does. */
function chooseProbe(mapping: Mapping<Field>, transcript: string | undefined): boolean {
  const pins = mapping.all('transcript.sha256');
  const own = pins.length > 1 ? pins.filter(({ value }) => isPinOf(value, transcript)) : pins;
  mapping.within = own.slice(0, 1);
  if (own.length === 1 || pins.length === 0) return true;
  mapping.fault(
    'transcript.sha256',
    `${pins.length} probes, of which ${own.length || 'none'} pin this run's transcript`,
  );
  return false;
}

/**
 * The names in one of an entry's tables, except those that the profile excludes with `not_dimensions`, `not_bonuses` or
 * `not_findings`.
 */
function namesIn(mapping: Mapping<Field>, table: JudgedTable, { rules }: Profile): Found<Field>[] {
  const others = (rules?.[`not_${table}`] ?? []).map(foldName);
  return mapping
    .all(`${table}.name`)
    .filter(({ value }) => typeof value !== 'string' || !others.includes(foldName(value)));
}

function namesThatCount(mapping: Mapping<Field>, list: 'bonuses' | 'findings', profile: Profile): Tree {
  const { rules } = profile;
  if (!mapping.layout[`${list}.name`]) return undefined;
  const counts = ({ field, keys, value }: Found): boolean => {
    if (typeof value === 'object') {
      mapping.fault(field, `${shown(value)}, which says neither yes nor no`, keys);
      return false;
    }
    return typeof value === 'string' ? (rules?.counted ?? []).map(foldName).includes(foldName(value)) : Boolean(value);
  };
  const names = namesIn(mapping, list, profile);
  const counted = mapping.layout[`${list}.if`]
    ? names.filter((name) => mapping.all(`${list}.if`, name).some(counts))
    : names;
  return names.length > 0 ? counted : undefined;
}

function treeOf(mapping: Mapping<Field>, profile: Profile): Record<string, Tree> {
  const one = (field: Field) => mapping.one(field);
  const conditions = (field: Field, shape: string) =>
    mapping.one(field, undefined, `it must point to ${shape}; put evidence of any other form in a file of conditions`);
  const digest = (found?: Found) => found?.as(bareDigest(found.value));
  const dimensions = namesIn(mapping, 'dimensions', profile);
  // Of several blockers, the first is the one that stopped the run.
  const [blocker] = mapping.all('blocker.kind');
  return {
    slug: one('slug'),
    target: one('target'),
    reference_task: one('reference_task'),
    probe: { id: one('probe.id'), mode: one('probe.mode'), date: one('probe.date') },
    rubric: { path: one('rubric.path'), sha256: digest(one('rubric.sha256')) },
    transcript: { sha256: digest(one('transcript.sha256')) },
    verdict: one('verdict'),
    blocker: blocker?.value ? { kind: blocker } : undefined,
    dimensions: mapping.table(dimensions, (name) => mapping.one('dimensions.points', name)),
    bonuses: namesThatCount(mapping, 'bonuses', profile),
    findings: namesThatCount(mapping, 'findings', profile),
    score: one('score'),
    egress: { allowlist: one('egress.allowlist'), blocked_hosts: one('egress.blocked_hosts') },
    spend_usd: one('spend_usd'),
    human_interventions: one('human_interventions'),
    pass_when: conditions('pass_when', 'one list of conditions'),
    because: conditions('because', 'one map from judgements to their conditions'),
  };
}

const isEmpty = (value: unknown): boolean =>
  value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

/** `own` holds the keys that the file has in our shape, and `transcript` is the sha256 of the run's. */
export function mapEntry(
  source: Document,
  own: Record<string, unknown>,
  profile: ProfileFile,
  transcript?: string,
): MappedEntry | undefined {
  const readings = (profile.value.entries ?? []).map((layout, index) => {
    const mapping = new Mapping<Field>(source, layout, (field) => profile.place('entries', index, field));
    const known = chooseProbe(mapping, transcript);
    const tree = known ? treeOf(mapping, profile.value) : {};
    const document = mapping.finish(tree, known ? own : {}, validate);
    for (const [field, key] of mapping.faults.length === 0 ? Object.entries(NEEDED) : []) {
      if (field in layout && isEmpty(valueAt(document.value, key.split('.')))) mapping.fault(field, 'nothing');
    }
    return {
      document,
      keys: Object.keys(tree).filter((key) => tree[key]),
      misfits: mapping.faults,
      layout,
      readsOtherKeys: mapping.used.some(({ keys: [key = ''] }) => !Object.hasOwn(tree, key)),
    };
  });
  const pinning = readings.filter(({ document }) =>
    isPinOf(valueAt(document.value, ['transcript', 'sha256']), transcript),
  );
  return bestFit(pinning.length > 0 ? pinning : readings);
}
