import type { Rubric } from '../../rubric/read.ts';
import { onceForEach } from '../../secrets/memo.ts';
import { groupBy } from '../groups.ts';
import { ADJUSTMENT_LABELS, fieldAdjustments, tabledAdjustments, topicAdjustments } from './adjustments.ts';
import type { Cell } from './blocks.ts';
import { type Field, Labels, tableFields, textFields } from './fields.ts';
import { isFactLabel } from './header.ts';
import { dimensionIn, isTop, leadingNumber } from './points.ts';
import { fieldRungs, isPlacement } from './rungs.ts';
import { fieldScores, outOfMax, SCORE_LABELS } from './scores.ts';
import { INFERRED, type Statement } from './statement.ts';
import { tabledRungs } from './tabled-rungs.ts';
import type { Transcript } from './transcript.ts';
import { BLOCKER_LABELS, fieldStatements, mentionStatements, VERDICT_LABELS } from './verdicts.ts';
import { type Vocabulary, vocabularyOf } from './vocabulary.ts';

/** A transcript may say one thing any number of times. This many of them are kept. */
const MOST_REPEATS = 100;
/** In characters: about a paragraph. */
const NEAR = 700;

/** Gathers statements. Rungs and scores are settled last, since whether they are the run's depends on what is near them. */
class StatementReader {
  readonly #vocabulary: Vocabulary;
  readonly #headers: ReadonlySet<object>;
  readonly #repeats = new Map<string, number>();
  readonly #statements: Statement[] = [];
  /** The rungs that lines give firmly, by the section that they share. */
  readonly #listed = new Map<string, Statement[]>();
  readonly #tabled: Statement[][] = [];
  readonly #scores: Field[] = [];
  /** The groups that give a verdict. */
  readonly #verdictGroups = new Set<object>();

  constructor({ header }: Transcript, vocabulary: Vocabulary) {
    const groups = groupBy(header, ({ group }) => group).filter(
      (rows) => new Set(rows.map(({ fact }) => fact)).size > 1,
    );
    this.#headers = new Set(groups.map(([{ group }]) => group));
    this.#vocabulary = vocabulary;
  }

  add(statements: Iterable<Statement>, list = this.#statements): void {
    for (const statement of statements) {
      const { topic, name, value, inferred, hint } = statement;
      const key = `${topic} ${name} ${value} ${inferred} ${hint}`;
      const count = this.#repeats.get(key) ?? 0;
      this.#repeats.set(key, count + 1);
      if (count < MOST_REPEATS) list.push(statement);
    }
  }

  addTabled(rungs: readonly Statement[]): void {
    const list: Statement[] = [];
    this.add(rungs, list);
    if (list.length > 0) this.#tabled.push(list);
  }

