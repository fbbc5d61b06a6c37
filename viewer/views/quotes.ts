// What became of each quote, shown where the transcript has it.

import type { Difference, JudgedQuote } from '../../evidence/quotes/quotation.ts';
import { placeOf } from '../../schema/words.ts';
import { shownIn } from '../../verifiers/quotes/counts.ts';
import { type Content, type Html, html, verbatim } from '../html.ts';
import { badge, type Tone } from './badge.ts';
import { linkTo, type ShownRun } from './shown-run.ts';

const MOST_MARKS = 50;

const snippet = ({ run }: ShownRun, text: string): Html => html`<code>${verbatim(shownIn(run, text, 160))}</code>`;

function bothSides(shownRun: ShownRun, { quoted, stored, pointer }: Difference, source: string): Html {
  const { scrub } = shownRun.run;
  const where = stored ? linkTo(shownRun, stored.place, scrub(placeOf(stored.place) ?? source)) : scrub(source);
  return html`<dl class="sides"><dt>Quoted${pointer && html` at ${snippet(shownRun, pointer)}`}</dt><dd>${snippet(shownRun, quoted)}</dd>
<dt>${where}</dt><dd>${stored ? snippet(shownRun, stored.text) : 'has nothing like it'}</dd></dl>`;
}

function verdictOn(shownRun: ShownRun, quote: JudgedQuote, isOverwritten: boolean): [Tone, string, Content] {
  const { scrub } = shownRun.run;
  switch (quote.result) {
    case 'found': {
      const place = quote.place();
      const leftOut = quote.leftOut?.map((words) => html`<p>An elision leaves out ${snippet(shownRun, words)}</p>`);
      return ['good', 'Found', html`in ${linkTo(shownRun, place, scrub(placeOf(place) ?? ''))}${leftOut}`];
    }
    case 'different':
    case 'masked': {
      const sides = quote.differences.map((difference) => bothSides(shownRun, difference, quote.source));
      if (isOverwritten) return ['open', 'Unsupported', ['It may be of an attempt that a retry overwrote.', sides]];
      if (quote.result === 'masked') return ['open', 'Unsupported', ['The stored value is masked.', sides]];
      const isFirm = quote.differences.some(({ firm }) => firm);
      return [
        isFirm ? 'bad' : 'warn',
        'Different',
        [isFirm ? 'from its source.' : 'from what seems its source.', sides],
      ];
    }
    case 'unsupported': {
      const isPart = quote.missing.trim() !== quote.text.trim();
      return [
        'open',
        'Unsupported',
        isPart ? html`No stored file has ${snippet(shownRun, quote.missing)}` : 'No stored file has it.',
      ];
    }
    case 'own':
      return ['info', "The author's own words", 'They were not looked up.'];
    default:
      return ['open', 'Unsupported', `It was not looked up: ${scrub(quote.reason)}.`];
  }
}

/** The marks for the quotes of one block. Unless a quote is the whole of a fence, its mark repeats its first words. */
export function quoteMarks(
  shownRun: ShownRun,
  quotes: readonly JudgedQuote[],
  overwritten: ReadonlySet<unknown>,
): Content {
  const marks = quotes.slice(0, MOST_MARKS).map((quote) => {
    const [tone, word, rest] = verdictOn(shownRun, quote, overwritten.has(quote));
    const isOnly = quotes.length === 1 && quote.form !== 'inline';
    const words = !isOnly && html`<q>${verbatim(shownIn(shownRun.run, quote.text, 60))}</q> `;
    return html`<li data-quote="${quote.result}">${words}${badge(tone, word)} ${rest}</li>`;
  });
  const more = quotes.length > MOST_MARKS && html`<li>${quotes.length - MOST_MARKS} more are not marked here.</li>`;
  return (
    marks.length > 0 &&
    html`<ul class="quotes" aria-label="What the evidence has of the quotes above">${marks}${more}</ul>`
  );
}
