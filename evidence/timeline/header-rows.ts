// The words in which a transcript gives its times, whatever their layout.

import { LIMITS } from '../../schema/limits.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import type { Cell } from '../transcript/blocks.ts';
import { rowsAbout } from '../transcript/header.ts';
import { cellAt, indexOf } from '../transcript/texts.ts';
import type { HeaderRow, Transcript } from '../transcript/transcript.ts';
import { firstSentence, isSupposed, leadAt } from '../transcript/wording.ts';
import { lifetimeNamed } from './lifetimes.ts';

type TimeRow = Pick<HeaderRow, 'label' | 'remark' | 'cell'>;

interface TimeRows {
  readonly date: readonly TimeRow[];
  readonly up: readonly TimeRow[];
  readonly down: readonly TimeRow[];
  readonly wallClock: readonly TimeRow[];
  /** They are from a sentence, which may be about something other than the whole run. */
  readonly inferred: boolean;
}

/** A later row such as "Wall clock (API calls only)" measures something other than the run. */
const isOfTheRun = ({ remark }: HeaderRow, index: number): boolean =>
  index === 0 || /^(?:|last|final|total)$/.test(remark) || lifetimeNamed(remark) !== undefined;

const CLOCK = /(?<![\d:+]|:\d\d(?:\.\d{1,9})?[-−](?=[01]\d:[03]0(?!:)))\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?![\d:])/g;
const ZONE = /^ ?(?:[ap]m\b ?)?(?:Z\b|(?:UTC|GMT)?[+−-]\d\d:?\d\d(?![\d:])|UTC|GMT)?/i;

/** Words with two times of day, as in "up 11:30:01Z, down 11:30:40Z (39 s)", as three rows. A zone at the end is of both. */
function splitUptime(transcript: Transcript, { start, plain }: Cell): Omit<TimeRows, 'date' | 'inferred'> | undefined {
  const words = plain.slice(0, 400);
  const ends = [...eachMatch(CLOCK, words)].map(({ 0: clock, index }) => {
    const [zone = ''] = ZONE.exec(words.slice(index + clock.length)) ?? [];
    return { at: index + clock.length + zone.length, zone: zone.replace(/[ap]m/i, '').trim() };
  });
  const [up, down] = ends;
  if (!up || !down || ends.length > 2) return undefined;
  const row = (label: string, text: string) => [{ label, remark: '', cell: cellAt(transcript, start, text) }];
  const rest = words.slice(down.at).replace(/^[^\d~≈a-z]+/i, '');
  return {
    up: row('sandbox up', words.slice(0, up.at) + (up.zone ? '' : down.zone)),
    down: row('sandbox down', words.slice(up.at, down.at)),
    wallClock: /\d ?(?:s|secs?|seconds?|m|mins?|minutes?)\b/.test(rest) ? row('wall clock', rest) : [],
  };
}

const SUBJECT = /\b(?:sandbox|run|ran|probe|session)\b/gi;
const FROM_TO = /\b(?:up|start\w*|began|from|between)\b.*\b(?:down|end\w*|finish\w*|stop\w*|to|until|and)\b/is;

/** The first sentence that gives the sandbox or the run a start and an end. */
function inProse(transcript: Transcript) {
  for (const text of transcript.texts) {
    if (text.kind !== 'paragraph' || text.aside || !/\d:\d\d/.test(text.shown)) continue;
    for (const { index } of eachMatch(SUBJECT, text.shown)) {
      const sentence = leadAt(text.shown, index) + firstSentence(text.shown.slice(index, index + 300));
      if (!/\d:\d\d/.test(sentence) || !FROM_TO.test(sentence) || isSupposed(sentence)) continue;
      const rows = splitUptime(transcript, cellAt(transcript, indexOf(transcript, text, index), sentence));
      if (rows) return rows;
    }
  }
  return undefined;
}

export function readTimeRows(transcript: Transcript | undefined): TimeRows {
  const [date = [], up = [], down = [], wallClock = [], uptime = []] = (
    ['date', 'sandbox up', 'sandbox down', 'wall clock', 'uptime'] as const
  ).map((fact) =>
    rowsAbout(fact, transcript?.header ?? [])
      .slice(0, LIMITS.lifetimes)
      .filter(isOfTheRun),
  );
  if (!transcript || down.length > 0) return { date, up, down, wallClock, inferred: false };
  const [labelled] = [...uptime, ...up, ...wallClock, ...date].flatMap(
    ({ cell }) => splitUptime(transcript, cell) ?? [],
  );
  const both = labelled ?? (up.length === 0 ? inProse(transcript) : undefined);
  return {
    date,
    up,
    down,
    ...both,
    wallClock: wallClock.length > 0 ? wallClock : (both?.wallClock ?? []),
    inferred: both !== labelled,
  };
}
