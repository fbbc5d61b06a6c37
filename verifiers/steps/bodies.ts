import type { Quote, QuotedBody } from '../../evidence/steps/accounts.ts';
import { compareBodies, whyUnread } from '../../evidence/steps/compare.ts';
import type { Body, Step } from '../../evidence/steps/steps.ts';
import { type Json, stringifyJson } from '../../schema/exact-json.ts';
import { labelOf } from '../../schema/step-name.ts';
import { shortDigest } from '../../schema/words.ts';
import { CORRECT_THE_QUOTE, type Context, type Mismatch, type Trial, tryQuotes } from './context.ts';

/** Each comparison may read a whole body, so a step cannot ask for more. */
const MOST_COMPARISONS = 32;

function tryBody(step: Step, quote: Quote, quoted: QuotedBody, context: Context): Trial {
  const comparisons = step.bodies.map((stored) => ({ stored, ...compareBodies(quoted, stored) }));
  if (comparisons.some(({ result }) => result === 'same')) return [];
  const comparison = comparisons.find(({ result }) => result === 'unchecked') ?? comparisons.at(-1);
  if (comparison?.result !== 'different') {
    context.skip(step, quote, comparison?.result === 'unchecked' ? comparison.reason : 'no stored file holds its body');
    return undefined;
  }

  const { stored, differences, firm } = comparison;
  const show = (value: Json | undefined) => (value === undefined ? 'absent' : context.show(stringifyJson(value)));
  const doubt = quoted.inferred
    ? 'the quote may be of something else'
    : firm
      ? undefined
      : 'the quote may be a rewriting';
  return differences.map(({ pointer, ...values }) => ({
    code: 'body',
    message: `the quoted body of ${step.label} differs from ${stored.place.file}${pointer && ` at ${context.show(pointer)}`}`,
    doubt,
    at: quoted.body.locate(pointer),
    claimed: show(values.quoted),
    computed: show(values.stored),
    hint: CORRECT_THE_QUOTE,
  }));
}

export function checkBodies(step: Step, context: Context): void {
  let comparisons = 0;
  tryQuotes(step, context, (quote) => {
    comparisons += quote.bodies.length * step.bodies.length;
    if (comparisons > MOST_COMPARISONS && quote.bodies.length > 0) {
      context.skip(step, quote, 'the step has too many quotes and files');
      return undefined;
    }
    const trials = quote.bodies
      .map((quoted) => tryBody(step, quote, quoted, context))
      .filter((trial) => trial !== undefined);
    return trials.length > 0 ? trials.flat() : undefined;
  });

  const files = [...new Set(step.bodies.map(({ place }) => place.file))];
  if (files.length > step.quotes.length && step.bodies.some(({ text }) => text !== step.bodies[0]?.text)) {
    context.findings.warn(
      'several-bodies',
      `${files[0]} and ${files[1]} differ, and each could be the body of ${step.label}`,
      {
        at: { file: files[0] ?? '' },
        hint: 'A quote passes if it agrees with either. Give each attempt a number of its own, such as 05 and 05b, and name what was sent .request.',
      },
    );
  }
}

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
