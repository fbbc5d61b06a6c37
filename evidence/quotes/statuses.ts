// The statuses that a transcript gives for its steps other than in step lines: in tables, after arrows, and in prose.

import { LIMITS } from '../../schema/limits.ts';
import type { Place, TextFile } from '../../schema/text.ts';
import { lazily } from '../../secrets/memo.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import { opensTunnel } from '../../verifiers/core/steps/heads.ts';
import { findStepLines } from '../steps/line.ts';
import type { Step } from '../steps/steps.ts';
import type { Cell, Table } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { isOwnFence } from './fences.ts';
import { SENTENCE_END } from './lead-in.ts';
import { type Named, type Names, unstored } from './names.ts';
import type { Quotation } from './quotation.ts';

export interface StatusClaim {
  readonly named: Named;
  readonly kind: 'status' | 'exit';
  /** If there are several, they are of redirects or attempts, and it is enough that one matches. */
  readonly values: readonly number[];
  /** The words around it describe another attempt at the step. */
  readonly retried: boolean;
  readonly place: Place;
}

const CODE_START = String.raw`(?<![\w.,:/$€£#-])(?:10[01]|20[0-8]|30[0-8]|4[0-3]\d|451|50[0-8]|52\d)`;
const CODE = String.raw`${CODE_START}(?![\w%/-]|[.,:]\d)`;
/** A quick test, which most words fail. */
const MAY_GIVE_STATUS = new RegExp(String.raw`${CODE_START}(?!\d)|exit`, 'i');
const UNIT = String.raw`\s?(?:[km]i?b|b|bytes?|ms|s|secs?|per|of|more|[a-z]{3,}s)\b`;
const REASON = String.raw` (?:OK|Created|Accepted|No Content|Moved|Found|Bad|Unauthori[sz]ed|Payment|Forbidden|Not|Conflict|Gone|Too Many|Unprocessable|Internal|Service)\b`;
const CUE = String.raw`(?:HTTP(?:/[\d.]+)?|status(?: code)?|code|[→⇒←]|[-=]>|<-|return(?:s|ed)?|answer(?:s|ed)|respond(?:s|ed)|replie[sd]|g[aie]ves?|gave|got|gets|came back|yield(?:s|ed)|received|(?:failed|succeeded|refused|rejected|denied) with)(?: (?:with|was|is|an?|the|another))*`;
/** A number is a status if a word before it or a reason after it says so, or if it stands alone after the label or request. */
const STATUS = new RegExp(
  String.raw`(?<=\b${CUE}[ :=(\x60*]{1,4}|[→⇒←>] ?|^[\x60\]):,|—–\s-]{0,12}[([]?|(?:\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) \S{1,200}|\))[\x60:,\s]{1,40}\(?)${CODE}(?!${UNIT})|${CODE}(?=${REASON})|(?<=(?:: \x60|[,—–·] \x60?))${CODE}(?=\x60|[.,;)]| [—–·(]|$)`,
  'gi',
);
const [ANY_CODE, BARE_CODE] = [new RegExp(CODE, 'g'), new RegExp(`${CODE}(?!${UNIT})`, 'gi')];
const EXIT = /\bexit(?:s|ed)?(?: with)?(?: (?:code|status))?[ :=`]{1,3}(\d{1,3})\b(?![.,]\d)/gi;
/** The sentence says what did not happen, or what might. */
const HYPOTHETICAL =
  /\b(?:not|never|would|should|could|might|will|if|unless|expect(?:ed|s)?|documented|docs|instead|rather|earlier|previous|last (?:run|time))\b|n['’]t\b/i;
const RETRY =
  /\b(?:re-?tr(?:y|ied|ies|ying)|re-?(?:ran|run|sent)|again|attempts?|(?:at )?first|initially|overwr\w+)\b/i;
const [STEP_COLUMN, STATUS_COLUMN] = [
  /\b(?:step|file|label|id)\b/i,
  /\b(?:http|status|code|result|response|outcome|got|actual|observed)\b/i,
];
const EXIT_COLUMN = /\b(?:exit|rc)\b/i;
const OTHER_COLUMN = /\b(?:expected|documented|bytes|size|length|ms|time|latency|count|price|cost)\b/i;

/** After one of these, a step is not what the sentence is about. */
const PREPOSITION = /\b(?:unlike|like|than|after|before|since|from|of|by|in|as|with|to)\W{1,4}(?:step\W{1,2})?$/i;
const CLAUSE_END = /;| (?:while|whereas|but|so|and the) /;
/** A paragraph that opens with a request or a status. Under a step's heading, it describes that step. */
const OPENS_WITH_CALL =
  /^`?(?:(?:GET|HEAD|POST|PUT|PATCH|DELETE) \S|(?:HTTP|status|result|response)\b[ :`/\d.]{1,12}\d\d\b)/i;

type Claim = Omit<StatusClaim, 'place' | 'retried'>;
const numbers = (text: string, pattern: RegExp): number[] =>
  Array.from(eachMatch(pattern, text), (match) => Number(match[1] ?? match[0]));

/** The words less whatever they quote, in JSON or in quotation marks. */
const ownWords = (words: string): string => words.replace(/"[^"]*"|“[^”]*”/g, '""').split(/\{|\[\s*[{"]/, 1)[0] ?? '';

/** The statuses that some words give. If `isBare`, any number counts that could be one and has no unit. */
export function statusesIn(words: string, isBare: boolean): number[] {
  const [own = ''] = MAY_GIVE_STATUS.test(words) ? ownWords(words).split(HYPOTHETICAL, 1) : [];
  return isBare ? numbers(own.replace(/`[\w-]+[:=][^`]*`/g, ''), BARE_CODE) : numbers(own, STATUS);
}

/** `words` follow the step's name. */
function* claimsOf(named: Named, words: string): Generator<Claim> {
  if (!MAY_GIVE_STATUS.test(words)) return;
  const own = ownWords(words);
  const status = own.search(STATUS);
  const exits = numbers(own, EXIT);
  const isReal = (at: number) => at >= 0 && !HYPOTHETICAL.test(own.slice(0, at));
  if (isReal(status)) yield { named, kind: 'status', values: [...numbers(own, STATUS), ...numbers(own, ANY_CODE)] };
  if (isReal(own.search(EXIT))) yield { named, kind: 'exit', values: exits };
}

/** The words from one name to the next are about the first. */
function* claimsInSentence(sentence: string, names: Names): Generator<Claim> {
  if (!MAY_GIVE_STATUS.test(sentence)) return;
  const mentions = [...names.mentionsIn(sentence)].filter(({ isFile, step }) => step || !isFile);
  for (const [at, mention] of mentions.entries()) {
    const before = sentence.slice(mentions[at - 1]?.end ?? 0, mention.start);
    if (HYPOTHETICAL.test(before) || PREPOSITION.test(before.slice(-40))) continue;
    const [words = ''] = sentence.slice(mention.end, mentions[at + 1]?.start).split(CLAUSE_END, 1);
    yield* claimsOf(mention, words.slice(0, 300));
  }
}

type Row = Table['rows'][number];

function stepIn({ plain }: Cell, title: string, names: Names): Named | undefined {
  const mention = names.mentionsIn(plain.slice(0, 200)).next().value;
  if (mention?.start === 0 && (mention.step || !mention.isFile)) return mention;
  return (STEP_COLUMN.test(title) ? /^[\w -]{1,60}$/ : /^0\d[a-z]?$/).test(plain) ? names.step(plain) : undefined;
}

/** The step of each row. In a column of which most cells name a step, a name that no step has is of one with no file. */
function stepsOfRows({ head, rows }: Table, names: Names): (Named | undefined)[] {
  const columns = head
    .slice(0, 8)
    .map(({ plain }, column) => rows.map((row) => row[column] && stepIn(row[column], plain, names)));
  const counts = columns.map((steps) => steps.filter(Boolean).length);
  const best = counts.lastIndexOf(Math.max(...counts));
  return rows.map((row, at) => {
    const name = row[best]?.plain ?? '';
    const isName = /^\w[\w./-]{0,80}$|^0\d[a-z]? [a-z]/i.test(name) && !/^(?:total|all|none|n\/a)$/i.test(name);
    const isUnstored = isName && 2 * (counts[best] ?? 0) >= rows.length && !names.file(name);
    return columns[best]?.[at] ?? (isUnstored ? unstored(name) : undefined);
  });
}

function* claimsInRow({ head }: Table, row: Row, named: Named): Generator<Claim> {
  const title = (column: number) => head[column]?.plain ?? '';
  const cells = row
    .map(({ plain }, column) => ({ plain, title: title(column) }))
    .filter(({ title }) => !OTHER_COLUMN.test(title));
  const exit = cells.find(({ plain, title }) => EXIT_COLUMN.test(title) && /^\d{1,3}$/.test(plain));
  if (exit) yield { named, kind: 'exit', values: [Number(exit.plain)] };
  const statusCells = cells.filter((cell) => cell !== exit && STATUS_COLUMN.test(cell.title));
  const claims = (statusCells.length > 0 ? statusCells : cells).flatMap(({ plain }) => [
    ...claimsOf(named, plain.replace(/^\W+/, '').slice(0, 300)),
  ]);
  for (const kind of ['status', 'exit'] as const) {
    const values = claims.flatMap((claim) => (claim.kind === kind ? claim.values : []));
    if (values.length > 0) yield { named, kind, values };
  }
}

const mayGiveStatus = ({ head, rows }: Table): boolean =>
  head.some(({ plain }) => EXIT_COLUMN.test(plain)) ||
  rows.some((row) => row.some(({ plain }) => MAY_GIVE_STATUS.test(plain.replace(/^\W+/, ''))));

/** The one step that a heading names. */
function stepOfHeading(heading: string, names: Names): Named | undefined {
  const [first, ...others] = [...names.mentionsIn(heading)].filter(({ step }) => step);
  return others.every(({ step }) => step === first?.step) ? first : undefined;
}

const LINE_OF_WORDS = /^[^"{<\w\n]{0,12}\w(?=.{0,300}(?:\b\d{3}\b|exit)).{0,300}/gim;

/** No more than `LIMITS.stepLines` are read. */
export function findStatuses({ file, blocks, passages }: Transcript, names: Names): StatusClaim[] {
  const found: StatusClaim[] = [];
  const add = (claims: Iterable<Claim>, at: number, around: string) => {
    for (const claim of claims) {
      if (found.length >= LIMITS.stepLines) return;
      found.push({ ...claim, retried: RETRY.test(around.slice(0, 2000)), place: file.place(at) });
    }
  };
  // The step of the section's heading, until a paragraph has given its status.
  let headed = (): Named | undefined => undefined;
  for (const { kind, shown, start, quoted } of passages) {
    if (kind === 'heading') headed = lazily(() => stepOfHeading(shown, names));
    if (quoted || !MAY_GIVE_STATUS.test(shown)) continue;
    const sentences = shown.split(SENTENCE_END);
    for (const sentence of sentences) add(claimsInSentence(sentence, names), start, shown);
    const [opening = ''] = sentences;
    if (!OPENS_WITH_CALL.test(opening) || !names.mentionsIn(opening).next().done) continue;
    const step = headed();
    const claims = step ? [...claimsOf(step, opening.slice(0, 300))] : [];
    add(claims, start, shown);
    if (!step || claims.length > 0) headed = () => undefined;
  }
  for (const block of blocks) {
    if (block.kind === 'table' && mayGiveStatus(block)) {
      for (const [at, named] of stepsOfRows(block, names).entries()) {
        const row = block.rows[at] ?? [];
        const words = row.map(({ plain }) => plain).join(' ');
        if (named) add(claimsInRow(block, row, named), row[0]?.start ?? block.start, words);
      }
    }
    if (!isOwnFence(block) || !MAY_GIVE_STATUS.test(block.text)) continue;
    for (const { 0: line, index } of eachMatch(LINE_OF_WORDS, block.text)) {
      if (!line.startsWith('$ ') && !findStepLines(line, names.labels)[0]?.step)
        add(claimsInSentence(line, names), block.start + index, line);
    }
  }
  return found;
}

/** A response's first line, as curl or an author writes it. */
const STATUS_LINE = new RegExp(
  String.raw`(?:(?<![\w"])HTTP(?:/\d(?:\.\d)?)? {1,4}|^[ \t#]{0,8}(?:[→←<]|[-=]>|<--?) {1,4}|^(?=\d{3}${REASON}|\d{3} ?\{))([1-5]\d\d)(?![\w.,])((?: (?:[A-Z][A-Za-z]*|established)(?![\w:=-])){0,4})`,
  'gm',
);

/** The text at the same length. A status is compared as one, since authors add a version and a reason to it. */
export const withoutStatusLines = (text: string): string =>
  text.replace(STATUS_LINE, (line) => '\n'.padEnd(line.length));

/** The statuses at the head of quotes that are said to be of one step. */
export function* statusesQuotedIn(quotations: readonly Quotation[], file: TextFile): Generator<StatusClaim> {
  for (const { form, tie, named: all, line, text, start } of quotations) {
    const [named] = all;
    const other = all.some(({ step }) => step !== named?.step);
    if (form !== 'fence' || line || (tie !== 'said' && tie !== 'beside') || !named?.step || other) continue;
    const lines = [...eachMatch(STATUS_LINE, text.slice(0, 8192))].filter(({ 2: reason = '' }) => !opensTunnel(reason));
    const values = lines.map((match) => Number(match[1]));
    const leads = lines[0] && (tie === 'said' || lines[0].index === 0);
    if (leads) yield { named, kind: 'status', values, retried: false, place: file.place(start) };
  }
}

/** The statuses in step lines whose stored files were only guessed. */
export function* statusesOfInferredSteps(steps: readonly Step[], names: Names): Generator<StatusClaim> {
  for (const step of steps.filter(({ inferred }) => inferred)) {
    for (const { status, place } of step.quotes) {
      if (status) yield { named: names.ofStep(step), kind: 'status', values: [status], retried: false, place };
    }
  }
}
