// The source that each fence could cite, where that is plain.

import { append } from '../groups.ts';
import type { Run } from '../run.ts';
import type { Fence } from '../transcript/blocks.ts';
import { citationOf, citedBy } from './fences.ts';
import type { JudgedQuote } from './quotation.ts';
import { type QuoteReader, quoteReaderOf } from './quotes.ts';

interface Citation {
  readonly fence: Fence;
  /** A step's label or a path. Absent if the source is not plain, and then `reason` says why. */
  readonly source?: string;
  readonly reason?: string;
}

/** The name beside the quotes or, with none, the step or the file in which the first was found. */
function candidatesFor([first]: readonly JudgedQuote[], { names }: QuoteReader): string[] {
  const path = first?.result === 'found' ? first.place().file : '';
  const beside = first?.tie === 'disclaimed' ? [] : (first?.named ?? []).map(({ name }) => name);
  return [...beside, names.file(path)?.step?.label ?? path, path];
}

function citationFor(fence: Fence, quotes: readonly JudgedQuote[], reader: QuoteReader): Citation {
  const { judge, names, sources, quotationsIn } = reader;
  if (quotes.some(({ result }) => result === 'different')) return { fence, reason: 'it differs from its source' };
  if (quotes.some(({ result }) => result !== 'found')) return { fence, reason: 'not all of it is in a stored file' };
  // A citation is checked more strictly than a guess, so each is tried before it is offered.
  const holds = (source: string) => {
    const outcomes = quotationsIn({ ...fence, info: `from="${source}"` }).flatMap((one) => judge.judge(one) ?? []);
    return outcomes.length > 0 && outcomes.every(({ result }) => result === 'found');
  };
  const source = candidatesFor(quotes, reader).find((name) => !/["`\n]|^none$/i.test(name) && holds(name));
  if (!source) return { fence, reason: 'no one step or file has every word of it' };

  const own = new Set(citedBy(source, names).named.flatMap((named) => named.sources()));
  const rest = sources.answers().filter((one) => !own.has(one));
  const others = [{ name: 'the rest', step: undefined, isFile: true, sources: () => rest }];
  const isNamed = quotes.some(({ named }) => named.some((one) => one.sources().some((part) => own.has(part))));
  const isElsewhere = (quote: JudgedQuote) =>
    judge.judge({ ...quote, tie: 'cited', named: others })?.result === 'found';
  return isNamed || !quotes.every(isElsewhere) ? { fence, source } : { fence, reason: 'several files have it' };
}

/** For each fence that shows a quote and has no `from=`, in order. */
export function findCitations(run: Run): Citation[] {
  if (!run.transcript) return [];
  const reader = quoteReaderOf(run, run.transcript);
  const fences = run.transcript.blocks.filter((block) => block.kind === 'fence');
  let at = 0;
  const fenceOf = ({ start }: JudgedQuote) => {
    while ((fences[at]?.end ?? Infinity) < start) at++;
    return fences[at];
  };
  const quotes = reader.judgeAll().filter(({ form }) => form === 'fence');
  const byFence = new Map<Fence | undefined, JudgedQuote[]>();
  for (const quote of quotes) append(byFence, fenceOf(quote), quote);
  return [...byFence].flatMap(([fence, group]) =>
    fence && citationOf(fence) === undefined ? citationFor(fence, group, reader) : [],
  );
}
