// Which stored bytes a place in the transcript shows.

import type { Span } from '../../schema/body.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { labelOf, stepFinder } from '../../schema/step-name.ts';
import { quotesOf } from '../quotes/quotes.ts';
import type { Run } from '../run.ts';
import type { Step } from '../steps/steps.ts';

const wholeOf = (file: string): Span => ({ file, line: 1, offset: 0, length: Number.POSITIVE_INFINITY });

const spansOfExchange = ({ headers, body, requestHeaders = [], requestBody }: Exchange): Span[] => [
  ...[...headers, ...requestHeaders].map(({ place }) => place),
  ...[body, requestBody].flatMap((part) => part?.span ?? []),
];

/** A HAR or an agent's log holds other steps too. */
function spansOfStep({ files, exchanges }: Step): Span[] {
  const shared = exchanges.filter(({ origin }) => origin === 'har' || origin === 'agent-log');
  const own = files.filter(({ path }) => !shared.some(({ place }) => place.file === path));
  return [...own.map(({ path }) => wholeOf(path)), ...exchanges.flatMap(spansOfExchange)];
}

/** A step's spans, and those of the steps that are said to be identical to it: they must still be so once masked. */
function spansWithRepeats({ steps }: Run, step: Step): Span[] {
  const find = stepFinder(steps);
  const repeats = (one: Step, other: Step) =>
    one.quotes.some(({ identicalTo }) => identicalTo && find(labelOf(identicalTo.step)) === other);
  return steps.filter((other) => other === step || repeats(step, other) || repeats(other, step)).flatMap(spansOfStep);
}

/** A command is no quote. It goes with the step line that follows it in its fence. */
function stepOfCommand({ transcript, steps }: Run, at: number): Step | undefined {
  const fence = transcript?.blocks.find(({ kind, start, end }) => kind === 'fence' && start <= at && at < end);
  if (!transcript || !fence) return undefined;
  const from = transcript.file.place(at).offset;
  const to = transcript.file.place(fence.end).offset;
  const lines = steps.flatMap((step) => step.quotes.map(({ place }) => ({ step, offset: place.offset })));
  return lines.filter(({ offset }) => from < offset && offset < to).sort((a, b) => a.offset - b.offset)[0]?.step;
}

/**
 * The stored bytes that the transcript quotes at a position. The list is empty if it does not say which they are, and
 * undefined if it marks the words as the author's own.
 */
export function scopeOf(run: Run, at: number): Span[] | undefined {
  const quote = quotesOf(run).quotes.find(({ start, end }) => start <= at && at < end);
  if (!quote) {
    const step = stepOfCommand(run, at);
    return step ? spansOfStep(step) : [];
  }
  if (quote.tie === 'own') return undefined;
  const named = quote.named.flatMap(({ step, isFile, sources }) =>
    step && !isFile ? spansWithRepeats(run, step) : sources().map(({ path }) => wholeOf(path)),
  );
  return named.length === 0 && quote.result === 'found' ? [wholeOf(quote.place().file)] : named;
}
