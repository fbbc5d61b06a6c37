import { whyUnread } from '../../evidence/quotes/judge.ts';
import type { Body, Step } from '../../evidence/steps/steps.ts';
import { labelOf } from '../../schema/step-name.ts';
import { shortDigest } from '../../schema/words.ts';
import { type Context, type Mismatch, type Trial, tryQuotes } from './context.ts';

/** How two bodies differ, if they do. Masking can make two secrets look alike, so the originals are asked first. */
function differenceOf(a: Body, b: Body): string | undefined {
  const [first, second] = [a, b].map(({ whole }) => (whole?.original ? whole.original.sha256 : whole?.sha256));
  if (first && first === second) return undefined;
  const [one, other] = [a.text, b.text];
  const digests = first && second && `sha256 ${shortDigest(first)} and ${shortDigest(second)}`;
  if (one === undefined || other === undefined || one.replace(/\n$/, '') !== other.replace(/\n$/, '')) {
    return digests || 'different text';
  }
  const [size, otherSize] = [a.whole?.original?.size, b.whole?.original?.size];
  if (a.sha256 === b.sha256 && size && otherSize && (digests || size !== otherSize)) {
    return 'the same but for masked values, which differed';
  }
  const resaved = a.sha256 && b.sha256 && a.sha256 !== b.sha256;
  return resaved ? 'the same but for line ends or encoding, as if one was saved again' : undefined;
}

export function checkIdentical(
  step: Step,
  steps: readonly Step[],
  find: (label: string) => Step | undefined,
  context: Context,
): void {
  tryQuotes(step, context, (quote): Trial => {
    if (!quote.identicalTo) return undefined;
    const label = labelOf(quote.identicalTo.step);
    const [body, twin] = [step.response?.body, find(label)?.response?.body];
    const unread = [body, twin].find((one) => one && one.text === undefined && !one.sha256);
    if (!body || !twin || unread) {
      context.skip(
        step,
        quote,
        unread ? whyUnread(unread) : `no stored file holds the body of ${body ? label : step.label}`,
      );
      return undefined;
    }
    const computed = differenceOf(body, twin);
    const alike =
      computed && quote.identicalTo.implied && body.sha256
        ? steps.find((other) => other !== step && other.response?.body?.sha256 === body.sha256)
        : undefined;
    const mismatch: Mismatch = {
      doubt: alike && `no step is named, and ${alike.label} may be meant`,
      code: 'not-identical',
      message: `${body.place.file} is said to be byte-identical to ${twin.place.file}, and is not`,
      at: quote.identicalTo.place,
      claimed: 'byte-identical',
      hint: 'Compare the two files, and say in the transcript how they differ.',
    };
    return computed ? [{ ...mismatch, computed }] : [];
  });
}