  read(field: Field): void {
    const vocabulary = this.#vocabulary;
    const { label, text } = field;
    const inHeader = this.#headers.has(field.group) && field.opens && field.link === 'mark';
    const dimension = vocabulary.rung.get(label);
    const bonus = vocabulary.bonus.get(label);
    const finding = vocabulary.finding.get(label);
    if (dimension || bonus || finding) {
      // In a table, the reader of columns has seen these.
      if (!text) return;
      if (dimension)
        this.add(fieldRungs(field, dimension, vocabulary), isPlacement(field) ? undefined : this.#listOf(field));
      else this.add(fieldAdjustments(field, bonus ? 'bonus' : 'finding', bonus ?? finding ?? '', vocabulary));
    } else if (/^(?:bonus|finding)/.test(label)) {
      this.add(topicAdjustments(field, label.startsWith('bonus') ? 'bonus' : 'finding', vocabulary));
    } else if (/(?:score|total|sum)$/.test(label)) {
      if (this.#scores.length < 10 * MOST_REPEATS) this.#scores.push(field);
    } else if (label.startsWith('block')) {
      this.add(fieldStatements('blocker', field, vocabulary, inHeader));
    } else if (/(?:verdict|outcome|result|status|conclusion)$/.test(label)) {
      const verdicts = [...fieldStatements('verdict', field, vocabulary, inHeader)];
      if (verdicts.some(({ hint }) => !hint)) this.#verdictGroups.add(field.group);
      this.add(verdicts);
    } else if (text && field.opens) {
      const name = dimensionIn(label, vocabulary)?.name;
      if (name) this.add(fieldRungs(field, name, vocabulary).map((one) => ({ ...one, ...INFERRED })));
    }
  }

  /** A heading that names a dimension counts as an item of the list of rungs, just as a line would. */
  #listOf({ headings }: Field): Statement[] {
    const section = headings.filter((heading) => !this.#vocabulary.rung.isIn(heading)).join('\n');
    const list = this.#listed.get(section) ?? [];
    this.#listed.set(section, list);
    return list;
  }

  /**
   * "Payment: 0" may be about anything, unless the rungs of other dimensions stand beside it. If one list or table has only
   * top rungs and another has lower ones, the first is taken to quote the rubric's maxima, and is dropped.
   */
  #endRungs(): void {
    const firm = (list: readonly Statement[]) => list.filter(({ inferred }) => !inferred);
    const least = Math.min(2, this.#vocabulary.rung.all.length);
    const lists = [...this.#listed.values()].map((list) =>
      new Set(firm(list).map(({ name }) => name)).size < least ? list.map((one) => ({ ...one, ...INFERRED })) : list,
    );
    const isOfTops = (list: readonly Statement[]) =>
      list.length > 2 && list.every(({ name, value }) => isTop(this.#vocabulary, name, Number(value)));
    const all = [...this.#tabled, ...lists];
    const hasOthers = all.some((list) => !isOfTops(list) && list.filter(({ hint }) => !hint).length > 2);
    this.#statements.unshift(
      ...all
        .flatMap((list) => (hasOthers && isOfTops(firm(list)) ? list.filter(({ inferred }) => inferred) : list))
        .slice(0, 100 * MOST_REPEATS),
    );
  }

  /** A score is the run's if it is called final, or is in the title, in a header, beside a verdict or near the rungs. */
  #endScores(): void {
    const rungs = this.#statements.filter(({ topic, hint }) => topic === 'rung' && !hint).slice(0, 10 * MOST_REPEATS);
    const firm = rungs.filter(({ inferred }) => !inferred);
    for (const field of this.#scores) {
      const { label, cell, at, group, headings, text } = field;
      const isNear = (rung: Statement) => Math.abs(rung.at - at) < NEAR;
      const value = leadingNumber(cell.shown)?.value;
      // Under the heading of a dimension, "Score: 25" is its rung.
      if (label === 'score' && rungs.some((rung) => isNear(rung) && rung.value === value)) continue;
      const follows = (firm.length > 0 ? firm : rungs).some(
        (rung) => isNear(rung) || (label === 'score' && rung.at < at),
      );
      const inTitle = text?.kind === 'heading' && headings.length === 1;
      const ours =
        label.endsWith(' score') || inTitle || this.#headers.has(group) || this.#verdictGroups.has(group) || follows;
      this.add(fieldScores(field, ours));
    }
  }

  finish(): Statement[] {
    this.#endRungs();
    this.#endScores();
    return this.#statements;
  }
}

/** The cell of a table's row that holds its score is the one in the column of the rungs, which may not be the next. */
function scoreCell(field: Field, rows: readonly (readonly Cell[])[], rungs: readonly Statement[]): Field {
  const rungAt = rungs[0]?.at;
  const column = rows.map((row) => row.findIndex(({ start }) => start === rungAt)).find((at) => at >= 0);
  const cell = column === undefined ? undefined : rows.find((row) => row.includes(field.cell))?.[column];
  return cell?.plain ? { ...field, cell } : field;
}

const TOPIC_LABELS = [...VERDICT_LABELS, ...BLOCKER_LABELS, ...SCORE_LABELS, ...ADJUSTMENT_LABELS];
const TOPIC_LABEL = new RegExp(`^(?:${TOPIC_LABELS.join('|')})$`);

const labelsOf = onceForEach(({ rung, bonus, finding }: Vocabulary) => {
  const stems = rung.sources.map((source) => `${source.replace(/(?<=...)s$/, '')}[a-z]{1,12}`);
  return new Labels([...bonus.sources, ...finding.sources, ...rung.sources, ...TOPIC_LABELS, ...stems]);
});

/** The facts of the run tell which way round a header's table is. */
const isTableLabel = (label: string): boolean => isFactLabel(label) || TOPIC_LABEL.test(label);

/** Every place where the transcript gives part of its judgement, tables first. `rubric` says which words are names. */
export function readStatements(transcript: Transcript, rubric: Rubric | undefined): Statement[] {
  const vocabulary = vocabularyOf(rubric);
  const labels = labelsOf(vocabulary);
  const reader = new StatementReader(transcript, vocabulary);
  for (const [table, context] of transcript.tables) {
    const rungs = [...tabledRungs(table, context, vocabulary)];
    reader.addTabled(rungs);
    reader.add(tabledAdjustments(table, context, vocabulary, rungs.length > 0));
    const fields = [...tableFields(table, context, isTableLabel)].filter(({ label }) => TOPIC_LABEL.test(label));
    for (const field of fields.slice(0, MOST_REPEATS)) reader.read(scoreCell(field, table.rows, rungs));
  }
  for (const text of transcript.texts) {
    if (labels.isIn(text.shown)) for (const field of textFields(transcript, text, labels)) reader.read(field);
    for (const field of outOfMax(transcript, text, vocabulary)) reader.read(field);
    if (text.kind !== 'fence' && (vocabulary.verdict.isIn(text.shown) || vocabulary.blocker.isIn(text.shown)))
      reader.add(mentionStatements(transcript, text, vocabulary));
  }
  return reader.finish();
}
