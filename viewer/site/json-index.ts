// index.json. Its rows say what each run's page says, and spare the next publish from auditing every run again.

import { escapeHiddenInJson } from '../../evidence/hidden.ts';
import { type Chunks, fromBase64, toBase64, toUtf8 } from '../../schema/bytes.ts';
import type { LogState } from '../../schema/checkpoint.ts';
import type { SiteIndex, SiteRun } from '../../schema/generated/site-index.ts';
import { validate } from '../../schema/generated/validate-site-index.js';
import { isRecord, parseJsonQuietly } from '../../schema/plain-data.ts';
import { detach } from '../../secrets/memo.ts';
import { levelOfFormat1 } from '../../verifiers/levels.ts';
import { targetPagePath } from '../names.ts';
import { targetsOf } from './targets.ts';

const RUNS_IN_A_CHUNK = 100;
const textOf = (value: unknown): string => escapeHiddenInJson(JSON.stringify(value, null, 1));

/** In chunks, since the text of a long index takes several times the memory of its rows. They can be asked for again. */
export function encodeIndex({ origin, size, root }: LogState, runs: readonly SiteRun[]): () => Iterable<Uint8Array> {
  const targets = targetsOf(runs).map(({ name, standing }) => ({
    target: name,
    page: targetPagePath(name),
    latest: standing.at(-1)?.run ?? null,
  }));
  const index: SiteIndex = { version: 1, origin, size, root: toBase64(root), targets, runs: [] };
  return function* () {
    yield toUtf8(textOf(index).slice(0, -']\n}'.length));
    for (let at = 0; at < runs.length; at += RUNS_IN_A_CHUNK) {
      const rows = textOf([runs.slice(at, at + RUNS_IN_A_CHUNK)]).slice('[\n ['.length, -'\n ]\n]'.length);
      yield toUtf8(at > 0 ? `,${rows}` : rows);
    }
    yield toUtf8(runs.length > 0 ? '\n ]\n}\n' : ']\n}\n');
  };
}

/** How an item of the index's lists starts and ends, as it is written above. No string of JSON holds a line break. */
const [ITEM_START, ITEM_END] = ['\n  {\n', '\n  }'];
const LONGEST_ITEM = 2 ** 20;

/**
 * Parses each item as it arrives, and leaves its number in its place, so that the text is never held whole.
 * A file that is laid out otherwise has no such items, and is parsed at the end.
 */
async function parseByItems(chunks: Chunks): Promise<unknown> {
  const decoder = new TextDecoder();
  const items: unknown[] = [];
  let [frame, open] = ['', ''];
  for await (const chunk of chunks) {
    const closed = (open + decoder.decode(chunk, { stream: true })).split(ITEM_END);
    open = closed.pop() ?? '';
    for (const text of closed) {
      const start = text.lastIndexOf(ITEM_START);
      const item = start < 0 ? undefined : parseJsonQuietly(`${text.slice(start)}}`);
      frame += detach(item ? `${text.slice(0, start)}${items.push(item) - 1}` : text + ITEM_END);
    }
    // So long a stretch is left for the end, and not searched again with each chunk.
    if (open.length > LONGEST_ITEM) [frame, open] = [frame + open, ''];
  }
  const index = parseJsonQuietly(frame + open + decoder.decode());
  if (!isRecord(index)) return index;
  const filled = (list: unknown) =>
    Array.isArray(list) ? list.map((item) => (typeof item === 'number' ? items[item] : item)) : list;
  return { ...index, targets: filled(index.targets), runs: filled(index.runs) };
}

/** Gives nothing for a file that is not such an index. */
export async function decodeIndex(chunks: Chunks): Promise<(LogState & Pick<SiteIndex, 'runs'>) | undefined> {
  const index = await parseByItems(chunks);
  if (!validate(index)) return undefined;
  for (const run of index.runs) run.level ??= levelOfFormat1(run.outcome);
  return { ...index, root: fromBase64(index.root) ?? new Uint8Array() };
}
