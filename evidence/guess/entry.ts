// Guesses where an entry in an unknown shape keeps its fields: by the digests and names that other files give, then by key names.
import { isNone } from '../../rubric/claim.ts';
import { valueAt } from '../../rubric/document/document.ts';
import { foldName, lookUp } from '../../rubric/names.ts';
import { bareDigest } from '../../rubric/profile/entry.ts';
import type { EntryLayout, JudgedTable } from '../../rubric/profile/profile.ts';
import type { Rubric } from '../../rubric/read.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { awards, rungs } from './judged.ts';
import { type Draft, found, homeOf, type Pointers } from './layout.ts';
import { allWords, best, isText, isWhole, keyOf, type Node, outline, partsOf, rank, trailOf } from './outline.ts';
import type { Scale } from './scale.ts';
import { type Scope, scopeOf } from './scope.ts';
import { NAME, PASSED, STOPPED, TABLES } from './words.ts';

export interface Transcript {
  readonly path: string;
  readonly sha256: string;
  /** What its header gives as the verdict. */
  readonly verdict: string | undefined;
}

export interface GuessedEntry {
  readonly root: unknown;
  readonly layout: Pointers;
  /** The rubric that it was read by. */
  readonly scale: Scale | undefined;
  /** The names that stand in each table without belonging to it. */
  readonly others: Readonly<Record<JudgedTable, readonly string[]>>;
  /** The words by which it says that a bonus or a finding counts. */
  readonly counted: readonly string[];
  readonly verdict: string | undefined;
  readonly hasBlocker: boolean;
}

export const digestIn = ({ value }: Node): string | undefined =>
  /^[\da-f]{64}$/.exec(String(bareDigest(value)).toLowerCase())?.[0];
const isWord = ({ value }: Node): boolean => typeof value === 'string' && /^\p{L}[\p{L}\d _-]{0,39}$/u.test(value);
const isAbout = (node: Node, words: RegExp): boolean => words.test(allWords(node));

/** The node with the highest score above 0, and of those the nearest. */
const likeliest = ({ nodes, nearness }: Scope, score: (node: Node) => number): Node | undefined =>
  best(nodes, (node) => score(node) && 10 * score(node) + nearness(node));

const VERDICT = [
  /\bverdict$/,
  /\b(?:outcome|result|conclusion|decision)$/,
  /\b(?:status|state)$/,
  /\b(?:verdict|outcome|result|conclusion|decision|status) \w+$/,
];

/** The transcript's own word for the verdict counts most, then the key's name, and then a word that verdicts often are. */
function verdictIn(scope: Scope, rubric: Rubric | undefined, told = ''): Node | undefined {
  return likeliest(scope, (node) => {
    if (!isWord(node) || isAbout(node, TABLES.blockers)) return 0;
    const word = foldName(String(node.value));
    const isKnown = word === foldName(told) || !!lookUp(rubric?.verdicts, word);
    const points = 10 * Number(word === foldName(told)) + 2 * rank(allWords(node), VERDICT) + Number(isKnown);
    return points && points + Number(PASSED.test(word) || STOPPED.test(word)) / 2;
  });
}

function blockerIn(scope: Scope, rubric: Rubric | undefined): Node | undefined {
  return likeliest(scope, (node) => {
    const isKnown = isWord(node) && !!lookUp(rubric?.blockers, String(node.value));
    if (!isKnown && !(isWord(node) && isAbout(node, TABLES.blockers))) return 0;
    const isCalled = TABLES.blockers.test(keyOf(node)) || Array.isArray(node.parent?.value);
    return 10 * Number(isKnown) + (isCalled ? 5 : rank(keyOf(node), [...NAME, /^(?:category|class|reason|cause)$/]));
  });
}

const SCORE = [
  /\b(?:final|published|capped|overall)(?: \w+)?$/,
  /\bscore(?: value| points| total)?$/,
  /\b(?:total|sum)(?: points| pts)?$/,
  /\b(?:rating|points)$/,
  /\b(?:score|total) \w+$/,
];
const NOT_THE_SCORE =
  /\b(?:raw|uncapped|pre|before|sub ?total|max\w*|out of|possible|base|bonus\w*|penalt\w*|usd|spend|cost)\b/;

const scoreIn = (scope: Scope): Node | undefined =>
  likeliest(scope, (node) => (isWhole(node.value) && !isAbout(node, NOT_THE_SCORE) ? rank(allWords(node), SCORE) : 0));

const SLUG = [
  /\bslug$/,
  /^(?:\w+s )?(?:(?:service|target|vendor|provider|subject|metadata|meta) ?)?(?:id|key|handle)?$/,
];

/** A slug is no item of a list, and often names a folder or a file in `paths`. */
function slugIn({ nodes, pointer }: Scope, paths: readonly string[]): Node | undefined {
  const parts = new Set(paths.flatMap(partsOf));
  return best(nodes, (node) => {
    const isSlug = isText(node) && /^(?!\d{4}-\d\d)[a-z\d][\w.-]*$/i.test(String(node.value));
    if (!isSlug || /\/\d+(?:\/|$)/.test(pointer(node))) return 0;
    if (isAbout(node, /\b(?:probes?|runs?|history|assessments?|evaluations?|mode)\b/)) return 0;
    return rank(trailOf(node), SLUG) + 1.5 * Number(parts.has(String(node.value).toLowerCase()));
  });
}

