// A step's status may be given in any words. If statuses stand near a step's name, one of them should be its own.

import { lazily } from '../../secrets/memo.ts';
import { append } from '../groups.ts';
import type { Step } from '../steps/steps.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { type JudgedStatus, storedOf } from './attempts.ts';
import { isOwnFence } from './fences.ts';
import { SENTENCE_END } from './lead-in.ts';
import type { Named, Names } from './names.ts';
import { statusesIn } from './statuses.ts';

/** The sentences of a paragraph or a heading, the rows of a table, or the lines of a fence. */
interface Lines {
  readonly kind: 'heading' | 'paragraph' | 'table' | 'fence';
  readonly start: number;
  /** How many lists it is in. */
  readonly depth: number;
  readonly lines: readonly string[];
}

const READ_OF_A_FENCE = 4096;
const READ_OF_A_LINE = 600;

function linesOf({ passages, blocks }: Transcript): Lines[] {
  const all = passages.flatMap(({ kind, start, depth, shown, quoted }): Lines[] =>
    quoted ? [] : [{ kind, start, depth, lines: kind === 'heading' ? [shown] : shown.split(SENTENCE_END) }],
  );
  for (const block of blocks) {
    const where = { start: block.start, depth: 0 };
    if (block.kind === 'table') {
      all.push({ ...where, kind: 'table', lines: block.rows.map((row) => row.map(({ plain }) => plain).join(' ')) });
    } else if (isOwnFence(block)) {
      all.push({ ...where, kind: 'fence', lines: block.text.slice(0, READ_OF_A_FENCE).split('\n') });
    }
  }
  return all.sort((a, b) => a.start - b.start);
}

/**
 * A line describes the steps that it names, or whose request it shows. With none, it describes the step that its paragraph
 * or an outer list item last named, or else the one that its heading names.
 */
function numbersNearSteps(transcript: Transcript, names: Names): Map<Named, { value: number; at: number }[]> {
  const near = new Map<Named, { value: number; at: number }[]>();
  let headed: readonly Named[] = [];
  let last: readonly Named[] = [];
  let lastDepth: number = 0;
  for (const { kind, start: at, depth, lines } of linesOf(transcript)) {
    if (kind === 'heading') headed = [];
    if (depth <= lastDepth) last = [];
    for (const line of lines.map((whole) => whole.slice(0, READ_OF_A_LINE))) {
      if (kind === 'table' && !/\d{3}/.test(line)) continue;
      const mentions = [...names.mentionsIn(line)];
      const steps = mentions.flatMap(({ step }) => (step ? names.ofStep(step) : []));
      const named = mentions.length > 0 ? steps : names.requestsIn(line);
      // A table's other columns and a listing of files hold sizes, so there a word must say that a number is a status.
      const isBare = kind !== 'table' && mentions.some(({ isFile }) => !isFile);
      const subjects = mentions.length > 0 || named.length > 0 ? named : last.length > 0 ? last : headed;
      for (const value of subjects.length > 0 ? statusesIn(line, isBare) : [])
        for (const subject of subjects) append(near, subject, { value, at });
      if (kind === 'heading') headed = named;
      else if (kind !== 'table' && named.length > 0) [last, lastDepth] = [named, depth];
    }
  }
  return near;
}

/** For each step whose status is not `stated` in another way: a number near it that is neither its status nor in its files. */
export function* nearbyStatuses(
  transcript: Transcript,
  steps: readonly Step[],
  names: Names,
  stated: readonly JudgedStatus[],
): Generator<JudgedStatus> {
  const settled = new Set(stated.map(({ named }) => named.step));
  const near = lazily(() => numbersNearSteps(transcript, names));
  for (const step of steps.filter((one) => !one.quoted && !settled.has(one))) {
    const named = names.ofStep(step);
    const stored = storedOf(step, 'status');
    const numbers = (stored.length > 0 && near().get(named)) || [];
    if (numbers.length === 0 || numbers.some(({ value }) => stored.includes(value))) continue;
    const kept = new Set(named.sources().flatMap((source) => source.read().text.match(/\b[1-5]\d\d\b/g) ?? []));
    const stray = numbers.find(({ value }) => !kept.has(String(value)));
    if (!stray) continue;
    const place = transcript.file.place(stray.at);
    yield { named, kind: 'status', values: [stray.value], retried: false, place, stored, result: 'different' };
  }
}
