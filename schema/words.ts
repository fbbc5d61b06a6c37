// Small helpers for messages, so that every part of the product counts and lists in one way.

export const plural = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

/** "a, b and c", or "a, b and 7 more" past `most` items. */
export function listOf(items: readonly string[], most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** Cuts text from the evidence to a length that suits a message, on one line. */
export function excerpt(text: string, most = 80): string {
  const head = text.slice(0, most * 8);
  const line = head.replace(/\s+/g, ' ').trim();
  if (line.length <= most && head.length === text.length) return line;
  return `${line.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), 4);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${'KMGT'[power - 1]}iB`;
}

/** Enough of a run id to tell runs apart, and a prefix that every command accepts. */
export const shortId = (run: string): string => run.slice(0, 18);

export const shortDigest = (sha256: string): string => `${sha256.slice(0, 8)}…${sha256.slice(-4)}`;

/** A flattened transcript is one long line, so there the byte offset is what finds the place. */
export function placeOf({ file, line, offset }: { file?: string; line?: number; offset?: number }): string | undefined {
  if (file === undefined || line === undefined) return file;
  return line === 1 && offset ? `${file}, byte ${offset}` : `${file}:${line}`;
}

/** UTC, to the second, as the log and every result give a time. */
export const formatTime = (epochMs: number): string => `${new Date(epochMs).toISOString().slice(0, 19)}Z`;

/** Points gained or lost: "+3", "−10", "0" or, if unknown, "?". */
export const signed = (points: number | null): string =>
  points === null ? '?' : points > 0 ? `+${points}` : points < 0 ? `−${-points}` : '0';
