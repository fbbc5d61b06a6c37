// The facts of a run that are not its judgement: what it probed, when, by which rubric and at what cost.

import { lazily, remembering } from '../../secrets/memo.ts';
import { append } from '../groups.ts';
import { type Field, Labels, tableFields, textFields } from './fields.ts';
import { isElsewhere } from './statement.ts';
import type { Document } from './texts.ts';

/** For each fact, its unambiguous labels ("Wall clock"), then those that count only in a header ("Duration"). */
const FACTS = {
  entry: ['(?:index )?entry(?: file| path)?', ''],
  rubric: ['rubric(?: file| path| sha256| sha 256| hash| digest| pin)?', ''],
  'probe id': ['probe id', ''],
  target: ['', 'target(?: url)?'],
  mode: ['', 'mode'],
  allowlist: ['', '(?:egress )?allow(?: )?list|allowed hosts'],
  date: ['(?:probe|run) date', 'date'],
  'sandbox up': [
    '(?:first )?sandbox (?:up|start(?:ed)?)(?: at)?',
    '(?:run )?(?:start(?:ed)?|began|up(?=:|$))(?: time| at)?',
  ],
  'sandbox down': [
    '(?:last )?sandbox (?:down|end(?:ed)?|stop(?:ped)?)(?: at)?',
    '(?:run )?(?:end(?:ed)?|stop(?:ped)?|finish(?:ed)?|down(?=:|$))(?: time| at)?',
  ],
  'wall clock': [
    'wall(?: )?(?:clock(?: time)?|time)',
    '(?:total |run )?(?:duration|elapsed(?: time)?)|(?:run|total)(?: )?time|time taken',
  ],
  uptime: ['sandbox (?:window|lifetime|up/down)', '(?:(?:run|time) )?window|sandbox|tim(?:es?|ing)|when|ran'],
  'money spent': [
    '(?:real |total )?(?:money|amount) spent|(?:real |total )?spen[dt](?: usd)?(?! cap|ing| limit)|real money',
    '(?:total )?(?:cost|paid|charged)|money',
  ],
  'spend cap': ['spend(?:ing)? (?:cap|limit)(?: usd)?', '(?:budget|cap)(?: usd)?'],
  'human interventions': [
    '(?:(?:human|manual|operator) )?interventions?|human (?:help|assistance|steps|involvement)',
    'humans?',
  ],
  verdict: ['(?:final |overall )?verdict', 'outcome|result'],
} as const;

const FACT_LABELS: readonly string[] = Object.values(FACTS).flat().filter(Boolean);

export type Fact = keyof typeof FACTS;

export interface HeaderRow extends Field {
  /** Absent for a row of the header's table that is about something else. */
  readonly fact: Fact | undefined;
  /** Its label can mean nothing else. */
  readonly unambiguous: boolean;
}

/** A label that `FACTS` lacks may still be known by a keyword: "Total outlay", but not "Cost per call". */
const KEYWORDS: readonly (readonly [Fact, RegExp])[] = [
  ['spend cap', /\b(?:budget|(?:spend\w*|cost|money|wallet) (?:cap|ceiling|limit))\b/],
  [
    'money spent',
    /^(?!.*\b(?:time|per|price|plan|estimated?|list\w*|quoted?)\b).*\b(?:spen[dt]|spending|costs?|outlay)\b/,
  ],
  ['human interventions', /\b(?:interven\w+|humans?)\b/],
];
const ANY_LABEL = String.raw`(?<![^\n])[a-z]{1,20}(?: [a-z]{1,20}){1,3}(?=:)`;

const headerLabels = lazily(() => new Labels([ANY_LABEL, ...FACT_LABELS]));
/** It has two groups for each fact, in the order of `FACTS`. */
const FACT_LABEL = new RegExp(
  `^(?:${Object.values(FACTS)
    .flat()
    .map((label) => `(${label})`)
    .join('|')})$`,
);

const meaningOf = remembering((label) => {
  const group = (label && FACT_LABEL.exec(label)?.indexOf(label, 1)) || 0;
  const known = Object.keys(FACTS)[(group - 1) >> 1] as Fact | undefined;
  return {
    fact: known ?? KEYWORDS.find(([, words]) => words.test(label))?.[0],
    unambiguous: group % 2 === 1,
    isKnown: group > 0,
  };
});

/** Whether a label, as `cellLabel` gives it, is that of a fact. */
export const isFactLabel = (label: string): boolean => meaningOf(label).isKnown;

