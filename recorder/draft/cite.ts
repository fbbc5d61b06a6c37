import { platform } from '#platform';
import { loadRun } from '../../evidence/load.ts';
import { findCitations } from '../../evidence/quotes/citations.ts';
import type { Fence } from '../../evidence/transcript/blocks.ts';
import { concat } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { TextFile } from '../../schema/text.ts';
import { encodeMask } from '../../secrets/mask.ts';
import { sealFolder } from '../../store/folder/seal.ts';
import { readNamedFile, writeAtomically } from '../../store/system/disk.ts';
import { requireRunFolder } from './draft.ts';
import { citing } from './markdown.ts';

export interface Cited {
  readonly transcript: string;
  /** The entry, if its pin of the transcript was renewed. */
  readonly entry: string | null;
  readonly cited: readonly { readonly line: number; readonly source: string }[];
  readonly left: readonly { readonly line: number; readonly reason: string }[];
  readonly notes: readonly string[];
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * Replaces ranges of a file's text. The edits must be in order. Every other byte stays, so its encoding and line ends
 * do.
 */
function edited(bytes: Uint8Array, file: TextFile, edits: readonly Edit[]): Uint8Array {
  let copied = 0;
  const parts = edits.flatMap(({ start, end, text }) => {
    const before = bytes.subarray(copied, file.place(start).offset);
    copied = file.place(end).offset;
    return [before, encodeMask(text, file.encoding === 'utf-8' ? 'bytes' : file.encoding)];
  });
  return concat([...parts, bytes.subarray(copied)]);
}

/** Where a fence's info string ends. Indented code has none. */
function endOfInfo({ text }: TextFile, { start, info }: Fence): number | undefined {
  const from = Math.max(0, start - info.length - 200);
  const opener = text.slice(from, start).trimEnd();
  const isOpened =
    /(?:```|~~~)$/.test(opener.slice(0, opener.length - info.length).trimEnd()) && start - from - opener.length < 20;
  return isOpened && !text.slice(from + opener.length, start).includes('\n\n') ? from + opener.length : undefined;
}

/** The entry with its pin renewed, if it pinned the transcript as it was. A pin of any other bytes is left alone. */
function repinned(location: string, before: Uint8Array, after: Uint8Array): Uint8Array | undefined {
  const { bytes } = readNamedFile(location);
  const file = new TextFile(location, bytes);
  const pins = [...file.text.matchAll(new RegExp(platform.sha256Hex(before), 'gi'))];
  const text = platform.sha256Hex(after);
  const edits = pins.map(({ index }) => ({ start: index, end: index + text.length, text }));
  return edits.length > 0 ? edited(bytes, file, edits) : undefined;
}

/** Adds `from=` to each fence of a folder's transcript whose source is plain, and changes nothing else in it. */
export async function cite(folder: string, secretEnv?: readonly string[], profile?: string): Promise<Cited> {
  requireRunFolder(folder);
  const { source, locations } = await sealFolder(folder, { profile, secretEnv });
  const run = await loadRun(source);
  const file = run.transcript?.file;
  const [location, bytes] = [locations.transcript, run.files.find(({ role }) => role === 'transcript')?.bytes];
  if (!file || !location || !bytes) {
    throw new ProbesealError('not-found', `${folder} has no transcript to cite in`, {
      file: folder,
      hint: 'Run the command without --cite to draft one.',
    });
  }

  const [cited, left, edits]: [Cited['cited'][number][], Cited['left'][number][], Edit[]] = [[], [], []];
  for (const { fence, source, reason } of findCitations(run)) {
    const at = endOfInfo(file, fence);
    const { line } = file.place(at ?? fence.start);
    if (source && at !== undefined) {
      edits.push({ start: at, end: at, text: fence.info ? ` ${citing(source, '')}` : citing(source) });
      cited.push({ line, source: run.scrub(source) });
    } else left.push({ line, reason: reason ?? 'it is indented, with no fence to cite in' });
  }
  if (edits.length === 0) return { transcript: location, entry: null, cited, left, notes: [] };

  const transcript = edited(bytes, file, edits);
  enforceSize('transcriptBytes', transcript.length, `${location}, once cited,`, 'Quote less of each body.');
  const entry = locations.entry ? repinned(locations.entry, bytes, transcript) : undefined;
  await writeAtomically(location, [transcript], { replace: true });
  if (entry && locations.entry) await writeAtomically(locations.entry, [entry], { replace: true });
  const isStale = !entry && run.entry?.value.transcript?.sha256;
  const notes = isStale ? [`${locations.entry} pins another transcript than this one, and was left as it is`] : [];
  return { transcript: location, entry: (entry && locations.entry) ?? null, cited, left, notes };
}
