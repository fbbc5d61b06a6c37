import type { Claim } from '../rubric/claim.ts';
import type { EntryFile } from '../rubric/entry.ts';
import { readTimeRows } from './timeline/header-rows.ts';
import { lifetimeNamed, readLifetimeRows } from './timeline/lifetimes.ts';
import {
  DAY,
  type Interval,
  parseDate,
  parseTime,
  SECOND,
  type Time,
  TOLERANCE,
  zoneOffsets,
} from './timeline/time.ts';
import { parseEpochs, parseWallClock, type WallClock } from './timeline/wall-clock.ts';
import type { Cell } from './transcript/blocks.ts';
import type { Transcript } from './transcript/transcript.ts';

/** When the sandbox came up and went down. */
export interface Uptime {
  readonly up: Claim<Time> | undefined;
  readonly down: Claim<Time> | undefined;
}

interface TimedLifetime extends Uptime {
  readonly name: string;
}

export interface Timeline extends Uptime {
  /** Epoch milliseconds of the first sandbox up, else of the start of the stated date. Runs are ordered by it. */
  readonly start: number | undefined;
  /** Of the last sandbox down. */
  readonly end: number | undefined;
  /** What the run's evidence should fall within: from `up` to the end of the second that `down` names. */
  readonly window: Interval | undefined;
  /** The header's rows that say the same as `up` or `down`, or should: they name no other lifetime. */
  readonly repeats: readonly EdgeRow[];
  readonly lifetimes: readonly TimedLifetime[];
  readonly wallClocks: readonly Claim<WallClock>[];
  /** The header's date and the entry's, each as the start of that day in UTC. */
  readonly dates: readonly Claim<number>[];
  /** `up` and `down` are from a sentence, which may be about something other than the whole run. */
  readonly inferred: boolean;
  /** Cells that should hold a time, and hold none that can be read. */
  readonly unread: readonly Claim<{ readonly label: string; readonly text: string }>[];
}

type Edge = keyof Uptime;

interface EdgeRow {
  readonly edge: Edge;
  readonly time: Claim<Time>;
  readonly remark: string;
}

const textOf = ({ plain }: Cell): string => plain.slice(0, 400);
const present = <T>(values: readonly (T | undefined)[]): T[] => values.filter((value) => value !== undefined);
const inOrder = (times: readonly (Claim<Time> | undefined)[]) => present(times).sort((a, b) => a.value.ms - b.value.ms);

export const intervalOf = ({ up, down }: Uptime): Interval | undefined =>
  up && down && up.value.ms <= down.value.ms
    ? { start: up.value.ms, end: down.value.ms + down.value.grain }
    : undefined;

/** A time with no zone is in UTC, unless the first epoch shows that it was read off a local clock. */
function localOffset(up: Time | undefined, epochs: Interval | undefined): number {
  if (!up || !epochs || up.offset !== undefined) return 0;
  return zoneOffsets().find((offset) => Math.abs(up.ms - offset - epochs.start) < up.grain + TOLERANCE) ?? 0;
}

/** One cell may list a time for each lifetime. */
function lastOfSeveral(text: string): string {
  const parts = text.replace(/\([^()]*\)/g, '').split(/[;·]|, (?=\d{4}-|\d\d:|run )/i);
  const times = parts.filter((part) => /^\W*(?:run \d+\W+)?(?:\d{4}-\d\d-\d\d.)?\d\d:\d\d/i.test(part));
  return times.length > 1 ? (times.at(-1) ?? text) : text;
}

/** A header may have a pair of rows for each lifetime. */
function pairEdges(rows: readonly EdgeRow[]): TimedLifetime[] {
  const [ups = [], downs = []] = ['up', 'down'].map((edge) => rows.filter((row) => row.edge === edge));
  if (ups.length !== downs.length || new Set(ups.map(({ time }) => time.value.ms)).size < 2) return [];
  return ups.map(({ time, remark }, index) => ({
    name: lifetimeNamed(remark) ?? String(index + 1),
    up: time,
    down: downs[index]?.time,
  }));
}

export function readTimeline(transcript: Transcript | undefined, entry: EntryFile | undefined): Timeline {
  const unread: Timeline['unread'][number][] = [];
  const read = <T>(label: string, cell: Cell | undefined, parse: (text: string) => T | undefined) => {
    if (!cell || !transcript) return undefined;
    const [text, place] = [textOf(cell), transcript.file.place(cell.start)];
    const value = parse(text);
    if (value === undefined && /\d/.test(text)) unread.push({ value: { label, text }, place });
    return value === undefined ? undefined : { value, place };
  };
  const rows = readTimeRows(transcript);

  const entryDate = parseDate(entry?.value.probe?.date?.slice(0, 400) ?? '');
  const dates = present([
    ...rows.date.map(({ label, cell }) => read(label, cell, parseDate)),
    entry && entryDate !== undefined ? { value: entryDate, place: entry.place('probe', 'date') } : undefined,
  ]);
  const wallClocks = present(rows.wallClock.map(({ label, cell }) => read(label, cell, parseWallClock)));
  const epochs = wallClocks[0]?.value.epochs;

  const firstCell = rows.up[0]?.cell;
  const firstText = firstCell ? textOf(firstCell) : '';
  const day = parseDate(firstText) ?? dates[0]?.value;
  const first = parseTime(firstText, day);
  const zone = first?.offset ?? localOffset(first, epochs);
  const parseEdge = (text: string): Time | undefined => {
    const [time, [epoch]] = [parseTime(text, day), parseEpochs(text)];
    if (!time) return epoch === undefined ? undefined : { ms: epoch, grain: SECOND, offset: 0, dated: true };
    const pastMidnight = !time.dated && first !== undefined && first.ms - time.ms > DAY / 2;
    return { ...time, ms: time.ms - (time.offset === undefined ? zone : 0) + (pastMidnight ? DAY : 0) };
  };

  const edges = (['up', 'down'] as const).flatMap((edge) =>
    rows[edge].flatMap(({ label, remark, cell }) => {
      const time = read(label, cell, (text) => parseEdge(edge === 'down' ? lastOfSeveral(text) : text));
      return time ? [{ edge, time, remark }] : [];
    }),
  );
  const timesOf = (edge: Edge) => edges.filter((row) => row.edge === edge).map(({ time }) => time);
  const inHeader = pairEdges(edges);
  const inTables = readLifetimeRows(transcript?.blocks ?? [])
    .map(({ name, up, down }) => ({ name, up: read('up', up, parseEdge), down: read('down', down, parseEdge) }))
    .filter(({ up, down }) => up ?? down);
  const lifetimes = [...inHeader, ...inTables];

  const up = inOrder(timesOf('up'))[0] ?? inOrder(lifetimes.map(({ up }) => up))[0];
  const down = inOrder(timesOf('down')).at(-1) ?? inOrder(lifetimes.map(({ down }) => down)).at(-1);
  const byEpochs = epochs && epochs.start <= epochs.end ? { ...epochs, end: epochs.end + SECOND } : undefined;
  return {
    start: up?.value.ms ?? epochs?.start ?? day,
    end: down?.value.ms ?? epochs?.end,
    window: intervalOf({ up, down }) ?? byEpochs,
    up,
    down,
    repeats: inHeader.length > 0 ? [] : edges.filter(({ remark }) => remark === ''),
    lifetimes,
    wallClocks,
    dates,
    unread,
    inferred: rows.inferred,
  };
}
