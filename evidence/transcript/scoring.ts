import { lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import type { Block, Cell } from './blocks.ts';
import { cellLabel } from './header.ts';
import { isAboutThisRun } from './passages.ts';
import type { Statement } from './statement.ts';

export interface ScoringRow {
  readonly name: Cell;
  readonly rung: Cell | undefined;
  readonly why: Cell | undefined;
}

const COLUMNS = {
  name: [/^dimensions?$/, /^(?:dim|axis|criterion|category)$/],
  rung: [/^rungs?$/, /^(?:points|pts|score|value|rung .*)$/],
  why: [/^(?:why|reasons?|rationale|justification|evidence|notes?)$/],
};

/** Such as "0, 15, 25": a table that quotes the rubric. */
const LADDER = /^\d{1,9}(?:, \d{1,9}|(?: ?[,/|·] ?\d{1,9}){2,20})$/;

/** The rows of every scoring table, so that a second one cannot hide behind the first. */
export function readScoring(blocks: readonly Block[]): ScoringRow[] {
  let found = false;
  return blocks.flatMap((block) => {
    if (block.kind !== 'table' || (found && !isAboutThisRun(block))) return [];
    const labels = block.head.map(cellLabel);
    const column = (patterns: RegExp[]) =>
      patterns.map((pattern) => labels.findIndex((label) => pattern.test(label))).find((index) => index >= 0) ?? -1;
    const [name, rung, why] = [column(COLUMNS.name), column(COLUMNS.rung), column(COLUMNS.why)];
    const telling = labels.some((label) => /^(?:dimension|rung)/.test(label));
    if (name < 0 || rung < 0 || !telling) return [];
    const rows = block.rows.flatMap((row) =>
      row[name]?.plain && !LADDER.test(row[rung]?.plain ?? '')
        ? [{ name: row[name], rung: row[rung], why: row[why] }]
        : [],
    );
    found ||= rows.length > 0;
    return rows;
  });
}

/** The number that opens a cell, as in "20", "20 / 25" or "20 (prepaid)"; none in "25 → 0" or "20 or 25". */
export function leadingNumber(cell: Cell | undefined): number | undefined {
  const text = cell?.plain.slice(0, 200).replace(/~~[^~]*~~|<[^<>]*>/g, '') ?? '';
  const match = /^\s*([+−-]?\d{1,15}(?:\.\d{1,9})?)(?!\d|[.,]\d|\s*(?:[→+=]|->|[–-]\d|(?:or|to) \d))/.exec(text);
  return match?.[1] === undefined ? undefined : Number(match[1].replace('−', '-'));
}

/** Rows that add up or bound the others. A total may or may not count bonuses and the cap, so it states no score. */
const SUMMARY_ROW =
  /^(?:(?:\w+ )?(?:sub ?)?total|sum|raw|cap(?:ped)?|max(?:imum)?|bonus(?:es)?|findings?|verdict|band|rungs|overall)\b|^[σ∑=]?$/;

export function* scoringStatements(rows: readonly ScoringRow[], rubric: Rubric | undefined): Generator<Statement> {
  for (const row of rows) {
    const label = cellLabel(row.name);
    const stated = { value: leadingNumber(row.rung), at: (row.rung ?? row.name).start, reason: row.why?.plain };
    const known = lookUp(rubric?.dimensions, label);
    const listed = lookUp(rubric?.bonuses, label) ? 'bonus' : lookUp(rubric?.findings, label) && 'finding';
    const [, topic = listed, name = label] = /^(bonus|finding):? (.+)/.exec(label) ?? [];
    if (!known && /^(?:final |published )?score$/.test(label)) {
      if (stated.value !== undefined) yield { topic: 'score', name: '', ...stated };
    } else if (!known && (topic === 'bonus' || topic === 'finding')) {
      const table = topic === 'bonus' ? rubric?.bonuses : rubric?.findings;
      if (stated.value !== undefined) yield { topic, name: spell(table, name), ...stated, value: stated.value !== 0 };
    } else if (known || !SUMMARY_ROW.test(label)) {
      yield { topic: 'rung', name: spell(rubric?.dimensions, label), ...stated };
    }
  }
}
