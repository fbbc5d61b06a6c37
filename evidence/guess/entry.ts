// Guesses where an entry in an unknown shape keeps its fields: by the digests and names that other files give, then by key names.
import { valueAt } from '../../rubric/document/document.ts';
import { foldName } from '../../rubric/names.ts';
import { bareDigest } from '../../rubric/profile/entry.ts';
import type { EntryLayout } from '../../rubric/profile/profile.ts';
import type { Rubric } from '../../rubric/read.ts';
import { formatPointer } from '../../schema/exact-json.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { awards, rungs, type Scope } from './judged.ts';
import { best, isUnder, isWhole, keyOf, type Node, outline, rank, trailOf, wordsOf } from './outline.ts';
import { NAME, TABLES } from './words.ts';

export type EntryPointers = { -readonly [Field in keyof EntryLayout]?: string | undefined };

interface EntryClues {
  /** The sha256 of the transcript that this reading is for, and of every rubric. */
  readonly transcript: string | undefined;
  readonly rubrics: ReadonlySet<string>;
  /** What that transcript's header gives as the verdict. */
  readonly verdict: string | undefined;
}

export const digestIn = ({ value }: Node): string | undefined =>
  /^[\da-f]{64}$/.exec(String(bareDigest(value)).toLowerCase())?.[0];
const allWords = ({ keys }: Node): string => keys.map(wordsOf).join(' ');
const isWord = ({ value }: Node): boolean => typeof value === 'string' && /^\p{L}[\p{L}\d _-]{0,39}$/u.test(value);

/** The part of an entry that describes one probe: all of it but the other items of each list that leads to the probe's pin. */
function scopeOf(nodes: readonly Node[], pin: Node | undefined): Scope {
  const items: Node[] = [];
  for (let node = pin?.parent; node; node = node.parent) {
    const holdsMore = Object.values(node.value ?? {}).some((member) => typeof member !== 'string');
    if (node.steps.at(-1) === '*' && isRecord(node.value) && holdsMore) items.push(node);
  }
  const isOther = ({ keys }: Node) =>
    items.some(
      (item) => keys.length >= item.keys.length && isUnder(keys, item.keys.slice(0, -1)) && !isUnder(keys, item.keys),
    );
  const isPast = (node: Node) =>
    /\b(?:history|previous|prior|earlier|past|old)\b/.test(allWords(node)) &&
    !items.some(({ keys }) => isUnder(node.keys, keys) || isUnder(keys, node.keys));
  const shared = ({ keys }: Node) => keys.findIndex((key, at) => key !== pin?.keys[at]);
  return {
    nodes: nodes.filter((node) => !isOther(node) && !isPast(node)),
    pointer: ({ keys }, stars = []) =>
      formatPointer(
        keys.map((key, at) =>
          stars.includes(at) || items.some((item) => item.keys.length === at + 1 && isUnder(keys, item.keys))
            ? '*'
            : key,
        ),
      ),
    nearness: (node) => (items.length > 0 ? Math.max(0, shared(node)) : 0) + 1 / (1 + node.keys.length),
  };
}

function blockerIn({ nodes, pointer, nearness }: Scope, rubric: Rubric | undefined): string | undefined {
  const known = Object.keys(rubric?.blockers ?? {}).map(foldName);
  const near = nodes.filter(
    (node) => TABLES.blockers.test(allWords(node)) || known.includes(foldName(String(node.value))),
  );
  const kind = best(near.filter(isWord), (node) => {
    const named =
      TABLES.blockers.test(keyOf(node)) || Array.isArray(node.parent?.value)
        ? 4
        : rank(keyOf(node), [...NAME, /^(?:category|class|reason|cause)$/]);
    const points = (known.includes(foldName(String(node.value))) ? 100 : 0) + 10 * named;
    return points && points + nearness(node);
  });
  return kind && pointer(kind);
}

