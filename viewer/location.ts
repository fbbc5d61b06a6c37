import type { Place } from '../schema/text.ts';

/** A place in the evidence of one of a page's runs, which count from 0. */
export interface Location extends Partial<Place> {
  readonly run: number;
  readonly file: string;
  /** Shows the text that starts at this byte, and marks nothing. */
  readonly from?: number;
}

const NUMBERS = ['line', 'offset', 'from'] as const;

/** A location lives in the URL's fragment, so that a link to a line of evidence can be sent to someone else. */
export function fragmentOf(location: Location): string {
  const query = new URLSearchParams({ file: location.file });
  for (const key of NUMBERS) if (location[key] !== undefined) query.set(key, String(location[key]));
  if (location.run > 0) query.set('run', String(location.run));
  return `#${query}`;
}

export function parseFragment(fragment: string): Location | undefined {
  const query = new URLSearchParams(fragment.slice(1));
  const number = (key: string) => (/^\d{1,15}$/.test(query.get(key) ?? '') ? Number(query.get(key)) : undefined);
  const file = query.get('file');
  if (file === null) return undefined;
  return { run: number('run') ?? 0, file, line: number('line'), offset: number('offset'), from: number('from') };
}