function rowOf(field: Field): HeaderRow {
  const { fact, unambiguous } = meaningOf(field.label);
  return Object.assign(field, { fact, unambiguous });
}

/** With no colon, a word such as "Target" may only open a sentence: what follows must look like a value. */
const isPair = ({ opens, link, cell }: Field): boolean =>
  opens && (link === 'mark' || /^(?:[\d`$€£~]|https?:|none\b|zero\b|sha-?256)/i.test(cell.shown));
const MOST_OF_ONE_FACT = 1000;
const OF_ANOTHER_RUN = /\b(?:previous|prior|earlier|last) (?:run|probe)/;

/** The rows of each table, section and fence, in the transcript's order. */
function groupsOf(document: Document): HeaderRow[][] {
  const groups = new Map<object, HeaderRow[]>();
  const counts = new Map<Fact | undefined, number>();
  const add = (fields: Iterable<Field>) => {
    for (const field of fields) {
      if (!isPair(field) || OF_ANOTHER_RUN.test(field.remark)) continue;
      const row = rowOf(field);
      const count = counts.get(row.fact) ?? 0;
      counts.set(row.fact, count + 1);
      if (count < MOST_OF_ONE_FACT) append(groups, field.group, row);
    }
  };
  for (const [table, context] of document.tables) add(tableFields(table, context, isFactLabel));
  for (const text of document.texts)
    if (text.kind !== 'cell' && headerLabels().isIn(text.shown)) add(textFields(document, text, headerLabels()));
  return [...groups.values()].sort(([a], [b]) => (a?.at ?? 0) - (b?.at ?? 0));
}

/** Facts that a transcript may repeat anywhere. Outside a header, such a repeat is only a passing remark. */
const REPEATABLE: readonly (Fact | undefined)[] = ['money spent', 'spend cap', 'human interventions'];

/**
 * Whether one group's rows are a header. More rows are needed for a second header, or for one that is fenced or quoted.
 */
function isHeader(rows: readonly HeaderRow[], given: ReadonlySet<Fact | undefined>): boolean {
  const [first] = rows;
  if (!first) return false;
  const facts = new Set(rows.flatMap(({ fact }) => fact ?? []));
  const unambiguous = new Set(rows.flatMap(({ fact, unambiguous }) => (unambiguous ? [fact] : [])));
  const isTimed = facts.has('sandbox up') && facts.has('sandbox down') && !given.has('sandbox up');
  if (first.aside && first.text?.kind !== 'front-matter')
    return facts.size >= 3 && (unambiguous.size > 0 || given.size === 0);
  if (isTimed) return true;
  if (given.size === 0) return facts.size >= 2 && (unambiguous.size > 0 || first.headings.length <= 1);
  const isFresh = [...facts].every((fact) => !given.has(fact));
  if (isFresh || (!first.text && unambiguous.has('verdict'))) return facts.size >= 2 && unambiguous.size > 0;
  return facts.size >= 3 && unambiguous.size >= 2 && !isElsewhere(first);
}

/**
 * Every row of every header is kept, so that a second header cannot hide the first. Outside a header, a row is kept if
 * its label is unambiguous and its fact is still missing. Quotations, fences and front matter come last, and give only
 * what is missing.
 */
export function readHeader(document: Document): HeaderRow[] {
  const header: HeaderRow[] = [];
  const given = new Set<Fact | undefined>();
  const groups = groupsOf(document);
  for (const aside of [false, true]) {
    for (const group of groups) {
      const rows = group.filter((row) => row.aside === aside);
      const whole = isHeader(rows, given);
      const wanted = rows.filter(({ fact, unambiguous }) =>
        aside ? whole && !given.has(fact) : whole || (unambiguous && (!given.has(fact) || REPEATABLE.includes(fact))),
      );
      for (const row of wanted) header.push(whole || !given.has(row.fact) ? row : { ...row, aside: true });
      for (const { fact } of wanted) given.add(fact);
    }
  }
  return header;
}

/** The rows that give a fact: those with an unambiguous label, if there are any. */
export function rowsAbout(fact: Fact, header: readonly HeaderRow[]): HeaderRow[] {
  const rows = header.filter((row) => row.fact === fact);
  return rows.some(({ unambiguous }) => unambiguous) ? rows.filter(({ unambiguous }) => unambiguous) : rows;
}
