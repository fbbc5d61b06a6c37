import { isNone, isPlaceholder } from '../../rubric/claim.ts';
import { lookUp, spell } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { adjustmentStatements, tabledAdjustments } from './adjustments.ts';
import { impliedBlocker, isAboutWall, namedBlockers } from './blockers.ts';
import type { Cell } from './blocks.ts';
import { isMention, isQuoted, type Passage, readPassages, withoutEmphasis } from './passages.ts';
import { placementStatements, scoreStatements, verdictStatements } from './prose.ts';
import { leadingNumber, scoringStatements } from './scoring.ts';
import type { Statement } from './statement.ts';
import type { Transcript } from './transcript.ts';

const BEFORE_WORDS = /^[^\p{L}\d`]+/u;
const FIRST_WORDS = /^[\p{L}\d][\p{L}\d\s_-]*/u;

/**
 * The name that opens a cell: a code span, else as many of its first words as the rubric knows. Other words that lead up to
 * a code span are prose, which gives the first span that it does not merely mention. Failing all that, the first word.
 */
function leadingName({ visible }: Cell, table: Record<string, unknown> | undefined): string | undefined {
  const text = withoutEmphasis(visible.slice(0, 400))
    .replace(/~~[^~]*~~|\bkind:|<\/?[a-z]{1,9} ?\/?>/gi, ' ')
    .replace(BEFORE_WORDS, '');
  const words = FIRST_WORDS.exec(text)?.[0].trim().split(/\s+/, 4) ?? [];
  const phrases = words.map((_, last) => words.slice(0, last + 1).join(' '));
  const opening = /^`([^`]+)`/.exec(text)?.[1] ?? phrases.findLast((phrase) => lookUp(table, phrase));
  const spans = [...text.matchAll(/`([^`]+)`/g)].filter(([, name]) => lookUp(table, name));
  const meant = spans.find(({ 0: span, index }) => !isMention(text, index, index + span.length))?.[1];
  const name = opening ?? (spans.length > 0 ? meant : words[0]);
  return name === undefined || isPlaceholder(text) ? undefined : spell(table, name.replace(/-+$/, ''));
}

function* headerStatements({ header }: Transcript, rubric: Rubric | undefined): Generator<Statement> {
  for (const { label, remark, cell } of header) {
    const stated = { name: '', at: cell.start };
    // "Verdict (gate)" or "Score (previous)" is not this run's.
    const inferred = /previous|prior|earlier|gate|sandbox|variant/.test(remark);
    if (label === 'verdict') yield { topic: label, ...stated, inferred, value: leadingName(cell, rubric?.verdicts) };
    if (label === 'blocker')
      yield {
        topic: label,
        ...stated,
        inferred,
        value: isNone(cell.plain) ? null : leadingName(cell, rubric?.blockers),
      };
    const value = label === 'score' && !/\bcap/i.test(cell.plain.slice(0, 40)) ? leadingNumber(cell) : undefined;
    if (value !== undefined) yield { topic: 'score', ...stated, inferred, value };
  }
}

/** Every place where the transcript gives part of its judgement, tables first. `rubric` says which words are names. */
export function readStatements(transcript: Transcript, rubric: Rubric | undefined): Statement[] {
  const passages = readPassages(transcript.blocks);
  const verdictCells = transcript.header
    .filter(({ label }) => label === 'verdict')
    .map(({ cell }): Passage => ({ start: cell.start, text: withoutEmphasis(cell.visible), headings: [] }));
  const scoringStart = transcript.scoring[0]?.name.start ?? Number.POSITIVE_INFINITY;
  const from = (
    some: readonly Passage[],
    read: (passage: Passage, rubric: Rubric | undefined) => Iterable<Statement>,
  ) =>
    some
      .flatMap((passage) => [...read(passage, rubric)])
      .map((statement) => (isQuoted(transcript, statement.at) ? { ...statement, inferred: true } : statement));

  const statements = [
    ...headerStatements(transcript, rubric),
    ...scoringStatements(transcript.scoring, rubric),
    ...tabledAdjustments(transcript.blocks, rubric),
    ...from(passages, verdictStatements),
    ...from(passages, adjustmentStatements),
    ...from(transcript.scoring.length > 0 ? passages : [], placementStatements),
    ...from([...verdictCells, ...passages], namedBlockers),
    ...from(
      passages.filter(({ start }) => start > scoringStart),
      scoreStatements,
    ),
  ];
  if (statements.some(({ topic }) => topic === 'blocker')) return statements;
  return [...statements, ...impliedBlocker([...verdictCells, ...passages.filter(isAboutWall)], rubric)];
}