const DATE = [/^(?:(?:probe|run) )?(?:date|day)$/, /^(?:probed|tested|ran|run|assessed|evaluated|started)\b/];

/** An entry has other dates too, so the probe's is known by its key, or by being in the transcript's path. */
const dateIn = (scope: Scope, transcriptPath = ''): Node | undefined =>
  likeliest(scope, (node) =>
    /^\d{4}-\d\d-\d\d$/.test(String(node.value))
      ? rank(keyOf(node), DATE) + Number(transcriptPath.includes(String(node.value)))
      : 0,
  );

/** The fields that only the name of their key and the type of their value tell. */
function byKey(scope: Scope) {
  const named = (fits: (node: Node) => boolean, ...patterns: RegExp[]) => {
    const chosen = likeliest(scope, (node) => (fits(node) ? rank(keyOf(node), patterns) : 0));
    return chosen && scope.pointer(chosen);
  };
  const isNumber = ({ value }: Node) => typeof value === 'number';
  const isUrl = (node: Node) =>
    /^https?:\/\/\S+$/.test(String(node.value)) && !isAbout(node, /\b(?:rubric|transcript|schema|methodology)\b/);
  const isHosts = ({ value }: Node) => Array.isArray(value) && value.every((host) => typeof host === 'string');
  const isConditions = ({ value }: Pick<Node, 'value'>) =>
    Array.isArray(value) && value.some((item) => valueAt(item, ['step']) ?? valueAt(item, ['url']));
  const isCitations = ({ value }: Node) =>
    isRecord(value) && Object.values(value).some((member) => isConditions({ value: member }));
  return {
    target: named(isUrl, /^(?:target|(?:target |service )?url|homepage|website|site)$/, /\b(?:url|origin|endpoint)\b/),
    reference_task: named(isText, /\btask$/),
    'probe.mode': named(isWord, /\bmode$/),
    'egress.allowlist': named(isHosts, /^(?:allow ?list|allowed hosts)$/),
    spend_usd: named(isNumber, /^(?:spend|spent|cost)(?: in)? usd$|^usd spent$/),
    human_interventions: named(isNumber, /\binterventions$/),
    pass_when: named(isConditions, /^pass when$/, /\b(?:pass\w*|success|checks?|assertions?|conditions)\b/),
    because: named(isCitations, /^because$/, /\b(?:evidence|citations|proof|basis)\b/),
  };
}

/** `scales` holds the index's rubrics, by sha256. An entry that pins none of them is read by the last. */
export function guessEntry(
  path: string,
  root: unknown,
  transcript: Transcript | undefined,
  scales: ReadonlyMap<string, Scale>,
): GuessedEntry {
  const all = outline(root);
  const digests = all.filter(digestIn);
  const pin =
    digests.find((node) => digestIn(node) === transcript?.sha256) ??
    digests.find((node) => isAbout(node, /\b(?:transcript|report|log)\b/));
  const scope = scopeOf(all, pin);
  const rubricPin = likeliest(scope, (node) => {
    const digest = node !== pin && digestIn(node);
    return digest ? 2 * Number(scales.has(digest)) + Number(isAbout(node, /\brubric\b/)) : 0;
  });
  const scale = scales.get((rubricPin && digestIn(rubricPin)) ?? '') ?? [...scales.values()].at(-1);
  const rubric = scale?.rubric;

  const { others, under, ...dimensions } = rungs(scope, rubric);
  const rest = { ...scope, nodes: scope.nodes.filter((node) => !under(node)) };
  const [verdict, blocker] = [verdictIn(rest, rubric, transcript?.verdict), blockerIn(scope, rubric)];
  const [bonuses, findings] = [awards(scope, 'bonuses', rubric), awards(scope, 'findings', rubric)];
  const at = (node: Node | undefined) => node && scope.pointer(node);
  // Where each run is a top folder that holds its own entry, no one place holds the entries.
  const isRun = [path, transcript?.path].every((each) => each?.replace(/\/[^/]+$/, '/') === `${homeOf(path)}/`);
  const layout: Draft<EntryLayout> = {
    in: isRun ? undefined : homeOf(path),
    slug: at(slugIn(rest, [path, transcript?.path ?? ''])),
    'rubric.sha256': at(rubricPin),
    'transcript.sha256': at(pin),
    verdict: at(verdict),
    'blocker.kind': at(blocker),
    ...dimensions,
    ...bonuses.layout,
    ...findings.layout,
    score: at(scoreIn(rest)),
    'probe.date': at(dateIn(scope, transcript?.path)),
    ...byKey(scope),
  };
  return {
    root,
    layout: found(layout),
    scale,
    others: { dimensions: others, bonuses: bonuses.others, findings: findings.others },
    counted: [...bonuses.counted, ...findings.counted],
    verdict: verdict && String(verdict.value),
    hasBlocker: !!blocker && !isNone(String(blocker.value)),
  };
}
