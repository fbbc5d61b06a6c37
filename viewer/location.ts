// A page's address: which runs it shows, and where in them. It lives in the URL's fragment, so it can be sent on.
import type { Span } from '../schema/body.ts';

/** A place in the evidence of one run. */
export interface Location extends Partial<Span> {
  /** One of the address's `runs`. */
  readonly run: string;
  readonly file: string;
  /** Shows the text that starts at this byte, and marks nothing. */
  readonly from?: number | undefined;
}

export interface Address {
  /** One run to show, or two to compare. Each is a run's id; a second bundle of one run adds "-2". */
  readonly runs: readonly string[];
  /** The file that is open over them. */
  readonly open?: Location | undefined;
  /** The id of an element to scroll to. */
  readonly section?: string | undefined;
}

const NUMBERS = ['line', 'offset', 'length', 'from'] as const;

export const idIn = (name: string): string => name.replace(/-\d+$/, '');

/** Such as `#run=ID&file=transcript.md&line=82`, or `#compare=A..B`. */
export function fragmentOf({ runs, open, section }: Address): string {
  const query = new URLSearchParams();
  if (runs.length > 1) query.set('compare', runs.join('..'));
  const run = runs.length > 1 ? open?.run : runs[0];
  if (run) query.set('run', run);
  if (open) query.set('file', open.file);
  for (const key of NUMBERS) if (open?.[key] !== undefined) query.set(key, String(open[key]));
  if (section) query.set('at', section);
  return `#${query}`;
}

/** A fragment that names no run is about the `usual` ones. Older pages' links give a position among them: `run=1`. */
export function parseFragment(fragment: string, usual: readonly string[]): Address {
  const text = fragment.slice(1);
  if (!text.includes('=')) return { runs: usual, section: text || undefined };
  const query = new URLSearchParams(text);
  const number = (key: string) => (/^\d{1,15}$/.test(query.get(key) ?? '') ? Number(query.get(key)) : undefined);
  const place = number('run');
  const named = place === undefined ? query.get('run') : undefined;
  const compared = query.get('compare')?.split('..').filter(Boolean).slice(0, 2) ?? [];
  const runs = compared.length > 0 ? compared : named ? [named] : usual;
  const run = runs.find((name) => name === named) ?? runs[place ?? 0] ?? runs[0] ?? '';
  const file = query.get('file');
  const spot = { line: number('line'), offset: number('offset'), length: number('length'), from: number('from') };
  const open = file === null ? undefined : { run, file, ...spot };
  return { runs, open, section: query.get('at') ?? undefined };
}
