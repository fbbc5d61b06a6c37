// Looks up, in a run's stored files, whatever its transcript shows as the target's words or output.

import { lazily, onceForEach } from '../../secrets/memo.ts';
import type { Run } from '../run.ts';
import type { Quote } from '../steps/accounts.ts';
import type { Fence } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { type JudgedStatus, judgeStatuses, overwrittenLines, overwrittenQuotes } from './attempts.ts';
import { outputsByFence, quotationsInFence } from './fences.ts';
import { findQuotations } from './find.ts';
import { Judge } from './judge.ts';
import { findAmounts, isStored } from './money.ts';
import { Names } from './names.ts';
import { nearbyStatuses } from './nearby-statuses.ts';
import type { JudgedQuote } from './quotation.ts';
import { Sources } from './sources.ts';
import { findStatuses, statusesOfInferredSteps, statusesQuotedIn } from './statuses.ts';

interface Quotes {
  /** In the transcript's order. Among them is each amount of money that no stored file has. */
  readonly quotes: readonly JudgedQuote[];
  readonly statuses: readonly JudgedStatus[];
  /** The quotes and step lines that differ from the files, and may be of an attempt that a retry overwrote. */
  readonly overwritten: ReadonlySet<JudgedQuote | Quote>;
}

/** Finds and judges one run's quotes. It holds an index of all the evidence, so it is not kept. */
export function quoteReaderOf(run: Run, transcript: Transcript) {
  const sources = new Sources(run.files, run.exchanges);
  const names = new Names(run.files, run.steps, run.exchanges, sources);
  const judge = new Judge(transcript.file, sources, names, run.manifest.version === 1);
  const outputs = outputsByFence(transcript, run.steps);
  const logs = new Set(run.egress.quotes.map(({ block }) => block));
  const quotations = findQuotations(transcript, outputs, names, logs, run.assessment.statements);
  const judgeAll = () =>
    quotations.flatMap((quotation): JudgedQuote[] => {
      const outcome = judge.judge(quotation);
      return outcome && (!quotation.unmarked || outcome.result === 'different') ? [{ ...quotation, ...outcome }] : [];
    });
  const quotationsIn = (fence: Fence) => {
    const above = () => ({ tie: 'none', named: [] }) as const;
    const context = { flattened: transcript.flattened, outputs: outputs.get(fence.start) ?? [], above };
    return [...quotationsInFence(fence, context, names)];
  };
  return { sources, names, judge, quotations, judgeAll, quotationsIn };
}

export type QuoteReader = ReturnType<typeof quoteReaderOf>;

function lookUpQuotes(run: Run, transcript: Transcript): Quotes {
  const { file } = transcript;
  const { sources, names, judge, quotations, judgeAll } = quoteReaderOf(run, transcript);
  const quotes = judgeAll();
  const contents = lazily(() => judge.index().scopeOf(sources.answers().filter(({ holds }) => holds === 'content')));
  for (const amount of findAmounts(transcript)) {
    const { start, end, text } = amount;
    if (isStored(amount, judge.index(), contents())) continue;
    const outcome = { result: 'unsupported', missing: text, at: file.place(start) } as const;
    quotes.push({ form: 'inline', start, end, text, tie: 'none', named: [], ...outcome });
  }
  const stated = judgeStatuses([
    ...findStatuses(transcript, names),
    ...statusesQuotedIn(quotations, file),
    ...statusesOfInferredSteps(run.steps, names),
  ]);
  const statuses = [...stated, ...nearbyStatuses(transcript, run.steps, names, stated)];
  const lines = overwrittenLines(run.steps, statuses);
  const overwritten = new Set([...lines, ...overwrittenQuotes(quotes, statuses, lines)]);
  return { quotes: quotes.sort((a, b) => a.start - b.start), statuses, overwritten };
}

const NOTHING: Quotes = { quotes: [], statuses: [], overwritten: new Set() };

/** The work is done once for a run, and only when asked for: a diff or a listing needs none of it. */
export const quotesOf = onceForEach(
  (run: Run): Quotes => (run.transcript ? lookUpQuotes(run, run.transcript) : NOTHING),
);
