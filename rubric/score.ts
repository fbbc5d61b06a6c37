import { rungsByName, scoreMisfits } from './misfits.ts';
import { foldName, lookUp, spell } from './names.ts';
import type { Rubric } from './read.ts';
import type { AdjustmentLine, Judgement, RungLine, Scorecard } from './scorecard.ts';

/** The sum, if every term is known. */
const sum = (terms: readonly (number | null)[]): number | null =>
  terms.reduce((total, term) => (total === null || term === null ? null : total + term), 0);

/** The sum of the rungs that a judgement gives. It needs no rubric. */
export const sumOfRungs = ({ rungs }: Judgement): number | null => (rungs.size > 0 ? sum([...rungs.values()]) : null);

function rungLines({ dimensions }: Rubric, judgement: Judgement): RungLine[] {
  const rungs = rungsByName(judgement);
  const strangers = [...judgement.rungs.keys()].filter((name) => !lookUp(dimensions, name));
  return [...Object.keys(dimensions), ...strangers].map((dimension) => {
    const points = rungs.get(foldName(dimension)) ?? null;
    const ladder = (lookUp(dimensions, dimension)?.rungs ?? [])
      .map((rung) => ({ points: rung.points, label: rung.label ?? null }))
      .sort((a, b) => a.points - b.points);
    return { dimension, points, label: ladder.find((rung) => rung.points === points)?.label ?? null, ladder };
  });
}

export const adjustmentLines = (table: Rubric['bonuses'], names: readonly string[]): AdjustmentLine[] =>
  names.map((name) => {
    const rule = lookUp(table, name);
    return { id: spell(table, name), points: rule?.points ?? null, label: rule?.label ?? null };
  });

function showArithmetic({ rungTotal, bonuses, findings, raw, total, cap }: Omit<Scorecard, 'arithmetic'>): string {
  const terms = [
    String(rungTotal ?? '?'),
    ...bonuses.map(({ points }) => `+ ${points ?? '?'}`),
    ...findings.map(({ points }) => `− ${points ?? '?'}`),
  ];
  const added = terms.length > 1 && raw !== null ? `${terms.join(' ')} = ${raw}` : terms.join(' ');
  if (total === null || raw === null) return `${added}, no total`;
  if (raw < total) return `${added}, raised to 0`;
  return raw === total ? added : `${added}, ${total === cap ? 'capped at' : 'held to the maximum of'} ${total}`;
}

/**
 * Rungs + bonuses − findings, held between 0 and the lower of `max` and the verdict's cap.
 * There is a total only if the rubric is whole and knows every part of the judgement, and the judgement is `finished`.
 */
export function score(rubric: Rubric, judgement: Judgement, finished = true): Scorecard {
  const rungs = rungLines(rubric, judgement);
  const bonuses = adjustmentLines(rubric.bonuses, judgement.bonuses);
  const findings = adjustmentLines(rubric.findings, judgement.findings);
  const rungTotal = sum(rungs.map(({ points }) => points));
  const raw = sum([
    rungTotal,
    ...bonuses.map(({ points }) => points),
    ...findings.map(({ points }) => points && -points),
  ]);
  const verdict = lookUp(rubric.verdicts, judgement.verdict);
  const { max } = rubric;
  const cap = verdict?.cap ?? null;
  const scorable = finished && !rubric.partial && verdict && scoreMisfits(rubric, judgement).length === 0;
  const total = scorable && raw !== null && max !== null ? Math.max(0, Math.min(raw, max, cap ?? max)) : null;
  const reached = (rubric.bands ?? []).filter(({ from }) => total !== null && from <= total);
  const band = reached.toSorted((a, b) => a.from - b.from).at(-1)?.label ?? null;
  const card = { rungs, bonuses, findings, rungTotal, raw, max, cap, total, band };
  return { ...card, arithmetic: showArithmetic(card) };
}