export function guessEntry(
  root: unknown,
  clues: EntryClues,
  rubricOf: (sha256: string | undefined) => Rubric | undefined,
) {
  const all = outline(root);
  const digests = all.filter(digestIn);
  const pin =
    digests.find((node) => digestIn(node) === clues.transcript) ??
    digests.find((node) => /\b(?:transcript|report|log)\b/.test(allWords(node)));
  const scope = scopeOf(all, pin);
  const { nodes, pointer, nearness } = scope;
  const find = (score: (node: Node) => number) =>
    best(nodes, (node) => (score(node) > 0 ? 10 * score(node) + nearness(node) : 0));
  const named = (fits: (node: Node) => boolean, ...patterns: RegExp[]) =>
    find((node) => (fits(node) ? rank(keyOf(node), patterns) : 0));
  const text = ({ value }: Node) => typeof value === 'string';
  const isNumber = ({ value }: Node) => typeof value === 'number';
  const isAbout = (words: RegExp) => (node: Node) => words.test(allWords(node));
  const notOfDocuments = (node: Node) => !isAbout(/\b(?:rubric|transcript|schema|methodology)\b/)(node);

  const rubricPin = find((node) =>
    node === pin || !digestIn(node)
      ? 0
      : clues.rubrics.has(digestIn(node) ?? '')
        ? 2
        : Number(isAbout(/\brubric\b/)(node)),
  );
  const rubric = rubricOf(rubricPin && digestIn(rubricPin));
  const verdict = find((node) => {
    const said = isWord(node) && foldName(String(node.value)) === foldName(clues.verdict ?? '');
    return isWord(node) && !TABLES.blockers.test(allWords(node))
      ? Number(said) * 5 +
          rank(allWords(node), [
            /\bverdict$/,
            /\b(?:outcome|result|conclusion)$/,
            /\b(?:status|state)$/,
            /\bverdict (?:value|id|kind|code)$/,
          ])
      : 0;
  });
  const { others, under, ...dimensions } = rungs(scope, rubric);
  const isTotal = (node: Node) =>
    isWhole(node.value) &&
    !under(node) &&
    !isAbout(/\b(?:raw|uncapped|pre|before|sub ?total|max\w*|base|bonus\w*|penalt\w*|usd|spend|cost)\b/)(node);
  const score = find((node) =>
    isTotal(node)
      ? rank(allWords(node), [
          /\b(?:final|published|capped|overall)(?: \w+)?$/,
          /\bscore(?: value| points| total)?$/,
          /\btotal(?: points)?$/,
          /\b(?:rating|points)$/,
        ])
      : 0,
  );
  const [bonuses, findings] = [awards(scope, 'bonuses', rubric), awards(scope, 'findings', rubric)];
  const isUrl = (node: Node) => /^https?:\/\/\S+$/.test(String(node.value)) && notOfDocuments(node);
  const isHosts = ({ value }: Node) => Array.isArray(value) && value.every((host) => typeof host === 'string');
  const isConditions = (value: unknown) =>
    Array.isArray(value) && value.some((item) => valueAt(item, ['step']) ?? valueAt(item, ['url']));
  const at = (node: Node | undefined) => node && pointer(node);

  const layout: EntryPointers = {
    slug: at(
      best(
        nodes,
        (node) =>
          (/^[a-z\d][\w.-]*$/i.test(String(node.value)) && text(node)
            ? rank(trailOf(node), [
                /\bslug$/,
                /^(?:\w+s )?(?:(?:service|target|vendor|provider|subject|metadata|meta) ?)?(?:id|key|handle)?$/,
              ])
            : 0) * Number(!isAbout(/\b(?:probes?|runs?|history|assessments?|evaluations?)\b/)(node)),
      ),
    ),
    target: at(
      named(isUrl, /^(?:target|(?:target |service )?url|homepage|website|site)$/, /\b(?:url|origin|endpoint)\b/),
    ),
    reference_task: at(named(text, /\btask$/)),
    'probe.mode': at(named(isWord, /\bmode$/)),
    'probe.date': at(
      named(
        ({ value }) => /^\d{4}-\d\d-\d\d$/.test(String(value)),
        /^(?:(?:probe|run) )?date$/,
        /^(?:probed|tested|ran|run|assessed|evaluated)\b/,
      ),
    ),
    'rubric.sha256': at(rubricPin),
    'transcript.sha256': at(pin),
    verdict: at(verdict),
    'blocker.kind': blockerIn(scope, rubric),
    ...dimensions,
    ...bonuses.layout,
    ...findings.layout,
    score: at(score),
    'egress.allowlist': at(named(isHosts, /^(?:allow ?list|allowed hosts)$/)),
    spend_usd: at(named(isNumber, /^(?:spend|spent|cost)(?: in)? usd$|^usd spent$/)),
    human_interventions: at(named(isNumber, /\binterventions$/)),
    pass_when: at(
      named(
        ({ value }) => isConditions(value),
        /^pass when$/,
        /\b(?:pass\w*|success|checks?|assertions?|conditions)\b/,
      ),
    ),
    because: at(
      named(
        ({ value }) => isRecord(value) && Object.values(value).some(isConditions),
        /^because$/,
        /\b(?:evidence|citations|proof|basis)\b/,
      ),
    ),
  };
  return {
    layout,
    others: { dimensions: others, bonuses: bonuses.others, findings: findings.others },
    counted: [...bonuses.counted, ...findings.counted],
    unsure: [...bonuses.unsure, ...findings.unsure],
    verdict: verdict?.value,
  };
}
